"""Findings as text and as JSON."""

import linecache
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from armcycles.base.elf.lines import NO_LINE
from armcycles.base.errors import RunError
from armcycles.base.tables.columns import aligned
from armcycles.base.terminal import printable
from armcycles.build.toolchain import run_tool
from armcycles.tools.leak.search import KINDS, Difference, Finding
from armcycles.tools.profile.code_map import CodeMap

_ANSWERS = {True: "differ", False: "same", None: "unknown"}
_LONGEST_SOURCE = 120


class Report:
    def __init__(self, findings: Sequence[Finding], elf: Path, sources: Path) -> None:
        self._findings = findings
        self._elf = elf
        self._code = CodeMap(elf, sources)

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "operation": finding.operation,
                "leaks": finding.leaks,
                "cycles_differ": finding.cycles_differ,
                "branches_differ": "branch" in finding.first,
                "addresses_differ": finding.addresses_differ,
                "secrets": list(finding.cycles),
                "cycles": list(finding.cycles.values()),
                "instructions": list(finding.instructions.values()),
                **{
                    f"first_{kind}": self._facts(kind, finding.first[kind]) if kind in finding.first else None
                    for kind in KINDS
                },
            }
            for finding in self._findings
        ]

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
        place = self._place(index, address)
        function = f" in {place['function']}" if place["function"] else ""
        yield f"  {title}: instruction {index + 1:,} of the operation{function}"
        yield f"    {address:#010x}  {place['instruction'] or ''}".rstrip()
        if place["file"]:
            yield f"    {place['file']}:{place['line']}  {self._source(place['file'], place['line'])}".rstrip()

    def _facts(self, kind: str, difference: Difference) -> dict[str, Any]:
        facts = self._place(difference.index, difference.address)
        facts |= {"secrets": list(difference.secrets), "values": list(difference.values)}
        return facts | ({"cause": difference.cause and self._place(*difference.cause)} if kind == "timing" else {})

    def _place(self, index: int, address: int) -> dict[str, Any]:
        function, line = self._code.function_at(address), self._code.line_at(address)
        return {
            "index": index,
            "address": address,
            "instruction": self._disassembled(address),
            "function": function.name if function else None,
            "file": None if line == NO_LINE else line.file,
            "line": None if line == NO_LINE else line.number,
        }

    def _source(self, file: str, number: int) -> str:
        path = self._code.source_file(file)
        return " ".join(linecache.getline(str(path), number).split())[:_LONGEST_SOURCE] if path else ""

    def _disassembled(self, address: int) -> str | None:
        """None without the cross compiler's tools, which a user of ELF files need not have."""
        span = [f"--start-address={address}", f"--stop-address={address + 4}"]
        try:
            listing, _ = run_tool("objdump", ["-d", "--no-show-raw-insn", *span, self._elf], "cannot disassemble")
        except RunError:
            return None
        found = re.search(rf"^ *{address:x}:\t([^@;\n]*)", listing, re.MULTILINE)
        return " ".join(found[1].split()) if found else None


def _outcome(kind: str, value: int | None) -> str:
    if kind == "timing":
        return f"{value:,} cycles so far"
    if kind == "address":
        return "no access" if value is None else f"accesses {value:#010x}"
    return "has finished" if value is None else f"goes to {value:#010x}"
