"""Results keep what repeats them."""

import html
import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

from armcycles import __version__
from armcycles.base.paths import CORES
from armcycles.model.core import load_core
from armcycles.model.study import study_with_defaults
from armcycles.rows import read_rows
from armcycles.running.options import RunOptions
from armcycles.running.recipe import sweep_recipe
from tests.support.cli import COMMAND
from tests.support.paths import CHECKOUT

PROGRAM = "volatile int sink;\nint main(void) { for (int i = 0; i < COUNT; i++) sink += i; return 0; }\n"
ODD = "it's $(touch made) <b>"


@pytest.fixture
def own_files(cli):
    Path(f"{ODD}.c").write_text(PROGRAM)
    Path(f"{ODD}.yaml").write_text("extends: sa1core\nmemory: {first_latency: 777}")


def repeat(folder, *words):
    """After the core file is gone and the results have moved."""
    Path(f"{ODD}.yaml").unlink()
    moved = Path(folder).rename("moved away")
    Path("bin").mkdir()
    Path("bin/armcycles").write_text(f'#!/bin/sh\nexec {shlex.join(map(str, COMMAND))} "$@"\n')
    Path("bin/armcycles").chmod(0o755)
    environment = os.environ | {"PATH": f"{Path('bin').absolute()}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["sh", moved / "provenance/repeat.sh", *words], env=environment, check=True)
    assert not Path("made").exists()
    return moved


def test_the_script_repeats_a_sweep(cli, own_files):
    grid = ["--core", f"{ODD}.yaml", "--set=memory.next_latency=9", "--set=cflags=-DCOUNT=50 -DPAIR=1\\,2"]
    cli.expect("sweep", f"{ODD}.c", *grid, "--cflags", "-O1", "--seed", "3", "--op", "main", "-o", "first")
    moved = repeat("first")
    assert (moved / "repeated/rows.csv").read_text() == (moved / "rows.csv").read_text()

    report = (moved / "report.html").read_text()
    assert "<b>" not in report
    for name in ("repeat.sh", "versions.json", f"cores/{ODD}.yaml"):
        assert (moved / "provenance" / name).read_text() in html.unescape(report)
    versions, row = json.loads((moved / "provenance/versions.json").read_text()), read_rows(moved / "rows.csv")[0]
    assert versions["armcycles"] == __version__
    assert (versions["simulators"], versions["compilers"]) == ({"builtin": row["simulator_version"]}, [row["compiler"]])


def test_the_script_repeats_a_study_with_its_options_and_impossible_corners(cli, own_files):
    study = {"kernels": [f"{ODD}.c"], "cores": [f"{ODD}.yaml"], "grid": {"dl1.size": ["5k", "4k"]}}
    Path("mine.yaml").write_text(json.dumps(study | {"classify_misses": False}))
    cli.expect("study", "mine.yaml", "--cflags", "-DCOUNT=50", "-o", "first")
    Path("mine.yaml").unlink()
    moved = repeat("first", "-o", "again", "--snakemake", "--until collect")
    assert [row["dl1.size"] for row in read_rows(moved / "rows.csv")] == [4096]
    assert "no cache of size 5KiB" in (moved / "left-out.csv").read_text()
    for name in ("rows.csv", "left-out.csv"):
        assert Path("again", name).read_text() == (moved / name).read_text()


def test_every_core_is_the_same_when_it_is_read_back(tmp_path):
    (tmp_path / "odd.yaml").write_text("extends: sa1core\ndescription: '1e3'\ndl1: {ways: full}")
    (tmp_path / "imported.cfg").write_text("-cache:dl1 dl1:64:32:2:l\n")
    sources = [*CORES.glob("*.yaml"), tmp_path / "odd.yaml", tmp_path / "imported.cfg"]
    recipe = sweep_recipe(study_with_defaults() | {"cores": list(map(str, sources))}, RunOptions())
    for source in sources:
        (tmp_path / "kept.yaml").write_text(recipe[f"provenance/cores/{source.stem}.yaml"])
        kept, original = load_core(tmp_path / "kept.yaml"), load_core(source)
        assert (kept.values, kept.fully_associative) == (original.values, original.fully_associative)


@pytest.mark.parametrize("words", [["sweep", "mqq-160"], ["study", "--kernel", "mqq-160"]])
def test_a_users_script_of_that_name_stops_the_work_before_it_starts(cli, words):
    Path("out/provenance").mkdir(parents=True)
    Path("out/provenance/repeat.sh").write_text("mine")
    assert "repeat.sh" in cli.expect(*words, "-o", "out", code=2).stderr
    assert [path.read_text() for path in Path("out").rglob("*") if path.is_file()] == ["mine"]


def test_the_citation_names_this_version_and_the_licences_holder():
    citation = yaml.safe_load((CHECKOUT / "CITATION.cff").read_text())
    assert citation["version"] == __version__
    assert citation["authors"][0]["name"] in (CHECKOUT / "LICENSE").read_text()
