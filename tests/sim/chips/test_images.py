"""Images, boot loaders, vendors' files and folders of test vectors, through the commands."""

import re
import subprocess
from pathlib import Path

import pytest

import armcycles
from armcycles.running.options import RunOptions
from armcycles.running.recipe import sweep_recipe
from armcycles.running.samples import Samples
from armcycles.tools.sweep import sweep_study
from tests.support.chips import F407
from tests.support.files import write
from tests.support.paths import CHECKOUT
from tests.support.programs import compile_for

ON_F407 = ("--core", F407)
WORK = "__attribute__((noipa)) void work(void) { SPIN(8000); }"
SVD = """<device><peripherals><peripheral><name>ADC</name><baseAddress>0x40012000</baseAddress><registers>
<register><name>LIMIT</name><addressOffset>0</addressOffset><resetValue>{}</resetValue></register>
</registers></peripheral></peripherals></device>"""


def converted(elf, name):
    image = elf.with_name(name)
    kind = "ihex" if image.suffix == ".hex" else "binary"
    subprocess.run(["arm-none-eabi-objcopy", "-O", kind, elf, image], check=True)
    return image


@pytest.mark.parametrize("core", [F407, "cortex-m4"])
def test_hex_and_bin_run_as_their_elf_does(cli, chip_program, core):
    elf = chip_program("SHOW(copied)", "volatile int copied = 42;")
    images = elf, converted(elf, "fw.hex"), converted(elf, "fw.BIN")
    runs = [cli.expect("run", each, "--core", core, "--json") for each in images]
    assert {(each.stderr, each.rows[0]["cycles"]) for each in runs} == {("42 ", runs[0].rows[0]["cycles"])}


def test_a_vector_table_may_follow_a_header_of_32_bytes(cli, chip_program):
    elf = chip_program("SHOW(42)", '__asm__(".pushsection .vectors, \\"a\\"; .space 32; .popsection");')
    assert converted(elf, "app.bin").read_bytes()[:32] == bytes(32)
    for image in (elf, converted(elf, "app.hex")):
        assert cli.expect("run", image, *ON_F407).stderr == "42 "


def test_a_bin_that_is_linked_behind_a_boot_loader_needs_its_address(cli, chip_program):
    image = converted(chip_program("SHOW(42)", "", "-Wl,-Ttext=0x08020000"), "app.bin")
    assert "say where with --load FILE@ADDRESS" in cli.expect("run", image, *ON_F407, code=2).stderr
    assert cli.expect("run", image, *ON_F407, "--load", "app.bin@0x08020000").stderr == "42 "


def test_a_boot_loader_starts_first_and_jumps_into_a_further_image(cli, chip_program):
    app = chip_program("work(); SHOW(R(0xe000ed08))", WORK, "-Wl,-Ttext=0x08010200,-Tbss=0x20004000")
    app = app.rename(app.with_name("app.elf"))
    Path("app.signed").write_bytes(b"\x07".ljust(0x200, b"\0") + converted(app, "app.bin").read_bytes())
    jump = "SHOW(R(0x08010000)); SHOW(R(0x080ffffc)); fflush(stdout); R(0xe000ed08) = 0x08010200;"
    boot = chip_program(jump + "((void (*)(void))R(0x08010204))()")
    by_boot = cli.expect("run", boot, *ON_F407, "--load", "app.signed@0x08010000")
    loads = "--load", converted(boot, "boot.hex"), "--load", "app.signed@0x0801_0000"
    by_app = cli.expect("run", app, *ON_F407, *loads, "--op", "work", "--json")
    assert by_boot.stderr == by_app.stderr == f"7 {0xFFFFFFFF} {0x08010200} "
    assert by_app.rows[0]["instructions"] == 2 * 8000 + 2


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["--load", "data@0x08000004"], 1, "data would overwrite the program with other bytes, at 0x08000004"),
        (["--load", "data@0x080ffffe"], 1, "data does not fit the board's 1048576 bytes of flash"),
        (["--load", "data@0x0800zzzz"], 2, "expected an address such as"),
        (["--load", "data"], 2, "data: not an ARM ELF file"),
        (["--load", "fw.elf@0x08020000"], 2, "says itself where it lies"),
        (["--load", "gone.bin@0"], 2, "--load gone.bin: no such file"),
        (["--svd", "data"], 2, "data: not an SVD file"),
        (["--files", "data"], 2, "--files data: not a folder"),
    ],
)
def test_a_bad_attachment_is_named(cli, chip_program, words, code, message):
    Path("data").write_bytes(b"abcd")
    assert message in cli.expect("run", chip_program(""), *ON_F407, *words, code=code).stderr


