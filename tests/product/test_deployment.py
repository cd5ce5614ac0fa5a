"""What holds the image, the Slurm profile and our own baseline together."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.paths import CHECKOUT

DOCKERFILE = (CHECKOUT / "docker" / "Dockerfile").read_text()


def test_the_image_pins_the_compiler_of_the_manual():
    # Arm's release 12.2.rel1 calls itself 12.2.1.
    release = re.search(r"gcc-arm-none-eabi=\d+:(\d+\.\d+)\.rel", DOCKERFILE)[1]
    assert f"arm-none-eabi-gcc {release}.1" in (CHECKOUT / "README.md").read_text().replace("\n", " ")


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


@pytest.mark.parametrize(
    ("pattern", "replacement", "status"),
    [
        ("$^", "", 0),
        (r"(sign: \{cycles: )(\d+)", lambda found: f"{found[1]}{int(found[2]) + 1}", 1),
        (r"(sign: \{cycles: )(\d+)", lambda found: f"{found[1]}{int(found[2]) - 1}", 1),
        (r" *verify: .*\n", "", 1),
        (r"model \d+", "model 0", 1),
    ],
    ids=["same", "a cycle better", "a cycle worse", "new operation", "other model"],
)
def test_our_gate_is_exact_and_needs_no_compiler(cli, tmp_path, pattern, replacement, status):
    elf, baseline = CHECKOUT / "tests" / "pinned" / "ecdsa-p256-armv4.elf", tmp_path / "baseline.yaml"
    cli.expect("check", elf, "--baseline", baseline, "--no-functions", "--update")
    baseline.write_text(re.sub(pattern, replacement, baseline.read_text()))
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    no_compiler = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{tmp_path}"}
    command = [shutil.which("bash"), CHECKOUT / "scripts" / "check-baseline", baseline]
    result = subprocess.run(command, env=no_compiler, capture_output=True, text=True)
    assert (result.returncode, "Cycles: " in result.stdout) == (status, True), result.stderr
