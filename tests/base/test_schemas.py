import copy
import random

import fastjsonschema
import pytest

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
        if isinstance(value, dict):
            yield from places_in(value)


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
