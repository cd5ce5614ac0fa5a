"""From an address in an ELF file to its function and source line."""

import bisect
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from armcycles.base.elf.functions import Body, Functions
from armcycles.base.elf.lines import Line, Lines
from armcycles.base.elf.reader import Elf
from armcycles.base.paths import KERNELS


class Owner(NamedTuple):
    """The function that some code belongs to."""

    name: str
    start: int


class _Copy(NamedTuple):
    start: int
    end: int
    of: Owner


class CodeMap:
    def __init__(self, elf: Path, source_folder: Path | None = None) -> None:
        """`source_folder` holds the user's sources, which the debug information names without their folder."""
        self._source_folder = source_folder
        self._functions = Functions(Elf(elf))
        self._bodies = [body for function in self._functions.all for body in function.bodies]
        self._copies = [
            _Copy(*span, Owner(function.name, function.start))
            for function in self._functions.all
            for span in self._functions.inlined_copies(function)
        ]

    @property
    def has_symbols(self) -> bool:
        return bool(self._bodies or self._functions.labels)

    @cached_property
    def lines(self) -> Lines:
        return Lines(self._functions.elf, {body.end for body in self._bodies})

    @property
    def layout(self) -> dict[str, list[int]]:
        """For the engine's profiler, which keeps costs apart between two cuts."""
        parts: list[Body | _Copy] = [*self._bodies, *self._functions.labels, *self._copies]
        cuts = {address for part in parts for address in (part.start, part.end)}
        return {"starts": sorted(body.start for body in self._bodies if not body.is_fragment), "cuts": sorted(cuts)}

    def function_at(self, address: int) -> Owner | None:
        function = self._functions.at(address)
        return Owner(function.name, function.start) if function else None

    def owner_at(self, address: int, called: Collection[int]) -> Owner | None:
        """As `function_at`, but assembly code that has only a local label is a function if that is `called`.

        If not, it has no owner, and so belongs to the function that reached it.
        """
        label = self._label_at(address)
        if label is None:
            return self.function_at(address)
        return Owner(self._name_of(label), label.start) if label.start in called else None

    def is_entry(self, address: int) -> bool:
        return address in self._starts

    def inlined_at(self, address: int) -> list[Owner]:
        """Outermost first. Only functions that also have code of their own: the others are part of their callers."""
        return self._inlined_pieces.get(self._cuts[bisect.bisect_right(self._cuts, address) - 1], [])

    def line_at(self, address: int) -> Line:
        return self.lines.at(address)

    def source_file(self, name: str) -> Path | None:
        """Where a file that the debug information names is on this machine."""
        ours = [KERNELS.parent] if name.startswith("kernels/") else []
        folders = [*ours, *filter(None, [self._source_folder]), Path.cwd()]
        try:
            return next((folder / name for folder in folders if (folder / name).is_file()), None)
        except OSError:
            return None

    @cached_property
    def _starts(self) -> set[int]:
        return {body.start for body in self._bodies if not body.is_fragment}

    @cached_property
    def _cuts(self) -> list[int]:
        return sorted({0, *(address for copy in self._copies for address in (copy.start, copy.end))})

    @cached_property
    def _inlined_pieces(self) -> dict[int, list[Owner]]:
        pieces: dict[int, list[Owner]] = {}
        for copy in sorted(self._copies, key=lambda copy: copy.start - copy.end):
            first, last = (bisect.bisect_left(self._cuts, address) for address in (copy.start, copy.end))
            for cut in self._cuts[first:last]:
                pieces.setdefault(cut, []).append(copy.of)
        return pieces

    def _label_at(self, address: int) -> Body | None:
        """One that lies in no function with a size."""
        labels, function = self._functions.labels, self._functions.at(address)
        after = bisect.bisect_right(labels, address, key=lambda label: label.start)
        is_sized = function and function.bodies[0].symbols[0].size
        return labels[after - 1] if after and address < labels[after - 1].end and not is_sized else None

    def _name_of(self, label: Body) -> str:
        name = label.symbols[0].name
        has_namesake = self._functions.named(name) or any(
            other is not label and other.symbols[0].name == name for other in self._functions.labels
        )
        return f"{name}@{label.start:#x}" if has_namesake else name
