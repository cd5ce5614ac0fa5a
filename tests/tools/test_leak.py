from pathlib import Path

import pytest

from tests.support.paths import TOOL_PROGRAMS

SECRETS = TOOL_PROGRAMS / "secrets.c"


def with_key(body):
    code = f"function main\nldr r1, =key\nldr r0, [r1]\n{body}\nmov pc, lr\nend main\n"
    return code + ".data\n.type key, %object\nkey: .word 5\n.size key, 4\n"


def source_at(difference):
    return SECRETS.read_text().splitlines()[difference["line"] - 1]


@pytest.mark.parametrize("core", ["sa1core", "cortex-m4"])
def test_each_kind_of_leak_is_found_at_its_line(cli, core):
    constant, address, branch = cli.expect("leak", SECRETS, "--core", core, "--json").rows
    kinds = ("cycles_differ", "branches_differ", "addresses_differ")
    assert [constant[kind] for kind in (*kinds, "leaks")] == [False] * 4
    assert (address["branches_differ"], address["addresses_differ"]) == (False, True)
    assert "the address leak" in source_at(address["first_address"])
    assert address["first_address"]["instruction"].startswith("ldrb")
    assert [branch[kind] for kind in kinds] == [True, True, None]
    assert "the branch leak" in source_at(branch["first_branch"])
    assert branch["first_branch"]["function"] == "count_down"


def test_the_first_secret_costs_what_run_says(cli):
    rows = cli.expect("run", SECRETS, "--json").rows[:-1]
    assert [row["cycles"][0] for row in cli.expect("leak", SECRETS, "--json").rows] == [row["cycles"] for row in rows]


def test_the_text_shows_the_instruction_and_its_source(cli):
    text = cli.expect("leak", SECRETS, "--op", "look_up").stdout
    assert "first address that differs" in text
    assert "ldrb" in text
    assert "return table[key[0]] + 1;" in text
    assert "evidence, not proof" in cli.expect("leak", SECRETS, "--op", "mix").stdout


def test_a_variable_of_an_elf_can_be_the_secret(cli, arm_elf):
    elf = arm_elf(with_key("cmp r0, #0\nbeq 1f\nnop\n1:"))
    before = elf.read_bytes()
    (row,) = cli.expect("leak", elf, "--secret", "key", "--json").rows
    assert row["secrets"] == ["as written", "all zeros", "all ones", "random 1"]
    assert (row["first_branch"]["index"], row["first_branch"]["secrets"]) == (4, ["as written", "all zeros"])
    assert elf.read_bytes() == before


def test_an_early_terminating_multiplier_leaks_with_no_branch_or_address(cli, arm_elf):
    elf = arm_elf(with_key("mul r2, r1, r0\nadd r2, r2, r2\n" * 4))
    (row,) = cli.expect("leak", elf, "--secret", "key", "--core", "sa110", "--json").rows
    assert (row["cycles_differ"], row["branches_differ"], row["addresses_differ"]) == (True, False, False)
    assert row["first_timing"]["cause"]["instruction"].startswith("mul")
    assert not cli.expect("leak", elf, "--secret", "key", "--json").rows[0]["leaks"]


def test_timing_that_an_earlier_look_up_moved_is_told_from_a_leak_of_the_operation(cli, arm_elf):
    warm = "ldr r2, =table\nand r0, r0, #0x40\nldr r3, [r2, r0]\npush {lr}\nbl second\npop {pc}\n"
    second = "function second\nldr r3, [r2]\n" + "add r3, r3, r3\n" * 8 + "mov pc, lr\nend second\n"
    elf = arm_elf(with_key(warm + second) + ".balign 128\ntable: .space 128")
    (row,) = cli.expect("leak", elf, "--secret", "key", "--op", "second", "--json").rows
    assert (row["cycles_differ"], row["addresses_differ"], row["first_timing"]["cause"]) == (True, False, None)
    assert "earlier code left" in cli.expect("leak", elf, "--secret", "key", "--op", "second").stdout


def test_a_kernel_runs_on_its_other_keys(cli):
    (row,) = cli.expect("leak", "mqq-160", "--op", "decrypt", "--secrets", "2", "--json").rows
    assert row["addresses_differ"]
    assert row["first_address"]["file"] == "kernels/schemes/mqq.c"


def test_a_secret_on_which_the_program_fails_gives_no_verdict(cli, arm_elf):
    elf = arm_elf(with_key("cmp r0, #0\nmoveq r0, #9\nmoveq r7, #1\nswieq 0"))
    result = cli.expect("leak", elf, "--secret", "key", code=1)
    assert "with all zeros" in result.stderr
    assert not result.stdout


def test_a_program_with_nothing_to_vary_is_refused_rather_than_passed(cli):
    Path("plain.c").write_text("int key[4];\nint main(void) { return key[0]; }\n")
    assert "no secret to vary" in cli.expect("leak", "plain.c", code=2).stderr
    assert "not zero" in cli.expect("leak", "plain.c", "--secret", "key", code=2).stderr
    assert "did you mean 'key'" in cli.expect("leak", "plain.c", "--secret", "kye", code=2).stderr
    cli.expect("build", "mqq-160", "-o", "mqq.elf")
    assert "give the kernel's name" in cli.expect("leak", "mqq.elf", code=2).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["mqq-160", "--secret", "key"], "its own sets of secrets"),
        (["mqq-160", "--secrets", "1"], "from 2 to"),
        (["rsa-1024", "--secrets", "200"], "has only"),
        (["mqq-160", "--simulator", "simplescalar"], "needs the built-in simulator"),
    ],
)
def test_bad_requests_are_refused(cli, words, message):
    assert message in cli.expect("leak", *words, code=2).stderr
