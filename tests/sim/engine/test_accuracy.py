"""`sa1core-simplescalar` counts what the real sim-outorder counts."""

import pytest

from tests.sim.engine.recorded_counts import CORE, COUNTS, counts_of, read_rows, settings_of, source_of
from tests.support.engine import ask, assemble_arm
from tests.support.programs import LARGE_PAGES

# sim-outorder executes the wrong path, and on this narrow pipeline we do not.
# With random replacement, as in the last, one access out of turn
# changes every later victim.
KNOWN_DIFFERENCES = {
    "random-4": {"cycles": 30, "dtlb_misses": 2, "il1_accesses": 12, "dl1_accesses": 4, "dl1_misses": 1},
    "random-9": {
        "cycles": 80,
        "dtlb_misses": 2,
        "dl1_accesses": 2,
        "dl1_misses": 4,
        "dl1_replacements": 4,
        "dl1_writebacks": 4,
    },
    "random-13": {
        "micro_operations": -2,
        "cycles": -2361,
        "dtlb_misses": -2,
        "il1_accesses": 8,
        "dl1_misses": -30,
        "dl1_replacements": -30,
        "dl1_writebacks": -28,
    },
}


def differences(ours, row):
    """Ours less sim-outorder's. It counts a system call once for each cycle that it waits."""
    theirs = counts_of(row)
    assert 0 < theirs.pop("instructions") - ours["instructions"] <= 4
    if "micro_operations" in theirs:
        theirs["micro_operations"] += 1  # it ends before it has counted the last system call
    return {name: ours[name] - count for name, count in theirs.items() if ours[name] != count}


@pytest.mark.parametrize("row", read_rows(COUNTS), ids=lambda row: f"{row['program']}-{row['settings_seed']}")
def test_our_own_programs(assemble, row):
    ours = ask(assemble(source_of(row["program"])), core=CORE, settings=settings_of(row["settings_seed"])).whole
    assert differences(ours, row) == KNOWN_DIFFERENCES.get(row["program"], {})


def test_padding_before_the_first_section_is_no_memory_to_a_stray_load(tmp_path):
    row = next(row for row in read_rows(COUNTS) if row["program"] == "random-1")
    elf = assemble_arm(source_of("random-1"), tmp_path, LARGE_PAGES)
    assert differences(ask(elf, core=CORE, settings=settings_of(row["settings_seed"])).whole, row) == {}


def test_the_comparison_notices_a_missing_oddity(assemble):
    row = next(row for row in read_rows(COUNTS) if row["program"] == "skips")
    ours = ask(assemble(source_of("skips")), core=CORE, settings={"pipeline.builtin.stray_accesses": False}).whole
    assert {"cycles", "dl1_misses"} <= differences(ours, row).keys()


def test_the_public_reference_programs(shared):
    rows = read_rows(shared / "reference" / "sim-outorder.csv")
    assert rows
    for row in rows:
        settings = dict(word.split("=") for word in row["settings"].split())
        ours = ask(shared / "reference" / "elf" / f"{row['program']}.elf", core=CORE, settings=settings).whole
        assert differences(ours, row) == {}, (row["program"], row["settings"])
