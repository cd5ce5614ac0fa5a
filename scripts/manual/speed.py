"""The JIT's speed beside its peers', from one run of `armcycles benchmark`."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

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
        medians = [rounded(median(_figure(one) for one in column if one["is_kernel"])) for column in columns.values()]
        lines.append([f"**Median of the {kernels} kernels**", *medians])
    lines.append(["**Worst of all**", *(_cell(min(column, key=_figure)) for column in columns.values())])
    lines.append(["Peak memory (MB)", *map(_peak, columns.values())])
    typed = " ".join(["armcycles benchmark", *arguments])
    return f"From `{typed}`, for the core `{results[0]['core']}`, on {_host()}:\n\n" + table(
        ["Program", "JIT, million instructions a second", *peers], lines
    )


def _figure(result: _Result) -> float:
    """The JIT's million instructions a second, or a peer's time over the JIT's."""
    return float(result["instructions"] / result["seconds"] / 1e6 if result["simulator"] == "jit" else result["ratio"])


def _cell(result: _Result) -> str:
    return ("~" if result["estimated"] else "") + rounded(_figure(result))


def _peak(column: list[_Result]) -> str:
    peaks = [result["peak_bytes"] for result in column if result["peak_bytes"]]
    return f"{max(peaks) / 1e6:,.0f}" if peaks else ""


def _host() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"a host with {os.cpu_count()} processors ({model[1] if model else os.uname().machine})"
