"""What kind of program a simulator on this machine is. It may be a script, and no ELF file at all."""

from pathlib import Path

_MAGIC_32, _MAGIC_64 = b"\x7fELF\x01", b"\x7fELF\x02"
_MACHINE = slice(18, 20)
_I386 = (3).to_bytes(2, "little")


def is_64_bit(program: Path) -> bool:
    return _header(program).startswith(_MAGIC_64)


def is_i386(program: Path) -> bool:
    header = _header(program)
    return header.startswith(_MAGIC_32) and header[_MACHINE] == _I386


def _header(program: Path) -> bytes:
    with program.open("rb") as file:
        return file.read(_MACHINE.stop)
