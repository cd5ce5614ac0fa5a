"""A shared setting reaches gem5 exactly, or is refused by name."""

import pytest

from armcycles.base.errors import UsageError
from armcycles.model.core import core_names, load_core
from armcycles.sim.gem5.machine import translate

CORTEX_A = [name for name in core_names() if name.startswith("cortex-a")]


def test_caches_are_translated_exactly():
    machine = translate(load_core("sa1core", {"dl1.size": "6KiB", "dl1.ways": 3, "dl1.replacement": "lru"}))
    shapes = [
        (cache["parameters"]["size"], cache["parameters"]["assoc"], cache["policy"])
        for cache in (machine["il1"], machine["dl1"])
    ]
    assert shapes == [("16384B", 32, "FIFORP"), ("6144B", 3, "LRURP")]
    assert (machine["line"], machine["l2"]) == (16, None)


def test_the_clock_moves_no_parameter():
    assert translate(load_core("cortex-a53", {"clock_mhz": 333})) == translate(load_core("cortex-a53"))


@pytest.mark.parametrize("name", CORTEX_A)
def test_a_cortex_a_runs_on_gem5_only_with_code_built_for_it(name):
    core = load_core(name)
    assert list(core.simulators) == ["gem5"]
    assert f"-mcpu={name}" in core.values["cflags"]
    assert translate(core)["model"] == ("minor" if name in ("cortex-a7", "cortex-a53") else "o3")


@pytest.mark.parametrize("name", ["sa1core", *CORTEX_A])
def test_every_core_declares_what_gem5_approximates(name):
    assert load_core(name).values["pipeline"]["gem5"]["approximates"]


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("sa1core", {"il1.line": 32}, "il1.line is 32 and dl1.line is 16"),
        ("sa1core", {"il1.line": 8, "dl1.line": 8}, "dl1.line is 8"),
        ("sa1core", {"dl1": None}, "dl1 is null"),
        ("sa1core", {"dtlb.miss_latency": 10}, "dtlb.miss_latency is 10"),
        ("sa1core", {"predictor.kind": "bimodal"}, "predictor.kind is bimodal"),
        ("cortex-a7", {"l2.latency": 2}, "l2.latency"),
        ("cortex-a7", {"memory.first_latency": 1}, "memory.first_latency"),
        ("cortex-a7", {"pipeline.gem5.mispredict_penalty": 8}, "needs at least 9"),
        ("cortex-a15", {"pipeline.gem5.multiply_interval": 3}, "must divide"),
        ("cortex-a15", {"pipeline.gem5.predictor.entries": 1000}, "power of two"),
        ("cortex-m4", {}, "no pipeline.gem5 section"),
    ],
)
def test_what_gem5_cannot_take_is_named(name, settings, message):
    with pytest.raises(UsageError, match=message):
        translate(load_core(name, settings))
