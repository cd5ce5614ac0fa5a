"""Copies of a program for a rehearsal on gem5, where our own simulator cannot run its instruction set.

gem5 hands system calls to the host, and its Python sees neither registers nor memory. So in a copy, each SVC leads to
code that lets only exit, exit_group, brk and write through, and the mark to code that prints its name. The program's
own writes are dropped: what the copy prints is a name and a zero byte for each mark, and on stderr the number of a
call that it refused.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

from armcycles.base.elf.reader import MAPPING, Elf, Symbol
from armcycles.base.errors import RunError, UsageError
from armcycles.sim import MARK_SYMBOL, WHOLE_PROGRAM

LONGEST_NAME = 1024
_WRITE = 4
_ALLOWED = (1, _WRITE, 45, 248)
_RESERVED_NAMES = (WHOLE_PROGRAM, "(total)")
_PAGE = 4096
_REACH = 16 << 20
_ROOM = 4 * _PAGE
_ALWAYS, _B = 0xE0000000, 0x0A000000
_THUMB_SVC, _THUMB_MOVS_R7, _THUMB_MOV_R7, _THUMB_RETURN_LENGTH, _THUMB_UNDEFINED = 0xDF, 0x27, 0xF04F, 0x4610, 0xDEFF

# In the place of an SVC. A branch back to the program follows, and then one to _REFUSE.
_CHECK = (
    0xE92D1001,  # push {r0, ip}
    0xE10FC000,  # mrs ip, apsr
    0xE3570001,  # cmp r7, #1
    0x13570004,  # cmpne r7, #4
    0x1357002D,  # cmpne r7, #45
    0x135700F8,  # cmpne r7, #248
    0x1A000006,  # bne to the second branch
    0xE3570004,  # cmp r7, #4
    0x01A00002,  # moveq r0, r2: a write gives its length
    0x1F000000,  # svcne 0
    0xE58D0000,  # str r0, [sp]
    0xE128F00C,  # msr apsr_nzcvq, ip
    0xE8BD1001,  # pop {r0, ip}
)
_REFUSE = (
    0xE92D0080,  # push {r7}
    0xE3A00002,  # mov r0, #2
    0xE1A0100D,  # mov r1, sp
    0xE3A02004,  # mov r2, #4
    0xE3A07004,  # mov r7, #4
    0xEF000000,  # svc 0
    0xE3A00001,  # mov r0, #1
    0xE3A07001,  # mov r7, #1
    0xEF000000,  # svc 0
)
_FROM_THUMB = 0x46C04778  # bx pc; nop
_PRINT_NAME = (
    0xE92D4087,  # push {r0-r2, r7, lr}
    0xE1B01000,  # movs r1, r0
    0x01A0100D,  # moveq r1, sp: a null pointer is no name, and lies on the stack as one
    0xE3A02000,  # mov r2, #0
    0xE7D10002,  # ldrb r0, [r1, r2]
    0xE2822001,  # add r2, r2, #1
    0xE3500000,  # cmp r0, #0
    0x13520B02,  # cmpne r2, #2048
    0x1AFFFFFA,  # bne to the ldrb
    0xE3A00001,  # mov r0, #1
    0xE3A07004,  # mov r7, #4
    0xEF000000,  # svc 0
    0xE8BD8087,  # pop {r0-r2, r7, pc}
)


def guarded_copy(elf: Elf, mark: Symbol | None) -> bytes:
    """With `mark`, that function prints its name and does nothing else."""
    stretches = list(_stretches(elf))
    if not stretches:
        raise UsageError(f"{elf.path} has no symbols, which show where its system calls are; do not strip it")
    copy = _Copy(elf, bytearray(elf.image))
    refusal = copy.append(*_REFUSE)
    for stretch in stretches:
        if stretch.state == "a":
            _guard_arm(copy, stretch, refusal)
        elif stretch.state == "t":
            _guard_thumb(copy, stretch)
    if mark:
        _print_names(copy, mark, next(each.state for each in stretches if each.start <= mark.address < each.end))
    return copy.finished()


def check_calls(stderr: bytes) -> None:
    if stderr:
        number = int.from_bytes(stderr[:4], "little")
        raise RunError(f"unknown system call {number} in r7 (on gem5 only exit, exit_group, brk and write exist)")


def names_of_marks(stdout: bytes) -> list[str]:
    """By the rules of the built-in simulator."""
    *raw_names, rest = stdout.split(b"\0")
    spellings: dict[str, bytes] = {}
    for raw in [*raw_names, rest]:
        name = raw.decode(errors="backslashreplace")
        if len(raw) > LONGEST_NAME:
            raise RunError(f"the name of the mark '{name[:40]}...' is longer than the limit of {LONGEST_NAME} bytes")
        if name in _RESERVED_NAMES:
            raise RunError(f"a mark may not be named '{name}': that is the name of a total")
        if spellings.setdefault(name, raw) != raw:
            raise RunError(f"two different marks would both be shown as '{name}'")
    return [raw.decode(errors="backslashreplace") for raw in raw_names]


@dataclass(frozen=True)
class _Stretch:
    start: int
    end: int
    offset: int
    state: str
    """a for ARM code, t for Thumb code, d for data."""


def _stretches(elf: Elf) -> Iterator[_Stretch]:
    mappings = sorted((each for each in elf.symbols if each.kind == MAPPING), key=lambda each: each.address)
    for symbol, following in zip(mappings, [*(each.address for each in mappings[1:]), 1 << 32], strict=False):
        if symbol.offset is not None:
            yield _Stretch(symbol.address, min(following, symbol.section.end), symbol.offset, symbol.name[1:2])


@dataclass
class _Copy:
    """The file, with one more segment for our code."""

    elf: Elf
    image: bytearray
    words: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        code = [section for section in self.elf.sections if section.is_code]
        taken = [(section.address - _PAGE, section.end + _PAGE) for section in self.elf.sections]
        low, high = min(section.address for section in code), max(section.end for section in code)
        places = range(max(_PAGE, high - _REACH) // _PAGE * _PAGE + _PAGE, low + _REACH - _ROOM, _PAGE)
        free = (place for place in places if all(place + _ROOM <= start or end <= place for start, end in taken))
        self.origin = next(free, 0)

    @property
    def next_address(self) -> int:
        return self.origin + 4 * len(self.words)

    def append(self, *words: int) -> int:
        address = self.next_address
        self.words += words
        return address

    def finished(self) -> bytes:
        if not self.origin or 4 * len(self.words) > _ROOM:
            raise UsageError(f"{self.elf.path} leaves no room near its code for the check of its system calls")
        return self.elf.with_code(self.image, self.origin, struct.pack(f"<{len(self.words)}I", *self.words))


def _branch(source: int, target: int, condition: int = _ALWAYS) -> int:
    return condition | _B | (target - source - 8) >> 2 & 0xFFFFFF


def _guard_arm(copy: _Copy, stretch: _Stretch, refusal: int) -> None:
    for index in range(0, stretch.end - stretch.start - 3, 4):
        (word,) = struct.unpack_from("<I", copy.image, stretch.offset + index)
        if word >> 24 & 15 == 15 and word >> 28 != 15:
            address, check = stretch.start + index, copy.append(*_CHECK)
            copy.append(_branch(copy.next_address, address + 4))
            copy.append(_branch(copy.next_address, refusal))
            struct.pack_into("<I", copy.image, stretch.offset + index, _branch(address, check, word & 0xF0000000))


def _guard_thumb(copy: _Copy, stretch: _Stretch) -> None:
    """A Thumb SVC has no room for a branch. One whose number is not plain from the code before it becomes undefined."""
    number, index = None, 0
    while index < stretch.end - stretch.start - 1:
        offset = stretch.offset + index
        first, second = struct.unpack("<2H", copy.image[offset : offset + 4].ljust(4, b"\0"))
        is_wide = first >> 11 >= 0b11101
        if first >> 8 == _THUMB_SVC and (number == _WRITE or number not in _ALLOWED):
            struct.pack_into("<H", copy.image, offset, _THUMB_RETURN_LENGTH if number == _WRITE else _THUMB_UNDEFINED)
        if first >> 8 == _THUMB_MOVS_R7 or (first == _THUMB_MOV_R7 and second >> 8 == 7):
            number = (second if is_wide else first) & 0xFF
        elif _may_branch_or_write_r7(first, second if is_wide else None):
            number = None
        index += 4 if is_wide else 2


def _may_branch_or_write_r7(first: int, second: int | None) -> bool:
    if second is None:
        return first >> 12 >= 0b1011 or first >> 8 == 0x47 or 7 in (first & 7, first >> 8 & 7)
    is_branch, moves_several = first >> 11 == 0b11110 and second >> 15, first >> 9 == 0b1110100
    return bool(is_branch or moves_several) or 7 in (second >> 8 & 7, second >> 12 & 7, first & 15)


def _print_names(copy: _Copy, mark: Symbol, state: str) -> None:
    assert mark.offset is not None
    if state == "a":
        struct.pack_into("<I", copy.image, mark.offset, _branch(mark.address, copy.append(*_PRINT_NAME)))
        return
    if any(symbol.address == mark.address + 2 for symbol in copy.elf.symbols):
        raise UsageError(f"{copy.elf.path}: on gem5, {MARK_SYMBOL} needs 4 bytes to itself; add a NOP to it")
    distance = copy.append(_FROM_THUMB, *_PRINT_NAME) - mark.address - 4
    sign, high, low = distance >> 24 & 1, distance >> 23 & 1, distance >> 22 & 1
    second = 0x9000 | (high == sign) << 13 | (low == sign) << 11 | distance >> 1 & 0x7FF
    struct.pack_into("<2H", copy.image, mark.offset, 0xF000 | sign << 10 | distance >> 12 & 0x3FF, second)
