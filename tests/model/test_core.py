from pathlib import Path

import pytest

from armcycles.base.errors import UsageError
from armcycles.base.paths import CORES
from armcycles.model.core import core_names, load_core
from tests.support.files import write

SA1CORE = (CORES / "sa1core.yaml").read_text()

FAULTS_OF_FORMAT_1 = ("stray_accesses", "static_prediction_has_no_target")


@pytest.mark.parametrize("name", core_names())
def test_every_shipped_core_loads(name):
    assert load_core(name).simulators


@pytest.mark.parametrize("size", ["16k", "16 KB", "16KiB", "16384", "'16384'", "0x4000", "16 kB"])
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_spelling_does_not_change_a_core(tmp_path, size, encoding, newline):
    path = tmp_path / "mine.yaml"
    path.write_bytes(SA1CORE.replace("16KiB", size).replace("\n", newline).encode(encoding))
    assert load_core(path).values == load_core("sa1core").values


def test_the_hash_follows_the_hardware_alone(tmp_path):
    described = load_core(write(tmp_path / "mine.yaml", "extends: sa1core\ndescription: Mine\nclock_mhz: 206.0"))
    smaller = load_core(write(tmp_path / "mine.yaml", "extends: sa1core\ndl1: {size: 8k}"))
    assert described.sha256 == load_core("sa1core").sha256
    assert smaller.sha256 == load_core("sa1core", {"dl1.size": "8 KB"}).sha256 != described.sha256


def test_extends_merges_sections_and_prefers_a_neighbour(tmp_path):
    write(tmp_path / "sa1core.yaml", "extends: sa1core\nclock_mhz: 100")
    core = load_core(
        write(tmp_path / "mine.yaml", "extends: sa1core\ndl1: {ways: 4}\nitlb: null\npipeline: {gem5: null}")
    )
    assert core.values["clock_mhz"] == 100
    assert core.values["dl1"] == load_core("sa1core").values["dl1"] | {"ways": 4}
    assert core.values["itlb"] is None
    assert core.simulators == ["builtin", "simplescalar"]


def test_settings_have_one_spelling_and_leave_an_aliased_section_alone():
    core = load_core("sa1core", {"pipeline.builtin.window": "8", "dl1.size": "8192", "dl1.replacement": "LRU"})
    assert core.settings == "dl1.replacement=lru dl1.size=8KiB pipeline.builtin.window=8"
    assert core.values["pipeline"]["simplescalar"]["window"] == 4


def test_settings_can_add_a_cache_and_have_three_ways():
    core = load_core("sa1core", {"l2.size": "96k", "l2.ways": "3", "l2.line": "32"})
    assert (core.values["l2"]["size"], core.values["l2"]["ways"]) == (96 * 1024, 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dl1: {sise: 8k}", "unknown key 'dl1.sise'; did you mean 'size'"),
        ("pipeline: {builtin: {windo: 8}}", "unknown key 'pipeline.builtin.windo'; did you mean 'window'"),
        ("dl1: {ways: 3}", "no cache of size 16KiB has 3 ways.*12KiB or 24KiB"),
        ("dl1: {size: 64}", "no cache of size 64 has 32 ways"),
        ("dl1: {line: 24}", "dl1.line: must be a power of two"),
        ("dl1: {size: 1024GiB}", "dl1.size: must be at most"),
        ("dl1: {size: 0}", "dl1.size: must be at least"),
        ("dl1: {size: large}", "dl1.size: 'large' is not a size"),
        ("dl1: {ways: true}", "dl1.ways: expected a whole number"),
        ("dl1: {ways: 2.5}", "dl1.ways: expected a whole number"),
        ("dl1: {replacement: mru}", 'dl1.replacement: "mru" is not one of lru, plru, fifo, random'),
        ("dl1: 16k", "dl1: expected a section"),
        ("l2: {size: 1M}", "missing 'l2.ways', 'l2.line'"),
        ("l2: {size: 1M, ways: 4, line: 8}", "cannot hold a line of il1"),
        ("dtlb: {entries: 48}", "entries / ways must be a power of two"),
        ("clock_mhz: 0", "clock_mhz: must be more than 0"),
        ("pipeline: {builtin: null, simplescalar: null, gem5: null}", "at least one simulator"),
        ("format: 2", "format 2 is newer"),
    ],
)
def test_a_bad_core_is_refused_with_file_key_and_cause(tmp_path, text, cause):
    with pytest.raises(UsageError, match=f"mine.yaml: .*{cause}"):
        load_core(write(tmp_path / "mine.yaml", f"extends: sa1core\n{text}"))


def test_a_circle_of_extends_is_named(tmp_path):
    write(tmp_path / "a.yaml", "extends: b")
    write(tmp_path / "b.yaml", "extends: ./a.yaml")
    with pytest.raises(UsageError, match=r"circle: .*a.yaml -> .*b.yaml -> .*a.yaml"):
        load_core(tmp_path / "a.yaml")


@pytest.mark.parametrize(
    ("path", "cause"),
    [("dl.size", "did you mean 'dl1'"), ("clock_mhz.x", "single value"), ("extends", "only in a core file")],
)
def test_a_bad_setting_path_is_refused(path, cause):
    with pytest.raises(UsageError, match=cause):
        load_core("sa1core", {path: "1"})


def test_a_copy_of_format_1s_sa1core_opens_and_keeps_what_it_says():
    core = load_core(Path(__file__).parent / "format-1-sa1core.yaml")
    shipped = load_core("sa1core", {f"pipeline.builtin.{fault}": True for fault in FAULTS_OF_FORMAT_1})
    assert core.hardware == shipped.hardware


@pytest.mark.parametrize("section", ["dl1", "memory", "pipeline", "board", "pipeline:\n  builtin"])
@pytest.mark.parametrize("core", ["sa1core", "iotlab-m3"])
def test_a_section_left_empty_removes_nothing(tmp_path, core, section):
    (tmp_path / "mine.yaml").write_text(f"extends: {core}\n{section}:\n    # size: 8KiB\n")
    assert load_core(tmp_path / "mine.yaml").hardware == load_core(core).hardware


def test_null_removes_a_cache(tmp_path):
    (tmp_path / "mine.yaml").write_text("extends: sa1core\ndl1: null")
    assert load_core(tmp_path / "mine.yaml").values["dl1"] is None
