"""The commands work on the Cortex-M55 and its board."""

import pytest

import armcycles
from tests.support.files import write
from tests.support.programs import EXIT, assemble

M55 = "cortex-m55"
CACHED = {"pipeline.builtin.itcm": 0, "pipeline.builtin.dtcm": 0}


@pytest.mark.parametrize(("core", "settings"), [("mps3-an547", {}), (M55, CACHED)])
def test_a_kernel_counts_alike_on_both_engines_of_the_m55(core, settings):
    keywords = {"core": core, "settings": settings, "op": "derive"}
    rows = [armcycles.run("x25519", engine=engine, **keywords) for engine in ("jit", "interpreter")]
    assert rows[0].filter(regex="cycles|l1_").equals(rows[1].filter(regex="cycles|l1_"))


def test_without_its_tightly_coupled_memory_a_smaller_cache_costs_cycles():
    settings = {key: [value] for key, value in CACHED.items()} | {"il1.size": ["128", "32KiB"]}
    small, large = (
        armcycles.sweep("x25519", core=M55, op="derive", settings=settings).sort_values("il1_misses").cycles[::-1]
    )
    assert small > 1.1 * large


@pytest.mark.parametrize(
    ("choice", "advice"),
    [
        (["--core", "cortex-m33"], "Helium, which cortex-m33 does not run: use --core cortex-m55 or --core mps3-an547"),
        (["--core", M55, "--set", "pipeline.builtin.helium=none"], "Helium, which cortex-m55 does not run"),
    ],
)
def test_a_program_with_helium_is_pointed_to_the_cores_that_have_it(cli, tmp_path, choice, advice):
    assert advice in cli("run", assemble(M55, f"vadd.i32 q0, q0, q0; {EXIT}", tmp_path), *choice).stderr


def test_integer_helium_needs_no_fpu(cli, tmp_path):
    elf = assemble("-mcpu=cortex-m55+nofp -mfloat-abi=softfp", f"vadd.i32 q0, q0, q0; vpush {{d0}}; {EXIT}", tmp_path)
    without_fpu = ["run", elf, "--core", M55, "--set", "fpu=false"]
    assert "pipeline.builtin.helium: float needs fpu" in cli(*without_fpu).stderr
    assert "cycles" in cli(*without_fpu, "--set", "pipeline.builtin.helium=integer").stdout


@pytest.mark.parametrize(
    ("settings", "said"), [([], "banks of the DTCM"), (["--set", "pipeline.builtin.dtcm=0"], "data cache")]
)
def test_leak_knows_what_an_address_moves_on_the_m55(cli, tmp_path, settings, said):
    text = "unsigned char secret = 1; volatile int table[256], sink; int main(void) { sink = table[secret]; return 0; }"
    assert said in cli("leak", write(tmp_path / "main.c", text), "--secret", "secret", "--core", M55, *settings).stdout


@pytest.mark.parametrize("setting", ["dl1.latency=2", "predictor.kind=bimodal", "pipeline.builtin.itcm=100"])
def test_the_m55_refuses_what_it_does_not_model(cli, setting):
    assert setting.partition("=")[0] in cli("run", "x25519", "--core", M55, "--set", setting).stderr


def test_one_program_has_assembly_for_the_m4s_fpu_and_floating_point_helium(tmp_path):
    start = ".syntax unified; .thumb; .global {0}; .type {0}, %function; {0}:"
    sources = [
        write(tmp_path / "old.S", f".cpu cortex-m4; {start.format('park')} vmov s0, r0; vmov r0, s0; bx lr\n"),
        write(tmp_path / "new.S", f"{start.format('twice')} vdup.32 q0, r0; vadd.f32 q0, q0, q0; vmov r0, s3; bx lr\n"),
    ]
    text = "int park(int), twice(int); int main(void) { return twice(park(0x3f800000)) != 0x40000000; }"
    assert armcycles.run(write(tmp_path / "main.c", text), M55, sources=sources, op="twice").instructions.item() == 4
