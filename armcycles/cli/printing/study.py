"""What a study says before it starts, and when it ends."""

from armcycles.base.printable import printable
from armcycles.base.units import format_duration
from armcycles.workflow.forecast import WORTH_AN_ESTIMATE_SECONDS, Forecast
from armcycles.workflow.layout import Layout

MOST_LISTED = 30
_SHOWN_LINES = 50


def forecast_text(forecast: Forecast) -> str:
    """What is left to simulate, for how long, and what is left out."""
    plan, cores = forecast.plan, forecast.cores
    summary = f"Study {plan.study['name']}: {forecast.waiting} of {len(plan.simulations)} simulations to do"
    if longest := forecast.longest:
        summary += f", about {format_duration(forecast.seconds)} in all on {cores} core{'s' if cores > 1 else ''}"
        if longest.seconds >= WORTH_AN_ESTIMATE_SECONDS:
            summary += f"; the longest is {longest.label}, about {format_duration(longest.seconds)}"
    left_out = {
        f"Left out: {entry['kernel']} on {entry['core']} ({entry['simulator']}): {entry['reason']}": None
        for entry in plan.left_out
    }
    lines = [summary + ".", *list(left_out)[:MOST_LISTED]]
    if len(left_out) > MOST_LISTED:
        lines.append(f"Left out: {len(left_out) - MOST_LISTED} more, which left-out.csv will name.")
    return "\n".join(map(printable, lines))


def success_text(layout: Layout) -> str:
    """With the answer to a what-if, where there is one."""
    done = f"Done. Open {layout.report.resolve()}; rows.csv, tables/ and figures/ are beside it."
    if not layout.changes.exists():
        return done
    table = layout.changes.read_text(encoding="utf-8")
    is_short = table.count("\n") <= _SHOWN_LINES
    return (f"\n{table}" if is_short else f"What changed against the base: {layout.changes.resolve()}") + f"\n{done}"


def failure_text(layout: Layout) -> str:
    outdated = layout.results.outdated
    return (
        "armcycles: the study did not finish, so it has no tables. Finished runs are kept for the next try. "
        f"Logs are in {layout.log('').parent.resolve()}"
        + (f", and the earlier results in {outdated.resolve()}" if outdated.exists() else "")
    )
