"""What the JIT translates, and how much it leaves to the interpreter. The counts are always the interpreter's."""

import pytest

from tests.support import programs
from tests.support.bare import bare
from tests.support.engine import ask_both
from tests.support.programs import EXIT

# Its stores go to several pages, and each depends on the one before, so a store that is not undone shows.
CHURN = """
uint32_t words[3000], state = 1;
WHOLE void churn(int n) {
    while (n--) {
        uint32_t *word = &words[(state >> 8) & 2047];
        state = state * 69069 + *word + ticks;
        if (state & 0x10000) word[900] += state; else *word ^= state;
    }
}
"""
# The run ends in another cycle if any word differs.
SUM_UP = "uint32_t sum = 0; for (int i = 0; i < 3000; i++) sum += words[i]; work(sum % 1024); leave()"


@pytest.fixture(autouse=True)
def _with_patience(monkeypatch):
    monkeypatch.delenv("ARMCYCLES_JIT_WITHOUT")


def test_code_that_runs_once_is_not_translated(assemble):
    reply = ask_both(assemble(f".rept 2000; add r1, r2; str r1, [sp, #-4]; b 1f; 1: nop; .endr; {EXIT}"))
    assert reply.jit["traces"] == 0


def test_all_of_a_long_function_is_translated_as_soon_as_its_beginning_is(assemble):
    reply = ask_both(assemble(f"mov r4, #40; 1: .rept 2000; add r1, r2; .endr; subs r4, #1; bne 1b; {EXIT}"))
    assert reply.jit["interpreted"] < 10 * 2000


def test_passages_that_follow_each_other_are_joined_though_their_way_changes(assemble):
    """Each of the two phases calls another function through r5, which returns early only in the second."""
    functions = "one: add r1, #1; mov pc, lr; other: tst r4, #15; movne pc, lr; add r1, #2; mov pc, lr"
    phase = "mov r4, #1 << 15; 1: mov lr, pc; mov pc, r5; mov lr, pc; mov pc, r5; subs r4, #1; bne 1b"
    reply = ask_both(assemble(f"adr r5, one; {phase}; adr r5, other; {phase}; {EXIT}; {functions}"))
    assert reply.jit["joined"] >= 2 and reply.jit["passages"] < reply.whole["instructions"] / 8


@pytest.mark.parametrize("core", ["cortex-m0plus", "cortex-m4", "cortex-m7", "stm32f407-discovery"])
@pytest.mark.parametrize("without", ["", "patience,native-code", "patience,brief-traces"])
def test_what_ran_beyond_an_interrupt_is_undone(tmp_path, monkeypatch, core, without):
    monkeypatch.setenv("ARMCYCLES_JIT_WITHOUT", without)
    processor = "cortex-m4" if core.startswith("stm32") else core
    elf = bare(tmp_path, f"start_ticks(5003); churn(8000); {SUM_UP}", CHURN, core=processor)
    assert ask_both(elf, core=core).jit["undone"] > 5


def test_a_store_that_reaches_into_memory_where_none_begins_is_undone_too(tmp_path):
    before = "struct { uint32_t unused[255]; uint32_t low, high; } far __attribute__((aligned(1024)));"
    count = (
        '"ldm %0, {r0, r1}; adds r0, #1; add r1, r0; stm %0, {r0, r1}" :: "r"(&far.low) : "r0", "r1", "memory", "cc"'
    )
    body = (
        f"start_ticks(1009); for (int n = 0; n < 20000; n++) __asm__ volatile({count}); work(far.high % 1021); leave()"
    )
    assert ask_both(bare(tmp_path, body, before), core="cortex-m4").jit["undone"] > 5


def test_few_instructions_around_a_tick_are_interpreted(tmp_path):
    reply = ask_both(bare(tmp_path, f"start_ticks(2000); churn(40000); {SUM_UP}", CHURN), core="cortex-m4")
    assert reply.jit["interpreted"] < 25 * reply.whole["cycles"] / 2000


