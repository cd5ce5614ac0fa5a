"""The kernels that there are: each description in kernels/schemes/ or in a user's folder gives one per parameter."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from armcycles.base.errors import UsageError, suggestion
from armcycles.base.files import user_path
from armcycles.base.names import as_known
from armcycles.base.paths import KERNELS
from armcycles.base.plain_yaml import read_yaml
from armcycles.base.schemas import check_format, conform
from armcycles.model.kernel_inputs import GENERATORS, count_secrets

FORMAT = 1
SCHEMES = KERNELS / "schemes"
MAX_PARAMETERS = 1000

_SOURCE_FOLDERS = (SCHEMES, KERNELS / "common")
_INPUT_FOLDERS = (KERNELS / "inputs",)
_RESERVED_OPERATIONS = ("setup", "load", "check", "output", "program")
_MERGED_KEYS = ("defines", "sizes")
_COLLECTIONS = (*_MERGED_KEYS, "operations", "sources", "inputs")

Folders = Iterable[str | Path]


@dataclass(frozen=True)
class Kernel:
    """configs/schemas/kernel.json says what each field means."""

    name: str
    scheme: str
    parameter: str
    summary: str
    purpose: str
    security_bits: int | None
    broken: bool
    opt_in: bool
    instructions: int | None
    operations: tuple[str, ...]
    """In the order of their rows: `setup` first, and no `program`."""
    message_bytes: int
    output_bytes: int | None
    public_key_bytes: int | None
    private_key_bytes: int | None
    description: Path
    sources: tuple[Path, ...]
    uses_library: bool
    defines: tuple[tuple[str, int | str], ...]
    inputs: tuple[Path, ...]
    generator: str | None

    @property
    def secrets(self) -> int:
        """How many sets of secrets it can be built with: `secret` runs from 0 to one less."""
        return count_secrets(self.inputs, self.generator)


@dataclass(frozen=True)
class _Entry:
    """A kernel as written. Checking waits until it is used, which keeps look-up quick."""

    description: Path
    parameter: str
    keys: dict[Any, Any]

    @property
    def name(self) -> str:
        return str(self.keys.get("name") or f"{self.keys['scheme']}-{self.parameter}".removesuffix("-"))


def kernel_names(folders: Folders = ()) -> list[str]:
    """Every kernel's name, with numbers in their natural order."""
    return sorted(_entries(folders), key=_natural_order)


def all_kernels(folders: Folders = ()) -> list[Kernel]:
    entries = _entries(folders)
    return [_kernel(entries[name]) for name in sorted(entries, key=_natural_order)]


def find_kernel(name: str, folders: Folders = ()) -> Kernel:
    entries = _entries(folders)
    if (name := as_known(name, entries)) not in entries:
        raise UsageError(f"unknown kernel '{name}'; {suggestion(name, sorted(entries, key=_natural_order))}")
    return _kernel(entries[name])


def _natural_order(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name)


def _entries(folders: Folders) -> dict[str, _Entry]:
    found = list(_builtin_entries())
    for folder in dict.fromkeys(user_path(folder).resolve() for folder in folders):
        if folder != SCHEMES:
            found += _folder_entries(folder)
    entries: dict[str, _Entry] = {}
    for entry in found:
        first = entries.setdefault(entry.name, entry)
        if first is not entry:
            raise UsageError(f"{entry.description}: the kernel '{entry.name}' is already in {first.description}")
    return entries


@functools.cache
def _builtin_entries() -> list[_Entry]:
    return _folder_entries(SCHEMES)


def _folder_entries(folder: Path) -> list[_Entry]:
    if not folder.is_dir():
        raise UsageError(f"the kernel folder {folder} does not exist")
    entries = []
    for path in sorted(folder.glob("[!.]*.y*ml")):
        document = read_yaml(path)
        # Input files, cores and studies may share a user's folder.
        if isinstance(document, dict) and document.keys() & {"scheme", "operations", "parameters"}:
            entries += _description_entries(path, document)
    if not entries:
        raise UsageError(f"the kernel folder {folder} has no description: a .yaml file with the key 'scheme'")
    return entries


def _description_entries(path: Path, document: dict[Any, Any]) -> list[_Entry]:
    check_format(document, str(path), FORMAT)
    shared = {key: value for key, value in document.items() if key not in ("format", "parameters")}
    parameters = document.get("parameters") or {"": {}}
    if not isinstance(parameters, dict) or len(parameters) > MAX_PARAMETERS:
        raise UsageError(f"{path}: parameters: expected a section of up to {MAX_PARAMETERS} 'NAME: {{keys}}' lines")
    entries = []
    for parameter, own in parameters.items():
        own = {} if own is None else own
        if not isinstance(own, dict) or not re.fullmatch(r"[a-z0-9-]{0,63}", str(parameter)):
            raise UsageError(f"{path}: parameters.{parameter}: expected a name of a-z, 0-9 and -, with a section")
        # A list or section that is left empty takes nothing away.
        keys = shared | {key: value for key, value in own.items() if value is not None or key not in _COLLECTIONS}
        for key in _MERGED_KEYS:
            if isinstance(shared.get(key), dict) and isinstance(own.get(key), dict):
                keys[key] = shared[key] | own[key]
        if "scheme" not in keys:
            raise UsageError(f"{path}: missing 'scheme'")
        entries.append(_Entry(path, str(parameter), keys))
    return entries


def _kernel(entry: _Entry) -> Kernel:
    where = f"{entry.description}: kernel {entry.name}"
    keys = conform(entry.keys, "kernel.json", where)
    operations = keys["operations"][1:] if keys["operations"][0] == "setup" else keys["operations"]
    for operation in operations:
        if operation in _RESERVED_OPERATIONS:
            raise UsageError(f"{where}: operations: '{operation}' is a name that the driver uses itself")
    if keys["generator"] and not (GENERATORS / f"{keys['generator']}.py").is_file():
        raise UsageError(f"{where}: generator: there is no '{keys['generator']}' in {GENERATORS}")

    def locate(key: str, names: list[str], fallbacks: tuple[Path, ...]) -> tuple[Path, ...]:
        return tuple(_locate(name, (entry.description.parent, *fallbacks), f"{where}: {key}") for name in names)

    source = keys.get("source", entry.description.with_suffix(".c").name)
    return Kernel(
        name=entry.name,
        scheme=keys["scheme"],
        parameter=entry.parameter,
        summary=keys["summary"],
        purpose=keys["purpose"],
        security_bits=keys["security_bits"],
        broken=keys["broken"],
        opt_in=keys["opt_in"],
        instructions=keys["instructions"],
        operations=("setup", *operations),
        message_bytes=keys["message_bytes"],
        output_bytes=keys["sizes"]["output"],
        public_key_bytes=keys["sizes"]["public_key"],
        private_key_bytes=keys["sizes"]["private_key"],
        description=entry.description,
        sources=locate("source", [source], _SOURCE_FOLDERS) + locate("sources", keys["sources"], _SOURCE_FOLDERS),
        uses_library=keys["uses_library"],
        defines=tuple(keys["defines"].items()),
        inputs=locate("inputs", keys["inputs"], _INPUT_FOLDERS),
        generator=keys["generator"],
    )


def _locate(name: str, folders: tuple[Path, ...], where: str) -> Path:
    for folder in folders:
        try:
            if (folder / name).is_file():
                return (folder / name).resolve()
        except OSError as error:
            raise UsageError(f"{where}: cannot read '{name}': {error.strerror}") from None
    raise UsageError(f"{where}: there is no file '{name}' in {' or '.join(map(str, dict.fromkeys(folders)))}")
