"""A simulator that fails gives an error with its log, and no row. Shell scripts stand in for the programs."""

import re
import time
from pathlib import Path

import psutil
import pytest

from armcycles.base.errors import RunError, UsageError
from armcycles.model.core import load_core
from armcycles.sim import MeasuredFunction, Options, adapter
from armcycles.sim.external import workspace as external
from armcycles.sim.gem5 import adapter as gem5
from armcycles.sim.simplescalar import adapter as simplescalar
from tests.support.paths import RECORDED

BOTH = pytest.mark.parametrize("simulator", ["simplescalar", "gem5"])
VARIABLES = {"simplescalar": simplescalar.VARIABLE, "gem5": gem5.VARIABLE}
REPLAY = f"cat '{RECORDED}/simplescalar.stdout'; cat '{RECORDED}/simplescalar.stderr' >&2"
GEM5_STARTS = "echo gem5 version 24.0.0.1; mkdir m5out"
GEM5_REPLAY = f"cp '{RECORDED}/gem5-events.jsonl' m5out/events.jsonl"


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    def install(simulator, script):
        path = tmp_path / simulator
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        monkeypatch.setenv(VARIABLES[simulator], str(path))
        monkeypatch.delenv(external.TIMEOUT_VARIABLE, raising=False)

    return install


@pytest.fixture
def failure(program):
    def run(simulator):
        with pytest.raises(RunError) as caught:
            adapter(simulator).simulate(program("marked"), load_core("sa1core"), Options())
        return str(caught.value)

    return run


@BOTH
def test_a_crash_is_reported_with_the_log(stand_in, failure, simulator):
    stand_in(simulator, "echo last words >&2; kill -SEGV $$")
    message = failure(simulator)
    assert "crashed" in message
    assert "| last words" in message
    assert "last words" in Path(re.search(r"log is in (.*)", message)[1]).read_text()


@BOTH
def test_a_hang_is_stopped_with_all_its_processes(stand_in, failure, simulator, monkeypatch, tmp_path):
    monkeypatch.setattr(external, "IDLE_SECONDS", 0.5)
    stand_in(simulator, f"sleep 600 & echo $! > '{tmp_path}/pid'; wait")
    assert "hangs" in failure(simulator)
    pid = int((tmp_path / "pid").read_text())
    for _ in range(100):
        if not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
            return
        time.sleep(0.05)
    pytest.fail("the stand-in's child is still running")


@BOTH
def test_a_busy_loop_is_a_hang_too(stand_in, failure, simulator, monkeypatch):
    monkeypatch.setattr(simplescalar, "STARTUP_SECONDS", 0.2)
    monkeypatch.setattr(gem5, "SILENT_SECONDS", 0.2)
    stand_in(simulator, "while :; do :; done")
    assert "hangs" in failure(simulator)


def test_the_user_can_set_the_timeout(stand_in, failure, monkeypatch):
    stand_in("gem5", "exec sleep 600")
    monkeypatch.setenv(external.TIMEOUT_VARIABLE, "0.25")
    assert "more than the 0.25 s" in failure("gem5")


@BOTH
def test_another_program_is_told_apart(stand_in, failure, simulator):
    stand_in(simulator, "echo hello")
    assert "banner" in failure(simulator)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (f"{REPLAY}; exit 3", "wrong answer"),
        (f'echo "warning: option \\`-mem:pipelined false\' is undefined" >&2; {REPLAY}', "option '-mem:pipelined"),
        (f"head -c -200 '{RECORDED}/simplescalar.stderr' >&2", "cut short"),
        (f"sed s/ARM/PISA/ '{RECORDED}/simplescalar.stderr' >&2", "configured for PISA"),
    ],
)
def test_sim_outorders_numbers_are_refused(stand_in, failure, script, message):
    stand_in("simplescalar", script)
    assert message in failure("simplescalar")


def test_a_debugger_that_does_not_answer_is_refused(stand_in, failure, monkeypatch):
    # The recorded loads and stores are those of one compiler's program.
    monkeypatch.setattr(adapter("simplescalar"), "_require_same_path", lambda *_: None)
    stand_in("simplescalar", f"cat '{RECORDED}/simplescalar.stderr' >&2")
    assert "debugger (-i) did not answer" in failure("simplescalar")


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (f"""sed 's/"code": 0/"code": 1/' '{RECORDED}/gem5-events.jsonl' > m5out/events.jsonl""", "status 1, which"),
        (GEM5_REPLAY, "wrote no statistics"),
        (f"{GEM5_REPLAY}; head -c -99 '{RECORDED}/gem5-minor.stats' > m5out/stats.txt", "cut short"),
        (f"{GEM5_REPLAY}; sed /End.Simulation/q '{RECORDED}/gem5-minor.stats' > m5out/stats.txt", "1 sets of"),
        (f"{GEM5_REPLAY}; echo 'warn: ignoring syscall mprotect(...)' >&2", "did not run the whole program"),
        ("""echo '{"instructions": 9}' > m5out/events.jsonl""", "before the program ended"),
        ('echo "AttributeError: Invalid assignment for Class Cache with parameter mshrs" >&2; exit 1', "mshrs"),
        (
            "echo \"AttributeError: module 'm5.objects' has no attribute 'ArmMinorCPU'\" >&2; exit 1",
            "ARM instruction set",
        ),
    ],
)
def test_gem5s_numbers_are_refused(stand_in, failure, script, message):
    stand_in("gem5", f"{GEM5_STARTS}; {script}")
    assert message in failure("gem5")


