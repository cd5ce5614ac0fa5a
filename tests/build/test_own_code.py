"""A user's C file or folder of kernels, as docs/guides/own-code.md describes them."""

import csv
import json
import re
import shutil
import zlib

import pytest

import armcycles
from armcycles.base.errors import RunError
from armcycles.build.programs import build_source
from tests.support.files import edit
from tests.support.kernels import core_for
from tests.support.paths import EXAMPLES

CRC = EXAMPLES / "crc.c"


@pytest.fixture
def mine(tmp_path):
    return shutil.copytree(EXAMPLES, tmp_path / "my work")


def test_the_example_gives_a_row_for_each_mark_and_prints_the_crc_of_its_data(cli, source):
    dump = source("char data[1024]; armcycles_random(data, 1024); for (int i = 0; i < 1024; i++) printf(HEX, data[i]);")
    data = bytes.fromhex(cli("run", dump, "--json", "--cflags", """'-DHEX="%02x"'""").stderr[:2048])
    result = cli("run", CRC, "--json")
    assert f"CRC-32 {zlib.crc32(data):08x}\n" in result.stderr
    rows = {row["operation"]: row for row in json.loads(result.stdout)}
    assert list(rows) == ["bitwise", "make_table", "table", "program"]
    assert rows["bitwise"]["heap_bytes"] == 0 and rows["make_table"]["heap_bytes"] >= 1024
    assert rows["table"]["loads"] == pytest.approx(2 * 1024, abs=10)


def test_the_manual_s_program_measures_its_loop_and_no_more(tmp_path):
    manual = (EXAMPLES.parent / "docs" / "guides" / "own-code.md").read_text()
    (tmp_path / "my.c").write_text(manual.split("```c\n")[1].split("```")[0])
    assert armcycles.run(tmp_path / "my.c", op="sum").loads.item() == pytest.approx(256, abs=8)


def test_op_measures_a_function_without_the_marks_around_it():
    marked, function = (armcycles.run(CRC, op=name).instructions.item() for name in ("table", "crc_by_table"))
    assert 0 < marked - function < 20


def test_the_c_library_formats_allocates_and_has_no_files(source, capfd):
    body = """
        volatile double two = 2;
        char *text = realloc(calloc(1, 8), 1 << 20);
        void *volatile too_much = malloc(1 << 30);
        snprintf(text, 99, "%.3f %lld", sqrt(two), 1LL << 40);
        printf("%s %d %d %d and no newline", text, !too_much, !fopen("my.c", "r"), getchar());"""
    armcycles.run(source(body))
    assert "1.414 1099511627776 1 1 -1 and no newline" in capfd.readouterr().err


def test_printf_takes_the_length_letters_of_c99(source, capfd):
    body = r"""
        char text[40];
        snprintf(text, sizeof text, "%-3zu|%jd", sizeof text, (intmax_t)-1 << 40);
        printf("%s %%zt %*td %zx jazz %s", text, 3, (ptrdiff_t)-7, (size_t)255, "end");
        say(" %zu %s", sizeof text, "too");"""
    say = "void say(char *format, ...) { va_list list; va_start(list, format); vfprintf(stdout, format, list); }"
    armcycles.run(source(body, f"#include <stdarg.h>\n#include <stdint.h>\n{say}"))
    assert "40 |-1099511627776 %zt  -7 ff jazz end 40 too" in capfd.readouterr().err


def test_aligned_memory_can_be_allocated(source, capfd):
    armcycles.run(source('void *volatile block = aligned_alloc(256, 512); printf("%u ", (unsigned)block);'))
    address = int(capfd.readouterr().err.split()[0])
    assert address > 0 and address % 256 == 0


@pytest.mark.parametrize("convention", ["hard", "soft"])
def test_flags_may_change_how_a_cortex_m4_passes_floats(source, capfd, convention):
    path = source('volatile float one = 1; printf("%.4f", sinf(one));')
    armcycles.run(path, core="cortex-m4", cflags=f"-mfloat-abi={convention}")
    assert "0.8415" in capfd.readouterr().err


def test_the_seed_and_the_secret_each_choose_another_random_stream(source, capfd):
    path = source('unsigned x; armcycles_random(&x, 4); printf("%u %u %u\\n", armcycles_seed, armcycles_secret, x);')
    lines = []
    for seed, secret in [(0, 0), (5, 0), (0, 5)]:
        armcycles.run(build_source(path, core_for("armv4"), seed=seed, secret=secret).elf)
        lines.append(capfd.readouterr().err.split())
    assert [line[:2] for line in lines] == [["0", "0"], ["5", "0"], ["0", "5"]]
    assert len({line[2] for line in lines}) == 3


def test_an_edit_to_a_header_reaches_the_next_run(source, tmp_path):
    path = source("return STATUS;", '#include "status.h"')
    (tmp_path / "status.h").write_text("#define STATUS 0\n")
    armcycles.run(path)
    (tmp_path / "status.h").write_text("#define STATUS 7\n")
    with pytest.raises(RunError, match="status 7"):
        armcycles.run(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("int main(void) {\n  return x;\n}", "my.c:2:10: error: 'x' undeclared"),
        ('#include "absent.h"', "absent.h: No such file"),
        ("int f(void); int main(void) { return f(); }", "undefined reference to `f'"),
        ("", "has no function main"),
        ('#include "kernel.h"', "with --kernel-folder"),
        ("char big[1 << 30]; int main(void) { return big[1]; }", "the limit for its variables is 64MiB"),
        ('#include "miracl.h"\nvoid fft_mult(void); int main(void) { fft_mult(); }', "only part of MIRACL's API"),
    ],
)
def test_a_program_that_cannot_be_built_gets_the_cause_and_no_row(cli, tmp_path, text, message):
    (tmp_path / "my.c").write_text(text)
    result = cli("run", "my.c", "--json", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "") and message in result.stderr


def test_a_kernel_folder_outside_the_checkout_joins_a_study(cli, mine, tmp_path):
    result = cli("study", mine / "study.yaml", "-o", "out", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    with (tmp_path / "out" / "rows.csv").open() as file:
        ran = {(row["kernel"], row["operation"]) for row in csv.DictReader(file)}
    assert {("dh-1024", "share"), ("dh-1024", "agree"), ("rsa-1024", "decrypt")} <= ran


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("mirvar(2)", "mirvar(3)", "computed a wrong answer"),
        ("void kernel_load(void) {", "void kernel_load(void) { __builtin_exit(0);", "before the answer was checked"),
        ("void kernel_agree", "void kernel_agreed", "undefined reference to `kernel_agree'"),
    ],
)
def test_a_faulty_kernel_gives_no_row(cli, mine, old, new, message):
    edit(mine / "kernels" / "dh.c", re.escape(old), new)
    result = cli("run", "dh-1024", "--kernel-folder", mine / "kernels", "--json")
    assert (result.returncode, result.stdout) == (1, "") and message in result.stderr


def test_a_missing_function_is_named_with_the_line_that_calls_it(cli, tmp_path):
    (tmp_path / "my.c").write_text("int f(void); int main(void) { return f(); }")
    stderr = cli("run", "my.c", cwd=tmp_path).stderr
    # Later linkers add the section and the offset.
    assert re.search(r"my\.c:1:(\(\S+\):)? undefined reference to `f'", stderr)
