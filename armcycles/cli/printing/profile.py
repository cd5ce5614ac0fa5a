"""A profile as rows, and as a table."""

from collections.abc import Iterator
from typing import Any

from armcycles.base.elf.lines import NO_LINE, Line
from armcycles.base.tables.columns import aligned
from armcycles.tools.profile.costs import CAUSES, Cost, Costs, Profile


def as_rows(profile: Profile, by: str, inclusive: bool) -> list[dict[str, Any]]:
    rows = _function_rows(profile) if by == "function" else _line_rows(profile)
    if profile.has_merged_paths:
        rows = [row | {key: None for key in row if key.startswith("inclusive_")} for row in rows]
    if inclusive:
        rows.sort(key=lambda row: -row["inclusive_cycles"])
    return rows


def gaps(profile: Profile, name: str, by: str) -> Iterator[str]:
    if not profile.code.has_symbols:
        yield f"{name} has no symbols, so functions go by the address at which they were called"
    if profile.has_merged_paths:
        yield "calls took too many paths to keep apart, so the inclusive cycles are left empty"
    if damage := profile.code.lines.damage:
        yield f"{name} has damaged debug information, so no source lines: {damage}"
    elif by == "line" and not profile.code.lines:
        yield f"{name} has no source lines; compile it with -g, and do not strip it"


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


def as_table(rows: list[dict[str, Any]], total: Cost, by: str, is_inclusive: bool, top: int) -> str:
    def cells(label: str, detail: str, exclusive: int, inclusive: int | None, causes: list[int]) -> list[str]:
        counts = [
            cell
            for count in (exclusive, inclusive)
            for cell in (["", ""] if count is None else [f"{count:,}", _share(count, total.cycles)])
        ]
        return [label, detail, *counts, *(_share(count, sum(causes)) if count else "-" for count in causes)]

    by_line = by == "line"
    prefix = "inclusive_" if is_inclusive else ""
    shown, hidden = (rows[:top], rows[top:]) if top else (rows, [])
    lines = [["function", "line" if by_line else "calls", "exclusive", "%", "inclusive", "%", *CAUSES]]
    for row in shown:
        detail = (f"{row['file']}:{row['line']}" if row["file"] else "-") if by_line else f"{row['calls']:,}"
        causes = [row[prefix + cause] for cause in CAUSES]
        lines.append(cells(row["function"], detail, row["cycles"], row["inclusive_cycles"], causes))
    if hidden:
        causes = [sum(row[cause] for row in hidden) for cause in CAUSES]
        lines.append(cells(f"({len(hidden):,} more)", "", sum(causes), None, causes))
    lines.append(cells("(total)", "", total.cycles, None, list(total.causes.values())))
    kind = "inclusive" if is_inclusive else "exclusive"
    table = aligned(lines, right=range(2 if by_line else 1, len(lines[0])))
    return f"{table}\n\nThe columns from issue to tlb are percentages of the row's {kind} cycles."


def _share(part: int, whole: int) -> str:
    return f"{100 * part / max(whole, 1):.1f}"
