"""How code and data meet on the buses of the M3 and M4, by the rules in docs/reference/timing.md."""

import pytest

from tests.support.cortex_m import flash
from tests.support.engine import ask, ask_both
from tests.support.programs import EXIT, assemble

M3, M4 = "cortex-m3", "cortex-m4"
LATER = {"pipeline.builtin.revision": 2}
UNBUFFERED = {"board.write_buffer": False}
ADD = "add.w r0, r0, #1"
DIVIDE = "udiv r0, r4, r7"
"""8 cycles, for the 14 bits by which an address in RAM is longer than one in flash."""
WAIT = 2
FLASH, RAM, BESIDE_FLASH = 0x8000, 0x20000000, 0x11000000


@pytest.fixture
def run(tmp_path):
    """The cycles of `code` at that place. r4 points to the `data`, r6 to flash, and r7 to a return in flash."""

    def measure(core, code, settings=None, place=RAM, data=RAM + 0x4000):
        text = "ldr r4, =data; ldr r6, =table; ldr r7, =leaf + 1; movs r3, #0; ldr pc, =code + 1; .ltorg\n"
        text += ".balign 64; leaf: bx lr; .balign 64; table: .space 64\n"
        text += "" if place == FLASH else '.section .moved, "awx"\n'
        text += f".balign 64; code: {code}; {EXIT}; .space 16; .data; data: .space 64"
        flags = [f"-Wl,--section-start=.moved={place:#x},-Tdata={data:#x},--no-warn-rwx-segments"]
        return ask_both(assemble(core, text, tmp_path, flags=flags), core=core, settings=settings).whole["cycles"]

    return measure


@pytest.fixture
def each(run):
    """The cycles of one more copy of `code` in a row, to a quarter."""

    def measure(core, code, *arguments, **keywords):
        few, many = (run(core, f".rept {copies}; {code}; .endr", *arguments, **keywords) for copies in (20, 40))
        return round((many - few) / 20 * 4) / 4

    return measure


@pytest.mark.parametrize(
    ("jump", "entry", "far", "cycles"),
    [
        ("tbb [pc, r1]", ".byte (1f - 3f) / 2, 0", 64, 6),
        ("adr r0, 3f; ldr.w pc, [r0, r1, lsl #2]", ".word 1f + 1", 16, 7),
    ],
)
def test_a_table_of_branches_in_the_buffered_line_has_no_wait_states(cost, jump, entry, far, cycles):
    """An entry in the next line is a read of its own, and the target's line must then be read again."""
    first, second = entry.replace("3f", "3b"), entry.replace("3f", "3b").replace("1f", "1b")
    code = f"{jump}; .balign 4; 3: {first}; 1: b.n 2f; .org 3b + 64; {second}; .balign 64; 2:"
    near_and_far = [cost(M3, code, flash(wait_states=WAIT, line=64), r1=index) for index in (0, far)]
    assert near_and_far == [cycles + 2 + WAIT, cycles + 2 + 3 * WAIT]


@pytest.mark.parametrize(("load", "offset"), [("ldr.w", 13), ("ldr.w", 14), ("ldr.w", 15), ("ldrh.w", 15)])
def test_an_unaligned_constant_that_ends_in_the_next_line_waits_for_both(cost, load, offset):
    settings = flash(wait_states=WAIT, line=16)
    within, across = (cost(M3, f"{load} r0, [r6, #{at}]; {ADD}; {ADD}; {ADD}", settings) for at in (offset - 4, offset))
    assert across == within + WAIT


def test_only_the_early_revision_withdraws_a_fetch_that_a_constant_has_kept_off_the_bus(each):
    """The divide fills the queue. The second load moves on while the constant waits, so the branch is decoded before
    the word after it has got to the bus. Its target is read straight after the constant, or after that word."""
    code = f"{DIVIDE}; ldr.w r0, [r6]; ldr.w r1, [r4]; b.w 1f; .space 16; 1:"
    early, later = (each(M3, code, flash(wait_states=WAIT, line=4) | it, place=FLASH) for it in ({}, LATER))
    read = 1 + WAIT
    assert (early, later) == (8 + read + read + 2, 8 + read + 2 * read + 2)


