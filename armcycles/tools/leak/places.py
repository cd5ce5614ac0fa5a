"""What is known of an instruction at which two runs differ."""

import linecache
import re
from dataclasses import dataclass
from pathlib import Path

from armcycles.base.elf.lines import NO_LINE
from armcycles.base.errors import RunError
from armcycles.build.toolchain import run_tool
from armcycles.tools.profile.code_map import CodeMap


@dataclass(frozen=True)
class Place:
    index: int
    """How many of the operation's instructions came before."""
    address: int
    instruction: str | None
    function: str | None
    file: str | None
    line: int | None


class Places:
    def __init__(self, elf: Path, sources: Path) -> None:
        self._elf = elf
        self._code = CodeMap(elf, sources)

    def at(self, index: int, address: int) -> Place:
        function, line = self._code.function_at(address), self._code.line_at(address)
        file, number = (None, None) if line == NO_LINE else line
        return Place(index, address, self._disassembled(address), function.name if function else None, file, number)

    def source_line(self, file: str, number: int) -> str:
        path = self._code.source_file(file)
        return linecache.getline(str(path), number) if path else ""

    def _disassembled(self, address: int) -> str | None:
        """None without the cross compiler's tools, which a user of ELF files need not have."""
        span = [f"--start-address={address}", f"--stop-address={address + 4}"]
        try:
            listing, _ = run_tool("objdump", ["-d", "--no-show-raw-insn", *span, self._elf], "cannot disassemble")
        except RunError:
            return None
        found = re.search(rf"^ *{address:x}:\t([^@;\n]*)", listing, re.MULTILINE)
        return " ".join(found[1].split()) if found else None
