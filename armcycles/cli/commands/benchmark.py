"""`armcycles benchmark`: the same ELFs on the JIT and on its peers, in one run."""

import argparse
import dataclasses
import json

from armcycles.cli.arguments import TARGET_HELP, add_run_options, run_options, whole_number
from armcycles.cli.printing.benchmark import table
from armcycles.cli.terminal import note
from armcycles.tools.benchmark.contenders import PEERS
from armcycles.tools.benchmark.races import choose_peers, core_with_jit, prepare_programs, run_races
from armcycles.tools.benchmark.workloads import STRESS_PROGRAMS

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
        "--peers",
        metavar="A,B",
        type=_peer_names,
        help=f"among {', '.join(PEERS)}; or none (default: all that are here)",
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
    core = core_with_jit(options)
    peers, absent = choose_peers(args.peers, core)
    for peer, reason in absent.items():
        note(f"{peer} is left out: {reason}")
    programs = prepare_programs(args.targets, options, core)
    results = []
    for result in run_races(programs, peers, args.instructions, args.gem5_instructions):
        number = list(programs).index(result.program) + 1
        took = f"{'about ' * result.estimated}{result.seconds:,.2f} s"
        note(f"[{number}/{len(programs)}] {result.program} on {result.simulator}: {took}")
        results.append(result)
    print(json.dumps(list(map(dataclasses.asdict, results)), indent=2) if args.json else table(results))
    return 0


def _peer_names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip() != "none"]
