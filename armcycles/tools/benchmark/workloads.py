"""The programs of the benchmark, repeated to a given length."""

import contextlib
import re
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from armcycles.base.elf.reader import VARIABLE, Elf
from armcycles.base.errors import RunError, UsageError
from armcycles.base.paths import KERNELS, STUDIES
from armcycles.model.kernel import find_kernel
from armcycles.model.study import DEFAULT_STUDY, read_study
from armcycles.running.prepare import Prepared
from armcycles.sim import WHOLE_PROGRAM
from armcycles.sim.builtin import adapter as builtin

STRESS_PROGRAMS = {name: KERNELS / "benchmarks" / f"{name}.c" for name in ("branches", "misses")}
LARGEST_RSA_BITS = 3072
REPEATS = "armcycles_repeats"
_MOST_REPEATS = 2**32 - 1


@dataclass(frozen=True)
class Program:
    elf: Path
    instructions: int
    repeats: int


@dataclass(frozen=True)
class Plan:
    """How much is measured, and where its files go."""

    instructions: int
    rounds: int
    kept_in: Path | None = None

    @contextlib.contextmanager
    def folder(self, program: str, core: str) -> Iterator[Path]:
        if self.kept_in is None:
            with tempfile.TemporaryDirectory(prefix="armcycles-") as temporary:
                yield Path(temporary)
            return
        kept = self.kept_in.absolute() / re.sub(r"[^\w-]", "_", program) / core
        try:
            kept.mkdir(parents=True)
        except OSError as error:
            raise UsageError(f"--keep: cannot make the new folder {kept}: {error.strerror}") from None
        yield kept


def default_targets() -> list[str]:
    """The default study's kernels up to RSA-3072, then the stress programs."""
    kernels = map(find_kernel, read_study(STUDIES / f"{DEFAULT_STUDY}.yaml")["kernels"])
    largest = find_kernel(f"rsa-{LARGEST_RSA_BITS}").security_bits or 0
    short = [one.name for one in kernels if not one.name.startswith("rsa-") or (one.security_bits or 0) <= largest]
    return [*short, *STRESS_PROGRAMS]


def lengthen(prepared: Prepared, instructions: int, elf: Path) -> Program:
    """Write a copy that repeats its work to at least so many instructions, if the program has a word for that.

    The built-in simulator runs the copy, so no program with a wild system call reaches a peer that would obey it.
    """

    def count(repeats: int) -> int:
        write_patched(prepared.elf, {REPEATS: repeats}, elf)
        answer = builtin.ask_engine(builtin.engine_request(elf, prepared.core, prepared.options), quiet=True)
        if answer["end"]["kind"] != "exit":
            raise RunError("it never exits, so its peers would not end")
        return builtin.simulation_of(answer).operations[WHOLE_PROGRAM]["instructions"] or 0

    repeats, wanted = 1, 2
    once = length = count(repeats)
    while length < instructions and wanted <= _MOST_REPEATS:
        repeats = wanted
        before, length = length, count(repeats)
        if length <= before:
            break
        wanted = repeats + 1 + (instructions - length) * (repeats - 1) // (length - once)
    return Program(elf, length, repeats)


def write_patched(original: Path, words: Mapping[str, int], copy: Path) -> None:
    """A copy of an ELF file with new values in those of the variables that it has."""
    copy.write_bytes(original.read_bytes())
    copy.chmod(0o700)  # qemu-arm asks for it
    for name, value in words.items():
        elf = Elf(copy)
        if word := next((each for each in elf.symbols_named(name, VARIABLE) if each.offset is not None), None):
            copy.write_bytes(elf.with_value(word, value.to_bytes(4, "little")))
