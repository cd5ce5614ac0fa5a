"""What a user writes in a core file or on the command line counts, or is refused."""

import pytest

import armcycles


@pytest.mark.parametrize(
    ("core", "axis"),
    [
        ("sa1core", "pipeline.simplescalar.decode_width=1,2"),
        ("sa110", "pipeline.builtin.alus=1,2"),
        ("cortex-m4", "memory.first_latency=10,20"),
    ],
)
def test_a_sweep_over_what_is_not_read_is_refused(cli, core, axis):
    result = cli("sweep", "mqq-160", "--core", core, "--set", axis)
    assert (result.returncode, result.stdout) == (2, "") and axis.split("=")[0].split(".")[0] in result.stderr


def test_two_cores_that_differ_only_in_what_is_not_read_are_refused(cli, tmp_path):
    (tmp_path / "wide.yaml").write_text("extends: sa1core\npipeline: {simplescalar: {decode_width: 2}}")
    result = cli("sweep", "mqq-160", "--core", "sa1core", "--core", tmp_path / "wide.yaml")
    assert result.returncode == 2 and "does not read: pipeline.simplescalar.decode_width" in result.stderr


@pytest.mark.parametrize("core", ["cortex-m0+", "Cortex-M0+", "CORTEX_M0PLUS"])
def test_names_are_taken_as_people_type_them(core):
    row = armcycles.run("MQQ-160", core, op="Encrypt").iloc[0]
    assert (row.kernel, row.core, row.operation) == ("mqq-160", "cortex-m0plus", "encrypt")


def test_a_quote_in_a_setting_stays_text(cli, source, tmp_path):
    check = ["check", "--baseline", tmp_path / "cycles.yaml"]
    assert cli(*check, source(""), "--set", 'description=Ann\'s "board"', "--update").returncode == 0
    assert cli(*check).stdout.startswith("Cycles: same")
