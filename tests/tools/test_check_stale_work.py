"""The gate never passes what was built from other inputs, or what it did not run."""

import shutil
import subprocess
from pathlib import Path

import pytest

from armcycles.tools.check.baseline import read_baseline
from tests.support.cli import COMMAND
from tests.support.files import write

CHECK = ("check", "--baseline", "cycles.yaml")
MAIN = "volatile int v; int main(void) { for (int i = 0; i < COUNT; i++) v = i; return 0; }\n"
EXTERNAL = f"extern const int count;\n#define COUNT count\n{MAIN}"
WORSE, NOT_COMPARABLE = 3, 4


def count_object(count):
    write("count.c", f"const int count = {count};")
    subprocess.run(["arm-none-eabi-gcc", "-march=armv4", "-c", "count.c"], check=True)


def archive(count, mode="rcs"):
    count_object(count)
    if mode == "rcs" or not Path("libmine.a").exists():
        subprocess.run(["arm-none-eabi-ar", mode, "libmine.a", "count.o"], check=True)


def assembly(directive):
    return f'__asm__(".section .rodata\\n.align 2\\n.global count\\ncount: {directive}\\n.text");\n{EXTERNAL}'


def shadowing_header(count):
    write("first/count.h" if count > 10 else "second/count.h", f"#define COUNT {count}")


INPUTS = {
    "archive by file name": (EXTERNAL, "-L. -l:libmine.a", archive),
    "archive by library name": (EXTERNAL, "-L. -lmine", archive),
    "member of a thin archive": (EXTERNAL, "-L. -lmine", lambda count: archive(count, "rcsT")),
    "incbin": (assembly('.incbin \\"n.bin\\"'), "", lambda n: Path("n.bin").write_bytes(n.to_bytes(4, "little"))),
    "assembler include": (assembly('.include \\"n.s\\"'), "", lambda n: write("n.s", f".word {n}\n")),
    "computed include": (f"#include NAME\n{MAIN}", "'-DNAME=\"n.h\"'", lambda n: write("n.h", f"#define COUNT {n}")),
    "forced include": (MAIN, "-include n.h", lambda n: write("n.h", f"#define COUNT {n}")),
    "new header that hides another": (f'#include "count.h"\n{MAIN}', "-Ifirst -Isecond", shadowing_header),
}


@pytest.mark.parametrize("kind", INPUTS)
def test_all_that_a_build_reads_is_in_its_key(cli, kind):
    text, flags, set_count = INPUTS[kind]
    write("my.c", text)
    Path("first").mkdir()
    set_count(10)
    cli.expect(*CHECK, "my.c", f"--cflags={flags}", "--update")
    cli.expect(*CHECK)
    set_count(1000)
    cli.expect(*CHECK, code=WORSE)


def test_a_baseline_measures_the_copy_of_the_checkout_that_it_is_in(cli, tmp_path, monkeypatch):
    write("one/my.c", f'#include "n.h"\n{MAIN}')
    write("one/include/n.h", "#define COUNT 10")
    write("one/core.yaml", "extends: sa1core")
    one = tmp_path / "one"
    monkeypatch.chdir(one)
    cli.expect(*CHECK, one / "my.c", "--core", one / "core.yaml", f"--cflags=-I{one}/include", "--update")
    assert str(tmp_path) not in Path("cycles.yaml").read_text()
    monkeypatch.chdir(shutil.copytree(one, tmp_path / "two"))
    cli.expect(*CHECK)
    write("include/n.h", "#define COUNT 1000")
    cli.expect(*CHECK, code=WORSE)


def test_a_target_that_has_gone_is_not_the_same(cli):
    for name in ("kept.c", "gone.c"):
        write(name, f"#define COUNT 10\n{MAIN}")
        cli.expect(*CHECK, name, "--update")
    Path("gone.c").rename("renamed.c")
    assert "gone.c" in cli.expect(*CHECK, code=NOT_COMPARABLE).stdout
    assert not cli.expect(*CHECK, "renamed.c", code=NOT_COMPARABLE).stdout.startswith("Cycles: same")


def test_updates_at_once_keep_all_entries(cli):
    write("my.c", f"#define COUNT 10\n{MAIN}")
    cores = ["sa1core", "sa110", "cortex-m3", "cortex-m4"]
    command = [*COMMAND, *CHECK, "my.c", "--update", "--core"]
    assert [update.wait() for update in [subprocess.Popen([*command, core]) for core in cores]] == [0] * len(cores)
    assert len(read_baseline(Path("cycles.yaml"))) == len(cores)
