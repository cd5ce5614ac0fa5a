"""Findings as text."""

from collections.abc import Iterator

from armcycles.base.printable import printable
from armcycles.base.tables.columns import aligned
from armcycles.tools.leak.inquiry import Leaks
from armcycles.tools.leak.search import Difference, Finding

_ANSWERS = {True: "differ", False: "same", None: "unknown"}
_LONGEST_SOURCE = 120


class Report:
    def __init__(self, leaks: Leaks) -> None:
        self._findings = leaks.findings
        self._places = leaks.places

    def text(self) -> str:
        lines = [["operation", "cycles", "branches", "addresses", "fewest cycles", "most cycles"]]
        for finding in self._findings:
            answers = (finding.cycles_differ, "branch" in finding.first, finding.addresses_differ)
            extremes = (f"{pick(finding.cycles.values()):,}" for pick in (min, max))
            lines.append([finding.operation, *(_ANSWERS[answer] for answer in answers), *extremes])
        paragraphs = [aligned(lines, right=(4, 5))]
        paragraphs += ["\n".join(map(printable, self._details(each))) for each in self._findings if each.leaks]
        if not any(finding.leaks for finding in self._findings):
            paragraphs.append("No difference on these secrets and this core. That is evidence, not proof.")
        return "\n\n".join(paragraphs)

    def _details(self, finding: Finding) -> Iterator[str]:
        yield f"{finding.operation}:"
        # Timing that differs after a branch or an address has is no news.
        shown = {kind: each for kind, each in finding.first.items() if kind != "timing"}
        timing = finding.first.get("timing")
        if timing and all(timing.index < other.index for other in shown.values()):
            shown["timing"] = timing
        for kind, difference in sorted(shown.items(), key=lambda item: item[1].index):
            yield from self._shown(f"first {kind} that differs", difference.index, difference.address)
            pairs = zip(difference.secrets, difference.values, strict=True)
            yield "    " + "; ".join(f"{secret}: {_outcome(kind, value)}" for secret, value in pairs)
            if kind == "timing":
                yield from self._cause(difference)
        if finding.addresses_differ is None:
            yield "  Addresses were the same up to that branch, and cannot be compared after it."

    def _cause(self, timing: Difference) -> Iterator[str]:
        if timing.cause is None:
            yield "    Both have run alike so far: earlier code left the caches or the pipeline in another state."
        elif timing.cause[0] == timing.index:
            yield "    Its time depends on its operands, or on whether its condition passes."
        else:
            yield from self._shown("likely cause, by its operands or its condition", *timing.cause)

    def _shown(self, title: str, index: int, address: int) -> Iterator[str]:
        place = self._places.at(index, address)
        function = f" in {place.function}" if place.function else ""
        yield f"  {title}: instruction {index + 1:,} of the operation{function}"
        yield f"    {address:#010x}  {place.instruction or ''}".rstrip()
        if place.file and place.line is not None:
            source = " ".join(self._places.source_line(place.file, place.line).split())[:_LONGEST_SOURCE]
            yield f"    {place.file}:{place.line}  {source}".rstrip()


def _outcome(kind: str, value: int | None) -> str:
    if kind == "timing":
        return f"{value:,} cycles so far"
    if kind == "address":
        return "no access" if value is None else f"accesses {value:#010x}"
    return "has finished" if value is None else f"goes to {value:#010x}"
