"""Builds small programs for a core."""

import subprocess

from armcycles.model.core import load_core

CODE = 0x8000
DATA = 0x20000000
EXIT = "movs r0, #0; movs r7, #1; svc 0"


def compile_for(core, elf, *arguments):
    """`core` is a core's name, or else the compiler's flags."""
    flags = core if core.startswith("-") else load_core(core).values["cflags"]
    done = subprocess.run(["arm-none-eabi-gcc", *flags.split(), *arguments, "-o", elf], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return elf


def assemble(core, text, folder):
    """The ELF of an assembly text that begins at `_start`. Conditional Thumb instructions get their IT blocks."""
    source = folder / "program.s"
    state = ".arm" if core == "sa110" else ".thumb\n.thumb_func"
    source.write_text(f".syntax unified\n.global _start\n{state}\n_start:\n{text}\n")
    flags = ["-nostdlib", "-Wa,-W,-mimplicit-it=always", f"-Wl,-Ttext={CODE:#x},-Tdata={DATA:#x}"]
    return compile_for(core, folder / "program.elf", source, *flags)


def flash(**settings):
    """The settings of a board's flash."""
    return {f"board.flash.{key}": value for key, value in settings.items()}
