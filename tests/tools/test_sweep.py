import random
import re
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from armcycles.base.paths import CORES
from armcycles.rows import read_rows

SUM = "volatile int sink;\nint main(void) { for (int i = 0; i < 100; i++) sink += i; return 0; }\n"


def striding(count, stride, passes=10):
    """Loads from `count` addresses in turn."""
    return f"""
function main
mov r5, #{passes}
1: ldr r4, =buffer
mov r6, #{count}
2: ldr r1, [r4]
add r4, r4, #{stride}
subs r6, r6, #1
bne 2b
subs r5, r5, #1
bne 1b
mov pc, lr
end main
.bss
.balign 4096
buffer: .space 0x10000
"""


def test_each_point_gives_the_rows_of_run_whatever_the_number_of_jobs(cli, arm_elf):
    elf = arm_elf(striding(64, 64))
    grid = ["--set", "dl1.size=1k,4KiB", "--set", "memory.first_latency=10,64"]
    rows = cli.expect("sweep", elf, *grid, "--json", "-j", "3").rows
    assert rows == cli.expect("sweep", elf, *grid, "--json", "-j", "1").rows
    assert len({row["cycles"] for row in rows}) == 4
    for row in rows:
        settings = [f"--set={word}" for word in row["settings"].split()]
        assert [row] == cli.expect("run", elf, *settings, "--classify-misses", "--json").rows
    assert not Path("results").exists()


def test_misses_are_classified_when_a_cache_varies(cli, arm_elf):
    def classes(elf, *settings):
        rows = cli.expect("sweep", elf, *(f"--set={each}" for each in settings), "--json").rows
        return [(row["dl1_capacity"], row["dl1_conflict"]) for row in rows]

    # Nine passes after the first miss on every line, or on none.
    fighting = arm_elf(striding(2, 4096))
    assert [conflict >= 18 for _, conflict in classes(fighting, "dl1.size=4k", "dl1.ways=1,4")] == [True, False]
    too_many = arm_elf(striding(128, 16))
    assert [capacity >= 9 * 128 for capacity, _ in classes(too_many, "dl1.size=1k,4k")] == [True, False]
    assert "dl1_conflict" not in cli.expect("sweep", too_many, "--set=memory.first_latency=1,2", "--json").rows[0]


@pytest.mark.parametrize("engine", ["jit", "interpreter"])
def test_miss_classes_equal_those_of_two_plain_lru_models(cli, arm_elf, engine):
    lines = random.Random(1).choices(range(100), k=300)
    # Each load waits for the one before, so that the cache sees them in this order. An ADR loads no literal.
    loads = "".join(f"add r2, r4, #{16 * line}\nadd r2, r2, r1\nldr r1, [r2]\n" for line in lines)
    code = f"main: adr r4, buffer\nmov r1, #0\nmov r5, #3\nb 1f\n.balign 16\nbuffer: .space 1600\n1: {loads}"
    elf = arm_elf(code + "subs r5, r5, #1\nbne 1b\nmov pc, lr")
    expected, seen, whole, sets = Counter(), set(), [], defaultdict(list)
    for line in lines * 3:
        if line not in sets[line % 32][-2:]:
            expected["compulsory" if line not in seen else "conflict" if line in whole[-64:] else "capacity"] += 1
        seen.add(line)
        for order in (whole, sets[line % 32]):
            order[:] = [*(other for other in order if other != line), line]
    cache = ["--set=dl1.size=1k", "--set=dl1.ways=2", "--set=dl1.replacement=lru", "--engine", engine]
    (row,) = cli.expect("sweep", elf, *cache, "--classify-misses", "--json").rows
    assert {name: row[f"dl1_{name}"] for name in ("compulsory", "capacity", "conflict")} == expected


def test_a_three_way_cache_is_exact_or_refused(cli, arm_elf):
    cache = ["--set", "dl1.ways=3", "--set", "dl1.replacement=lru", "--set"]
    for lines, misses in ((3, 3), (4, 40)):
        elf = arm_elf(striding(lines, 4096))
        (row,) = cli.expect("sweep", elf, *cache, "dl1.size=12KiB", "--json").rows
        assert row["dl1_misses"] == misses + 1  # and the literal pool
    assert "3 ways" in cli.expect("sweep", elf, *cache, "dl1.size=16KiB", code=2).stderr
    policies = cli.expect(
        "sweep", elf, "--set=dl1.ways=3", "--set=dl1.size=12k", "--set=dl1.replacement=plru,lru", "--json"
    )
    assert [row["dl1.replacement"] for row in policies.rows] == ["lru"]
    assert "plru needs ways that are a power of two" in policies.stderr


