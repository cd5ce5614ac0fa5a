"""Core files: finding them, resolving `extends` and `--set`, and refusing impossible hardware."""

import copy
import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from armcycles.base.errors import UsageError, suggestion
from armcycles.base.files import read_yaml, user_path
from armcycles.base.names import as_known
from armcycles.base.paths import CORES
from armcycles.base.plain_yaml import parse_scalar
from armcycles.base.schemas import check_format, conform, load_schema, properties_of
from armcycles.base.units import format_size

DEFAULT_CORE = "sa1core"
FORMAT = 1
MAX_EXTENDS = 16
MAX_CACHE_LINES = 1 << 20
CACHES = ("il1", "dl1", "l2")
TLBS = ("itlb", "dtlb")
_OWN = Path("cores")
_SCHEMA = "core.json"
_SUFFIXES = (".yaml", ".yml")


@dataclass(frozen=True)
class Core:
    name: str
    values: dict[str, Any]
    """Every setting, resolved: parents merged, defaults filled in, sizes in bytes."""
    settings: str = ""
    """What was changed from the file, as `PATH=VALUE` words in one canonical spelling."""

    @property
    def hardware(self) -> dict[str, Any]:
        return {key: value for key, value in self.values.items() if key not in ("description", "format")}

    @property
    def sha256(self) -> str:
        """Identifies the hardware: comments, spelling, names and the description do not change it."""
        return hashlib.sha256(json.dumps(self.hardware, sort_keys=True).encode()).hexdigest()

    @property
    def architecture(self) -> str:
        return str(self.values["architecture"])

    @property
    def is_microcontroller(self) -> bool:
        return self.architecture.endswith("-m")

    @property
    def cflags(self) -> str:
        return str(self.values["cflags"])

    @property
    def simulators(self) -> list[str]:
        """The simulators that the core has a pipeline section for."""
        return list(self.values["pipeline"])


def core_names() -> list[str]:
    """The shipped cores, and those in cores/ of the current folder."""
    return sorted({path.stem for folder in (_OWN, CORES) for path in folder.glob("*.yaml")})


def load_core(name_or_path: str | Path, settings: Mapping[str, object] | None = None) -> Core:
    """A shipped core, a core file or a sim-outorder .cfg file, with `settings` (path to value) applied."""
    path = find_core(name_or_path)
    source = str(name_or_path)
    core = core_from_document(path.stem, _read_with_parents(path, ()), source)
    return with_settings(core, settings or {})


def core_from_document(name: str, document: dict[str, Any], source: str) -> Core:
    """Check the content of a core file that extends no other. `source` names it in errors."""
    values = conform(document, _SCHEMA, source)
    values["pipeline"] = {simulator: section for simulator, section in values["pipeline"].items() if section}
    try:
        _check_hardware(values)
    except ValueError as error:
        raise UsageError(f"{source}: {error}") from None
    return Core(name, values)


def with_settings(core: Core, settings: Mapping[str, object]) -> Core:
    """A core as its file describes it, with some values replaced."""
    if not settings:
        return core
    source = f"{core.name} with " + " ".join(f"{path}={value}" for path, value in settings.items())
    document = copy.deepcopy(core.values)
    for path, value in settings.items():
        _assign(document, path, value, source)
    values = core_from_document(core.name, document, source).values
    given_board = settings.get("board")
    if not ("board.current_ma" in settings or (isinstance(given_board, dict) and "current_ma" in given_board)):
        _drop_current_of_another_clock(values, core.values)
    words = [f"{path}={_spelling(values, path)}" for path in sorted(settings)]
    return Core(core.name, values, " ".join(words))


def split_settings(text: str) -> dict[str, str]:
    """The words of `Core.settings`, by path."""
    settings: dict[str, str] = {}
    decoder = json.JSONDecoder()
    while text:
        path, _, text = text.partition("=")
        if text.startswith(('"', "[", "{")):
            value, end = decoder.raw_decode(text)
            settings[path], text = value if isinstance(value, str) else text[:end], text[end + 1 :]
        else:
            settings[path], _, text = text.partition(" ")
    return settings


