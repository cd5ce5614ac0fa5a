"""Users' files stay, old results do not pass for new ones, and nothing outlives us."""

import os
import signal
import subprocess

import psutil
import pytest

from tests.support.cli import COMMAND
from tests.support.paths import TOOL_PROGRAMS
from tests.support.processes import has_ended, wait_for

FORMAT_1_BASELINE = TOOL_PROGRAMS / "format-1-baseline.yaml"
SWEEP = ["sweep", "my.c", "--set", "memory.first_latency=10,20", "-o", "out"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my.c").write_text("int main(void) { return 0; }")
    (tmp_path / "mine.yaml").write_text("kernels: [my.c]")
    (tmp_path / "out").mkdir()
    return tmp_path


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (SWEEP, "out/rows.csv"),
        (SWEEP, "out/report.html"),
        (["study", "mine.yaml", "-o", "out"], "out/report.html"),
        (["build", "my.c", "-o", "notes.txt"], "notes.txt"),
        (["profile", "my.c", "--flame-graph", "logo.svg"], "logo.svg"),
        (["profile", "my.c", "--callgrind", "notes.txt"], "notes.txt"),
        (["check", "--baseline", FORMAT_1_BASELINE, "--markdown", "README.md"], "README.md"),
    ],
)
def test_a_file_that_we_did_not_write_is_not_overwritten(cli, folder, words, name):
    (folder / name).write_text("mine")
    result = cli(*words, cwd=folder)
    assert result.returncode == 2 and name.split("/")[-1] in result.stderr
    assert (folder / name).read_text() == "mine"


@pytest.mark.dependencies
def test_our_own_files_are_replaced_until_the_user_edits_them(cli, folder):
    assert [cli(*SWEEP, cwd=folder).returncode for _ in range(2)] == [0, 0]
    (folder / "out/rows.csv").write_text("edited")
    assert cli(*SWEEP, cwd=folder).returncode == 2
    assert (folder / "out/rows.csv").read_text() == "edited"


def test_a_results_folder_of_format_1_is_ours(cli, folder):
    (folder / "out/.analysis-files").write_text("report.html\n")
    for name in ("report.html", "rows.csv"):
        (folder / "out" / name).write_text("old")
    assert cli(*SWEEP, cwd=folder).returncode == 0
    assert "my.c" in (folder / "out/rows.csv").read_text()


def test_a_failed_study_leaves_no_report_even_with_no_home_to_write_in(cli, folder):
    (folder / "home").touch()
    study = ["study", "mine.yaml", "-o", "out"]
    homeless = {"HOME": str(folder / "home"), "XDG_CACHE_HOME": ""}
    assert cli(*study, cwd=folder, env=homeless).returncode == 0
    assert (folder / "out/report.html").exists()
    (folder / "my.c").write_text("int main(void) { return 1; }")
    assert cli(*study, cwd=folder, env=homeless).returncode == 1
    assert not (folder / "out/report.html").exists() and not (folder / "out/rows.csv").exists()


def test_a_second_config_file_does_not_bring_back_the_default_study(cli, folder):
    (folder / "extra.yaml").write_text("budget_minutes: 3")
    result = cli("study", "mine.yaml", f"--snakemake=-n --configfile {folder}/extra.yaml", cwd=folder)
    assert result.returncode == 0 and "Study mine" in result.stdout + result.stderr


@pytest.mark.parametrize("redirection", [">&-", ">/dev/full", "| true"])
def test_a_stdout_that_takes_nothing_gives_no_traceback(redirection):
    command = ["sh", "-c", f'"$@" list {redirection}', "sh", *COMMAND]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "Traceback" not in result.stderr and "Exception" not in result.stderr
    assert (result.returncode != 0) == (redirection == ">/dev/full")


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL], ids=["terminated", "killed"])
def test_no_compiler_outlives_us(folder, stop):
    os.mkfifo(folder / "never.h")
    (folder / "my.c").write_text('#include "never.h"')
    process = psutil.Popen([*COMMAND, "run", "my.c"], cwd=folder)

    def waiting_compilers():
        try:
            return [each for each in process.children(True) if each.name() == "cc1" and "my.c" in str(each.cmdline())]
        except psutil.Error:
            return []

    compilers = wait_for(waiting_compilers)
    process.send_signal(stop)
    process.wait()
    wait_for(lambda: all(map(has_ended, compilers)), seconds=20)
