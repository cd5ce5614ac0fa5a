"""A core's board once it is resolved. configs/schemas/board.json gives the meanings, bounds and defaults."""

from typing import NotRequired, TypedDict

Formula = str | float


class Region(TypedDict):
    origin: int
    size: int


class Flash(Region):
    wait_states: int
    line: int
    prefetch: bool
    miss_penalty: int
    burst_penalty: NotRequired[int]
    unified_cache: bool
    lookup_penalty: NotRequired[int]
    shared_buffer: NotRequired[bool]
    line_buffer: NotRequired[bool]
    writable: NotRequired[bool]


class Rom(Region):
    stand_in: NotRequired[list[list[int]]]


class FlashControl(TypedDict, total=False):
    wait_states: Formula
    prefetch: Formula
    line_buffer: Formula
    il1: Formula
    dl1: Formula
    programming: Formula


class Counter(TypedDict, total=False):
    register: str
    bits: int
    mhz: Formula
    runs: Formula
    top: Formula
    down: Formula
    at_wrap: list[str]
    at_count: dict[str, list[str]]


class Peripheral(TypedDict, total=False):
    at: int
    size: int
    like: str
    nonvolatile: bool
    registers: dict[str, int]
    variables: list[str]
    reset: dict[str, int]
    reads: dict[str, Formula]
    after_read: dict[str, list[str]]
    after_write: dict[str, list[str]]
    interrupt: int
    interrupt_when: Formula
    counter: Counter


class Board(TypedDict, total=False):
    voltage: float
    current_ma: float
    systick_divider: int
    interrupts: int
    priority_bits: int
    mpu: bool
    bit_band: bool
    trustzone: bool
    secure_aliases: bool
    rom: Rom
    atomic_aliases: Region
    coprocessors: dict[str, int]
    flash: Flash
    ram: Region
    second_ram: Region
    more_ram: list[Region]
    slow_ram: Region
    write_buffer: bool
    random_seed: int
    fixed_speed: bool
    speed_from_reset: bool
    clocks: dict[str, Formula] | None
    flash_control: FlashControl | None
    peripherals: dict[str, Peripheral | None] | None


SECURE_ALIAS = 1 << 28
"""The bit of an address by which a chip repeats a memory for the Secure state."""
CHIP_KEYS = tuple(key for key in Board.__annotations__ if key not in ("voltage", "current_ma", "flash", "ram"))
"""Those that only some programs meet, since they say what the chip does beyond holding code and data."""
