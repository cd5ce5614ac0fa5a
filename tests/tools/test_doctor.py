import re

UNSET = dict.fromkeys(("ARMCYCLES_SIMPLESCALAR", "ARMCYCLES_GEM5", "ARMCYCLES_MIRACL"), "")


def verdicts(result):
    return dict(re.findall(r"^(\w+) +(\w+)", result.stdout, re.MULTILINE))


def test_the_defaults_need_none_of_the_users_programs(cli):
    result = cli("doctor", env=UNSET)
    assert result.returncode == 0
    assert verdicts(result) == {
        "compiler": "ok",
        "engine": "ok",
        "simplescalar": "absent",
        "gem5": "absent",
        "miracl": "absent",
    }


def test_each_fault_is_named_and_the_other_checks_still_run(cli, tmp_path):
    named = {"ARMCYCLES_SIMPLESCALAR": "true", "ARMCYCLES_GEM5": f"{tmp_path}/no", "ARMCYCLES_MIRACL": str(tmp_path)}
    result = cli("doctor", env=named)
    assert result.returncode == 1
    assert list(verdicts(result).values()) == ["ok", "ok", "FAILED", "FAILED", "FAILED"]
    for cause in ("no SimpleScalar banner", "does not exist", "libmiracl.a"):
        assert cause in result.stdout


def test_a_missing_compiler_comes_with_its_install_line(cli, tmp_path):
    result = cli("doctor", env=UNSET | {"PATH": str(tmp_path)})
    assert result.returncode == 1
    assert "apt-get install gcc-arm-none-eabi" in result.stdout


def test_the_real_simulators_pass(cli, real_simplescalar, real_gem5):
    found = verdicts(cli("doctor"))
    assert (found["simplescalar"], found["gem5"]) == ("ok", "ok")
