"""Sizes as people write them."""

import re
from fractions import Fraction

_SIZE = re.compile(r"([0-9]{1,20}(?:\.[0-9]{1,20})?)\s*(?:([kmg])i?)?(?:b|bytes?)?", re.IGNORECASE)
_MULTIPLES = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}


def parse_size(text: str) -> int:
    """Bytes in `16384`, `16k`, `16 KB` or `16KiB`: k, M and G are powers of 1024. Raises ValueError."""
    match = _SIZE.fullmatch(text.strip())
    if match is None:
        raise ValueError(f"'{text}' is not a size; write it as 16384, 16k, 16 KB or 16KiB")
    size = Fraction(match[1]) * _MULTIPLES[(match[2] or "").lower()]
    if size.denominator != 1:
        raise ValueError(f"'{text}' is not a whole number of bytes")
    return int(size)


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
