"""The build stage: what goes into an ELF, and what must not."""

import os
import re
import shutil
import subprocess

import pytest
from elftools.elf.elffile import ELFFile

import armcycles
from armcycles.base.errors import UsageError
from armcycles.base.paths import PACKAGE
from armcycles.build import link as build_link
from armcycles.build import objects as build_objects
from armcycles.build.choices import BuildChoices
from armcycles.build.programs import build_kernel, build_source, key_of
from armcycles.build.toolchain import run_tool
from armcycles.model.core import load_core
from armcycles.model.kernel import find_kernel
from tests.support.cli import COMMAND
from tests.support.files import edit
from tests.support.kernels import core_for, patched
from tests.support.paths import EXAMPLES

SA1CORE = core_for("armv4")


def build_key(kernel, core, **choices):
    return key_of(kernel, core, BuildChoices(**choices))


def sections(elf):
    with elf.open("rb") as file:
        return {section.name: (section["sh_addr"], section.data()) for section in ELFFile(file).iter_sections()}


def mnemonics(elf, *options):
    listing, _ = run_tool("objdump", ["-d", "--no-show-raw-insn", *options, elf], "cannot disassemble")
    return set(re.findall(r"^ +[0-9a-f]+:\t(\w+)", listing, re.MULTILINE))


def test_the_elf_is_the_same_wherever_the_checkout_the_source_and_the_cache_are(tmp_path):
    place = tmp_path / "some where"
    shutil.copytree(PACKAGE, place / "armcycles", ignore=shutil.ignore_patterns("target", "bin", "src"))
    shutil.copytree(EXAMPLES, place / "mine")
    environment = os.environ | {"ARMCYCLES_CACHE": str(tmp_path / "cache"), "PYTHONPATH": str(place)}
    here = {
        "dh-1024": build_kernel(find_kernel("dh-1024", [EXAMPLES / "kernels"]), SA1CORE),
        "mqq-160": build_kernel(find_kernel("mqq-160"), SA1CORE),
        place / "mine/crc.c": build_source(EXAMPLES / "crc.c", SA1CORE),
    }
    for target, built in here.items():
        words = ["build", target, "--kernel-folder", place / "mine/kernels", "-o", place / "x.elf"]
        subprocess.run([*COMMAND, *words], cwd="/", env=environment, check=True)
        assert (place / "x.elf").read_bytes() == built.elf.read_bytes(), target


def test_a_second_build_compiles_and_links_nothing(monkeypatch):
    first = build_kernel(find_kernel("ecdsa-p192"), SA1CORE)
    for module in (build_objects, build_link):
        monkeypatch.setattr(module, "run_tool", lambda *words: pytest.fail(f"ran {words}"))
    assert build_kernel(find_kernel("ecdsa-p192"), SA1CORE) == first


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("dh.c", "mirvar(2)", "mirvar(3)"),
        ("dh.yaml", "share, agree", "agree"),
        ("group-1024.yaml", 'peer_share: "d', 'peer_share: "c'),
        ("extra.h", "1", "2"),
    ],
)
def test_an_edit_to_any_file_of_a_kernel_changes_its_key(tmp_path, name, old, new):
    folder = shutil.copytree(EXAMPLES / "kernels", tmp_path / "kernels")
    (folder / "extra.h").write_text("int extra = 1;\n")
    (folder / "dh.c").write_text('#include "extra.h"\n' + (folder / "dh.c").read_text())
    before = build_key(find_kernel("dh-1024", [folder]), SA1CORE)
    edit(folder / name, re.escape(old), new)
    assert build_key(find_kernel("dh-1024", [folder]), SA1CORE) != before


def test_cache_settings_need_no_new_build():
    smaller = load_core("sa1core", {"dl1.size": "4KiB"})
    assert build_key(find_kernel("rsa-1024"), smaller) == build_key(find_kernel("rsa-1024"), SA1CORE)


@pytest.mark.parametrize("choice", [{"secret": 1}, {"seed": 1}, {"show_outputs": True}])
def test_a_secret_or_a_seed_changes_constants_and_nothing_else(choice):
    kernel = find_kernel("ecdsa-p192")
    plain, other = (sections(build_kernel(kernel, SA1CORE, **choices).elf) for choices in ({}, choice))
    assert [name for name in plain if plain[name] != other[name]] == [".rodata"]


def test_a_secret_that_a_kernel_lacks_is_refused():
    kernel = find_kernel("rsa-1024")
    with pytest.raises(UsageError, match=f"has {kernel.secrets} sets of secrets"):
        build_kernel(kernel, SA1CORE, secret=kernel.secrets)


@pytest.mark.parametrize("name", ["mqq-160", "rsa-1024"])
def test_repeats_add_to_the_whole_run_but_not_to_the_operations_or_the_heap(tmp_path, name):
    elf = build_kernel(find_kernel(name), SA1CORE).elf
    (tmp_path / "thrice.elf").write_bytes(patched(elf, {"armcycles_repeats": (3).to_bytes(4, "little")}))
    once, thrice = (armcycles.run(path).set_index("operation") for path in (elf, tmp_path / "thrice.elf"))
    operations = ["encrypt", "decrypt"]
    assert list(thrice.cycles[operations]) == list(once.cycles[operations])
    assert thrice.heap_bytes["program"] == once.heap_bytes["program"]
    added = thrice.instructions["program"] - once.instructions["program"]
    assert added == pytest.approx(2 * once.instructions[operations].sum(), rel=0.05)


@pytest.mark.parametrize(
    ("architecture", "best"),
    [("armv4", "umlal"), ("armv6-m", "muls"), ("armv7-m", "umlal"), ("armv7e-m", "umaal"), ("armv7-a", "umaal")],
)
def test_the_inner_loop_multiplies_with_the_best_instruction_of_the_core(architecture, best):
    elf = build_kernel(find_kernel("rsa-1024"), core_for(architecture)).elf
    used = mnemonics(elf, "--disassemble=words_multiply_add")
    assert {name for name in used if re.search("mul|mla|maal|^blx?$", name)} == {best}


@pytest.mark.parametrize("name", ["rsa-1024", "ec-elgamal-p192", "ecdsa-p192", "mqq-160", "x25519", "ed25519"])
def test_kernels_for_armv4_avoid_what_simplescalar_lacks_or_gets_wrong(name):
    used = mnemonics(build_kernel(find_kernel(name), SA1CORE).elf)
    assert "ldr" in used and not [name for name in used if name.startswith(("bx", "blx", "smlal"))]


@pytest.mark.parametrize(
    "flags", ["-O2; rm x", "-o x", "-S", "@flags", "-fplugin=x.so", "-Wl,-Map=x", "-I", "'-O2", "-L . -l mine"]
)
def test_flags_that_do_more_than_shape_code_are_refused(flags):
    with pytest.raises(UsageError, match="cflags"):
        build_key(find_kernel("mqq-160"), SA1CORE, cflags=flags)


def test_a_missing_compiler_gets_the_line_that_installs_it(cli, tmp_path):
    result = cli("build", "mqq-160", cwd=tmp_path, env={"PATH": str(tmp_path)})
    assert result.returncode == 1 and "apt-get install gcc-arm-none-eabi" in result.stderr
