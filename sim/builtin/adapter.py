"""The adapter for our own engine, a Rust program that reads one JSON request and writes one JSON answer."""

import dataclasses
import functools
import json
import os
import re
import signal
import subprocess
import threading
from pathlib import Path
from typing import Any

from armcycles.base.errors import DoesNotFitError, NoPeripheralError, RunError, UsageError
from armcycles.base.notices import listener
from armcycles.base.paths import ENGINE
from armcycles.base.printable import printable
from armcycles.base.processes import describe_exit, run_child
from armcycles.model.board import CHIP_KEYS
from armcycles.model.core import Core
from armcycles.model.hardware import TLBS
from armcycles.model.hardware_in_use import caches_in_use, draws_victims, predictor_in_use
from armcycles.sim import WHOLE_PROGRAM, Options, Simulation
from armcycles.sim.builtin.crashes import crash
from armcycles.sim.builtin.ends import judge_end

_INSTRUCTIONS_PER_SECOND = {"jit": 400e6, "interpreter": 5e6}

_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/(\d+)")
_PROGRESS = re.compile(rb"armcycles-progress (\d+)\n")


class InstructionLimitError(RunError):
    """The program was still running at `max_instructions`."""


_ERRORS = {
    "input": UsageError,
    "instruction-limit": InstructionLimitError,
    "does-not-fit": DoesNotFitError,
    "no-peripheral": NoPeripheralError,
}


def simulate(elf: Path, core: Core, options: Options) -> Simulation:
    answer = ask_engine(engine_request(elf, core, options))
    if answer["engine"] != options.engine:
        listener().note("armcycles: the JIT cannot reserve its address space (see ulimit -v), so the interpreter ran")
    return simulation_of(answer)


def simulation_of(answer: dict[str, Any]) -> Simulation:
    operations = {operation.pop("name"): operation for operation in map(dict, answer["operations"])}
    profiles = {name: counters.pop("profile") for name, counters in operations.items() if "profile" in counters}
    calls = {name: counters.pop("per_call") for name, counters in operations.items() if "per_call" in counters}
    peaks = {"heap": answer["least_heap_bytes"], "stack": operations[WHOLE_PROGRAM]["stack_bytes"] or 0}
    return Simulation(
        version_text(answer),
        operations,
        answer["is_firmware"],
        peaks,
        profiles,
        sets_own_speed=answer["sets_own_speed"],
        calls=calls,
        unfinished=tuple(answer["unfinished"]),
        contexts=answer["contexts"],
    )


def engine_request(elf: Path, core: Core, options: Options) -> dict[str, Any]:
    """The request for a plain run. Callers may add `profile`, `leak` or `rehearsal`."""
    return {
        "elf": str(elf),
        "core": core.values,
        "engine": options.engine,
        "max_instructions": options.max_instructions,
        "functions": list(map(dataclasses.asdict, options.functions)),
        "span": options.span and dataclasses.asdict(options.span),
        "ignores_marks": options.ignores_marks,
        "per_call": options.per_call,
        "until": dataclasses.asdict(options.until),
        "gdb_port": options.gdb_port,
        "source_folder": options.source_folder,
        "classify_misses": options.classify_misses,
        "replacement_seed": options.replacement_seed,
        "warm": options.warm,
        "attachments": options.attachments,
        "progress": options.progress,
        "trace": options.trace and dataclasses.asdict(options.trace),
    }


def ask_engine(request: dict[str, Any], quiet: bool = False) -> dict[str, Any]:
    """The engine's answer, if the run has ended well. The program's own output goes to stderr, unless `quiet`."""
    answer = _ask(request, quiet)
    if "end" in answer:
        for note in judge_end(request, answer):
            if not quiet:
                listener().note(f"armcycles: {printable(note)}")
    return answer


def _ask(request: dict[str, Any], quiet: bool) -> dict[str, Any]:
    if not request.get("progress"):
        return _answer([], request, subprocess.DEVNULL if quiet else None)
    reading, writing = os.pipe()
    relay = threading.Thread(target=_relay_progress, args=(reading,), daemon=True)
    relay.start()
    try:
        return _answer([], request, writing)
    finally:
        os.close(writing)
        relay.join()


