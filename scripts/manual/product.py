"""armcycles as a user meets it: its command, the files that it writes, and `armcycles.run`."""

import csv
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import armcycles

COMPILER = "12.2.1"
"""The version of arm-none-eabi-gcc behind every count in the manual."""

COMMAND = (sys.executable, "-P", "-m", "armcycles")


def has_the_manuals_compiler() -> bool:
    answer = subprocess.run(["arm-none-eabi-gcc", "-dumpversion"], capture_output=True, text=True, check=True)
    return answer.stdout.strip() == COMPILER


def command(*words: str | Path) -> str:
    """What `armcycles WORDS` prints on stdout."""
    return subprocess.run([*COMMAND, *words], stdout=subprocess.PIPE, text=True, check=True).stdout


def operations(kernel: str, core: str = "sa1core", **options: Any) -> dict[str, dict[Any, Any]]:
    """The rows of one run, by operation."""
    return {row["operation"]: row for row in armcycles.run(kernel, core, **options).to_dict("records")}


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@dataclass(frozen=True)
class Studies:
    """The shipped studies. Each has its own folder under `results`, so one that has run does not run again."""

    results: Path
    jobs: int

    def read(self, study: str, file: str, *options: str) -> list[dict[str, str]]:
        command("study", study, "--output", self.results / study, "--jobs", str(self.jobs), *options)
        return read_csv(self.results / study / file)
