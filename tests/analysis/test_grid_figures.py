import pytest

from armcycles.analysis.figures.drawing import draw
from armcycles.analysis.tables.trade_offs import trade_offs_table
from armcycles.analysis.writing import all_charts
from tests.support.made_up import column, context_of, row

IL1 = 16384
CYCLES = {("4KiB", 1): 900, ("4KiB", 2): 700, ("1KiB", 1): 1000, ("8KiB", 1): 700, ("8KiB", 2): 600}


def grid(cycles=CYCLES, more="", **others):
    return [
        row("mqq-160", cycles=count, settings=f"dl1.size={size} dl1.ways={ways}{more}", **others)
        for (size, ways), count in cycles.items()
    ]


def charts_of(rows, study=None):
    return {chart.name: chart for chart in all_charts(context_of(rows, study), None)}


def test_a_miss_rate_is_in_percent_on_a_log_axis():
    chart = charts_of(grid(dl1_accesses=400, dl1_misses=2))["sweep-dl1-size-dl1-miss-rate"]
    assert (chart.log, chart.axis, chart.categories) == (True, "dl1 miss rate (%)", ["1KiB", "4KiB", "8KiB"])
    assert [series.values for series in chart.panels[0].series] == [[0.5, 0.5, 0.5], [None, 0.5, 0.5]]


def test_a_heat_map_has_a_gap_at_a_missing_corner_and_holds_a_third_setting_at_its_first_value():
    slower = grid(dict.fromkeys(CYCLES, 5000), " memory.first_latency=99")
    chart = charts_of(grid(more=" memory.first_latency=10") + slower)["heat-dl1-size-dl1-ways"]
    cells = {series.title: series.values for series in chart.panels[0].series}
    assert cells == {"1KiB": [1000, None], "4KiB": [900, 700], "8KiB": [700, 600]}
    assert "With memory.first_latency=10." in chart.notes


def test_fully_associative_caches_of_all_sizes_share_a_curve():
    rows = grid({("1KiB", 1): 9, ("1KiB", 64): 8, ("4KiB", 1): 7, ("4KiB", 256): 6})
    chart = charts_of(rows, {"grid": {"dl1.ways": [1, "full"]}})["sweep-dl1-size-cycles"]
    curves = {series.title: series.values for series in chart.panels[0].series}
    assert curves == {"dl1.ways=1": [9, 7], "dl1.ways=full": [8, 6]}


def test_a_larger_cache_is_a_best_trade_off_only_if_it_is_faster_and_equals_are_all_best():
    rows = grid(CYCLES | {("4KiB", 4): 700, ("16KiB", 1): 600})
    table = trade_offs_table(context_of(rows))
    assert column(table, "cache_bytes") == [IL1 + 1024, IL1 + 4096, IL1 + 4096, IL1 + 8192]
    assert column(table, "cycles") == [1000, 700, 700, 600]
    dots = charts_of(rows)["trade-offs"].panels[0].dots
    assert [dot.label for dot in dots if dot.is_best] == ["1KiB, 1", "4KiB, 2", "4KiB, 4", "8KiB, 2"]


@pytest.mark.parametrize("path", ["memory.first_latency", "il1.latency"])
def test_a_shorter_latency_does_not_pass_for_a_better_cache(path):
    slower = grid({point: 10 * count for point, count in CYCLES.items()}, f" {path}=9")
    table = trade_offs_table(context_of(grid(more=f" {path}=1") + slower))
    assert column(table, "cycles") == [1000, 700, 600, 10_000, 7000, 6000]


def test_a_core_that_has_changed_since_gives_no_trade_offs():
    assert trade_offs_table(context_of(grid(core_sha256="0" * 64))) is None


@pytest.mark.dependencies
@pytest.mark.parametrize("name", ["heat-dl1-size-dl1-ways", "trade-offs"])
def test_a_flat_grid_is_drawn_and_repeats_exactly(name):
    chart = charts_of(grid(dict.fromkeys(CYCLES, 7)))[name]
    assert draw(chart, ["pdf"]) == draw(chart, ["pdf"])