def test_impossible_corners_are_listed_and_the_rest_runs(cli, arm_elf, monkeypatch):
    monkeypatch.setattr("armcycles.analysis.writing.all_charts", lambda *_: [])  # they take most of the time
    grid = ["--set=dl1.ways=128,1", "--set=dl1.size=1k,4k"]
    result = cli.expect("sweep", arm_elf(striding(2, 4)), *grid, "--no-classify-misses", "--json", "-o", "out")
    assert [(row["dl1.ways"], row["dl1.size"]) for row in result.rows] == [(128, 4096), (1, 1024), (1, 4096)]
    assert read_rows("out/rows.csv") == result.rows
    cause = "dl1.ways=128 dl1.size=1k: dl1: no cache of size 1KiB has 128 ways"
    assert cause in result.stderr
    assert cause in Path("out/left-out.csv").read_text()
    assert cause in Path("out/report.html").read_text()


def test_spellings_of_one_value_are_one_point(cli, arm_elf):
    rows = cli.expect("sweep", arm_elf(striding(2, 4)), "--set", "dl1.size=16k,16 KB,16KiB,16384", "--json").rows
    assert [row["settings"] for row in rows] == ["dl1.size=16KiB"]


def test_flags_are_swept_by_either_option(cli):
    Path("sum.c").write_text(SUM)
    slow, fast = cli.expect("sweep", "sum.c", "--cflags", "-O0", "--cflags", "-O2", "--json").rows
    assert slow["cycles"] > fast["cycles"]
    assert cli.expect("sweep", "sum.c", "--set", "cflags=-O0,-O2", "--json").rows == [slow, fast]


def test_an_edited_core_file_gives_a_table_of_what_changed_and_plots(cli, arm_elf):
    text = (CORES / "sa1core.yaml").read_text()
    Path("small.yaml").write_text(re.sub(r"(?m)^(dl1: \{size: )16KiB", r"\g<1>1KiB", text))
    out = cli.expect("sweep", arm_elf(striding(128, 16)), "--core", "sa1core", "--core", "small.yaml").stdout
    base, small = read_rows("results/sweep/rows.csv")
    assert f"+{100 * (small['cycles'] / base['cycles'] - 1):.2f}" in out
    assert "dl1.size 16KiB to 1KiB" in out
    assert "dl1 capacity" in out
    assert Path("results/sweep/tables/changes.md").exists()
    assert Path("results/sweep/figures/miss-classes-dl1.png").exists()


def test_a_failed_run_has_no_row_and_fails_the_sweep_but_the_others_are_kept(cli, arm_elf):
    good, bad = arm_elf(striding(2, 4), "good.elf"), arm_elf("main: .word 0xe7f000f0", "bad.elf")
    result = cli.expect("sweep", good, bad, "--set", "memory.first_latency=1,2", "--json", code=1)
    assert [row["kernel"] for row in result.rows] == ["good.elf"] * 2
    assert "with memory.first_latency=2" in result.stderr
    assert "2 of 4 runs failed" in result.stderr


HUNDRED = ",".join(map(str, range(1, 101)))


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["mqq-160", *(f"--set={name}.latency={HUNDRED}" for name in ("il1", "dl1", "l2"))], 2, "1,000,000 points"),
        (["rsa-1024", "--library", "miracl", "--set", "cflags=-O2,-Os"], 2, "already compiled"),
        (["rsa-1024", "--library", "miracl", "--cflags", "-O2", "--cflags", "-Os"], 2, "already compiled"),
        (["mqq-160", "--set", "dl1.sise=4k,8k"], 2, "did you mean 'size'"),
        (["mqq-160", "--set", "dl1.size=4k,big"], 2, "not a size"),
        (["mqq-160", "--set", "il1.size=5k,4k", "--set", "dl1.line=16,24"], 2, "must be a power of two, found 24"),
        (["mqq-160", "--set", "dl1.size=5k,7k"], 2, "no corner of the grid is possible"),
        (["mqq-160", "--set", "dl1.size=4k,,8k"], 2, "PATH=V1,V2"),
        (["broken.c", "--set", "cflags=-O1,-O2"], 1, "broken.c:1"),
        (["mqq-160", "-o", "broken.c"], 2, "a file is in the way"),
        (["mqq-160", "-o", "study"], 2, "a study's results"),
    ],
)
def test_bad_sweeps_are_refused_and_leave_nothing_behind(cli, words, code, message):
    Path("broken.c").write_text("int main(void) { return }\n")
    Path("study/.workflow").mkdir(parents=True)
    assert message in cli.expect("sweep", *words, code=code).stderr
    assert not Path("results").exists()
