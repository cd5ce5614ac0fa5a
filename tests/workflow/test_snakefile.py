"""A miniature of the real workflow, through Snakemake."""

import csv
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

from armcycles.base.paths import SNAKEFILE
from armcycles.rows import read_rows
from armcycles.running.options import RunOptions
from armcycles.running.simulate import run_target
from tests.support.cli import COMMAND
from tests.support.processes import engines_of, has_ended, wait_for

TINY_BOARD = "extends: sa1core\nboard: {flash: {origin: 0x8000, size: 16k}, ram: {origin: 0x20000000, size: 16k}}"


def snakemake(folder, *words):
    command = [sys.executable, "-m", "snakemake", "--snakefile", SNAKEFILE, "--cores", "all", *words]
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def ages(results, pattern):
    return {path.name: path.stat().st_mtime_ns for path in results.glob(pattern)}


@pytest.mark.dependencies
def test_a_second_run_does_nothing_and_an_edited_core_reruns_alone(tmp_path):
    (tmp_path / "mine.yaml").write_text("kernels: [mqq-160]\ncores: [sa1core, small, tiny]")
    (tmp_path / "small.yaml").write_text("extends: sa1core\ndl1: {size: 8k}")
    (tmp_path / "tiny.yaml").write_text(TINY_BOARD)
    results = tmp_path / "results"

    def run():
        result = snakemake(tmp_path, "--config", "study=mine.yaml")
        assert result.returncode == 0, result.stdout
        rows = [run_target("mqq-160", RunOptions(core=core)) for core in ("sa1core", tmp_path / "small.yaml")]
        assert read_rows(results / "rows.csv") == rows[0] + rows[1]
        return result.stdout

    printed = run()
    assert "3 of 3 simulations to do" in printed
    assert "From sa1core to small: dl1.size 16KiB to 8KiB" in printed
    [left_out] = csv.DictReader((results / "left-out.csv").read_text().splitlines())
    assert (left_out["kernel"], left_out["core"]) == ("mqq-160", "tiny")
    assert "flash" in left_out["reason"]
    assert "mqq-160" in (results / "report.html").read_text()

    first = ages(results, "**/*.*[vfl]") | ages(results, "runs/*")
    assert "Nothing to be done" in run()
    assert ages(results, "**/*.*[vfl]") | ages(results, "runs/*") == first

    (tmp_path / "small.yaml").write_text("extends: sa1core\ndl1: {size: 4k}")
    assert "1 of 3 simulations to do" in run()
    [new] = (ages(results, "runs/*") | ages(results, "builds/*.elf")).items() - first.items()
    assert new[0].startswith("mqq-160.small.builtin.")

    # The earlier simulation is still there and older than rows.csv, which must follow all the same.
    (tmp_path / "small.yaml").write_text("extends: sa1core\ndl1: {size: 8k}")
    planned = snakemake(tmp_path, "--dry-run", "--config", "study=mine.yaml").stdout
    assert "Collecting" in planned
    assert "Simulating" not in planned


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["interrupted", "killed"])
def test_a_stopped_study_leaves_no_process_and_resumes(tmp_path, cli, twice_elf, endless_elf, stop):
    folder = tmp_path / "it's {my} results"
    words = ["study", "mine.yaml", "-j", "2", "-o", folder]
    (tmp_path / "mine.yaml").write_text("kernels: [quick.elf, slow.elf]")
    shutil.copy(twice_elf, tmp_path / "quick.elf")
    shutil.copy(endless_elf, tmp_path / "slow.elf")
    with subprocess.Popen([*COMMAND, *words], cwd=tmp_path, stderr=subprocess.PIPE) as study:
        try:
            wait_for(lambda: b"3 of 7 steps" in study.stderr.readline() or study.poll() is not None)
            wait_for(lambda: ages(folder, "runs/quick*") and engines_of(study))
            family = psutil.Process(study.pid).children(recursive=True)
            study.send_signal(stop)
            study.communicate(timeout=60)
        finally:
            study.kill()
    assert study.returncode != 0
    wait_for(lambda: all(map(has_ended, family)))
    finished = ages(folder, "runs/*")
    assert len(finished) == 1

    shutil.copy(twice_elf, tmp_path / "slow.elf")
    result = cli(*words, "--snakemake", "--until collect", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert ages(folder, "runs/quick*") == finished
    assert [row["kernel"] for row in read_rows(folder / "rows.csv")] == ["quick.elf", "slow.elf"]


def test_a_failed_run_is_explained_and_gives_no_rows(tmp_path, cli, arm_elf):
    result = cli("study", "--kernel", arm_elf("main: mvn r0, #3\nldr r0, [r0]", "wild.elf"), cwd=tmp_path)
    assert result.returncode == 1
    assert "armcycles: wild.elf on sa1core: " in result.stderr
    assert "0xfffffffc" in result.stderr
    assert not (tmp_path / "results" / "rows.csv").exists()


def test_a_missing_program_stops_the_snakefile_before_work(tmp_path):
    result = snakemake(tmp_path, "--config", "simulators=simplescalar,gem5", "ARMCYCLES_SIMPLESCALAR=./missing")
    assert result.returncode == 2
    assert "missing, which does not exist" in result.stdout
    assert "Traceback" not in result.stdout
    assert not (tmp_path / "results").exists()
