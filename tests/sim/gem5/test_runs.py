"""The real gem5, and the other simulators beside it."""

import pytest

from armcycles.base.errors import RunError
from armcycles.build.programs import build_kernel
from armcycles.model.core import load_core
from armcycles.model.kernel import find_kernel
from armcycles.sim import Options
from armcycles.sim.builtin import adapter as builtin
from armcycles.sim.gem5 import adapter as gem5
from armcycles.sim.simplescalar import adapter as simplescalar

pytestmark = pytest.mark.usefixtures("real_gem5")


def run(elf, core="sa1core", **options):
    return gem5.simulate(elf, load_core(core), Options(**options)).operations


def test_stopping_at_marks_moves_no_count(program, tmp_path):
    (tmp_path / "unmarked.elf").write_bytes(program("marked").read_bytes().replace(b"cycles_mark\0", b"cycles_mork\0"))
    assert run(tmp_path / "unmarked.elf", "cortex-a15") == {"program": run(program("marked"), "cortex-a15")["program"]}


def test_thumb_code_has_its_operations_too(program):
    operations = run(program("marked", "cortex-a7", "-mthumb"), "cortex-a7")
    assert list(operations) == ["fill", "sum", "a name of thirty-one bytes, too", "program"]
    assert operations["fill"]["dl1_misses"] == pytest.approx(8000 * 4 / 64, abs=10)


def test_all_three_simulators_agree_on_a_kernel(real_simplescalar):
    core = load_core("sa1core")
    elf = build_kernel(find_kernel("mqq-160"), core).elf
    ours, theirs = builtin.simulate(elf, core, Options()).operations, run(elf)
    third = simplescalar.simulate(elf, core, Options()).operations
    for operation in ("encrypt", "decrypt", "program"):
        for counter, others, tolerance in (
            ("instructions", (theirs, third), 0.001),
            ("direct_branches", (theirs, third), 0.001),
            ("dl1_misses", (theirs, third), 0.02),
            ("cycles", (theirs,), 0.1),
        ):
            for other in others:
                assert other[operation][counter] == pytest.approx(ours[operation][counter], rel=tolerance), counter


@pytest.mark.parametrize(
    ("cflags", "message"),
    [("", "status 7, which means a wrong answer"), ("-DWILD", "0x70000000"), ("-DENDLESS", "limit of 20000")],
)
def test_a_program_that_fails_gives_no_row(program, cflags, message):
    """On a Cortex-A, which the built-in simulator cannot rehearse."""
    with pytest.raises(RunError, match=message):
        run(program("faulty", "cortex-a7", cflags), "cortex-a7", max_instructions=20_000)


def test_big_number_code_keeps_the_strongarms_pace():
    """It is full of block loads, which an untuned MinorCPU runs much faster than a StrongARM."""
    core = load_core("sa1core")
    elf = build_kernel(find_kernel("scalar-basic-w32"), core).elf
    ours = builtin.simulate(elf, core, Options()).operations["multiply"]
    assert run(elf)["multiply"]["cycles"] == pytest.approx(ours["cycles"], rel=0.15)


@pytest.mark.parametrize("cflags", ["", "-mthumb"])
def test_a_users_own_mark_keeps_its_whole_name(program, cflags):
    [name, _] = run(program("demands", "cortex-a7", cflags), "cortex-a7")
    assert name == "a name that is a good deal longer than thirty-one bytes, in Latin-1: \\xe9"


@pytest.mark.parametrize(("core", "cflags"), [("sa1core", ""), ("cortex-a7", ""), ("cortex-a7", "-mthumb")])
def test_no_system_call_reaches_the_host(program, tmp_path, core, cflags):
    folder = tmp_path / "made"
    with pytest.raises(RunError, match=r"system call|undefined|Undefined"):
        run(program("demands", core, f"""{cflags} -fomit-frame-pointer '-DFOLDER="{folder}"'"""), core)
    assert not folder.exists()


@pytest.mark.parametrize("core", ["cortex-a7", "cortex-a15"])
def test_nops_are_instructions(program, core):
    assert run(program("demands", core, "-DNOPS"), core)["wait"]["instructions"] == pytest.approx(2000 + 10, abs=2)
