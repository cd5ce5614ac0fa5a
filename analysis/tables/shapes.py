"""Shapes that many tables share: one row per measurement, or one column per core, simulator or library."""

from collections.abc import Callable, Collection, Iterable, Sequence

from armcycles.analysis.context import Context
from armcycles.analysis.results import TOTAL, Measurement, Run, distinct
from armcycles.base.tables.table import Cell, Column, Table

FIELD_TITLES = {
    "core": "Core",
    "simulator": "Simulator",
    "library": "Library",
    "settings": "Settings",
    "cflags": "Flags",
}
SUMMED_NOTE = "Each kernel's operations are summed, without set-up and key generation."
TOTAL_NOTE = f"{TOTAL} is the sum of a kernel's operations, without set-up and key generation."

Line = tuple[Measurement, Sequence[Cell]]


def varying_fields(runs: Sequence[Run]) -> list[str]:
    return [field for field in FIELD_TITLES if len(distinct(runs, field)) > 1]


def constant_fields(runs: Sequence[Run], hidden: Collection[str] = ()) -> dict[str, str]:
    varying = varying_fields(runs)
    return {field: getattr(runs[0], field) for field in FIELD_TITLES if runs and field not in (*varying, *hidden)}


def measurement_table(
    context: Context,
    name: str,
    title: str,
    columns: Sequence[Column],
    lines: Sequence[Line],
    across: Collection[str] = (),
    runs: Sequence[Run] = (),
) -> Table:
    """A table whose rows begin with what ran. The fields in `across` are told apart by its columns instead.

    `runs` are all the runs that it draws on, where those are more than the ones that name its rows.
    """
    named = [measurement.run for measurement, _ in lines]
    fields = [field for field in varying_fields(named) if field not in across]
    leading = [
        Column("kernel", "Kernel"),
        Column("security", "Security (bits)"),
        Column("operation", "Operation"),
        *(Column(field, FIELD_TITLES[field]) for field in fields),
    ]
    rows: list[list[Cell]] = [
        [
            measurement.run.kernel,
            context.security_of(measurement.run.kernel),
            measurement.operation,
            *(getattr(measurement.run, field) for field in fields),
            *cells,
        ]
        for measurement, cells in lines
    ]
    has_total = any(measurement.operation == TOTAL for measurement, _ in lines)
    table = Table(
        name,
        title,
        [*leading, *columns],
        rows,
        notes=[TOTAL_NOTE] if has_total else [],
        context=context.notes(runs or named),
        constants=constant_fields(named, across),
    )
    table.drop_empty({"security"})
    return table


def side_by_side(
    measurements: Iterable[Measurement], across: Collection[str], label: Callable[[Run], str]
) -> list[dict[str, Measurement]]:
    """Groups of measurements that differ only in the fields `across`, each by its label."""
    groups: dict[tuple[Run, str], dict[str, Measurement]] = {}
    for measurement in measurements:
        shared = measurement.run._replace(**dict.fromkeys(across, ""))
        groups.setdefault((shared, measurement.operation), {})[label(measurement.run)] = measurement
    return list(groups.values())


def value_in(group: dict[str, Measurement], label: str, metric: str) -> float | None:
    return group[label].get(metric) if label in group else None


def first_of(group: dict[str, Measurement]) -> Measurement:
    return next(iter(group.values()))


def by_kernel(measurements: Sequence[Measurement]) -> list[Measurement]:
    """Each kernel's measurements together, and otherwise in the order given."""
    rank = {kernel: index for index, kernel in enumerate(distinct((each.run for each in measurements), "kernel"))}
    return sorted(measurements, key=lambda measurement: rank[measurement.run.kernel])
