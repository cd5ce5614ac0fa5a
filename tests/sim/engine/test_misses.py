"""Misses that the JIT times with no outcome of their own must leave the same counts as on the interpreter."""

import dataclasses
import random

import pytest

from armcycles.base.elf.functions import Functions
from armcycles.base.elf.reader import Elf
from armcycles.running.measured_function import find_function
from tests.support import programs
from tests.support.bare import bare
from tests.support.engine import ask_both
from tests.support.programs import EXIT

DRAW = "muls r6, r7; adds r6, r7"
START = "ldr r7, =69069; movs r6, #1"
# Lines so far apart share a hint.
FAR = 1 << 25


def streaming_program(seed, folder, core):
    """Loads and stores of all kinds at random places of a table, and for some seeds of another one far away."""
    sample = random.Random(seed).sample
    accesses = ["ldr r1, [r0]", "ldm r0, {r1-r3, r8, r9}", "ldr r1, [r0]; str r1, [r0, #4]", "ldrd r2, r3, [r0, #24]"]
    accesses += ["str r1, [r0]; ldr r1, [r0, #4]", "stm r0, {r1-r3}", "ldr r1, [r0, #3]", "ldr r1, =0x12345"]
    accesses += ["ldr r1, [r0]" + "; str r1, [r0, #2]" * 8]
    place = f"{DRAW}; lsr r0, r6, #20; add r0, r4, r0, lsl #2"
    twins = f"ldr r1, [r0]; add r10, r0, #{FAR}; ldr r1, [r10]; mov r11, r0"
    rivals = "; ".join(f"ldr r1, [r0, #{1024 * n}]" for n in (1, 2, 3))
    far = f"tst r6, #7 << 11; bne 2f; {twins}; {rivals}; str r1, [r10]; str r1, [r11]; 2:" if seed % 3 == 0 else ""
    body = "; ".join(f"{place}; {far}; {access}" for access in [*accesses[:3], *sample(accesses[3:], 4)])
    text = f"""{START}; ldr r4, =near; ldr r5, =1500; 1: {body}; subs r5, #1; bne 1b; {EXIT}
        .data; near: .space 20000; .section .far, "aw"; .space 20000"""
    return programs.assemble(core, text, folder, flags=[f"-Wl,--section-start=.far={programs.DATA + FAR:#x}"])


@pytest.mark.parametrize("seed", range(12))
def test_a_cortex_m7_waits_for_lines_that_replace_others_by_lot(tmp_path, seed):
    choose = random.Random(seed).choice
    settings = {"dl1.size": choose([256, 1024, 4096]), "dl1.ways": choose([2, 4]), "dl1.line": choose([16, 32, 64])}
    settings |= {"memory.first_latency": choose([1, 6, 40]), "memory.next_latency": choose([0, 1])}
    reply = ask_both(streaming_program(seed, tmp_path, "cortex-m7"), core="cortex-m7", settings=settings)
    assert reply.whole["dl1_writebacks"] > 1000 and reply.jit["scripts"] > 0


OTHER_FILLS = {
    "LRU": {"dl1.replacement": "lru"},
    "FIFO": {"dl1.replacement": "fifo"},
    "three ways": {"dl1.size": 1536, "dl1.ways": 3},
    "long lines": {"dl1.line": 128},
    "a memory that queues": {"memory.pipelined": False},
    "a slow flash": {"board.flash.wait_states": 3, "il1.size": 128, "dl1.size": 128},
    "an il1 in LRU order": {"il1.replacement": "lru", "il1.size": 128},
    "an il1 that draws the same lots": {"il1.size": 128},
}


@pytest.mark.parametrize("fills", OTHER_FILLS)
def test_a_cortex_m7_waits_for_lines_with(tmp_path, fills):
    settings = {"dl1.size": 1024} | OTHER_FILLS[fills]
    whole = ask_both(streaming_program(1, tmp_path, "cortex-m7"), core="cortex-m7", settings=settings).whole
    assert whole["dl1_misses"] > 5000


@pytest.mark.parametrize("core", ["cortex-m7", "cortex-m55"])
@pytest.mark.parametrize("keywords", [{}, {"profile": {}}, {"classify_misses": True}], ids=str)
def test_waits_for_lines_are_told_to_whoever_asks(tmp_path, core, keywords):
    settings = {"dl1": {"size": 1024, "ways": 4, "line": 32, "replacement": "random"}, "pipeline.builtin.dtcm": 0}
    settings["memory"] = {"first_latency": 9, "next_latency": 1, "bus_width": 8, "pipelined": True}
    elf = streaming_program(2, tmp_path, core)
    assert ask_both(elf, core=core, settings=settings, **keywords).whole["dl1_misses"] > 5000


