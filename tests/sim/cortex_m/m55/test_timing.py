"""One test for each timing rule in docs/reference/timing-m55.md."""

import pytest

from tests.support.engine import ask_both
from tests.support.programs import EXIT, assemble

M55 = "cortex-m55"
# A 32-bit opcode that does nothing, and that nothing pairs with.
GAP = "mov.w r7, r7"
# One that cannot overlap a vector either, so that copies in a row do not meet.
END = "dmb"
LOOP = "movw r0, #{}; dls lr, r0; 1: {}; le lr, 1b"

SCALAR = {
    "ALU": ("adds r0, r1; eor.w r0, r0, r2; add r0, r0, #0x1fc0", 3),
    "shifts, bit-fields and selects": ("ror r0, r0, #9; lsl r0, r0, r1; ubfx r0, r0, #3, #9; csel r0, r0, r1, ne", 4),
    "a shifted operand's result is late": ("eor r0, r1, r2, lsl #1; adds r0, #1", 2 + 1),
    "and so are its flags": (f"adds r0, r1, r2, ror #8; adc r7, r7, #0; cmp r1, r2, ror #8; {GAP}", 3 + 2),
    "but not in a sum with LSL 1 to 4": ("add r0, r0, r2, lsl #4; sub r0, r0, r2, lsl #5", 1 + 2),
    "SIMD, saturation and packing are late": ("uadd8 r0, r0, r1; ssat r0, #9, r0; pkhbt r0, r0, r1", 3 * 2),
    "a product is late": ("muls r0, r1", 2),
    "but not as the next addend": ("mla r0, r1, r2, r0; umaal r0, r7, r1, r2; smlabb r0, r1, r2, r7", 3),
    "a long shift is late": ("lsll r0, r1, #3", 2),
    "a narrow or a register sum into SP": ("sub sp, #8; add sp, r3; addw sp, sp, #8", 2 + 2 + 1),
    "CLRM": (f"clrm {{r0-r2}}; {GAP}", 2 + 1),
    "a load is late": ("ldr r0, [r4]; eor.w r0, r0, r1", 2 + 1),
    "but not as a store's data": ("ldr r0, [r4]; str r0, [r5]; mul r0, r1, r2; str r0, [r5]", 4),
    "LDRD and STRD": ("ldrd r0, r1, [r4, #4]; strd r0, r1, [r5]", 2),
    "LDM and STM": ("push {r0-r3, r7}; pop {r0-r3, r7}", 3 + 3),
    "only their last two registers are late": (
        "ldm r4, {r0-r3}; eor.w r7, r1; ldm r4, {r0-r3}; eor.w r7, r2",
        3 + 4,
    ),
    "unaligned data": ("ldr.w r0, [r4, #2]; strh.w r1, [r5, #1]", 2 + 2),
    "a literal takes a turn from the prefetcher": (f"ldr.w r0, [pc, #0]; {GAP}", 2 + 1),
    "which short opcodes make up for": ("ldr r0, [pc, #0]; eors r7, r1; eors r7, r1; eors r7, r1", 4),
    "special registers and barriers": ("mrs r0, primask; msr primask, r0; dsb; isb", 3 + 4),
    "a pair": ("eors r0, r1; adds r2, #1; ldr r7, [r4]; mov r8, r1; muls r3, r1; uxtb r2, r2", 3),
    "of 16-bit opcodes only": ("eor.w r0, r1; adds r2, #1; add.w r7, #1; nop", 4),
    "whose second has no two registers": ("eors r0, r1; adds r2, r1", 2),
    "and needs nothing of the first": (f"eors r0, r1; adds r0, #1; {GAP}", 3),
    "CMN, PUSH and POP go alone": (f"cmn r0, r1; nop; {GAP}; push {{r0}}; nop; {GAP}; pop {{r0}}; nop; {GAP}", 9),
    "IT pairs with the comparison": (f"cmp r3, #1; it ne; addne.w r0, #1; {GAP}", 3),
    "a skipped instruction": ("cmp r3, #1; itt eq; ldmeq r4, {r0-r2}; muleq r0, r0, r1", 1 + 2),
    "a branch that is not taken": (f"{GAP}; beq.w 1f; 1: cmp r3, #1; beq 1f; 1:", 2 + 1),
    "a taken one": ("b.w 1f; 1:", 2),
    "as the second of a pair": ("mov r0, r1; bne 1f; 1:", 2),
    "and with its own comparison": ("cmp r3, #1; bne 1f; 1:", 3),
    "a 32-bit target off a word boundary": (f"{GAP}; b 1f; 1: {GAP}; eors r0, r1", 1 + 2 + 1 + 1 + 1),
    "CBZ": ("eors r0, r1; cbz r3, 1f; nop; nop; 1:", 1 + 3),
    "BL and BX LR": (f"bl 3f; b.w 1f; 3: {GAP}; bx lr; .balign 4; 1:", 2 + 1 + 2 + 2),
    "BX LR straight after a write of LR": ("adr.w lr, 1f + 1; bx lr; nop; 1:", 1 + 3),
    "MOV PC": ("adr.w r0, 1f; mov pc, r0; nop; 1:", 1 + 4),
    "BF, LCTP and a WLS that enters": ("bf 3f, 1f; lctp; 3: wls lr, r1, 1f; nop.w; 1:", 4),
    "BX with another register": ("adr.w r0, 1f + 1; bx r0; nop; 1:", 1 + 3),
    "a load of the PC": ("adr.w r0, 1f + 1; push {r0}; pop {pc}; 1:", 1 + 1 + 4),
    "TBB": (f"tbb [pc, r3]; .byte 2, 0, 0, 0; {GAP}", 5 + 1),
    "WLS that skips its loop": ("wls lr, r3, 1f; nop.w; 1:", 3),
    "LE costs 3, then nothing, and 1 at the end": (LOOP.format(10, GAP), 2 + 10 + 3 + 1),
    "a loop off a word boundary needs a word more": (
        f"eors r7, r1; {LOOP.format(10, GAP)}; eors r7, r1",
        4 + 10 + 3 + 1 + 9,
    ),
}

