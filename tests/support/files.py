"""Writes and edits a user's files."""

import re
from pathlib import Path


def write(path, text):
    path = Path(path)
    path.parent.mkdir(exist_ok=True, parents=True)
    path.write_text(text)
    return path


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text())
    assert count, f"{path} has no {pattern}"
    path.write_text(text)
