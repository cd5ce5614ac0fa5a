"""Rows as CSV files and as data frames. Users import `read_rows` from here."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from armcycles.base.results_folder import LEFT_OUT, ROWS, ResultsFolder
from armcycles.base.schemas import load_schema, types_of
from armcycles.base.spreadsheets import csv_text
from armcycles.model.left_out import LEFT_OUT_COLUMNS, LeftOut
from armcycles.model.row import Row, columns_of
from armcycles.model.setting_columns import setting_type

if TYPE_CHECKING:
    import pandas


_SCHEMA = load_schema("row.json")


def to_frame(rows: Sequence[Row]) -> "pandas.DataFrame":
    """Counters stay whole numbers, also in a column where some are missing."""
    import pandas  # imported late, for start-up time

    dtypes = {"string": "string", "integer": "Int64", "number": "float64", "boolean": "boolean"}
    columns = {
        name: pandas.Series([row.get(name) for row in rows], dtype=dtypes[_column_type(name)])
        for name in columns_of(rows)
    }
    return pandas.DataFrame(columns)


def write_results(folder: ResultsFolder, rows: Sequence[Row], left_out: Iterable[LeftOut]) -> None:
    folder.write({ROWS: csv_text(rows, columns_of(rows)), LEFT_OUT: csv_text(left_out, LEFT_OUT_COLUMNS)})


def read_rows(path: str | Path) -> list[Row]:
    """The rows of a file that `write_results` wrote, as they were. Columns of other names are read as text."""
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        rows = [{name: _cell_value(name, cell) for name, cell in row.items()} for row in csv.DictReader(file)]
    return cast(list[Row], rows)


def _column_type(name: str) -> str:
    """string, integer, number or boolean."""
    if name in _SCHEMA["properties"]:
        return types_of(_SCHEMA["properties"][name])[0]
    return setting_type(name) or "string"


def _cell_value(name: str, cell: str) -> Any:
    if not cell:
        return "" if name == "settings" else None
    if _column_type(name) == "string":
        return cell.removeprefix("'")
    if _column_type(name) == "boolean":
        return cell.lower() == "true"
    return int(cell) if cell.isdecimal() else float(cell)
