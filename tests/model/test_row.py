import pytest
from hypothesis import given
from hypothesis import strategies as st

from armcycles.base.results_folder import ROWS, ResultsFolder
from armcycles.base.spreadsheets import spreadsheet_text
from armcycles.model.core import Core
from armcycles.model.row import COLUMNS, make_rows
from armcycles.rows import read_rows, to_frame, write_results

COUNTERS = {"instructions": 1000, "cycles": 4000, "dl1_accesses": 200, "dl1_misses": 50, "il1_accesses": 0}


def row_of(counters=COUNTERS, board=None, kernel="k"):
    core = Core("c", {"clock_mhz": 2, "board": board})
    return make_rows({"kernel": kernel, "settings": ""}, core, "1", {"program": counters})[0]


def test_the_columns_are_the_published_ones():
    caches = [
        f"{c}_{what}" for c in ("il1", "dl1", "l2") for what in ("accesses", "misses", "miss_rate", "replacements")
    ]
    assert " ".join(row_of()) == (
        "kernel scheme parameter security_bits operation core settings simulator library cflags seed "
        "compiler simulator_version elf_sha256 core_sha256 instructions cycles cpi clock_mhz time_ms energy_mj "
        f"branches direct_branches branches_taken mispredictions loads stores {' '.join(caches)} "
        "dl1_writebacks l2_writebacks itlb_misses dtlb_misses pages stack_bytes heap_bytes code_bytes"
    )


def test_derived_figures():
    row = row_of(board={"voltage": 3.0, "current_ma": 10})
    assert (row["cpi"], row["time_ms"], row["dl1_miss_rate"]) == (4, 2, 0.25)
    assert row["energy_mj"] == pytest.approx(0.06)  # 30 mW for 2 ms


def test_what_is_unknown_is_empty_and_not_zero():
    row = row_of(board={"voltage": 3.0})
    assert [row[name] for name in ("energy_mj", "l2_misses", "l2_miss_rate", "il1_miss_rate")] == [None] * 4
    assert row["il1_accesses"] == 0


def test_miss_classes_come_after_the_other_columns():
    row = row_of(COUNTERS | {"dl1_conflict": 7})
    assert tuple(row)[: len(COLUMNS)] == COLUMNS
    assert (row["dl1_conflict"], row["l2_conflict"]) == (7, None)


def test_a_frame_keeps_large_counts_exact_beside_missing_ones():
    frame = to_frame([row_of({"cycles": 2**60 + 1}), row_of({})])
    assert frame["cycles"][0] == 2**60 + 1
    assert list(frame["cycles"].isna()) == [False, True]


@given(st.text("=+-@'\",\r\n\t aO2é", min_size=1, max_size=6))
def test_csv_gives_back_any_name(tmp_path_factory, name):
    folder = tmp_path_factory.mktemp("names")
    write_results(ResultsFolder(folder), [row_of(kernel=name)], [])
    assert read_rows(folder / ROWS) == [row_of(kernel=name)]


def test_formulas_are_text_and_flags_are_plain():
    assert [spreadsheet_text(text) for text in ("=A1", "-1+cmd|x", "@x")] == ["'=A1", "'-1+cmd|x", "'@x"]
    assert spreadsheet_text("-O2 -mtune=cortex-m4") == "-O2 -mtune=cortex-m4"
