"""A user's build of MIRACL. The refusals use a stand-in, so they never skip."""

import re
import subprocess

import pytest

import armcycles
from armcycles.base.errors import RunError, UsageError
from armcycles.build.miracl import find_miracl
from armcycles.model.core import load_core
from armcycles.model.kernel import find_kernel
from tests.support.kernels import ArmKernel, core_for, require_miracl

STRONGARM = "-mcpu=strongarm110 -marm"
M4 = "-mcpu=cortex-m4 -mthumb"
KERNELS = ["rsa-1024", "rsa-1024-plain", "ec-elgamal-p192", "ec-elgamal-p224", "ecdsa-p192", "ecdsa-p521"]


def stand_in(
    folder,
    flags=STRONGARM,
    mirdef="#define MIRACL 32",
    header='#include "mirdef.h"\n',
    code="void mirsys(void) {}",
    tools="arm-none-eabi-",
):
    folder.mkdir(exist_ok=True)
    (folder / "miracl.h").write_text(header)
    (folder / "mirdef.h").write_text(f"{mirdef}\n")
    (folder / "core.c").write_text(code)
    subprocess.run([f"{tools}gcc", *flags.split(), "-c", "core.c"], cwd=folder, check=True)
    subprocess.run([f"{tools}ar", "rcs", "libmiracl.a", "core.o"], cwd=folder, check=True)
    return folder


def test_each_core_takes_the_subfolder_of_its_architecture(tmp_path):
    for architecture, flags in {"armv4": STRONGARM, "armv7e-m": M4, "armv7-a": "-march=armv7-a"}.items():
        stand_in(tmp_path / architecture, flags)
    for core, architecture in {"sa110": "armv4", "dwm1001": "armv7e-m", "cortex-a53": "armv7-a"}.items():
        assert find_miracl(load_core(core), tmp_path).folder == tmp_path / architecture
    with pytest.raises(UsageError, match="no subfolder armv6-m for cortex-m0plus"):
        find_miracl(load_core("cortex-m0plus"), tmp_path)


@pytest.mark.parametrize(
    ("core", "build", "cause"),
    [
        ("sa1core", {"flags": M4}, "built for armv7e-m"),
        ("sa1core", {"flags": "-march=armv5te"}, "built for armv5te"),
        ("sa1core", {"flags": "-march=armv4t -mthumb"}, "holds Thumb code"),
        ("sa1core", {"flags": f"{STRONGARM} -mbig-endian"}, "big-endian"),
        ("sa1core", {"flags": "", "tools": ""}, "does not suit sa1core"),
        ("sa1core", {"code": "void other(void) {}"}, "no archive that defines mirsys"),
        ("sa1core", {"mirdef": "#define MIRACL 64"}, "need 32-bit words"),
        ("sa1core", {"mirdef": "#define MIRACL 32\n#define MR_STATIC 8"}, "built with MR_STATIC"),
        ("cortex-m3", {"flags": M4}, "built for armv7e-m"),
        ("cortex-m3", {"flags": "-march=armv7-a"}, "built for armv7-a"),
        ("cortex-m4", {"flags": "-mcpu=cortex-m0plus -mthumb"}, "built for armv6-m"),
        ("cortex-m4", {"flags": f"{M4} -mfloat-abi=hard"}, "another -mfloat-abi"),
    ],
)
def test_an_unsuitable_build_is_refused(tmp_path, core, build, cause):
    with pytest.raises(UsageError, match=f"{re.escape(str(tmp_path))}.*{cause}"):
        find_miracl(load_core(core), stand_in(tmp_path, **build))


def test_an_archive_that_is_cut_short_is_refused(tmp_path):
    archive = stand_in(tmp_path) / "libmiracl.a"
    archive.write_bytes(archive.read_bytes()[:200])
    with pytest.raises(UsageError, match="does not suit"):
        find_miracl(load_core("sa1core"), tmp_path)


