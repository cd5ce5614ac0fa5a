"""What Thumb instructions compute, on both engines, against Unicorn; and what each core refuses."""

import random

import pytest
import unicorn
from elftools.elf.elffile import ELFFile
from unicorn import arm_const

from tests.sim.cortex_m.random_programs import BUFFER_BYTES, random_program, report_bytes
from tests.support.cortex_m import flash
from tests.support.engine import ask_both
from tests.support.programs import DATA, EXIT, assemble

# The core to build for, the one to run on with its settings, and Unicorn's.
TARGETS = {
    "armv4t": ("-march=armv4t", "sa110", {"architecture": "armv4t"}, arm_const.UC_CPU_ARM_926),
    "armv6-m": ("cortex-m0plus", "cortex-m0plus", None, arm_const.UC_CPU_ARM_CORTEX_M0),
    "armv7-m": ("cortex-m3", "cortex-m3", None, arm_const.UC_CPU_ARM_CORTEX_M3),
    "armv7e-m": ("cortex-m4", "cortex-m4", None, arm_const.UC_CPU_ARM_CORTEX_M4),
    "fpu": ("cortex-m4", "cortex-m4", None, arm_const.UC_CPU_ARM_CORTEX_M4),
}


def printed_on_unicorn(elf, model):
    machine = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
    machine.ctl_set_cpu_model(model)
    for start in (0, DATA):
        machine.mem_map(start, 1 << 20)
    with elf.open("rb") as file:
        reader = ELFFile(file)
        for segment in reader.iter_segments("PT_LOAD"):
            machine.mem_write(segment["p_vaddr"], segment.data())
    machine.hook_add(unicorn.UC_HOOK_INTR, lambda machine, *_: machine.emu_stop())
    machine.emu_start(reader["e_entry"], 0)
    start, length = (machine.reg_read(register) for register in (arm_const.UC_ARM_REG_R1, arm_const.UC_ARM_REG_R2))
    assert start == DATA, f"Unicorn stopped at {machine.reg_read(arm_const.UC_ARM_REG_PC):#x}"
    return bytes(machine.mem_read(start, length))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("instruction_set", TARGETS)
def test_a_random_program_computes_what_unicorn_does(tmp_path, instruction_set, seed):
    built_for, core, settings, model = TARGETS[instruction_set]
    elf = assemble(built_for, random_program(seed, instruction_set, groups=120, rounds=4), tmp_path)
    reply, expected = ask_both(elf, core=core, settings=settings), printed_on_unicorn(elf, model)
    assert reply.whole["instructions"] > 10_000
    size = report_bytes(instruction_set)
    for group, start in enumerate(range(BUFFER_BYTES, len(expected), size)):
        ours, theirs = (
            list(memoryview(output[start : start + size]).cast("I")) for output in (reply.printed, expected)
        )
        assert ours == theirs, f"after group {group}"
    assert reply.printed == expected


def test_a_fixed_point_number_rounds_to_nearest_in_every_mode(tmp_path):
    code = "mov r0, #3 << 22; vmsr fpscr, r0; ldr r0, =0x7fffffff; vmov s0, r0; vcvt.f32.s32 s0, s0, #31; vmov r0, s0"
    elf = assemble("cortex-m4", f"{code}; sub r0, #0x3f800000; movs r7, #1; svc 0", tmp_path)
    assert ask_both(elf, core="cortex-m4").status == 0


def random_flash(seed):
    choose = random.Random(seed).choice
    caches = choose([[], ["il1"], ["il1"], ["il1", "dl1"], ["dl1"]])
    settings = flash(
        wait_states=choose([0, 1, 2, 5]),
        line=choose([4, 8, 16, 32]),
        prefetch=choose([False, True]),
        miss_penalty=choose([0, 1]),
        unified_cache="dl1" not in caches and choose([False, True]),
    )
    for cache in caches:
        shape = {"size": choose([128, 1024, 16384]), "ways": choose([1, 2, 4]), "line": choose([8, 16, 32])}
        shape["replacement"] = choose(["lru", "fifo", "random"])
        settings |= {f"{cache}.{key}": value for key, value in shape.items()}
    return settings


