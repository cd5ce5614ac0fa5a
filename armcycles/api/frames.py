"""The tools' rows as data frames."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas

TEXT, COUNT, NUMBER, YES_OR_NO, LIST = "string", "Int64", "float64", "boolean", "object"


def typed_frame(rows: Sequence[Mapping[str, Any]], types: Mapping[str, str]) -> pandas.DataFrame:
    """The types are given, since pandas would make floats of counts where one is missing."""
    return pandas.DataFrame(
        {name: pandas.Series([row.get(name) for row in rows], dtype=kind) for name, kind in types.items()}
    )
