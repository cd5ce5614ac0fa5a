"""The Snakefile's side of the terminal: what its handlers say, and how its errors end."""

import contextlib
import shlex
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from armcycles.base.errors import ArmcyclesError
from armcycles.cli.printing.study import MOST_LISTED, failure_text, forecast_text, success_text
from armcycles.cli.terminal import complain, note, show_notices
from armcycles.workflow.forecast import forecast
from armcycles.workflow.rules import Rules

JOB_COMMAND = shlex.join([sys.executable, "-P", "-m", "armcycles.cli.job"])


def plan_study(config: Mapping[str, Any], is_main_process: bool, is_dry_run: bool, cores: int | None) -> Rules:
    show_notices()
    with _exiting_on_error():
        rules = Rules(config, is_main_process, is_dry_run)
    if is_main_process:
        note(forecast_text(forecast(rules.plan, rules.layout, cores or 1)))
    return rules


def start_study(rules: Rules) -> None:
    with _exiting_on_error():
        rules.start()


def report_success(rules: Rules) -> None:
    if rules.is_done("analyse"):
        note(success_text(rules.layout))


def report_failures(rules: Rules) -> None:
    for message in dict.fromkeys(rules.failures()[:MOST_LISTED]):
        complain(message)
    rules.set_unfinished_results_aside()
    note(failure_text(rules.layout))


@contextlib.contextmanager
def _exiting_on_error() -> Iterator[None]:
    """Snakemake would print a traceback for an exception."""
    try:
        yield
    except ArmcyclesError as error:
        complain(error)
        sys.exit(error.exit_code)
