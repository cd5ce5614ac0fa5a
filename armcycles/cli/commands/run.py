"""`armcycles run`: one simulation."""

import argparse
import json
import sys
from typing import Any

from armcycles.base.tables.columns import aligned
from armcycles.base.terminal import note, printable
from armcycles.base.units import format_duration
from armcycles.rows import Row, columns_of
from armcycles.running.options import TARGET_HELP, add_run_options, run_options
from armcycles.running.simulate import prepare, run_prepared, typical_instructions
from armcycles.sim.builtin.adapter import estimate_seconds

_LONG_SECONDS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help=TARGET_HELP)
    add_run_options(parser)


def main(args: argparse.Namespace) -> int:
    prepared = prepare(args.target, run_options(args, progress=sys.stderr.isatty()))
    kernel = prepared.kernel
    typical = typical_instructions(kernel, prepared.core, args.library)
    if kernel and typical and args.simulator == "builtin":
        seconds = estimate_seconds(typical, prepared.options)
        if seconds > _LONG_SECONDS or kernel.opt_in:
            note(f"{kernel.name} takes about {format_duration(seconds)} to simulate; Ctrl-C stops it.")
    rows = run_prepared(prepared)
    if args.json:
        print(json.dumps(rows, indent=2))
        return 0
    print(f"{_heading(rows[0])}\n\n{_table(rows)}")
    if rows[0]["energy_mj"] is not None:
        board = prepared.core.values["board"]
        print(f"\nenergy_mj is an estimate: the board's {board['voltage']:g} V x {board['current_ma']:g} mA x time.")
    if kernel and kernel.broken:
        print(f"\n{kernel.name} is broken: it is here for measurement only, and must protect nothing.")
    return 0


def _heading(row: Row) -> str:
    settings = f" with {row['settings']}" if row["settings"] else ""
    details = [f"simulator {row['simulator']}"]
    details += [f"{name} {row[name]}" for name in ("library", "cflags", "seed") if row[name] is not None]
    return printable(f"{row['kernel']} on {row['core']}{settings} at {row['clock_mhz']} MHz ({', '.join(details)})")


def _table(rows: list[Row]) -> str:
    """Counters down, operations across. Counters that this core or simulator lacks are left out."""
    columns = columns_of(rows)
    counters = [name for name in columns[columns.index("instructions") :] if name != "clock_mhz"]
    lines = [["", *(row["operation"] for row in rows)]]
    for name in counters:
        if any(row[name] is not None for row in rows):
            lines.append([name, *(_cell(name, row[name]) for row in rows)])
    return aligned(lines, right=range(1, len(rows) + 1))


def _cell(name: str, value: Any) -> str:
    if value is None:
        return "-"
    if name.endswith("_rate"):
        return f"{value:.3%}"
    if isinstance(value, float):
        return f"{value:,.3f}" if value >= 0.1 else f"{value:.3g}"
    return f"{value:,}"
