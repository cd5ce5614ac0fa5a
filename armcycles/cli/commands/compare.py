"""`armcycles compare`: which scheme to use, at a security level and on a core."""

import argparse
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from armcycles.analysis.context import Context, listing
from armcycles.analysis.results import DOES_NOT_FIT, Results
from armcycles.base.errors import DoesNotFitError, UsageError, suggestion
from armcycles.base.tables.render import one_line, paragraph, to_text
from armcycles.base.units import parse_size
from armcycles.build.fit import StaticSizes, static_sizes
from armcycles.model.core import Core, load_core
from armcycles.model.kernel import Kernel, all_kernels, find_kernel
from armcycles.rows import Row
from armcycles.running.options import RunOptions, add_run_options, run_options, whole_number
from armcycles.running.parallel import add_jobs_option, in_parallel
from armcycles.running.simulate import prepare, run_prepared
from armcycles.tools import compare as ranking
from armcycles.tools.compare import COSTS, PURPOSES, Candidate

_DEFAULT_SECURITY = 128
_DEFAULT_SEEDS = 3
_ONE_SEED_ABOVE_INSTRUCTIONS = 1e9
_AMOUNT = re.compile(r"(\d{1,20}(?:\.\d{1,20})?)\s*([a-zµ]*)")
_MILLISECONDS = {"": 1, "us": 1e-3, "µs": 1e-3, "ms": 1, "s": 1e3}
_MILLIJOULES = {"": 1, "uj": 1e-3, "µj": 1e-3, "mj": 1, "j": 1e3}


@dataclass(frozen=True)
class Outcome:
    """Of one kernel with one seed."""

    kernel: Kernel
    rows: list[Row]
    sizes: StaticSizes | None = None
    misfit: str = ""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kernels", metavar="KERNEL", nargs="*", help="compare these, instead of every scheme")
    parser.add_argument(
        "--security",
        metavar="BITS",
        type=whole_number(1, 4096),
        help=f"the least security level (default: {_DEFAULT_SECURITY}, or none for kernels that you name)",
    )
    parser.add_argument("--purpose", choices=PURPOSES, help="default: all three, ranked apart")
    parser.add_argument("--by", choices=tuple(COSTS), default="time", help="the cost to rank by (default: time)")
    parser.add_argument("--op", help="count only this operation, such as verify")
    parser.add_argument(
        "--seeds",
        metavar="N",
        type=whole_number(1, 1000),
        help=f"take the median of this many (default: {_DEFAULT_SEEDS}, or 1 for a very slow kernel)",
    )
    limits = parser.add_argument_group("limits: a scheme over one is shown, but gets no rank")
    limits.add_argument("--max-time", metavar="TIME", type=_amount(_MILLISECONDS, "250ms or 2s"), help="as in 250ms")
    limits.add_argument("--max-energy", metavar="ENERGY", type=_amount(_MILLIJOULES, "5mJ or 1J"), help="as in 5mJ")
    for cost in ("ram", "code", "message"):
        limits.add_argument(f"--max-{cost}", metavar="SIZE", type=_size, help="as in 16KiB")
    add_jobs_option(parser)
    add_run_options(parser, without=["--op", "--seed", "--classify-misses"])


def main(args: argparse.Namespace) -> int:
    options = run_options(args, op=None)
    core = load_core(options.core, options.settings)
    limits = {cost: limit for cost in COSTS if (limit := getattr(args, f"max_{cost}")) is not None}
    if "energy" in (args.by, *limits):
        _require_supply(core)
    security = args.security or (0 if args.kernels else _DEFAULT_SECURITY)
    kernels, notes = (_named(args), []) if args.kernels else _selected(args, security)
    outcomes = _run_all(kernels, core, options, args.seeds, args.jobs)
    context, candidates = _appraise(outcomes, options, args.op)
    jobs = ranking.rank_by_job(candidates, args.by, security, limits)
    if args.json:
        where = {"core": core.name, "settings": core.settings, "simulator": args.simulator, "library": args.library}
        print(json.dumps([ranking.as_record(each) | where for ranked in jobs.values() for each in ranked], indent=2))
        return 0
    level = f"At least {security} bits of security, on" if security else "On"
    print(one_line(f"{level} {core.name} at {core.values['clock_mhz']:g} MHz") + "\n")
    for job, ranked in jobs.items():
        print(to_text(ranking.ranking_table(job, ranked, args.by, args.op)))
    notes += {outcome.kernel.name: f"{outcome.misfit}." for outcome in outcomes if outcome.misfit}.values()
    notes += ranking.method_notes(context, candidates, args.op) + context.caveats(context.results.runs)
    print("\n".join(map(paragraph, notes)))
    return 0


