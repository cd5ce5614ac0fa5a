import copy
import random

import fastjsonschema
import pytest

from armcycles.base.paths import SCHEMAS
from armcycles.base.schemas import load_schema, rules_for
from armcycles.model.core import load_core


def is_valid(values, schema):
    try:
        fastjsonschema.compile(schema, use_default=False, detailed_exceptions=False)(values)
    except fastjsonschema.JsonSchemaValueException:
        return False
    return True


def places_in(section):
    for key, value in section.items():
        yield section, key
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, dict):
                yield from places_in(part)


@pytest.mark.parametrize("core", ["sa1core", "cortex-m7", "cortex-a7", "cc2650"])
def test_the_rules_for_one_document_give_it_the_verdict_of_the_whole_schema(core):
    schema, choose, verdicts = load_schema("core.json"), random.Random(core).choice, set()
    for change in ["none", "drop", "drop", "drop", -1, -1, "text", None, None, {"unknown": 1}, [], True]:
        values = copy.deepcopy(dict(load_core(core).values))
        section, key = choose(list(places_in(values)))
        if change == "drop":
            del section[key]
        elif change != "none":
            section[key] = change
        verdicts.add(verdict := is_valid(values, schema))
        assert is_valid(values, rules_for(values, schema)) == verdict
    assert verdicts == {True, False}


@pytest.mark.parametrize("name", sorted(path.name for path in SCHEMAS.glob("*.json")))
def test_a_default_needs_no_check(name):
    schema = load_schema(name)
    rules = [section for section, key in places_in(schema) if key == "default"]
    assert [rule for rule in rules if not is_valid(rule["default"], rule)] == []
