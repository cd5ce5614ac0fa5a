"""The language in which a board file describes peripherals."""

import pytest

from armcycles.model.core import load_core
from tests.support.chips import error, numbers
from tests.support.engine import ask

M4 = "cortex-m4"
BASE = "#define P(offset) R(0x40100000 + offset)\n"


def part(**keys):
    return {"board.peripherals.P": {"at": 0x40100000, "registers": {"A": 0, "B": 4, "C": 8}, **keys}}


@pytest.fixture
def run(chip_program):
    return lambda body, before="", **keys: numbers(chip_program(body, BASE + before), M4, part(**keys))


def test_a_register_holds_what_is_written_by_byte_too_and_so_does_a_word_with_no_name(run):
    body = "SHOW(P(0)); ((volatile uint8_t *)&P(0))[1] = 1; SHOW(P(0)); SHOW(P(64)); P(64) = 9; SHOW(P(64))"
    assert run(body, reset={"A": 0x30007}) == [0x30007, 0x30107, 0, 9]


def test_formulas_compute_as_python_does(chip_program):
    a = 0x12345678
    formulas = {
        "A >> 4 & 0xff ^ 3 | 1 << 20": a >> 4 & 0xFF ^ 3 | 1 << 20,
        "A[15:8] + 2 * A[3] - 1": 0x56 + 2 - 1,
        "~A": a ^ 0xFFFFFFFF,
        "-1": 0xFFFFFFFF,
        "7 / 2 * 2": 7,
        "not A[0] and (A > 5 or 0)": 1,
        "A & 7 == 0": 1,
        "pick(A[4:3], 10, 11, 12, 13) + pick(99, 100, 200)": 213,
        "evens(0b1000_0111)": 0b0011,
        "core": 24,
    }
    names = {f"F{index}": text for index, text in enumerate(formulas)}
    registers = {"A": 0} | {name: 4 + 4 * index for index, name in enumerate(names)}
    elf = chip_program(f"for (int i = 1; i <= {len(names)}; i++) SHOW(P(4 * i))", BASE)
    assert numbers(elf, M4, part(registers=registers, reset={"A": a}, reads=names)) == list(formulas.values())


def test_actions_run_in_order_and_know_what_was_written_and_what_was_there(run):
    actions = {"A": ["B[7:4] = written", "C = old if written > 2", "A = A + B"]}
    body = "P(0) = 2; SHOW(P(0)); SHOW(P(8)); P(0) = 3; SHOW(P(4)); SHOW(P(8))"
    assert run(body, after_write=actions) == [2 + 0x20, 0, 0x30, 2 + 0x20]


def test_a_read_can_clear_a_flag(run):
    assert run("SHOW(P(0)); SHOW(P(0))", reset={"A": 5}, after_read={"A": "A[0] = 0"}) == [5, 4]


def test_bytes_and_buffers_reach_the_console(run):
    actions = {"A": "print(written)", "C": "print(B, written)"}
    assert run("P(0) = '7'; P(4) = (uint32_t)\"89x\"; P(8) = 2", after_write=actions) == [789]


def test_a_buffer_outside_the_memory_is_not_printed(chip_program):
    elf = chip_program("P(4) = 0x3fffffff; P(8) = 0x7fffffff", BASE)
    assert ask(elf, core=M4, settings=part(after_write={"C": "print(B, written)"})).printed == b""


def test_random_numbers_repeat_for_a_seed_and_differ_between_seeds(chip_program):
    elf, settings = chip_program("SHOW(P(0)); SHOW(P(0))", BASE), part(reads={"A": "random"})
    assert len({*numbers(elf, M4, settings), *numbers(elf, M4, settings | {"board.random_seed": 1})}) == 4


def test_a_peripheral_takes_what_it_leaves_out_from_the_one_that_it_is_like(chip_program):
    twin = {"board.peripherals.Q": {"like": "P", "at": 0x40100400, "reset": {"B": 3}}}
    elf = chip_program("P(0) = 8; SHOW(P(0x400)); SHOW(P(0x404))", BASE)
    assert numbers(elf, M4, part(reset={"A": 1, "B": 2}) | twin) == [1, 3]


def test_a_reset_keeps_only_what_is_nonvolatile(chip_program):
    body = (
        "if (P(0x400) != 5) { P(0) = P(0x400) = 5; R(0xe000ed0c) = 0x05fa0004; for (;;); } SHOW(P(0)); SHOW(P(0x404))"
    )
    settings = part(reset={"A": 1}) | {"board.peripherals.Q": {"at": 0x40100400, "nonvolatile": True}}
    assert numbers(chip_program(body, BASE), M4, settings) == [1, 0xFFFFFFFF]


@pytest.mark.parametrize(("down", "count"), [(0, 12_345 % 100), (1, -12_345 % 100)])
def test_a_counter_keeps_time_however_long_nobody_looks(run, down, count):
    """A step is 24 cycles, and SPIN takes 3 a round."""
    counter = {"register": "A", "runs": "B", "mhz": 1, "top": 99, "down": down, "at_wrap": "C = C + 1"}
    body = "P(4) = 1; SPIN(12345 * 8); uint32_t count = P(0), wraps = P(8); SHOW(count); SHOW(wraps)"
    assert run(body, counter=counter) == [count, 123 + down]


