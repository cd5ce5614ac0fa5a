"""Runs the command line."""

import contextlib
import json
import os
import sys
from dataclasses import dataclass
from unittest import mock

from armcycles.cli import main

COMMAND = [sys.executable, "-m", "armcycles"]
"""For the tests that are about the process itself: its signals, streams and installation."""


@dataclass
class Result:
    returncode: int
    stdout: str
    stderr: str

    @property
    def rows(self):
        return json.loads(self.stdout)


class Cli:
    def __init__(self, capfd):
        self._capfd = capfd

    def __call__(self, *words, cwd=".", env=None):
        self._capfd.readouterr()
        with contextlib.chdir(cwd), mock.patch.dict(os.environ, env or {}):
            try:
                status = main(list(map(str, words)))
            except SystemExit as stop:
                status = stop.code
        result = Result(status, *self._capfd.readouterr())
        assert "Traceback" not in result.stderr, result.stderr
        return result

    def expect(self, *words, code=0):
        """The command must end with the status `code`."""
        result = self(*words)
        assert result.returncode == code, result.stdout + result.stderr
        return result
