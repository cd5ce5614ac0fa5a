"""The StrongARM cores have none of SimpleScalar's faults; sa1core-simplescalar has them all."""

import pytest

import armcycles

CORES = ["sa1core", "sa110"]


@pytest.fixture
def fill(source):
    def cycles(core, kib):
        body = f'static char b[{kib} << 10]; armcycles_mark("fill"); memset(b, v, sizeof b); armcycles_mark("");'
        return armcycles.run(source(f"{body} v = b[v]"), core, op="fill").cycles.item()

    return cycles


@pytest.mark.parametrize("core", CORES)
def test_a_fill_costs_in_proportion_to_its_size(fill, core):
    assert fill(core, 1024) == pytest.approx(4 * fill(core, 256), rel=0.02)


def test_simplescalars_fill_grows_faster_than_its_size(fill):
    assert fill("sa1core-simplescalar", 1024) > 8 * fill("sa1core-simplescalar", 256)


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize("cache", ["il1", "dl1"])
def test_without_a_cache_every_access_pays_for_memory(source, core, cache):
    program = source('armcycles_mark("sum"); for (int i = 0; i < 1000; i++) v += i; armcycles_mark("")')
    cached, uncached = (armcycles.run(program, core, op="sum", settings=each) for each in ({}, {cache: None}))
    assert uncached.cycles.item() > cached.cycles.item() + 1000 * 5


def test_a_store_that_a_branch_jumps_over_reaches_dl1_on_simplescalars_core_alone(source):
    jumps = r'__asm__ volatile(".rept 100\n b 1f\n str r0, [sp], #4\n 1:\n .endr");'
    program = source(f'armcycles_mark("jumps"); {jumps} armcycles_mark("")')
    real, faulty = (armcycles.run(program, core, op="jumps") for core in ("sa1core", "sa1core-simplescalar"))
    assert faulty.dl1_accesses.item() - real.dl1_accesses.item() == 100