def _appraise(outcomes: list[Outcome], options: RunOptions, operation: str | None) -> tuple[Context, list[Candidate]]:
    """A kernel that does not fit with one seed does not fit."""
    misfits = {outcome.kernel for outcome in outcomes if outcome.misfit}
    fitting = [outcome for outcome in outcomes if outcome.kernel not in misfits]
    study = {"cores": [str(options.core)], "kernel_folders": options.kernel_folders}
    context = Context(Results.from_rows([row for outcome in fitting for row in outcome.rows], study))
    runs = {run.kernel: run for run in context.results.runs}
    sizes = {outcome.kernel: outcome.sizes for outcome in fitting if outcome.sizes}
    return context, [
        Candidate(kernel, objection=DOES_NOT_FIT)
        if kernel in misfits
        else ranking.appraise(context, runs[kernel.name], kernel, sizes[kernel], operation)
        for kernel in dict.fromkeys(outcome.kernel for outcome in outcomes)
    ]


def _size(text: str) -> int:
    try:
        return parse_size(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _amount(units: Mapping[str, float], examples: str) -> Callable[[str], float]:
    def parse(text: str) -> float:
        match = _AMOUNT.fullmatch(text.strip().lower())
        if not match or match[2] not in units:
            raise argparse.ArgumentTypeError(f"expected an amount such as {examples}, found '{text}'")
        return float(match[1]) * units[match[2]]

    return parse


def _require_supply(core: Core) -> None:
    board = core.values["board"] or {}
    if board.get("voltage") is None or board.get("current_ma") is None:
        raise UsageError(
            f"{core.name} has no voltage and current to estimate energy from: choose a board (see `armcycles list`), "
            "or add --set board.voltage=V --set board.current_ma=I"
        )


def _named(args: argparse.Namespace) -> list[Kernel]:
    kernels = list(dict.fromkeys(find_kernel(name, args.kernel_folder) for name in args.kernels))
    for kernel in kernels:
        purposes = [args.purpose] if args.purpose else PURPOSES
        if kernel.purpose not in purposes:
            raise UsageError(f"the purpose of {kernel.name} is {kernel.purpose}, not {' or '.join(purposes)}")
        if args.op not in (None, *kernel.operations):
            raise UsageError(f"{kernel.name} has no operation '{args.op}'; {suggestion(args.op, kernel.operations)}")
    return kernels


def _selected(args: argparse.Namespace, security: int) -> tuple[list[Kernel], list[str]]:
    """The kernels to run, and notes on those that a user might miss."""
    purposes = [args.purpose] if args.purpose else PURPOSES
    kernels = [kernel for kernel in all_kernels(args.kernel_folder) if kernel.purpose in purposes]
    operations = dict.fromkeys(name for kernel in kernels for name in kernel.operations)
    if args.op not in (None, *operations):
        raise UsageError(f"no scheme has the operation '{args.op}'; {suggestion(args.op, operations)}")
    kernels = [kernel for kernel in kernels if args.op in (None, *kernel.operations)]
    strong = ranking.select(kernels, security)
    if not strong:
        most = max((kernel.security_bits or 0 for kernel in kernels if not kernel.broken), default=0)
        raise UsageError(f"no scheme reaches {security} bits of security; the most is {most}")
    broken = listing(kernel.scheme for kernel in kernels if kernel.broken)
    return strong, [f"Broken, so never a choice: {broken}."] if broken else []


def _run_all(kernels: list[Kernel], core: Core, options: RunOptions, seeds: int | None, jobs: int) -> list[Outcome]:
    def count(kernel: Kernel) -> int:
        return seeds or (1 if (kernel.instructions or 0) > _ONE_SEED_ABOVE_INSTRUCTIONS else _DEFAULT_SEEDS)

    def run(task: tuple[Kernel, int]) -> Outcome:
        kernel, seed = task
        try:
            prepared = prepare(kernel.name, replace(options, seed=seed), core)
            return Outcome(kernel, run_prepared(prepared), static_sizes(prepared.elf))
        except DoesNotFitError as error:
            return Outcome(kernel, [], misfit=str(error))

    # Seed by seed, so that two threads seldom wait for the same compilation.
    tasks = sorted(((kernel, seed) for kernel in kernels for seed in range(count(kernel))), key=lambda task: task[1])
    return in_parallel(run, tasks, jobs, "Runs")