def test_a_file_that_is_no_firmware_is_refused(cli):
    Path("noise.bin").write_bytes(b"abcd" * 99)
    assert "holds no vector table" in cli.expect("run", "noise.bin", *ON_F407, code=2).stderr
    assert "give its --core" in cli.expect("run", "noise.bin", code=2).stderr


def test_there_is_no_ram_outside_the_map(cli, chip_program):
    assert "0x20020000" in cli.expect("run", chip_program("R(0x20020000) = 1"), *ON_F407, code=1).stderr


@pytest.mark.parametrize(
    ("core", "advice"),
    [
        ("sa1core", "built for armv7e-m with floating point, which sa1core does not run: use --core stm32f407"),
        ("cortex-m0plus", "use --core stm32f407-discovery or --core nucleo-l4r5zi or --core nucleo-h743zi or"),
        ("dwm1001", "Its addresses suit --core stm32f407-discovery or --core nucleo-l4r5zi or --core nucleo-h743zi or"),
    ],
)
def test_an_elf_for_another_core_says_which(cli, chip_program, core, advice):
    assert advice in cli("run", chip_program("v = 7 / (v + 1)"), "--core", core).stderr


def test_firmware_that_needs_a_chip_is_told_which_boards_hold_it(cli, chip_program):
    error = cli.expect("run", chip_program("R(0x40023808) = 0"), "--core", "cortex-m4", code=1).stderr
    assert "Its addresses suit --core stm32f407-discovery or --core nucleo-l4r5zi or --core nucleo-h743zi\n" in error


def test_a_failure_on_the_right_core_does_not_blame_the_core(cli, chip_program):
    assert "--core" not in cli.expect("run", chip_program("exit(3)"), *ON_F407, code=1).stderr


@pytest.mark.parametrize("specs", ["nosys", "rdimon"])
@pytest.mark.parametrize("core", ["sa1core", "sa110", "cortex-m0plus", "cortex-m3", F407])
def test_an_elf_with_newlibs_own_start_up_runs(cli, tmp_path, core, specs):
    text = "#include <stdlib.h>\n__attribute__((noipa)) int work(int *p) { return !p; }\n"
    source = write(tmp_path / "main.c", text + "int main(void) { return work(malloc(9000)); }")
    elf = compile_for(core, tmp_path / "main.elf", source, "-O2", f"--specs={specs}.specs")
    assert cli.expect("run", elf, "--core", core, "--op", "work", "--json").rows[0]["instructions"] in (3, 4)


def test_time_and_energy_follow_the_firmwares_clock(chip_program, cli):
    slow = "R(0x40023808) = 0;"
    fast = "R(0x40023804) = 168 << 6 | 8; R(0x40023808) = 2;"
    marks = 'MARK("slow"); work(); MARK("");' + fast + 'MARK("fast"); work(); MARK("")'
    mark = "__attribute__((noipa)) void armcycles_mark(const char *name) {}\n#define MARK armcycles_mark\n"
    rows = armcycles.run(chip_program(slow + marks, mark + WORK), F407).set_index("operation")
    assert list(rows["clock_mhz"][:2]) == [16, 168] and 16 < rows["clock_mhz"]["program"] < 168
    assert list(rows["time_ms"]) == pytest.approx(list(rows["cycles"] / rows["clock_mhz"] / 1000))
    assert list(rows["energy_mj"].notna()) == [False, True, False]


def test_a_setting_that_the_firmware_overrides_is_refused_unless_the_speed_is_fixed(cli, chip_program):
    words = "run", chip_program("R(0x40023c00) = 0"), *ON_F407, "--set", "clock_mhz=30", "--json"
    assert "overrides clock_mhz; add --set board.fixed_speed=true" in cli.expect(*words, code=2).stderr
    assert cli.expect(*words, "--set", "board.fixed_speed=true").rows[0]["clock_mhz"] == 30


def test_the_guides_chip_runs(cli, chip_program):
    guide = (CHECKOUT / "docs/guides/firmware.md").read_text()
    write(Path("chip.yaml"), re.findall(r"```yaml\n(.*?)```", guide, re.DOTALL)[-1])
    body = "R(0x40000000) = 0x401; while (!(R(0x40000000) & 2)); R(0x40002008) = 99; R(0x40002000) = 1;"
    elf = chip_program(body + "while (!R(0x4000200c)); R(0x40001004) = '!'; work()", WORK)
    result = cli.expect("run", elf, "--core", "chip.yaml", "--op", "work", "--json")
    assert (result.stderr, result.rows[0]["clock_mhz"]) == ("!", 48)


