"""Tables and numbers, as the manual writes them."""

import math
from collections.abc import Iterable, Sequence


def table(headings: Sequence[str], lines: Iterable[Sequence[str]], text_columns: int = 1) -> str:
    """The first `text_columns` columns are set left, and the others right."""
    rule = "|" + "---|" * text_columns + "--:|" * (len(headings) - text_columns) + "\n"
    return _line(headings) + rule + "".join(map(_line, lines))


def rounded(number: float) -> str:
    """Three significant digits, or all those before the point."""
    if number == int(number):
        return f"{number:,.0f}"
    return f"{number:,.{max(0, 2 - math.floor(math.log10(abs(number))))}f}"


def percent(fraction: float, sign: str = "+") -> str:
    """Only an exact zero is written as 0."""
    if fraction == 0:
        return "0"
    return "<0.01%" if abs(fraction) < 0.0001 else f"{fraction:{sign}.2%}"


def _line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"
