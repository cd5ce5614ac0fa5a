"""`armcycles leak`: whether timing depends on a secret."""

import argparse
import json
import tempfile
from pathlib import Path

from armcycles.base.errors import UsageError
from armcycles.base.terminal import printable
from armcycles.cli.printing.leak import Report
from armcycles.model.target import find_target
from armcycles.running.options import TARGET_HELP, RunOptions, add_run_options, run_options, whole_number
from armcycles.running.parallel import add_jobs_option
from armcycles.running.simulate import Prepared, prepare
from armcycles.tools.leak.search import search, settle_operation
from armcycles.tools.leak.variants import DEFAULT_COUNT, Patcher, Variant, kernel_variants
from armcycles.tools.profile.profiler import require_builtin, source_folder

MAX_SECRETS = 256


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help=TARGET_HELP)
    parser.add_argument(
        "--secrets",
        metavar="N",
        type=whole_number(2, MAX_SECRETS),
        help=f"how many secrets to try (default: {DEFAULT_COUNT}, or as many as a kernel has)",
    )
    parser.add_argument("--secret", metavar="NAME", help="in an ELF or C file, the global variable with the secret")
    add_jobs_option(parser)
    add_run_options(parser, without=["--classify-misses"])


def main(args: argparse.Namespace) -> int:
    require_builtin(args.simulator, "a search for leaks")
    options = run_options(args)
    target = find_target(args.target, options.kernel_folders)
    if target.kernel and args.secret:
        raise UsageError(f"--secret is for ELF and C files: the kernel {target.name} has its own sets of secrets")
    prepared = settle_operation(prepare(target, options))
    with tempfile.TemporaryDirectory(prefix="armcycles-") as folder:
        variants = _variants(args, prepared, options, Path(folder))
        report = Report(search(prepared, variants, args.jobs), prepared.elf, source_folder(target))
    if args.json:
        print(
            json.dumps([{"kernel": target.name, "core": prepared.core.name} | row for row in report.rows()], indent=2)
        )
        return 0
    print(printable(f"{target.name} on {prepared.core.name}, with {len(variants)} secrets") + f"\n\n{report.text()}")
    if target.kernel:
        print("\nA secret here is a key pair and a random stream, so a difference may come from the public key.")
    return 0


def _variants(args: argparse.Namespace, prepared: Prepared, options: RunOptions, folder: Path) -> list[Variant]:
    if prepared.kernel:
        return kernel_variants(prepared.kernel, prepared, options, args.secrets)
    patcher, count = Patcher(prepared, folder), args.secrets or DEFAULT_COUNT
    return patcher.by_index(count) if args.secret is None else patcher.by_variable(args.secret, count)
