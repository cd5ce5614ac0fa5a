"""The tutorial, and every other page that shows a command's output, work as they stand."""

import re

import pytest

from scripts.manual.examples import has_examples, with_fresh_output
from scripts.manual.pages import DOCS, pages
from scripts.manual.product import has_the_manuals_compiler

TUTORIAL = DOCS / "start" / "tutorial.md"


def wording(text):
    """The lines that another compiler cannot change: those with no figure, and no ranking by one."""
    return [line.split() for line in text.splitlines() if not re.search(r"\d|Least", line)]


@pytest.mark.parametrize(
    "page", [page for page in pages() if has_examples(page.read_text())], ids=lambda page: page.name
)
def test_commands_print_what_the_page_shows(page):
    shown = page.read_text()
    fresh = with_fresh_output(shown)
    if has_the_manuals_compiler():
        assert fresh == shown, "run python scripts/measure_docs.py examples, and read the prose around them"
    else:
        assert wording(fresh) == wording(shown)


def test_the_tutorial_has_no_block_that_is_not_run():
    openings = re.findall(r"^(<!-- file: .*\n)?```(\w+)$", TUTORIAL.read_text(), re.MULTILINE)
    assert openings
    assert all(saved or language == "console" for saved, language in openings)


def test_a_page_s_blocks_share_a_folder_that_starts_empty():
    page = "```console\n$ ls\nstale\n```\n<!-- file: a.txt -->\n```text\nhello\n```\n```console\n$ cat a.txt\n```\n"
    assert with_fresh_output(page) == page.replace("stale\n", "").replace("cat a.txt\n", "cat a.txt\nhello\n")


def test_a_command_that_fails_is_noticed_even_in_a_pipe():
    with pytest.raises(RuntimeError, match="exited with 2"):
        with_fresh_output("```console\n$ armcycles run no-such-kernel | head\n```\n")
