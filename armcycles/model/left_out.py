"""A run that has no row, and why."""

from typing import Literal, TypedDict

from armcycles.model.core import Core

Kind = Literal["does not fit", "over the budget", "opt-in", "impossible corners of the grid", "other"]

DOES_NOT_FIT: Kind = "does not fit"
IMPOSSIBLE: Kind = "impossible corners of the grid"
LEFT_OUT_COLUMNS = ("kernel", "core", "simulator", "reason")


class LeftOut(TypedDict):
    kernel: str
    core: str
    simulator: str
    reason: str
    kind: Kind
    """For the tables. left-out.csv has no column for it."""


def brief_reason(entry: LeftOut) -> str:
    """In a few words, without what is particular to this run."""
    return entry["reason"].rstrip(".") if entry["kind"] == "other" else entry["kind"]


def left_out_entry(kernel: str, core: Core, simulator: str, kind: Kind, reason: str) -> LeftOut:
    return {"kernel": kernel, "core": core.name, "simulator": simulator, "reason": reason, "kind": kind}
