"""Ready-made cells in columns, with no title or notes."""

from collections.abc import Collection, Sequence

from armcycles.base.printable import printable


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
