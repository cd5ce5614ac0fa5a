"""Tables that set cores, simulators or libraries side by side."""

from collections.abc import Sequence
from typing import Any

from armcycles.analysis.context import ENERGY_NOTE, Context, listing
from armcycles.analysis.metrics import COUNTERS, column_of, title_of
from armcycles.analysis.results import Measurement, Run, distinct
from armcycles.analysis.tables.shapes import Line, by_kernel, first_of, measurement_table, side_by_side, value_in
from armcycles.base.paths import CONFIGS
from armcycles.base.plain_yaml import read_yaml
from armcycles.base.tables.table import Cell, Column, Table, percent_change, show_quoted
from armcycles.model.left_out import DOES_NOT_FIT

Group = dict[str, Measurement]
_CAUSES_FILE = CONFIGS / "simulators.yaml"
_CORE_TABLES = {
    "cores": ("Cycles on each core", "cycles"),
    "cores-time": ("Time on each core (ms)", "time_ms"),
    "cores-energy": ("Estimated energy on each board (mJ)", "energy_mj"),
}


def core_tables(context: Context) -> list[Table]:
    if len(distinct(context.results.runs, "core")) < 2:
        return []
    tables = (_core_table(context, name, title, metric) for name, (title, metric) in _CORE_TABLES.items())
    return [table for table in tables if table]


def _core_table(context: Context, name: str, title: str, metric: str) -> Table | None:
    measurements = [each for each in by_kernel(context.results.headlines()) if each.get(metric) is not None]
    if not measurements:
        return None
    measured = {measurement.run for measurement in measurements}
    runs = [run for run in context.results.runs if run in measured]
    # Some cores run on one simulator only, so a column is a core on a simulator.
    several_simulators = len(distinct(runs, "simulator")) > 1

    def label(run: Run) -> str:
        details = [run.simulator] if several_simulators else []
        details += _operating_point(context, run, metric)
        return f"{run.core} ({', '.join(details)})" if details else run.core

    places = {label(run): (run.core, run.simulator) for run in runs}
    misfits = context.results.left_out_as(DOES_NOT_FIT)

    def cell(group: Group, column: str) -> Cell:
        if column not in group and (first_of(group).run.kernel, *places[column]) in misfits:
            return DOES_NOT_FIT
        return value_in(group, column, metric)

    across = ("core", "simulator") if several_simulators else ("core",)
    lines: list[Line] = [
        (first_of(group), [cell(group, column) for column in places])
        for group in side_by_side(measurements, across, label)
    ]
    columns = [Column(each, each, column_of(metric).style) for each in places]
    table = measurement_table(context, name, title, columns, lines, across, runs)
    table.notes += [ENERGY_NOTE] if metric == "energy_mj" else []
    return table


def _operating_point(context: Context, run: Run, metric: str) -> list[str]:
    if metric == "cycles":
        return []
    voltage, current = context.supply_of(run) if metric == "energy_mj" else (None, None)
    figures = {"MHz": context.results.totals[run].get("clock_mhz"), "V": voltage, "mA": current}
    return [f"{show_quoted(value)} {unit}" for unit, value in figures.items() if value is not None]


def library_table(context: Context) -> Table | None:
    measurements = [each for each in by_kernel(context.results.headlines()) if each.run.library]
    groups, libraries = _compared(measurements, "library")
    if not groups:
        return None
    first, *others = libraries
    columns = [Column(f"cycles_{library}", f"Cycles, {library}", "count") for library in libraries]
    columns += [Column(f"{first}_over_{library}", f"{first} / {library}", "number") for library in others]
    lines: list[Line] = []
    for group in groups:
        cycles = [value_in(group, library, "cycles") for library in libraries]
        ratios = [cycles[0] / other if cycles[0] is not None and other else None for other in cycles[1:]]
        lines.append((first_of(group), [*cycles, *ratios]))
    return measurement_table(
        context, "libraries", "Cycles with each library", columns, lines, ["library"], _runs(groups)
    )


