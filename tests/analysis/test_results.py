import pytest

from armcycles.analysis.results import Results
from armcycles.base.errors import UsageError
from tests.support.made_up import elf_row, row


def total(rows):
    (measurement,) = Results.from_rows(rows).totals.values()
    return measurement


def test_a_total_leaves_out_setup_keygen_and_the_program_row():
    cycles = {"setup": 1, "keygen": 20, "encrypt": 300, "decrypt": 4000, "program": 50000}
    assert total([row(operation=name, cycles=count) for name, count in cycles.items()]).get("cycles") == 4300


def test_a_kernel_that_only_generates_keys_or_has_no_marks_still_has_a_total():
    assert total([row(operation="setup", cycles=1), row(operation="keygen", cycles=20)]).get("cycles") == 20
    assert total([elf_row(cycles=7)]).get("cycles") == 7


def test_a_totals_rates_are_ratios_of_sums():
    rows = [
        row(operation="encrypt", cycles=100, instructions=100, dl1_accesses=10, dl1_misses=5),
        row(operation="decrypt", cycles=2700, instructions=900, dl1_accesses=990, dl1_misses=5),
    ]
    assert total(rows).get("cpi") == 2.8
    assert total(rows).get("dl1_miss_rate") == 0.01


def test_pages_are_the_programs_and_the_stack_is_the_deepest():
    rows = [
        row(operation="encrypt", pages=5, stack_bytes=100),
        row(operation="decrypt", pages=6, stack_bytes=300),
        row(operation="program", pages=8, stack_bytes=900),
    ]
    assert (total(rows).get("pages"), total(rows).get("stack_bytes")) == (8, 300)


def test_a_sum_with_a_missing_term_is_missing_and_zero_stays_zero():
    summed = total([row(operation="encrypt", loads=3, stores=0), row(operation="decrypt", loads=None, stores=0)])
    assert summed.get("loads") is None
    assert summed.get("stores") == 0


def test_the_median_total_is_the_median_of_each_seeds_sum():
    cycles = [(10, 300), (20, 100), (900, 200)]  # the sum of the two medians would be 220
    rows = [
        row(operation=name, cycles=count, seed=seed)
        for seed, pair in enumerate(cycles)
        for name, count in zip(("sign", "verify"), pair, strict=True)
    ]
    assert [total(rows).get("cycles", statistic) for statistic in ("min", "median", "max")] == [120, 310, 1100]


def test_counts_beyond_32_bits_stay_exact():
    rows = [row(operation="encrypt", cycles=10**12 + 1), row(operation="decrypt", cycles=10**12 + 2)]
    assert total(rows).get("cycles") == 2 * 10**12 + 3


def test_a_repeated_row_counts_once_and_two_runs_of_one_name_are_refused():
    assert total([row(), row()]).get("cycles") == 1000
    with pytest.raises(UsageError, match="both called rsa-1024"):
        Results.from_rows([row(cycles=1), row(cycles=2)])
