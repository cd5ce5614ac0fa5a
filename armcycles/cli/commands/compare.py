"""`armcycles compare`: which scheme to use, at a security level and on a core."""

import argparse
import json

from armcycles.base.units import parse_millijoules, parse_milliseconds, parse_size
from armcycles.cli.arguments import add_jobs_option, add_run_options, parsed_by, run_options, whole_number
from armcycles.cli.printing.compare import as_text
from armcycles.tools.compare.contest import (
    DEFAULT_SECURITY,
    DEFAULT_SEEDS,
    MAX_SECURITY,
    MAX_SEEDS,
    Question,
    compare_schemes,
)
from armcycles.tools.compare.ranking import COSTS, PURPOSES
from armcycles.tools.compare.rows import as_rows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kernels", metavar="KERNEL", nargs="*", help="compare these, instead of every scheme")
    parser.add_argument(
        "--security",
        metavar="BITS",
        type=whole_number(1, MAX_SECURITY),
        help=f"the least security level (default: {DEFAULT_SECURITY}, or none for kernels that you name)",
    )
    parser.add_argument("--purpose", choices=PURPOSES, help="default: all three, ranked apart")
    parser.add_argument("--by", choices=tuple(COSTS), default="time", help="the cost to rank by (default: time)")
    parser.add_argument("--op", help="count only this operation, such as verify")
    parser.add_argument(
        "--seeds",
        metavar="N",
        type=whole_number(1, MAX_SEEDS),
        help=f"take the median of this many (default: {DEFAULT_SEEDS}, or 1 for a very slow kernel)",
    )
    limits = parser.add_argument_group("limits: a scheme over one is shown, but gets no rank")
    limits.add_argument("--max-time", metavar="TIME", type=parsed_by(parse_milliseconds), help="as in 250ms")
    limits.add_argument("--max-energy", metavar="ENERGY", type=parsed_by(parse_millijoules), help="as in 5mJ")
    for cost in ("ram", "code", "message"):
        limits.add_argument(f"--max-{cost}", metavar="SIZE", type=parsed_by(parse_size), help="as in 16KiB")
    add_jobs_option(parser)
    add_run_options(parser, without=["--op", "--seed", "--classify-misses"])


def main(args: argparse.Namespace) -> int:
    limits = {cost: limit for cost in COSTS if (limit := getattr(args, f"max_{cost}")) is not None}
    question = Question(args.kernels, args.security, args.purpose, args.by, args.op, args.seeds, limits)
    options = run_options(args, op=None)
    answer = compare_schemes(question, options, args.jobs)
    print(json.dumps(as_rows(answer, options), indent=2) if args.json else as_text(question, answer))
    return 0
