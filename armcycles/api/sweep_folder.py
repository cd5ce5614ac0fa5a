"""A sweep that also writes the folder of `armcycles sweep -o`."""

from collections.abc import Callable
from pathlib import Path

from armcycles.analysis.results import Results
from armcycles.analysis.writing import write_all
from armcycles.base.results_folder import outdating_on_failure
from armcycles.model.study import Study
from armcycles.rows import write_results
from armcycles.running.recipe import Recipe
from armcycles.tools.sweep import Sweep, claim_folder


def sweep_into(path: Path, run: Callable[[], Sweep], study: Study, recipe: Recipe) -> Sweep:
    folder = claim_folder(path, recipe)
    with outdating_on_failure(path):
        sweep = run()
    folder.set_aside()
    if sweep.rows:
        write_results(folder, sweep.rows, sweep.left_out)
        write_all(Results.from_rows(sweep.rows, study, sweep.left_out), path, recipe)
    return sweep
