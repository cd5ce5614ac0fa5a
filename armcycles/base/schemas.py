"""Checks users' files against the JSON schemas in configs/schemas/.

Beyond JSON Schema draft 7, a property may have a `unit`; with `"unit": "bytes"` it takes sizes such as 16KiB.
`$ref` names another schema file, or `#/definitions/NAME` in the same one. Variants of a section are written as
`allOf: [{if: {properties: {KEY: {const: VALUE}}}, then: SCHEMA}]`; a later one may change a key's default.
A section with `properties` takes no other key unless it has `additionalProperties`.
"""

import copy
import functools
import json
import re
from collections.abc import Callable
from typing import Any

import fastjsonschema

from armcycles.base.errors import UsageError, suggestion
from armcycles.base.paths import SCHEMAS
from armcycles.base.plain_yaml import parse_scalar
from armcycles.base.units import format_size, parse_size

Schema = dict[str, Any]

_TYPE_WORDS = {
    "integer": "a whole number",
    "number": "a number",
    "string": "text",
    "boolean": "true or false",
    "object": "a section of keys",
    "array": "a list",
    "null": "null",
}
_BOUND_WORDS = {"minimum": "at least", "maximum": "at most", "exclusiveMinimum": "more than"}
_SWITCH_WORDS = {"yes": True, "on": True, "no": False, "off": False}
_used_schemas: set[str] = set()


@functools.cache
def load_schema(file_name: str) -> Schema:
    """A schema with every `$ref` replaced by what it names."""
    document = json.loads((SCHEMAS / file_name).read_text())
    schema: Schema = _inline(document, document)
    return schema


def _inline(node: Any, document: Schema) -> Any:
    if isinstance(node, list):
        return [_inline(item, document) for item in node]
    if not isinstance(node, dict):
        return node
    own = {key: _inline(value, document) for key, value in node.items() if key not in ("$ref", "definitions")}
    if "const" in own:
        own["enum"] = [own.pop("const")]  # fastjsonschema compiles `const` only with detailed exceptions
    reference = node.get("$ref")
    if reference is None:
        return own
    if reference.startswith("#/definitions/"):
        return {**_inline(document["definitions"][reference.rpartition("/")[2]], document), **own}
    return {**load_schema(reference), **own}


def types_of(schema: Schema) -> list[str]:
    declared = schema.get("type", [])
    return [declared] if isinstance(declared, str) else list(declared)


def properties_of(schema: Schema, section: dict[str, Any]) -> dict[str, Schema]:
    """The keys that this section may have, which depend on the variant that it selects."""
    properties = dict(schema.get("properties", {}))
    for variant in schema.get("allOf", []):
        conditions = variant.get("if", {}).get("properties", {})
        if all(section.get(key) in rule["enum"] for key, rule in conditions.items()):
            for key, rule in properties_of(variant.get("then", variant), section).items():
                properties[key] = properties.get(key, {}) | rule
    return properties


def check_format(document: Any, source: str, newest: int) -> None:
    """Refuse a file that is no mapping, or that a later release wrote. A file with no `format` is format 1."""
    if not isinstance(document, dict):
        found = "is empty" if document is None else "does not hold 'key: value' lines"
        raise UsageError(f"{source}: the file {found}")
    version = document.get("format", 1)
    if isinstance(version, int | float) and version > newest:
        raise UsageError(f"{source}: format {version} is newer than this armcycles reads ({newest}); upgrade armcycles")


def conform(document: Any, schema_name: str, source: str) -> dict[str, Any]:
    """A checked copy of `document`, with sizes as bytes and defaults filled in."""
    try:
        values: dict[str, Any] = _normalise(document, load_schema(schema_name), "")
        _validate(values, schema_name)
    except fastjsonschema.JsonSchemaValueException as error:
        raise UsageError(f"{source}: {_explain(error)}") from None
    except ValueError as error:
        raise UsageError(f"{source}: {error}") from None
    return values


def _validate(values: Any, schema_name: str) -> None:
    """Compiling a validator is a good part of a short run, and takes three times as long if it can say what is wrong.

    So only bad files pay for that, and a schema's first document, mostly its only one, just for rules it may break.
    """
    try:
        if schema_name in _used_schemas:
            _validator(schema_name, detailed=False)(values)
        else:
            _used_schemas.add(schema_name)
            _compiled(rules_for(values, load_schema(schema_name)), detailed=False)(values)
    except fastjsonschema.JsonSchemaValueException:
        _validator(schema_name, detailed=True)(values)


