"""The numbers and labels of figures: how they are spelt, and how wide they are."""

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from armcycles.base.tables.render import one_line
from armcycles.base.tables.table import show_number, show_quoted

FONT_POINTS = 8
SMALL_POINTS = 6.5
_PREFIXES = ((1e12, " T"), (1e9, " G"), (1e6, " M"), (1e3, " k"))
_PREFIXES_FROM = 1e6
_MAX_LABEL = 48


def has_prefixes(axis_end: float) -> bool:
    """One way for a whole axis: not 8,000 beside 10 k."""
    return axis_end >= _PREFIXES_FROM


def short_number(value: float, prefixes: bool, padded: bool = False) -> str:
    """Three significant digits, with k, M or G. Without those, a number over 1,000 stands whole."""
    if abs(value) >= 1000 and not prefixes:
        return f"{value:,.0f}"
    rounded = float(f"{value:.3g}")
    power, prefix = next((pair for pair in _PREFIXES if prefixes and abs(rounded) >= pair[0]), (1, ""))
    is_exact = not prefix and value == round(value)
    return (show_number(rounded / power, 3) if padded and not is_exact else show_quoted(rounded / power)) + prefix


def shorten(text: str, limit: int = _MAX_LABEL) -> str:
    text = one_line(text)
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[1 - limit // 2 :]}"


def inches(text: str) -> float:
    points, _, _ = text_to_path.get_text_width_height_descent(text, FontProperties(size=FONT_POINTS), ismath=False)
    return points / 72