def settings_read(core: Core) -> dict[str, Any]:
    values = core.values
    pipeline, predictor = dict(values["pipeline"]["builtin"]), values["predictor"]
    caches, first = caches_in_use(values), values.get("fetch_through", "il1")
    has_level_1, is_perfect = [first in caches, "dl1" in caches], predictor["kind"] == "perfect"
    unread_of_pipeline = {
        "branch_penalty": pipeline.get("early_branch") or is_perfect,
        **dict.fromkeys(("early_branch", "wrong_path_dispatch", "stray_accesses"), is_perfect),
        "random_seed": not draws_victims(values),
        "static_prediction_has_no_target": predictor["kind"] != "taken",
        "free_memory_without_cache": all(has_level_1),
    }
    has_no_memory = core.runs_from_flash or (pipeline.get("free_memory_without_cache") and not any(has_level_1))
    flash = dict(core.board["flash"]) if "flash" in core.board and core.is_microcontroller else {}
    unread_of_flash = {
        **dict.fromkeys(("miss_penalty", "lookup_penalty"), not any(has_level_1)),
        "unified_cache": not values["il1"],
    }
    return {
        **{name: values[name] for name in TLBS},
        **{name: cache for name, cache in caches.items() if name != "l2"},
        "fetch_through": first,
        "l2": None if has_no_memory else values["l2"],
        "memory": None if has_no_memory else values["memory"],
        "predictor": {
            key: value
            for key, value in predictor_in_use(predictor).items()
            if core.m7 is None or key in ("kind", "entries")
        },
        "pipeline": {key: value for key, value in pipeline.items() if not unread_of_pipeline.get(key)},
        "flash": {key: value for key, value in flash.items() if not unread_of_flash.get(key)},
        "chip": {key: core.board.get(key) for key in CHIP_KEYS if core.is_microcontroller},
    }


@functools.cache
def engine_version() -> dict[str, Any]:
    """`version`, and `timing_model`, which changes only when counts do."""
    return _answer(["--version"], None, None)


def version_text(answer: dict[str, Any]) -> str:
    """The row's simulator_version."""
    return f"{answer['version']} timing-model {answer['timing_model']}"


def estimate_seconds(instructions: int, options: Options) -> float:
    """Roughly how long a simulation takes on a current PC."""
    return instructions / _INSTRUCTIONS_PER_SECOND[options.engine]


def find_program() -> Path:
    if not ENGINE.is_file():
        raise RunError(f"the engine {ENGINE} is missing: reinstall armcycles, or run scripts/setup in a checkout")
    return ENGINE


def _answer(arguments: list[str], request: dict[str, Any] | None, stderr: int | None) -> dict[str, Any]:
    question = None if request is None else json.dumps(request).encode()
    command: list[str | Path] = [find_program(), *arguments]
    result = run_child(command, question, stdout=subprocess.PIPE, stderr=stderr, pass_fds=_descriptors(request or {}))
    if result.returncode == -signal.SIGINT:
        raise KeyboardInterrupt
    try:
        answer: dict[str, Any] = json.loads(result.stdout)
    except ValueError:
        raise RunError(f"the engine {describe_exit(result.returncode)} and gave no answer") from None
    if result.returncode:
        message = answer.get("error", f"the engine {describe_exit(result.returncode)}")
        kind = _ERRORS.get(answer.get("kind", ""), RunError)
        raise crash(kind, message, answer["scene"], request) if request and answer.get("scene") else kind(message)
    return answer


def _descriptors(request: dict[str, Any]) -> list[int]:
    """Those of ours that it names, as `--trace >(COMMAND)` does."""
    named = _DESCRIPTOR.fullmatch(request["trace"]["path"]) if request.get("trace") else None
    return [int(named[1])] if named else []


def _relay_progress(descriptor: int) -> None:
    """Pass the program's output on, and turn the engine's progress lines into one status line."""
    status_shown = False
    at_line_start = True
    with open(descriptor, "rb", buffering=0) as pipe:
        while chunk := pipe.read(1 << 16):
            output = _PROGRESS.sub(b"", chunk)
            counts = _PROGRESS.findall(chunk)
            if status_shown:
                listener().status("")
            listener().program_output(output)
            at_line_start = output.endswith(b"\n") if output else at_line_start
            status_shown = bool(counts) and at_line_start
            if status_shown:
                listener().status(f"{int(counts[-1]) // 10**6:,} million instructions so far")
        if status_shown:
            listener().status("")
