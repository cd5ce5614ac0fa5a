"""What holds the image, the Slurm profile and our own baseline together."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from armcycles.tools.check.baseline import read_baseline
from tests.support.paths import CHECKOUT

DOCKERFILE = (CHECKOUT / "docker" / "Dockerfile").read_text()


def test_the_image_pins_the_compiler_of_our_baseline():
    # Arm's release 12.2.rel1 calls itself 12.2.1.
    release = re.search(r"gcc-arm-none-eabi=\d+:(\d+\.\d+)\.rel", DOCKERFILE)[1]
    newlib = re.search(r"libnewlib-arm-none-eabi=([\d.]+)", DOCKERFILE)[1]
    compilers = {record.compiler for record in read_baseline(CHECKOUT / "tests" / "baseline.yaml")}
    assert compilers == {f"arm-none-eabi-gcc {release}.1 with newlib {newlib}"}


def test_the_image_does_not_run_as_root():
    assert re.findall(r"^USER (\S+)", DOCKERFILE.rpartition("\nFROM ")[2], re.MULTILINE) == ["1000"]


def test_every_rule_that_does_work_declares_threads_memory_and_time():
    rules = [rule for rule in (CHECKOUT / "Snakefile").read_text().split("\nrule ")[1:] if "shell:" in rule]
    assert rules
    for rule in rules:
        assert all(word in rule for word in ("threads:", "mem_mb=", "runtime=")), rule


def test_the_slurm_profile_says_what_is_missing(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "snakemake_executor_plugin_slurm", None)
    result = cli.expect("study", "--kernel", "mqq-160", "--profile", "slurm", code=2)
    assert "pip install snakemake-executor-plugin-slurm" in result.stderr
    assert not Path("results").exists()


OTHER_COMPILER = (r"gcc [\d.]+", "gcc 4.9.3")
FEWER_CYCLES = (r"cycles: \d+", "cycles: 5")
OTHER_MODEL = (r"model \d+", "model 0")


@pytest.mark.parametrize(
    ("edits", "status", "warns"),
    [
        ([], 0, False),
        ([FEWER_CYCLES], 3, False),
        ([OTHER_COMPILER, FEWER_CYCLES], 0, True),
        ([OTHER_COMPILER, OTHER_MODEL], 4, False),
    ],
)
def test_our_gate_excuses_another_compiler_aloud_and_nothing_else(cli, edits, status, warns):
    Path("empty.c").write_text("int main(void) { return 0; }\n")
    baseline = Path("baseline.yaml")
    cli.expect("check", "empty.c", "--baseline", baseline, "--update")
    for pattern, replacement in edits:
        baseline.write_text(re.sub(pattern, replacement, baseline.read_text()))
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [CHECKOUT / "scripts" / "check-baseline", baseline]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (result.returncode, "NOT CHECKED" in result.stderr) == (status, warns)
