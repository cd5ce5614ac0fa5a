from armcycles.analysis.figures.chart import Chart, Panel, Series
from armcycles.analysis.figures.drawing import draw
from armcycles.analysis.results import Results
from armcycles.analysis.writing import write_all
from tests.support.made_up import elf_row, left_out_run, results_of, row


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_study_whose_every_run_was_left_out_says_so(tmp_path):
    left_out = [left_out_run("rsa-1024", "over the budget", simulator="gem5")]
    write_all(results_of([], {"paper": "strongarm"}, left_out), tmp_path)
    assert "over the budget" in (tmp_path / "report.html").read_text()
    assert "Left out on sa1core with gem5: rsa-1024" in (tmp_path / "tables" / "claims.md").read_text()


def test_an_earlier_studys_tables_go_and_a_users_files_stay(tmp_path):
    write_all(Results.from_rows([row(), row(core="other")]), tmp_path)
    assert "cores.md" in names_in(tmp_path / "tables")
    (tmp_path / "tables" / "mine.md").write_text("notes")
    write_all(Results.from_rows([elf_row()]), tmp_path)
    assert "cores.md" not in names_in(tmp_path / "tables")
    assert (tmp_path / "tables" / "mine.md").read_text() == "notes"
    assert names_in(tmp_path / "figures") == ["time.pdf", "time.png"]


def test_each_kind_of_figure_copes_with_zeros_gaps_and_odd_names_and_repeats_exactly():
    series = [Series("$a", [0, None, 5], ranges=[None, None, (4, 9)]), Series("_b", [None, None, 7], from_paper=True)]
    for kind in ("bars", "stacked", "lines"):
        chart = Chart("name", r"$\frac", kind, "axis", ["$x$", "漢字", "y" * 500], [Panel("", series)], log=True)
        files = draw(chart)
        assert files["png"].startswith(b"\x89PNG")
        assert b"/Type3" not in files["pdf"]
    assert draw(chart) == files
