"""Runs each program in each mode, in turns with its plain run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from armcycles.base.errors import DoesNotFitError, RunError, UsageError
from armcycles.base.notices import listener
from armcycles.model.target import Target, find_target
from armcycles.running.options import RunOptions
from armcycles.running.prepare import prepare
from armcycles.sim.builtin.adapter import engine_request
from armcycles.tools.benchmark.engine_runs import EngineRun
from armcycles.tools.benchmark.modes import Mode
from armcycles.tools.benchmark.stopwatch import in_pairs
from armcycles.tools.benchmark.workloads import REPEATS, STRESS_PROGRAMS, Plan, lengthen, write_patched
from armcycles.tools.profile.code_map import CodeMap

_TICK_CYCLES = "armcycles_tick_cycles"


@dataclass(frozen=True)
class ModeResult:
    program: str
    mode: str
    plain_core: str
    instructions: int
    seconds: float
    plain_seconds: float
    ratio: float
    """Its time over the plain run's."""
    peak_bytes: int | None
    is_checked: bool
    """The interpreter gave the same counters."""


def run_modes(
    targets: Sequence[str], options: RunOptions, modes: Sequence[Mode], plan: Plan, checks: bool
) -> Iterator[ModeResult]:
    found = {name: find_target(STRESS_PROGRAMS.get(name, name), options.kernel_folders) for name in targets}
    for name, target in found.items():
        if target.is_elf and (rebuilt := [mode.name for mode in modes if mode.start_up]):
            raise UsageError(f"--modes: {rebuilt[0]} adds start-up code to a program, and {name} is already built")
    groups: dict[tuple[str, str], list[Mode]] = {}
    for mode in modes:
        groups.setdefault((mode.plain_core.name, mode.plain_core.settings), []).append(mode)
    for name, target in found.items():
        for group in groups.values():
            try:
                with plan.folder(name, group[0].plain_core.name) as folder:
                    yield from _race(name, target, options, group, plan, checks, folder)
            except RunError as error:
                raise RunError(f"{name} on {group[0].plain_core.name}: {error}") from None


def _race(
    name: str, target: Target, options: RunOptions, modes: Sequence[Mode], plan: Plan, checks: bool, folder: Path
) -> Iterator[ModeResult]:
    """The modes share one plain program, and do its work as often."""
    core = modes[0].plain_core
    prepared = prepare(target, options, core)
    program = lengthen(prepared, plan.instructions, folder / "plain.elf")
    plain = EngineRun(engine_request(program.elf, core, prepared.options), folder / "plain.json")
    runs = {}
    for mode in modes:
        try:
            runs[mode.name] = _run_of(mode, target, options, program.repeats, folder)
        except DoesNotFitError as error:
            listener().note(f"{mode.name} is left out: {error}")
        except RunError as error:
            raise RunError(f"{mode.name}: {error}") from None
    for mode_name, run in runs.items():
        plain_time, measured = in_pairs(plain, run, plan.rounds)
        if checks:
            _check(run, mode_name)
        yield ModeResult(
            program=name,
            mode=mode_name,
            plain_core=core.name,
            instructions=run.instructions,
            seconds=measured.seconds,
            plain_seconds=plain_time.seconds,
            ratio=measured.seconds / plain_time.seconds,
            peak_bytes=measured.peak_bytes,
            is_checked=checks,
        )
    if checks:
        _check(plain, "the plain run")


def _check(run: EngineRun, name: str) -> None:
    interpreted = run.on_interpreter()
    try:
        if not run.answer:  # the plain run, if every mode was left out
            run()
        interpreted()
        run.require_counters_of(interpreted)
    except RunError as error:
        raise RunError(f"{name}: {error}") from None


def _run_of(mode: Mode, target: Target, options: RunOptions, repeats: int, folder: Path) -> EngineRun:
    if mode.start_up:
        target = replace(target, source=replace(target.code, sources=(*target.code.sources, mode.start_up)))
    prepared = prepare(target, replace(options, classify_misses=mode.classifies_misses), mode.core_for_build)
    elf = folder / f"{mode.name}.elf"
    write_patched(prepared.elf, {REPEATS: repeats, _TICK_CYCLES: round(1000 * mode.core.values["clock_mhz"])}, elf)
    request = engine_request(elf, mode.core, prepared.options)
    if mode.profiles:
        request["profile"] = CodeMap(elf, target.source_folder).layout
    return EngineRun(request, elf.with_suffix(".json"))
