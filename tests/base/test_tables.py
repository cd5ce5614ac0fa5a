import csv
import io
import re

from hypothesis import given
from hypothesis import strategies as st

from armcycles.base.tables.render import to_csv, to_markdown, to_text
from armcycles.base.tables.table import show_change, show_number, show_quoted
from tests.support.made_up import table_of


@given(st.text())
def test_no_text_adds_a_markdown_cell_or_line(text):
    lines = to_markdown(table_of([text])).split("\n")
    assert len(lines) == 8
    assert re.sub(r"\\.", "", lines[4]).count("|") == 3


def test_markdown_shows_tags_and_links_as_text():
    assert r"\<b>\[x\](y) il1_misses \_a\_" in to_markdown(table_of(["<b>[x](y) il1_misses _a_"]))


def test_a_terminal_gets_no_control_characters():
    assert "\x1b" not in to_text(table_of(["\x1b[2J"]))


def test_csv_keeps_numbers_exact_and_defuses_formulas():
    rows = list(csv.DictReader(io.StringIO(to_csv(table_of(["=1+1", "a,b"])))))
    assert [(row["name"], row["cycles"]) for row in rows] == [("'=1+1", "1234567"), ("a,b", "1234567")]


def test_a_small_number_is_never_shown_as_zero():
    assert show_number(0.00001234) == "0.00001234"
    assert [show_change(value) for value in (0, 0.00004, -12.5)] == ["0", "+0.000040", "-12.50"]


def test_a_papers_figure_is_shown_as_it_was_given():
    assert [show_quoted(value) for value in (4302.8, 2029.909, 230, 1 / 3)] == ["4,302.8", "2,029.909", "230", "0.333"]