FLOAT = {
    "arithmetic is late": ("vadd.f32 s0, s0, s1; vfma.f32 s0, s1, s2", 2 + 2),
    "and pipelined": ("vmul.f32 s0, s1, s2; vadd.f16 s3, s4, s5", 2),
    "VMLA": ("vmla.f32 s0, s1, s2; vmla.f32 s3, s1, s2", 3 + 3),
    "VDIV": ("vmov.f16 s1, #3.0; vdiv.f16 s0, s1, s1; vmov.f32 s1, #-3.0; vdiv.f32 s0, s1, s1", 1 + 8 + 1 + 15),
    "VSQRT": ("vmov.f64 d3, #3.0; vsqrt.f64 d2, d3", 1 + 29),
    "of a zero, an infinity or less than 0": (
        "vmov.f32 s1, #-3.0; vdiv.f32 s0, s1, s2; vsqrt.f32 s3, s1; vdiv.f32 s4, s1, s0",
        1 + 3 * 5,
    ),
    "double precision": ("vadd.f64 d0, d0, d1; vmul.f64 d0, d0, d1; vfma.f64 d0, d0, d1; vmla.f64 d0, d0, d1", 96),
    "which also holds up what does not need it": ("vadd.f64 d0, d1, d1; vmul.f64 d2, d1, d1", 15 + 21),
    "conversions and signs are late": ("vcvt.s32.f32 s0, s0; vneg.f32 s0, s0", 2 + 2),
    "a comparison is not": ("vcmp.f32 s0, s1; vmrs APSR_nzcv, fpscr", 2),
    "VSCCLRM": ("vscclrm {s0-s7, vpr}", 4 + 1),
    "a copy is not late": ("vmov.f32 s0, s1; vmov.f32 s1, s0", 2),
    "VLDR is, but not into a store": ("vldr s0, [r4]; vstr s0, [r5]; vldr d1, [r4]; vmov.f64 d2, d1", 2 + 3),
    "VPUSH and VPOP": ("vpush {d0-d3}; vpop {d0-d3}", 9 + 9),
    "VMOV is late both ways": ("vmov s0, s1, r0, r1; vmov r0, r1, s0, s1", 2 + 2),
}

