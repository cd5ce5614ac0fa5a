"""Under an RTOS a function has its own task's cycles, handlers stand apart, and each stack has its peak."""

import pytest

import armcycles
from tests.support.bare import bare, on_both_engines

TASKS = (
    "WHOLE void deep(int n) { volatile char room[600]; room[0] = 0; work(n); v = room[0]; } "
    "void first(void) { work(20000); } void second(void) { deep(5000); deep(7000); v++; }"
)


@pytest.fixture(scope="module")
def elf(tmp_path_factory):
    return bare(tmp_path_factory.mktemp("tasks"), "start(first, second)", TASKS, header="tasks.h")


def test_a_function_has_only_the_cycles_of_its_own_task(cli, elf, tmp_path):
    alone = armcycles.run(bare(tmp_path, "work(5000); work(7000); work(20000)"), "cortex-m4", op="work", per_call=True)
    result = on_both_engines(cli, elf, "--op=work", "--per-call")
    assert "ended in an endless loop in idle_task" in result.stderr
    assert [row["instructions"] for row in result.rows] == list(alone.instructions)
    assert [row["cycles"] for row in result.rows] == pytest.approx(list(alone.cycles), rel=0.005)
    assert {row["own_stack_bytes"] for row in result.rows} == {0}


def test_the_tasks_and_handlers_add_up_to_the_run(cli, elf):
    rows = {row["function"]: row for row in on_both_engines(cli, elf, "--by=task", command="profile").rows}
    assert list(rows) == ["reset", "second", "first", "idle_task", "on_switch", "on_tick"]
    whole = armcycles.run(elf, "cortex-m4").iloc[0]
    assert sum(row["cycles"] for row in rows.values()) == whole.cycles
    assert rows["on_tick"]["turns"] == whole.cycles // 1000
    exception_frame = 32
    assert rows["first"]["stack_bytes"] == exception_frame
    assert 600 + exception_frame < rows["second"]["stack_bytes"] < 680
    assert whole.stack_bytes == sum(rows[name]["stack_bytes"] or 0 for name in ("reset", "first", "second"))


def test_a_profile_keeps_each_task_and_handler_apart(cli, elf):
    rows = {row["function"]: row for row in on_both_engines(cli, elf, command="profile").rows}
    deep = armcycles.run(elf, "cortex-m4", op="deep").iloc[0]
    assert (rows["deep"]["calls"], rows["deep"]["inclusive_cycles"]) == (2, pytest.approx(deep.cycles, abs=2))
    assert rows["swap"]["handler_cycles"] == rows["swap"]["cycles"] > rows["work"]["handler_cycles"] == 0
    of_deep = armcycles.profile(elf, "cortex-m4", op="deep")
    assert set(of_deep.function[of_deep.cycles > 0]) == {"deep", "work"}


def test_a_kernel_that_switches_in_thread_mode(cli, tmp_path):
    before = (
        "uint32_t one[128], other[128], *saved[2], turn; "
        "__attribute__((naked)) void hop(uint32_t **from, uint32_t **to) "
        '{ __asm__("push {r4-r11, lr}; str sp, [r0]; ldr sp, [r1]; pop {r4-r11, pc}"); } '
        "void partner(void) { for (;;) { work(1000); hop(&saved[1], &saved[0]); } } "
        "WHOLE void polite(void) { work(10); hop(&saved[0], &saved[1]); work(10); } "
        "WHOLE void begin(void) { saved[1] = other + 119; other[127] = (uint32_t)partner; "
        "polite(); polite(); leave(); }"
    )
    body = '__asm__ volatile("msr psp, %0; msr control, %1; isb; bl begin" : : "r"(one + 128), "r"(2))'
    result = on_both_engines(cli, bare(tmp_path, body, before), "--op=polite")
    assert result.rows[0]["calls"] == 2
    assert 40 < result.rows[0]["stores"] < 100
    assert "partner" in result.stderr


def test_a_task_that_is_moved_to_a_stack_for_system_calls_is_still_the_same(cli, tmp_path):
    before = (
        "_Alignas(8) uint32_t own[128], lent[128], *home; "
        "uint32_t *move(uint32_t *from) { uint32_t *to = home ? home : lent + 120; home = home ? 0 : from; "
        "for (int i = 0; i < 8; i++) to[i] = ((volatile uint32_t *)from)[i]; return to; } "
        "__attribute__((naked)) void on_switch(void) "
        '{ __asm__("push {r4, lr}; mrs r0, psp; bl move; msr psp, r0; pop {r4, pc}"); } '
        "WHOLE void call(void) { ICSR = 1 << 28; work(100); ICSR = 1 << 28; work(1); v = 0; } "
        "WHOLE void begin(void) { call(); call(); leave(); }"
    )
    body = '__asm__ volatile("msr psp, %0; msr control, %1; isb; bl begin" : : "r"(own + 128), "r"(2))'
    (row,) = on_both_engines(cli, bare(tmp_path, body, before), "--op=call").rows
    assert (row["calls"], row["stores"] // 200) == (2, 1)


def test_sleep_is_shown_with_whoever_sleeps(cli, tmp_path):
    elf = bare(tmp_path, 'start_ticks(10000); while (ticks < 3) __asm__ volatile("wfi"); leave()')
    thread, tick = on_both_engines(cli, elf, "--by=task", command="profile").rows
    assert 29_800 < thread["sleep_cycles"] < thread["cycles"] < 30_100
    assert tick["sleep_cycles"] == 0


@pytest.mark.parametrize("status", [0, 3])
def test_a_task_that_spins_in_exit_ends_the_run_though_another_goes_on(cli, tmp_path, status):
    tasks = "WHOLE void _exit(int status) { for (;;) {} } void second(void) { for (;;) work(9); }"
    tasks += f"void first(void) {{ work(5000); _exit({status}); }}"
    result = on_both_engines(cli, bare(tmp_path, "start(first, second)", tasks, header="tasks.h"))
    assert ("exited with status 3" if status else "ended in an endless loop in _exit") in result.stderr
    assert result.returncode == bool(status)


def test_tasks_that_take_turns_for_ever_are_named(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("ARMCYCLES_JIT_WITHOUT", "")
    elf = bare(tmp_path, "start(first, first)", "void first(void) { for (;;) work(99); }", header="tasks.h")
    result = cli.expect("run", elf, "--core=cortex-m4", "--max-instructions=40000000", code=1)
    assert "in first has no exit of its own, but takes turns with other tasks" in result.stderr
