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
from armcycles.model.code import Code, code_fields, locate, source_files
from armcycles.model.kernel_inputs import GENERATORS, count_secrets

FORMAT = 1
SCHEMES = KERNELS / "schemes"
MAX_PARAMETERS = 1000

_SOURCE_FOLDERS = (SCHEMES, KERNELS / "common")
_INPUT_FOLDERS = (KERNELS / "inputs",)
_RESERVED_OPERATIONS = ("setup", "load", "check", "output", "program")
_MERGED_KEYS = ("defines", "sizes", "architectures")
_COLLECTIONS = (*_MERGED_KEYS, "operations", "sources", "exclude", "includes", "inputs", "published")

Folders = Iterable[str | Path]


@dataclass(frozen=True, kw_only=True)
class Scheme:
    """What `compare` needs to know of a kernel or a program. configs/schemas/kernel.json says what each field means."""

    name: str
    purpose: str = "other"
    security_bits: int | None = None
    broken: bool = False
    grade: str | None = None
    hash: str | None = None
    message_bytes: int = 44
    output_bytes: int | None = None
    public_key_bytes: int | None = None
    private_key_bytes: int | None = None


@dataclass(frozen=True, kw_only=True)
class Kernel(Code, Scheme):
    scheme: str
    parameter: str
    implementation: str = ""
    summary: str = ""
    opt_in: bool = False
    instructions: int | None = None
    operations: tuple[str, ...]
    """In the order of their rows: `setup` first, and no `program`."""
    description: Path
    uses_library: bool
    inputs: tuple[Path, ...] = ()
    generator: str | None = None
    published: tuple[str, ...] = ()
    path: Path | None = None
    """The file or folder that it was named by, if not by its name."""
    has_nist_api: bool = False
    """Then only its build tells its sizes."""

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
        parts = (self.keys["scheme"], self.parameter, self.keys.get("implementation"))
        return str(self.keys.get("name") or "-".join(str(part) for part in parts if part))


def kernel_names(folders: Folders = ()) -> list[str]:
    """Every kernel's name, with numbers in their natural order."""
    return sorted(_entries(folders), key=_natural_order)


def all_kernels(folders: Folders = ()) -> list[Kernel]:
    entries = _entries(folders)
    return [_kernel(entries[name]) for name in sorted(entries, key=_natural_order)]


def find_kernel(name: str, folders: Folders = ()) -> Kernel:
    # Most are described in a file that begins as their names do, and reading all the others takes a while.
    first_word = name.partition("-")[0]
    likely = () if folders else (path for path in _builtin_descriptions() if path.name.startswith(first_word))
    if entry := next((entry for path in likely for entry in _builtin_entries(path) if entry.name == name), None):
        return _kernel(entry)
    entries = _entries(folders)
    if (name := as_known(name, entries)) not in entries:
        raise UsageError(f"unknown kernel '{name}'; {suggestion(name, sorted(entries, key=_natural_order))}")
    return _kernel(entries[name])


def describes_kernels(document: Any) -> bool:
    return isinstance(document, dict) and bool(document.keys() & {"scheme", "operations", "parameters"})


def described_kernels(path: Path, document: dict[Any, Any]) -> list[Kernel]:
    return [_kernel(entry) for entry in _description_entries(path, document)]


def scheme_fields(keys: dict[str, Any]) -> dict[str, Any]:
    """The fields of `Scheme` but for its name, from a description's checked keys."""
    sizes = {f"{name}_bytes": size for name, size in keys["sizes"].items()}
    plain = ("purpose", "security_bits", "broken", "grade", "hash", "message_bytes")
    return sizes | {name: keys[name] for name in plain}


def _natural_order(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name)


def _entries(folders: Folders) -> dict[str, _Entry]:
    found = [entry for path in _builtin_descriptions() for entry in _builtin_entries(path)]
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
def _builtin_descriptions() -> list[Path]:
    return _descriptions(SCHEMES)


@functools.cache
def _builtin_entries(path: Path) -> list[_Entry]:
    return _description_entries(path, read_yaml(path))


def _descriptions(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.y*ml"))


def _folder_entries(folder: Path) -> list[_Entry]:
    if not folder.is_dir():
        raise UsageError(f"the kernel folder {folder} does not exist")
    entries = []
    for path in _descriptions(folder):
        document = read_yaml(path)
        # Input files, cores and studies may share a user's folder.
        if describes_kernels(document):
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
    folders = (entry.description.parent, *_SOURCE_FOLDERS)
    code = code_fields(keys, folders, where)
    source = keys.get("source", entry.description.with_suffix(".c").name)
    code["sources"] = source_files([source], folders, f"{where}: source") + code["sources"]
    input_folders = (entry.description.parent, *_INPUT_FOLDERS)
    return Kernel(
        **code,
        **scheme_fields(keys),
        **{name: keys[name] for name in ("scheme", "summary", "opt_in", "instructions", "uses_library", "generator")},
        name=entry.name,
        parameter=entry.parameter,
        implementation=keys["implementation"],
        operations=("setup", *operations),
        description=entry.description,
        published=tuple(keys["published"]),
        inputs=tuple(locate(name, input_folders, f"{where}: inputs").resolve() for name in keys["inputs"]),
    )
