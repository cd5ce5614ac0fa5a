"""A paper's file: its claims, and the tables and figures that reproduce it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from armcycles.analysis.claims.expressions import check, check_text, fill
from armcycles.base.errors import UsageError, suggestion
from armcycles.base.names import as_known
from armcycles.base.paths import CONFIGS
from armcycles.base.plain_yaml import read_yaml
from armcycles.base.schemas import check_format, conform

FORMAT = 1
PAPERS = CONFIGS / "papers"
EVERY_KERNEL = "kernels"
_CLAIM_KINDS = ("value", "holds", "untestable")
_TOLERANCE = re.compile(r"(?P<factor>factor\s*)?(?P<amount>\d+(\.\d+)?(e-?\d+)?)\s*(?P<percent>%)?", re.IGNORECASE)

Section = dict[str, Any]


@dataclass(frozen=True)
class Tolerance:
    kind: Literal["percent", "factor", "absolute"]
    amount: float

    @classmethod
    def parse(cls, text: str | float) -> Self:
        match = _TOLERANCE.fullmatch(str(text).strip())
        if not match or (match["factor"] and (match["percent"] or float(match["amount"]) < 1)):
            raise ValueError(f"expected a tolerance such as 25%, factor 2 or 0.5, found '{text}'")
        return cls(
            "factor" if match["factor"] else "percent" if match["percent"] else "absolute", float(match["amount"])
        )

    def admits(self, ours: float, paper: float) -> bool:
        if self.kind == "factor":
            low, high = sorted((paper / self.amount, paper * self.amount))
            return low <= ours <= high
        return abs(ours - paper) <= (abs(paper) * self.amount / 100 if self.kind == "percent" else self.amount)

    def __str__(self) -> str:
        return {"percent": "{:g}%", "factor": "factor {:g}", "absolute": "±{:g}"}[self.kind].format(self.amount)


def find_paper(name_or_path: str | Path) -> Path:
    text = str(name_or_path)
    if "/" in text or text.lower().endswith((".yaml", ".yml")):
        return Path(text).expanduser()
    names = sorted(path.stem for path in PAPERS.glob("*.yaml"))
    if (text := as_known(text, names)) not in names:
        raise UsageError(f"unknown paper '{text}' (a file of your own needs its path); {suggestion(text, names)}")
    return PAPERS / f"{text}.yaml"


def load_paper(name_or_path: str | Path) -> Section:
    """The file's content, with defaults filled in and every expression checked."""
    path = find_paper(name_or_path)
    document = read_yaml(path)
    check_format(document, str(path), FORMAT)
    paper = conform(document, "paper.json", str(path))
    try:
        for index, claim in enumerate(paper["claims"]):
            _check_claim(claim, f"claims[{index}]")
            for name in (name for variables in claim["each"] for name in causes_of(claim, variables)):
                if name not in paper["causes"]:
                    raise ValueError(
                        f"claims[{index}].because: unknown cause '{name}'; {suggestion(name, paper['causes'])}"
                    )
        for kind in ("tables", "figures"):
            names = [exhibit["name"] for exhibit in paper[kind]]
            for index, exhibit in enumerate(paper[kind]):
                if names.index(exhibit["name"]) != index:
                    raise ValueError(f"{kind}[{index}].name: '{exhibit['name']}' is used twice")
                _check_exhibit(exhibit, f"{kind}[{index}]")
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None
    return paper


def causes_of(claim: Mapping[str, Any], variables: Mapping[str, Any] | str) -> list[str]:
    """The names under `because`. A {variable} there may hold several, with spaces between."""
    known = {} if isinstance(variables, str) else variables
    return [name for entry in claim["because"] for name in fill(entry, known).split()]


@contextmanager
def _at(key: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{key}: {error}") from None


def _variables(section: Section, where: str) -> set[str]:
    if section["each"] == [EVERY_KERNEL]:
        return {"kernel"}
    if not all(isinstance(item, dict) for item in section["each"]):
        raise ValueError(f"{where}.each: expected '{EVERY_KERNEL}', or a list such as [{{bits: 1024}}, {{bits: 2048}}]")
    return {name for item in section["each"] for name in item}


def _check_claim(claim: Section, where: str) -> None:
    known = _variables(claim, where)
    if sum(kind in claim for kind in _CLAIM_KINDS) != 1:
        raise ValueError(f"{where}: needs exactly one of {', '.join(_CLAIM_KINDS)}")
    if "value" in claim:
        if "paper" not in claim or "tolerance" not in claim:
            raise ValueError(f"{where}: a value needs 'paper' and 'tolerance' beside it")
        with _at(f"{where}.tolerance"):
            Tolerance.parse(claim["tolerance"])
    for key in ("value", "paper", "holds"):
        if key in claim:
            with _at(f"{where}.{key}"):
                check(claim[key], known, is_condition=key == "holds")
    for key in ("text", "cause"):
        with _at(f"{where}.{key}"):
            check_text(claim[key], known)


def _check_exhibit(exhibit: Section, where: str) -> None:
    known = _variables(exhibit, where)
    with _at(f"{where}.label"):
        check_text(exhibit["label"], known)
    for index, column in enumerate(exhibit["columns"]):
        value = column["value"]
        with _at(f"{where}.columns[{index}].value"):
            for expression in value.values() if isinstance(value, dict) else [value]:
                check(expression, known)
