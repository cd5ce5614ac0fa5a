"""Reading what the real gem5 24.0.0.1 wrote for programs/marked.c, on sa1core (minor) and cortex-a15 (o3)."""

import re

import pytest

from armcycles.sim.external.marks import split_at_marks
from armcycles.sim.external.workspace import SimulatorError
from armcycles.sim.gem5 import output
from armcycles.sim.gem5.machine import CYCLE_PS

NAMES = ["fill", "sum", "", "sum", "a name of thirty-one bytes, too", ""]


@pytest.fixture
def stats(recorded):
    return recorded("gem5-minor.stats")


def totals(stats, is_cortex_a=False):
    return [output.counters_from(dump, CYCLE_PS, is_cortex_a, is_cortex_a) for dump in output.parse_dumps(stats)]


def test_counts_are_picked_by_name(stats):
    reordered = re.sub(r"(?:^[a-z].*\n)+", lambda lines: "".join(sorted(lines[0].splitlines(True))), stats, flags=re.M)
    assert reordered != stats
    assert totals(reordered) == totals(stats)
    assert (totals(stats)[-1]["instructions"], totals(stats)[-1]["cycles"]) == (49667, 185094)


@pytest.mark.parametrize("model", ["minor", "o3"])
def test_operations_are_differences_and_repeats_add_up(recorded, model):
    *at_marks, whole = totals(recorded(f"gem5-{model}.stats"), is_cortex_a=model == "o3")
    operations = split_at_marks(list(zip(NAMES, at_marks, strict=True)), whole)
    assert operations["fill"]["stores"] == 8000 + 1  # the mark stores its count
    assert operations["fill"]["direct_branches"] == pytest.approx(8000, abs=5)
    assert operations["sum"]["loads"] == pytest.approx(1000 + 2000, abs=10)


def test_a_zero_that_gem5_leaves_out_is_zero(stats):
    assert "system.dl1.writebacks::total" not in output.parse_dumps(stats)[0].printed
    assert totals(stats)[0]["dl1_writebacks"] == 0


def test_what_the_core_lacks_is_not_zero(stats):
    assert "l2_misses" not in totals(stats)[-1]
    assert totals(stats)[-1]["mispredictions"] is None


def test_a_cache_that_is_missing_is_refused(stats):
    with pytest.raises(SimulatorError, match=r"lack system\.dl1\.replacements"):
        totals(re.sub(r"system\.dl1\..*\n", "", stats))


def test_a_miss_is_a_line_fetched_not_an_access_that_waits_for_it(recorded):
    stats = recorded("gem5-o3.stats")
    misses = totals(stats, is_cortex_a=True)[-1]["dl1_misses"]
    assert misses == pytest.approx(8000 * 4 / 64, rel=0.05)
    assert output.parse_dumps(stats)[-1].count("system.dl1.demandMisses::total") > misses


@pytest.mark.parametrize("printed", ["nan", "inf", "-5", "12.5"])
def test_what_is_no_count_is_refused_where_we_read_it(stats, printed):
    assert " nan" in stats
    with pytest.raises(SimulatorError, match=r"writebacks::total is .* no count"):
        totals(re.sub(r"(writebacks::total) \d+", rf"\1 {printed}", stats))


def test_a_file_cut_anywhere_is_refused_or_lacks_a_dump(stats):
    """The adapter counts the dumps, so one that is missing whole is noticed there."""
    whole = totals(stats)
    for length in range(0, len(stats.rstrip()), 7):
        try:
            read = totals(stats[:length])
        except SimulatorError:
            continue
        assert read == whole[: len(read)] != whole


def test_events_give_the_cause_and_the_exit_code(recorded):
    ending = output.parse_events(recorded("gem5-events.jsonl"))
    assert (ending.cause, ending.code) == ("exiting with last active thread context", 0)


def test_events_cut_anywhere_are_refused(recorded):
    events = recorded("gem5-events.jsonl").rstrip()
    for length in range(len(events)):
        with pytest.raises(SimulatorError, match="before the program ended"):
            output.parse_events(events[:length])