@pytest.mark.parametrize("wait_states", [0, 3])
def test_each_call_counts_the_pages_of_its_own_misses_between_interrupts(tmp_path, wait_states):
    before = """
    const uint32_t table[8 * 1024] = {1};
    WHOLE void measured(uint32_t state, int mask) {
        for (int n = 0; n < 300; n++) {
            int index = state >> 19 & (n == 250 ? -1 : mask);
            state = state * 69069 + 1 + ticks + ((const volatile uint32_t *)table)[index];
        }
        v += state;
    }
    """
    body = "start_ticks(30011); for (int n = 0; n < 40; n++) { measured(n, -1); measured(n, 1023); } leave()"
    elf = bare(tmp_path, body, before, core="cortex-m7")
    measured = dataclasses.asdict(find_function(Functions(Elf(elf)), "measured", "bare", is_built_here=False))
    settings = {"dl1.size": 512, "board.flash.wait_states": wait_states}
    reply = ask_both(elf, core="cortex-m7", settings=settings, functions=[measured], per_call=True)
    assert reply.whole["dl1_misses"] > 20_000


def long_program(seed):
    """Pieces that are left out by chance, with small loops, calls, and loads from the flash and from RAM."""
    choose = random.Random(seed).choice
    look_up = f"{DRAW}; lsrs r0, r6, #31; lsls r0, #2; ldr r1, [r4, r0]; lsrs r0, r6, #28; lsls r0, #3; adds r1, r0"
    parts = ["adds r2, #1; " * 9, "ldr r1, =0x12345; adds r2, r1", "bl 9f", "str r2, [r4, #8]; ldr r2, [r4, #12]"]
    parts += [f"{look_up}; ldr r0, [r1]", f"{look_up}; ldm r1!, {{r0, r2, r3}}", "push {r0-r3}; pop {r0-r3}"]
    parts += ["movs r3, #3; 2: ldr r1, =0x54321; subs r3, #1; bne 2b"]
    piece = f"{DRAW}; lsrs r0, r6, #30; beq 3f; {{}}; {{}}; {{}}; b 3f; .ltorg; 3:".format
    body = "; ".join(piece(choose(parts), choose(parts), choose(parts)) for _ in range(10))
    return f"""{START}; ldr r4, =places; ldr r5, =400; 1: {body}; subs r5, #1; beq 4f; bl 1b; 4: {EXIT}
        9: adds r2, #1; bx lr; .balign 8; table: .space 256; .data; places: .word table, places; .space 256"""


@pytest.mark.parametrize("core", ["cc2650", "cc2652", "rp2040", "rp2350", "stm32f407-discovery"])
@pytest.mark.parametrize("seed", range(4))
def test_code_that_a_flashs_cache_keeps_losing_by_lot(tmp_path, monkeypatch, core, seed):
    monkeypatch.setenv("ARMCYCLES_JIT_WITHOUT", ["patience", ""][seed % 2])
    size = 256 if seed % 2 or core.startswith("stm32") else 512
    settings = {"il1.size": size, "il1.ways": [4, 2, 2, 4][seed], "il1.replacement": "random"}
    reply = ask_both(programs.assemble(core, long_program(seed), tmp_path), core=core, settings=settings)
    assert reply.jit["walks"] > 50 and reply.jit["scripts"] > 0


@pytest.mark.parametrize("core", ["cc2650", "cc2652"])
def test_a_constant_evicts_a_line_that_its_own_passage_has_yet_to_fetch(tmp_path, core):
    # The code fits, so that scripts run, and the table does not.
    look_up = f"{DRAW}; lsr r0, r6, #20; ldr r0, [r4, r0]; .rept 12; add.w r2, #1; .endr"
    text = f"""{START}; ldr r4, =table; ldr r5, =6000; 1: {look_up}; subs r5, #1; bne 1b; {EXIT}; .ltorg
        table: .space 4100"""
    reply = ask_both(programs.assemble(core, text, tmp_path), core=core, settings={"il1.size": 512})
    assert reply.jit["walks"] > 50 and reply.jit["scripts"] > 0


@pytest.mark.parametrize("keywords", [{"profile": {}}, {"classify_misses": True}], ids=str)
def test_lost_lines_are_told_to_whoever_asks(tmp_path, keywords):
    elf = programs.assemble("cc2652", long_program(0), tmp_path)
    assert ask_both(elf, core="cc2652", settings={"il1.size": 512}, **keywords).whole["il1_misses"] > 1000


def test_walks_between_interrupts_and_in_measured_calls(tmp_path):
    steps = "; ".join(f"state = state * 69069 + table[state >> 29] + ticks + {n}" for n in range(20))
    before = f"""const uint32_t table[8] = {{1}}; volatile uint32_t pages[4][1024];
        WHOLE void measured(uint32_t state) {{ {steps}; pages[state >> 30][0] = 1; {steps}; v += state; }}"""
    elf = bare(tmp_path, "start_ticks(701); for (int n = 0; n < 900; n++) measured(n); leave()", before)
    measured = dataclasses.asdict(find_function(Functions(Elf(elf)), "measured", "bare", is_built_here=False))
    settings = {"il1": {"size": 512, "ways": 4, "line": 8, "replacement": "random"}}
    settings["board.flash"] = {"wait_states": 3, "line": 16, "unified_cache": True, "lookup_penalty": 1}
    reply = ask_both(elf, core="cortex-m4", settings=settings, functions=[measured], per_call=True)
    assert reply.jit["walks"] > 100
