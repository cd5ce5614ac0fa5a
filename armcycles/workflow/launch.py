"""Runs Snakemake on our Snakefile, from any folder."""

import contextlib
import importlib.util
import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from armcycles.base.errors import UsageError
from armcycles.base.files import cache_dir, write_atomically
from armcycles.base.paths import PROFILES, SNAKEFILE
from armcycles.base.processes import child, processors
from armcycles.model.study import NamedStudy
from armcycles.workflow.layout import Layout

_SECONDS_TO_CANCEL = 30


@dataclass(frozen=True)
class Launch:
    jobs: int | None
    profile: str | None
    config_files: Sequence[Path]
    arguments: Sequence[str]
    """More of Snakemake's own."""


def run_study(study: NamedStudy, overrides: Mapping[str, Any], layout: Layout, launch: Launch) -> bool:
    """Whether it succeeded. Snakemake itself says why not."""
    config = layout.state / f"config.{os.getpid()}.json"
    command = _snakemake_command(launch, layout, config)
    places = {"study": study["file"], "results": ".", "origin": str(Path.cwd())}
    write_atomically(config, json.dumps({**places, **overrides}))
    try:
        return _run_snakemake(command) == 0
    finally:
        config.unlink(missing_ok=True)


def _snakemake_command(launch: Launch, layout: Layout, config: Path) -> list[str | Path]:
    command: list[str | Path] = [sys.executable, "-P", "-m", "snakemake", "--snakefile", SNAKEFILE]
    command += ["--directory", layout.folder, "--configfile", config, *launch.config_files]
    command += ["--workflow-profile", PROFILES / "default"]
    if launch.profile == "slurm":
        _require_slurm()
    if launch.profile:
        shipped = PROFILES / launch.profile
        command += ["--profile", shipped if "/" not in launch.profile and shipped.is_dir() else launch.profile]
    # On a cluster, --cores bounds the threads of one job, and only --jobs how many there are at once.
    on_cluster = launch.profile or any(word.startswith(("--executor", "-e", "--profile")) for word in launch.arguments)
    command += ["--jobs", str(launch.jobs)] if launch.jobs and on_cluster else []
    return [*command, "--cores", str(launch.jobs or processors()), *launch.arguments]


def _require_slurm() -> None:
    if importlib.util.find_spec("snakemake_executor_plugin_slurm") is None:
        raise UsageError("--profile slurm needs Snakemake's plugin: pip install snakemake-executor-plugin-slurm")
    if shutil.which("sbatch") is None:
        raise UsageError("--profile slurm needs sbatch, which is not on PATH: start the study on a login node")


def _run_snakemake(command: list[str | Path]) -> int:
    # Snakemake needs a cache, and ours is the one that is known to be writable.
    environment = os.environ | {"ARMCYCLES_CACHE": str(cache_dir()), "XDG_CACHE_HOME": str(cache_dir())}
    # In a session of its own, so that it and its jobs get exactly one Ctrl-C, from us, however we were stopped.
    with child(command, stdin=subprocess.DEVNULL, start_new_session=True, env=environment) as snakemake:
        try:
            return snakemake.wait()
        except KeyboardInterrupt:
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(snakemake.pid, signal.SIGINT)
                snakemake.wait(_SECONDS_TO_CANCEL)
            raise
