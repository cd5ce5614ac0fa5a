"""Plain-text output."""

import contextlib
import sys


def note(message: str) -> None:
    with contextlib.suppress(OSError):  # there is nowhere left to say so
        print(message, file=sys.stderr, flush=True)


def complain(problem: object) -> None:
    """An error's message, which may quote users' text and have several lines."""
    note("armcycles: " + "\n".join(map(printable, str(problem).expandtabs().split("\n"))))


def printable(text: str) -> str:
    """Users' text with control characters spelt out, so that it cannot move the cursor."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
