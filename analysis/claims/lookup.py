"""The measured values that a paper's expressions ask for."""

from collections.abc import Mapping
from typing import Any

from armcycles.analysis.claims.expressions import Evaluator, Unavailable
from armcycles.analysis.claims.papers import EVERY_KERNEL
from armcycles.analysis.results import Run
from armcycles.analysis.setups import Sources, run_in


class Reader(Sources):
    """Answers the expressions of one table or figure."""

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
            left_out = (kernel, setup.core, setup.simulator) in self.results.left_out_as()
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
