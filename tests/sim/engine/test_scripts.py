"""Scripts do themselves what caches and predictors mostly do, and must leave the same counts as the interpreter."""

import dataclasses
import random

import pytest

from armcycles.base.elf.functions import Functions
from armcycles.base.elf.reader import Elf
from armcycles.running.measured_function import find_function
from tests.sim.engine.random_programs import random_program
from tests.support import programs
from tests.support.bare import bare
from tests.support.engine import ask_both
from tests.support.programs import EXIT

DRAW = "mla r6, r7, r6, r7"
START = "ldr r7, =69069; movs r6, #1"


def scripted(elf, **keywords):
    reply = ask_both(elf, **keywords)
    assert reply.jit["scripts"] > 0
    return reply.whole


def branching_program(seed, lengths):
    """Loops of those lengths and of changing ones, and branches that go one way mostly, by turns or by chance."""
    choose, parts = random.Random(seed).choice, []
    for length in lengths:
        count = choose([f"ldr r3, ={length}"] * 3 + [f"and r3, r5, #4; add r3, #{min(length, 200)}"])
        test = choose(["tst r6, #1 << 30", "tst r6, #15 << 24", "tst r5, #1", "tst r3, #2", "cmp r5, #0"])
        skip = f"{test}; {choose(['beq', 'bne'])} 3f; adds r2, #1; 3:"
        parts.append(f"{count}; 2: {DRAW}; {choose(['', skip])}; subs r3, #1; bne 2b; {skip}; {choose(['', 'bl 9f'])}")
    return f"{START}; movs r5, #60; 1: {'; '.join(parts)}; subs r5, #1; bne 1b; {EXIT}; 9: bx lr"


@pytest.mark.parametrize("seed", range(8))
def test_the_guesses_of_the_cortex_m7(tmp_path, seed):
    # A loop is foreseen up to 31 rounds, and its count stops at 255.
    text = branching_program(seed, [1, 2, 3, 7, 30, 31, 32, 33, 255, 260, 270])
    settings = {"predictor.entries": [256, 8][seed % 2]}
    assert scripted(programs.assemble("cortex-m7", text, tmp_path), core="cortex-m7", settings=settings)[
        "mispredictions"
    ]


@pytest.mark.parametrize("shortest", [1, 2, 30])
def test_the_cortex_m7_guesses_loops_that_are_regular_only_by_chance(tmp_path, shortest):
    loop = f"{DRAW}; lsr r3, r6, #31; add r3, #{shortest}; 2: bl 9f; subs r3, #1; bne 2b"
    text = f"{START}; ldr r5, =2000; 1: {loop}; {loop}; subs r5, #1; bne 1b; {EXIT}; 9: .rept 30; nop; .endr; bx lr"
    assert scripted(programs.assemble("cortex-m7", text, tmp_path), core="cortex-m7")["mispredictions"] > 1000


@pytest.mark.parametrize("kind", ["bimodal", "two-level", "combined"])
@pytest.mark.parametrize("seed", range(4))
def test_predictors_with_each_shape_of_target_buffer(assemble, kind, seed):
    choose = random.Random(f"{kind} {seed}").choice
    tables = {"kind": kind, "btb_sets": choose([1, 4]), "btb_ways": [4, 1, 8, 16][seed]}
    if kind != "bimodal":
        tables |= {"histories": choose([1, 8]), "history_bits": choose([2, 9]), "patterns": choose([16, 4096])}
        tables |= {"xor_address": seed % 2 == 0}
    settings = {f"predictor.{key}": value for key, value in tables.items()}
    elf = assemble(branching_program(seed, [1, 2, 3, 5, 9, 20]))
    assert scripted(elf, core="sim-outorder", settings=settings)["mispredictions"]


@pytest.mark.parametrize("core", ["sa1core", "sim-outorder", "cortex-m7"])
@pytest.mark.parametrize("latency", [1, 3])
def test_loads_that_wait_for_the_line_of_the_one_before(tmp_path, core, latency):
    rows = f"{DRAW}; lsr r0, r6, #24; add r0, r0, r0, lsl #2; add r0, r4, r0, lsl #2; ldm r0, {{r0-r3, r8}}"
    text = f"{START}; ldr r4, =table; ldr r5, =3000; 1: {rows}; subs r5, #1; bne 1b; {EXIT}; .bss; table: .space 5120"
    settings = {"dl1.size": 2048, "dl1.replacement": "lru"} | ({} if core == "cortex-m7" else {"dl1.latency": latency})
    whole = scripted(programs.assemble(core, text, tmp_path), core=core, settings=settings, classify_misses=latency > 1)
    assert whole["dl1_misses"] > 1000


