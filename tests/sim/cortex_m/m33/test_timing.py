"""One test for each timing rule in docs/reference/timing-m33.md."""

import pytest

from tests.support.cortex_m import flash

M33 = "cortex-m33"
# A 32-bit opcode that does nothing, and that nothing folds into.
GAP = "mov.w r7, r7"

RULES = {
    "ALU": ("adds r0, r1; eor.w r0, r0, r2; add r0, r0, #0xab00ab", 3),
    "a shift, by a constant or a register": ("ror r0, r0, #9; lsl r0, r0, r1; adds r0, #1", 3),
    "bit-fields and extends": ("ubfx r0, r0, #3, #9; bfi r1, r0, #4, #8; uxtb r0, r1, ror #8", 3),
    "a shifted operand's result is late": ("eor r0, r1, r2, lsl #4; adds r0, #1", 1 + 1 + 1),
    "which other work hides": ("eor r0, r1, r2, lsl #4; adds r7, #1; adds r0, #1", 3),
    "but not after LSL 1 to 3": ("add r0, r0, r2, lsl #3", 1),
    "a shifted constant's result is late": ("eor r0, r0, #0x1fc0", 2),
    "but not that of ADDW, MOV or MOVS": ("addw r0, r0, #0xff0; movs r1, #0x1fc0; add r0, r1", 3),
    "flags from a shifted constant": ("cmp r0, #0x1fc0", 2),
    "flags from a shifted register are late": (
        f"adds r0, r1, r2, ror #8; adc r7, r7, #0; cmp r1, r2, ror #8; {GAP}",
        3 + 2,
    ),
    "SIMD, saturation and packing are late": (
        "uadd8 r0, r0, r1; ssat r0, #9, r0; pkhbt r0, r0, r1; sel r0, r0, r1",
        4 * 2,
    ),
    "a product is late": ("mul r0, r0, r1", 2),
    "but not as the next addend": ("mla r0, r1, r2, r0; umaal r0, r7, r1, r2; smlabb r0, r1, r2, r7", 3),
    "which may also be loaded or shifted": (
        "ldr r0, [r4]; mla r7, r1, r2, r0; add r0, r1, r2, lsl #23; mla r7, r1, r2, r0",
        4,
    ),
    "MULS": ("muls r0, r1", 2),
    "extend and add chains": ("uxtab r0, r0, r1", 1),
    "but not from a load, nor into the ALU": ("ldr r0, [r4]; uxtab r0, r0, r1; adds r0, #1", 3 + 2),
    "loads and stores": ("ldr r0, [r4]; str r1, [r5, r3, lsl #2]; ldrb r2, [r5], #0", 3),
    "a load is late": ("ldr r0, [r4]; adds r0, #1", 1 + 1 + 1),
    "also as an address": ("ldr r0, [r4]; str r1, [r0, #64]", 1 + 1 + 1),
    "but not as a store's data": ("ldr r0, [r4]; str r0, [r5]; mul r0, r1, r2; str r0, [r5]", 4),
    "LDRD and STRD": ("ldrd r0, r1, [r4]; strd r0, r1, [r5]", 2 + 2),
    "LDM and STM": ("push {r0-r3}; pop {r0-r3}", 4 + 4),
    "only their last register is late": ("ldm r4, {r0-r2}; adds r1, #1; ldm r4, {r0-r2}; adds r2, #1", 4 + 5),
    "unaligned data": ("ldr r0, [r4, #2]; ldr r0, [r4, #1]", 2 + 3),
    "acquire, release and exclusive accesses": ("lda r0, [r4]; stl r1, [r5]; ldrex r0, [r4]; adds r0, #1", 4 + 1),
    "NOP folds": ("adds r0, #1; nop", 1),
    "one at a time": ("adds r0, #1; nop; nop; nop", 2),
    "and only among 16-bit opcodes": (f"{GAP}; nop; nop.w", 3),
    "IT folds": ("cmp r3, #1; it ne; addne r0, #1", 2),
    "a skipped instruction": ("cmp r3, #1; itt eq; ldmeq r4, {r0-r2}; cmpeq r0, #0x1fc0", 1 + 2),
    "a branch that is not taken": (f"{GAP}; beq 1f; 1:", 2),
    "and folded": ("cmp r3, #1; beq 1f; 1:", 1),
    "a taken one": (f"{GAP}; b 1f; nop; 1:", 1 + 2),
    "and folded, too": ("mov r0, r1; bne 1f; 1:", 1 + 1),
    "with an LDM": ("ldmia r4, {r0, r4}; b 1f; 1:", 2 + 1),
    "but not with its own comparison": ("cmp r3, #1; bne 1f; 1:", 1 + 2),
    "nor with a target off a word boundary": ("mov r0, r1; b 1f; nop; 1: mov r0, r1; b 3f; nop; 3:", 2 + 3),
    "CBZ does not fold": ("mov r0, r1; cbz r3, 1f; nop; nop; 1:", 1 + 2),
    "a 32-bit target off a word boundary": (f"{GAP}; b 1f; 1: {GAP}; mov r0, r1", 1 + 2 + 1 + 1 + 1),
    "costs nothing after a POP": (f"push {{r0}}; pop {{r0}}; b 1f; 1: {GAP}; mov r0, r1", 2 + 1 + 1 + 1),
    "nor BX LR into a write of LR": (f"adr.w r0, 1f + 1; {GAP}; mov lr, r0; bx lr; 1:", 1 + 1 + 1 + 2),
    "a call": ("bl leaf", 2 + 2),
    "a load of the PC": ("b 3f; 1: push {r4, lr}; pop {r4, pc}; nop; 3: bl 1b", 2 + 2 + 2 + 2 + 3),
    "a table branch": ("tbb [pc, r3]; .byte 2, 2; nop", 5),
    "special registers": ("mrs r0, primask; msr primask, r0; cpsie i; dsb; mov r0, r1", 1 + 1 + 2 + 2 + 1 + 1),
    "ISB": ("isb", 4),
    "floating-point arithmetic": ("vadd.f32 s0, s0, s2; vmul.f32 s1, s1, s3", 2),
    "is late": ("vadd.f32 s0, s0, s2", 2),
    "and waits for that inside the FPU": (f"vmul.f32 s0, s1, s2; vadd.f32 s3, s0, s4; {GAP}; {GAP}; vstr s3, [r5]", 5),
    "FPv5's conversions are arithmetic": ("vrinta.f32 s0, s0; vmaxnm.f32 s0, s0, s1; vseleq.f32 s0, s0, s1", 2 + 2 + 1),
    "VFMA into the same register": ("vfma.f32 s0, s1, s2", 3),
    "and as a factor": ("vmla.f32 s0, s0, s2", 4),
    "lets integer instructions past": (f"vfma.f32 s0, s1, s2; {GAP}; {GAP}", 3),
    "VDIV and VSQRT": ("vdiv.f32 s0, s1, s2; vsqrt.f32 s3, s0; .rept 20; adds r0, #1; .endr", 14 + 1 + 20),
    "VLDR is not late": ("vldr s0, [r4]; vstr s0, [r5]", 2),
    "VLDM": ("vldm r4, {s0-s4}", 5),
    "VMOV to the core is late": ("vmov s0, r0; vmov r1, s0; adds r0, r1", 1 + 1 + 1 + 1),
    "a pair": (f"vmov r0, r1, d0; vmov d1, r0, r1; {GAP}", 2 + 1 + 1),
}


