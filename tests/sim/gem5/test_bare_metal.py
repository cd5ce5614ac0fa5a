"""Programs linked with rdimon.specs or nosys.specs: their diverted copies on qemu-arm, and the real gem5."""

import subprocess

import pytest

from armcycles.base.elf.reader import FUNCTION, Elf
from armcycles.base.errors import RunError
from armcycles.model.core import load_core
from armcycles.sim import Options
from armcycles.sim.builtin import adapter as builtin
from armcycles.sim.external.workspace import SimulatorError
from armcycles.sim.gem5 import adapter as gem5
from armcycles.sim.gem5.diversions import Barrier, Diversion, as_bare_program
from armcycles.sim.gem5.guard import guarded_copy
from armcycles.sim.gem5.host import REPLIES, REQUESTS, Host
from armcycles.sim.gem5.output import Ending
from armcycles.sim.gem5.own_counts import own_totals
from tests.support.paths import EXTERNAL_PROGRAMS
from tests.support.programs import LARGE_PAGES, SMALL_PAGES, assemble, compile_for

# qemu-arm may not be allowed to map address 0.
ARM, THUMB = f"-mcpu=strongarm110 -marm -Wl,--fix-v4bx {SMALL_PAGES}", f"-mcpu=cortex-a7 {SMALL_PAGES}"
STATES = pytest.mark.parametrize("state", [ARM, THUMB], ids=["arm", "thumb"])
SPECS = pytest.mark.parametrize("specs", ["rdimon", "nosys"])


@pytest.fixture
def bare(tmp_path):
    def build(state, specs, *flags, expected=4950):
        arguments = ["-O2", "-g", f"--specs={specs}.specs", f"-DEXPECTED={expected}", *flags]
        return compile_for(state, tmp_path / "bare.elf", EXTERNAL_PROGRAMS / "bare.c", *arguments)

    return build


def on_qemu(image, folder, **streams):
    (folder / "copy.elf").write_bytes(image)
    (folder / "copy.elf").chmod(0o755)
    return subprocess.run(["qemu-arm", "copy.elf"], cwd=folder, timeout=60, **streams)


def rehearsed(path):
    """qemu-arm has semihosting of its own, so the guard shows that no call is left to it."""
    program, folder = as_bare_program(Elf(path)), path.parent
    copy, diversions = program.diverted()
    host = Host(program, diversions)
    with host.serving(folder), (folder / REPLIES).open("rb") as replies, (folder / REQUESTS).open("wb") as requests:
        status = on_qemu(guarded_copy(program.elf, None, copy), folder, stdin=replies, stderr=requests).returncode
    return status, host, program


@STATES
@SPECS
def test_the_copy_runs_again_from_the_recorded_replies(bare, tmp_path, state, specs):
    status, host, program = rehearsed(bare(state, specs))
    assert program.elf.symbols_named("_exit", FUNCTION)[0].address not in program.loops
    assert (status, host.printed) == (0, b"sum 4950\n" if specs == "rdimon" else b"")
    again = on_qemu(program.diverted()[0].finished(), tmp_path, input=host.replies, capture_output=True)
    assert (again.returncode, host.without_requests(again.stderr + b"its own")) == (0, b"its own")
    with pytest.raises(SimulatorError, match="wrong answer"):
        host.without_requests(again.stderr.replace(b"4950", b"4951")[: None if specs == "rdimon" else -1])


@SPECS
def test_a_bad_status_is_a_failure(bare, specs):
    with pytest.raises(RunError, match="status 7"):
        rehearsed(bare(THUMB, specs, expected=0))


@pytest.mark.parametrize(("flag", "message"), [("-DCLOCK", "reads the clock"), ("-DABORT", "abort")])
def test_the_clock_and_an_abort_end_the_run(bare, flag, message):
    with pytest.raises(RunError, match=message):
        rehearsed(bare(THUMB, "rdimon", flag))


def test_no_file_is_opened(bare, tmp_path):
    (tmp_path / "kept").write_text("kept")
    _, host, _ = rehearsed(bare(THUMB, "rdimon", '-DFILE_NAME="kept"'))
    assert host.printed.endswith(b"refused\n") and (tmp_path / "kept").read_text() == "kept"


