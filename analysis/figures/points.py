"""Where each run lies in its grid, and how a figure names that place."""

import re
from collections.abc import Sequence

from armcycles.analysis.context import Context, settings_of
from armcycles.analysis.results import Run, distinct
from armcycles.base.units import parse_size

FLAGS = "cflags"


def point_of(run: Run) -> dict[str, str]:
    return {**settings_of(run), **({FLAGS: run.cflags} if run.cflags else {})}


def in_order(values: list[str]) -> list[str]:
    try:
        return sorted(values, key=lambda value: float(value) if value[-1:].isdigit() else parse_size(value))
    except ValueError:
        return values


def panel_titles(runs: Sequence[Run], context: Context) -> dict[Run, str]:
    fields = [field for field in ("core", "simulator", "library") if len(set(distinct(runs, field)) - {""}) > 1]
    return {
        run: ", ".join(filter(None, [context.label_of(run.kernel), *(getattr(run, field) for field in fields)]))
        for run in runs
    }


def describe(point: dict[str, str], axes: Sequence[str]) -> str:
    return " ".join(point[axis] if axis == FLAGS else f"{axis}={point[axis]}" for axis in axes if axis in point)


def swept_axes(points: dict[Run, dict[str, str]]) -> list[str]:
    axes = dict.fromkeys(axis for point in points.values() for axis in point)
    return [axis for axis in axes if len({point[axis] for point in points.values() if axis in point}) > 1]


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower())