@pytest.mark.parametrize("seed", range(24))
def test_the_jit_counts_as_the_interpreter_does_on_random_boards(tmp_path, seed):
    instruction_set = ["armv6-m", "armv7-m", "armv7e-m", "fpu"][seed % 4]
    core = TARGETS[instruction_set][1]
    elf = assemble(core, random_program(seed, instruction_set, groups=12, rounds=100), tmp_path)
    whole = ask_both(elf, core=core, settings=random_flash(seed), profile=None if seed % 3 else {}).whole
    assert whole["cycles"] > whole["instructions"] > 10_000


@pytest.mark.parametrize("core", ["cortex-m0plus", "cortex-m3"])
def test_a_constant_can_evict_the_line_of_code_that_is_running(tmp_path, core):
    """The loop hits its line of il1, loads a constant into that place, and then needs the rest of the line again."""
    nops = "; ".join(["nop"] * 12)
    loop = f".balign 128; 1: {nops}; ldr r0, [r4]; {nops}; subs r5, #1; bne 1b"
    elf = assemble(core, f"ldr r4, =2f; movs r5, #200; {loop}; {EXIT}; .balign 128; 2: .word 0", tmp_path)
    cache = {"il1.size": 128, "il1.ways": 1, "il1.line": 64, **flash(line=4, unified_cache=True)}
    assert ask_both(elf, core=core, settings=cache).whole["il1_misses"] >= 2 * 200


@pytest.mark.parametrize("transfer", ["ldmia r4!, {r0-r2}", "stmia r4!, {r0-r2}", "ldrd r0, r1, [r4]; adds r4, #12"])
@pytest.mark.parametrize(("rounds", "pages"), [(341, 2), (342, 3), (700, None)])
def test_a_block_transfer_counts_and_checks_each_page_that_it_reaches(tmp_path, transfer, rounds, pages):
    code = f"ldr r4, ={DATA}; ldr r5, ={rounds}; 1: {transfer}; subs r5, #1; bne 1b; {EXIT}; .data; .space 8192"
    reply = ask_both(assemble("cortex-m3", code, tmp_path), core="cortex-m3")
    if pages:
        assert reply.whole["pages"] == pages  # one is the code's
    else:
        assert "wild address 0x2000200" in reply.answer["error"]


@pytest.mark.parametrize(
    ("code", "core", "message"),
    [
        ("udiv r0, r1, r2", "cortex-m0plus", "it needs ARMv7-M, which this ARMv6-M core lacks"),
        ("cbz r0, 1f; nop; 1:", "cortex-m0plus", "it needs ARMv7-M"),
        ("umaal r0, r1, r2, r3", "cortex-m3", "it needs ARMv7E-M"),
        ("vmov s0, r0", "cortex-m3", "it needs a floating-point unit"),
        (".inst.w 0xee300b00", "cortex-m4", "undefined instruction 0xee300b00"),  # in double precision
        ("udf #7", "cortex-m4", "undefined instruction 0xde07"),
        ("movs r0, #0x80; lsls r0, #8; bx r0", "cortex-m4", "ARM code at 0x00008000"),
        ("nop", "sa110", "Thumb code at 0x00008000"),
        ("mov r0, sp; adds r0, #2; ldr r0, [r0]", "cortex-m0plus", "unaligned access"),
        ("add r0, sp, #2; ldrd r0, r1, [r0]", "cortex-m4", "unaligned access"),
        ("add r0, sp, #2; vldr s0, [r0]", "cortex-m4", "unaligned access"),
    ],
)
def test_what_a_core_cannot_run_is_named(tmp_path, code, core, message):
    reply = ask_both(assemble("cortex-m4", f"{code}; {EXIT}", tmp_path), core=core)
    assert reply.status == 1
    assert message in reply.answer["error"]


@pytest.mark.parametrize("core", ["cortex-m0plus", "cortex-m3", "stm32f407-discovery"])
def test_random_bytes_end_alike_on_both_engines(tmp_path, core):
    filler = b"\xde" * 64
    pointers = "; ".join(f"ldr r{number}, ={DATA + 64 * number}" for number in range(8))
    elf = assemble("cortex-m0plus", f"{pointers}; b 1f; .ltorg; 1: .fill 64, 1, 0xde; .data; .space 4096", tmp_path)
    image, errors = elf.read_bytes(), set()
    for seed in range(60):
        elf.write_bytes(image.replace(filler, random.Random(seed).randbytes(len(filler))))
        errors.add(ask_both(elf, core=core, max_instructions=20_000).answer.get("error", "")[:12])
    assert len(errors - {""}) > 3
