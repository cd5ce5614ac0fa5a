"""Turns rows into tables, figures, verdicts on a paper's claims, and a report."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any


def analyse(
    rows_csv: str | Path, left_out_csv: str | Path | None, study: Mapping[str, Any], out_dir: str | Path
) -> list[Path]:
    """Write tables/, figures/ and report.html under `out_dir`, and return the files."""
    # Imported here, so that checking a paper's file needs neither pandas nor matplotlib.
    from armcycles.analysis.results import Results
    from armcycles.analysis.writing import write_all

    return write_all(Results.from_files(rows_csv, left_out_csv, study), Path(out_dir))
