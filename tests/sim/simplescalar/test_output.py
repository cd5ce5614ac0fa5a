"""Reading what the real sim-outorder 3.0 printed for programs/marked.c."""

import re

import pytest

from armcycles.model.core import load_core
from armcycles.sim.external.marks import split_at_marks
from armcycles.sim.external.workspace import SimulatorError
from armcycles.sim.simplescalar import output
from armcycles.sim.simplescalar.machine import parts_of, translate

NAMES = ["fill", "sum", "", "sum", "a name of thirty-one bytes, too", ""]
PARTS = parts_of(translate(load_core("sa1core")))


@pytest.fixture
def log(recorded):
    return recorded("simplescalar.stderr")


@pytest.fixture
def transcript(recorded):
    return recorded("simplescalar.stdout")


def counters(log):
    return output.counters_from(output.final_statistics(log), PARTS)


def test_counts_are_picked_by_name(log):
    heading, report = log.split("statistics **\n")
    reordered = f"{heading}statistics **\n" + "\n".join(sorted(report.strip().splitlines())) + "\n\n"
    assert counters(reordered) == counters(log)
    assert (counters(log)["instructions"], counters(log)["cycles"]) == (49669, 219302)
    assert output.version_of(log) == "3.0"


def test_zero_is_zero_and_an_absent_cache_is_none(log):
    assert counters(log)["il1_replacements"] == 0
    assert counters(log)["l2_misses"] is None


@pytest.mark.parametrize("printed", ["nan", "<error: divide by zero>", "-5", "12.5"])
def test_what_is_no_count_is_refused(log, printed):
    with pytest.raises(SimulatorError, match=r"dl1\.misses is .* no count"):
        counters(re.sub(r"(dl1\.misses +)\d+", rf"\g<1>{printed}", log))


def test_a_missing_count_is_refused(log):
    with pytest.raises(SimulatorError, match=r"lack dl1\.writebacks"):
        counters(re.sub(r"dl1\.writebacks.*\n", "", log))


def test_a_log_cut_anywhere_is_refused(log):
    for length in range(len(log)):
        with pytest.raises(SimulatorError):
            counters(log[:length])


def test_each_mark_is_found_once_though_the_debugger_stops_more_often(transcript):
    assert transcript.count("Stopping at") > len(output.statistics_at_marks(transcript)) == len(NAMES)


def test_operations_are_differences_and_repeats_add_up(transcript, log):
    totals = [output.counters_from(each, PARTS) for each in output.statistics_at_marks(transcript)]
    operations = split_at_marks(list(zip(NAMES, totals, strict=True)), counters(log))
    assert operations["fill"]["stores"] == 8000 + 1  # the mark stores its count
    assert operations["sum"]["loads"] == pytest.approx(1000 + 2000, abs=10)


def test_a_transcript_cut_inside_a_stop_is_refused(transcript):
    with pytest.raises(SimulatorError, match="cut short"):
        output.statistics_at_marks(transcript[: transcript.rindex("dl1.misses")])
