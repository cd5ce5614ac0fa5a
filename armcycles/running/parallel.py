"""Several simulations at once. Each is a child process, so threads are enough to keep the processors busy."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool
from typing import TypeVar

from armcycles.base.errors import RunError
from armcycles.running.options import whole_number

Item = TypeVar("Item")
Result = TypeVar("Result")

_ERASE_LINE = "\r\x1b[K"


def processors() -> int:
    return len(os.sched_getaffinity(0))


def add_jobs_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-j",
        "--jobs",
        metavar="N",
        type=whole_number(1, 1024),
        default=processors(),
        help="runs at once (default: one for each processor)",
    )


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item], jobs: int, label: str) -> list[Result]:
    """The results in the order of `items`. A terminal shows how many are done, after `label`."""

    def attempt(item: Item) -> Result:
        try:
            return work(item)
        except KeyboardInterrupt:
            # Its child got the signal. A pool passes on only ordinary exceptions, and would wait for ever.
            raise RunError("interrupted") from None

    def show(status: str) -> None:
        if sys.stderr.isatty():
            print(_ERASE_LINE + status, end="", file=sys.stderr, flush=True)

    results: list[Result] = []
    # Unlike an executor's threads, these do not hold up our exit after Ctrl-C, and their children end with us.
    with ThreadPool(max(1, min(jobs, len(items)))) as pool:
        try:
            show(f"{label}: 0 of {len(items):,} ")
            for result in pool.imap(attempt, items):
                results.append(result)
                show(f"{label}: {len(results):,} of {len(items):,} ")
        finally:
            show("")
    return results
