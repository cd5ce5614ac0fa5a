"""One test for each timing rule in docs/reference/timing-m7.md."""

import pytest

from tests.support.engine import ask_both
from tests.support.programs import EXIT, assemble

M7 = "cortex-m7"
NEVER_TAKEN, PERFECT = {"predictor.kind": "not-taken"}, {"predictor.kind": "perfect"}

# Each stands between barriers, so that it begins a pair. Its count is in cycles, without them.
RULES = {
    "two in a cycle": ("eors r0, r1; eors r2, r3", 1),
    "but not three": ("eors r0, r1; eors r2, r3; nop", 2),
    "IT and a skipped instruction take their places": ("nop; it eq; eoreq r0, r1", 2),
    "a late result": ("eors r0, r1; eors r2, r0", 2),
    "flags": ("adds r0, r1; adcs r2, r3", 2),
    "one store": ("str r0, [r5]; str r0, [r5, #4]", 2),
    "a store beside a load, with its value": ("ldrb r0, [r4]; str r0, [r5]", 1),
    "one multiply": ("mul r0, r1, r2; umull r7, r8, r1, r2", 2),
    "a multiply in either place": ("nop; mul r0, r1, r2; mul r7, r1, r2; nop", 2),
    "no multiply beside a store": ("mul r0, r1, r2; str r1, [r5]", 2),
    "one shifted operand or constant": ("eor r0, r1, r2, ror #3; eor r7, r1, #0x1fc0", 2),
    "a pattern of bytes is not shifted": ("eor r0, r1, r2, ror #3; eor r7, r1, #0x1b1b1b1b", 1),
    "a shift after a shifted operand": ("eor r0, r1, r2, ror #3; lsls r7, r1, #2", 1),
    "but not before it": ("lsls r7, r1, #2; eor r0, r1, r2, ror #3", 2),
    "a bit-field takes the shifter": ("ubfx r0, r1, #1, #3; eor r7, r1, r2, ror #3", 2),
    "DSP comes first": ("uadd8 r0, r1, r2; nop", 1),
    "and never second": ("nop; uxtb r0, r1; nop; clz r0, r1", 3),
    "an early sum": ("adds r0, #1; eors r2, r0", 1),
    "only as the first": ("nop; adds r0, r4, #4; ldr r2, [r0]", 1 + 2),
    "a shift is early in either place": ("nop; lsls r0, r4, #0; lsls r7, r3, #1; lsls r0, r3, #1; ldr r2, [r4, r0]", 3),
    "MOVW and MOVT": ("movw r0, #1; movt r0, #2", 1),
    "a shifted operand is needed sooner": ("eors r0, r1; eor r2, r2, r0, ror #3", 1 + 2),
    "as is a bit-field": ("eors r0, r1; ubfx r2, r0, #1, #3", 1 + 2),
    "REV is early": ("rev r0, r1; eors r2, r0", 1),
    "but not for the shifter": ("rev r0, r1; eor r2, r2, r0, ror #3", 1 + 2),
    "saturation": ("qadd r0, r1, r2; eors r2, r0", 1 + 2),
    "a moved base": ("ldr r0, [r4], #4; ldr r2, [r4], #-4", 2),
    "a word": ("ldr r0, [r4]; eors r2, r0", 1 + 1),
    "a word into a multiply": ("ldr r0, [r4]; mul r2, r0, r1", 1 + 2),
    "a word beside a shifted operand": ("ldr r0, [r4]; eor r2, r0, r1, ror #3", 1 + 2),
    "a word as a base": ("ldr r0, [r4]; ldr r2, [r0]", 1 + 2),
    "a word as an index": ("ldr r0, [r4]; ldr r2, [r3, r0]", 1 + 3),
    "a byte": ("ldrb r0, [r4]; eors r2, r0", 1 + 2),
    "a halfword into the shifter": ("ldrh r0, [r4]; eor r2, r2, r0, ror #3", 1 + 3),
    "a product": ("mul r0, r1, r2; eors r7, r0", 1 + 2),
    "a product as an addend": ("umaal r0, r7, r1, r2; umaal r0, r7, r1, r2", 1 + 1),
    "a product as an address": ("mul r0, r4, r1; ldr r2, [r0]", 1 + 4),
    "loads from two banks": ("ldr r0, [r4]; ldr r2, [r5, #4]; ldr r0, [r4]; ldr r2, [r4, #12]", 2),
    "loads from one bank": ("ldr r0, [r4]; ldr r2, [r5, #8]", 2),
    "and by one base": ("ldr r0, [r4]; ldr r2, [r4, #8]", 2),
    "an unaligned load": ("ldr r0, [r4, #1]; nop", 1 + 3),
    "as the second": ("nop; ldr r0, [r4, #1]", 1 + 4),
    "blocks go alone": ("nop; ldm r4, {r0, r2, r7}; nop; ldrd r0, r2, [r4]", 1 + 2 + 1 + 1),
    "an even store on 8 bytes": ("strd r0, r2, [r5]", 1),
    "and off them": ("strd r0, r2, [r5, #4]", 1 + 1),
    "a divide by a larger number": ("udiv r0, r1, r4", 3),
    "a divide with 2 digits of four bits": ("movs r0, #255; udiv r0, r0, r1", 1 + 3 + 2 * 2),
    "MRS": ("mrs r0, primask; nop; msr primask, r3", 3),
    "ISB": ("isb", 1 + 6),
    "one branch": ("beq 1f; beq 1f; 1:", 2),
    "one floating-point sum in a cycle": ("vadd.f32 s0, s1, s2; vmul.f32 s3, s1, s2", 2),
    "its result": ("vadd.f32 s0, s1, s2; vmul.f32 s3, s0, s2", 1 + 3),
    "into a store": ("vadd.f32 s0, s1, s2; vstr s0, [r5]", 1 + 1),
    "two floating-point loads": ("vldr s0, [r4]; vldr s1, [r4, #4]; vmul.f32 s3, s0, s1", 1 + 1),
    "a fused product": ("vfma.f32 s0, s1, s2; vmul.f32 s3, s0, s2", 1 + 5),
    "a chained one": ("vmla.f32 s0, s1, s2; vmul.f32 s3, s0, s2", 1 + 6),
    "as an addend": ("vfma.f32 s0, s1, s2; vfma.f32 s0, s1, s2; nop; nop", 1 + 3 + 1),
    "it holds the adder": ("vfma.f32 s0, s1, s2; vadd.f32 s3, s1, s2", 1 + 4),
    "and takes no load beside it": ("vfma.f32 s0, s1, s2; vldr s3, [r4]; nop; nop", 3),
    "moves": ("vmov s0, r1; vmov r0, s0; vmov r0, r2, d1", 1 + 3 + 1),
    "VDIV and VSQRT": ("vdiv.f32 s0, s1, s2; nop; vsqrt.f32 s3, s1", 16 + 14),
    "double precision": ("vadd.f64 d0, d1, d2; vmul.f64 d3, d1, d2; vdiv.f64 d4, d1, d2; nop", 2 + 5 + 30),
    "a fused double": ("vfma.f64 d0, d1, d2; nop; nop", 7 + 1),
    "a double's result": ("vadd.f64 d0, d1, d2; vadd.f64 d3, d0, d2", 2 + 2 + 2),
}


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_of_the_m7(cost, rule):
    code, cycles = RULES[rule]
    assert cost(M7, f".fpu fpv5-d16; {code}; dmb") == cycles + 1