def simulator_tables(context: Context) -> list[Table]:
    groups, simulators = _compared(by_kernel(context.results.everything()), "simulator")
    if not groups:
        return []
    totals, _ = _compared(by_kernel(list(context.results.totals.values())), "simulator")
    return [_operations_by_simulator(context, groups, simulators), _counters_by_simulator(context, totals, simulators)]


def _operations_by_simulator(context: Context, groups: list[Group], simulators: list[str]) -> Table:
    metrics = ("instructions", "cycles")
    columns = [
        Column(f"{metric}_{column.key}", f"{title_of(metric)}, {column.title}", column.style)
        for metric in metrics
        for column in _simulator_columns(simulators)
    ]
    lines: list[Line] = [
        (first_of(group), [cell for metric in metrics for cell in _simulator_cells(group, simulators, metric)])
        for group in groups
    ]
    table = measurement_table(
        context, "simulators", "The simulators side by side", columns, lines, ["simulator"], _runs(groups)
    )
    table.notes += _difference_notes(groups, simulators, metrics)
    return table


def _counters_by_simulator(context: Context, groups: list[Group], simulators: list[str]) -> Table:
    lines: list[Line] = [
        (first_of(group), [title_of(metric), *_simulator_cells(group, simulators, metric)])
        for group in groups
        for metric in COUNTERS
        if sum(measurement.get(metric) is not None for measurement in group.values()) > 1
    ]
    columns = [Column("counter", "Counter"), *_simulator_columns(simulators)]
    title = "Every counter that two simulators share"
    table = measurement_table(context, "simulators-counters", title, columns, lines, ["simulator"], _runs(groups))
    table.notes += _difference_notes(groups, simulators, COUNTERS)
    return table


def _simulator_columns(simulators: list[str]) -> list[Column]:
    return [
        *(Column(simulator, simulator, "count") for simulator in simulators),
        *(Column(f"{other}_difference_percent", f"{other} difference (%)", "change") for other in simulators[1:]),
    ]


def _simulator_cells(group: Group, simulators: list[str], metric: str) -> list[Cell]:
    values = [value_in(group, simulator, metric) for simulator in simulators]
    return [*values, *(percent_change(value, values[0]) for value in values[1:])]


def _difference_notes(groups: list[Group], simulators: list[str], metrics: Sequence[str]) -> list[str]:
    first, *others = simulators
    recorded: list[dict[str, Any]] = read_yaml(_CAUSES_FILE)["differences"] if _CAUSES_FILE.exists() else []
    notes = [f"Differences are against {first}."]
    for other in others:
        differing = [metric for metric in metrics if any(_differ(group, first, other, metric) for group in groups)]
        explained = set()
        for entry in recorded:
            counters = [metric for metric in differing if metric in entry["counters"]]
            if counters and entry["simulator"] in (first, other):
                notes.append(f"{entry['simulator']}, {listing(counters)}: {entry['cause']}")
                explained.update(counters)
        if unexplained := [metric for metric in differing if metric not in explained]:
            notes.append(f"{other}, {listing(unexplained)}: no cause is recorded for the difference.")
    return list(dict.fromkeys(notes))


def _differ(group: Group, first: str, other: str, metric: str) -> bool:
    values = [value_in(group, simulator, metric) for simulator in (first, other)]
    return None not in values and values[0] != values[1]


def _compared(measurements: list[Measurement], field: str) -> tuple[list[Group], list[str]]:
    """The measurements that exist for several values of `field`, and those values."""
    groups = side_by_side(measurements, [field], lambda run: str(getattr(run, field)))
    groups = [group for group in groups if len(group) > 1]
    return groups, list(dict.fromkeys(label for group in sorted(groups, key=len, reverse=True) for label in group))


def _runs(groups: list[Group]) -> list[Run]:
    return list(dict.fromkeys(measurement.run for group in groups for measurement in group.values()))
