"""Kernels and programs on each shipped core, and on boards that are too small for them."""

import pytest

import armcycles
from armcycles.base.errors import DoesNotFitError
from armcycles.build.fit import static_sizes
from armcycles.build.programs import build_kernel, build_source
from armcycles.model.core import core_names, load_core
from armcycles.model.kernel import find_kernel
from tests.support.kernels import ARCHITECTURES, STRICT, ArmKernel, host_outputs, parse_outputs, run_on_qemu
from tests.support.paths import EXAMPLES

BOARD = "arduino-zero"
# The Cortex-A cores of one instruction set differ only in the compiler's tuning, and each would build the library anew.
CORES = [name for name in core_names() if name not in ("cortex-a15", "cortex-a72")]


def output_on(core, elf, capfd):
    """From our engine where it has the core, and else from qemu-arm."""
    if "builtin" in core.simulators:
        armcycles.run(elf, core=core.name)
        return capfd.readouterr().err
    result = run_on_qemu(elf, core.architecture)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("name", ["rsa-1024", "ec-elgamal-p224", "ecdsa-p521", "mqq-160"])
def test_a_kernel_compiles_without_a_warning_and_gives_the_outputs_of_the_host(name, architecture):
    assert ArmKernel(find_kernel(name), architecture, cflags=STRICT).run() == host_outputs(name)


@pytest.mark.parametrize("name", CORES)
def test_every_core_signs_as_the_host_does(name, capfd):
    core, expected = load_core(name), host_outputs("ecdsa-p192")
    elf = build_kernel(find_kernel("ecdsa-p192"), core, show_outputs=True).elf
    assert parse_outputs(output_on(core, elf, capfd)) == expected


@pytest.mark.parametrize("name", core_names())
def test_printf_and_malloc_work_on_every_core(name, capfd):
    core = load_core(name)
    assert output_on(core, build_source(EXAMPLES / "crc.c", core).elf, capfd) == "CRC-32 abfadd46\n"


def test_inline_assembly_leaves_the_cortex_m0plus_a_register_for_a_frame_pointer():
    kernel = find_kernel("x25519")
    assert ArmKernel(kernel, "armv6-m", cflags="-fno-omit-frame-pointer").run() == ArmKernel(kernel, "armv6-m").run()


def test_a_public_key_that_is_larger_than_the_flash_is_reported(cli):
    result = cli("run", "mqq-192", "--core", BOARD, "--json")
    assert (result.returncode, result.stdout) == (1, "")
    assert f"mqq-192 does not fit the 256KiB of flash of {BOARD}: it needs 45" in result.stderr


def test_variables_heap_and_stack_together_must_fit_the_ram_to_the_byte():
    whole = armcycles.run("rsa-1024", core=BOARD, op="program").iloc[0]
    variables = static_sizes(build_kernel(find_kernel("rsa-1024"), load_core(BOARD)).elf).ram_bytes
    need = int(variables + whole.heap_bytes + whole.stack_bytes)
    assert min(variables, whole.heap_bytes, whole.stack_bytes) > 200

    def run_with(size):
        return armcycles.run("rsa-1024", core=BOARD, op="program", settings={"board.ram.size": size})

    assert run_with(need).cycles.item() == whole.cycles
    with pytest.raises(DoesNotFitError, match=f"of RAM of {BOARD}: it needs {need:,} bytes"):
        run_with(need - 1)


@pytest.mark.parametrize(
    ("body", "part"),
    [
        ("static volatile char bytes[40000]; return bytes[0];", "for variables"),
        ("volatile char bytes[40000]; return bytes[0] = 0;", r"40,0\d\d of stack"),
        ("void *volatile bytes = __builtin_malloc(40000); return !bytes;", r"4\d,\d+ of heap"),
    ],
)
def test_a_program_that_needs_40_kilobytes_does_not_fit_32(tmp_path, body, part):
    (tmp_path / "my.c").write_text(f"int main(void) {{ {body} }}\n")
    with pytest.raises(DoesNotFitError, match=f"my.c does not fit the 32KiB of RAM.*{part}"):
        armcycles.run(tmp_path / "my.c", core=BOARD)
