"""Endless loops that use the FPU, move a pointer or print, and their relatives that something does leave."""

import re
import subprocess

import pytest

from tests.support.bare import bare, on_both_engines

TICKING = "start_ticks(1000); "
RING = "static volatile int ring[10]; static volatile uint8_t head; "
SEND = "WHOLE void send(const char *text, int n) { while (n--) REGISTER(0xe0000000) = *text++; }"
COPY = "WHOLE void copy(volatile int *p, int n) { while (n--) *p++ = v; }"
LOGGING_TICK = "void on_tick(void) { ring[head] = 1; head = (head + 1) % 10; }"
FLOATS_ON = "REGISTER(0xe000ed88) = 15 << 20; static volatile float x; "
HARD_FLOAT = ["-mfloat-abi=softfp", "-mfpu=fpv4-sp-d16"]


@pytest.fixture
def run(cli, tmp_path):
    def run(body, before="", *words, flags=()):
        elf = bare(tmp_path, body, before, *HARD_FLOAT, *flags)
        return on_both_engines(cli, elf, "--max-instructions=700000", *words, core="cortex-m4")

    return run


@pytest.mark.parametrize(
    ("body", "before", "flags"),
    [
        (FLOATS_ON + "for (;;) { x = x * 0.5f + 1; if (x > 1.5f) v = 1; }", "", []),
        ("for (unsigned n = 0;; n++) ring[n & 7] = n", RING, []),
        *(("for (unsigned n = 0;; n++) ring[n % 10] = n", RING, [level]) for level in ("-O0", "-O2", "-Os")),
        ("for (;;) { ring[head] = v++; head = head == 9 ? 0 : head + 1; }", RING, ["-O0"]),
        ("for (;;) { v++; copy(ring, 10); }", RING + COPY, []),
        (TICKING + "for (;;) {}", RING + LOGGING_TICK, ["-DOWN_TICK"]),
        ('for (;;) { say("x"); work(999); }', "", []),
        ('for (;;) { send("hello", 5); work(999); }', SEND, []),
    ],
)  # fmt: skip
def test_the_row_ends_where_the_loop_begins(run, body, before, flags):
    result = run(f"work(3000); {body}", before, flags=flags)
    assert "ended in an endless loop in main (" in result.stderr
    stores_of_work = 3000 * (2 if "-O0" in flags else 1)
    assert stores_of_work <= result.rows[0]["stores"] <= stores_of_work + 12


@pytest.mark.parametrize(
    ("body", "before", "outcome"),
    [
        ("REGISTER(0xe000ed88) = 15 << 20; count()",
         "WHOLE void count(void) { for (volatile float x = 0;;) if ((x += 1) > 40000) leave(); }", ""),
        ("volatile float x = 1; for (unsigned n = 0;; n++) { v = n; if (n == 70000) x *= 3; }", "", "HardFault"),
        ("for (volatile int *p = (int *)0x3fffe000;; p++) { *p = 1; work(40); }", "", "0x40000000"),
        ("for (unsigned n = 0;; n++) { s.ring[n >> 12 & 7] = 1; if (s.flag) leave(); }",
         "static volatile struct { int ring[7], flag; } s;", ""),
        ("for (unsigned n = 0;; n++) { s.ring[(n >> 12) % 10] = 1; if (s.flag) leave(); }",
         "static volatile struct { int ring[9], flag; } s;", ""),
    ],
)  # fmt: skip
def test_a_loop_that_something_leaves_is_not_cut_short(run, body, before, outcome):
    result = run(body, before)
    assert "ended in an endless loop" not in result.stderr
    assert outcome in result.stderr and result.returncode == bool(outcome)


def test_a_loop_that_prints_only_so_often_prints_it_all(run):
    result = run('for (;;) { if (head < 40) { head++; say("#"); } work(2000); }', RING)
    assert result.stderr.count("#") == 40 and "endless loop in main" in result.stderr


def test_a_loop_that_prints_goes_on_to_the_awaited_output(run):
    result = run('for (;;) { say("#"); work(2000); }', "", "--until-output", "#" * 40)
    assert result.returncode == 0 and result.rows[0]["stores"] >= 39 * 2000


NEWLIB = """
#include <stdio.h>
#include <string.h>
#include <stdlib.h>
static char text[32];
__attribute__((noipa)) static void pause_a_while(void) { for (volatile int i = 0; i < 999; i++) {} }
"""


@pytest.mark.parametrize(
    ("turn", "is_endless"),
    [
        ('printf("%d of %s\\n", n, "many")', True),
        ('sprintf(text, "%x\\n", n); for (int i = strlen(text); i--;) v = text[i]', True),
        ('printf("%d\\n", n); if (n == 40) exit(0)', False),
    ],
)
def test_newlibs_printf_is_passed_through(cli, firmware, turn, is_endless):
    elf = firmware(f"for (int n = 0;; n++) {{ {turn}; pause_a_while(); }}", NEWLIB)
    result = cli.expect("run", elf, "--core=cortex-m4", "--max-instructions=2000000")
    assert ("ended in an endless loop in main" in result.stderr) == is_endless