@pytest.mark.parametrize(("between", "look_ups"), [("ldr r0, [r6, #4]", 1), ("ldr r0, [r6, #4]; ldr r0, [r6]", 2)])
def test_the_writing_of_a_constants_tag_delays_the_look_up_of_the_next_line(run, between, look_ups):
    """Two loads between them put the last in the cycle in which the first one's tag is written."""

    def of_look_ups(code):
        return run("cc2650", code, flash(lookup_penalty=1)) - run("cc2650", code, flash(lookup_penalty=0))

    assert of_look_ups(f"ldr r0, [r6]; {between}; ldr r0, [r6, #8]") - of_look_ups("nop") == look_ups


@pytest.mark.parametrize(("offset", "parts"), [(2, 2), (1, 3)])
@pytest.mark.parametrize("transfer", ["ldr.w r1, [r4", "str.w r1, [r4", "ldr.w r1, [r6"])
def test_an_unaligned_transfer_and_a_fetch_from_ram_exclude_each_other(each, transfer, offset, parts):
    """It waits a cycle for the word that is coming. The next is held up by each part, and by its last cycle."""
    assert each(M4, f"{transfer}, #{offset}]; {ADD}; {ADD}; {ADD}", UNBUFFERED) == 4 * 2 + 1 + parts + 1


def test_a_load_that_waits_behind_a_store_keeps_the_bus_from_a_fetch(each):
    """The divide fills the queue, so the next word is asked for only as the load moves on."""
    assert each(M4, f"{DIVIDE}; str r0, [r4]; ldr r1, [r4]; adds r0, #1; adds r0, #1", UNBUFFERED) == 8 + 2 + 2 + 1 + 1


def test_the_target_of_a_branch_in_ram_is_fetched_between_the_words_of_the_store_before_it(each):
    """The word after the branch takes a cycle from the stores. Each of the target's two also turns the bus round."""
    assert each(M4, "stm.w r4, {r0-r3, r5-r8}; b.w 1f; .space 24; 1:", UNBUFFERED) == (1 + 8) + 1 + 2 * 2 + 2


def test_a_fetch_goes_to_another_bus_only_once_the_word_before_it_has_come(each):
    """Four words are read from RAM, of which two are thrown away. Then the return is fetched and decoded."""
    assert each(M4, "blx r7; nop") == 4 * 2 + 1 + 2 + 1


@pytest.mark.parametrize(
    ("code", "place", "data", "cycles"),
    [
        ("ldr.w r0, [r4]", FLASH, RAM, 1),
        ("ldr.w r0, [r4]", FLASH, BESIDE_FLASH, 1 + 1),
        ("str.w r0, [r4]; nop.w", FLASH, BESIDE_FLASH, 2 + 1 + 1),
        ("ldr.w r0, [r4]", BESIDE_FLASH, RAM, 1),
        ("ldr.w r0, [pc]", BESIDE_FLASH, RAM, 1 + 1),
    ],
)
def test_the_ram_of_the_cache_is_on_the_bus_of_the_flash(each, code, place, data, cycles):
    assert each("cc2650", code, {"il1": None} | flash(wait_states=0), place=place, data=data) == cycles


def test_the_ram_of_the_cache_has_no_wait_states(each):
    assert each("cc2650", "ldr.w r0, [r4]", {"il1": None}, place=BESIDE_FLASH, data=BESIDE_FLASH + 0x1000) == 1 + 1


@pytest.mark.parametrize(("core", "words_a_line"), [("cc2650", 2), ("cc2652", 4)])
def test_a_board_can_keep_its_line_buffer_off(each, core, words_a_line):
    on, off = (each(core, ADD, {"il1": None} | flash(line_buffer=is_on), place=FLASH) for is_on in (True, False))
    assert (on, off) == (1 + WAIT / words_a_line, 1 + WAIT)


def test_a_board_can_keep_its_write_buffer_off_though_the_program_turns_it_on(cost):
    turn_on = "movw r0, #0xe008; movt r0, #0xe000; movs r1, #0; str r1, [r0]"
    code = "str r0, [r4]; adds r0, #1"
    assert [cost(M4, code, settings, before=turn_on) for settings in (None, UNBUFFERED)] == [1 + 1, 2 + 1]


@pytest.mark.parametrize(
    ("core", "key"),
    [
        (M3, "board.write_buffer"),
        ("cortex-m33", "board.write_buffer"),
        ("nucleo-h743zi", "board.write_buffer"),
        ("iotlab-m3", "board.flash.line_buffer"),
        ("nucleo-h743zi", "board.flash.line_buffer"),
    ],
)
def test_a_buffer_cannot_be_turned_off_where_that_is_not_modelled(tmp_path, core, key):
    reply = ask(assemble(core, EXIT, tmp_path), core=core, settings={key: False})
    assert key in reply.answer["error"]
