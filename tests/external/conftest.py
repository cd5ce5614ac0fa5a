import os
from pathlib import Path

import pytest

from armcycles.build.programs import build_source
from armcycles.model.core import load_core

PROGRAMS = Path(__file__).parent / "programs"


def _needs(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    return Path(os.environ[variable])


@pytest.fixture
def real_simplescalar():
    return _needs("ARMCYCLES_SIMPLESCALAR")


@pytest.fixture
def real_gem5():
    return _needs("ARMCYCLES_GEM5")


@pytest.fixture(scope="session")
def program():
    """The ELF of a C file in programs/."""

    def build(name, core="sa1core", cflags=""):
        return build_source(PROGRAMS / f"{name}.c", load_core(core), cflags=cflags).elf

    return build


@pytest.fixture
def recorded():
    """What the real programs wrote for programs/marked.c, with the lines that we never read left out."""
    return lambda name: (Path(__file__).parent / "recorded" / name).read_text()
