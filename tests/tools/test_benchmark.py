"""What the benchmark reports. No test judges a speed."""

import json

import pytest

from armcycles.base.errors import RunError
from armcycles.base.paths import PACKAGE
from armcycles.cli.printing.benchmark import table
from armcycles.sim.builtin.adapter import ask_engine
from armcycles.tools.benchmark.engine_runs import EngineRun
from armcycles.tools.benchmark.races import Result
from armcycles.tools.benchmark.stopwatch import Measurement, in_pairs
from armcycles.tools.benchmark.workloads import default_targets
from tests.support.programs import EXIT, assemble


def test_short_programs_are_repeated_and_ratios_are_of_the_times(cli):
    done = cli(
        "benchmark", "mqq-160", "branches", "misses", "--peers", "interpreter", "--instructions", "9e5", "--json"
    )
    rows = json.loads(done.stdout)
    assert [row["simulator"] for row in rows] == ["jit", "interpreter"] * 3
    for jit, peer in zip(rows[::2], rows[1::2], strict=True):
        assert 9e5 <= jit["instructions"] == peer["instructions"] < 2e6
        assert peer["ratio"] == pytest.approx(peer["seconds"] / jit["seconds"])
        assert peer["peak_bytes"] > 0


def kept_requests(cli, folder, *words):
    done = cli("benchmark", "branches", *words, "--instructions", "1", "--rounds", "1", "--keep", folder, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), {file.stem: json.loads(file.read_text()) for file in folder.glob("*/*/*.json")}


def test_each_mode_changes_the_plain_run_as_its_name_says(cli, tmp_path):
    rows, requests = kept_requests(cli, tmp_path, "--modes", "lru,plru,bimodal,classify-misses,profile,rp2040,cores")
    assert [row["plain_core"] for row in rows] == ["sa1core"] * 5 + ["cortex-m0plus"] + ["cortex-m4"] * 3
    assert all(row["ratio"] == pytest.approx(row["seconds"] / row["plain_seconds"]) for row in rows)
    for policy in ("lru", "plru"):
        assert {requests[policy]["core"][cache]["replacement"] for cache in ("il1", "dl1")} == {policy}
    assert requests["bimodal"]["core"]["predictor"]["kind"] == "bimodal"
    assert [name for name, request in requests.items() if request["classify_misses"]] == ["classify-misses"]
    assert [name for name, request in requests.items() if "profile" in request] == ["profile"]
    assert requests["rp2040"]["core"]["board"]
    assert requests["cortex-m7"]["core"]["pipeline"]["builtin"]["model"] == "cortex-m7"


@pytest.mark.parametrize("core", ["cortex-m0plus", "cortex-m4"])
def test_firmware_ticks_and_switches_each_millisecond_and_runs_from_ram(cli, tmp_path, core):
    _, requests = kept_requests(cli, tmp_path, "--modes", "tick,rtos,ram-code", "--core", core, "--check")
    for mode, handlers in (("tick", {"SysTick": 1}), ("rtos", {"SysTick": 1, "PendSV": 2})):
        answer = ask_engine(requests[mode])
        turns = {each["exception"]: each["turns"] for each in answer["contexts"]["accounts"] if each["exception"]}
        ticks = answer["operations"][-1]["cycles"] // 24_000
        assert turns == pytest.approx({name: ticks * each for name, each in handlers.items()}, abs=2)
    paused = ask_engine(requests["ram-code"] | {"pauses": [{"instructions": 100_000}]})["pauses"][0]
    assert paused["pc"] >> 28 == 2


def test_a_counter_that_differs_fails_the_check(tmp_path):
    jit, interpreted = (
        EngineRun({}, tmp_path, answer={"operations": [{"cycles": cycles}], "contexts": {}}) for cycles in (5, 6)
    )
    with pytest.raises(RunError, match="differ"):
        jit.require_counters_of(interpreted)


def test_a_release_makes_its_own_request(cli, tmp_path):
    words = ["--release", PACKAGE.parent, "--peers", "release,release-interpreter", "--set", "dl1.ways=2"]
    rows, requests = kept_requests(cli, tmp_path, *words)
    assert [row["simulator"] for row in rows] == ["jit", "release", "release-interpreter"]
    assert requests["release"]["core"]["dl1"]["ways"] == 2
    assert requests["release-interpreter"]["engine"] == "interpreter"


def test_the_default_programs_stop_at_rsa_3072():
    targets = default_targets()
    assert {"rsa-3072", "rsa-2048-plain", "ecdsa-p521", "mqq-256", "branches", "misses"} <= set(targets)
    assert not {"rsa-7680", "rsa-15360"} & set(targets)


def test_the_mean_is_of_the_kernels_and_the_worst_of_all():
    results = [
        Result(program, program != "stress", "core", 10**8, simulator, seconds, False, seconds, 5_000_000)
        for program, ratio in (("one", 100), ("two", 400), ("stress", 30))
        for simulator, seconds in (("jit", 1), ("simplescalar", ratio))
    ]
    lines = {line.split("  ")[0]: line.split()[-1] for line in table(results).splitlines() if line}
    assert (lines["geometric mean of kernels"], lines["worst"]) == ("200x", "30x")


def test_a_program_that_fails_reaches_no_peer(cli, tmp_path):
    done = cli("benchmark", assemble("sa1core", f"swi 0x900005; {EXIT}", tmp_path))
    assert (done.returncode, done.stdout) == (1, "")
    assert "unknown system call 5" in done.stderr


def test_nor_does_one_that_never_exits(cli, tmp_path):
    done = cli("benchmark", assemble("sa1core", "b .", tmp_path))
    assert (done.returncode, done.stdout) == (1, "")
    assert "never exits" in done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--peers", "qemu"], "unknown peer"),
        (["--peers", "gem5"], "ARMCYCLES_GEM5"),
        (["--core", "cortex-a7"], "no JIT"),
        (["--modes", "lur"], "unknown mode"),
        (["--modes", "lru", "--core", "cortex-m4"], "has no cache"),
        (["--modes", "lru", "--peers", "leak"], "neither --peers"),
        (["--peers", "release"], "no --release"),
        (["--release", "."], "neither a checkout"),
        (["--modes", "arduino-zero", "--check", "--instructions", "1"], "no program fits"),
    ],
)
def test_bad_usage(cli, words, cause):
    done = cli("benchmark", "mqq-160", *words, env={"ARMCYCLES_GEM5": ""})
    assert done.returncode == 2
    assert cause in done.stderr


def test_a_mode_s_ratio_holds_though_the_host_slows_down_between_rounds():
    def taking(*times):
        return iter([Measurement(seconds, peak_bytes=round(1000 * seconds)) for seconds in times]).__next__

    # The host halves its speed in the middle of the second round. The two medians alone would give 3.
    plain, mode = in_pairs(taking(0.25, 0.25, 0.5), taking(0.375, 0.75, 0.75), rounds=3)
    assert (mode.seconds / plain.seconds, mode.peak_bytes) == (1.5, 750)


def test_a_mode_whose_program_cannot_be_built_is_named(cli, tmp_path):
    source = tmp_path / "main.c"
    source.write_text("#ifdef __ARM_FEATURE_MVE\n#error no Helium\n#endif\nint main(void) { return 0; }\n")
    done = cli("benchmark", source, "--modes", "cortex-m33,cortex-m55")
    assert done.returncode == 1 and "on cortex-m4: cortex-m55: cannot compile" in done.stderr
