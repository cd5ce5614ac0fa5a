"""What is left of a plan, and how long it will take."""

from dataclasses import dataclass

from armcycles.workflow.layout import Layout
from armcycles.workflow.plan import Plan, SimulationJob

WORTH_AN_ESTIMATE_SECONDS = 10
# Beside the simulations themselves, roughly.
_JOB_SECONDS = 0.3
_BUILD_SECONDS = 1
_ANALYSIS_SECONDS = 10


@dataclass(frozen=True)
class Forecast:
    plan: Plan
    cores: int
    waiting: int
    """How many simulations have no result yet."""
    longest: SimulationJob | None
    seconds: float


def forecast(plan: Plan, layout: Layout, cores: int) -> Forecast:
    waiting = [job for name, job in plan.simulations.items() if not layout.run(name).exists()]
    longest = max(waiting, key=lambda job: job.seconds, default=None)
    builds = {job.build for job in waiting if not layout.build(job.build).exists()}
    work = sum(job.seconds + _JOB_SECONDS for job in waiting) + _BUILD_SECONDS * len(builds)
    seconds = max(longest.seconds if longest else 0, work / cores) + _ANALYSIS_SECONDS
    return Forecast(plan, cores, len(waiting), longest, seconds)