@pytest.mark.parametrize("apart", [12, 28])
def test_a_tlb_keeps_its_order_among_small_pages_whose_low_address_bits_are_alike(tmp_path, apart):
    # Twelve pages for eight entries. At 2^28 bytes apart, pairs of them share a hint.
    page = f"{DRAW}; lsr r0, r6, #29; cmp r0, #6; subhs r0, #6; add r0, r4, r0, lsl #8; tst r6, #1 << 20"
    text = f"""{START}; ldr r4, =near; mov r5, #4096
        1: {page}; addne r0, #1 << {apart}; ldr r0, [r0]; subs r5, #1; bne 1b; {EXIT}
        .data; near: .space 2048; .section .far, "aw"; .space 2048"""
    flags = [f"-Wl,--section-start=.far={programs.DATA + (1 << apart):#x}"]
    settings = {"dtlb": {"entries": 8, "ways": 8, "page": 256, "replacement": "lru", "miss_latency": 30}}
    whole = scripted(programs.assemble("sa1core", text, tmp_path, flags=flags), settings=settings)
    assert 4096 / 8 < whole["dtlb_misses"] < 4096 / 2


@pytest.mark.parametrize("seed", range(3))
def test_with_the_patience_that_users_have(assemble, monkeypatch, seed):
    monkeypatch.setenv("ARMCYCLES_JIT_WITHOUT", "")
    elf = assemble(random_program(seed, groups=4, rounds=600))
    assert scripted(elf, core=["sa1core", "sim-outorder", "sa110"][seed], profile={})["profile"]


FLASH_CACHES = {
    "one LRU set": ("stm32f407-discovery", {"il1.size": 256, "il1.ways": 16}),
    "direct": ("arduino-zero", {}),
    "two ways in LRU order": ("dwm1001", {"il1.size": 256}),
    "LRU with constants": ("rp2350", {"il1.size": 256}),
    "random with a line buffer": ("cc2652", {"il1.size": 256}),
    "one LRU set with a line buffer": ("cc2652", {"il1.size": 256, "il1.ways": 32, "il1.replacement": "lru"}),
    "pseudo-LRU": ("stm32f407-discovery", {"il1.size": 256, "il1.ways": 16, "il1.replacement": "plru"}),
}


@pytest.mark.parametrize("classifies", [False, True])
@pytest.mark.parametrize("cache", FLASH_CACHES)
def test_code_that_outgrows_the_cache_of_a_flash(tmp_path, cache, classifies):
    core, settings = FLASH_CACHES[cache]
    # A loop that fits, one that does not, and pieces that are left out by chance.
    piece = "muls r6, r7; adds r6, r7; lsls r0, r6, #2; bmi 3f; ldr r1, =0x12345; .rept {}; adds r2, #1; .endr; 3:"
    body = "; ".join(piece.format(length) for length in (3, 60, 11, 90, 25))
    text = f"""{START}; movs r5, #200; 1: movs r3, #9; 2: adds r2, #1; subs r3, #1; bne 2b
        {body}; subs r5, #1; beq 4f; b 1b; 4: {EXIT}"""
    elf = programs.assemble(core, text, tmp_path)
    assert scripted(elf, core=core, settings=settings, classify_misses=classifies)["il1_misses"] > 1000


@pytest.mark.parametrize("ways", [16, 64])
@pytest.mark.parametrize("is_unified", [False, True])
def test_rows_of_misses_that_end_in_the_lines_of_their_last_turn(tmp_path, ways, is_unified):
    # A long loop turns up to eight times. By chance its tail then runs again, from within the cache's reach or beyond.
    row = ".rept {}; add.w r2, #1; .endr".format
    text = f"""{START}; movs r5, #250; 1: {DRAW}; lsrs r3, r6, #29; 2: {row(3 * ways)}
        5: {row(8)}; 6: {row(2 * ways - 14)}; subs r3, #1; bpl 2b
        {DRAW}; lsrs r0, r6, #30; mov r3, #0; beq 5b; cmp r0, #1; beq 6b; ldr r1, =0x12345
        subs r5, #1; bne 1b; {EXIT}"""
    settings = {"il1": {"size": 8 * ways, "ways": ways, "line": 8, "replacement": "lru"}}
    settings["board.flash"] = {"wait_states": 3, "line": 8, "unified_cache": is_unified}
    whole = scripted(programs.assemble("cortex-m4", text, tmp_path), core="cortex-m4", settings=settings)
    assert whole["il1_accesses"] * 0.8 < whole["il1_misses"] < whole["il1_accesses"] - 1000


