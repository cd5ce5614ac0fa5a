"""Finds each tool, runs a tiny program on it, and says what is wrong."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from armcycles import sim
from armcycles.base.errors import ArmcyclesError, RunError, UsageError
from armcycles.base.files import cache_dir, write_atomically
from armcycles.build import miracl as build_miracl
from armcycles.build import toolchain
from armcycles.build.programs import build_source
from armcycles.model.core import DEFAULT_CORE, Core, core_names, load_core
from armcycles.sim.builtin import adapter as builtin
from armcycles.sim.gem5 import adapter as gem5
from armcycles.sim.simplescalar import adapter as simplescalar

_OPERATION = "probe"
_PROBE = """\
#include <armcycles.h>

int main(void) {
    volatile unsigned sum = 0;
    armcycles_mark("probe");
    for (unsigned i = 1; i <= 100; i++) sum += i * i;
    armcycles_mark("");
    return sum != 338350;
}
"""
_MIRACL_PROBE = """\
#include <armcycles.h>
#include "miracl.h"

int main(void) {
    mirsys(8, 0);
    big base = mirvar(7), exponent = mirvar(1000), modulus = mirvar(1000003), power = mirvar(0);
    big expected = mirvar(EXPECTED);
    armcycles_mark("probe");
    powmod(base, exponent, modulus, power);
    armcycles_mark("");
    return mr_compare(power, expected) != 0;
}
""".replace("EXPECTED", str(pow(7, 1000, 1000003)))


@dataclass(frozen=True)
class _Check:
    name: str
    examine: Callable[[], str]
    """Says what was found, or raises ArmcyclesError."""
    variable: str | None = None
    """Names a tool that the user may supply. Leaving it unset is no fault."""


@dataclass(frozen=True)
class Diagnosis:
    name: str
    verdict: Literal["ok", "absent", "FAILED"]
    finding: str


def diagnose() -> Iterator[Diagnosis]:
    """Each as soon as it is known."""
    checks = (
        _Check("compiler", _compiler),
        _Check("engine", _engine),
        _Check("simplescalar", lambda: _simulator("simplescalar", simplescalar.find_program()), simplescalar.VARIABLE),
        _Check("gem5", lambda: _simulator("gem5", gem5.find_program()), gem5.VARIABLE),
        _Check("miracl", _miracl, build_miracl.VARIABLE),
    )
    return map(_diagnosis, checks)


def _diagnosis(check: _Check) -> Diagnosis:
    if check.variable and not os.environ.get(check.variable, "").strip():
        return Diagnosis(
            check.name, "absent", f"optional; to use it, set {check.variable} (docs/guides/{check.name}.md)"
        )
    try:
        return Diagnosis(check.name, "ok", check.examine())
    except ArmcyclesError as error:
        return Diagnosis(check.name, "FAILED", str(error))


def _build(source: str, core: Core, library: str = "builtin") -> Path:
    path = cache_dir() / "doctor" / f"probe-{library}.c"
    write_atomically(path, source)
    return build_source(path, core, library).elf


def _probe() -> Path:
    try:
        return _build(_PROBE, load_core(DEFAULT_CORE))
    except RunError:
        raise RunError("found, but it cannot be tried until the compiler works") from None


def _run(simulator: str, elf: Path, core: Core) -> str:
    simulation = sim.adapter(simulator).simulate(elf, core, sim.Options(max_instructions=10_000_000))
    cycles = simulation.operations.get(_OPERATION, {}).get("cycles")
    if not cycles:
        raise RunError("it ran the test program, but measured nothing between its marks")
    return f"version {simulation.simulator_version}, ran a test program in {cycles} cycles"


def _compiler() -> str:
    _build(_PROBE, load_core(DEFAULT_CORE))
    return f"{toolchain.compiler_version()}, built a test program"


def _engine() -> str:
    builtin.find_program()
    return _run("builtin", _probe(), load_core(DEFAULT_CORE))


def _simulator(name: str, program: Path) -> str:
    return f"{program}, {_run(name, _probe(), load_core(DEFAULT_CORE))}"


def _miracl() -> str:
    """Try the build for each architecture that has one. A folder need not serve them all."""
    cores = {core.architecture: core for core in map(load_core, [*reversed(core_names()), DEFAULT_CORE])}
    findings, refusals = [], {}
    for architecture, core in sorted(cores.items()):
        try:
            folder = build_miracl.find_miracl(core).folder
        except UsageError as error:
            if (Path(os.environ[build_miracl.VARIABLE]).expanduser() / architecture).is_dir():
                raise
            refusals[architecture] = error
            continue
        elf = _build(_MIRACL_PROBE, core, "miracl")
        if "builtin" in core.simulators:
            _run("builtin", elf, core)
            findings.append(f"{architecture}: {folder}, computed a modular power")
        else:
            findings.append(f"{architecture}: {folder}, linked")
    if not findings:
        raise refusals[load_core(DEFAULT_CORE).architecture]
    return "\n".join(findings + ([f"no build for {', '.join(refusals)}"] if refusals else []))
