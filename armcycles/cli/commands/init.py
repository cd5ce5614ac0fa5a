"""`armcycles init`: copies of the shipped configs, to edit."""

import argparse
import shlex
from pathlib import Path

from armcycles.base.files import write_atomically
from armcycles.base.paths import CONFIGS

_FOLDERS = ("cores", "studies", "papers")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="made if need be; no file in it is overwritten")


def main(args: argparse.Namespace) -> int:
    copied = 0
    for source in sorted(path for folder in _FOLDERS for path in (CONFIGS / folder).glob("*.yaml")):
        copy = args.folder / source.relative_to(CONFIGS)
        if not copy.exists():
            write_atomically(copy, source.read_bytes())
            copied += 1
        elif copy.read_bytes() != source.read_bytes():
            print(f"Kept your {copy}")
    print(
        f"Copied {copied} files to {args.folder}: {', '.join(f'{folder}/' for folder in _FOLDERS)}\n"
        "In that folder, the name of a core or a study means your copy. For example:\n\n"
        f"  cd {shlex.quote(str(args.folder))}\n"
        "  cp cores/sa1core.yaml cores/mine.yaml     # then edit a cache in it\n"
        "  armcycles run rsa-1024 --core mine\n"
        "  armcycles study --kernel rsa-1024,mqq-160 --core sa1core,mine"
    )
    return 0
