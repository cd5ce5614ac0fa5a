"""The JIT gives every counter as the interpreter does."""

import dataclasses
import random
import re

import pytest

from armcycles.base.elf.functions import Functions
from armcycles.base.elf.reader import Elf
from armcycles.build.programs import build_kernel
from armcycles.model.core import load_core
from armcycles.model.kernel import find_kernel
from armcycles.running.measured_function import find_function
from tests.sim.cortex_m.random_programs import random_program as thumb_program
from tests.sim.engine.random_programs import random_program, random_settings
from tests.support import programs
from tests.support.engine import ask, ask_both
from tests.support.programs import EXIT

OPTIMISATIONS = [
    "long-traces",
    "joined-traces",
    "patience",
    "running-ahead",
    "brief-traces",
    "writable-code",
    "dead-flags",
    "merged-guards",
    "constants",
    "native-code",
    "intrinsics",
    "links",
    "spans",
    "memo",
    "split-waits",
    "walks",
    "scripts",
]
THUMB_CORES = {"cortex-m0plus": "armv6-m", "cortex-m3": "armv7-m", "cortex-m4": "fpu"}


def random_queues(seed):
    choose = random.Random(seed).choice
    widths = {"fetch_queue": [2, 8], "decode_width": [1, 2, 4], "issue_width": [1, 2, 4], "commit_width": [1, 4]}
    sizes = {"window": [2, 4, 16], "load_store_queue": [2, 8], "alus": [1, 2], "memory_ports": [1, 2]}
    oddities = ["early_branch", "failed_condition_uses_r0", "store_forwarding", "wrong_path_fetch", "stray_accesses"]
    options = widths | sizes | {name: [False, True] for name in [*oddities, "static_prediction_has_no_target"]}
    options |= {"store_backlog": [None, 1, 8]}
    return {f"pipeline.builtin.{name}": choose(values) for name, values in options.items()}


def test_the_jit_is_what_runs(assemble):
    reply = ask(assemble(f"mov r1, #1 << 16; 1: subs r1, #1; bne 1b; {EXIT}"))
    # The interpreter runs the last few instructions before each look for an endless loop.
    assert reply.answer["engine"] == "jit" and reply.jit["interpreted"] < reply.whole["instructions"] / 200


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
    measured = find_function(Functions(Elf(elf)), "mqq_divide_left", "mqq-160", is_built_here=False)
    function, whole = ask_both(elf, functions=[dataclasses.asdict(measured)], ignores_marks=True).answer["operations"]
    assert 0 < function["cycles"] < whole["cycles"] / 4


def test_when_its_tables_fill_up_and_start_afresh(assemble):
    elf = assemble(random_program(1, groups=7500, rounds=10))
    settings = random_settings(3) | {"predictor.kind": "bimodal", "dl1.size": 512, "il1.replacement": "random"}
    assert ask_both(elf, settings=settings).jit["tables_filled"] > 0


@pytest.mark.parametrize("without", [*OPTIMISATIONS, ",".join(OPTIMISATIONS)])
def test_with_an_optimisation_turned_off(assemble, tmp_path, monkeypatch, without):
    monkeypatch.setenv("ARMCYCLES_JIT_WITHOUT", f"patience,{without}")
    for seed, (core, instruction_set) in enumerate(THUMB_CORES.items(), len(without)):
        arm = assemble(random_program(seed, groups=40, rounds=10))
        thumb = programs.assemble(core, thumb_program(seed, instruction_set, 60, 5), tmp_path, "thumb.elf")
        for reply in (
            ask_both(arm, core="sa1core-simplescalar", settings=random_settings(seed)),
            ask_both(thumb, core=core),
        ):
            assert reply.jit["interpreted"] < reply.whole["instructions"] / 4


def test_every_optimisation_has_a_switch_that_is_tested(assemble, monkeypatch):
    monkeypatch.setenv("ARMCYCLES_JIT_WITHOUT", "links, lynx")
    assert re.findall("`(.*?)`", ask(assemble(EXIT)).answer["error"]) == ["lynx", *OPTIMISATIONS]


@pytest.mark.parametrize("seed", range(4))
def test_both_engines_pause_in_the_same_state_and_go_on_to_the_same_counts(assemble, seed):
    elf = assemble(random_program(seed, groups=10, rounds=100))
    counts = sorted(random.Random(seed).sample(range(1, 8000), 20))
    paused = ask_both(elf, pauses=[{"instructions": count} for count in counts])
    assert [state["instructions"] for state in paused.answer["pauses"]] == counts
    assert paused.whole == ask(elf).whole


def test_a_pause_at_an_address_comes_each_time_round_a_loop(assemble):
    elf = assemble(f"mov r1, #1000; 1: add r2, #3; subs r1, #1; bne 1b; {EXIT}")
    pauses = ask_both(elf, pauses=[{"instructions": 1501}, *[{"address": 0x8008}] * 2]).answer["pauses"]
    assert [state["registers"][2] for state in pauses] == [1500, 1503, 1506]
