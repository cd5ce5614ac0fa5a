"""What the benchmark reports. No test judges a speed."""

import json

import pytest

from armcycles.cli.printing.benchmark import table
from armcycles.tools.benchmark.races import Result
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


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--peers", "qemu"], "unknown peer"),
        (["--peers", "gem5"], "ARMCYCLES_GEM5"),
        (["--core", "cortex-a7"], "no JIT"),
    ],
)
def test_bad_usage(cli, words, cause):
    done = cli("benchmark", "mqq-160", *words, env={"ARMCYCLES_GEM5": ""})
    assert done.returncode == 2
    assert cause in done.stderr
