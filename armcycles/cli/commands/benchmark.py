"""`armcycles benchmark`: the same ELFs on the JIT and on its peers, or in its modes, in one run."""

import argparse
import dataclasses
import json
from pathlib import Path

from armcycles.base.errors import UsageError
from armcycles.cli.arguments import TARGET_HELP, add_run_options, run_options, whole_number
from armcycles.cli.printing.benchmark import mode_table, table
from armcycles.cli.terminal import note
from armcycles.model.core import Core
from armcycles.running.options import RunOptions
from armcycles.tools.benchmark.contenders import PEERS
from armcycles.tools.benchmark.mode_races import ModeResult, run_modes
from armcycles.tools.benchmark.modes import MODE_TARGETS, MODES, choose_modes
from armcycles.tools.benchmark.races import Result, choose_peers, core_with_jit, prepare_programs, run_races
from armcycles.tools.benchmark.release import find_release
from armcycles.tools.benchmark.workloads import STRESS_PROGRAMS, Plan

_MOST_INSTRUCTIONS = 10**10
_MOST_ROUNDS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "targets",
        metavar="TARGET",
        nargs="*",
        help=f"{TARGET_HELP}; or {' or '.join(STRESS_PROGRAMS)} (default: those two, and the default study's kernels "
        f"up to RSA-3072; with --modes, {', '.join(MODE_TARGETS)})",
    )
    parser.add_argument(
        "--peers",
        metavar="A,B",
        type=_peer_names,
        help=f"among {', '.join(PEERS)}; or none (default: all that are here)",
    )
    parser.add_argument(
        "--release", metavar="DIR", help="another release as a peer: its checkout, or its virtual environment"
    )
    parser.add_argument(
        "--modes",
        metavar="A,B",
        type=_names,
        help=f"measure these against the plain run, and no peers: among {', '.join(MODES)}, one board or core, or all",
    )
    parser.add_argument("--check", action="store_true", help="compare every counter with the interpreter's")
    parser.add_argument(
        "--rounds",
        metavar="N",
        type=whole_number(1, _MOST_ROUNDS),
        default=3,
        help="how often a run of under 2 s is made (default: 3)",
    )
    parser.add_argument("--keep", metavar="DIR", type=Path, help="keep each ELF file and engine request there")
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
    core = core_with_jit(options)
    plan = Plan(args.instructions, args.rounds, args.keep)
    if args.modes is None:
        results = _against_peers(args, options, core, plan)
        print(json.dumps(list(map(dataclasses.asdict, results)), indent=2) if args.json else table(results))
    else:
        modes = _against_plain(args, options, core, plan)
        print(json.dumps(list(map(dataclasses.asdict, modes)), indent=2) if args.json else mode_table(modes))
    return 0


def _against_peers(args: argparse.Namespace, options: RunOptions, core: Core, plan: Plan) -> list[Result]:
    release = None if args.release is None else find_release(args.release, options.core, core.settings)
    peers, absent = choose_peers(args.peers, core, release)
    if args.check and "interpreter" not in peers:
        peers.insert(0, "interpreter")
    _note_absent(absent)
    programs = prepare_programs(args.targets, options, core)
    results = []
    for result in run_races(programs, peers, plan, args.gem5_instructions, release):
        number = list(programs).index(result.program) + 1
        took = f"{'about ' * result.estimated}{result.seconds:,.2f} s"
        note(f"[{number}/{len(programs)}] {result.program} on {result.simulator}: {took}")
        results.append(result)
    return results


def _against_plain(args: argparse.Namespace, options: RunOptions, core: Core, plan: Plan) -> list[ModeResult]:
    if args.peers or args.release is not None:
        raise UsageError("--modes measures against the plain run, so it goes with neither --peers nor --release")
    modes, absent = choose_modes(args.modes, options.core, core)
    _note_absent(absent)
    results = []
    for result in run_modes(args.targets or MODE_TARGETS, options, modes, plan, args.check):
        note(f"{result.program}, {result.mode}: {result.seconds:,.2f} s, and plain {result.plain_seconds:,.2f} s")
        results.append(result)
    if not results:
        raise UsageError("--modes: no program fits")
    return results


def _note_absent(reasons: dict[str, str]) -> None:
    for name, reason in reasons.items():
        note(f"{name} is left out: {reason}")


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _peer_names(text: str) -> list[str]:
    return [name for name in _names(text) if name != "none"]
