"""CSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_PLAIN_FLAGS = re.compile(r"--?[A-Za-z][\w=.,/ -]*")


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