@pytest.mark.parametrize(
    "step",
    [
        '__asm__ volatile("cpsid i" ::: "memory"); v += ticks; __asm__ volatile("cpsie i; isb" ::: "memory")',
        'int old; __asm__ volatile("mrs %0, primask; cpsid i" : "=r"(old) :: "memory"); v += ticks;'
        '__asm__ volatile("dsb; msr primask, %0" :: "r"(old) : "memory")',
        "__atomic_fetch_add(&v, ticks, __ATOMIC_SEQ_CST)",
        "volatile char room[8 + n % 32]; room[0] = ticks; v += room[0]",
        'int old; __asm__ volatile("mrs %0, psp; msr psp, %1" : "=&r"(old) : "r"(4 * n)); v += old',
    ],
    ids=["cps", "msr", "atomic", "alloca", "psp"],
)
def test_critical_sections_and_their_kin_stay_in_translated_code(tmp_path, step):
    body = f"start_ticks(3001); for (int n = 0; n < 20000; n++) {{ {step}; }} work(v % 1024); leave()"
    reply = ask_both(bare(tmp_path, body), core="cortex-m4")
    assert reply.jit["interpreted"] < reply.whole["instructions"] / 30


@pytest.mark.parametrize("core", ["cortex-m3", "cortex-m7", "cortex-m33", "stm32f407-discovery"])
@pytest.mark.parametrize("without", ["", "patience,native-code"])
def test_unaligned_loads_and_stores_stay_in_translated_code(tmp_path, monkeypatch, core, without):
    """They come in all alignments, from flash too, and some reach into a page that nothing else uses."""
    monkeypatch.setenv("ARMCYCLES_JIT_WITHOUT", without)
    before = """
    typedef volatile struct __attribute__((packed)) { uint32_t word; int16_t half; char byte; } record;
    const record table[64] = {{1, 2, 3}};
    char bytes[3 * 4096] __attribute__((aligned(4096)));
    WHOLE void mix(record *to, const record *from) { to->word += from->half; to->half = from->word + 1; }
    """
    calls = "mix((record *)(bytes + n % 4092), &table[n % 64]); v += ((record *)(bytes + 8189 - n % 999))->word"
    body = f"for (int n = 0; n < 9000; n++) {{ {calls}; }} work(v & 1023); leave()"
    elf = bare(tmp_path, body, before, core="cortex-m4" if core.startswith("stm32") else core)
    reply = ask_both(elf, core=core)
    assert reply.jit["interpreted"] < reply.whole["instructions"] / 50


def test_a_move_of_the_process_stack_that_is_in_use_is_the_interpreter_s(tmp_path):
    before = "uint32_t stack[256] __attribute__((aligned(8)));"
    enter = '__asm__ volatile("msr psp, %0; msr control, %1; isb" :: "r"(stack + 256), "r"(2))'
    move = '__asm__ volatile("msr psp, %0; push {r0, r1}; pop {r0, r1}" :: "r"(stack + 256 - n / 8 * 2))'
    reply = ask_both(
        bare(tmp_path, f"{enter}; for (int n = 0; n < 800; n++) {move}; leave()", before), core="cortex-m4"
    )
    assert reply.jit["traces"] > 0 and reply.jit["interpreted"] > 800


def test_a_loop_over_the_last_words_of_memory_stays_in_translated_code(tmp_path):
    # One guard for the rounds of an unrolled loop would reach past the end.
    text = f"""ldr r4, =end; ldr r5, =20000
        1: and r1, r5, #63; sub r1, r4, r1, lsl #2; subs r1, #4
        2: ldr r0, [r1], #4; cmp r1, r4; bne 2b; subs r5, #1; bne 1b; {EXIT}; .bss; .balign 4096; .space 4096; end:"""
    reply = ask_both(programs.assemble("cortex-m4", text, tmp_path), core="cortex-m4")
    assert reply.jit["interpreted"] < 5000
