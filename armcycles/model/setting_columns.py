"""A column for each setting that was changed, named by its path and typed as the core's schema says."""

import functools
from collections.abc import Iterator
from typing import Any

from armcycles.base.schemas import Schema, load_schema, types_of
from armcycles.model.core import Core, split_settings

_SCALARS = ("integer", "number", "boolean", "string")


def setting_cells(core: Core) -> dict[str, Any]:
    """The resolved values, so that sizes are bytes. A list or a whole section is JSON text, and null is None."""
    cells = {}
    for path, spelling in split_settings(core.settings).items():
        value: Any = core.values
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        cells[path] = spelling if value is not None and setting_type(path) == "string" else value
    return cells


@functools.cache
def setting_type(path: str) -> str | None:
    """integer, number, boolean or string. None if no core has such a setting."""
    rules = [load_schema("core.json")]
    for key in path.split("."):
        rules = [inner for rule in rules for inner in _rules_of(key, rule)]
    if not rules:
        return None
    types = {name for rule in rules for name in types_of(rule)} - {"null"}
    return next((name for name in _SCALARS if types == {name}), "string")


def _rules_of(key: str, section: Schema) -> Iterator[Schema]:
    """In every variant of the section, since a column outlives the core that chose one."""
    if key in section.get("properties", {}):
        yield section["properties"][key]
    elif others := section.get("additionalProperties", not {"properties", "allOf"} & section.keys()):
        yield others if isinstance(others, dict) else {}
    for variant in section.get("allOf", []):
        yield from _rules_of(key, {"properties": {}} | variant.get("then", variant))
