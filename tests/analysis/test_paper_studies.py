"""The four papers' studies hold the runs that their claims, tables and figures ask for."""

import contextlib
import csv

import pytest

import armcycles
from armcycles.analysis.claims.expressions import Evaluator, Unavailable
from armcycles.analysis.claims.papers import load_paper
from armcycles.analysis.writing import write_all
from armcycles.model.kernel import all_kernels
from armcycles.model.study import load_study
from armcycles.rows import read_rows
from armcycles.running.expansion import expand
from armcycles.workflow.estimates import estimate
from tests.support.made_up import results_of

STUDIES = ["saho-ezin", "drazic", "mezrag-chikouche", "alkudhayr"]


def asked_for(paper):
    """Each (kernel, operations) that an expression of the paper looks up."""
    found = []

    def lookup(metric, kernel, operations, **options):
        found.append((kernel, operations))
        return len(found)

    for section in (*paper["claims"], *paper["tables"], *paper["figures"]):
        for variables in section["each"]:
            evaluator = Evaluator(variables, lookup)
            for part in section.get("columns", [section]):
                with contextlib.suppress(Unavailable):  # a cell that the paper's file leaves empty
                    evaluator.condition(part["holds"]) if "holds" in part else evaluator.number(part.get("value", 0))
    return found


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_runs_exactly_the_kernels_that_its_paper_asks_for(name):
    study = load_study(name)
    kernels = {run.target.name: run.target.kernel for run in expand(study)}
    wanted = asked_for(load_paper(study["paper"]))
    assert {kernel for kernel, _ in wanted} == kernels.keys()
    for kernel, operations in wanted:
        assert set(operations) <= set(kernels[kernel].operations)


@pytest.mark.parametrize("name", STUDIES)
def test_key_generation_and_random_scalars_get_several_seeds(name):
    seeds = {}
    for run in expand(load_study(name)):
        seeds.setdefault(run.target.name, set()).add(run.seed)
    varying = [kernel for kernel in seeds if kernel.startswith(("rsa-keygen", "ec", "scalar")) and "x256" not in kernel]
    assert varying and all(len(seeds[kernel]) >= 3 for kernel in varying)


def test_only_key_generation_above_rsa_3072_is_opt_in_and_it_declares_its_length():
    opt_in = {kernel.name: kernel.instructions for kernel in all_kernels() if kernel.opt_in}
    assert opt_in.keys() == {"rsa-keygen-7680", "rsa-keygen-15360"} and all(opt_in.values())


def test_key_generation_is_estimated_to_take_longer_on_a_core_with_no_long_multiply():
    runs = [run for run in expand(load_study("mezrag-chikouche")) if run.target.name == "rsa-keygen-3072"]
    seconds = {run.core.name: estimate(run, budget_seconds=600).seconds for run in runs}
    assert seconds["arduino-zero"] > 3 * seconds["iotlab-m3"] > 0


def test_simulated_runs_give_all_three_verdicts(tmp_path):
    rows = armcycles.run([f"scalar-{method}-w{bits}" for method in ("basic", "negated") for bits in (32, 64, 128)])
    rows.to_csv(tmp_path / "rows.csv", index=False)
    write_all(results_of(read_rows(tmp_path / "rows.csv"), {"paper": "alkudhayr"}), tmp_path)
    with (tmp_path / "tables" / "claims.csv").open() as file:
        verdicts = {row["claim"]: row["verdict"] for row in csv.DictReader(file)}
    assert verdicts["The basic method's time grows with the scalar"] == "holds"
    assert verdicts["Time that negation saves on one 128-bit scalar (median over the seeds)"] == "does not hold"
    assert verdicts["Negation saves some time on 32-bit scalars (mean of 256)"] == "cannot be tested"
