"""Every machine that sim-outorder describes runs built in, and counts what that program counts."""

import dataclasses
import random

import pytest

import armcycles
from armcycles import UsageError
from armcycles.base.elf.functions import Functions
from armcycles.base.elf.reader import Elf
from armcycles.build.programs import build_kernel, build_source
from armcycles.model.core import load_core
from armcycles.model.kernel import find_kernel
from armcycles.running.measured_function import find_function
from armcycles.sim import external_adapter
from tests.sim.engine.random_machines import random_machine
from tests.sim.engine.random_programs import random_program
from tests.sim.engine.recorded_counts import counts_of, read_rows
from tests.sim.engine.recorded_machines import COUNTS, KERNELS, SMALL, TOUCHY, elf_of, machine_of
from tests.support.engine import DATA, ask, ask_both
from tests.support.paths import EXAMPLES
from tests.support.programs import EXIT

CORE = "sim-outorder"
IL2 = {"size": "64KiB", "ways": 4, "line": 64, "latency": 5}
CLASSES = ("compulsory", "capacity", "conflict")


def beyond_tolerance(ours, row):
    """The counters that differ by over 0.1% from sim-outorder's, which counts a system call in its own way."""
    theirs = counts_of(row)
    del theirs["instructions"]
    theirs["micro_operations"] += 1
    return {name: (ours[name], count) for name, count in theirs.items() if abs(ours[name] - count) > count / 1000}


@pytest.mark.parametrize("row", read_rows(COUNTS), ids=lambda row: f"{row['program']}-{row['machine']}")
def test_the_counts_are_sim_outorders(row, tmp_path, request):
    program = row["program"]
    if program not in (*SMALL, *TOUCHY, *KERNELS):
        request.getfixturevalue("shared")
    ours = ask(elf_of(program, tmp_path), core=machine_of(program, row["machine"], tmp_path)).whole
    assert beyond_tolerance(ours, row) == {}
    assert [name for name, count in row.items() if not count and ours[name] is not None] in ([], ["mispredictions"])


@pytest.mark.parametrize(
    "settings",
    [{"pipeline.builtin.wrong_path_dispatch": False}, {"pipeline.builtin.window": 32}, {"predictor.kind": "two-level"}],
)
def test_the_comparison_notices_another_machine(tmp_path, settings):
    row = next(row for row in read_rows(COUNTS) if (row["program"], row["machine"]) == ("sieve", "0"))
    assert beyond_tolerance(ask(elf_of("sieve", tmp_path), core=CORE, settings=settings).whole, row)


def beyond_sim_outorder(seed, core):
    """Settings that only the built-in simulator has, which must work on these machines too."""
    choose = random.Random(seed).choice
    switches = ["stray_accesses", "store_forwarding", "wrong_path_fetch", "static_prediction_has_no_target"]
    settings = {f"pipeline.builtin.{name}": choose([False, True, True]) for name in switches}
    settings |= {
        "pipeline.builtin.store_backlog": choose([None, 2]),
        "pipeline.builtin.multiply_latency": choose([1, 4]),
    }
    replacement = choose(["plru", "lru", core.values["dl1"]["replacement"]])
    return settings | {"dl1.replacement": replacement, "dl1.prefetch": choose([False, True])}


@pytest.mark.parametrize("seed", range(32))
def test_the_jit_equals_the_interpreter(assemble, tmp_path, seed):
    elf = assemble(random_program(seed, groups=[4, 20][seed % 2], rounds=[200, 40][seed % 2]))
    machine = random_machine(seed, tmp_path, small=seed % 4 > 0)
    settings = beyond_sim_outorder(seed, load_core(machine)) if seed % 3 == 1 else {}
    reply = ask_both(elf, core=machine, settings=settings, classify_misses=seed % 5 == 0, warm=seed % 7 == 3)
    assert reply.jit["interpreted"] < reply.whole["instructions"] / 4


@pytest.mark.parametrize("without", ["native-code", "memo", "scripts", "dead-flags"])
def test_with_an_optimisation_turned_off(assemble, monkeypatch, without):
    monkeypatch.setenv("ARMCYCLES_JIT_WITHOUT", f"patience,{without}")
    assert ask_both(assemble(random_program(5, groups=10, rounds=40)), core=CORE).whole["mispredictions"]


