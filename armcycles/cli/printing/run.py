"""The rows of one run, as a table."""

from typing import Any

from armcycles.base.printable import printable
from armcycles.base.tables.columns import aligned
from armcycles.model.row import COLUMNS, MISS_CLASS_COLUMNS, Row


def heading(row: Row) -> str:
    settings = f" with {row['settings']}" if row["settings"] else ""
    details = [f"simulator {row['simulator']}"]
    details += [f"{name} {row[name]}" for name in ("library", "cflags", "seed") if row[name] is not None]
    return printable(f"{row['kernel']} on {row['core']}{settings} at {row['clock_mhz']} MHz ({', '.join(details)})")


def table(rows: list[Row]) -> str:
    """Counters down, operations across. Counters that this core or simulator lacks are left out."""
    columns = COLUMNS + MISS_CLASS_COLUMNS
    counters = [name for name in columns[columns.index("instructions") :] if name != "clock_mhz"]
    lines = [["", *(row["operation"] for row in rows)]]
    for name in counters:
        values = [row.get(name) for row in rows]
        if any(value is not None for value in values):
            lines.append([name, *(_cell(name, value) for value in values)])
    return aligned(lines, right=range(1, len(rows) + 1))


def _cell(name: str, value: Any) -> str:
    if value is None:
        return "-"
    if name.endswith("_rate"):
        return f"{value:.3%}"
    if isinstance(value, float):
        return f"{value:,.3f}" if value >= 0.1 else f"{value:.3g}"
    return f"{value:,}"
