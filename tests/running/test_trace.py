"""`run --trace` writes Dinero's din format."""

import json
import subprocess
import sys
from collections import Counter

import pytest

from tests.support.programs import DATA, EXIT, assemble


def records(text):
    return [(int(label), int(address, 16)) for label, address in map(str.split, text.splitlines())]


def test_each_fetch_is_followed_by_its_words(cli, tmp_path):
    elf = assemble(
        "cortex-m4", f"mov r4, #{DATA}; stm r4!, {{r0, r1}}; ldrb r0, [r4, #1]; {EXIT}; .data; .space 16", tmp_path
    )
    assert cli("run", elf, "--core", "cortex-m4", "--trace", tmp_path / "t.din").returncode == 0
    expected = [(2, 0x8000), (2, 0x8004), (1, DATA), (1, DATA + 4), (2, 0x8006), (0, DATA + 9), (2, 0x8008)]
    assert records((tmp_path / "t.din").read_text())[:7] == expected


@pytest.mark.parametrize("core", ["sa1core-simplescalar", "cortex-m4"])
def test_the_trace_of_an_operation_has_its_counts_on_both_engines_and_moves_none(cli, tmp_path, core):
    run = ["run", "mqq-160", "--core", core, "--op", "decrypt", "--json"]
    outputs = {cli(*run, "--engine", name, "--trace", tmp_path / name).stdout for name in ("jit", "interpreter")}
    assert outputs == {cli(*run).stdout}
    [row], text = json.loads(outputs.pop()), (tmp_path / "jit").read_text()
    assert text == (tmp_path / "interpreter").read_text()
    assert Counter(label for label, _ in records(text)) == {0: row["loads"], 1: row["stores"], 2: row["instructions"]}


def test_it_streams_into_a_pipe():
    script = '"$0" -m armcycles run mqq-160 --op setup --json --trace >(grep -c ^2 >&2)'
    done = subprocess.run(["bash", "-c", script, sys.executable], capture_output=True, text=True)
    assert int(done.stderr) == json.loads(done.stdout)[0]["instructions"]


def test_a_failed_run_leaves_no_trace_and_a_file_is_never_replaced(cli, tmp_path):
    folder = tmp_path / "traces"
    folder.mkdir()
    assert cli("run", "mqq-160", "--max-instructions", 1000, "--trace", folder / "t.din").returncode == 1
    assert not list(folder.iterdir())
    (folder / "t.din").write_text("2 0\n")
    assert cli("run", "mqq-160", "--trace", folder / "t.din").returncode == 2
    assert (folder / "t.din").read_text() == "2 0\n"


@pytest.mark.parametrize(("path", "status"), [("/dev/full", 1), ("absent/t.din", 2), ("/dev/stdout", 2)])
def test_a_trace_that_cannot_be_written_gives_no_row(cli, path, status):
    result = cli("run", "mqq-160", "--trace", path)
    assert (result.returncode, result.stdout) == (status, "") and "trace" in result.stderr
