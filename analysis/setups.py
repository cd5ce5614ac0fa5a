"""Set-ups: each core, simulator and library on which a paper is judged, or for which a figure has a panel."""

from collections.abc import Sequence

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


class Sources:
    """The set-ups that one table or figure can draw on, and the runs that it did."""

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
