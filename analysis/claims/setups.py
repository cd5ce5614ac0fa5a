"""The core, simulator and library on which a paper is judged, and the measured values that it asks for."""

from collections.abc import Mapping, Sequence
from typing import Any

from armcycles.analysis.claims.expressions import Evaluator, Unavailable
from armcycles.analysis.claims.papers import EVERY_KERNEL
from armcycles.analysis.context import ENERGY_NOTE, Context
from armcycles.analysis.results import Results, Run
from armcycles.analysis.tables.shapes import varying_fields
from armcycles.base.tables.table import show_quoted


def base_setups(results: Results) -> list[Run]:
    """Each core, simulator and library with its base settings and flags, as a run with no kernel."""
    # A user's ELF has no library or flags of ours. It joins the set-ups of the kernels, where there are any.
    built = {(run.core, run.simulator) for run in results.runs if run.library}
    setups: dict[tuple[str, str, str], Run] = {}
    for run in results.runs:
        key = (run.core, run.simulator, run.library)
        is_better = key not in setups or (setups[key].settings and not run.settings)
        if is_better and (run.library or key[:2] not in built):
            setups[key] = run._replace(kernel="")
    return list(setups.values())


def run_in(results: Results, setup: Run, kernel: str) -> Run | None:
    run = setup._replace(kernel=kernel)
    return next((each for each in (run, run._replace(library="", cflags="")) if each in results.operations), None)


def setup_label(setup: Run, setups: Sequence[Run]) -> str:
    return ", ".join(value for field in varying_fields(setups) if (value := getattr(setup, field)))


class Reader:
    """Answers the expressions of one table or figure, and remembers which runs they drew on."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.results = context.results
        self._setups = base_setups(self.results)
        self._used: dict[Run, None] = {}
        self._energy_of: dict[Run, None] = {}

    @property
    def runs(self) -> list[Run]:
        return list(self._used)

    def setups(self, cores: Sequence[str]) -> list[Run]:
        return [setup for setup in self._setups if not cores or setup.core in cores]

    def items(self, section: Mapping[str, Any]) -> list[dict[str, Any]]:
        if section["each"] == [EVERY_KERNEL]:
            return [{"kernel": kernel} for kernel in self.results.kernels]
        return list(section["each"])

    def evaluator(self, setup: Run | None, variables: Mapping[str, Any]) -> Evaluator:
        def lookup(metric: str, kernel: str, operations: list[str], core: str = "", stat: str = "median") -> float:
            if setup is None:
                raise Unavailable("the study has no run on a core for this claim")
            return self._value(self._on_core(setup, core), metric, kernel, operations, stat)

        return Evaluator(variables, lookup)

    def record(self, run: Run, metric: str) -> None:
        self._used[run] = None
        if metric == "energy_mj":
            self._energy_of[run] = None

    def energy_notes(self) -> list[str]:
        supplies = {run.core: self.context.supply_of(run) for run in self._energy_of}
        figures = [
            f"{core}: {show_quoted(voltage)} V, {show_quoted(current)} mA."
            for core, (voltage, current) in supplies.items()
            if voltage is not None and current is not None
        ]
        return [" ".join([ENERGY_NOTE, *figures])] if supplies else []

    def _on_core(self, setup: Run, core: str) -> Run:
        if core in ("", setup.core):
            return setup
        candidates = [each for each in self._setups if each.core == core and each.library == setup.library]
        if not candidates:
            raise Unavailable(f"the study has no run on {core}")
        return min(candidates, key=lambda each: each.simulator != setup.simulator)

    def _value(self, setup: Run, metric: str, kernel: str, operations: list[str], statistic: str) -> float:
        run = run_in(self.results, setup, kernel)
        if run is None:
            left_out = any(entry[:3] == (kernel, setup.core, setup.simulator) for entry in self.results.left_out)
            raise Unavailable(f"{kernel} was left out" if left_out else f"{kernel} is not in this study")
        for operation in operations:
            if operation not in self.results.operations[run]:
                raise Unavailable(f"{kernel} has no operation {operation}")
        measurement = self.results.sum_of(run, frozenset(operations)) if operations else self.results.totals[run]
        value = measurement.get(metric, statistic)
        if value is None:
            raise Unavailable(f"{run.simulator} gives no {metric} on {run.core}")
        self.record(run, metric)
        return value
