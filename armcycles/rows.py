"""The result row: its columns, the figures derived from counters, and its CSV form.

configs/schemas/row.json defines each column.
"""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from armcycles.base.files import write_atomically
from armcycles.base.results_folder import LEFT_OUT, ROWS, ResultsFolder
from armcycles.base.schemas import load_schema, types_of
from armcycles.model.core import CACHES, Core
from armcycles.sim import Counters, Simulation

if TYPE_CHECKING:
    import pandas

Row = dict[str, Any]

_SCHEMA = load_schema("row.json")
COLUMNS: tuple[str, ...] = tuple(_SCHEMA["required"])
MISS_CLASS_COLUMNS = tuple(name for name in _SCHEMA["properties"] if name not in COLUMNS)
LEFT_OUT_COLUMNS = ("kernel", "core", "simulator", "reason")

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_PLAIN_FLAGS = re.compile(r"--?[A-Za-z][\w=.,/ -]*")


def make_rows(identity: Mapping[str, Any], core: Core, simulation: Simulation) -> list[Row]:
    """One row for each operation. `identity` holds the columns that say what ran."""
    rows = []
    for operation, counters in simulation.operations.items():
        known = {**identity, **counters, **_derived(counters, core)}
        known |= {"operation": operation, "simulator_version": simulation.simulator_version}
        rows.append({name: known.get(name) for name in columns_of([counters])})
    return rows


def columns_of(rows: Sequence[Mapping[str, Any]]) -> tuple[str, ...]:
    classified = any(name in row for row in rows for name in MISS_CLASS_COLUMNS)
    return COLUMNS + MISS_CLASS_COLUMNS if classified else COLUMNS


def _derived(counters: Counters, core: Core) -> dict[str, float | None]:
    clock_mhz = core.values["clock_mhz"]
    time_ms = _ratio(counters.get("cycles"), clock_mhz * 1000)
    figures = {
        "cpi": _ratio(counters.get("cycles"), counters.get("instructions")),
        "clock_mhz": clock_mhz,
        "time_ms": time_ms,
        "energy_mj": _energy_mj(core.values["board"] or {}, time_ms),
    }
    for cache in CACHES:
        figures[f"{cache}_miss_rate"] = _ratio(counters.get(f"{cache}_misses"), counters.get(f"{cache}_accesses"))
    return figures


def _ratio(part: float | None, whole: float | None) -> float | None:
    return None if part is None or not whole else part / whole


def _energy_mj(board: Mapping[str, Any], time_ms: float | None) -> float | None:
    voltage, current_ma = board.get("voltage"), board.get("current_ma")
    if voltage is None or current_ma is None or time_ms is None:
        return None
    return float(voltage * current_ma * time_ms / 1000)


def to_frame(rows: Sequence[Row]) -> "pandas.DataFrame":
    """Counters stay whole numbers, also in a column where some are missing."""
    import pandas

    dtypes = {"string": "string", "integer": "Int64", "number": "float64"}
    columns = {
        name: pandas.Series([row.get(name) for row in rows], dtype=dtypes[_column_type(name)])
        for name in columns_of(rows)
    }
    return pandas.DataFrame(columns)


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front. Plain compiler flags do not."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) and not _PLAIN_FLAGS.fullmatch(text) else text


def csv_text(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> str:
    return "".join(map(_csv_line, [columns, *([row.get(name) for name in columns] for row in rows)]))


def _csv_line(cells: Iterable[Any]) -> str:
    line = io.StringIO()
    # The writer quotes a carriage return only if its own line ending holds one.
    csv.writer(line).writerow(spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return line.getvalue().removesuffix("\r\n") + "\n"


def write_rows(path: str | Path, rows: Sequence[Row]) -> None:
    write_atomically(path, csv_text(rows, columns_of(rows)))


def write_results(folder: ResultsFolder, rows: Sequence[Row], left_out: Iterable[Row]) -> None:
    folder.write({ROWS: csv_text(rows, columns_of(rows)), LEFT_OUT: csv_text(left_out, LEFT_OUT_COLUMNS)})


def read_rows(path: str | Path) -> list[Row]:
    """The rows of a file that `write_rows` wrote, as they were. Columns of other names are read as text."""
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        return [{name: _cell_value(name, cell) for name, cell in row.items()} for row in csv.DictReader(file)]


def _column_type(name: str) -> str:
    """string, integer or number."""
    return types_of(_SCHEMA["properties"].get(name, {"type": "string"}))[0]


def _cell_value(name: str, cell: str) -> Any:
    if not cell:
        return "" if name == "settings" else None
    if _column_type(name) == "string":
        return cell.removeprefix("'")
    return int(cell) if cell.isdecimal() else float(cell)
