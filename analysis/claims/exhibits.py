"""The tables and figures that a paper's file describes."""

from collections.abc import Mapping
from typing import Any

from armcycles.analysis.claims.expressions import Unavailable, fill
from armcycles.analysis.claims.lookup import Reader
from armcycles.analysis.claims.papers import EVERY_KERNEL, Section
from armcycles.analysis.claims.verdicts import paper_notes
from armcycles.analysis.context import Context
from armcycles.analysis.figures.chart import Chart, Panel, Series
from armcycles.analysis.results import Run
from armcycles.analysis.setups import setup_label
from armcycles.analysis.tables.shapes import FIELD_TITLES, constant_fields, varying_fields
from armcycles.base.tables.table import Cell, Column, Style, Table


def paper_table(context: Context, paper: Section, exhibit: Section) -> Table | None:
    reader = Reader(context)
    setups = reader.setups(exhibit["cores"])
    fields = varying_fields(setups)
    lines = [(variables, setup) for variables in reader.items(exhibit) for setup in setups]
    values = [[_value(reader, exhibit, column, *line) for line in lines] for column in exhibit["columns"]]
    if not reader.runs:
        return None
    rows: list[list[Cell]] = [
        [fill(exhibit["label"], variables), *(getattr(setup, field) for field in fields), *cells]
        for (variables, setup), *cells in zip(lines, *values, strict=True)
    ]
    label_title = exhibit["label_title"] or "Kernel"
    columns = [Column(label_title, label_title), *(Column(field, FIELD_TITLES[field]) for field in fields)]
    columns += [
        Column(column["title"], column["title"], _style(column, cells))
        for column, cells in zip(exhibit["columns"], values, strict=True)
    ]
    return Table(
        f"paper-{exhibit['name']}",
        f"{paper['title']}: {exhibit['title']}",
        columns,
        rows,
        notes=[*exhibit["notes"], *paper_notes(paper), *reader.energy_notes()],
        context=context.notes(reader.runs),
        constants=constant_fields(setups),
    )


def paper_chart(context: Context, paper: Section, exhibit: Section) -> Chart | None:
    reader = Reader(context)
    setups = reader.setups(exhibit["cores"])
    items = reader.items(exhibit)
    panels = []
    for setup in setups:
        series = [_series(reader, exhibit, column, setup) for column in exhibit["columns"]]
        panels.append(Panel(setup_label(setup, setups), [each for each in series if not each.is_empty]))
    if not reader.runs:
        return None
    labels = [fill(exhibit["label"], variables) for variables in items]
    by_kernel = exhibit["each"] == [EVERY_KERNEL]
    cited = any(series.from_paper for panel in panels for series in panel.series)
    return Chart(
        exhibit["name"],
        exhibit["title"],
        exhibit["kind"],
        exhibit["axis"],
        [context.label_of(label) for label in labels],
        panels,
        log=exhibit["log"],
        category_axis=exhibit["label_title"],
        families=[context.scheme_of(variables["kernel"]) for variables in items] if by_kernel else [],
        notes=[
            *exhibit["notes"],
            *([f"Paper: {paper['title'].rstrip('.')}."] if cited else []),
            *reader.energy_notes(),
            *context.figure_notes(reader.runs),
        ],
    )


def _series(reader: Reader, exhibit: Section, column: Section, setup: Run) -> Series:
    items = reader.items(exhibit)
    values = [_value(reader, exhibit, column, item, setup) for item in items]
    ranges = [
        None if value is None else reader.evaluator(setup, item).range(_expression(exhibit, column, item))
        for item, value in zip(items, values, strict=True)
    ]
    return Series(column["title"], values, column["paper"], ranges)


def _expression(exhibit: Section, column: Section, variables: Mapping[str, Any]) -> Any:
    expression = column["value"]
    return expression.get(fill(exhibit["label"], variables)) if isinstance(expression, dict) else expression


def _value(reader: Reader, exhibit: Section, column: Section, variables: Mapping[str, Any], setup: Run) -> float | None:
    expression = _expression(exhibit, column, variables)
    try:
        return None if expression is None else reader.evaluator(setup, variables).number(expression)
    except Unavailable:
        return None


def _style(column: Section, cells: list[float | None]) -> Style:
    if column["paper"] or "(" not in str(column["value"]):  # with no call in it, a column holds given figures
        return "quoted"
    return "count" if all(cell is None or cell.is_integer() for cell in cells) else "number"
