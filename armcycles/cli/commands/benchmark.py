"""`armcycles benchmark`: the same ELFs on the JIT and on its peers, in one run."""

import argparse
import dataclasses
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from armcycles.base.errors import RunError, UsageError, suggestion
from armcycles.base.terminal import note
from armcycles.model.core import Core, load_core
from armcycles.running.options import TARGET_HELP, add_run_options, run_options, whole_number
from armcycles.running.simulate import Prepared, prepare
from armcycles.tools.benchmark.contenders import JIT, PEERS, Race, why_absent
from armcycles.tools.benchmark.results import Result, table
from armcycles.tools.benchmark.workloads import STRESS_PROGRAMS, default_targets, lengthen

_MOST_INSTRUCTIONS = 10**10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "targets",
        metavar="TARGET",
        nargs="*",
        help=f"{TARGET_HELP}; or {' or '.join(STRESS_PROGRAMS)} (default: those two, and the default study's kernels "
        "up to RSA-3072)",
    )
    parser.add_argument(
        "--peers", metavar="A,B", help=f"among {', '.join(PEERS)}; or none (default: all that are here)"
    )
    count = whole_number(1, _MOST_INSTRUCTIONS)
    parser.add_argument(
        "--instructions",
        metavar="N",
        type=count,
        default=10**8,
        help="repeat a shorter program to so many (default: 1e8)",
    )
    parser.add_argument(
        "--gem5-instructions", metavar="N", type=count, default=10**6, help="gem5 runs only so many (default: 1e6)"
    )
    add_run_options(parser, only=["--core", "--set", "--library", "--cflags", "--kernel-folder", "--json"])


def main(args: argparse.Namespace) -> int:
    options = run_options(args)
    core = load_core(options.core, options.settings)
    if "builtin" not in core.simulators:
        raise UsageError(
            f"the core {core.name} has no pipeline for the built-in simulator, so there is no JIT to measure"
        )
    peers = _choose_peers(args.peers, core)
    programs = {
        name: prepare(STRESS_PROGRAMS.get(name, name), options, core) for name in args.targets or default_targets()
    }
    results: list[Result] = []
    for number, (name, prepared) in enumerate(programs.items(), 1):
        try:
            for result in _race(name, prepared, peers, args):
                took = f"{'about ' * result.estimated}{result.seconds:,.2f} s"
                note(f"[{number}/{len(programs)}] {name} on {result.simulator}: {took}")
                results.append(result)
        except RunError as error:
            raise RunError(f"{name}: {error}") from None
    print(json.dumps(list(map(dataclasses.asdict, results)), indent=2) if args.json else table(results))
    return 0


def _choose_peers(named: str | None, core: Core) -> list[str]:
    wanted = PEERS if named is None else [name.strip() for name in named.split(",") if name.strip() != "none"]
    peers = []
    for peer in dict.fromkeys(wanted):
        if peer not in PEERS:
            raise UsageError(f"--peers: unknown peer '{peer}'; {suggestion(peer, PEERS)}")
        reason = why_absent(peer, core)
        if reason is None:
            peers.append(peer)
        elif named is None:
            note(f"{peer} is left out: {reason}")
        else:
            raise UsageError(f"--peers: {peer} cannot run: {reason}")
    return peers


def _race(name: str, prepared: Prepared, peers: list[str], args: argparse.Namespace) -> Iterator[Result]:
    with tempfile.TemporaryDirectory(prefix="armcycles-") as folder:
        program = lengthen(prepared, args.instructions, Path(folder) / "benchmark.elf")
        race = Race(program, prepared.core, Path(folder), args.gem5_instructions)
        jit = race.run(JIT)
        for simulator in (JIT, *peers):
            measured = jit if simulator == JIT else race.run(simulator)
            yield Result(
                program=name,
                is_kernel=prepared.kernel is not None,
                core=prepared.core.name,
                instructions=program.instructions,
                simulator=simulator,
                ratio=measured.seconds / jit.seconds,
                **dataclasses.asdict(measured),
            )