@BOTH
def test_the_command_prints_no_row(stand_in, cli, program, simulator):
    stand_in(simulator, "kill -ABRT $$")
    result = cli("run", program("marked"), "--simulator", simulator, "--json")
    assert (result.returncode, result.stdout) == (1, "")


@BOTH
@pytest.mark.parametrize(("named", "message"), [("", "is not set"), ("absent/file", "does not exist"), ("/", "folder")])
def test_a_missing_program_names_its_variable(monkeypatch, simulator, named, message):
    monkeypatch.setenv(VARIABLES[simulator], named)
    with pytest.raises(UsageError, match=f"{VARIABLES[simulator]} .*{message}"):
        adapter(simulator).find_program()


@BOTH
@pytest.mark.parametrize("length", [0, 30, 3000])
def test_a_file_cut_short_never_reaches_the_simulator(stand_in, program, tmp_path, simulator, length):
    stand_in(simulator, "exit 9")
    (tmp_path / "short.elf").write_bytes(program("marked").read_bytes()[:length])
    with pytest.raises(UsageError, match=r"short\.elf"):
        adapter(simulator).simulate(tmp_path / "short.elf", load_core("sa1core"), Options())


@BOTH
def test_measuring_a_function_is_refused(program, simulator):
    with pytest.raises(UsageError, match="cannot measure the function 'fill'"):
        adapter(simulator).simulate(
            program("marked"), load_core("sa1core"), Options(functions=(MeasuredFunction("fill", ()),))
        )


def test_a_negative_factor_of_smlal_is_refused_before_the_run(stand_in, program):
    stand_in("simplescalar", "exit 9")
    with pytest.raises(RunError, match=r"SMLAL takes a negative factor as unsigned, at 0x\w+ in main"):
        simplescalar.simulate(program("signed_accumulate"), load_core("sa1core"), Options())


def test_another_path_than_the_rehearsals_is_refused_however_little_it_differs(stand_in, failure):
    one_less = "awk '$1 == \"sim_num_branches\" { sub($2, $2 - 1) } 1'"
    stand_in("simplescalar", f"cat '{RECORDED}/simplescalar.stdout'; {one_less} '{RECORDED}/simplescalar.stderr' >&2")
    assert re.search(r"wrong answer: it counted \d+ direct_branches", failure("simplescalar"))


def test_a_memory_that_is_busy_past_2_to_the_31_cycles_is_refused_before_the_run(stand_in, program):
    stand_in("simplescalar", "exit 9")
    slow = load_core("sa1core", {"memory.first_latency": 10_000})
    for kib, message in ((1024, r"2\^31"), (16, "banner")):
        with pytest.raises(RunError, match=message):
            simplescalar.simulate(program("fill", cflags=f"-DKIB={kib}"), slow, Options())


def test_an_abort_names_the_function_with_the_constant(stand_in, program):
    stand_in("simplescalar", "kill -ABRT $$")
    with pytest.raises(RunError, match="0xefcdab89 in start_hash"):
        simplescalar.simulate(program("constant_after_branch"), load_core("sa1core"), Options())


@BOTH
def test_a_program_that_reads_the_clock_or_floods_its_output_is_refused(stand_in, program, simulator):
    stand_in(simulator, "exit 9")
    for flag, message in (("-DCLOCK", "reads the clock"), ("-DFLOOD", "limit of 16 MiB")):
        with pytest.raises(RunError, match=message):
            adapter(simulator).simulate(program("demands", cflags=flag), load_core("sa1core"), Options())


@pytest.mark.parametrize("version", ["23.1.0.0", "26.0.0.0", "[unknown]"])
def test_a_gem5_whose_parameters_we_do_not_know_is_refused(stand_in, failure, version):
    stand_in("gem5", f"echo 'gem5 version {version}'")
    assert "24.0 to 25.1 only" in failure("gem5")
