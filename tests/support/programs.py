"""Builds small programs for a core."""

import subprocess

from armcycles.model.core import load_core
from tests.support.files import write

CODE = 0x8000
DATA = 0x20000000
EXIT = "movs r0, #0; movs r7, #1; svc 0"
# Linkers differ in their default. With large pages, the first segment begins at address 0.
SMALL_PAGES, LARGE_PAGES = "-Wl,-z,max-page-size=0x1000", "-Wl,-z,max-page-size=0x10000"
CALL_MAIN = rf"""
.macro function name
.type \name, %function
\name:
.endm
.macro end name
.size \name, . - \name
.endm
.type _start, %function
bl main
{EXIT}
end _start
"""
HEADERS = "".join(
    f"#include <{name}.h>\n" for name in ("armcycles", "math", "setjmp", "stdio", "stdlib", "string", "time")
)


def compile_for(core, elf, *arguments):
    """`core` is a core's name, or else the compiler's flags."""
    flags = core if core.startswith("-") else load_core(core).values["cflags"]
    done = subprocess.run(["arm-none-eabi-gcc", *flags.split(), *arguments, "-o", elf], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return elf


def assemble(core, text, folder, name="program.elf", flags=()):
    """The ELF of an assembly text that begins at `_start`. Conditional Thumb instructions get their IT blocks."""
    elf = folder / name
    is_thumb = core.startswith("-") or load_core(core).is_microcontroller
    state = ".thumb\n.thumb_func" if is_thumb else ".arm"
    source = write(elf.with_suffix(".s"), f".syntax unified\n.global _start\n{state}\n_start:\n{text}\n")
    layout = ["-nostdlib", "-Wa,-W,-mimplicit-it=always", f"-Wl,-Ttext={CODE:#x},-Tdata={DATA:#x}"]
    return compile_for(core, elf, source, *layout, *flags)
