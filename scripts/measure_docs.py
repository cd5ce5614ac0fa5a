"""Measures the manual's tables again, and writes them into its pages:  python scripts/measure_docs.py NAME...

A table stands between `<!-- measured: NAME -->` and `<!-- end -->`. The name `examples` reruns the commands whose
output the manual shows.
"""

import argparse
import os
import shlex
import sys
from functools import partial
from pathlib import Path

from scripts.manual.examples import with_fresh_output
from scripts.manual.pages import CHECKOUT, pages, rewrite, with_block
from scripts.manual.product import COMPILER, Studies, has_the_manuals_compiler
from scripts.manual.tables import tables


def main() -> None:
    names = ["examples", *tables(Studies(Path(), 1))]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", metavar="NAME", nargs="+", choices=names, help=", ".join(names))
    parser.add_argument("--print", action="store_true", help="print the tables, and leave the pages as they are")
    parser.add_argument(
        "--results", metavar="DIR", type=Path, default=CHECKOUT / "build" / "manual", help="where studies are kept"
    )
    parser.add_argument("-j", "--jobs", metavar="N", type=int, default=os.cpu_count(), help="a study's runs at once")
    parser.add_argument("--benchmark", metavar="'ARGS'", default="", help="for speed: arguments of armcycles benchmark")
    args = parser.parse_args()
    if args.print and "examples" in args.names:
        parser.error("--print is for tables")
    if not args.print and not has_the_manuals_compiler():
        sys.exit(f"The manual's figures come from arm-none-eabi-gcc {COMPILER}. With yours, use --print.")

    measure = tables(Studies(args.results, args.jobs), shlex.split(args.benchmark))
    for name in args.names:
        if args.print:
            print(measure[name]())
            continue
        if name == "examples":
            change = with_fresh_output
        else:
            change = partial(with_block, kind="measured", name=name, content=measure[name]())
        for page in pages():
            rewrite(page, change)


if __name__ == "__main__":
    main()
