"""Sizes, times, energies and percentages as people write them."""

import re
from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from fractions import Fraction

_SIZE = re.compile(r"([0-9]{1,20}(?:\.[0-9]{1,20})?)\s*(?:([kmg])i?)?(?:b|bytes?)?", re.IGNORECASE)
_MULTIPLES = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}
_MILLISECONDS = {"": 1, "us": 1e-3, "µs": 1e-3, "ms": 1, "s": 1e3}
_MILLIJOULES = {"": 1, "uj": 1e-3, "µj": 1e-3, "mj": 1, "j": 1e3}


def parse_size(text: str) -> int:
    """Bytes in `16384`, `16k`, `16 KB` or `16KiB`: k, M and G are powers of 1024. Raises ValueError."""
    match = _SIZE.fullmatch(text.strip())
    if match is None:
        raise ValueError(f"'{text}' is not a size; write it as 16384, 16k, 16 KB or 16KiB")
    size = Fraction(match[1]) * _MULTIPLES[(match[2] or "").lower()]
    if size.denominator != 1:
        raise ValueError(f"'{text}' is not a whole number of bytes")
    return int(size)


def parse_milliseconds(text: str) -> float:
    return _parse_amount(text, _MILLISECONDS, "250ms or 2s")


def parse_millijoules(text: str) -> float:
    return _parse_amount(text, _MILLIJOULES, "5mJ or 1J")


def _parse_amount(text: str, units: Mapping[str, float], examples: str) -> float:
    match = re.fullmatch(r"(\d{1,20}(?:\.\d{1,20})?)\s*([a-zµ]*)", text.strip().lower())
    if not match or match[2] not in units:
        raise ValueError(f"expected an amount such as {examples}, found '{text}'")
    return float(match[1]) * units[match[2]]


def parse_percentage(text: str) -> Fraction:
    try:
        number = Decimal(text.removesuffix("%"))
        if 0 <= number <= 10**6:
            return Fraction(round(number, 12))
    except InvalidOperation:
        pass
    raise ValueError(f"expected a percentage of 0 or more, such as 0.5; found '{text}'")


def format_size(size: int) -> str:
    """The shortest exact spelling: `16KiB`, `24`."""
    for suffix, multiple in (("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)):
        if size and size % multiple == 0:
            return f"{size // multiple}{suffix}"
    return str(size)


def format_duration(seconds: float) -> str:
    """A rough length of time, for estimates."""
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    if seconds < 90 * 60:
        return f"{round(seconds / 60)} min"
    return f"{seconds / 3600:.1f} h"
