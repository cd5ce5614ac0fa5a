"""Findings as rows."""

from dataclasses import asdict
from typing import Any

from armcycles.tools.leak.inquiry import Leaks
from armcycles.tools.leak.places import Places
from armcycles.tools.leak.search import KINDS, Difference


def as_rows(leaks: Leaks) -> list[dict[str, Any]]:
    return [
        {
            "kernel": leaks.target.name,
            "core": leaks.core.name,
            "operation": finding.operation,
            "leaks": finding.leaks,
            "cycles_differ": finding.cycles_differ,
            "branches_differ": "branch" in finding.first,
            "addresses_differ": finding.addresses_differ,
            "secrets": list(finding.cycles),
            "cycles": list(finding.cycles.values()),
            "instructions": list(finding.instructions.values()),
            **{
                f"first_{kind}": _facts(kind, finding.first[kind], leaks.places) if kind in finding.first else None
                for kind in KINDS
            },
        }
        for finding in leaks.findings
    ]


def _facts(kind: str, difference: Difference, places: Places) -> dict[str, Any]:
    facts = asdict(places.at(difference.index, difference.address))
    facts |= {"secrets": list(difference.secrets), "values": list(difference.values)}
    if kind == "timing":
        facts["cause"] = difference.cause and asdict(places.at(*difference.cause))
    return facts
