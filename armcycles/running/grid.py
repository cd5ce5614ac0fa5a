"""Grids over core settings and compiler flags, for studies and sweeps."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from armcycles.base.errors import UsageError

CFLAGS = "cflags"
"""The axis of compiler flags. Every other axis is the path of a core setting."""
MAX_RUNS = 20_000


@dataclass(frozen=True)
class Point:
    settings: dict[str, object] = field(default_factory=dict)
    cflags: str = ""


def parse_axes(words: Iterable[str]) -> dict[str, list[str]]:
    """`PATH=V1,V2,...` words as axes. A comma inside a value, as in -Wl,-z, is written with a backslash before it."""
    axes: dict[str, list[str]] = {}
    for word in words:
        path, equals, listed = word.partition("=")
        path = path.strip()
        values = [value.replace("\0", ",").strip() for value in listed.replace("\\,", "\0").split(",")]
        if not (path and equals) or (path != CFLAGS and not all(values)):
            raise UsageError(f"--set takes PATH=V1,V2,..., as in dl1.size=4KiB,8KiB; found '{word}'")
        if path in axes:
            raise UsageError(f"--set gives {path} twice; list its values once, with commas between them")
        axes[path] = values
    return axes


def check_run_count(count: int) -> None:
    if count > MAX_RUNS:
        raise UsageError(f"that is {count:,} runs, and the limit is {MAX_RUNS:,}: use fewer values, or split it up")


def expand_grid(axes: Mapping[str, Sequence[object]], library: str = "builtin", runs_per_point: int = 1) -> list[Point]:
    """Every combination, the last axis varying fastest. No axes give one empty point.

    The size is checked before anything is expanded.
    """
    size = math.prod(len(values) for values in axes.values())
    if size > MAX_RUNS:
        raise UsageError(
            f"the grid has {size:,} points, and the limit is {MAX_RUNS:,}: use fewer values, or split it up"
        )
    check_run_count(size * runs_per_point)
    for path, values in axes.items():
        if not values:
            raise UsageError(f"the grid gives no value for {path}")
    if library == "miracl" and len(set(map(str, axes.get(CFLAGS, ())))) > 1:
        raise UsageError(
            "compiler flags cannot be swept with library miracl: it is already compiled, so they would not reach "
            "the code that takes the time. Use the built-in library"
        )
    points = []
    for combination in itertools.product(*axes.values()):
        settings = dict(zip(axes, combination, strict=True))
        cflags = settings.pop(CFLAGS, None)
        points.append(Point(settings, "" if cflags is None else str(cflags)))
    return points