def test_a_counter_wakes_the_core_each_period(run):
    keys = {"counter": {"register": "A", "mhz": 2, "top": 499, "at_count": {"100": "B = 1"}}}
    before = 'uint32_t at[3]; void ring(void) { at[v++] = DWT_CYCCNT; P(4) = 0; asm("dsb"); }'
    body = 'COUNT_CYCLES; P(0) = P(4) = 0; handle(3, ring); while (v < 3) asm volatile("wfi"); SHOW(at[2] - at[1])'
    assert run(body, before, interrupt=3, interrupt_when="B", **keys) == [500 * 24 // 2]


def test_an_interrupt_comes_again_until_its_cause_is_cleared(run):
    before = "void ring(void) { if (++v == 3) P(4) = 0; }"
    assert run("handle(3, ring); P(4) = 1; SPIN(9); SHOW(v)", before, interrupt=3, interrupt_when="B") == [3]


def test_what_is_not_modelled_can_stop_the_run(chip_program):
    settings = part(after_write={"A": "unmodelled if written[4]"})
    message = error(chip_program("P(0) = 1; P(0) = 16", BASE), M4, settings)
    assert "P.A (0x40100000) is set to 0x10, which asks for something that is not modelled" in message


WAITS = {
    "endless": "while (!(P(0x20) & 2));",
    "with a time-out": "SYST_RVR = 23999; SYST_CSR = 7; while (!(P(0x20) & 2) && ticks < 2);",
    "counting its tries": "for (int i = 0; i < 1000000 && !(P(0x20) & 2); i++);",
}


@pytest.mark.parametrize("loop", WAITS.values(), ids=WAITS)
def test_a_wait_names_its_register_and_the_advice_ends_it(chip_program, tmp_path, loop):
    elf, svd = chip_program(f"{loop} SHOW(P(0x20))", BASE), {"blocks": [[0x40100000, 0x401000FF, "ADC"]]}
    attachments = {"svd": svd | {"words": {0x40100020: ["STATUS", 1]}}}
    message = error(elf, M4, attachments=attachments)
    assert "waits for ADC.STATUS (0x40100020), which stays at 0x1" in message
    advice = message[message.index("board:") : message.rindex("}") + 1].replace("VALUE", "STATUS | 2")
    (tmp_path / "mine.yaml").write_text(f"extends: {M4}\n{advice}")
    assert numbers(elf, tmp_path / "mine.yaml", attachments=attachments) == [3]


def test_reading_a_register_often_is_no_wait(run):
    assert run("unsigned sum = 0; for (int i = 0; i < 5000; i++) sum += P(0); SHOW(sum)", reset={"A": 2}) == [10_000]


def test_an_address_that_nothing_describes_stops_the_run(chip_program):
    message = error(chip_program("P(0x400) = 1", BASE), M4, part())
    assert "0x40100400" in message and "--svd" in message


MISTAKES = {
    "P.reads.A: there is no register, variable or clock 'D', in 'D + 1'": part(reads={"A": "D + 1"}),
    "P.reads.A: expected ')', found the end": part(reads={"A": "(B"}),
    "P.reads.A: the higher bit comes first": part(reads={"A": "B[1:4]"}),
    "P.reads.A: only after_write knows 'written'": part(reads={"A": "written"}),
    "P.reads.A: it is longer than the limit": part(reads={"A": "(" * 100_000}),
    "P.reads.D: give its offset under registers": part(reads={"D": 1}),
    "P.after_write.A: expected '=', found '=='": part(after_write={"A": "B == 1"}),
    "P.registers.A: the offset must be a multiple of 4": part(registers={"A": 0x400}),
    "P.registers.B: P.A has the same offset": part(registers={"A": 0, "B": 0}),
    "P.registers.A: the peripheral has this name twice": part(variables=["A"]),
    "P.variables.old: formulas use this word": part(variables=["old"]),
    "P.like: there is no peripheral 'Z'": part(like="Z"),
    "P.interrupt: it needs interrupt_when": part(interrupt=1),
    "P.interrupt: the core has only 8": part(interrupt=8, interrupt_when="A") | {"board.interrupts": 8},
    "P.counter.mhz: it is missing": part(counter={"register": "A"}),
    "P.counter.at_wrap: a counter can only assign": part(counter={"register": "A", "mhz": 1, "at_wrap": "print(1)"}),
    "Q.at: its 1024 bytes overlap P": part() | {"board.peripherals.Q.at": 0x40100200},
    "clocks.a: the clocks that it comes from go in a circle": {"board.clocks": {"a": "b", "b": "a"}},
}


def test_a_mistake_in_a_description_is_named_with_its_key(chip_program):
    elf = chip_program("")
    for message, settings in MISTAKES.items():
        reply = ask(elf, core=M4, settings=settings)
        assert reply.status == 2 and message in reply.answer["error"]


def test_a_core_file_can_remove_a_peripheral(chip_program):
    assert "RNG" in load_core("stm32f407-discovery").board["peripherals"]
    assert "0x50060808" in error(chip_program("v = R(0x50060808)"), settings={"board.peripherals.RNG": None})
