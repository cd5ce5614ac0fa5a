"""`armcycles doctor`: find each tool, run a tiny program on it, and say what is wrong."""

import argparse
import textwrap

from armcycles.base.errors import RunError
from armcycles.tools.doctor import diagnose


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exits with 1 if the compiler or the engine fails, or a tool whose variable is set."


def main(args: argparse.Namespace) -> int:
    has_failed = False
    for diagnosis in diagnose():
        heading = f"{diagnosis.name:<14}{diagnosis.verdict:<8}"
        print(heading + textwrap.indent(diagnosis.finding, " " * len(heading)).lstrip(), flush=True)
        has_failed |= diagnosis.verdict == "FAILED"
    return RunError.exit_code if has_failed else 0
