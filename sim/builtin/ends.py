"""Whether the way in which a run ended gives rows."""

import itertools
from collections.abc import Iterator
from typing import Any

from armcycles.base.errors import RunError
from armcycles.sim.builtin.crashes import Frame, Program, handles_failure, with_report, words_of

_ASKED_FOR = ("address", "output", "time")
_MASK_AND_LOOP = bytes.fromhex("72b6fee7")
"""CPSID I, and a branch to itself."""


def judge_end(request: dict[str, Any], answer: dict[str, Any]) -> list[str]:
    """Raises RunError, or gives what the user should know of the rows."""
    end, program = answer["end"], Program(request)
    ended = {operation["name"] for operation in answer["operations"]}
    wanted = [each["name"] for each in [*request["functions"], request["span"]] if each]
    how = _how(end, request["until"], program)
    if end["kind"] != "exit":
        has_measured = bool(wanted) and ended.issuperset(wanted) and not end["is_in_call"]
        if failure := _bad_status(end, program) or _bad_loop(end, has_measured, program):
            raise with_report(RunError(failure), end["scene"], program)
    if end["kind"] not in _ASKED_FOR and (missed := _missed(request["until"])):
        raise RunError(f"the program never {missed}: it ended {how}")
    for name in wanted:
        if name in ended:
            continue
        if name in answer["unfinished"]:
            raise RunError(f"no call of {name} was over when the run ended {how}")
        event = f"called the function {name} (was it inlined?)"
        if request["span"] and name == request["span"]["name"]:
            event = f"came to the start of {name}"
        raise RunError(f"the program never {event}" + ("" if end["kind"] == "exit" else f": it ended {how}"))
    return list(_notes(answer, how))


def _missed(until: dict[str, Any]) -> str:
    events = [until["place"] and f"came to {until['place']}", until["output"] and f"printed '{until['output']}'"]
    return " and never ".join(filter(None, events))


def _owner(loop: dict[str, Any], program: Program) -> list[Frame]:
    """The function that holds the loop comes last, after those inlined in it that hold all of the loop too."""
    here, *ends = (program.frames_at(address, loop["function"]) for address in (loop["address"], *loop["extent"]))
    return [frame for frame in here if all(frame.function in (each.function for each in end) for end in ends)]


def _how(end: dict[str, Any], until: dict[str, Any], program: Program) -> str:
    match end["kind"]:
        case "exit":
            return "with its exit"
        case "return":
            return "with the return from its reset handler"
        case "address":
            return f"at {until['place']}"
        case "output":
            return f"with the output '{until['output']}'"
        case "time":
            return f"after {until['ms']:g} ms"
    return f"in {_what(end)} in {_owner(end['loop'], program)[-1]}"


def _what(end: dict[str, Any]) -> str:
    return "a sleep that no interrupt will end" if end["kind"] == "sleep" else "an endless loop"


def _bad_status(end: dict[str, Any], program: Program) -> str | None:
    """With no host to tell, an exit ends in a loop."""
    if end["exit_status"]:
        return f"the program exited with status {end['exit_status']}"
    if end["main_result"] and not (program.sources and program.sources.is_void("main")):
        return f"main returned {end['main_result']}"
    return None


def _bad_loop(end: dict[str, Any], has_measured: bool, program: Program) -> str | None:
    if "loop" not in end:
        return None
    loop, scene = end["loop"], end["scene"]
    owner = _owner(loop, program)
    outer = itertools.dropwhile(lambda frame: frame["function"] != loop["function"], scene["backtrace"])
    names = [*(frame.function for frame in owner), *(frame["function"] for frame in outer)]
    stuck = f"{_what(end)} in {owner[0]}"
    if culprit := next(filter(handles_failure, names), None) or _inlined_error_handler(loop, owner, program):
        return f"the program failed: it came to {culprit}, and stays in {stuck}"
    # One kernel idles in the handler that switches its tasks.
    if scene["handler"] not in (None, "PendSV"):
        return f"the handler of {scene['handler']} never returns: it stays in {stuck}"
    if loop["basepri"] and not loop["is_in_root"] and not _is_idle(names):
        return f"the program stays in {stuck} with BASEPRI raised, as it does after a kernel's failed assertion"
    if has_measured:
        return None
    if loop["wait"]:
        return f"{stuck}: {loop['wait']}"
    has_finished = end["main_result"] is not None or end["exit_status"] is not None
    is_at_home = loop["is_in_root"] or "main" in words_of(loop["function"]) if loop["function"] else not loop["primask"]
    if has_finished or is_at_home or _is_idle(names) or scene["handler"] or end["kind"] == "time":
        return None
    return f"the program is stuck in {stuck}. If it is meant to end there, give --until {loop['address']:#x}"


def _is_idle(functions: list[str | None]) -> bool:
    return any("idle" in words_of(function) for function in functions)


def _inlined_error_handler(loop: dict[str, Any], owner: list[Frame], program: Program) -> str | None:
    """With no debug information, only its code shows a copy of the usual one."""
    if not loop["primask"] or owner[0].line or program.sources is None:
        return None
    elf = program.sources.elf
    before = loop["address"] - 2
    if not any(before >= start and part[before - start :].startswith(_MASK_AND_LOOP) for start, part in elf.contents()):
        return None
    return next(
        (it.name for it in elf.symbols if handles_failure(it.name) and elf.bytes_of(it) == _MASK_AND_LOOP), None
    )


def _notes(answer: dict[str, Any], how: str) -> Iterator[str]:
    kind = answer["end"]["kind"]
    if kind == "repeats":
        cycles = answer["operations"][-1]["cycles"]
        yield (
            f"the run ended {how}, where measured calls went on. The rows cover the first {cycles:,} cycles; "
            "--until-ms chooses another end"
        )
    elif kind == "loop" and answer["end"]["loop"]["is_outlined"]:
        yield f"the run ended {how}, which only a fault could leave. The rows hold none of its turns"
    elif kind not in ("exit", *_ASKED_FOR):
        yield f"the run ended {how}"
    for name, (calls, cycles) in answer["unfinished"].items():
        counted = "1 call" if calls == 1 else f"{calls:,} calls"
        yield f"left out of the rows: {counted} of {name} that never ended, with {cycles:,} cycles so far"
    if answer["end"]["is_altered"]:
        yield "gdb changed the program's registers or memory, and the rows are those of the changed run"
