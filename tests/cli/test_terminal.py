"""What the lower layers have to say reaches stderr through the command line and the API, and by no other way."""

import os
import pty
import subprocess

import pytest

import armcycles
from armcycles.base import notices
from armcycles.build.programs import build_source
from armcycles.model.core import load_core
from tests.support.cli import COMMAND


@pytest.fixture
def warned_of(source, monkeypatch):
    """A source that has not been compiled before, since the compiler warns only once."""
    monkeypatch.setattr(notices, "_listener", notices.Listener())
    return source("", f'#warning mind this\nconst char *unique = "{os.urandom(8).hex()}";')


def test_a_lower_layer_prints_nothing_by_itself(warned_of, capfd):
    build_source(warned_of, load_core("sa1core"))
    assert tuple(capfd.readouterr()) == ("", "")


def test_the_api_shows_the_compilers_warnings(warned_of, capfd):
    armcycles.run(warned_of)
    assert "mind this" in capfd.readouterr().err


def test_the_command_shows_the_compilers_warnings(warned_of, cli):
    assert "mind this" in cli.expect("run", warned_of).stderr


def on_a_terminal(*words):
    """What the command writes to stderr, which must be little enough to wait in the terminal's buffer."""
    ours, theirs = pty.openpty()
    with os.fdopen(ours, "rb", buffering=0) as screen, os.fdopen(theirs, "wb") as terminal:
        subprocess.run([*COMMAND, *words], stdout=subprocess.DEVNULL, stderr=terminal, check=True)
        return screen.read(1 << 16)


def test_a_terminal_gets_the_programs_output(source):
    assert b"hello" in on_a_terminal("run", source('puts("hello")'))


def test_only_a_terminal_gets_a_status_line(cli, twice_elf):
    sweep = ["sweep", twice_elf, "--set", "memory.first_latency=1,2", "--json"]
    assert b"runs: 2 of 2" in on_a_terminal(*sweep)
    assert cli.expect(*sweep).stderr == ""
