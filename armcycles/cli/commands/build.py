"""`armcycles build`: keep the ELF that `run` would simulate."""

import argparse
from pathlib import Path

from armcycles.base.errors import UsageError
from armcycles.base.files import require_own, write_atomically
from armcycles.cli.arguments import add_run_options, run_options
from armcycles.cli.terminal import note
from armcycles.model.core import load_core
from armcycles.model.target import find_target
from armcycles.running.prepare import build_target

_SIMULATION_OPTIONS = ("--op", "--simulator", "--engine", "--max-instructions", "--classify-misses", "--json")
_SIGNATURE = rb"(?s)\A\x7fELF.*\0armcycles_stack_top\0"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="KERNEL|FILE.c", help="a kernel (see `armcycles list`) or a C file")
    parser.add_argument("-o", "--output", metavar="FILE.elf", type=Path, help="default: the target's name, with .elf")
    add_run_options(parser, without=_SIMULATION_OPTIONS)


def main(args: argparse.Namespace) -> int:
    options = run_options(args)
    target = find_target(args.target, options.kernel_folders)
    if target.is_elf:
        raise UsageError(f"{args.target} is neither a kernel nor a C file")
    output = args.output or Path(target.name.removesuffix(".c") + ".elf")
    require_own(output, _SIGNATURE)
    built = build_target(target, load_core(options.core, options.settings), options)
    write_atomically(output, built.elf.read_bytes())
    if output.is_file():
        output.chmod(output.stat().st_mode | 0o111)  # qemu-arm runs only executable files
    note(f"wrote {output} (library {built.library}, {built.cflags}, {built.compiler})")
    return 0