ADD, MULTIPLY, LOAD = "vadd.i32 q0, q6, q7", "vmul.i32 q1, q6, q7", "vldrw.u32 q2, [r4]"
STORE = "vstrw.32 q3, [r5]"
# Lanes 0, 4, 8 and 12 in q5, and 0, 16, 32 and 48 in q4.
OFFSETS = f"movs.w r0, #0; vidup.u32 q5, r0, #4; {END}; vshl.i32 q4, q5, #2; {END}; {END}; {END}; {END}"
VECTOR = {
    "each unit takes two ticks": (f"{ADD}; {ADD}; {END}; {MULTIPLY}; {MULTIPLY}; {END}; {LOAD}; {LOAD}; {END}", 3 * 5),
    "and overlaps the others": (f"{LOAD}; {ADD}; {MULTIPLY}", 3),
    "a sum and a load can be used at once": (f"{LOAD}; vadd.i32 q0, q2, q2; vmul.i32 q1, q0, q0", 3),
    "a product a cycle later": (f"{MULTIPLY}; vadd.i32 q0, q1, q1", 2 + 1),
    "but by a store at once": (f"{MULTIPLY}; vstrw.32 q1, [r5]", 2),
    "a rounding shift is late": ("vrshr.s32 q0, q6, #3; vmul.i32 q1, q0, q0", 2 + 1),
    "and so is VADC": ("vadc.i32 q0, q6, q7; vmul.i32 q1, q0, q0", 2 + 1),
    "VSHLC gives its carry late": ("vshlc q0, r0, #1; add.w r0, #1", 2 + 1),
    # VCVTB.F16.F32 q0, q6, which some assemblers encode wrongly.
    "VCVT to half precision takes longer": (".inst.w 0xee3f0e0d; vadd.i32 q1, q0, q0", 3 + 1),
    "VMAXNMV goes lane by lane": (f"vmaxnmv.f16 r0, q6; {END}", 4 + 1),
    "scalar floating point overlaps only to move": (f"{ADD}; vneg.f32 s8, s9; {ADD}; vmov r0, s12", 3 + 2),
    "narrowing is later": ("vmovnb.i32 q0, q6; vmul.i32 q1, q0, q0", 3 + 1),
    "floating point shares the multiplier": (f"vadd.f32 q3, q6, q7; {MULTIPLY}", 2 + 2),
    "a sum over lanes": ("vaddv.u32 r0, q6; add.w r0, #1", 3 + 1),
    "and into its own accumulator": ("vmlava.u32 r0, q6, q7", 2),
    "VMAXV goes lane by lane": (f"vmaxv.u8 r0, q6; {END}", 8 + 1),
    "VABAV": (f"vabav.u8 r0, q6, q7; {END}", 4 + 1),
    "late results share a way to the core": (f"vaddv.u32 r0, q6; vidup.u32 q0, r2, #1; {END}", 2 + 2 + 1),
    "a predicate's instructions take a tick": (f"vctp.32 r1; vpst; vaddt.i32 q0, q6, q7; {MULTIPLY}", 4),
    "a floating-point VPT keeps the integer unit": (f"vpt.f32 eq, q6, q7; vaddt.i32 q0, q6, q7; {END}", 2 + 2 + 1),
    "an integer one does not": (f"vpt.i32 eq, q6, q7; vaddt.i32 q0, q6, q7; {END}", 1 + 2 + 1),
    "a lane of the upper half comes a tick later": (f"{ADD}; vmov.u8 r0, q0[0]; {ADD}; vmov.u8 r0, q0[15]", 2 + 3),
    "arithmetic and single accesses overlap": (f"{ADD}; eor.w r0, r1; {ADD}; ldrd r0, r1, [r4]", 4),
    "CSEL and LDM do not": (f"{ADD}; csel r0, r0, r1, ne; {ADD}; ldm r4, {{r0, r1}}", 3 + 3),
    "nor a load with a vector's": (f"{LOAD}; ldr.w r0, [r4]", 2 + 1),
    "nor arithmetic with a writeback": ("vldrw.u32 q2, [r4], #4; eor.w r0, r1", 2 + 1),
    "nor a write of what the vector reads": ("vadd.i32 q0, q6, r0; eor.w r0, r1", 2 + 1),
    "vectors overlap across a loop's end": (LOOP.format(10, f"{LOAD}; {ADD}"), 2 + 10 * 2 + 3 + 1),
    "a scalar does not": (LOOP.format(10, f"{GAP}; {ADD}"), 2 + 10 * 2 + 3 + 1 + 8),
    "a load meets the store before it in a bank": (f"{STORE}; {ADD}; {LOAD}; {END}", 2 + 1 + 2 + 1),
    "unless it begins in the other two": (f"{STORE}; {ADD}; vldrw.u32 q2, [r4, #8]; {END}", 2 + 2 + 1),
    "or comes later": (f"{STORE}; {ADD}; {MULTIPLY}; {LOAD}; {END}", 3 + 2 + 1),
    "a vector off a word boundary": (
        "add.w r0, r4, #1; vldrb.u8 q2, [r0]; vldrb.u8 q2, [r4, #4]; " + END,
        1 + 4 + 2 + 1,
    ),
    "VLD2 is late": ("vld20.32 {q0, q1}, [r4]; vld21.32 {q0, q1}, [r4]; vadd.i32 q2, q0, q1", 2 + 2 + 1),
    "VST2 needs whole vectors": (f"{ADD}; vst20.32 {{q0, q1}}, [r5]; {END}", 2 + 2 + 1),
    "a gather's offsets are not forwarded": (f"veor q5, q5, q5; vldrw.u32 q2, [r4, q5]; {END}", 5 + 2 + 1),
}
# After OFFSETS.
GATHERS = {
    "two lanes in a tick": ("vldrw.u32 q2, [r4, q5]", 2),
    "but not from one bank": ("vldrw.u32 q2, [r4, q4]", 2 + 2),
    "its result": ("vldrw.u32 q2, [r4, q5]; vadd.i32 q0, q2, q2", 3 + 2),
    "a vector of addresses ends in the integer unit": (
        f"vadd.i32 q4, q5, r4; {END}; {END}; {END}; vldrw.u32 q2, [q4]; {ADD}",
        5 + 2 + 2,
    ),
    "narrow lanes take more ticks": ("vstrb.8 q3, [r5, q5]", 8),
}


