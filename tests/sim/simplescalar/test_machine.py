"""Core files become sim-outorder's options exactly, or are refused by the setting's name."""

import pytest

from armcycles.base.errors import UsageError
from armcycles.model.core import load_core
from armcycles.sim.simplescalar.machine import parts_of, translate

L2 = {"l2.size": "256KiB", "l2.ways": 8, "l2.line": 64, "l2.latency": 9}


def options(**settings):
    return translate(load_core("sa1core", settings))


def test_a_cache_is_given_in_sets_not_bytes():
    settings = {"dl1.size": "8KiB", "dl1.ways": 4, "dl1.line": 32, "dl1.replacement": "lru"}
    assert options(**settings)["-cache:dl1"] == "dl1:64:32:4:l"


def test_one_l2_serves_both_level_1_caches():
    translated = options(**L2)
    assert translated["-cache:dl2"] == "dl2:512:64:8:l"
    assert translated["-cache:dl2lat"] == "9"
    assert translated["-cache:il2"] == "dl2"
    assert parts_of(translated) == {"il1", "dl1", "dl2", "itlb", "dtlb", "bpred_nottaken"}


def test_the_early_branch_is_a_magic_latency():
    assert options()["-fetch:mplat"] == "9999"
    assert options(**{"pipeline.simplescalar.early_branch": "false"})["-fetch:mplat"] == "3"


def test_sa1core_is_the_reference_cfg(shared):
    lines = (shared / "reference" / "sa1core.cfg").read_text().splitlines()
    reference = dict(line.split(" ", 1) for line in lines if line.startswith("-") and "-res:fp" not in line)
    assert {option: options()[option] for option in reference} == reference


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"dl1.size": "12KiB", "dl1.ways": 3}, "dl1.ways is 3"),
        ({"dtlb.entries": 48, "dtlb.ways": 48}, "dtlb.ways is 48"),
        ({"dtlb.miss_latency": 20}, "dtlb.miss_latency is 20"),
        ({"memory.next_latency": 0}, "memory.next_latency"),
        ({"predictor.kind": "bimodal", "predictor.btb_ways": 3}, "predictor.btb_ways"),
        ({"pipeline.simplescalar.store_forwarding": "false"}, "store_forwarding"),
        ({"architecture": "armv4t"}, "architecture"),
        ({**L2, "dl1": "null"}, "dl1 is null"),
        ({"pipeline.simplescalar.options.-redir:sim": "file"}, "cannot hold '-redir:sim'"),
        ({"pipeline.simplescalar.options.-seed": 0}, "-seed 0"),
    ],
)
def test_what_has_no_equal_is_refused_by_name(settings, named):
    with pytest.raises(UsageError, match=named):
        options(**settings)


def test_a_core_with_no_section_is_refused():
    with pytest.raises(UsageError, match="it runs on gem5"):
        translate(load_core("cortex-a53"))
