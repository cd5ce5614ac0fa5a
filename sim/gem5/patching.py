"""Walks the code of an ELF file, and makes a copy in which some instructions lead to code of ours."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

from armcycles.base.elf.reader import MAPPING, Elf
from armcycles.base.errors import UsageError

PAGE = 4096
ALWAYS = 0xE0000000
_REACH = 16 << 20
_ROOM = 4 * PAGE
_B = 0x0A000000


@dataclass(frozen=True)
class Instruction:
    address: int
    offset: int
    """In the file."""
    parts: tuple[int, ...]
    """One word in ARM state, and one or two halfwords in Thumb state."""
    is_thumb: bool
    is_in_it_block: bool = False

    @property
    def end(self) -> int:
        return self.address + (2 * len(self.parts) if self.is_thumb else 4)


@dataclass(frozen=True)
class Stretch:
    start: int
    end: int
    offset: int
    state: str
    """a for ARM code, t for Thumb code, d for data."""

    def instructions(self, image: bytes) -> Iterator[Instruction]:
        code = image[self.offset : self.offset + self.end - self.start]
        if self.state == "a":
            for index, word in enumerate(struct.iter_unpack("<I", code[: len(code) & ~3])):
                yield Instruction(self.start + 4 * index, self.offset + 4 * index, word, False)
        elif self.state == "t":
            halves, index, conditional = (*struct.unpack_from(f"<{len(code) // 2}H", code), 0), 0, 0
            while index < len(halves) - 1:
                first = halves[index]
                parts = halves[index : index + (2 if first >> 11 >= 0b11101 else 1)]
                yield Instruction(self.start + 2 * index, self.offset + 2 * index, parts, True, conditional > 0)
                is_it = first >> 8 == 0xBF and first & 15
                conditional = 5 - (first & -first).bit_length() if is_it else conditional - 1
                index += len(parts)


def stretches(elf: Elf) -> list[Stretch]:
    mappings = sorted((each for each in elf.symbols if each.kind == MAPPING), key=lambda each: each.address)
    return [
        Stretch(symbol.address, min(following, symbol.section.end), symbol.offset, symbol.name[1:2])
        for symbol, following in zip(mappings, [*(each.address for each in mappings[1:]), 1 << 32], strict=False)
        if symbol.offset is not None
    ]


class Copy:
    """The file, with one more segment for our code. That lies outside the program's own, and outside `spared`."""

    def __init__(self, elf: Elf, spared: range = range(0)) -> None:
        self.elf, self.image, self.code = elf, bytearray(elf.image), bytearray()
        self.entry: int | None = None
        code = [section for section in elf.sections if section.is_code]
        taken = [(section.address - PAGE, section.end + PAGE) for section in elf.sections]
        taken += [(start, start + len(content)) for start, content in elf.contents()]
        taken.append((spared.start, spared.stop))
        low, high = min(section.address for section in code), max(section.end for section in code)
        places = range(max(PAGE, high - _REACH) // PAGE * PAGE + PAGE, low + _REACH - _ROOM, PAGE)
        free = (place for place in places if all(place + _ROOM <= start or end <= place for start, end in taken))
        self.origin = next(free, 0)

    @property
    def next_address(self) -> int:
        return self.origin + len(self.code)

    def append(self, *words: int) -> int:
        """Gives the address of the first, as the next does."""
        self.code += bytes(-len(self.code) % 4)
        return self.append_thumb(*(half for word in words for half in (word & 0xFFFF, word >> 16)))

    def append_thumb(self, *halves: int) -> int:
        address = self.next_address
        self.code += struct.pack(f"<{len(halves)}H", *halves)
        return address

    def still_has(self, instruction: Instruction) -> bool:
        place = slice(instruction.offset, instruction.offset + instruction.end - instruction.address)
        return self.image[place] == self.elf.image[place]

    def replace(self, instruction: Instruction, *parts: int) -> None:
        struct.pack_into(f"<{len(parts)}{'H' if instruction.is_thumb else 'I'}", self.image, instruction.offset, *parts)

    def lead(self, instruction: Instruction, target: int, condition: int = ALWAYS) -> None:
        """Puts a branch of 4 bytes there."""
        if instruction.is_thumb:
            self.replace(instruction, *thumb_branch(instruction.address, target))
        else:
            self.replace(instruction, arm_branch(instruction.address, target, condition))

    def finished(self) -> bytes:
        if not self.origin or len(self.code) > _ROOM:
            raise UsageError(f"{self.elf.path} leaves no room near its code for the check of its system calls")
        self.append()
        return self.elf.with_code(self.image, self.origin, bytes(self.code), self.entry)


def arm_branch(source: int, target: int, condition: int = ALWAYS) -> int:
    return condition | _B | (target - source - 8) >> 2 & 0xFFFFFF


def thumb_branch(source: int, target: int) -> tuple[int, int]:
    distance = target - source - 4
    sign, high, low = distance >> 24 & 1, distance >> 23 & 1, distance >> 22 & 1
    second = 0x9000 | (high == sign) << 13 | (low == sign) << 11 | distance >> 1 & 0x7FF
    return 0xF000 | sign << 10 | distance >> 12 & 0x3FF, second