@pytest.mark.parametrize(
    ("code", "cycles"),
    [("strb r0, [r5]", 4), ("strb r0, [r5]; strb r0, [r5, #4]", 2 + 2), ("str r0, [r5, #1]", 4), ("str r0, [r5]", 1)],
)
def test_a_run_of_stores_of_parts_of_words_fills_the_buffer(cost, code, cycles):
    assert cost(M7, code) == cycles


@pytest.mark.parametrize(
    ("code", "settings", "cycles"),
    [
        ("nop; bne 1f; 1:", PERFECT, 1),
        ("nop; beq 1f; 1:", NEVER_TAKEN, 1),
        ("nop; bne 1f; 1:", NEVER_TAKEN, 1 + 6),
        ("cmp r3, #1; bne 1f; 1:", NEVER_TAKEN, 1 + 8),
        ("nop; bne 1f; 1:", {}, 1),
        ("adr r0, 1f + 1; dmb; dmb; bx r0; nop; 1:", NEVER_TAKEN, 4 + 8),
        ("adr r0, 1f + 1; dmb; dmb; bx r0; nop; 1:", PERFECT, 1 + 2),
        ("tbb [pc, r3]; .byte 2, 2; nop", PERFECT, 2),
        ("bl leaf; dmb", NEVER_TAKEN, 2 + 1),
    ],
)
def test_a_branch_on_the_m7(cost, code, settings, cycles):
    assert cost(M7, code, settings) == cycles


