"""Runs a page's `console` blocks, and puts what they print into the page.

The blocks of a page run in order, in one new folder. In a block, a line that starts with `$ ` is a command, which must
exit with 0, and the other lines are its output. A block of any language after `<!-- file: NAME -->` is saved there.
"""

import re
import shlex
import signal
import subprocess
import tempfile
from pathlib import Path

from scripts.manual.pages import CHECKOUT
from scripts.manual.product import COMMAND

_BLOCK = re.compile(
    r"^(?:<!-- file: (?P<file>\S+) -->\n```\w*|```console)\n(?P<text>.*?)^```", re.DOTALL | re.MULTILINE
)
_PROMPT = "$ "
_CUT_SHORT_BY_HEAD = 128 + signal.SIGPIPE
_PRELUDE = f'set -o pipefail; armcycles() {{ {shlex.join(COMMAND)} "$@"; }}\n'


def has_examples(page: str) -> bool:
    return _BLOCK.search(page) is not None


def with_fresh_output(page: str) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if re.search(r"^\$ .* examples/", page, re.MULTILINE):
            (folder / "examples").symlink_to(CHECKOUT / "examples")
        return _BLOCK.sub(lambda block: _perform(block, folder), page)


def _perform(block: re.Match[str], folder: Path) -> str:
    if block["file"]:
        (folder / block["file"]).write_text(block["text"])
        return block[0]
    commands = [line.removeprefix(_PROMPT) for line in block["text"].splitlines() if line.startswith(_PROMPT)]
    return "```console\n" + "".join(f"{_PROMPT}{line}\n{_output(line, folder)}" for line in commands) + "```"


def _output(line: str, folder: Path) -> str:
    shell = ["bash", "-c", _PRELUDE + line]
    result = subprocess.run(shell, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode not in (0, _CUT_SHORT_BY_HEAD):
        raise RuntimeError(f"`{line}` exited with {result.returncode}:\n{result.stdout}")
    return result.stdout
