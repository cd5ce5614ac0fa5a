"""Names as people type them."""

import re
from collections.abc import Iterable


def as_known(name: str, known: Iterable[str]) -> str:
    """The one known name that differs from `name` only in case and punctuation, or else `name` itself."""
    names = list(known)
    alike = [] if name in names else [each for each in names if _essence(each) == _essence(name)]
    return alike[0] if len(alike) == 1 else name


def _essence(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold().replace("+", "plus"))
