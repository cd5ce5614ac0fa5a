"""The schemas are the one source of settings and columns, and the types must say the same."""

import itertools
from collections.abc import Sequence
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import pytest

from armcycles.base.schemas import load_schema, properties_of, types_of
from armcycles.model.hardware import CoreSettings
from armcycles.model.row import Row
from armcycles.model.study import Study

JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null", object: "any"}


def facts_of_type(hint, path):
    """One line for each form that a value may take, and for each key that is sure to be there."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return {fact for each in arguments for fact in facts_of_type(each, path)}
    if origin is Literal:
        return {f"{path} = {value}" for value in arguments}
    if origin in (list, Sequence):
        return facts_of_type(arguments[0], f"{path}[]")
    if origin is dict:
        return facts_of_type(arguments[1], f"{path}.*")
    if not is_typeddict(hint):
        return {f"{path}: {JSON_TYPES[hint]}"}
    keys = get_type_hints(hint)
    models = get_args(keys.pop("model", None))
    sections = [f"{path}({model})" for model in models] or [path]
    facts = set(sections)
    for section, (key, each) in itertools.product(sections, keys.items()):
        facts |= facts_of_type(each, f"{section}.{key}")
        facts |= {f"{section}.{key} is there"} if key in hint.__required_keys__ else set()
    return facts


def facts_of_schema(schema, path):
    if "enum" in schema:
        return {f"{path} = {value}" for value in schema["enum"]}
    facts = set()
    for name in types_of(schema) or ["any"]:
        if name == "array":
            facts |= facts_of_schema(schema.get("items", {}), f"{path}[]")
        elif name == "object" and "properties" in schema:
            facts |= facts_of_section(schema, path)
        elif name == "object":
            facts |= facts_of_schema(schema["additionalProperties"], f"{path}.*")
        else:
            facts.add(f"{path}: {name}")
    return facts


def facts_of_section(schema, path):
    facts = set()
    for model in schema["properties"].get("model", {"enum": [None]})["enum"]:
        section = f"{path}({model})" if model else path
        facts.add(section)
        for key, rule in properties_of(schema, {"model": model}).items():
            if key != "model":
                facts |= facts_of_schema(rule, f"{section}.{key}")
                is_there = "default" in rule or key in schema.get("required", ())
                facts |= {f"{section}.{key} is there"} if is_there else set()
    return facts


DROPPED_ON_LOADING = {f".pipeline.{simulator}: null" for simulator in ("builtin", "simplescalar", "gem5")}


@pytest.mark.parametrize(("hint", "schema"), [(CoreSettings, "core.json"), (Study, "study.json"), (Row, "row.json")])
def test_a_type_has_the_keys_and_values_of_its_schema(hint, schema):
    assert facts_of_type(hint, "") == facts_of_schema(load_schema(schema), "") - DROPPED_ON_LOADING
