"""The functions of the Snakefile."""

import contextlib
import fcntl
import json
import shlex
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from armcycles.base.errors import ArmcyclesError, UsageError
from armcycles.base.files import write_atomically
from armcycles.base.results_folder import LEFT_OUT, ROWS, outdating_on_failure
from armcycles.base.terminal import complain, note, printable
from armcycles.base.units import format_duration
from armcycles.model.study import DEFAULT_STUDY, load_study
from armcycles.workflow.layout import Layout
from armcycles.workflow.plan import Plan, SimulationJob, make_plan

_OWN_KEYS = ("study", "results", "origin", "container")
_LISTED = 30
_SHOWN_LINES = 50
_WORTH_AN_ESTIMATE_SECONDS = 10
# Beside the simulations themselves, roughly.
_JOB_SECONDS = 0.3
_BUILD_SECONDS = 1
_ANALYSIS_SECONDS = 10


class Rules:
    """In Snakemake's config, `study` chooses the study file, and keys other than _OWN_KEYS override that file's."""

    def __init__(self, config: Mapping[str, Any], is_main_process: bool, is_dry_run: bool, cores: int | None) -> None:
        self.layout = Layout(Path(str(config.get("results", "results"))))
        self.job = shlex.join([sys.executable, "-P", "-m", "armcycles.workflow.jobs"])
        self._lock: IO[str] | None = None
        # The folder that users' relative paths start from, those in compiler flags too.
        self._origin = Path(config.get("origin", ".")).absolute()
        if not is_main_process:
            # Each job on a cluster reads the Snakefile again. A new plan would be slow, and might differ.
            self.plan = Plan.from_json(self.layout.plan.read_text())
            return
        overrides = {key: value for key, value in config.items() if key not in _OWN_KEYS}
        try:
            self.layout.results.require_free()  # Snakemake would delete them
            with outdating_on_failure(None if is_dry_run else self.layout.folder), contextlib.chdir(self._origin):
                self.plan = make_plan(load_study(str(config.get("study", DEFAULT_STUDY)), overrides))
        except ArmcyclesError as error:
            _stop(error)
        self._forget_analysis_with_missing_files()
        note(forecast(self.plan, self.layout, cores or 1))

    def simulation(self, wildcards: Any) -> SimulationJob:
        return self.plan.simulations[wildcards.job]

    def simulation_inputs(self, wildcards: Any) -> list[Path]:
        build = self.simulation(wildcards).build
        return [self.layout.elf(build), self.layout.build(build)]

    def simulation_label(self, wildcards: Any) -> str:
        job = self.simulation(wildcards)
        time = f" (about {format_duration(job.seconds)})" if job.seconds >= _WORTH_AN_ESTIMATE_SECONDS else ""
        return printable(job.label) + time

    def build_priority(self, wildcards: Any) -> float:
        """Just below that of its longest simulation, which then starts as soon as its ELF is there."""
        return self.plan.longest_by_build[wildcards.job] * 0.999

    def runs(self) -> list[Path]:
        return [self.layout.run(job) for job in self.plan.simulations]

    def start(self) -> None:
        """Take the results folder, and write down what each job is to do."""
        try:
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
        except ArmcyclesError as error:
            _stop(error)

    def report_success(self) -> None:
        if self._is_done("analyse"):
            self._show_changes()
            note(f"Done. Open {self.layout.report.resolve()}; rows.csv, tables/ and figures/ are beside it.")

    def report_failures(self) -> None:
        failures = sorted(self.layout.failure("").parent.glob("*.txt"))
        for message in dict.fromkeys(failure.read_text().rstrip() for failure in failures[:_LISTED]):
            complain(message)
        self.layout.results.set_aside(keeping=[ROWS, LEFT_OUT] if self._is_done("collect") else [])
        outdated = self.layout.results.outdated
        note(
            "armcycles: the study did not finish, so it has no tables. Finished runs are kept for the next try. "
            f"Logs are in {self.layout.log('').parent.resolve()}"
            + (f", and the earlier results in {outdated.resolve()}" if outdated.exists() else "")
        )

    def _is_done(self, stage: str) -> bool:
        return self.layout.stamp(stage, self.plan.name).exists()

    def _set_earlier_results_aside(self) -> None:
        """Now, since a study that is killed cannot do it."""
        if not self._is_done("collect"):
            self.layout.results.set_aside()

    def _show_changes(self) -> None:
        """The answer to a what-if, where there is one."""
        if self.layout.changes.exists():
            table = self.layout.changes.read_text(encoding="utf-8")
            is_short = table.count("\n") <= _SHOWN_LINES
            note(f"\n{table}" if is_short else f"What changed against the base: {self.layout.changes.resolve()}")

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


def forecast(plan: Plan, layout: Layout, cores: int) -> str:
    """What is left to simulate, for how long, and what is left out."""
    waiting = [job for name, job in plan.simulations.items() if not layout.run(name).exists()]
    summary = f"Study {plan.study['name']}: {len(waiting)} of {len(plan.simulations)} simulations to do"
    if waiting:
        longest = max(waiting, key=lambda job: job.seconds)
        builds = {job.build for job in waiting if not layout.build(job.build).exists()}
        work = sum(job.seconds + _JOB_SECONDS for job in waiting) + _BUILD_SECONDS * len(builds)
        seconds = max(longest.seconds, work / cores) + _ANALYSIS_SECONDS
        summary += f", about {format_duration(seconds)} in all on {cores} core{'s' if cores > 1 else ''}"
        if longest.seconds >= _WORTH_AN_ESTIMATE_SECONDS:
            summary += f"; the longest is {longest.label}, about {format_duration(longest.seconds)}"
    left_out = {
        f"Left out: {entry['kernel']} on {entry['core']} ({entry['simulator']}): {entry['reason']}": None
        for entry in plan.left_out
    }
    lines = [summary + ".", *list(left_out)[:_LISTED]]
    if len(left_out) > _LISTED:
        lines.append(f"Left out: {len(left_out) - _LISTED} more, which left-out.csv will name.")
    return "\n".join(map(printable, lines))


def _stop(error: ArmcyclesError) -> None:
    """Snakemake would print a traceback for an exception."""
    complain(error)
    sys.exit(error.exit_code)
