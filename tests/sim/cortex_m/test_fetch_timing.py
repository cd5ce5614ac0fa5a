"""The rules of the M3's and M4's prefetch unit, write buffer and revisions in docs/reference/timing.md."""

import pytest

from tests.support.cortex_m import flash
from tests.support.engine import ask_both
from tests.support.programs import EXIT, assemble

M3, M4 = "cortex-m3", "cortex-m4"
LATER = {"pipeline.builtin.revision": 2}
ADD = "add.w r0, r0, #1"
UNBUFFERED = "movw r0, #0xe008; movt r0, #0xe000; movs r1, #2; str r1, [r0]"


@pytest.mark.parametrize(("core", "settings"), [(M3, LATER), (M4, None)])
@pytest.mark.parametrize(
    ("code", "buffered", "unbuffered"),
    [
        ("str r0, [r4]; adds r0, #1", 1 + 1, 2 + 1),
        ("str r0, [r4]; str r0, [r4]; str r0, [r4]; adds r0, #1", 3 + 1, 4 + 1),
        ("str r0, [r4]; ldr r1, [r4]; adds r0, #1", 1 + 3 + 1, 2 + 2 + 1),
        (f"str r0, [r4], #4; str r0, [r5], #-4; {ADD}", 1 + 1 + 1, 2 + 2 + 1),
        (f"str r0, [r4], #4; nop.w; {ADD}", 1 + 1 + 1, 2 + 0 + 1),
    ],
)
def test_without_the_write_buffer_a_store_is_as_slow_as_a_load(cost, core, settings, code, buffered, unbuffered):
    assert [cost(core, code, settings, before=before) for before in ("", UNBUFFERED)] == [buffered, unbuffered]


@pytest.mark.parametrize(
    ("code", "cycles"),
    [
        ("muls r0, r1; beq 1f; 1:", 1 + 1 + 1),
        ("add pc, r3; nop; adds r0, #1; adds r1, #1", 4 + 2),
        ("add pc, r3; nop; adds r1, #1; adds r0, #1", 1 + 4 + 2),
        ("ldr.w pc, [pc]; .word . + 5", 5),
        ("b.w 3f; 1: push {r4, lr}; pop {r4, pc}; 3: bl 1b", 2 + 2 + 3 + 3 + 3),
        ("adr.w lr, 1f + 1; bx lr; nop; 1:", 1 + 3),
        ("cmp r3, #0; itt eq; ldreq r0, [r4]; moveq r0, r1; cmp r3, #0; ite eq; ldreq r0, [r4]; movne r0, r1", 4 + 3),
        # The skipped load waits for its address only where the flags are being set.
        ("cmp r3, #0; ite eq; addseq.w r0, r3, #0; ldrne.w r1, [r0]", 1 + 1 + 1 + 1),
        ("cmp r3, #0; ite eq; addeq.w r0, r3, #0; ldrne.w r1, [r0]", 1 + 1 + 1),
    ],
)
def test_a_branch_or_a_skipped_instruction(cost, code, cycles):
    assert cost(M4, code) == cycles


@pytest.mark.parametrize(
    ("code", "early", "later"),
    [("muls r0, r1; it eq; moveq.w r0, r1", 1 + 1 + 1, 1 + 0 + 1), ("add sp, r3; it eq; moveq.w r0, r1", 2, 3)],
)
def test_the_revisions_fold_an_it_after_different_instructions(cost, code, early, later):
    assert (cost(M3, code), cost(M3, code, LATER)) == (early, later)


@pytest.mark.parametrize("core", [M3, M4])
def test_an_it_folds_only_if_it_has_come_when_the_instruction_before_it_is_decoded(cost, core):
    """A branch to the second half of a word gets the IT a cycle later than the CMP."""
    block = "1: cmp r3, #0; it eq; moveq r0, r1"
    assert cost(core, f"b.n 1f; nop; nop; {block}") == 2 + 1 + 1 + 1
    assert cost(core, f"b.n 1f; nop; {block}; nop") == 2 + 1 + 0 + 1 + 1


@pytest.mark.parametrize(("between", "cycles"), [("adds r1, #1", 1 + 2), ("nop", 0 + 3), ("ldr r1, [r5]", 1 + 3)])
def test_a_return_waits_for_a_loaded_lr_behind_all_that_overlaps_the_load(cost, between, cycles):
    code = f"adr.w r0, 1f + 1; str r0, [r4]; adds r1, #1; ldr.w lr, [r4]; {between}; bx lr; 1:"
    assert cost(M4, code) == 3 + 2 + cycles


@pytest.mark.parametrize("core", [M3, M4])
@pytest.mark.parametrize(
    ("code", "cycles"),
    [
        ("cpsid i; cpsie i", 2 + 1),
        ("cpsid i; cpsid i; cpsid if; cpsie if", 2 + 1 + 2 + 1),
        ("msr basepri, r2; msr basepri, r1; msr basepri, r2; msr basepri, r3", 2 + 2 + 1 + 1),
        ("msr basepri_max, r1; msr basepri_max, r2; msr basepri, r3", 2 + 1 + 1),
        ("movs r0, #1; nop; msr primask, r0; msr primask, r0; msr primask, r3", 2 + 2 + 1 + 1),
        ("msr apsr_nzcvq, r3", 1),
        ("isb", 3),
    ],
)
def test_a_special_register_takes_a_second_cycle_only_to_raise_the_priority(cost, core, code, cycles):
    assert cost(core, code, r1=0x40, r2=0x80) == cycles


