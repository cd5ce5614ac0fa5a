"""`--op FUNCTION` and `profile` cover all calls of that function and nothing else. Stores are what the tests count."""

import pytest

import armcycles
from armcycles import RunError, UsageError

LOOP = "{ while (n--) v = n; }"
FRAME = 6
"""The most registers that these functions save on the stack."""


def stores(program, op, core="cortex-m4"):
    return armcycles.run(program, core, op=op).stores.item()


def about(count, calls=1):
    return pytest.approx(count + calls * FRAME / 2, abs=calls * FRAME / 2)


@pytest.fixture
def profile(cli):
    def run(program, *words):
        rows = cli.expect("profile", program, "--core", "cortex-m4", "--json", *words).rows
        return {row["function"]: row for row in rows}

    return run


@pytest.mark.parametrize("core", ["sa1core", "cortex-m0plus", "cortex-m4"])
@pytest.mark.parametrize(
    "definition",
    [
        f"static void work(int n) {LOOP}",
        f"static inline void work(int n) {LOOP}",
        f"void work(int n) {LOOP}",
        f"static __attribute__((noinline)) void work(int n) {LOOP}",
        f"void work(int n) {{ if (__builtin_expect(v != 7, 0)) {LOOP} }}",
    ],
    ids=["static", "inline", "global", "cloned", "split"],
)
def test_a_function_that_the_compiler_would_take_apart_is_built_whole(source, definition, core):
    program = source("work(1000); for (int i = 0; i < 5000; i++) v = i; work(1000)", definition)
    assert stores(program, "work", core) == about(2000, calls=2)


def test_a_function_that_must_be_inlined_is_refused(source):
    program = source("work(v + 9)", f"static inline __attribute__((always_inline)) void work(int n) {LOOP}")
    with pytest.raises(UsageError, match="work was inlined wherever it is called"):
        stores(program, "work")


def test_twins_stay_apart_in_code_that_we_build(source, profile):
    twins = "".join(f"static __attribute__((noinline)) void {name}(int n) {LOOP}\n" for name in ("few", "many"))
    program = source("int zero = v; few(zero + 10); many(zero + 5000)", twins)
    assert (stores(program, "few"), stores(program, "many")) == (about(10), about(5000))
    rows = profile(program)
    assert rows["many"]["cycles"] > 100 * rows["few"]["cycles"]


def test_twins_that_were_folded_in_an_elf_are_refused_or_named_together(firmware):
    twins = "".join(f"static __attribute__((noinline)) void {name}(int n) {LOOP}\n" for name in ("few", "many"))
    elf = firmware("int zero = v; few(zero + 10); many(zero + 5000)", twins)
    for name in ("few", "many"):
        with pytest.raises(UsageError, match="folded into one function"):
            stores(elf, name)
    assert stores(elf, "few=many") == about(5010, calls=2)


def test_the_clones_of_a_function_in_an_elf_count_as_it(firmware, profile):
    work = "static __attribute__((noinline)) void work(int n, int step) { while (n--) v = n * step; }"
    elf = firmware("work(v + 100, 3); work(v + 200, 3)", work)
    assert b"work.constprop.0" in elf.read_bytes()
    assert stores(elf, "work") == about(300, calls=2)
    assert profile(elf)["work"]["calls"] == 2


@pytest.mark.dependencies
def test_a_copy_that_runs_inlined_in_an_elf_is_refused(firmware):
    elf = firmware("work(v + 100); through(200)", f"void work(int n) {LOOP} void (*volatile through)(int) = work;")
    with pytest.raises(RunError, match="work was inlined at"):
        stores(elf, "work")


@pytest.mark.dependencies
def test_two_functions_of_one_name_are_never_merged(firmware, tmp_path, profile):
    work = f"static __attribute__((noipa)) void work(int n) {LOOP}\n"
    (tmp_path / "other.c").write_text(f"extern volatile int v; {work} void other(void) {{ work(3000); v = 0; }}")
    elf = firmware("work(100); other()", f"{work} void other(void);", tmp_path / "other.c")
    with pytest.raises(UsageError, match=r"2 functions named work; choose one of work#1 \(in .*main\.c\), work#2"):
        stores(elf, "work")
    assert (stores(elf, "work#1"), stores(elf, "work#2")) == (about(100), about(3000))
    assert {"work#1", "work#2"} <= profile(elf).keys()


@pytest.mark.parametrize(("op", "expected"), [("outer", 1001), ("inner", 1000)])
def test_a_tail_call_is_a_call(source, op, expected):
    functions = f"__attribute__((noipa)) void inner(int n) {LOOP}\n"
    functions += "__attribute__((noipa)) void outer(int n) { v = 0; inner(n); }"
    assert stores(source("outer(1000); for (int i = 0; i < 5000; i++) v = i", functions), op) == about(expected)


@pytest.mark.parametrize("core", ["sa1core", "cortex-m4"])
def test_longjmp_ends_the_calls_that_it_leaves(source, core):
    functions = f"jmp_buf back; __attribute__((noipa)) void leave(int n) {{ {LOOP} longjmp(back, 1); }}"
    program = source("if (!setjmp(back)) leave(1000); for (int i = 0; i < 5000; i++) v = i", functions)
    assert stores(program, "leave", core) == about(1000)


def test_a_handler_and_the_function_that_it_interrupts_do_not_count_each_other(firmware, profile):
    body = 'SYST_RVR = 999; SYST_CVR = 0; SYST_CSR = 7; work(5000); SYST_CSR = 0; printf("%u", ticks)'
    elf = firmware(body, f"__attribute__((noipa)) void work(int n) {LOOP}")
    assert stores(elf, "work") == about(5000)
    rows = profile(elf)
    assert rows["tick"]["calls"] > 10
    assert rows["work"]["inclusive_cycles"] == rows["work"]["cycles"]
    handler = armcycles.run(elf, "cortex-m4", op="tick")
    assert handler.cycles.item() == rows["tick"]["cycles"] < 50 * rows["tick"]["calls"]


def test_assembly_with_labels_and_no_size(firmware, tmp_path, profile):
    (tmp_path / "fill.s").write_text(
        ".syntax unified\n.thumb\n.global fill\n.thumb_func\n"
        "fill: ldr r1, =v\nagain: str r0, [r1]\nsubs r0, #1\nbne again\nbx lr\n"
    )
    elf = firmware("fill(700); v = 0", "void fill(int);", tmp_path / "fill.s")
    assert stores(elf, "fill") == 700
    assert profile(elf)["fill"]["instructions"] == 2 + 3 * 700
    with pytest.raises(RunError, match="again is a label that was reached without a call"):
        stores(elf, "again")