def test_a_cycle_fetches_one_block_of_code(cost):
    assert cost(M7, "b.w 1f; .space 4; 1:", offset=6) == 2


def whole(tmp_path, code, settings=None, core=M7):
    text = f"{code}; {EXIT}; .ltorg; .data; .balign 32; ram: .space 65536"
    return ask_both(assemble(core, text, tmp_path), core=core, settings=settings).whole


@pytest.mark.parametrize(("turns", "wrong_exits"), [(9, 2), (31, 2), (40, 50)])
def test_a_short_loops_end_is_foreseen_from_its_third_run(tmp_path, turns, wrong_exits):
    counts = whole(tmp_path, f"movs r1, #50; 1: movs r0, #{turns}; 2: subs r0, #1; bne 2b; subs r1, #1; bne 1b")
    # Each loop is unknown at first, and the outer one ends once.
    assert counts["mispredictions"] == 2 + 1 + wrong_exits


def lines(count):
    return f"ldr r0, =ram; movw r1, #{count}; .balign 8; 1: ldr r2, [r0], #32; subs r1, #1; bne 1b"


@pytest.mark.parametrize(
    ("settings", "cycles", "cached"),
    [({}, 6 + 3 - 1, 1), ({"dl1": None}, 6 - 1, None), ({"pipeline.builtin.dtcm": "64KiB"}, 0, 0)],
)
def test_a_load_waits_for_its_line_unless_it_is_tightly_coupled(tmp_path, settings, cycles, cached):
    few, many = (whole(tmp_path, lines(count), settings) for count in (100, 300))
    assert many["cycles"] - few["cycles"] == 200 * (1.5 + cycles)
    for counter in ("dl1_accesses", "dl1_misses"):
        assert cached is None or many[counter] - few[counter] == 200 * cached


def test_ram_among_the_devices_is_never_cached(tmp_path):
    def run(count):
        loop = f"ldr r0, =far; movw r1, #{count}; .balign 8; 1: ldr r2, [r0]; subs r1, #1; bne 1b"
        text = f'{loop}; {EXIT}; .ltorg; .section .far, "aw"; far: .word 0'
        return ask_both(assemble(M7, text, tmp_path, flags=["-Wl,--section-start=.far=0xa0000000"]), core=M7).whole

    few, many = run(100), run(300)
    assert many["cycles"] - few["cycles"] == 200 * (1.5 + 6 - 1)
    assert many["dl1_accesses"] == few["dl1_accesses"]


@pytest.mark.parametrize(
    ("settings", "wait"),
    [
        ({}, 6 + 3 - 1),
        ({"board.flash.wait_states": 3, "pipeline.builtin.bus_divider": 2}, 6 + 3 + 3 * 2 - 1),
        ({"pipeline.builtin.itcm": "1MiB"}, 0),
    ],
)
def test_new_code_waits_for_its_line(tmp_path, settings, wait):
    few, many = (whole(tmp_path, f".rept {8 * count}; nop.w; .endr", settings)["cycles"] for count in (10, 30))
    assert many - few == 20 * (4 + wait)


def test_stores_that_miss_wait_only_for_a_free_line_fill(tmp_path):
    few, many = (whole(tmp_path, lines(count).replace("ldr r2", "str r2"))["cycles"] for count in (100, 300))
    assert many - few == 200 * (6 + 3) / 2


def test_with_no_il1_code_comes_in_bursts_of_32_bytes(tmp_path):
    few, many = (whole(tmp_path, f".rept {8 * count}; nop.w; .endr", {"il1": None})["cycles"] for count in (10, 30))
    assert many - few == 20 * (4 + 6 + 3 - 1)


def test_random_replacement_fills_the_empty_ways_first(tmp_path):
    counts = whole(tmp_path, f"movs r3, #3; 2: {lines(384)}; subs r3, #1; bne 2b")
    assert counts["dl1_misses"] == 384 + 1  # three ways of each set once, and the literal


def test_a_computed_branch_is_foreseen_once_it_has_gone_to_its_target(tmp_path):
    counts = whole(tmp_path, "movs r1, #50; 1: adr.w r0, 2f + 1; bx r0; 2: subs r1, #1; bne 1b")
    assert counts["mispredictions"] == 1 + 2  # the loop is unknown at first, and ends once