HEAVY = """
static volatile unsigned table[2000];
WHOLE unsigned mix(unsigned x) { return x * 2654435761u + 1; }
unsigned (*volatile step)(unsigned);
WHOLE void heavy(void) {
    for (unsigned i = 0, x = v; i < 200000; i++) {
        switch ((x = step(x)) >> 29) {
        case 0: table[x % 1999]++; break;
        case 1: v = x; break;
        case 2: x ^= table[i % 7]; break;
        case 3: v += 3; break;
        case 4: x += v; break;
        default: x -= i;
        }
    }
}
"""
# No backtrace gets through it.
UNNAMED = """void unnamed(void);
__asm__(".thumb_func; unnamed: push {r4, lr}; mov r4, sp; subs r0, r4, #64; mrs r1, primask; subs r0, r1;"
        "mov sp, r0; bl heavy; mov sp, r4; pop {r4, pc}");"""


@pytest.fixture
def run_long(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("ARMCYCLES_JIT_WITHOUT", "")

    def run_long(body, before="", *words, flags=(), core="cortex-m4"):
        elf = bare(tmp_path, f"step = mix; {body}", HEAVY + before, *flags, core=core)
        return cli("run", elf, "--core", core, "--json", "--max-instructions=80000000", *words)

    return run_long


@pytest.mark.parametrize(
    ("body", "before", "flags", "core"),
    [
        ('for (;;) { heavy(); say("#"); }', "", [], "cortex-m4"),
        ("for (;;) heavy()", "", ["-Os"], "cortex-m0plus"),
        ("for (;;) heavy()", "", ["-O0"], "cortex-m0plus"),
        ("for (;;) unnamed()", UNNAMED, [], "cortex-m4"),
        ("for (int n = 0;; n++) table[7 + n % 7] = n", "", [], "cortex-m4"),
        ("start_ticks(1000000); for (;;) v++", 'void on_tick(void) { say("#"); }', ["-DOWN_TICK"], "cortex-m4"),
    ],
)
def test_a_loop_is_ended_by_its_code_where_its_values_cannot_be_followed(run_long, body, before, flags, core):
    result = run_long(f"work(3000); {body}", before, flags=flags, core=core)
    assert "in an endless loop in main (" in result.stderr and "which only a fault could leave" in result.stderr
    stores_of_work = 3000 * (2 if "-O0" in flags else 1)
    assert stores_of_work <= result.rows[0]["stores"] <= stores_of_work + 12
    assert ("#" in result.stderr) == ("say" in body + before)


def test_a_long_function_that_such_a_loop_calls_gets_a_row_of_whole_calls(run_long):
    result = run_long("for (;;) { v = 1; work(500000); heavy(); }", "", "--op=work", "--max-instructions=120000000")
    assert "where measured calls went on" in result.stderr
    assert result.rows[0]["stores"] == 500_000 * result.rows[0]["calls"] > 0


@pytest.mark.parametrize(
    ("body", "before", "place"),
    [
        ("for (;;) { heavy(); if (++ticks == 999) leave(); }", "", "leave"),
        ("for (;;) { heavy(); if (v == 5) hang(); }", "WHOLE void hang(void) { for (;;) {} }", "hang"),
        ("spare = quit; for (;;) { heavy(); if (v == 5) step = spare; }",
         "WHOLE unsigned quit(unsigned x) { leave(); return x; } unsigned (*volatile spare)(unsigned);", "leave"),
        ("for (;;) { heavy(); if (v == 5) REGISTER(0xe000ed0c) = 0x05fa0004; }", "", "main"),
        ("start_ticks(999999); for (;;) heavy()", "void on_tick(void) { if (++ticks == 9999) leave(); }", "leave"),
    ],
)  # fmt: skip
def test_such_a_loop_runs_on_if_its_code_has_a_way_out_which_is_named(run_long, body, before, place):
    result = run_long(body, before, flags=["-DOWN_TICK"] if "on_tick" in before else [])
    assert result.returncode == 1 and "ended in an endless loop" not in result.stderr
    assert re.search(f"in main has no exit of its own, but may be left at 0x\\w+ in {place}\\.", result.stderr)


def test_such_a_loop_does_all_the_work_that_it_may_run_out_of(run_long):
    result = run_long("for (;;) if (ticks < 20) { heavy(); work(1000000 / 20); ticks++; }", "", "--op=work")
    assert "may yet run out of work" in result.stderr
    assert (result.rows[0]["calls"], result.rows[0]["stores"]) == (20, 1_000_000)


@pytest.mark.parametrize("option", ["--strip-all", "--discard-all"])
def test_such_a_loop_is_only_named_if_a_function_that_leaves_it_may_have_no_symbol(cli, tmp_path, monkeypatch, option):
    monkeypatch.setenv("ARMCYCLES_JIT_WITHOUT", "")
    hidden = "static unsigned quit(unsigned x) { leave(); return x; } unsigned (*volatile spare)(unsigned);"
    loop = "WHOLE void serve(void) { for (;;) { heavy(); if (++ticks == 45) step = spare; } }"
    elf = bare(tmp_path, "step = mix; spare = quit; serve(); for (;;) {}", HEAVY + hidden + loop)
    subprocess.run(["arm-none-eabi-strip", option, elf], check=True)
    result = cli("run", elf, "--core", "cortex-m4", "--json")
    assert "cannot be followed without the symbols" in result.stderr and "ended in an endless" not in result.stderr
    assert result.rows[0]["instructions"] > 45 * 200_000 * 10
