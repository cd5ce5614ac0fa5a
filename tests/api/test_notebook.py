import shutil

import matplotlib
import nbformat
from matplotlib import pyplot

from tests.support.paths import CHECKOUT


def test_the_example_notebook_runs_stores_no_output_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(CHECKOUT / "examples", tmp_path / "examples"))
    files = set(tmp_path.rglob("*"))
    notebook = nbformat.read("tour.ipynb", as_version=4)
    nbformat.validate(notebook)
    matplotlib.use("agg")
    names = {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            assert (cell.outputs, cell.execution_count) == ([], None)
            exec(cell.source, names)
    pyplot.close("all")
    assert names["rows"].dl1_misses.isna().tolist() == [False, True]
    assert names["cycles"].shape == (5, 2)
    assert names["changes"].attrs["outcome"] == "worse"
    assert set(tmp_path.rglob("*")) == files