PRINT, END = "movs r0, #4\nldr r1, =text\n", "movs r0, #0x18\nldr r1, =0x20026\nsvc 0xab\ncall: svc 0xab\nbx lr\n"


@pytest.mark.parametrize(
    "code",
    [
        f"{PRINT}bl call",
        f"{PRINT}b 1f\nmovs r0, #0\n1: svc 0xab\nmov.w r5, #0x100",
        f"{PRINT}movs r2, #0\ncbz r2, 1f\nmovs r0, #0\n1: svc 0xab\nnop",
        f"{PRINT}movs r2, #1\ntbb [pc, r2]\n2: .byte (3f - 2b) / 2, (1f - 2b) / 2\n3: movs r0, #0\n1: svc 0xab\nnop",
        "movs r0, #4\nmovw r1, #:lower16:text\nmovt r1, #:upper16:text\nsvc 0xab\nb 1f\n1:",
        f"{PRINT}cmp r0, #4\nsvc 0xab\nbeq 1f\nudf #0\n1:",
    ],
)
def test_a_thumb_call_takes_a_neighbour_that_no_branch_leads_between(tmp_path, code):
    text = f'{code}\n{END}.ltorg\n.data\ntext: .asciz "once"'
    status, host, _ = rehearsed(assemble(THUMB, text, tmp_path))
    assert (status, host.printed) == (0, b"once")


def test_our_code_lies_outside_a_segment_that_is_padded_from_address_0(bare):
    copy, _ = as_bare_program(elf := Elf(bare(THUMB, "rdimon", LARGE_PAGES))).diverted()
    start, padded = next(elf.contents())
    assert start == 0 and copy.origin > len(padded)


def test_what_lies_between_two_barriers_is_left_out():
    call = Diversion("call", 0, Barrier(4, {"instructions": 1}), Barrier(8, {"instructions": 2}))
    running = [(10, 20), (21, 50), (60, 400), (72, 430), (90, 450)]
    totals = [{"instructions": count, "cycles": cycles, "mispredictions": None} for count, cycles in running]
    own = own_totals(totals, Ending("", 0, 0, [0x8000, 4, 8, 0x8000], (0x8100, 3)), [call])
    assert [tuple(each.values()) for each in own] == [(10, 20, None), (30, 80, None), (45, 100, None)]


def run(elf, core):
    return gem5.simulate(elf, load_core(core), Options()).operations


@SPECS
@pytest.mark.parametrize("core", ["sa1core", "cortex-a15"])
def test_gem5_counts_the_instructions_that_the_built_in_simulator_does(real_gem5, bare, specs, core):
    elf = bare(ARM, specs)
    ours, theirs = builtin.simulate(elf, load_core("sa1core"), Options()).operations, run(elf, core)
    assert theirs["program"]["instructions"] == ours["program"]["instructions"]
    # A mark is seen at the end of its cycle, in which O3CPU may commit 8 instructions.
    for name in ("sum", "print"):
        assert theirs[name]["instructions"] == pytest.approx(ours[name]["instructions"], abs=8)


def test_a_loop_in_main_is_an_end_and_one_in_an_error_handler_is_not(real_gem5, bare):
    assert list(run(bare(THUMB, "rdimon", "-DLOOP"), "cortex-a7")) == ["sum", "print", "program"]
    with pytest.raises(RunError, match="came to Error_Handler"):
        run(bare(THUMB, "nosys", "-DHANDLER", expected=0), "cortex-a7")


@pytest.mark.parametrize("core", ["cortex-a53", "cortex-a72"])
def test_a_thumb_call_counts_as_the_one_instruction_that_it_is(real_gem5, tmp_path, core):
    code = f'{PRINT}svc 0xab\n{PRINT}bl call\n{END}.ltorg\n.data\ntext: .asciz "once"'
    counts = run(assemble(THUMB, code, tmp_path), core)["program"]
    assert (counts["instructions"], counts["loads"], counts["stores"]) == (3 + 5 + 3, 3, 0)