@pytest.mark.parametrize(("code", "cycles"), RULES.values(), ids=RULES)
def test_a_rule(cost, code, cycles):
    assert cost(M33, code) == cycles


@pytest.mark.parametrize(
    ("dividend", "divisor", "cycles"),
    [(3, 8, 2), (0, 1, 2), (9, 8, 4), (0x8F, 8, 4 + 4 // 4), (1 << 31, 1, 4 + 31 // 4)],
)
def test_a_division_takes_longer_for_each_four_bits_of_its_quotient_and_is_late(cost, dividend, divisor, cycles):
    assert cost(M33, "udiv r0, r1, r2; adds r0, #1", r1=dividend, r2=divisor) == cycles + 1 + 1


@pytest.mark.parametrize(
    ("loop", "cycles"),
    [
        ("nop.w; nop; movs r0, #100; 1: subs r0, #1; bne 1b", 1 + 1 + 299),
        ("nop.w; movs r0, #100; 1: subs r0, #1; bne 1b; nop.w; nop", 1 + 300 + 1 + 1),
        ("nop.w; movs r0, #100; 1: subs r0, #1; mov r1, r2; bne 1b", 1 + 300),
    ],
)
def test_the_three_delay_loops_of_the_rp2350_datasheet(cost, loop, cycles):
    assert cost(M33, loop) == cycles


@pytest.mark.parametrize(
    ("code", "cycles"),
    [
        ("mcr p0, #5, r1, c0, c0; mcrr p0, #4, r1, r2, c0", 1 + 1),
        ("mrc p0, #0, r0, c0, c0; mrc p0, #0, r7, c0, c4", 1 + 1),
        (f"mrc p0, #0, r0, c0, c0; add.w r0, r0, #1; {GAP}", 1 + 2 + 1),
    ],
)
def test_a_coprocessor_takes_a_cycle_and_gives_its_result_late(cost, code, cycles):
    allow = "movw r0, #0xed88; movt r0, #0xe000; movs r1, #3; str r1, [r0]"
    assert cost("rp2350", code, before=allow) == cycles


def test_the_prefetcher_hides_two_wait_states_of_a_line_if_the_code_leaves_it_time(cost):
    line, settings = "; ".join([GAP] * 4), flash(wait_states=3, line=16)
    # The ends of a row cost a little more or less.
    assert round(cost(M33, line, settings)) == 4 + 3
    assert round(cost(M33, "; ".join(["adds r0, #1"] * 8), settings)) == 8 + 3 - 2
    assert round(cost(M33, line, settings | flash(prefetch=True))) == 4
    assert round(cost(M33, line, flash(wait_states=5, line=16, prefetch=True))) == 1 + 5


@pytest.mark.parametrize(("board", "jump", "in_a_row"), [("rp2040", 56, 56), ("rp2350", 108, 48 - 2)])
def test_a_miss_in_the_cache_of_a_serial_flash(cost, board, jump, in_a_row):
    """With a cache of two lines, all miss. Each copy fills a line, or jumps over one. The M33 fetches ahead."""

    def more(code):
        return cost(board, f"{code}; {code}", {"il1.size": 16}) - cost(board, code, {"il1.size": 16})

    assert more("adds r0, #1; " * 4) == pytest.approx(4 + in_a_row)
    assert more("b 1f; .space 14; 1:") == pytest.approx(2 + jump)
