"""`sa1core-simplescalar` counts what the real sim-outorder counts."""

import csv

import pytest

from tests.sim.engine.recorded_counts import CORE, COUNTS, settings_of, source_of
from tests.support.engine import ask, far_apart


def read_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def counts_of(row):
    return {name: int(count) for name, count in list(row.items())[2:] if count}


@pytest.mark.parametrize("row", read_rows(COUNTS), ids=lambda row: f"{row['program']}-{row['settings_seed']}")
def test_our_own_programs(assemble, row):
    ours = ask(assemble(source_of(row["program"])), core=CORE, settings=settings_of(row["settings_seed"])).whole
    # With random replacement, one access out of turn changes every later victim. Here that shows in a counter.
    drifts = {"dl1_writebacks"} if row["program"] == "random-13" else set()
    assert set(far_apart(ours, counts_of(row))) <= drifts


def test_the_comparison_notices_a_missing_oddity(assemble):
    row = next(row for row in read_rows(COUNTS) if row["program"] == "skips")
    ours = ask(assemble(source_of("skips")), core=CORE, settings={"pipeline.builtin.stray_accesses": False}).whole
    assert {"cycles", "dl1_misses"} <= set(far_apart(ours, counts_of(row)))


def test_the_public_reference_programs(shared):
    rows = read_rows(shared / "reference" / "sim-outorder.csv")
    assert rows
    for row in rows:
        settings = dict(word.split("=") for word in row["settings"].split())
        ours = ask(shared / "reference" / "elf" / f"{row['program']}.elf", core=CORE, settings=settings).whole
        assert far_apart(ours, counts_of(row)) == {}, (row["program"], row["settings"])