def test_two_mlas_and_no_more_overlap_a_long_multiply(cost):
    code = "umull r0, r3, r1, r2; mla r7, r1, r2, r3; mla r8, r1, r2, r7; mla r9, r1, r2, r8"
    assert cost(M3, code, LATER) == 3 + 1 + 1 + 2


def askew(first):
    """Then 32-bit opcodes off a word boundary, which starve if the prefetch unit has missed a cycle."""
    return f"{first}; {ADD}; {ADD}; {ADD}; {ADD}; {ADD}; nop"


def test_only_the_later_revision_takes_cbz_for_slow(cost):
    code = askew("cbnz r3, 1f") + "; 1:"
    assert (cost(M3, code), cost(M3, code, LATER)) == (1 + 5 + 1, 1 + 5 + 1 + 1)


def test_a_branch_keeps_its_word_of_the_queue_while_it_waits(cost):
    """Behind the divide its target has time to come, but not the third word."""
    code = f"udiv r0, r1, r2; b.n 1f; nop; nop; 1: {ADD}; {ADD}; nop"
    assert cost(M3, code) == 5 + 2 + 2 + 1 + 1


def test_a_nop_under_a_load_holds_the_prefetch_unit_up_too(cost):
    assert cost(M4, askew("ldr.w r0, [r4]; nop")) == 2 + 0 + 5 + 1 + 1


def test_so_does_an_address_that_is_late(cost):
    assert cost(M4, askew("mov r5, r4; ldr r0, [r5]; nop")) == 1 + 1 + 2 + 0 + 5 + 1 + 1


def test_a_word_that_finds_no_room_is_read_twice(cost):
    """The bus is the limit: two lines, a constant, the line that it replaced, and the word behind the late address."""
    code = "nop.w; ldr.w r7, [r4]; ldr r7, [r6]; nop; mov r5, r4; ldr r0, [r5]"
    assert cost(M3, code, flash(wait_states=1, line=8)) == pytest.approx(2 * (2 + 1) + 2 + 1 + 1, abs=0.2)


def test_a_load_that_is_decoded_late_overlaps_no_other(cost):
    """Four constants and one line of code keep the flash busy. The load that opens the line misses its turn."""
    code = "ldr.w r7, [r6]; ldr r7, [r6]; ldr.w r7, [r6]; nop.w; ldr r7, [r6]"
    assert cost(M3, code, flash(wait_states=2, line=16, shared_buffer=False)) == pytest.approx(5 * 3 + 1, abs=0.2)


def in_ram(core, code, folder, settings=None, before=""):
    def cycles(copies):
        text = f"{before}; ldr r4, =ram; movs r3, #0; b 2f; .ltorg; .balign 16; 2: .rept {copies}; {code}; .endr"
        flags = ["-Wl,-Ttext=0x20000000", "-Wl,-Tdata=0x20008000"]
        elf = assemble(core, f"{text}; {EXIT}; .data; ram: .word 0", folder, flags=flags)
        return ask_both(elf, core=core, settings=settings).whole["cycles"]

    return (cycles(40) - cycles(20)) / 20


@pytest.mark.parametrize("before", ["", UNBUFFERED])
@pytest.mark.parametrize(("code", "stores"), [("str.w r0, [r4]", 1), ("str r0, [r4]; str r0, [r4]", 2)])
def test_a_fetch_from_ram_waits_for_the_bus_to_turn_round_after_a_store(tmp_path, code, stores, before):
    assert in_ram(M4, code, tmp_path, before=before) == stores + 1 + 1


def test_only_the_early_revision_withdraws_a_fetch_from_ram(tmp_path):
    """It takes 2 for each word that is read: the ADD's, the branch's, the next, and in the later revision one more."""
    code = f"{ADD}; cbz r3, 1f; .space 10; 1:"
    assert [in_ram(M3, code, tmp_path, settings) for settings in (None, LATER)] == [3 * 2, 4 * 2]


def cold(core, code, folder, settings=None):
    """The cycles of a copy that runs once."""
    few, many = (
        ask_both(
            assemble(core, f".balign 64; .rept {copies}; {code}; .endr; {EXIT}", folder), core=core, settings=settings
        )
        for copies in (20, 40)
    )
    return (many.whole["cycles"] - few.whole["cycles"]) / 20


def test_a_miss_in_the_second_half_of_a_wider_flash_line_has_no_wait_states(tmp_path):
    four_words, no_tags = f"{ADD}; {ADD}; {ADD}; {ADD}", flash(lookup_penalty=0)
    assert cold("cc2650", four_words, tmp_path, no_tags) == 4 + 2 * 2
    assert cold("cc2652", four_words, tmp_path, no_tags) == 4 + 2


def test_the_writing_of_a_tag_delays_the_look_up_of_the_next_line(tmp_path):
    """The load puts the fetch of one line in the cycle in which the tag of the line before is written."""
    code = f"ldr.w r0, [sp, #-4]; {ADD}; {ADD}; {ADD}"
    assert [cold("cc2652", code, tmp_path, flash(lookup_penalty=cycles)) for cycles in (0, 1)] == [5 + 2, 5 + 2 + 1]


def test_a_miss_adds_its_penalty(tmp_path):
    assert cold("cc2650", f"{ADD}; {ADD}", tmp_path, flash(lookup_penalty=0, miss_penalty=3)) == 2 + 2 + 3


def test_a_jump_abandons_the_prefetch_of_the_next_line(cost):
    assert round(cost(M3, "b.w 1f; .space 28; 1:", flash(wait_states=4, line=8, prefetch=True))) == 2 + 4
