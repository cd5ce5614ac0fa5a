"""The programs of the benchmark, repeated to a given length."""

from dataclasses import dataclass
from pathlib import Path

from armcycles.base.elf.reader import VARIABLE, Elf
from armcycles.base.paths import KERNELS, STUDIES
from armcycles.model.kernel import find_kernel
from armcycles.model.study import DEFAULT_STUDY, read_study
from armcycles.running.prepare import Prepared
from armcycles.sim import WHOLE_PROGRAM
from armcycles.sim.builtin import adapter as builtin

STRESS_PROGRAMS = {name: KERNELS / "benchmarks" / f"{name}.c" for name in ("branches", "misses")}
LARGEST_RSA_BITS = 3072
_REPEATS = "armcycles_repeats"
_MOST_REPEATS = 2**32 - 1


@dataclass(frozen=True)
class Program:
    elf: Path
    instructions: int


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
    original = Elf(prepared.elf)
    word = next((each for each in original.symbols_named(_REPEATS, VARIABLE) if each.offset is not None), None)

    def count(image: bytes) -> int:
        elf.write_bytes(image)
        elf.chmod(0o700)  # qemu-arm asks for it
        answer = builtin.ask_engine(builtin.engine_request(elf, prepared.core, prepared.options), quiet=True)
        return builtin.simulation_of(answer).operations[WHOLE_PROGRAM]["instructions"] or 0

    once = length = count(original.image)
    wanted = 2
    while word and length < instructions and wanted <= _MOST_REPEATS:
        repeats = wanted
        before, length = length, count(original.with_value(word, repeats.to_bytes(4, "little")))
        if length <= before:
            break
        wanted = repeats + 1 + (instructions - length) * (repeats - 1) // (length - once)
    return Program(elf, length)
