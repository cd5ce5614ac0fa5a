"""A sweep that also writes the folder of `armcycles sweep -o`."""

from collections.abc import Callable
from pathlib import Path

from armcycles.analysis.results import Results
from armcycles.analysis.writing import write_all
from armcycles.base.errors import UsageError
from armcycles.base.results_folder import ResultsFolder, outdating_on_failure
from armcycles.model.study import Study
from armcycles.rows import write_results
from armcycles.running.recipe import Recipe
from armcycles.tools.sweep import Sweep
from armcycles.workflow.layout import Layout


def sweep_into(path: Path, run: Callable[[], Sweep], study: Study, recipe: Recipe) -> Sweep:
    """Finds out before the runs whether their results can be kept."""
    if Layout(path).state.exists():
        raise UsageError(f"output: {path} holds a study's results, which the sweep would replace")
    if any(each.exists() and not each.is_dir() for each in (path, *path.parents)):
        raise UsageError(f"output: a file is in the way of the folder {path}")
    folder = ResultsFolder(path)
    folder.require_free()
    folder.require_free(recipe)
    with outdating_on_failure(path):
        sweep = run()
    folder.set_aside()
    if sweep.rows:
        write_results(folder, sweep.rows, sweep.left_out)
        write_all(Results.from_rows(sweep.rows, study, sweep.left_out), path, recipe)
    return sweep