READ = r"""static void show(const char *name, const char *mode) {
    char line[9] = "-";
    FILE *file = fopen(name, mode);
    if (file) { fseek(file, 1, SEEK_SET); fgets(line, 9, file); fclose(file); }
    printf("%s ", line);
}"""


def test_a_program_reads_the_files_of_one_folder_and_nothing_else(cli, chip_program, tmp_path):
    write(tmp_path / "vectors/deep/kat.rsp", "012")
    secret = write(tmp_path / "secret", "xyz")
    (tmp_path / "vectors/link").symlink_to(secret)
    (tmp_path / "vectors/inner").symlink_to("deep/kat.rsp")
    inside = ["deep/kat.rsp", "./deep/../inner"]
    outside = ["../secret", secret, "link", "../vectors/inner", "deep", "gone"]
    body = "".join(f'show("{name}", "rb");' for name in [*inside, *outside])
    elf = chip_program(body + 'show("inner", "r+"); show("new", "w"); SHOW(remove("inner") != 0)', READ)
    assert cli.expect("run", elf, *ON_F407, "--files", "vectors").stderr == "12 12 " + "- " * 8 + "1 "
    advice = "armcycles: the program cannot open 'deep/kat.rsp': give its folder with --files\n"
    assert cli("run", elf, *ON_F407, cwd=tmp_path / "vectors").stderr == advice + "- " * 10 + "1 "
    assert sorted(path.name for path in (tmp_path / "vectors").iterdir()) == ["deep", "inner", "link"]


@pytest.fixture
def attached(cli, chip_program):
    """Firmware whose `work` takes as many rounds as an image, an SVD file and a test vector add up to."""
    Path("rounds.bin").write_bytes(b"\x0a\0\0\0")
    write(Path("chip.svd"), SVD.format(200))
    write(Path("vectors/rounds"), "3000")
    before = "unsigned char secret[4] = {1}; __attribute__((noipa)) void work(int rounds) { SPIN(rounds); }"
    body = 'int n; fscanf(fopen("rounds", "r"), "%d", &n); work(n + R(0x08040000) + R(0x40012000))'
    elf = chip_program(body, before)
    return elf, (*ON_F407, "--op", "work", "--load", "rounds.bin@0x08040000", "--svd", "chip.svd", "--files", "vectors")


def test_the_python_functions_take_them(attached):
    keywords = {"op": "work", "load": "rounds.bin@0x08040000", "svd": Path("chip.svd"), "files": "vectors"}
    (cycles,) = armcycles.run(attached[0], F407, **keywords)["cycles"]
    assert cycles // 30 == 321
    assert list(armcycles.sweep(attached[0], F407, **keywords)["cycles"]) == [cycles]
    assert list(armcycles.check(attached[0], F407, baseline="b.yaml", update=True, **keywords)["cycles"]) == [cycles]


def test_profile_and_leak_take_them(cli, attached):
    elf, words = attached
    assert "9,6" in cli.expect("profile", elf, *words).stdout
    cli.expect("leak", elf, *words, "--secret", "secret")


def test_a_baseline_repeats_them_from_any_folder(cli, attached, tmp_path):
    cli.expect("check", attached[0], *attached[1], "--baseline", "ci/base.yaml", "--update")
    assert cli("check", "--baseline", "../ci/base.yaml", cwd=tmp_path / "vectors").returncode == 0
    write(Path("chip.svd"), SVD.format(300))
    cli.expect("check", "--baseline", "ci/base.yaml", code=3)


def test_a_sweeps_script_repeats_them(cli, attached):
    options = RunOptions(load=(f"{Path.cwd()}/rounds.bin@0x08040000",), svd="chip.svd", files="vectors")
    script, *_ = sweep_recipe(
        sweep_study([str(attached[0])], [F407], [""], {}, options, Samples(1, 1)), options
    ).values()
    assert all(word in script for word in ("--load=./rounds.bin@0x08040000", "--svd=chip.svd", "--files=vectors"))


def test_another_simulator_refuses_them_by_name(cli, twice_elf):
    result = cli.expect("run", twice_elf, "--simulator", "simplescalar", "--files", ".", code=2)
    assert "only the built-in simulator takes --files, and simplescalar does not" in result.stderr
