"""`armcycles study`: the Snakefile, from anywhere."""

import argparse
import contextlib
import importlib.util
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

from armcycles.base.errors import UsageError
from armcycles.base.files import cache_dir, read_yaml, write_atomically
from armcycles.base.paths import PROFILES, SNAKEFILE
from armcycles.base.processes import child
from armcycles.base.results_folder import outdating_on_failure
from armcycles.base.schemas import check_format
from armcycles.base.terminal import note
from armcycles.model.study import DEFAULT_STUDY, FORMAT, load_study
from armcycles.running.parallel import add_jobs_option, processors
from armcycles.workflow.layout import Layout
from armcycles.workflow.plan import make_plan
from armcycles.workflow.rules import forecast

_LISTS = ("kernels", "cores", "simulators", "library", "kernel_folders")
_PLAIN = ("cflags", "seeds", "budget_minutes", "max_instructions", "opt_in")
_SECONDS_TO_CANCEL = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "study",
        metavar="NAME|FILE.yaml",
        nargs="?",
        default=DEFAULT_STUDY,
        help="a study (see `armcycles list`) or a study file (default: %(default)s)",
    )
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, default=Path("results"), help="default: results")
    add_jobs_option(parser)
    parser.set_defaults(jobs=None)  # a profile may have a number of its own
    parser.add_argument("-n", "--dry-run", action="store_true", help="say what would run, and for how long")
    parser.add_argument("--profile", metavar="NAME|DIR", help="a Snakemake profile, such as the shipped `slurm`")
    parser.add_argument("--snakemake", metavar="'ARGS'", default="", help="more arguments for Snakemake")
    keys = parser.add_argument_group("in place of the study's keys (lists take commas, or the option again)")
    keys.add_argument("--kernel", dest="kernels", metavar="TARGET", action="append", help="a name, pattern or file")
    keys.add_argument("--core", dest="cores", metavar="NAME|FILE", action="append")
    keys.add_argument("--simulator", dest="simulators", metavar="builtin|simplescalar|gem5", action="append")
    keys.add_argument("--library", metavar="builtin|miracl", action="append")
    keys.add_argument("--kernel-folder", dest="kernel_folders", metavar="DIR", action="append")
    keys.add_argument("--cflags", metavar="FLAGS", action="append", help="give it again to compare flags")
    keys.add_argument("--seeds", metavar="N|S1,S2", help="a count of seeds, or a list")
    keys.add_argument("--budget-minutes", metavar="M", help="longest run on a slow simulator")
    keys.add_argument("--max-instructions", metavar="N", help="fail a program that runs longer")
    keys.add_argument("--opt-in", action="store_true", default=None, help="also run the kernels that take very long")


def main(args: argparse.Namespace) -> int:
    overrides = _overrides(args)
    study = load_study(args.study, overrides)
    layout = Layout(args.output.absolute())
    # Planned here too, so that a bad study is refused at once and leaves no folder behind.
    layout.results.require_free()
    with outdating_on_failure(None if args.dry_run else layout.folder):
        plan = make_plan(study)
    if args.dry_run:
        note(forecast(plan, layout, args.jobs or processors()))
        return 0
    config = layout.state / f"config.{os.getpid()}.json"
    command = _snakemake_command(args, layout, config)
    places = {"study": study["file"], "results": ".", "origin": str(Path.cwd())}
    write_atomically(config, json.dumps(places | overrides))
    try:
        return min(abs(_run_snakemake(command)), 1)
    finally:
        config.unlink(missing_ok=True)


def _overrides(args: argparse.Namespace) -> dict[str, Any]:
    given = {key: value for key, value in vars(args).items() if value is not None}
    lists = {key: [item for text in given[key] for item in _items(text)] for key in _LISTS if key in given}
    return lists | {key: given[key] for key in _PLAIN if key in given}


def _items(text: str) -> list[str]:
    return [text] if Path(text).exists() else [item.strip() for item in text.split(",")]


def _snakemake_command(args: argparse.Namespace, layout: Layout, config: Path) -> list[str | Path]:
    more_configs, more_words = _split_off_configs(args.snakemake)
    command: list[str | Path] = [sys.executable, "-P", "-m", "snakemake", "--snakefile", SNAKEFILE]
    command += ["--directory", layout.folder, "--configfile", config, *more_configs]
    command += ["--workflow-profile", PROFILES / "default"]
    if args.profile == "slurm":
        _require_slurm()
    if args.profile:
        shipped = PROFILES / args.profile
        command += ["--profile", shipped if "/" not in args.profile and shipped.is_dir() else args.profile]
    # On a cluster, --cores bounds the threads of one job, and only --jobs how many there are at once.
    on_cluster = args.profile or any(word.startswith(("--executor", "-e", "--profile")) for word in more_words)
    command += ["--jobs", str(args.jobs)] if args.jobs and on_cluster else []
    return [*command, "--cores", str(args.jobs or processors()), *more_words]


def _split_off_configs(text: str) -> tuple[list[Path], list[str]]:
    """Snakemake heeds only the last --configfile, so the user's files must join ours."""
    parser = argparse.ArgumentParser(add_help=False, exit_on_error=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", action="extend", type=Path, default=[])
    try:
        known, others = parser.parse_known_args(shlex.split(text))
    except (ValueError, argparse.ArgumentError) as error:
        raise UsageError(f"--snakemake: {error}") from None
    for path in known.configfile:
        check_format(read_yaml(path), str(path), FORMAT)
    return [path.absolute() for path in known.configfile], others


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
