"""A ranking of schemes as rows."""

from typing import Any

from armcycles.running.options import RunOptions
from armcycles.tools.compare.contest import Answer
from armcycles.tools.compare.ranking import COSTS, Candidate, job_of


def as_rows(answer: Answer, options: RunOptions) -> list[dict[str, Any]]:
    core = answer.core
    where = {"core": core.name, "settings": core.settings, "simulator": options.simulator, "library": options.library}
    return [_record(each) | where for ranked in answer.jobs.values() for each in ranked]


def _record(candidate: Candidate) -> dict[str, Any]:
    kernel = candidate.kernel
    costs = {column.key: candidate.costs.get(cost) for cost, column in COSTS.items()}
    return {
        "job": job_of(kernel),
        "rank": candidate.place,
        "objection": candidate.objection or None,
        **{key: getattr(kernel, key) for key in ("scheme", "parameter", "purpose", "security_bits")},
        "kernel": kernel.name,
        "cycles": None if candidate.cycles is None else round(candidate.cycles),
        **{key: round(value) if value and key.endswith("_bytes") else value for key, value in costs.items()},
        "operation_ms": dict(candidate.operation_ms),
        "seeds": candidate.seeds,
        "spread": candidate.spread,
    }
