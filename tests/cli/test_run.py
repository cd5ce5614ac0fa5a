import signal
import subprocess
import sys

import pytest

import armcycles
from armcycles.cli import COMMANDS
from armcycles.model.row import COLUMNS
from tests.support.cli import COMMAND
from tests.support.files import edit
from tests.support.processes import engines_of, has_ended, wait_for

MARKED_C = """
#include <stdio.h>
#include "armcycles.h"
volatile int total;
__attribute__((noinline)) void add(void) { total += 1; }
__attribute__((noinline)) void greet(void) { puts("greet"); }
int main(void) {
    armcycles_mark("add");
    for (int i = 0; i < 100; i++) add();
    armcycles_mark("");
    greet();
    return 0;
}
"""


@pytest.fixture
def rows(cli):
    return lambda *words: cli.expect("run", *words, "--json").rows


def test_a_kernel_gives_a_row_for_each_operation_and_op_only_filters(rows):
    every = rows("mqq-160")
    assert [row["operation"] for row in every] == ["setup", "encrypt", "decrypt", "program"]
    assert all(tuple(row) == COLUMNS for row in every)
    assert [every[1][name] for name in ("scheme", "parameter", "core", "cflags")] == ["mqq", "160", "sa1core", "-O2"]
    assert rows("mqq-160", "--op", "decrypt") == [every[2]]


def test_a_setting_reaches_the_simulator_and_the_row(rows):
    [base], [slow] = (rows("mqq-160", "--op", "encrypt", *more) for more in ([], ["--set", "memory.first_latency=99"]))
    assert slow["settings"] == "memory.first_latency=99"
    assert slow["instructions"] == base["instructions"]
    assert slow["cycles"] > base["cycles"]


def test_a_built_elf_counts_as_its_kernel_does(cli, rows, tmp_path):
    cli.expect("build", "mqq-160", "-o", "mine.elf")
    for kernel, elf in zip(rows("mqq-160"), rows(tmp_path / "mine.elf"), strict=True):
        assert (elf["kernel"], elf["library"]) == ("mine.elf", None)
        assert (elf["elf_sha256"], elf["cycles"]) == (kernel["elf_sha256"], kernel["cycles"])


def test_op_measures_a_function_of_an_unmarked_elf(rows, twice_elf):
    assert [(row["operation"], row["instructions"]) for row in rows(twice_elf)] == [("program", 11)]
    assert [(row["operation"], row["instructions"]) for row in rows(twice_elf, "--op", "work")] == [("work", 6)]


def test_in_a_c_file_a_mark_comes_before_a_function_and_output_stays_off_stdout(rows, tmp_path):
    (tmp_path / "my.c").write_text(MARKED_C)
    marked, whole = rows(tmp_path / "my.c")
    assert rows(tmp_path / "my.c", "--op", "add") == [marked]
    [greet] = rows(tmp_path / "my.c", "--op", "greet")
    assert 0 < greet["instructions"] < whole["instructions"] - marked["instructions"]


def test_miss_classes_add_up(rows):
    [row] = rows("mqq-160", "--op", "program", "--classify-misses")
    assert row["dl1_compulsory"] + row["dl1_capacity"] + row["dl1_conflict"] == row["dl1_misses"] > 0


def test_the_table_says_that_mqq_is_broken(cli):
    printed = cli.expect("run", "mqq-160").stdout
    assert "mqq-160 is broken" in printed
    assert "l2_misses" not in printed


def test_python_gets_a_data_frame(rows):
    frame = armcycles.run("mqq-160", settings={"dl1.size": 8192})
    assert tuple(frame.columns) == (*COLUMNS, "dl1.size")
    assert list(frame["cycles"]) == [row["cycles"] for row in rows("mqq-160", "--set", "dl1.size=8k")]
    assert frame["l2_misses"].isna().all()


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        ("mqq-16", 2, "did you mean 'mqq-160'"),
        ("\x1b[2J", 2, r"unknown kernel '\x1b[2J'"),
        ("mqq-160 --core ~no-such-user/a.yaml", 2, "no core file ~no-such-user"),
        ("nothing.elf", 2, "no such file"),
        ("mqq-160 --op decript", 2, "did you mean 'decrypt'"),
        ("mqq-160 --core sa1cor", 2, "did you mean 'sa1core'"),
        ("mqq-160 --core cortex-a72", 2, "use --simulator gem5"),
        ("mqq-160 --set dl1.size", 2, "PATH=VALUE"),
        ("mqq-160 --set dl1.ways=2 --set dl1.ways=4", 2, "twice"),
        ("mqq-160 --set pipeline.gem5.alus=2", 2, "would change nothing on builtin"),
        ("{twice} --cflags -O3", 2, "already built"),
        ("{twice} --op wrok", 2, "did you mean 'work'"),
        ("{twice} --op unused", 1, "never called"),
        ("{endless} --max-instructions 1e4", 1, "instruction limit of 10000"),
        (__file__, 2, "ELF"),
    ],
)
def test_a_failure_gives_its_cause_and_no_row(cli, twice_elf, endless_elf, words, code, cause):
    arguments = [word.format(twice=twice_elf, endless=endless_elf) for word in words.split()]
    printed = cli.expect("run", *arguments, "--json", code=code)
    assert printed.stdout == ""
    assert cause in printed.stderr


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_leaves_no_engine(endless_elf, stop, code):
    command = [*COMMAND, "run", endless_elf, "--max-instructions", "1e15"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            [engine] = wait_for(lambda: engines_of(process))
            process.send_signal(stop)
            output, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, output) == (code, "")
    assert "Traceback" not in errors
    wait_for(lambda: has_ended(engine))


def test_run_imports_nothing_heavy():
    code = "import sys; from armcycles.cli import main; main(['run', 'mqq-160']); print(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    loaded = set(result.stdout.splitlines()[-1].split())
    assert "armcycles.running" in loaded
    assert not loaded & {"pandas", "numpy", "matplotlib", "snakemake", "jsonschema", "jinja2"}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, command):
    assert f"usage: armcycles {command}" in cli.expect(command, "--help").stdout


def test_init_keeps_edits_and_names_then_mean_the_copies(cli, tmp_path):
    cli.expect("init", ".")
    edit(tmp_path / "cores" / "sa1core.yaml", "clock_mhz: 206", "clock_mhz: 100")
    assert "Kept your cores/sa1core.yaml" in cli.expect("init", ".").stdout
    listed = {topic: {e["name"]: e for e in entries} for topic, entries in cli.expect("list", "--json").rows.items()}
    assert listed["cores"]["sa1core"]["clock_mhz"] == 100
    assert "broken" in listed["kernels"]["mqq-160"]["note"]
    assert "strongarm" in listed["studies"]
