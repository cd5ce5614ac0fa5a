"""Plain-text output."""

import contextlib
import sys
from collections.abc import Collection, Sequence


def note(message: str) -> None:
    with contextlib.suppress(OSError):  # there is nowhere left to say so
        print(message, file=sys.stderr, flush=True)


def complain(problem: object) -> None:
    """An error's message, which may quote users' text and have several lines."""
    note("armcycles: " + "\n".join(map(printable, str(problem).expandtabs().split("\n"))))


def printable(text: str) -> str:
    """Users' text with control characters spelt out, so that it cannot move the cursor."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def aligned(lines: Sequence[Sequence[str]], right: Collection[int] = ()) -> str:
    """Cells in columns. Those whose index is in `right` are aligned to the right."""
    cells = [[printable(cell) for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(
            cell.rjust(widths[index]) if index in right else cell.ljust(widths[index])
            for index, cell in enumerate(line)
        ).rstrip()
        for line in cells
    )