@pytest.mark.parametrize("apart", [5, 23])
def test_lru_keeps_its_order_among_lines_whose_low_address_bits_are_alike(assemble, apart):
    # Twelve lines, drawn at random, for eight ways. At 2^23 bytes apart, pairs of them share a hint and a stamp.
    draw = "mla r6, r7, r6, r7; mov r0, r6, lsr #29; cmp r0, #6; subhs r0, #6; and r1, r6, #1 << 20; lsr r1, #20"
    code = f"""ldr r4, =far; ldr r7, =69069; mov r6, #1; mov r5, #4096
        1: {draw}; add r0, r4, r0, lsl #6; ldr r0, [r0, r1, lsl #{apart}]; subs r5, #1; bne 1b; {EXIT}
        .bss; .balign 64; far: .space {(1 << apart) + 512}"""
    settings = {"dl1": {"size": 64, "ways": 8, "line": 8, "replacement": "lru"}}
    assert 4096 / 8 < ask_both(assemble(code), core=CORE, settings=settings).whole["dl1_misses"] < 4096 / 2


@pytest.mark.parametrize("shared", ["dl1", "l2"])
def test_lru_keeps_its_order_among_code_and_data_in_one_cache(assemble, shared):
    # Two loops that only hit, and then 0 to 7 new lines, which evict as many of the oldest.
    loop = "mov r3, #400; .balign 32; 2: ldr r0, [r4, #{}]; .rept 9; nop; .endr; subs r3, #1; bne 2b"
    hits = f"{loop.format(0)}; {loop.format(32)}"
    misses = "mla r6, r7, r6, r7; movs r3, r6, lsr #29; 3: ldrne r0, [r8], #32; subsne r3, #1; bne 3b"
    code = f"""ldr r4, ={DATA}; add r8, r4, #256; ldr r7, =69069; mov r6, #1; mov r5, #256
        1: {hits}; {misses}; subs r5, #1; bne 1b; {EXIT}; .data; .space 65536"""
    cache = {"size": 256, "ways": 8, "line": 32, "replacement": "lru"}
    counts = ask_both(assemble(code), core=CORE, settings={shared: cache, "fetch_through": shared}).whole
    assert 256 * 3 < counts[f"{shared}_misses"] < 256 * 16


def test_on_thumb_code():
    core = load_core(CORE, {"architecture": "armv4t", "cflags": "-mcpu=arm7tdmi -mthumb"})
    elf = build_source(EXAMPLES / "crc.c", core).elf
    assert ask_both(elf, core=CORE, settings={"architecture": "armv4t"}).whole["mispredictions"]


def test_on_the_calls_of_one_function():
    elf = build_kernel(find_kernel("mqq-160"), load_core(CORE)).elf
    measured = find_function(Functions(Elf(elf)), "mqq_divide_left", "mqq-160", is_built_here=False)
    reply = ask_both(elf, core=CORE, functions=[dataclasses.asdict(measured)], ignores_marks=True)
    function, whole = reply.answer["operations"]
    assert 0 < function["cycles"] < whole["cycles"] / 4


@pytest.fixture
def loop(assemble):
    def run(body, rounds=256, settings=None, **request):
        code = f"ldr r4, ={DATA}; mov r5, #{rounds}; 1: {body}; subs r5, #1; bne 1b; {EXIT}; .data; .space 65536"
        return ask_both(assemble(code), core=CORE, settings=settings, **request).whole

    return run


def test_out_of_order_issue_overlaps_misses_that_issue_in_order_waits_for(loop):
    body = "ldr r0, [r4], #64; add r1, r1, r0"
    cycles = [loop(body, settings={"pipeline.builtin.out_of_order": each})["cycles"] for each in (False, True)]
    assert cycles[0] > 256 * 32 and cycles[1] < cycles[0] / 3


@pytest.mark.parametrize(("kind", "most"), [("two-level", 12), ("combined", 20), ("perfect", 0)])
def test_a_history_learns_a_branch_that_goes_each_way_by_turns(loop, kind, most):
    body = "tst r5, #1; beq 2f; nop; 2: .rept 32; nop; .endr"  # each round is trained before the next is fetched
    assert loop(body)["mispredictions"] >= 128
    assert loop(body, settings={"predictor.kind": kind})["mispredictions"] <= most


def test_a_wrong_path_loads_from_where_memory_pointed_at_its_branch(loop):
    # Each round moves a pointer on by a line, and jumps over a load through it, while the branch waits for a product.
    body = "add r6, r6, #32; add r0, r4, r6; str r0, [r4]; muls r1, r0, r5; bne 2f; ldr r2, [r4]; ldr r2, [r2]; 2:"
    settings = {"predictor.kind": "not-taken", "pipeline.builtin.multiply_latency": 12}
    assert loop(body, settings=settings)["dl1_misses"] == 256  # in the first round, fetching is late
    assert loop(body, settings=settings | {"pipeline.builtin.wrong_path_dispatch": False})["dl1_misses"] == 1


