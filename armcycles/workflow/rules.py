"""The functions of the Snakefile."""

import contextlib
import fcntl
import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from armcycles.base.errors import UsageError
from armcycles.base.files import write_atomically
from armcycles.base.printable import printable
from armcycles.base.results_folder import LEFT_OUT, ROWS, outdating_on_failure
from armcycles.base.units import format_duration
from armcycles.model.study import DEFAULT_STUDY, load_study
from armcycles.workflow.forecast import WORTH_AN_ESTIMATE_SECONDS
from armcycles.workflow.layout import Layout
from armcycles.workflow.plan import Plan, SimulationJob, make_plan

_OWN_KEYS = ("study", "results", "origin", "container")


class Rules:
    """In Snakemake's config, `study` chooses the study file, and keys other than _OWN_KEYS override that file's."""

    def __init__(self, config: Mapping[str, Any], is_main_process: bool, is_dry_run: bool) -> None:
        self.layout = Layout(Path(str(config.get("results", "results"))))
        self._lock: IO[str] | None = None
        # The folder that users' relative paths start from, those in compiler flags too.
        self._origin = Path(config.get("origin", ".")).absolute()
        if not is_main_process:
            # Each job on a cluster reads the Snakefile again. A new plan would be slow, and might differ.
            self.plan = Plan.from_json(self.layout.plan.read_text())
            return
        overrides = {key: value for key, value in config.items() if key not in _OWN_KEYS}
        self.layout.results.require_free()  # Snakemake would delete them
        with outdating_on_failure(None if is_dry_run else self.layout.folder), contextlib.chdir(self._origin):
            self.plan = make_plan(load_study(str(config.get("study", DEFAULT_STUDY)), overrides))
        self.layout.results.require_free(self.plan.recipe)
        self._forget_analysis_with_missing_files()

    def simulation(self, wildcards: Any) -> SimulationJob:
        return self.plan.simulations[wildcards.job]

    def simulation_inputs(self, wildcards: Any) -> list[Path]:
        build = self.simulation(wildcards).build
        return [self.layout.elf(build), self.layout.build(build)]

    def simulation_label(self, wildcards: Any) -> str:
        job = self.simulation(wildcards)
        time = f" (about {format_duration(job.seconds)})" if job.seconds >= WORTH_AN_ESTIMATE_SECONDS else ""
        return printable(job.label) + time

    def build_priority(self, wildcards: Any) -> float:
        """Just below that of its longest simulation, which then starts as soon as its ELF is there."""
        return self.plan.longest_by_build[wildcards.job] * 0.999

    def runs(self) -> list[Path]:
        return [self.layout.run(job) for job in self.plan.simulations]

    def start(self) -> None:
        """Take the results folder, and write down what each job is to do."""
        self._take_lock()
        self._set_earlier_results_aside()
        shutil.rmtree(self.layout.failure("").parent, ignore_errors=True)
        write_atomically(self.layout.plan, self.plan.to_json())
        for name, spec in self.plan.builds.items():
            self._write_spec("build", name, spec)
        for name, job in self.plan.simulations.items():
            self._write_spec("simulate", name, job.spec | {"build": job.build})
        for stage in ("collect", "analyse"):
            self._write_spec(stage, self.plan.name, self.plan.spec)

    def failures(self) -> list[str]:
        """The message of each job that failed."""
        return [path.read_text().rstrip() for path in sorted(self.layout.failure("").parent.glob("*.txt"))]

    def set_unfinished_results_aside(self) -> None:
        self.layout.results.set_aside(keeping=[ROWS, LEFT_OUT] if self.is_done("collect") else [])

    def is_done(self, stage: str) -> bool:
        return self.layout.stamp(stage, self.plan.name).exists()

    def _set_earlier_results_aside(self) -> None:
        """Now, since a study that is killed cannot do it."""
        if not self.is_done("collect"):
            self.layout.results.set_aside()

    def _write_spec(self, stage: str, job: str, spec: Mapping[str, Any]) -> None:
        write_atomically(self.layout.spec(stage, job), json.dumps({**spec, "origin": str(self._origin)}))

    def _take_lock(self) -> None:
        """Unlike Snakemake's lock, this one ends with the process, so a killed study resumes with no --unlock."""
        self.layout.state.mkdir(parents=True, exist_ok=True)
        self._lock = (self.layout.state / "lock").open("w")
        with contextlib.suppress(OSError):  # some cluster file systems have no locks
            try:
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise UsageError(f"another study is writing to {self.layout.folder.resolve()}") from None

    def _forget_analysis_with_missing_files(self) -> None:
        """Tables and figures are no declared outputs: Snakemake would delete their folders, users' files included."""
        stamp = self.layout.stamp("analyse", self.plan.name)
        if stamp.exists() and not all((self.layout.folder / name).exists() for name in stamp.read_text().splitlines()):
            stamp.unlink()
