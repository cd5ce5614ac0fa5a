"""`armcycles list`: what there is to run, and to set."""

import argparse
import json
from collections.abc import Callable
from typing import Any

from armcycles.base.schema_keys import describe
from armcycles.base.tables.columns import aligned
from armcycles.cli.arguments import add_run_options
from armcycles.model.core import core_names, load_core
from armcycles.model.kernel import all_kernels
from armcycles.model.study import find_study, read_study, study_names

Entry = dict[str, Any]


def _kernels(args: argparse.Namespace) -> list[Entry]:
    kernels = all_kernels(args.kernel_folder)
    return [
        {
            "name": kernel.name,
            "security_bits": kernel.security_bits,
            "operations": list(kernel.operations),
            "note": "broken: for measurement only" if kernel.broken else "slow: opt-in" if kernel.opt_in else "",
        }
        for kernel in kernels
    ]


def _cores(_: argparse.Namespace) -> list[Entry]:
    return [
        {
            "name": core.name,
            "architecture": core.architecture,
            "clock_mhz": core.values["clock_mhz"],
            "simulators": core.simulators,
            "description": core.values["description"],
        }
        for core in map(load_core, core_names())
    ]


def _studies(_: argparse.Namespace) -> list[Entry]:
    return [{"name": name, "description": read_study(find_study(name))["description"]} for name in study_names()]


def _settings(_: argparse.Namespace) -> list[Entry]:
    return describe("core.json")


def _columns(_: argparse.Namespace) -> list[Entry]:
    return [
        {"column": entry["key"], "unit": entry["unit"], "meaning": entry["meaning"]} for entry in describe("row.json")
    ]


_TOPICS: dict[str, Callable[[argparse.Namespace], list[Entry]]] = {
    "kernels": _kernels,
    "cores": _cores,
    "studies": _studies,
    "settings": _settings,
    "columns": _columns,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("topic", nargs="?", choices=_TOPICS, help="default: kernels, cores and studies")
    add_run_options(parser, only=("--kernel-folder", "--json"))


def main(args: argparse.Namespace) -> int:
    topics = [args.topic] if args.topic else ["kernels", "cores", "studies"]
    listed = {topic: _TOPICS[topic](args) for topic in topics}
    if args.json:
        print(json.dumps(listed[args.topic] if args.topic else listed, indent=2))
    else:
        print("\n\n".join(_table(topic, entries) for topic, entries in listed.items()))
    return 0


def _table(topic: str, entries: list[Entry]) -> str:
    heading = [topic, *list(entries[0])[1:]]
    return aligned([[title.upper() for title in heading], *([_cell(cell) for cell in e.values()] for e in entries)])


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    return "-" if value is None else str(value)
