"""The built-in library against MIRACL, on seeded operands that are zero, negative or one variable.

programs/edges-on-miracl.json has a digest, for each function, of what programs/edges.c printed with MIRACL 7 on seed 0.
"""

import hashlib
import json
from collections import defaultdict

import pytest

from tests.support.kernels import core_for, require_miracl
from tests.support.paths import KERNEL_PROGRAMS


def calls_by_function(cli, architecture, library, seed=0):
    options = ["--core", core_for(architecture).name, "--library", library, "--seed", seed, "--max-instructions", "5e9"]
    result = cli("run", KERNEL_PROGRAMS / "edges.c", *options)
    assert result.returncode == 0, result.stderr[-500:]
    calls = defaultdict(list)
    for line in result.stderr.splitlines():
        if " -> " in line:
            calls[line.split()[0]].append(line)
    return calls


def digests(calls):
    return {name: hashlib.sha256("\n".join(lines).encode()).hexdigest()[:12] for name, lines in calls.items()}


@pytest.mark.parametrize("architecture", ["armv4", "armv6-m", "armv7e-m"])
def test_every_function_answers_as_miracl_did(cli, architecture):
    recorded = json.loads((KERNEL_PROGRAMS / "edges-on-miracl.json").read_text())
    assert digests(calls_by_function(cli, architecture, "builtin")) == recorded


@pytest.mark.parametrize("seed", [0, 5])
def test_every_function_answers_as_miracl_does(cli, seed):
    require_miracl(core_for("armv4"))
    theirs, ours = (calls_by_function(cli, "armv4", library, seed) for library in ("miracl", "builtin"))
    assert ours.keys() == theirs.keys()
    assert [pair for name in theirs for pair in zip(ours[name], theirs[name], strict=True) if len(set(pair)) > 1] == []