def flattened(section: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    """Each setting that is not null, by its path, as a message shows it."""
    settings: dict[str, str] = {}
    for key, value in section.items():
        if isinstance(value, dict):
            settings |= flattened(value, f"{prefix}{key}.")
        elif key in ("size", "page") and isinstance(value, int):
            settings[prefix + key] = format_size(value)
        elif value is not None:
            settings[prefix + key] = value if isinstance(value, str) else json.dumps(value)
    return settings


def _drop_current_of_another_clock(values: dict[str, Any], before: Mapping[str, Any]) -> None:
    """A chip's current depends on its clock, and the board's figure is for one."""
    clocks = [parse_scalar(str(each.get("clock_mhz")).strip()) for each in (values, before)]
    if clocks[0] != clocks[1] and isinstance(values.get("board"), dict):
        values["board"] = {key: value for key, value in values["board"].items() if key != "current_ma"}


def require_effect(core: Core, simulators: Collection[str]) -> None:
    """Refuse a change to the pipeline of a simulator that will not run, unless one that will has it too."""
    paths = [path.split(".", 2) for path in split_settings(core.settings)]
    changed = [(path[1], path[2]) for path in paths if path[0] == "pipeline" and len(path) == 3]
    for owner, key in changed:
        if not any((simulator, key) in changed for simulator in simulators):
            raise UsageError(
                f"pipeline.{owner}.{key} would change nothing on {' or '.join(simulators)}: "
                "each simulator reads its own section under pipeline"
            )


def find_core(name_or_path: str | Path, beside: Path | None = None) -> Path:
    """The file of a core. The user's cores come before the shipped ones.

    They are near the file `beside` that names the core, or else in cores/ of the current folder, as `init` lays it out.
    """
    text = str(name_or_path)
    if "/" in text or text.lower().endswith((*_SUFFIXES, ".cfg")):
        path = user_path(text)
        path = beside.parent / path if beside else path
        if not path.exists():
            raise UsageError(f"no core file {path}" + (f", which {beside} names" if beside else ""))
        return path
    folders = _neighbourhood(beside) if beside else [_OWN]
    name = as_known(text, {path.stem for folder in [*folders, CORES] for path in folder.glob("*.y*ml")})
    for folder in [*folders, CORES]:
        for path in (folder / (name + suffix) for suffix in _SUFFIXES):
            if path.is_file() and not (beside and path.samefile(beside)):
                return path
    where = f"{beside}: " if beside else ""
    raise UsageError(
        f"{where}unknown core '{text}' (a file of your own needs its path); {suggestion(text, core_names())}"
    )


def _neighbourhood(file: Path) -> list[Path]:
    folder = file.absolute().parent
    return [folder.parent / "cores"] if folder.name == "studies" else [folder, folder / "cores"]


def _read_with_parents(path: Path, children: tuple[Path, ...]) -> dict[str, Any]:
    if any(path.samefile(child) for child in children):
        raise UsageError(f"{children[0]}: 'extends' goes in a circle: {' -> '.join(map(str, (*children, path)))}")
    if len(children) > MAX_EXTENDS:
        raise UsageError(f"{children[0]}: 'extends' goes deeper than the limit of {MAX_EXTENDS} files")
    document = _read_document(path)
    parent = document.pop("extends", None)
    if parent is None:
        return document
    if not isinstance(parent, str):
        raise UsageError(f"{path}: extends: expected the name or path of one core")
    inherited = _read_with_parents(find_core(parent, beside=path), (*children, path))
    merged = _merge(inherited, document)
    if not (isinstance(document.get("board"), dict) and "current_ma" in document["board"]):
        _drop_current_of_another_clock(merged, inherited)
    return merged


def _read_document(path: Path) -> dict[str, Any]:
    if path.suffix.lower() == ".cfg":
        from armcycles.model.cfg_file import read_cfg

        return dict(read_cfg(path))
    document = read_yaml(path, omit_empty=True)
    check_format(document, str(path), FORMAT)
    return dict(document)


def _merge(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    if child.get("model", parent.get("model")) != parent.get("model"):
        return child  # another pipeline model has other keys
    merged = dict(parent)
    for key, value in child.items():
        both_sections = isinstance(value, dict) and isinstance(parent.get(key), dict)
        merged[key] = _merge(parent[key], value) if both_sections else value
    return merged


def _assign(document: dict[str, Any], path: str, value: object, source: str) -> None:
    if path in ("extends", "format"):
        raise UsageError(f"{source}: '{path}' can be given only in a core file")
    *sections, last = path.split(".")
    for key in sections:
        if document.get(key) is None:
            document[key] = {}
        document = document[key]
        if not isinstance(document, dict):
            raise UsageError(f"{source}: '{key}' is a single value and has no keys under it")
    document[last] = value


def _spelling(values: dict[str, Any], path: str) -> str:
    value: Any = values
    schema = load_schema(_SCHEMA)
    for key in path.split("."):
        if not isinstance(value, dict):
            return "null"
        schema = properties_of(schema, value).get(key, {})
        value = value.get(key)
    if schema.get("unit") == "bytes" and isinstance(value, int):
        return format_size(value)
    return (
        value if isinstance(value, str) and not set(value) & set(' "[{') else json.dumps(value, separators=(",", ":"))
    )


def _check_hardware(values: dict[str, Any]) -> None:
    if not values["pipeline"]:
        raise ValueError("pipeline: needs a section for at least one simulator")
    for name in CACHES:
        if values[name]:
            _check_cache(name, values[name])
    for name in TLBS:
        if values[name]:
            _check_tlb(name, values[name])
    for name in ("il1", "dl1"):
        if values["l2"] and values[name] and values[name]["line"] > values["l2"]["line"]:
            raise ValueError(
                f"l2.line: {values['l2']['line']} bytes cannot hold a line of {name} ({values[name]['line']})"
            )
    _require_power_of_two("memory.bus_width", values["memory"]["bus_width"])
    _require_power_of_two("predictor.entries", values["predictor"]["entries"])
    _require_power_of_two("predictor.btb_sets", values["predictor"]["btb_sets"])


def _check_cache(name: str, cache: dict[str, Any]) -> None:
    size, ways, line = cache["size"], cache["ways"], cache["line"]
    _require_power_of_two(f"{name}.line", line)
    if size // line > MAX_CACHE_LINES:
        raise ValueError(f"{name}: {size // line} lines are more than the limit of {MAX_CACHE_LINES}")
    sets, remainder = divmod(size, ways * line)
    if remainder or not _is_power_of_two(sets):
        smaller = ways * line << max(sets.bit_length() - 1, 0)
        raise ValueError(
            f"{name}: no cache of size {format_size(size)} has {ways} ways of {line}-byte lines: size / (ways * line) "
            f"must be a power of two, as with size {format_size(smaller)} or {format_size(2 * smaller)}"
        )


def _check_tlb(name: str, tlb: dict[str, Any]) -> None:
    _require_power_of_two(f"{name}.page", tlb["page"])
    sets, remainder = divmod(tlb["entries"], tlb["ways"])
    if remainder or not _is_power_of_two(sets):
        raise ValueError(f"{name}: entries / ways must be a power of two, found {tlb['entries']} / {tlb['ways']}")


def _is_power_of_two(number: int) -> bool:
    return number.bit_count() == 1


def _require_power_of_two(path: str, number: int) -> None:
    if not _is_power_of_two(number):
        raise ValueError(f"{path}: must be a power of two, found {number}")
