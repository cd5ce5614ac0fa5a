"""Keeps sim-outorder from aborting on a constant.

It reads a word with bits 27 to 24 set, and 23 to 21 not all clear, as a call of one of seven units that a shared
library is to supply. It calls the unit even on the wrong path, which runs on into the constants after a function, and
aborts if there is none. So it is given a library whose units do nothing. The program stays as it is, and all that the
wrong path does is undone as ever.
"""

import struct
from collections.abc import Iterator
from pathlib import Path

from armcycles.base.elf.functions import Functions
from armcycles.base.elf.host import is_i386
from armcycles.base.elf.reader import MAPPING, Elf

_UNITS = [f"_afu{number}" for number in range(1, 8)]
_RETURN_NO_POWER = bytes([0xD9, 0xEE, 0xC3, 0])  # fldz; ret
_I386 = 3
_HEADER, _SEGMENT, _SYMBOL = (struct.Struct(form) for form in ("<16sHHIIIIIHHHHHH", "<8I", "<IIIBBH"))
_LOAD, _DYNAMIC, _STACK = 1, 2, 0x6474E551
_READ_WRITE, _READ_EXECUTE = 6, 5
_HASH, _STRINGS, _SYMBOLS, _STRINGS_SIZE, _SYMBOL_SIZE = 4, 5, 6, 10, 11
_GLOBAL_FUNCTION = 0x12
_PAGE = 4096
_WRONG_PATH_WORDS = 8


def can_load_library(program: Path) -> bool:
    """It is for 32-bit x86, and only a build that knows the option has the fault."""
    return is_i386(program) and b"-afu:so\0" in program.read_bytes()


def library() -> bytes:
    """The smallest shared library that defines the units. It is mapped twice: as code, and a page up as data."""
    names = "".join(f"\0{name}" for name in _UNITS).encode().ljust(64, b"\0")
    # One bucket, whose chain runs through all the symbols.
    hashes = struct.pack(f"<{4 + len(_UNITS)}I", 1, 1 + len(_UNITS), len(_UNITS), 0, *range(len(_UNITS)))
    code_at = _HEADER.size + 4 * _SEGMENT.size
    names_at = code_at + len(_RETURN_NO_POWER)
    hashes_at = names_at + len(names)
    symbols_at = hashes_at + len(hashes)
    symbols = bytes(_SYMBOL.size) + b"".join(
        _SYMBOL.pack(names.index(name.encode()), code_at, len(_RETURN_NO_POWER), _GLOBAL_FUNCTION, 0, 1)
        for name in _UNITS
    )
    tags = {_HASH: hashes_at, _STRINGS: names_at, _SYMBOLS: symbols_at, _STRINGS_SIZE: len(names)}
    dynamic = b"".join(struct.pack("<2I", *entry) for entry in (tags | {_SYMBOL_SIZE: _SYMBOL.size, 0: 0}).items())
    dynamic_at = symbols_at + len(symbols)
    size = dynamic_at + len(dynamic)
    segments = [
        (_LOAD, 0, 0, 0, size, size, _READ_EXECUTE, _PAGE),
        (_LOAD, 0, _PAGE, _PAGE, size, size, _READ_WRITE, _PAGE),
        (_DYNAMIC, dynamic_at, _PAGE + dynamic_at, _PAGE + dynamic_at, len(dynamic), len(dynamic), _READ_WRITE, 4),
        (_STACK, 0, 0, 0, 0, 0, _READ_WRITE, 4),
    ]
    header = _HEADER.pack(
        b"\x7fELF\x01\x01\x01", 3, _I386, 1, 0, _HEADER.size, 0, 0, _HEADER.size, _SEGMENT.size, len(segments), 0, 0, 0
    )
    table = b"".join(_SEGMENT.pack(*segment) for segment in segments)
    return header + table + _RETURN_NO_POWER + names + hashes + symbols + dynamic


def fatal_constants(elf: Elf) -> Iterator[str]:
    """Each such constant that comes soon after code, with the function that holds it."""
    functions = Functions(elf)
    for pool in (symbol for symbol in elf.symbols if symbol.kind == MAPPING and symbol.name.startswith("$d")):
        if pool.offset is not None and pool.address % 4 == 0 and (function := functions.at(pool.address - 4)):
            size = min(4 * _WRONG_PATH_WORDS, pool.section.end - pool.address) // 4 * 4
            for (word,) in struct.iter_unpack("<I", elf.image[pool.offset : pool.offset + size]):
                if word >> 24 & 15 == 15 and word >> 21 & 7:
                    yield f"{word:#010x} in {function.name}"
