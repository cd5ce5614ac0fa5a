"""`armcycles compare`: the choice of kernels and the ranking on made-up costs, then the command on small kernels."""

import json
from dataclasses import replace

import pytest

from armcycles.build.fit import StaticSizes
from armcycles.cli.printing.compare import ranking_table
from armcycles.model.kernel import all_kernels, find_kernel
from armcycles.tools.compare import ranking
from armcycles.tools.compare.ranking import Candidate
from tests.support.made_up import context_of, row

SIZES = StaticSizes(flash_bytes=5000, ram_bytes=100)
TOY = """
#include "kernel.h"
static volatile uint8_t table[TABLE_BYTES];
static void work(unsigned rounds) { while (rounds--) table[0]++; }
void kernel_setup(void) {}
void kernel_load(void) {}
void kernel_seal(void) { work(SEAL); }
void kernel_open(void) { work(OPEN); }
bool kernel_check(void) { return table[0] == (uint8_t)(SEAL + OPEN); }
"""
TOYS = {
    "quick": {"defines": {"SEAL": 100, "OPEN": 1000, "TABLE_BYTES": 20_000}},
    "lean": {"defines": {"SEAL": 3000, "OPEN": 100, "TABLE_BYTES": 8}},
    "cracked": {"defines": {"SEAL": 1, "OPEN": 1, "TABLE_BYTES": 8}, "broken": True},
}


def candidate(name, time, ram=1000, **changes):
    costs = {"time": time, "energy": None, "ram": ram, "code": 1, "message": 1}
    return Candidate(replace(find_kernel("rsa-3072"), name=name, **changes), costs)


def places(candidates, by="time", limits=None):
    return [(each.kernel.name, each.place, each.objection) for each in ranking.rank(candidates, by, 128, limits or {})]


def appraised(name, cycles, operation=None):
    rows = [row(name, op, count, stack_bytes=count // 1000, heap_bytes=7) for op, count in cycles.items()]
    context = context_of(rows)
    return ranking.appraise(context, context.results.runs[0], find_kernel(name), SIZES, operation).costs


@pytest.mark.parametrize("security", [1, 80, 112, 128, 192, 256])
def test_no_level_selects_a_broken_or_weaker_scheme(security):
    chosen = ranking.select(all_kernels(), security)
    assert chosen
    assert all(kernel.security_bits >= security and kernel.scheme != "mqq" for kernel in chosen)


def test_each_scheme_enters_with_its_smallest_parameters_that_reach_the_level():
    names = {kernel.name for kernel in ranking.select(all_kernels(), 128)}
    assert {"rsa-3072", "ecdsa-p256", "x25519", "ed25519", "ml-kem-768"} <= names
    assert not {"rsa-2048", "rsa-7680", "ecdsa-p384"} & names


def test_only_kernels_of_one_purpose_and_message_size_share_a_table():
    rsa = find_kernel("rsa-3072")
    others = [replace(rsa, message_bytes=4096), find_kernel("ecdsa-p256"), find_kernel("x25519")]
    assert len({ranking.job_of(kernel) for kernel in (rsa, *others)}) == 4
    assert ranking.job_of(rsa) == ranking.job_of(find_kernel("ec-elgamal-p256"))


def test_the_cheapest_gets_no_rank_if_it_is_broken_or_weak():
    field = [candidate("sound", 9), candidate("cracked", 1, broken=True), candidate("weak", 2, security_bits=112)]
    assert places(field) == [("sound", 1, ""), ("cracked", None, "broken"), ("weak", None, "under 128 bits")]
    table = ranking_table("Job", ranking.rank(field, "time", 128, {}), "time")
    assert "cracked" not in table.notes[0]


def test_equal_costs_share_a_place_and_a_limit_is_inclusive():
    field = [candidate("c", 7), candidate("a", 5), candidate("b", 5), candidate("big", 1, ram=1001)]
    assert places(field, limits={"ram": 1000}) == [
        ("a", 1, ""),
        ("b", 1, ""),
        ("c", 3, ""),
        ("big", None, "over the limit of RAM"),
    ]


def test_an_unknown_cost_does_not_pass_a_limit():
    assert places([candidate("a", 5, ram=None)], limits={"ram": 1000}) == [("a", None, "RAM not known")]


def test_a_diffie_hellman_exchange_and_a_kem_are_both_counted_for_two_sides():
    agreement = appraised("x25519", {"setup": 9000, "keygen": 100_000, "derive": 200_000})
    kem = appraised("ml-kem-768", {"setup": 9000, "keygen": 100_000, "encapsulate": 200_000, "decapsulate": 400_000})
    assert (agreement["time"], agreement["message"]) == (6, 2 * 32)
    assert (kem["time"], kem["message"]) == (7, 1184 + 1088)


def test_ram_is_static_data_and_the_peaks_of_the_operations_that_count():
    cycles = {"setup": 1000, "sign": 300_000, "verify": 200_000}
    assert appraised("ecdsa-p256", cycles)["ram"] == 100 + 300 + 7
    assert appraised("ecdsa-p256", cycles, "verify")["ram"] == 100 + 200 + 7


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toys")
    (folder / "toy.c").write_text(TOY)
    shared = {"purpose": "encryption", "security_bits": 512, "uses_library": False, "operations": ["seal", "open"]}
    for scheme, own in TOYS.items():
        description = {"scheme": scheme, "source": "toy.c", "sizes": {"output": 60}, **shared, **own}
        (folder / f"{scheme}.yaml").write_text(json.dumps(description))
    return ["--kernel-folder", str(folder), "--security", "512", "--seeds", "1"]


@pytest.fixture
def ranked(toys, cli):
    def run(*words):
        rows = cli.expect("compare", *words, *toys, "--json").rows
        return [(each["kernel"], each["rank"], each["objection"]) for each in rows]

    return run


def test_the_order_follows_the_cost_and_the_operation(ranked):
    assert ranked() == [("quick", 1, None), ("lean", 2, None)]
    assert ranked("--by", "ram") == ranked("--op", "open") == [("lean", 1, None), ("quick", 2, None)]
    assert ranked("--max-ram", "16KiB") == [("lean", 1, None), ("quick", None, "over the limit of RAM")]


def test_a_broken_scheme_that_is_named_is_measured_but_not_ranked(ranked):
    assert ranked("cracked", "lean") == [("lean", 1, None), ("cracked", None, "broken")]


def test_a_board_gives_energy_and_says_what_does_not_fit(toys, tmp_path, cli):
    board = tmp_path / "tiny.yaml"
    board.write_text("extends: sa1core\nboard: {voltage: 3, current_ma: 10, ram: {origin: 0x20000000, size: 16KiB}}\n")
    text = cli.expect("compare", *toys, "--core", board, "--by", "energy").stdout
    for words in ("Least energy: lean", "quick does not fit the 16KiB of RAM", "estimate", "never a choice", "cracked"):
        assert words in text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--security", "1000"], "the most is 256"),
        (["--by", "energy"], "no voltage and current"),
        (["--op", "verfy"], "did you mean 'verify'"),
        (["rsa-keygen-1024"], "the purpose of rsa-keygen-1024 is other"),
    ],
)
def test_a_question_with_no_answer_is_refused_before_any_work(words, message, cli):
    assert message in cli.expect("compare", *words, code=2).stderr


def test_a_limit_in_the_wrong_unit_is_refused(cli):
    assert "such as 250ms" in cli.expect("compare", "--max-time", "5mJ", code=2).stderr