@pytest.mark.parametrize(("code", "cycles"), SCALAR.values(), ids=SCALAR)
def test_a_scalar_rule(cost, code, cycles):
    assert cost(M55, code) == cycles


@pytest.mark.parametrize(("code", "cycles"), FLOAT.values(), ids=FLOAT)
def test_a_floating_point_rule(cost, code, cycles):
    assert cost(M55, code) == cycles


@pytest.mark.parametrize(("code", "cycles"), VECTOR.values(), ids=VECTOR)
def test_a_vector_rule(cost, code, cycles):
    assert cost(M55, code) == cycles


@pytest.mark.parametrize(("code", "cycles"), GATHERS.values(), ids=GATHERS)
def test_a_rule_of_gathers(cost, code, cycles):
    assert cost(M55, f"{OFFSETS}; {code}; {END}") == 10 + cycles + 1


@pytest.mark.parametrize(
    ("dividend", "divisor", "cycles"), [(3, 0, 1), (3, 8, 2), (9, 8, 3), (0x1F, 8, 3 + 1), (1 << 31, 1, 3 + 8)]
)
def test_a_division_takes_longer_for_each_four_bits_of_its_quotient_and_is_late(cost, dividend, divisor, cycles):
    assert cost(M55, "udiv r0, r1, r2; add.w r0, #1", r1=dividend, r2=divisor) == cycles + 1 + 1


def test_behind_the_cache_a_gather_takes_a_lane_a_tick_and_no_load_meets_a_store(cost):
    cached = {"pipeline.builtin.dtcm": 0}
    assert cost(M55, f"{OFFSETS}; vldrw.u32 q2, [r4, q5]; {END}", cached) == 10 + 4 + 1
    assert cost(M55, f"{STORE}; {ADD}; {LOAD}; {END}", cached) == 2 + 2 + 1


def test_a_miss_stops_the_core_for_the_whole_line(cost):
    """With a cache of two lines, each line of eight instructions misses. It comes in four transfers."""
    settings = {"pipeline.builtin.itcm": 0, "il1.size": 64}
    assert round(cost(M55, "; ".join([GAP] * 8), settings)) == 8 + (6 + 3) - 1


@pytest.mark.parametrize(
    ("before", "turn", "on_chip"),
    [
        ("ldr.w r8, [r12]; str.w r8, [sp]", "subs r9, #1", 193),
        ("ldr r7, [r6]", "mov r0, r4; movs r1, #17; subs r5, #1", 255),
    ],
)
def test_two_loops_that_were_measured_on_an_stm32n657(tmp_path, before, turn, on_chip):
    """From one read of the cycle counter to the next, with 64 turns between them."""
    code = "ldr r6, =0xe0001004; mov r12, r6; movs r5, #64; mov r9, r5; sub sp, #8; .balign 4; isb;"
    code += f"{before}; 1: {turn}; bne 1b; ldr r4, [r6]; sub r4, r7; sub r4, r8; udf 0; {EXIT}"
    assert ask_both(assemble(M55, code, tmp_path), core=M55).answer["state"]["registers"][4] == on_chip
