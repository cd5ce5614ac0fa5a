from pathlib import Path

import pytest

from tests.support.cortex_m import compile_for

HEADERS = "".join(f"#include <{name}.h>\n" for name in ("armcycles", "setjmp", "stdio", "stdlib", "string", "time"))
BOARD = Path(__file__).parent.parent / "sim" / "cortex_m" / "programs"


@pytest.fixture
def source(tmp_path):
    """A user's C file, with a variable `v` that the compiler cannot see through."""

    def write(body, before=""):
        (tmp_path / "my.c").write_text(f"{HEADERS}volatile int v;\n{before}\nint main(void) {{ {body}; return 0; }}\n")
        return tmp_path / "my.c"

    return write


@pytest.fixture
def firmware(tmp_path):
    """An ELF for a Cortex-M4 that somebody else built."""

    def build(body, before="", *more):
        main = tmp_path / "main.c"
        main.write_text(f'#include "board.h"\nvolatile int v;\n{before}\nint main(void) {{ {body}; return 0; }}\n')
        flags = ["-O2", "-g", f"-I{BOARD}", f"-T{BOARD / 'board.ld'}", "-nostartfiles", *more]
        return compile_for("cortex-m4", tmp_path / "fw.elf", main, *flags, "--specs=nano.specs", "--specs=rdimon.specs")

    return build