def rules_for(value: Any, schema: Schema) -> Schema:
    """The schema without the rules that cannot fail on this value. It gives that value the same verdict."""
    if "default" in schema and repr(value) == repr(schema["default"]):  # == would take True for 1
        return {}
    section, rules = value if isinstance(value, dict) else {}, dict(schema)
    if "properties" in schema:
        # fastjsonschema refuses a schema that requires a key and does not allow it.
        required = dict.fromkeys(schema["properties"].keys() & schema.get("required", ()), True)
        present = schema["properties"].keys() & section.keys()
        rules["properties"] = required | {key: rules_for(section[key], schema["properties"][key]) for key in present}
    if "allOf" in schema:
        rules["allOf"] = [rules_for(value, variant) for variant in schema["allOf"] if _may_select(section, variant)]
    if "then" in schema:
        rules["then"] = rules_for(value, schema["then"])
    return rules


def _may_select(section: dict[str, Any], variant: Schema) -> bool:
    conditions = variant.get("if", {}).get("properties", {})
    return all(section[key] in rule["enum"] for key, rule in conditions.items() if key in section)


@functools.cache
def _validator(schema_name: str, detailed: bool) -> Callable[[Any], Any]:
    return _compiled(load_schema(schema_name), detailed)


def _compiled(schema: Schema, detailed: bool) -> Callable[[Any], Any]:
    validator: Callable[[Any], Any] = fastjsonschema.compile(schema, use_default=False, detailed_exceptions=detailed)
    return validator


def _normalise(value: Any, schema: Schema, path: str) -> Any:
    types = types_of(schema)
    if isinstance(value, dict):
        return _normalise_section(value, schema, path) if "object" in types else value
    if "array" in types and (isinstance(value, list) or types == ["array"]):
        if value is None and "default" in schema:
            return copy.deepcopy(schema["default"])
        items = value if isinstance(value, list) else [value]
        return [_normalise(item, schema.get("items", {}), f"{path}[{index}]") for index, item in enumerate(items)]
    try:
        return _normalise_scalar(value, schema)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _normalise_scalar(value: Any, schema: Schema) -> Any:
    types = types_of(schema)
    if isinstance(value, str) and types and "string" not in types:
        value = parse_scalar(value.strip())
    if isinstance(value, str):
        if schema.get("unit") == "bytes":
            return parse_size(value)
        if "boolean" in types:
            return _SWITCH_WORDS.get(value.lower(), value)
        if value.strip().lower() in schema.get("enum", []):
            return value.strip().lower()
    if isinstance(value, float) and value.is_integer():
        return int(value)  # so that 206 and 206.0 are the same core
    if value is None and types == ["string"] and schema.get("default") == "":
        return ""
    return value


def _normalise_section(section: dict[Any, Any], schema: Schema, path: str) -> dict[str, Any]:
    prefix = f"{path}." if path else ""
    shared = schema.get("properties", {})
    selectors = {
        key: _normalise(section.get(key, rule.get("default")), rule, prefix + key)
        for key, rule in shared.items()
        if "enum" in rule
    }
    for key, chosen in selectors.items():
        if key in section and chosen not in shared[key]["enum"]:
            raise ValueError(f"{prefix}{key}: {_not_one_of(chosen, shared[key]['enum'])}")
    properties = properties_of(schema, selectors)
    others = schema.get("additionalProperties", not properties)
    values = {}
    for key, rule in properties.items():
        if key in section or "default" in rule:
            values[key] = _normalise(section.get(key, copy.deepcopy(rule.get("default"))), rule, prefix + key)
    for key in section:
        if key in properties:
            continue
        if others is False:
            raise ValueError(f"unknown key '{prefix}{key}'; {suggestion(str(key), properties)}")
        values[str(key)] = _normalise(section[key], {} if others is True else others, f"{prefix}{key}")
    return values


def _not_one_of(value: Any, choices: list[Any]) -> str:
    return f"{_shown(value)} is not one of {', '.join(str(choice) for choice in choices if choice is not None)}"


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 60 else text[:57] + "..."


def _explain(error: Any) -> str:
    path = re.sub(r"^data\.?", "", error.name)
    rule, wanted = error.rule, error.rule_definition
    if rule == "required":
        missing = [f"'{path}.{key}'" if path else f"'{key}'" for key in wanted if key not in error.value]
        return f"missing {', '.join(missing)}"
    if rule == "type":
        expected = " or ".join(_TYPE_WORDS[name] for name in types_of(error.definition))
        return f"{path}: expected {expected}, found {_shown(error.value)}"
    if rule in ("minItems", "minLength") and wanted == 1:
        return f"{path}: must not be empty"
    if rule == "enum":
        return f"{path}: {_not_one_of(error.value, wanted)}"
    if rule in _BOUND_WORDS:
        spell = format_size if error.definition.get("unit") == "bytes" else str
        return f"{path}: must be {_BOUND_WORDS[rule]} {spell(wanted)}, found {spell(error.value)}"
    return f"{path}: {error.message.removeprefix(error.name).strip()}"