def test_with_no_miracl_the_command_says_which_variable_to_set(cli):
    result = cli("run", "rsa-1024", "--library", "miracl", env={"ARMCYCLES_MIRACL": ""})
    assert (result.returncode, result.stdout) == (2, "") and "ARMCYCLES_MIRACL" in result.stderr


@pytest.mark.parametrize("name", KERNELS)
def test_both_libraries_give_the_same_ciphertexts_and_signatures(name):
    theirs, ours = (ArmKernel(find_kernel(name), library=library).run() for library in ("miracl", "builtin"))
    assert ours and ours == theirs


@pytest.mark.parametrize("architecture", ["armv4", "armv6-m", "armv7-m", "armv7e-m"])
@pytest.mark.parametrize("name", ["rsa-1024", "ecdsa-p192", "ec-keygen-k571"])
def test_no_operation_takes_a_tenth_more_cycles_than_with_miracl(name, architecture):
    core = core_for(architecture)
    if re.search(r"^#define MR_(COMBA|KCM)", (require_miracl(core).folder / "mirdef.h").read_text(), re.MULTILINE):
        pytest.skip("this MIRACL has assembly code; the bound is for its portable C")
    theirs, ours = (armcycles.run(name, core=core.name, library=library) for library in ("miracl", "builtin"))
    assert set(theirs.library) == {"miracl"} and list(ours.operation) == list(theirs.operation)
    assert (ours.cycles <= 1.1 * theirs.cycles).all()


def test_key_generation_keeps_up_with_miracl_on_a_seed_that_finds_its_primes_at_once():
    require_miracl(core_for("armv7-m"))
    choices = {"core": "cortex-m3", "seed": 2, "op": "keygen"}
    theirs, ours = (armcycles.run("rsa-keygen-1024", library=name, **choices) for name in ("miracl", "builtin"))
    assert ours.cycles.item() <= 1.1 * theirs.cycles.item()


DIVIDE_BY_ZERO = '#include "miracl.h"\nint main(void) { mirsys(8, 0)HANDLED; big x = mirvar(1); subdiv(x, 0, x); }'
STAND_IN_HEADER = """#include "mirdef.h"
typedef unsigned mr_small;
typedef int *big;
typedef struct { int ERCON, ERNUM; } miracl;
miracl *mirsys(int, mr_small), *get_mip(void);
big mirvar(int);
int subdiv(big, int, big);
"""
STAND_IN_LIBRARY = """#include <stdlib.h>
#include "miracl.h"
static miracl instance;
miracl *get_mip(void) { return &instance; }
miracl *mirsys(int digits, mr_small base) { return &instance; }
void mirexit(void) {}
big mirvar(int value) { return 0; }
__attribute__((noipa)) void mr_berror(int number) {
    if (instance.ERCON) { instance.ERNUM = number; return; }
#ifndef MR_NO_STANDARD_IO
    exit(0);
#endif
}
int subdiv(big x, int divisor, big y) { mr_berror(2); return 0; }
"""


@pytest.mark.parametrize("library", ["builtin", "miracl", "stand-in", "silent stand-in"])
def test_an_error_fails_a_program_unless_it_handles_errors_itself(library, tmp_path, monkeypatch):
    """MIRACL exits with 0 after an error or, built with no standard I/O, goes on."""
    if library == "miracl":
        require_miracl(core_for("armv4"))
    if "stand-in" in library:
        mirdef = "#define MIRACL 32\n" + "#define MR_NO_STANDARD_IO" * ("silent" in library)
        folder = stand_in(tmp_path / "miracl", mirdef=mirdef, header=STAND_IN_HEADER, code=STAND_IN_LIBRARY)
        monkeypatch.setenv("ARMCYCLES_MIRACL", str(folder))
        library = "miracl"
    (tmp_path / "my.c").write_text(DIVIDE_BY_ZERO)
    assert armcycles.run(tmp_path / "my.c", library=library, cflags="-DHANDLED=->ERCON=1").cycles.item() > 0
    with pytest.raises(RunError, match=r"MIRACL error|status 1"):
        armcycles.run(tmp_path / "my.c", library=library, cflags="-DHANDLED=")
