"""`armcycles profile`: where the cycles go."""

import argparse
import dataclasses
import json
import sys
from pathlib import Path
from typing import Any

from armcycles.base.elf.lines import NO_LINE, Line
from armcycles.base.errors import RunError
from armcycles.base.files import require_own, write_atomically
from armcycles.base.tables.columns import aligned
from armcycles.base.terminal import note, printable
from armcycles.model.target import find_target
from armcycles.running.options import TARGET_HELP, add_run_options, run_options, whole_number
from armcycles.running.simulate import prepare
from armcycles.sim import WHOLE_PROGRAM
from armcycles.tools.profile import callgrind, flame_graph
from armcycles.tools.profile.costs import CAUSES, Cost, Costs, Profile
from armcycles.tools.profile.profiler import profile_operations, require_builtin, source_folder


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
    prepared = prepare(target, options)
    prepared = dataclasses.replace(prepared, op=prepared.op or WHOLE_PROGRAM)
    ((operation, profile),) = profile_operations(prepared, source_folder(target)).items()
    if profile.has_merged_paths and (outputs or args.inclusive):
        raise RunError(
            f"the calls of {target.name} take too many paths to keep apart, so only exclusive cycles are known"
        )

    core = " with ".join(filter(None, [prepared.core.name, prepared.core.settings]))
    title = f"{target.name}, {operation}, on {core}"
    for path, render in outputs:
        write_atomically(path, render(profile, title))
        note(f"wrote {path}")
    _warn_of_gaps(profile, target.name, args.by)
    rows = _function_rows(profile) if args.by == "function" else _line_rows(profile)
    if profile.has_merged_paths:
        rows = [row | {key: None for key in row if key.startswith("inclusive_")} for row in rows]
    if args.inclusive:
        rows.sort(key=lambda row: -row["inclusive_cycles"])
    if args.json:
        print(json.dumps([{"kernel": target.name, "operation": operation} | row for row in rows], indent=2))
    else:
        print(f"{printable(title)}\n\n{_table(rows, profile.total(), args)}")
    return 0


def _warn_of_gaps(profile: Profile, name: str, by: str) -> None:
    if not profile.code.has_symbols:
        note(f"armcycles: {name} has no symbols, so functions go by the address at which they were called")
    if profile.has_merged_paths:
        note("armcycles: calls took too many paths to keep apart, so the inclusive cycles are left empty")
    if damage := profile.code.lines.damage:
        note(f"armcycles: {name} has damaged debug information, so no source lines: {damage}")
    elif by == "line" and not profile.code.lines:
        note(f"armcycles: {name} has no source lines; compile it with -g, and do not strip it")


def _figures(costs: Costs) -> dict[str, int]:
    return {
        "cycles": costs.exclusive.cycles,
        "inclusive_cycles": costs.inclusive.cycles,
        "instructions": costs.exclusive.instructions,
        **costs.exclusive.causes,
        **{f"inclusive_{cause}": count for cause, count in costs.inclusive.causes.items()},
    }


def _place(line: Line) -> dict[str, Any]:
    return {"file": None, "line": None} if line == NO_LINE else {"file": line.file, "line": line.number}


def _function_rows(profile: Profile) -> list[dict[str, Any]]:
    calls = profile.calls_of_functions()
    return [
        {"function": name, **_place(profile.code.line_at(profile.entries[name])), "calls": calls[name]}
        | _figures(costs)
        for name, costs in profile.by_function().items()
    ]


def _line_rows(profile: Profile) -> list[dict[str, Any]]:
    return [{"function": name} | _place(line) | _figures(costs) for (name, line), costs in profile.by_line().items()]


def _table(rows: list[dict[str, Any]], total: Cost, args: argparse.Namespace) -> str:
    def cells(label: str, detail: str, exclusive: int, inclusive: int | None, causes: list[int]) -> list[str]:
        counts = [
            cell
            for count in (exclusive, inclusive)
            for cell in (["", ""] if count is None else [f"{count:,}", _share(count, total.cycles)])
        ]
        return [label, detail, *counts, *(_share(count, sum(causes)) if count else "-" for count in causes)]

    by_line = args.by == "line"
    prefix = "inclusive_" if args.inclusive else ""
    shown, hidden = (rows[: args.top], rows[args.top :]) if args.top else (rows, [])
    lines = [["function", "line" if by_line else "calls", "exclusive", "%", "inclusive", "%", *CAUSES]]
    for row in shown:
        detail = (f"{row['file']}:{row['line']}" if row["file"] else "-") if by_line else f"{row['calls']:,}"
        causes = [row[prefix + cause] for cause in CAUSES]
        lines.append(cells(row["function"], detail, row["cycles"], row["inclusive_cycles"], causes))
    if hidden:
        causes = [sum(row[cause] for row in hidden) for cause in CAUSES]
        lines.append(cells(f"({len(hidden):,} more)", "", sum(causes), None, causes))
    lines.append(cells("(total)", "", total.cycles, None, list(total.causes.values())))
    kind = "inclusive" if args.inclusive else "exclusive"
    table = aligned(lines, right=range(2 if by_line else 1, len(lines[0])))
    return f"{table}\n\nThe columns from issue to tlb are percentages of the row's {kind} cycles."


def _share(part: int, whole: int) -> str:
    return f"{100 * part / max(whole, 1):.1f}"
