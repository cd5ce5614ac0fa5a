"""What a study asks for, checked without running it."""

import shutil

import pytest

from armcycles.base.errors import UsageError
from armcycles.cli.printing.study import forecast_text
from armcycles.model.study import PROGRAM_KEYS, load_study, study_names
from armcycles.running.expansion import expand
from armcycles.sim.gem5 import adapter as gem5
from armcycles.sim.simplescalar import adapter as simplescalar
from armcycles.workflow.forecast import forecast
from armcycles.workflow.layout import Layout
from armcycles.workflow.plan import Plan, make_plan


@pytest.fixture(autouse=True)
def no_programs(monkeypatch):
    for key in PROGRAM_KEYS:
        monkeypatch.setenv(key, "")


@pytest.fixture
def study(tmp_path):
    def load(text, **overrides):
        (tmp_path / "mine.yaml").write_text(text)
        return load_study(tmp_path / "mine.yaml", overrides)

    return load


@pytest.fixture
def any_program():
    """Planning looks for a simulator but does not start it."""
    return shutil.which("true")


def labels(plan):
    return [job.label for job in plan.simulations.values()]


@pytest.mark.parametrize("name", study_names())
def test_every_shipped_study_expands(name):
    assert expand(load_study(name))


def test_a_grid_multiplies_kernels_but_flags_and_seeds_leave_an_elf_alone(study, twice_elf):
    text = f"kernels: [mqq-160, {twice_elf}]\nseeds: 2\ncflags: [-O1, -Os]\ngrid: {{dl1.size: [8k, 8192, 4 KB]}}"
    plan = make_plan(study(text))
    assert len(plan.simulations) == 2 * (2 * 2 + 1)
    assert len(plan.builds) == 2 * 2 + 1
    assert labels(plan)[:3] == [
        "mqq-160 on sa1core, dl1.size=8KiB, -O1",
        "mqq-160 on sa1core, dl1.size=8KiB, -O1, seed 1",
        "twice.elf on sa1core, dl1.size=8KiB",
    ]
    assert all(job.spec["options"]["classify_misses"] for job in plan.simulations.values())


def test_seeds_by_kernel_and_patterns(study):
    runs = expand(study("kernels: [mqq-1*, rsa-1024]\nseeds: {mqq-*: 2, mqq-192: [7]}"))
    assert [(run.target.name, run.seed) for run in runs] == [
        ("mqq-160", 0),
        ("mqq-160", 1),
        ("mqq-192", 7),
        ("rsa-1024", 0),
    ]


def test_paths_start_at_the_study_file_and_namesakes_keep_their_folders(study, tmp_path, twice_elf):
    for folder in ("old", "new"):
        (tmp_path / folder).mkdir()
        shutil.copy(twice_elf, tmp_path / folder / "a.elf")
    assert [run.target.name for run in expand(study("kernels: [old/a.elf, new/a.elf]"))] == ["old/a.elf", "new/a.elf"]


def test_a_pattern_finds_files(study, tmp_path, twice_elf):
    for name in ("b.elf", "a.elf"):
        shutil.copy(twice_elf, tmp_path / name)
    assert [run.target.name for run in expand(study("kernels: '**.elf'"))] == ["a.elf", "b.elf"]


def test_an_edit_renames_only_the_jobs_that_it_changes(study, tmp_path):
    def jobs(core_text, source_text):
        (tmp_path / "other.yaml").write_text(f"extends: sa1core\n{core_text}")
        (tmp_path / "my.c").write_text(f"int main(void) {{ return {source_text}; }}")
        plan = make_plan(study("kernels: [mqq-160, my.c]\ncores: [sa1core, other]"))
        return {name: job.label for name, job in plan.simulations.items()}

    def changed(after):
        return {label for name, label in after.items() if name not in before}

    before = jobs("dl1: {size: 8k}", "0")
    assert changed(jobs("# smaller\ndl1: {size: 8192}", "0")) == set()
    assert changed(jobs("dl1: {size: 4k}", "0")) == {"mqq-160 on other", "my.c on other"}
    assert changed(jobs("dl1: {size: 8k}", "1 - 1")) == {"my.c on sa1core", "my.c on other"}


