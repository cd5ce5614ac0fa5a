"""The wall time and peak memory of one process."""

import contextlib
import os
import re
import resource
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from armcycles.base.errors import RunError
from armcycles.base.processes import child, describe_exit

_POLL_SECONDS = 0.01
_PEAK = re.compile(r"VmHWM:\s*(\d+) kB")


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int | None
    """None if the process was too brief to be seen."""
    estimated: bool = False
    """`seconds` is worked out from a part of the run."""


def measure(command: Sequence[str | Path], folder: Path, request: str = "") -> Measurement:
    """Run a command in a folder, with `request` as its input and its output in the files `stdout` and `stderr`."""
    (folder / "stdin").write_text(request)
    peaks: list[int] = []
    ended = threading.Event()
    with (
        (folder / "stdin").open("rb") as stdin,
        (folder / "stdout").open("wb") as stdout,
        (folder / "stderr").open("wb") as stderr,
    ):
        started = time.perf_counter()
        with child(command, cwd=folder, stdin=stdin, stdout=stdout, stderr=stderr) as process:
            threading.Thread(target=_poll_peak, args=(process.pid, peaks, ended), daemon=True).start()
            try:
                _, status, usage = os.wait4(process.pid, 0)
            finally:
                ended.set()
            seconds = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        output = "".join((folder / name).read_text(errors="replace") for name in ("stderr", "stdout")).strip()
        raise RunError(f"{Path(command[0]).name} {describe_exit(process.returncode)}: {output[-300:]}")
    # A child's own figure starts from its parent's, so it says something only when it is the larger.
    if usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
        peaks.append(usage.ru_maxrss)
    return Measurement(seconds, 1024 * max(peaks) if peaks else None)


def _poll_peak(pid: int, peaks: list[int], ended: threading.Event) -> None:
    while True:
        with contextlib.suppress(OSError):
            if found := _PEAK.search(Path(f"/proc/{pid}/status").read_text()):
                peaks[:] = [int(found[1])]
        if ended.wait(_POLL_SECONDS):
            return