@pytest.mark.parametrize("is_unified", [False, True])
@pytest.mark.parametrize("row", [17, 18, 20, 22])
def test_a_loop_leaves_its_lines_in_their_order_wherever_a_script_of_its_rounds_ends(tmp_path, is_unified, row):
    # A load goes to the flash or to RAM by chance. The row after the loop evicts only its oldest lines.
    load = "lsrs r0, r6, #31; ldr r0, [r4, r0, lsl #2]; ldr r0, [r0]"
    text = f"""{START}; ldr r4, =places; ldr r5, =9000; 1: {DRAW}; lsrs r3, r6, #30; adds r3, #1
        2: {DRAW}; {load}; subs r3, #1; beq 3f; .rept 6; add.w r2, #1; .endr; b 2b
        3: .rept {row}; add.w r2, #1; .endr; subs r5, #1; bne 1b; {EXIT}
        .align 2; table: .word 0; .data; places: .word table, places"""
    settings = {"il1": {"size": 128, "ways": 16, "line": 8, "replacement": "lru"}}
    settings["board.flash"] = {"wait_states": 3, "line": 8, "unified_cache": is_unified}
    whole = scripted(programs.assemble("cortex-m4", text, tmp_path), core="cortex-m4", settings=settings)
    assert 9000 < whole["il1_misses"] < whole["il1_accesses"] - 50_000


CACHES_OF_CONSTANTS = {
    "their own": ("stm32f407-discovery", {}),
    "their own, beside one that draws lots": (
        "nucleo-l4r5zi",
        {"il1.replacement": "random", "dl1.size": 32, "dl1.ways": 4},
    ),
    "direct": ("arduino-zero", {}),
    "LRU": ("rp2350", {"il1.size": 1024}),
    "with a buffer": ("cc2650", {"il1.size": 1024}),
}


@pytest.mark.parametrize("cache", CACHES_OF_CONSTANTS)
def test_constants_that_mostly_hit(tmp_path, cache):
    # Each look-up goes to one of four lines, but now and then to another page, or to RAM with the same low bits.
    core, settings = CACHES_OF_CONSTANTS[cache]
    draw = "muls r6, r7; adds r6, r7"
    place = f"{draw}; lsrs r0, r6, #27; lsls r0, #2; ldr r1, =places; ldr r1, [r1, r0]"
    offsets = "lsrs r0, r6, #29; lsls r0, #2; lsls r2, r6, #3; lsrs r2, #29; lsls r2, #2"
    look_up = f"{draw}; {offsets}; ldr r0, [r1, r0]; ldr r2, [r1, r2]"
    text = f"""{START}; ldr r5, =4000; 1: {place}; {look_up}; {look_up}; {look_up}; subs r5, #1; bne 1b; {EXIT}; .ltorg
        .balign 4096; table: .space 4 * 4096
        .data; .balign 4096; places: .rept 27; .word table; .endr
        .word table + 32, table + 64, table + 4096, table + 3 * 4096, places"""
    assert scripted(programs.assemble(core, text, tmp_path), core=core, settings=settings)["pages"] >= 5


def test_constants_that_hit_at_any_alignment_and_in_a_page_that_an_earlier_call_has_counted(tmp_path):
    before = """
    typedef volatile struct __attribute__((packed)) { uint32_t word; } unaligned;
    const char table[3 * 4096] __attribute__((aligned(4096))) = {1};
    WHOLE void look_up(int page, uint32_t state) {
        for (int n = 0; n < 50; n++) {
            state = state * 69069 + 1 + ((const unaligned *)(table + page + (state >> 29)))->word;
        }
        v += state;
    }
    WHOLE uint32_t glance(int page) { return *(const volatile uint32_t *)(table + page); }
    WHOLE void measured(int n) {
        look_up(0, n), look_up(4096, n);
        for (int i = 0; i < 99; i++) v += glance((i == 50) * (n >> 5) * 8192);
    }
    """
    body = "for (int n = 0; n < 60; n++) { v += glance(8192); measured(n); } leave()"
    elf = bare(tmp_path, body, before)
    measured = dataclasses.asdict(find_function(Functions(Elf(elf)), "measured", "bare", is_built_here=False))
    settings = {"dl1": {"size": 256, "ways": 16, "line": 16}, "board.flash": {"wait_states": 3, "shared_buffer": False}}
    assert scripted(elf, core="cortex-m4", settings=settings, functions=[measured])["dl1_misses"] < 60


@pytest.mark.parametrize("port", ["il1", "dl1"])
def test_a_constant_that_hits_just_before_an_interrupt_counts_once(tmp_path, port):
    before = "const int table[8] = {1}; int in_ram; const volatile int *const places[] = {table, &in_ram};"
    loads = "((const volatile int *)table)[state >> 29] + *places[state >> 28 & 1]"
    loop = f"for (int n = 0; n < 9000; n++) state = state * 69069 + 1 + ticks + {loads};"
    body = f"uint32_t state = 1; start_ticks(211); {loop} work(state % 1024); leave()"
    settings = {port: {"size": 1024, "ways": 2, "line": 8, "replacement": "fifo"}}
    settings["board.flash"] = {"wait_states": 3, "line": 8, "unified_cache": port == "il1"}
    assert scripted(bare(tmp_path, body, before), core="cortex-m4", settings=settings)[f"{port}_accesses"] > 9000 * 2


