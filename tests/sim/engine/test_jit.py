"""The JIT gives every counter as the interpreter does."""

import dataclasses
import platform
import random

import pytest

from armcycles.base.elf.reader import Elf
from armcycles.build.programs import build_kernel
from armcycles.model.core import load_core
from armcycles.model.kernel import find_kernel
from armcycles.running.measured_function import find_function
from tests.sim.engine.random_programs import random_program, random_settings
from tests.support.engine import EXIT, ask, ask_both


def random_queues(seed):
    choose = random.Random(seed).choice
    widths = {"fetch_queue": [2, 8], "decode_width": [1, 2, 4], "issue_width": [1, 2, 4], "commit_width": [1, 4]}
    sizes = {"window": [2, 4, 16], "load_store_queue": [2, 8], "alus": [1, 2], "memory_ports": [1, 2]}
    oddities = ["early_branch", "failed_condition_uses_r0", "store_forwarding", "wrong_path_fetch", "stray_accesses"]
    options = widths | sizes | {name: [False, True] for name in [*oddities, "static_prediction_has_no_target"]}
    options |= {"store_backlog": [None, 1, 8]}
    return {f"pipeline.builtin.{name}": choose(values) for name, values in options.items()}


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the JIT needs an x86-64 host")
def test_the_jit_is_what_runs(assemble):
    assert ask(assemble(f"_start: {EXIT}")).answer["engine"] == "jit"


@pytest.mark.parametrize("seed", range(30))
def test_on_random_caches_and_predictors(assemble, seed):
    elf = assemble(random_program(seed, groups=[4, 40][seed % 2], rounds=[400, 40][seed % 2]))
    core = "sa1core" if seed % 3 == 0 else "sa1core-simplescalar"
    reply = ask_both(elf, core=core, settings=random_settings(seed), classify_misses=seed % 5 == 0)
    assert reply.whole["dl1_misses"] > 0


@pytest.mark.parametrize("core", ["sa1core", "sa110", "sa1core-simplescalar"])
@pytest.mark.parametrize("missing", [["il1"], ["dl1"], ["il1", "dl1"]], ids=" ".join)
@pytest.mark.parametrize("latency", [1, 20])
def test_without_a_cache(assemble, core, missing, latency):
    settings = dict.fromkeys(missing) | {"memory.first_latency": latency}
    assert ask_both(assemble(random_program(latency, groups=10, rounds=100)), core=core, settings=settings).whole[
        "cycles"
    ]


@pytest.mark.parametrize("seed", range(15))
def test_on_random_pipelines(assemble, seed):
    elf = assemble(random_program(seed, groups=10, rounds=150))
    assert ask_both(elf, settings=random_settings(seed) | random_queues(seed)).whole["cycles"] > 0


@pytest.mark.parametrize("seed", range(6))
def test_on_the_sa110(assemble, seed):
    elf = assemble(random_program(seed, groups=10, rounds=200))
    assert ask_both(elf, core="sa110", settings={"dl1.size": 1024 << seed % 3}).whole["dl1_misses"] > 0


@pytest.mark.parametrize("kernel", ["rsa-1024", "ecdsa-p192", "mqq-160"])
def test_on_each_operation_of_a_kernel(kernel):
    elf = build_kernel(find_kernel(kernel), load_core("sa1core")).elf
    assert len(ask_both(elf).answer["operations"]) == 4


def test_on_the_calls_of_one_function():
    elf = build_kernel(find_kernel("mqq-160"), load_core("sa1core")).elf
    _, measured = find_function(Elf(elf), "mqq_divide_left", "mqq-160", rebuild=None)
    function, whole = ask_both(elf, function=dataclasses.asdict(measured)).answer["operations"]
    assert 0 < function["cycles"] < whole["cycles"] / 4


def test_when_its_tables_fill_up_and_start_afresh(assemble):
    elf = assemble(random_program(1, groups=3000, rounds=30))
    settings = random_settings(3) | {"predictor.kind": "bimodal", "dl1.size": 512, "il1.replacement": "random"}
    assert ask_both(elf, settings=settings).whole["instructions"] > 1_000_000