@pytest.mark.parametrize(("constants", "has_faults", "misses"), [(1, True, 63), (0, True, 0), (1, False, 0)])
def test_sim_outorder_lets_a_wrong_path_load_from_between_sections_of_data(assemble, constants, has_faults, misses):
    # Each round jumps over a load from a new page, which lies between the constants and the variables.
    body = "add r6, r6, #4096; muls r1, r6, r5; bne 2f; ldr r2, [r6]; 2: subs r5, #1; bne 1b"
    data = f".section .rodata; .fill {constants}, 4; .data; .word 0"
    elf = assemble(f"mov r6, #0x20000; mov r5, #63; b 1f; .balign 32; 1: {body}; {EXIT}; {data}")
    settings = {"predictor.kind": "not-taken", "pipeline.builtin.stray_accesses": has_faults}
    assert ask_both(elf, core=CORE, settings=settings).whole["dtlb_misses"] == misses


@pytest.mark.parametrize(("low_bits", "misses"), [(0, 2), (1, 1)])
def test_sim_outorder_takes_a_target_that_a_wrong_path_loads_for_the_pc(assemble, low_bits, misses):
    # So the next literal is the second word of the data, and points to another page. Unaligned, it reads as 0.
    wrong = "ldr pc, [r4]; ldr r2, [pc, #-4]; ldr r2, [r2]"
    body = f"ldr r1, [r4, r5, lsl #7]; cmp r1, r1; beq 2f; {wrong}; 2: subs r5, #1; bne 1b"
    data = f".data; .word {DATA + low_bits}, {DATA + 8192}; .space 16384"
    elf = assemble(f"mov r4, #{DATA}; mov r5, #9; 1: {body}; {EXIT}; {data}")
    assert ask_both(elf, core=CORE, settings={"predictor.kind": "not-taken"}).whole["dtlb_misses"] == misses


def test_a_unified_level_1_counts_the_fetches_too(loop):
    split, unified = (loop("ldr r0, [r4]", settings={"fetch_through": first}) for first in ("il1", "dl1"))
    assert unified["il1_accesses"] is None
    for event in ("accesses", "misses"):
        assert unified[f"dl1_{event}"] == split[f"dl1_{event}"] + split[f"il1_{event}"]


def test_an_il2_is_counted_and_classified_with_l2_and_stays_warm(loop):
    cold, warm = (
        loop(".rept 512; nop; .endr", 4, {"il1.size": 256, "il2": IL2}, classify_misses=True, warm=each)
        for each in (False, True)
    )
    assert cold["l2_accesses"] == cold["il1_misses"] + cold["dl1_misses"]
    assert cold["l2_misses"] == sum(cold[f"l2_{name}"] for name in CLASSES) > 2048 / 64
    assert warm["l2_misses"] == 0 < warm["l2_accesses"]


def test_a_profile_holds_every_cycle(tmp_path):
    elf = elf_of("sieve", tmp_path)
    whole = ask_both(elf, core=CORE, settings={"pipeline.builtin.window": 512}, profile={}).whole
    assert sum(sum(place[3:]) for place in whole["profile"]["by_instruction"]) == whole["cycles"]


def test_a_sweep_takes_the_settings_and_lists_what_cannot_be(tmp_path):
    grid = {
        "fetch_through": ["il1", "dl1"],
        "predictor.kind": ["bimodal", "combined"],
        "l2.write_through": [False, True],
    }
    frame = armcycles.sweep(elf_of("sieve", tmp_path), CORE, settings=grid)
    assert frame["cycles"].nunique() == len(frame) == 4
    assert "l2.write_through: only the dl1" in str(frame.attrs["left_out"])
    with pytest.raises(UsageError, match=r"predictor\.patterns would change nothing"):
        armcycles.sweep(elf_of("sieve", tmp_path), CORE, settings={"predictor.patterns": [16, 64]})


@pytest.mark.parametrize(
    "settings",
    [{"fetch_through": "dl1"}, {"il2": IL2}, {"predictor.kind": "two-level"}, {"predictor.update": "decode"}],
    ids=lambda settings: next(iter(settings)),
)
def test_gem5_refuses_them_by_name(settings):
    with pytest.raises(UsageError, match=f"gem5: {next(iter(settings))} is"):
        external_adapter("gem5").check_core(load_core("sa1core", settings))
