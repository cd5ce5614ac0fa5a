"""Watching the processes that a command starts."""

import contextlib
import time

import psutil


def wait_for(condition, seconds=120):
    """The deadline only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def engines_of(process):
    """The simulations running beneath a process."""
    engines = []
    for child in psutil.Process(process.pid).children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if child.name().startswith("armcycles-engin") and len(child.cmdline()) == 1:
                engines.append(child)
    return engines


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
