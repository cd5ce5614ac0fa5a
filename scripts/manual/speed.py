"""The JIT's speed beside its peers', and in each mode. A table comes from one run of `armcycles benchmark`."""

import importlib
import json
import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from armcycles.tools.benchmark.workloads import STRESS_PROGRAMS, default_targets
from scripts.manual.markdown import rounded, table
from scripts.manual.product import command

_Result = dict[str, Any]


def speed(arguments: Sequence[str]) -> str:
    results: list[_Result] = json.loads(command("benchmark", *arguments, "--json"))
    columns: dict[str, list[_Result]] = {}
    for result in results:
        columns.setdefault(result["simulator"], []).append(result)
    jit, *peers = columns
    lines = [[program[0]["program"], *map(_cell, program)] for program in zip(*columns.values(), strict=True)]
    if kernels := sum(result["is_kernel"] for result in columns[jit]):
        means = [
            rounded(geometric_mean(_figure(one) for one in column if one["is_kernel"])) for column in columns.values()
        ]
        lines.append([f"**Geometric mean of the {kernels} kernels**", *means])
    lines.append(["**Worst of all**", *(_cell(min(column, key=_figure)) for column in columns.values())])
    lines.append(["Peak memory (MB)", *map(_peak, columns.values())])
    typed = " ".join(["armcycles benchmark", *arguments])
    return f"From `{typed}`, for the core `{results[0]['core']}`, on {_host()}:\n\n" + table(
        ["Program", "JIT, million instructions a second", *peers], lines
    )


def modes(arguments: Sequence[str]) -> str:
    results: list[_Result] = json.loads(command("benchmark", *arguments, "--json"))
    programs = list(dict.fromkeys(result["program"] for result in results))
    lines = []
    for mode in dict.fromkeys(result["mode"] for result in results):
        row = [result for result in results if result["mode"] == mode]
        cells = {result["program"]: rounded(result["ratio"]) for result in row}
        mean = rounded(geometric_mean(result["ratio"] for result in row))
        lines.append([mode, row[0]["plain_core"], *(cells.get(name, "") for name in programs), mean, _peak(row)])
    worst = [rounded(max(result["ratio"] for result in results if result["program"] == name)) for name in programs]
    lines.append(["**Worst**", "", *worst, "", _peak(results)])
    headings = ["Mode", "Plain run on", *programs, "Geometric mean", "Peak memory (MB)"]
    return f"From `armcycles benchmark {' '.join(arguments)}`, on {_host()}:\n\n" + table(headings, lines, 2)


def cores() -> str:
    arguments = ("--modes", "cores", "--rounds", "9")
    results: list[_Result] = json.loads(command("benchmark", *default_targets(), *arguments, "--json"))
    lines = []
    for core in dict.fromkeys(result["mode"] for result in results):
        ratios = {result["program"]: result["ratio"] for result in results if result["mode"] == core}
        stressed = [rounded(ratios.pop(program)) for program in STRESS_PROGRAMS]
        worst = max(ratios, key=ratios.__getitem__)
        lines.append([core, rounded(geometric_mean(ratios.values())), f"{rounded(ratios[worst])} ({worst})", *stressed])
    lead = f"From `armcycles benchmark {' '.join(arguments)}`, with the programs of the plain run, on {_host()}:\n\n"
    return lead + table(["Core", "Geometric mean of the kernels", "Worst kernel", *STRESS_PROGRAMS], lines)


def machines(kernels: Sequence[str], seeds: Sequence[int]) -> str:
    random_machine = importlib.import_module("tests.sim.engine.random_machines").random_machine  # tests have no types
    lines = []
    with tempfile.TemporaryDirectory() as folder:
        for seed in seeds:
            arguments = ["--core", random_machine(seed, Path(folder)), "--peers", "simplescalar", "--json"]
            results: list[_Result] = json.loads(command("benchmark", *kernels, *arguments))
            ratios = [result["ratio"] for result in results if result["simulator"] != "jit"]
            lines.append([str(seed), *map(rounded, ratios), rounded(geometric_mean(ratios))])
    lead = f"From `armcycles benchmark --core MACHINE.cfg --peers simplescalar`, on {_host()}:\n\n"
    return lead + table(["Seed of the machine", *kernels, "Geometric mean"], lines)


def _figure(result: _Result) -> float:
    """The JIT's million instructions a second, or a peer's time over the JIT's."""
    return float(result["instructions"] / result["seconds"] / 1e6 if result["simulator"] == "jit" else result["ratio"])


def _cell(result: _Result) -> str:
    return ("~" if result["estimated"] else "") + rounded(_figure(result))


def _peak(column: list[_Result]) -> str:
    peaks = [result["peak_bytes"] for result in column if result["peak_bytes"]]
    return f"{max(peaks) / 1e6:,.0f}" if peaks else ""


def _host() -> str:
    facts = Path("/proc/cpuinfo")
    model = re.search(r"^model name\s*: (.*)", facts.read_text() if facts.exists() else "", re.MULTILINE)
    return f"a host with {os.cpu_count()} processors ({model[1] if model else os.uname().machine})"
