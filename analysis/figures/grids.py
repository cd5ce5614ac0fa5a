"""The figures that show several swept settings at once: heat maps, and cycles against cache bytes."""

import itertools

from armcycles.analysis.context import Context
from armcycles.analysis.figures.chart import Chart, Dot, Panel, Series
from armcycles.analysis.figures.points import describe, in_order, panel_titles, points_of, slug, swept_axes
from armcycles.analysis.metrics import title_of
from armcycles.analysis.results import Run
from armcycles.analysis.tables.shapes import SUMMED_NOTE
from armcycles.analysis.trade_offs import BEST_NOTE, BYTES_NOTE, is_cache_setting, trade_offs

_MAX_HEAT_MAPS = 6
_MAX_TRADE_OFF_PANELS = 24


def grid_charts(context: Context) -> list[Chart]:
    points = points_of(context)
    pairs = itertools.islice(itertools.combinations(swept_axes(points), 2), _MAX_HEAT_MAPS)
    charts = [*(_heat_map(context, points, *pair) for pair in pairs), _trade_offs(context, points)]
    return [chart for chart in charts if chart.panels]


def _heat_map(context: Context, points: dict[Run, dict[str, str]], down: str, across: str) -> Chart:
    """Any other swept setting stays as it is at the first point."""
    others = [axis for axis in swept_axes(points) if axis not in (down, across)]
    placed = [run for run, point in points.items() if down in point and across in point]
    held = describe(points[placed[0]], others)
    runs = [run for run in placed if describe(points[run], others) == held]
    rows, columns = (in_order(list(dict.fromkeys(points[run][axis] for run in placed))) for axis in (down, across))
    metric = "time_ms" if "clock_mhz" in (down, across) else "cycles"
    cells: dict[str, dict[tuple[str, str], float | None]] = {}
    for run, title in panel_titles(runs, context).items():
        cells.setdefault(title, {})[points[run][down], points[run][across]] = context.results.totals[run].get(metric)
    panels = [
        Panel(title, [Series(row, [values.get((row, column)) for column in columns]) for row in rows])
        for title, values in cells.items()
        if any(value is not None for value in values.values())
    ]
    notes = [
        SUMMED_NOTE,
        "Each panel has its own colour scale, which spans at least 5%.",
        *([f"With {held}."] if held else []),
    ]
    if any(None in series.values for panel in panels for series in panel.series):
        notes.append("A hatched cell has no run.")
    return Chart(
        f"heat-{slug(down)}-{slug(across)}",
        f"{title_of(metric)} over {down} and {across}",
        "heat",
        title_of(metric),
        columns,
        panels,
        category_axis=across,
        series_axis=down,
        notes=[*notes, *context.figure_notes(runs)],
    )


def _trade_offs(context: Context, points: dict[Run, dict[str, str]]) -> Chart:
    groups = trade_offs(context)
    drawn = groups[:_MAX_TRADE_OFF_PANELS]
    runs = [design.run for group in drawn for design in group]
    titles = panel_titles(runs, context)
    axes = swept_axes(points)
    chosen, others = [axis for axis in axes if is_cache_setting(axis)], [a for a in axes if not is_cache_setting(a)]
    panels = []
    for group in drawn:
        title = ", ".join(filter(None, [titles[group[0].run], describe(points[group[0].run], others)]))
        dots = [
            Dot(each.cache_bytes, each.cycles, ", ".join(points[each.run][axis] for axis in chosen), each.is_best)
            for each in group
        ]
        panels.append(Panel(title, [], dots))
    notes = [SUMMED_NOTE, BYTES_NOTE, BEST_NOTE, f"Labels give {', '.join(chosen)}; the table 'trade-offs' has all."]
    notes.append("The axes do not start at 0.")
    if len(groups) > len(drawn):
        notes.append(f"Only the first {len(drawn)} of {len(groups)} panels are drawn.")
    return Chart(
        "trade-offs",
        "Cycles against cache bytes",
        "dots",
        "Cycles",
        [],
        panels,
        category_axis="Cache bytes",
        notes=[*notes, *context.figure_notes(runs)],
    )