def test_the_longest_simulation_has_the_highest_priority():
    plan = make_plan(load_study())
    assert max(plan.simulations.values(), key=lambda job: job.seconds).label == "rsa-15360 on sa1core"
    assert max(plan.longest_by_build, key=plan.longest_by_build.get).startswith("rsa-15360.")


def test_a_plan_survives_its_file(study):
    plan = make_plan(study("kernels: [mqq-160]\nmax_instructions: 1e12\ngrid: {dl1.ways: [1, 2]}"))
    assert Plan.from_json(plan.to_json()) == plan
    assert {job.spec["options"]["max_instructions"] for job in plan.simulations.values()} == {10**12}


def test_a_slow_kernel_is_left_out_with_an_estimate_unless_asked_for(study):
    text = "kernels: [mqq-160, rsa-keygen-15360]"
    [entry] = make_plan(study(text)).left_out
    assert (entry["kernel"], entry["kind"]) == ("rsa-keygen-15360", "opt-in")
    assert entry["reason"].startswith("opt-in: a run takes about ")
    assert labels(make_plan(study(text, opt_in=True)))[1] == "rsa-keygen-15360 on sa1core"


def test_runs_over_the_budget_are_named_and_a_larger_one_takes_them(study, any_program, monkeypatch, tmp_path):
    monkeypatch.setattr(simplescalar, "estimate_seconds", lambda operations, core: operations["program"] / 1e5)
    text = f"kernels: [mqq-160, rsa-1024]\nsimulators: simplescalar\nARMCYCLES_SIMPLESCALAR: {any_program}"
    both = make_plan(study(text, budget_minutes=1000))
    quick, slow = (job.seconds for job in both.simulations.values())
    plan = make_plan(study(text, budget_minutes=(quick + slow) / 2 / 60))
    assert labels(plan) == ["mqq-160 on sa1core, simplescalar"]
    said = forecast_text(forecast(plan, Layout(tmp_path), 2))
    assert "1 of 1 simulations to do, about " in said
    assert "Left out: rsa-1024 on sa1core (simplescalar): over the budget" in said


def test_an_endless_program_is_over_any_budget(study, any_program, endless_elf):
    text = f"kernels: [{endless_elf}]\nsimulators: simplescalar\nbudget_minutes: 0.001"
    with pytest.raises(UsageError, match=r"endless.elf on sa1core: over the budget.*more than"):
        make_plan(study(text, ARMCYCLES_SIMPLESCALAR=any_program))


def test_a_gem5_core_runs_only_where_gem5_is(study, any_program, monkeypatch):
    text = "kernels: mqq-160\ncores: sa1core, cortex-a72"
    [entry] = make_plan(study(text)).left_out
    assert entry["core"] == "cortex-a72"
    assert "ARMCYCLES_GEM5" in entry["reason"]
    monkeypatch.setattr(gem5, "estimate_seconds", lambda operations, core: 1.0)
    plan = make_plan(study(text, ARMCYCLES_GEM5=any_program))
    assert labels(plan) == ["mqq-160 on sa1core", "mqq-160 on cortex-a72, gem5"]


THOUSAND = list(range(1, 1001))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("simulator: gem5", "unknown key 'simulator'; did you mean 'simulators'"),
        ("simulators: [builtin, gem5]", "ARMCYCLES_GEM5 is not set"),
        ("library: miracl", "ARMCYCLES_MIRACL"),
        ("library: miracl\ncflags: [-O2, -Os]", "already compiled"),
        (f"grid: {{memory.first_latency: {THOUSAND}, memory.next_latency: {THOUSAND}}}", "1,000,000 points"),
        ("seeds: 4000000000", "the limit is 20,000"),
        ("seeds: {mqq-16: 3}", "no kernel matches 'mqq-16'"),
        ("grid: {dl1.ways: [3, 5]}", "has 3 ways"),
        ("grid: {dl1.size: []}", "must not be empty"),
        ("grid: {pipeline.simplescalar.window: [4, 8]}", "would change nothing on builtin"),
        ("max_instructions: 0", "must be at least 1"),
        ("cores: [sa1cor]", "did you mean 'sa1core'"),
        ("cores: [cortex-a72]", "leaves out every run"),
        ("paper: nobody", "nobody"),
        ("format: 2", "format 2 is newer"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_study_is_refused_before_any_work(study, text, cause):
    with pytest.raises(UsageError, match=cause):
        make_plan(study(f"kernels: [mqq-160]\n{text}"))
