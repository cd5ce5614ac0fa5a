"""Writes a table as a LaTeX fragment that fits any line width. A user's text stays text."""

import re
import textwrap
from collections.abc import Iterator

from armcycles.base.tables.render import one_line
from armcycles.base.tables.table import Column, Table

_ESCAPES = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # after \\ these would be read as its arguments
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    "×": r"$\times$",
    '"': r"\texttt{\char34}",
}
_TEXT_WRAPS_AT = 34
_FIGURES_WRAP_AT = 20
_LINES_PER_PAGE = 48
_CHARACTERS_PER_LINE = 120


def to_latex(table: Table) -> str:
    """For \\input. A longtable cannot shrink, so a table longer than a page is cut into floats that can."""
    rows = table.shown_rows()
    widest = [max((row[index] for row in rows), key=len, default="") for index in range(len(table.columns))]
    layout = "".join(map(_layout, table.columns, widest))
    heading = " & ".join(map(_heading, table.columns, widest))
    notes = [rf"\par\noindent {_escaped(note)}" for note in table.all_notes]
    width = sum(min(len(text), _wraps_at(column)) + 1 for column, text in zip(table.columns, widest, strict=True))
    scale = min(1, _CHARACTERS_PER_LINE / width)
    pages = list(_pages(table.columns, rows, _LINES_PER_PAGE / scale))
    note_lines = sum(len(note) // 80 + 1 for note in table.all_notes)
    notes_fit = scale * _height(table.columns, pages[-1]) + note_lines <= _LINES_PER_PAGE
    lines = [r"% Needs \usepackage{array,booktabs,graphicx}"]
    for page in pages:
        is_first, is_last = page is pages[0], page is pages[-1]
        lines += [
            r"\begin{table}[!htbp]\footnotesize\setlength{\tabcolsep}{3pt}",
            rf"\caption{{{_escaped(table.title)}}}\label{{tab:{table.name}}}"
            if is_first
            else rf"\addtocounter{{table}}{{-1}}\caption[]{{{_escaped(table.title)} (continued)}}",
            r"\centerline{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{layout}}}",
            *[r"\toprule", heading + r" \\", r"\midrule"],
            *(" & ".join(map(_escaped, row)) + r" \\" for row in page),
            r"\bottomrule\end{tabular}}}\smallskip",
            *(notes if is_last and notes_fit else []),
            r"\end{table}" if is_last and notes_fit else r"\end{table}\clearpage",
        ]
    return "\n".join(lines if notes_fit else [*lines, r"{\footnotesize", *notes, r"\par}"]) + "\n"


def _pages(columns: list[Column], rows: list[list[str]], room: float) -> Iterator[list[list[str]]]:
    page: list[list[str]] = []
    used = 0
    for row in rows:
        height = _height(columns, [row])
        if page and used + height > room:
            yield page
            page, used = [], 0
        page.append(row)
        used += height
    yield page


def _height(columns: list[Column], rows: list[list[str]]) -> int:
    """In lines, roughly."""
    limits = list(map(_wraps_at, columns))
    return sum(max(map(_lines, row, limits)) for row in rows)


def _lines(text: str, limit: int) -> int:
    return len(textwrap.wrap(text, limit)) if len(text) > limit else 1


def _wraps_at(column: Column) -> int:
    return _TEXT_WRAPS_AT if column.style == "text" else _FIGURES_WRAP_AT


def _layout(column: Column, widest: str) -> str:
    if len(widest) <= _wraps_at(column):
        return "l" if column.style == "text" else "r"
    ragged = r"\raggedright" if column.style == "text" else r"\raggedleft"
    return rf">{{{ragged}\arraybackslash}}p{{{_wraps_at(column) / 2:g}em}}"


def _heading(column: Column, widest: str) -> str:
    """An invisible copy of the widest cell gives the column one width on every page."""
    lines = [_escaped(line) for line in textwrap.wrap(column.title, 10, break_long_words=False)]
    strut = [rf"\hphantom{{{_escaped(widest)}}}"] if len(widest) <= _wraps_at(column) else []
    body = r"\\".join([*strut, *lines])
    return rf"\shortstack[{'l' if column.style == 'text' else 'r'}]{{{body}}}"


def _escaped(text: str) -> str:
    escaped = "".join(_ESCAPES.get(character, character) for character in one_line(text))
    return re.sub(r"(?<!\S)'(?=\w)", "`", re.sub(r"-(?=-)", "-{}", escaped))
