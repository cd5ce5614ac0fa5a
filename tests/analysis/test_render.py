import re
import shutil
import subprocess

import pytest

from armcycles.analysis.figures.drawing import short_number
from armcycles.analysis.tables.latex import to_latex
from armcycles.base.tables.table import Column, Table
from tests.support.made_up import table_of

AWKWARD = [r"\input{/none}", "a|b", "=1+1", "[x]", "*", "50% & $5 #1 ~^_", "<b>", "two\nlines", "--flag", '"q"']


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


def test_figures_abbreviate_large_numbers():
    values = (4302.8, 999_999, 0.0123, 1.704, 29)
    assert [short_number(value, prefixes=False) for value in values] == ["4,303", "999,999", "0.0123", "1.7", "29"]
    assert [short_number(value, True, padded=True) for value in values] == ["4.30 k", "1.00 M", "0.0123", "1.70", "29"]
