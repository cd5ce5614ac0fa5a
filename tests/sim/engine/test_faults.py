"""A program that goes wrong gets a message, and can touch nothing of the host."""

import random

import pytest

from armcycles.base.elf.reader import Elf
from tests.sim.engine.random_programs import random_program
from tests.support import programs
from tests.support.engine import DATA, ask, ask_both
from tests.support.programs import EXIT


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (".word 0xe7f000f0", "undefined instruction 0xe7f000f0"),
        (".word 0xe12fff1e", "BX is not in the ARMv4 instruction set"),
        ("ldr r0, [r4]", "load from wild address 0x40000000"),
        ("stmia r4, {r0-r3}", "store to wild address 0x40000000"),
        ("str r0, [pc]", "which holds code or constants"),
        ("mov pc, r4", "jump to wild address 0x40000000"),
        ("ldrh r0, [sp, #1]", "unaligned access"),
        ("swi 0x900005", "unknown system call 5"),
        ("swi 0x900004", "file descriptor 3"),
        ("swi 0x900001", "exited with status 3"),
    ],
)
def test_a_fault_names_its_cause_address_and_function(assemble, code, cause):
    warm_up = "mov r0, #3; mov r4, #0x40000000; mov r5, #50; 1: subs r5, r5, #1; bne 1b"
    reply = ask_both(assemble(f"{warm_up}; bl culprit; .org 0x100; culprit: nop; {code}; {EXIT}"))
    assert (reply.status, list(reply.answer)) == (1, ["error", "kind", "scene", "state"])
    assert cause in reply.answer["error"]
    assert reply.answer["error"].endswith("at 0x00008104 in culprit")


@pytest.mark.parametrize(
    "accesses",
    [
        "str r0, [r1]; str r0, [r1, #8]; ldr r2, [r1, #40]",
        "ldrb r2, [r1, #3]; ldrh r2, [r1, #10]; strb r0, [r1, #21]",
        "stmia r1, {r2-r9}",
        "ldr r2, [r1, r0]",
        "tst r0, #1; strne r0, [r1, #100]; ldreq r2, [r1]",
        "mov r3, r1; ldr r2, [r3], #12; ldr r2, [r3, #-4]!; str r2, [r3, #16]",
    ],
)
@pytest.mark.parametrize("step", [4, -4])
def test_the_jit_stops_before_the_same_instruction_with_the_same_registers(assemble, accesses, step):
    loop = f"1: add r0, r0, #{int('r0]' not in accesses)}; {accesses}; add r1, r1, #{step}; add r10, r10, #1; b 1b"
    state = ask_both(assemble(f"ldr r1, ={DATA + 2048}; {loop}")).answer["state"]
    assert 450 < state["registers"][10] < 520


def test_a_header_that_the_linker_loads_at_address_0_makes_no_null_pointer_good(tmp_path):
    elf = programs.assemble("sa110", f"mov r4, #0; ldr r0, [r4]; {EXIT}", tmp_path, flags=[programs.LARGE_PAGES])
    assert next(Elf(elf).contents())[0] == 0
    assert "load from wild address 0x00000000" in ask_both(elf).answer["error"]


def test_a_loop_that_runs_off_its_array_is_stopped_at_the_first_wild_word(assemble):
    reply = ask_both(assemble(f"mov r1, #{DATA}; fill: str r0, [r1], #4; b fill"))
    assert reply.answer["error"].startswith(f"store to wild address {DATA + 4096:#010x}")


@pytest.mark.parametrize("engine", ["jit", "interpreter"])
def test_the_instruction_limit_is_exact(assemble, engine):
    elf = assemble(f"ldr r0, =10000; spin: subs r0, r0, #1; bne spin; {EXIT}")
    assert ask(elf, engine, max_instructions=20_004).whole["instructions"] == 20_004
    assert "instruction limit of 20003" in ask(elf, engine, max_instructions=20_003).answer["error"]
    assert ask(elf, engine, max_instructions=5_000).status == 1


def random_words(seed):
    """Mostly words that decode, so that a program gets somewhere before it faults."""
    draw = random.Random(seed)
    for _ in range(200):
        word = draw.getrandbits(32)
        kind = draw.choices([0, 1, 2, 4, 5, 7], weights=[8, 12, 2, 1, 2, 0.3])[0]
        fields = {0: word & 0x01FFFF6F | 1 << 20, 5: word & 0x0100000F, 7: 0x01900000 | draw.choice([1, 4, 5, 11, 45])}
        yield draw.choice([14, 14, word >> 28]) << 28 | kind << 25 | fields.get(kind, word & 0x01FFFFFF)


@pytest.mark.parametrize("seed", range(60))
def test_random_code_ends_with_an_answer_and_leaves_no_file(assemble, tmp_path, seed):
    pointers = "; ".join(f"sub r{number}, sp, #{4096 + 64 * number}" for number in range(13))
    elf = assemble(f"{pointers}\n" + "\n".join(f".inst {word:#x}" for word in random_words(seed)))
    files = sorted(tmp_path.iterdir())
    ask_both(elf, cwd=tmp_path, max_instructions=50_000)
    assert sorted(tmp_path.iterdir()) == files


def test_a_damaged_elf_ends_with_an_answer(assemble, tmp_path):
    image, damaged = assemble(random_program(0, groups=3, rounds=3)).read_bytes(), tmp_path / "damaged.elf"
    headers = [*range(4, 116), *range(len(image) - 400, len(image))]
    statuses = set()
    for seed in range(150):
        draw, content = random.Random(seed), bytearray(image)
        for place in draw.sample(headers, draw.choice([1, 3, 20])):
            content[place] = draw.choice([0, 0x7F, 0x80, 0xFF, draw.getrandbits(8)])
        damaged.write_bytes(content)
        statuses.add(ask(damaged, max_instructions=100_000).status)
    assert statuses == {0, 1, 2}


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda image: b"", "not an ARM ELF"),
        (lambda image: b"#!/bin/sh\n" * 20, "not an ARM ELF"),
        (lambda image: image[:30], "cut short"),
        (lambda image: image[: len(image) // 2], "cut short"),
        (lambda image: image[:18] + b"\x3e" + image[19:], "not a 32-bit little-endian ARM"),
        (lambda image: image[:16] + b"\x03" + image[17:], "not a static"),
    ],
)
def test_a_file_that_is_no_program_is_refused(assemble, damage, cause):
    elf = assemble(f"{EXIT}")
    elf.write_bytes(damage(elf.read_bytes()))
    reply = ask(elf)
    assert reply.status == 2
    assert cause in reply.answer["error"]


def test_thumb_code_is_refused_on_armv4(tmp_path):
    reply = ask_both(programs.assemble("-march=armv4t", EXIT, tmp_path))
    assert "Thumb code at 0x00008000" in reply.answer["error"]
