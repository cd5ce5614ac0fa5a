"""Microbenchmarks on the real gem5: each core behaves as its file says, and unlike every other."""

import functools
import itertools

import pytest

from armcycles.model.core import load_core
from armcycles.sim import Options
from armcycles.sim.builtin import adapter as builtin
from armcycles.sim.gem5 import adapter as gem5

pytestmark = pytest.mark.usefixtures("real_gem5")

STEPS = 1024
A7, A53, A15, A72 = CORTEX_A = ("cortex-a7", "cortex-a53", "cortex-a15", "cortex-a72")


@pytest.fixture(scope="module")
def measured(program):
    @functools.cache
    def measure(core, simulator=gem5):
        return simulator.simulate(program("microbenchmarks", core), load_core(core), Options()).operations

    return measure


def per_step(operations):
    return {name: counters["cycles"] / STEPS for name, counters in operations.items() if name != "program"}


def near(cycles):
    """The loop and the marks cost a little, and an out-of-order core starts a benchmark before its mark retires."""
    return pytest.approx(cycles, rel=0.06, abs=0.15)


@pytest.mark.parametrize("core", CORTEX_A)
def test_latencies_are_those_of_the_core_file(measured, core):
    values, cost = load_core(core).values, per_step(measured(core))
    pipeline, memory = values["pipeline"]["gem5"], values["memory"]
    assert cost["add-chain"] == near(1)
    assert cost["multiply-chain"] == near(pipeline["multiply_latency"])
    assert cost["multiplies"] == near(pipeline["multiply_interval"])
    assert cost["divide-and-add-chain"] == near(pipeline["divide_latency"] + 1)
    assert cost["chase-l1"] == near(1 + values["dl1"]["latency"])
    assert cost["chase-l2"] == near(1 + values["l2"]["latency"])
    assert cost["chase-memory"] == near(1 + memory["first_latency"] + 3 * memory["next_latency"])


@pytest.mark.parametrize("core", CORTEX_A)
def test_a_misprediction_costs_the_penalty_of_the_core_file(measured, core):
    steady, random = measured(core)["steady-branches"], measured(core)["random-branches"]
    penalty = (random["cycles"] - steady["cycles"]) / (random["mispredictions"] - steady["mispredictions"])
    assert penalty == pytest.approx(load_core(core).values["pipeline"]["gem5"]["mispredict_penalty"], abs=1)


@pytest.mark.parametrize(
    ("benchmark", "faster"),
    [
        pytest.param("add-registers", {A53, A15, A72}, id="the A7 pairs only immediates"),
        pytest.param("overlap", {A15, A72}, id="out of order"),
        pytest.param("adds-and-load", {A15, A72}, id="three wide"),
        pytest.param("chase-4-ways", {A7, A53}, id="4-way dl1"),
        pytest.param("chase-1-mib", {A15, A72}, id="1 MiB l2"),
    ],
)
def test_a_feature_sets_its_cores_apart(measured, benchmark, faster):
    cost = {core: per_step(measured(core))[benchmark] for core in CORTEX_A}
    for fast, slow in itertools.product(faster, set(CORTEX_A) - faster):
        assert 1.15 * cost[fast] < cost[slow], (fast, slow)


def test_only_the_a72_holds_40_kib_of_code(measured):
    assert [core for core in CORTEX_A if measured(core)["long-code"]["il1_misses"] < 20] == [A72]


def test_minorcpu_is_tuned_to_the_strongarm(measured):
    ours, theirs = per_step(measured("sa1core", builtin)), per_step(measured("sa1core"))
    for name in ours.keys() - {"random-branches"}:  # an early branch is never mispredicted
        assert theirs[name] == pytest.approx(ours[name], rel=0.06, abs=0.25), name
