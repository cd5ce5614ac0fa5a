"""What users do beyond a plain run. Each mode is measured against the plain run of the same program and core."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

from armcycles.base.errors import UsageError, suggestion
from armcycles.base.paths import CORES, KERNELS
from armcycles.base.plain_yaml import read_yaml
from armcycles.model.core import Core, load_core, split_settings
from armcycles.model.hardware import CACHE_SECTIONS, CoreSettings
from armcycles.model.hardware_in_use import caches_in_use

MODE_TARGETS = ("rsa-2048", "ecdsa-p256", "ml-kem-768")
_FIRMWARE_CORE = "cortex-m4"
_FIRMWARE = {"tick": "tick.c", "rtos": "rtos.c", "ram-code": "in_ram.c"}
_SETTINGS = ("lru", "plru", "bimodal")
MODES = (*_SETTINGS, "classify-misses", "profile", *_FIRMWARE, "boards", "cores")
_NEWER_CORES = ("cortex-m33", "cortex-m55", "cortex-m7")
"""They need about as many instructions as the Cortex-M4, which they stand against."""
_CODE_IN_RAM = {"flash": {"origin": 0x2000_0000, "size": 1 << 20}, "ram": {"origin": 0x2010_0000, "size": 1 << 26}}


@dataclass(frozen=True)
class Mode:
    name: str
    plain_core: Core
    core: Core
    start_up: Path | None = None
    """A source that makes firmware of the program."""
    classifies_misses: bool = False
    profiles: bool = False
    linked_for: Mapping[str, Any] = field(default_factory=dict)
    """A memory map in place of the board's."""

    @property
    def core_for_build(self) -> Core:
        if not self.linked_for:
            return self.core
        return replace(self.core, values=cast(CoreSettings, {**self.core.values, "board": self.linked_for}))


def choose_modes(named: Sequence[str], core_name: str | Path, core: Core) -> tuple[list[Mode], dict[str, str]]:
    """Those that the core can have, and why it cannot have each of the others. It must have one that is named."""
    boards = _bare_cores()
    plain_cores = boards | dict.fromkeys(_NEWER_CORES, _FIRMWARE_CORE)
    groups: dict[str, tuple[str, ...]] = {"boards": tuple(boards), "cores": _NEWER_CORES}
    groups["all"] = tuple(member for word in MODES for member in groups.get(word, (word,)))
    modes, absent = [], {}
    for name in dict.fromkeys(member for word in named for member in groups.get(word, (word,))):
        if name not in groups["all"]:
            raise UsageError(f"--modes: unknown mode '{name}'; {suggestion(name, [*MODES, 'all', *plain_cores])}")
        try:
            plain = plain_cores.get(name)
            modes.append(Mode(name, load_core(plain), load_core(name)) if plain else _on(name, core_name, core))
        except UsageError as error:
            if name in named:
                raise UsageError(f"--modes: {name} cannot run: {error}") from None
            absent[name] = str(error)
    return modes, absent


def _on(name: str, core_name: str | Path, core: Core) -> Mode:
    if name in _FIRMWARE:
        bare = core if core.is_microcontroller and not core.board else load_core(_FIRMWARE_CORE)
        linked_for = _CODE_IN_RAM if name == "ram-code" else {}
        return Mode(name, bare, bare, KERNELS / "benchmarks" / _FIRMWARE[name], linked_for=linked_for)
    caches = [cache for cache in CACHE_SECTIONS if caches_in_use(core.values).get(cache)]
    if name in ("lru", "plru", "classify-misses") and not caches:
        raise UsageError(f"{core.name} has no cache")
    if name not in _SETTINGS:
        return Mode(name, core, core, classifies_misses=name == "classify-misses", profiles=name == "profile")
    changes = {"predictor.kind": name} if name == "bimodal" else {f"{cache}.replacement": name for cache in caches}
    return Mode(name, core, load_core(core_name, split_settings(core.settings) | changes))


def _bare_cores() -> dict[str, str]:
    """Each shipped board's core, with nothing around it."""
    files = {path.stem: read_yaml(path) for path in sorted(CORES.glob("*.yaml"))}

    def bare(name: str) -> str:
        return bare(files[name]["extends"]) if "board" in files[name] and "extends" in files[name] else name

    return {name: bare(name) for name in files if bare(name) != name}
