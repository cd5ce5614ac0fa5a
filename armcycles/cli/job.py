"""One job of a study. The Snakefile runs it as `python -m armcycles.cli.job STAGE FOLDER JOB`."""

import sys
from pathlib import Path

from armcycles.base.errors import ArmcyclesError
from armcycles.base.processes import stop_with_parent
from armcycles.cli import INTERRUPTED
from armcycles.cli.terminal import note, show_notices
from armcycles.workflow.jobs import run_stage
from armcycles.workflow.layout import Layout


def main(stage: str, folder: str, job: str) -> int:
    stop_with_parent()
    show_notices()
    try:
        run_stage(stage, Layout(Path(folder).absolute()), job)
    except ArmcyclesError as error:
        note(f"armcycles: {error}")
        return error.exit_code
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
