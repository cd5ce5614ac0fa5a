"""`armcycles run`: one simulation."""

import argparse
import json
import sys

from armcycles.base.files import user_path
from armcycles.base.units import format_duration
from armcycles.cli.arguments import TARGET_HELP, add_run_options, run_options
from armcycles.cli.printing.run import heading, table
from armcycles.cli.terminal import note
from armcycles.running.prepare import prepare, typical_instructions
from armcycles.running.simulate import run_prepared
from armcycles.running.trace import run_traced
from armcycles.sim.builtin.adapter import estimate_seconds

_LONG_SECONDS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help=TARGET_HELP)
    add_run_options(parser)
    parser.add_argument("--trace", metavar="FILE", type=user_path, help="write each address in Dinero's din format")


def main(args: argparse.Namespace) -> int:
    prepared = prepare(args.target, run_options(args, progress=sys.stderr.isatty()))
    kernel = prepared.kernel
    typical = typical_instructions(kernel, prepared.core, args.library)
    if kernel and typical and args.simulator == "builtin":
        seconds = estimate_seconds(typical, prepared.options)
        if seconds > _LONG_SECONDS or kernel.opt_in:
            note(f"{kernel.name} takes about {format_duration(seconds)} to simulate; Ctrl-C stops it.")
    rows = run_traced(prepared, args.trace) if args.trace else run_prepared(prepared)
    if args.json:
        print(json.dumps(rows, indent=2))
        return 0
    print(f"{heading(rows[0])}\n\n{table(rows)}")
    if rows[0]["energy_mj"] is not None:
        board = prepared.core.board
        print(f"\nenergy_mj is an estimate: the board's {board['voltage']:g} V x {board['current_ma']:g} mA x time.")
    if kernel and kernel.broken:
        print(f"\n{kernel.name} is broken: it is here for measurement only, and must protect nothing.")
    return 0