@pytest.mark.parametrize("core", ["sa1core", "sim-outorder", "cortex-m7", "cortex-m4"])
def test_each_page_is_counted_whichever_word_of_a_block_comes_to_it(tmp_path, core):
    # Every second page is reached only by the last word of a load or of a store.
    walk = "movs r5, #40; 1: {} r4, {{r0-r2}}; add r4, #8192; subs r5, #1; bne 1b"
    text = f"""ldr r4, =table + 4096 - 8; {walk.format("ldm")}; {walk.format("stm")}; {EXIT}
        .bss; .balign 4096; table: .space 81 * 8192"""
    assert scripted(programs.assemble(core, text, tmp_path), core=core)["pages"] >= 160


def test_a_long_store_counts_the_next_page_though_a_short_one_from_its_address_did_not(tmp_path):
    # This board's small lines make the JIT's blocks shorter than a store can be.
    short = "mov lr, #60; 2: stm r12, {r0, r1}; subs lr, #1; bne 2b"
    long = "mov lr, #60; 3: cmp lr, #1; moveq r8, r12; movne r8, r9; stm r8, {r0-r7, r9, r10}; subs lr, #1; bne 3b"
    text = f"""ldr r9, =table; mov r11, #8; 1: add r12, r9, #4096 - 32; {short}; {long}
        add r9, #8192; subs r11, #1; bne 1b; {EXIT}; .bss; .balign 4096; table: .space 65536"""
    board = "stm32f407-discovery"
    assert scripted(programs.assemble(board, text, tmp_path), core=board)["pages"] == 1 + 16


def test_the_order_of_hits_decides_the_class_of_a_miss(assemble):
    load = f"{DRAW}; lsr r0, r6, #{{}}; ldr r0, [r4, r0, lsl #5]"
    text = f"""{START}; ldr r4, =table; mov r5, #2048; 1: mov r3, #12; 2: {load.format(30)}; subs r3, #1; bne 2b
        {load.format(28)}; {load.format(28)}; {load.format(28)}; {load.format(28)}; {load.format(28)}; {load.format(28)}
        subs r5, #1; bne 1b; {EXIT}; .bss; .balign 512; table: .space 512"""
    settings = {"dl1": {"size": 256, "ways": 2, "line": 32, "replacement": "fifo"}}
    whole = scripted(assemble(text), settings=settings, classify_misses=True)
    assert whole["dl1_conflict"] > 500 and whole["dl1_capacity"] > 500


@pytest.mark.parametrize("ways, classifies", [(16, False), (4, False), (16, True)])
def test_hits_in_lru_order_run_up_to_an_interrupt_though_a_miss_may_come(tmp_path, ways, classifies):
    # The handler and the rarer case push lines out, so a path that mostly hits sometimes does not.
    step = "state = state * 69069 + 1 + ticks"
    rare = f"if (state >> 30 == 0) {{ {'; '.join([step] * 9)}; }}"
    body = (
        f"uint32_t state = 1; start_ticks(503); for (int n = 0; n < 30000; n++) {{ {step}; {rare} }} v = state; leave()"
    )
    settings = {"il1": {"size": 128, "ways": ways, "line": 8, "replacement": "lru"}}
    settings["board.flash"] = {"wait_states": 9, "line": 8}
    reply = ask_both(bare(tmp_path, body), core="cortex-m4", settings=settings, classify_misses=classifies)
    assert reply.whole["il1_misses"] > 5000 and reply.jit["interpreted"] < 40 * reply.whole["cycles"] / 503


@pytest.mark.parametrize("period, shares_buffer", [(211, False), (503, True)])
def test_a_load_that_is_slow_by_chance_does_not_run_into_an_interrupt(tmp_path, period, shares_buffer):
    before = "const int in_flash = 1; int in_ram; const volatile int *const places[] = {&in_flash, &in_ram};"
    loads = " + ".join(f"*places[state >> {bit} & 1]" for bit in range(28, 32))
    loop = f"for (int n = 0; n < 9000; n++) state = state * 69069 + 1 + ticks + {loads};"
    elf = bare(tmp_path, f"uint32_t state = 1; start_ticks({period}); {loop} work(state % 1024); leave()", before)
    settings = {"board.flash.wait_states": 9, "board.flash.shared_buffer": shares_buffer}
    assert scripted(elf, core="cortex-m4", settings=settings)["cycles"] > 9000 * 2 * 9
