"""The processor time and peak memory of processes."""

import contextlib
import os
import re
import resource
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from armcycles.base.errors import RunError
from armcycles.base.processes import child, describe_exit

_POLL_SECONDS = 0.01
_BRIEF_SECONDS = 2.0
_RESIDENT_UNIT = 1 if sys.platform == "darwin" else 1024
_PEAK = re.compile(r"VmHWM:\s*(\d+) kB")


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int | None
    """None if the process was too brief to be seen."""
    estimated: bool = False
    """`seconds` is worked out from a part of the run."""


def in_turns(runs: Sequence[Callable[[], Measurement]], rounds: int) -> list[Measurement]:
    """The median time of each. They take turns, so that a change in the host's speed meets them all."""
    taken: list[list[Measurement]] = [[] for _ in runs]
    for _ in range(rounds):
        for run, so_far in zip(runs, taken, strict=True):
            if not so_far or so_far[0].seconds < _BRIEF_SECONDS:
                so_far.append(run())
    return [
        replace(max(every, key=lambda one: one.peak_bytes or 0), seconds=median(one.seconds for one in every))
        for every in taken
    ]


def in_pairs(
    first: Callable[[], Measurement], second: Callable[[], Measurement], rounds: int
) -> tuple[Measurement, Measurement]:
    """The two times of the round with the median ratio. The host's speed changes least between neighbours."""
    pairs = [(first(), second())]
    while len(pairs) < rounds and pairs[0][1].seconds < _BRIEF_SECONDS:
        pairs.append((first(), second()))
    one, other = sorted(pairs, key=lambda pair: pair[1].seconds / pair[0].seconds)[len(pairs) // 2]
    return one, replace(other, peak_bytes=max(pair[1].peak_bytes or 0 for pair in pairs) or None)


def measure(command: Sequence[str | Path], folder: Path, input_file: Path = Path(os.devnull)) -> Measurement:
    """Run a command in a folder, with its output in the files `stdout` and `stderr`."""
    peaks: list[int] = []
    ended = threading.Event()
    with (
        input_file.open("rb") as stdin,
        (folder / "stdout").open("wb") as stdout,
        (folder / "stderr").open("wb") as stderr,
        child(command, cwd=folder, stdin=stdin, stdout=stdout, stderr=stderr) as process,
    ):
        threading.Thread(target=_poll_peak, args=(process.pid, peaks, ended), daemon=True).start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            ended.set()
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        output = "".join((folder / name).read_text(errors="replace") for name in ("stderr", "stdout")).strip()
        raise RunError(f"{Path(command[0]).name} {describe_exit(process.returncode)}: {output[-300:]}")
    # A child's own figure starts from its parent's, so it says something only when it is the larger.
    if usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
        peaks.append(_RESIDENT_UNIT * usage.ru_maxrss)
    return Measurement(usage.ru_utime + usage.ru_stime, max(peaks, default=None))


def _poll_peak(pid: int, peaks: list[int], ended: threading.Event) -> None:
    while True:
        with contextlib.suppress(OSError):  # only Linux has the file
            if found := _PEAK.search(Path(f"/proc/{pid}/status").read_text()):
                peaks[:] = [1024 * int(found[1])]
        if ended.wait(_POLL_SECONDS):
            return
