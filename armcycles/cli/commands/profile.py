"""`armcycles profile`: where the cycles go."""

import argparse
import json
import sys
from pathlib import Path

from armcycles.base.files import require_own, write_atomically
from armcycles.base.printable import printable
from armcycles.cli.arguments import TARGET_HELP, add_run_options, run_options, whole_number
from armcycles.cli.printing.profile import as_rows, as_table, gaps
from armcycles.cli.terminal import note
from armcycles.model.target import find_target
from armcycles.tools.profile import callgrind, flame_graph
from armcycles.tools.profile.profiler import profile_target, require_builtin


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help=TARGET_HELP)
    parser.add_argument("--by", choices=("function", "line"), default="function", help="default: %(default)s")
    parser.add_argument(
        "--top",
        metavar="N",
        type=whole_number(0, 10**9),
        default=20,
        help="rows in the table; 0 for all, which --json always gives (default: %(default)s)",
    )
    parser.add_argument("--inclusive", action="store_true", help="sort by inclusive cycles, and split those by cause")
    parser.add_argument("--callgrind", metavar="FILE", type=Path, help="write the profile for KCachegrind")
    parser.add_argument("--flame-graph", metavar="FILE.svg", type=Path, help="draw a flame graph")
    add_run_options(parser, without=["--classify-misses"])


def main(args: argparse.Namespace) -> int:
    require_builtin(args.simulator, "a profile")
    options = run_options(args, progress=sys.stderr.isatty())
    target = find_target(args.target, options.kernel_folders)
    kinds = [
        (args.callgrind, callgrind.to_callgrind, callgrind.SIGNATURE),
        (args.flame_graph, flame_graph.to_flame_graph, flame_graph.SIGNATURE),
    ]
    outputs = [(path, render) for path, render, signature in kinds if path and require_own(path, signature)]
    profiled = profile_target(target, options, needs_paths=bool(outputs) or args.inclusive)
    operation, profile = profiled.operation, profiled.profile
    core = " with ".join(filter(None, [profiled.core.name, profiled.core.settings]))
    title = f"{target.name}, {operation}, on {core}"
    for path, render in outputs:
        write_atomically(path, render(profile, title))
        note(f"wrote {path}")
    for gap in gaps(profile, target.name, args.by):
        note(f"armcycles: {gap}")
    rows = as_rows(profile, args.by, args.inclusive)
    if args.json:
        print(json.dumps([{"kernel": target.name, "operation": operation} | row for row in rows], indent=2))
    else:
        print(f"{printable(title)}\n\n{as_table(rows, profile.total(), args.by, args.inclusive, args.top)}")
    return 0
