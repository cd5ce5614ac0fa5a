import csv
import io
import re
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from armcycles.analysis.figures.drawing import short_number
from armcycles.analysis.tables.latex import to_latex
from armcycles.analysis.tables.render import to_csv, to_markdown, to_text
from armcycles.analysis.tables.table import Column, Table, show_change, show_number, show_quoted

AWKWARD = [r"\input{/none}", "a|b", "=1+1", "[x]", "*", "50% & $5 #1 ~^_", "<b>", "two\nlines", "--flag", '"q"']


def table_of(texts):
    columns = [Column("name", "Name_1 (%)"), Column("cycles", "Cycles", "count")]
    return Table("test", "Title #1", columns, [[text, 1234567.0] for text in texts], notes=list(texts))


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


def test_latex_escapes_commands():
    assert r"\textbackslash{}input\{/none\} & 1,234,567 \\" in to_latex(table_of(AWKWARD))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_short_long_and_wide_tables_compile_and_fit_the_page(tmp_path):
    wide = Table("wide", "Wide", [Column("n", "Cycles", "count")] * 20, [[1e12] * 20] * 100)
    body = "".join(map(to_latex, (table_of(AWKWARD), table_of(AWKWARD * 8), wide)))
    preamble = r"\documentclass{article}\usepackage{array,booktabs,graphicx}"
    (tmp_path / "test.tex").write_text(f"{preamble}\n\\begin{{document}}\n{body}\\end{{document}}\n")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "test.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    assert not re.search("Overfull|Float too large", result.stdout)


def test_a_small_number_is_never_shown_as_zero():
    assert show_number(0.00001234) == "0.00001234"
    assert [show_change(value) for value in (0, 0.00004, -12.5)] == ["0", "+0.000040", "-12.50"]


def test_a_papers_figure_is_shown_as_it_was_given():
    assert [show_quoted(value) for value in (4302.8, 2029.909, 230, 1 / 3)] == ["4,302.8", "2,029.909", "230", "0.333"]


def test_figures_abbreviate_large_numbers():
    values = (4302.8, 999_999, 0.0123, 1.704, 29)
    assert [short_number(value, prefixes=False) for value in values] == ["4,303", "999,999", "0.0123", "1.7", "29"]
    assert [short_number(value, True, padded=True) for value in values] == ["4.30 k", "1.00 M", "0.0123", "1.70", "29"]
