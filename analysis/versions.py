"""The versions of all that the results came from."""

import platform

import matplotlib
import pandas as pd

from armcycles.analysis.results import Results
from armcycles.base.version import __version__


def versions_of(results: Results) -> dict[str, object]:
    simulators = results.rows[["simulator", "simulator_version"]].drop_duplicates()
    return {
        "armcycles": __version__,
        "simulators": dict(simulators.itertuples(index=False)),
        "compilers": [compiler for compiler in results.rows["compiler"].unique() if compiler],
        "python": platform.python_version(),
        "pandas": pd.__version__,
        "matplotlib": matplotlib.__version__,
    }
