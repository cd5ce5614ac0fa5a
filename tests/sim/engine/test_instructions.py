"""What ARMv4's instructions compute, on both engines, against Unicorn and by hand."""

import pytest
import unicorn
from elftools.elf.elffile import ELFFile
from unicorn import arm_const

from tests.sim.engine.random_programs import BUFFER_BYTES, random_program
from tests.support.engine import DATA, ask_both
from tests.support.programs import EXIT

STACK = 0x400000


def buffer_on_unicorn(elf):
    machine = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_ARM)
    machine.ctl_set_cpu_model(arm_const.UC_CPU_ARM_926)
    machine.mem_map(0, STACK)
    with elf.open("rb") as file:
        reader = ELFFile(file)
        for segment in reader.iter_segments("PT_LOAD"):
            machine.mem_write(segment["p_vaddr"], segment.data())
    machine.reg_write(arm_const.UC_ARM_REG_SP, STACK)
    machine.hook_add(unicorn.UC_HOOK_INTR, lambda machine, *_: machine.emu_stop())
    machine.emu_start(reader["e_entry"], 0)
    return bytes(machine.mem_read(DATA, BUFFER_BYTES))


@pytest.mark.parametrize("seed", range(40))
def test_a_random_program_computes_what_unicorn_does(assemble, seed):
    elf = assemble(random_program(seed, groups=60, rounds=10))
    reply = ask_both(elf)
    assert reply.whole["instructions"] > 10_000
    assert reply.printed == buffer_on_unicorn(elf)


def r0_after(assemble, code):
    """The code runs twice, so that the JIT has met it."""
    loop = f"mov r9, #2; 1: {code}; subs r9, r9, #1; bne 1b"
    show = "push {r0}; mov r0, #1; mov r1, sp; mov r2, #4; mov r7, #4; swi 0"
    reply = ask_both(assemble(f"{loop}; {show}; {EXIT}"))
    assert reply.status == 0, reply.answer
    return int.from_bytes(reply.printed, "little")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        # Unicorn has a later architecture's unaligned accesses.
        (f"mov r1, #{DATA}; ldr r2, =0x44332211; str r2, [r1]; ldr r0, [r1, #1]", 0x11443322),
        (f"mov r1, #{DATA}; ldr r2, =0x44332211; str r2, [r1, #3]; ldr r0, [r1]", 0x44332211),
        (f"ldr r1, ={DATA + 2}; mov r2, #7; stmia r1, {{r2}}; ldr r0, [r1, #-2]", 7),
        ("adr r1, 2f + 3; mov r0, #1; mov pc, r1; mov r0, #2; 2: add r0, r0, #4", 5),
        ("mov r0, #0; mov r1, sp; mov sp, #64; add r0, sp, #1; mov sp, r1", 65),
        # SimpleScalar/ARM multiplies this unsigned.
        ("mov r1, #0; mov r0, #0; mvn r2, #0; mov r3, #2; smlal r1, r0, r2, r3", 0xFFFFFFFF),
    ],
)
def test_what_the_architecture_manual_says(assemble, code, expected):
    assert r0_after(assemble, code) == expected


def test_code_that_rewrites_itself_runs_as_rewritten(assemble):
    code = """
        mov r0, #0; ldr pc, =patched
        .ltorg
        .section .writable, "awx"
        patched: mov r1, #100
        1: add r0, r0, #0
        ldr r2, 1b; add r2, r2, #1; str r2, 1b
        subs r1, r1, #1; bne 1b
        ldr r1, =4950; sub r0, r0, r1; mov r7, #1; swi 0
    """
    assert ask_both(assemble(code)).whole["instructions"] == 607


@pytest.mark.parametrize("call", ["mov r7, #{number}; swi 0", "swi 0x900000 + {number}"])
def test_system_calls_in_both_forms(assemble, call):
    brk, write, exit_group = (call.format(number=number) for number in (45, 4, 248))
    grow = f"mov r0, #0; {brk}; mov r4, r0; add r0, r0, #8192; {brk}"
    show = f"mov r1, #'!'; strb r1, [r0, #-1]!; mov r1, r0; mov r0, #2; mov r2, #1; {write}"
    reply = ask_both(assemble(f"{grow}; {show}; mov r0, #0; {exit_group}"))
    assert (reply.printed, reply.whole["heap_bytes"]) == (b"!", 8192)
