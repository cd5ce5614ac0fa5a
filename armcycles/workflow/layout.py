"""The files of a results folder. With a job's name of "{job}", each is a pattern for the Snakefile."""

from dataclasses import dataclass
from pathlib import Path

from armcycles.base.results_folder import LEFT_OUT, REPORT, ROWS, STUDY_STATE, ResultsFolder


@dataclass(frozen=True)
class Layout:
    folder: Path

    @property
    def results(self) -> ResultsFolder:
        return ResultsFolder(self.folder)

    @property
    def rows(self) -> Path:
        return self.folder / ROWS

    @property
    def left_out(self) -> Path:
        return self.folder / LEFT_OUT

    @property
    def report(self) -> Path:
        return self.folder / REPORT

    @property
    def changes(self) -> Path:
        return self.folder / "tables" / "changes.md"

    @property
    def state(self) -> Path:
        return self.folder / STUDY_STATE

    @property
    def plan(self) -> Path:
        """The plan of the study that is running, or that ran last."""
        return self.state / "plan.json"

    def elf(self, job: str = "{job}") -> Path:
        return self.folder / "builds" / f"{job}.elf"

    def build(self, job: str = "{job}") -> Path:
        """What was built, or why nothing was."""
        return self.folder / "builds" / f"{job}.json"

    def run(self, job: str = "{job}") -> Path:
        """The rows of one simulation, or why there are none."""
        return self.folder / "runs" / f"{job}.json"

    def log(self, stage: str, job: str = "{job}") -> Path:
        return self.folder / "logs" / stage / f"{job}.log"

    def spec(self, stage: str, job: str) -> Path:
        return self.state / stage / f"{job}.json"

    def stamp(self, stage: str, plan: str) -> Path:
        """Says which plan the files of fixed names, such as rows.csv, now belong to. There is one for each stage."""
        return self.state / f"{stage}.{plan}.done"

    def failure(self, job: str) -> Path:
        """The message of a job that failed in the latest run of the workflow."""
        return self.state / "failures" / f"{job}.txt"
