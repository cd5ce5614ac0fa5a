"""Writes a table as plain text, Markdown or CSV. In each, a user's text stays text."""

import csv
import io
import re
import textwrap

from armcycles.base.spreadsheets import spreadsheet_text
from armcycles.base.tables.table import Cell, Table

_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]|~$]|<(?=\S)|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_TEXT_WIDTH = 120


def one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text)


def paragraph(text: str) -> str:
    return textwrap.fill(one_line(text), _TEXT_WIDTH, break_on_hyphens=False)


def to_text(table: Table) -> str:
    """Aligned columns for a terminal."""
    lines = _aligned(table, [[one_line(text) for text in row] for row in _with_heading(table)])
    notes = list(map(paragraph, table.all_notes))
    body = ["  ".join(line).rstrip() for line in lines]
    return "\n".join([one_line(table.title), "", *body, *([""] if notes else []), *notes]) + "\n"


def to_markdown(table: Table) -> str:
    heading, *body = _aligned(table, [[_markdown(text) for text in row] for row in _with_heading(table)])
    rule = [
        "-" * max(len(title) - 1, 2) + ("-" if column.style == "text" else ":")
        for column, title in zip(table.columns, heading, strict=True)
    ]
    lines = [f"| {' | '.join(line)} |" for line in (heading, rule, *body)]
    notes = [f"- {_markdown(note)}" for note in table.all_notes]
    return "\n".join([f"## {_markdown(table.title)}", "", *lines, *([""] if notes else []), *notes]) + "\n"


def to_csv(table: Table) -> str:
    """Unrounded numbers, with rates as fractions. The notes stand in the last column of the first row."""
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    heading = [*(column.key for column in table.columns), *table.constants, "notes"]
    writer.writerow(map(_csv_cell, heading))
    for index, row in enumerate(table.rows):
        notes = " ".join(table.all_notes) if index == 0 else ""
        writer.writerow(map(_csv_cell, [*row, *table.constants.values(), notes]))
    return stream.getvalue()


def _with_heading(table: Table) -> list[list[str]]:
    return [[column.title for column in table.columns], *table.shown_rows()]


def _aligned(table: Table, lines: list[list[str]]) -> list[list[str]]:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return [
        [
            text.ljust(width) if column.style == "text" else text.rjust(width)
            for text, width, column in zip(line, widths, table.columns, strict=True)
        ]
        for line in lines
    ]


def _markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(lambda match: "\\" + match[0], one_line(text))


def _csv_cell(cell: Cell) -> str:
    if cell is None:
        return ""
    if isinstance(cell, str):
        return spreadsheet_text(cell)
    return str(int(cell)) if float(cell).is_integer() else f"{cell:.15g}"
