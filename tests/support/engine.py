"""Runs the engine as a plain program, so that tests see all that it answers and prints."""

import json
import subprocess
from dataclasses import dataclass

from armcycles.base.paths import ENGINE
from armcycles.model.core import load_core

DATA = 0xFF000
EXIT = "mov r0, #0; mov r7, #1; swi 0"


@dataclass
class Reply:
    status: int
    answer: dict
    printed: bytes

    @property
    def whole(self):
        assert self.status == 0, self.answer
        return self.answer["operations"][-1]


def assemble(text, folder):
    """The ELF of an ARM assembly text, whose data begins at `DATA`."""
    source, elf = folder / "program.s", folder / "program.elf"
    source.write_text(f".syntax unified\n.arm\n.global _start\n.text\n{text}\n.data\n.word 0\n")
    flags = ["-march=armv4t", "-nostdlib", "-Wa,-W", f"-Wl,-Ttext=0x8000,-Tdata={DATA:#x}"]
    subprocess.run(["arm-none-eabi-gcc", *flags, source, "-o", elf], check=True)
    return elf


def ask(elf, engine="jit", core="sa1core", settings=None, cwd=None, **request):
    request |= {"elf": str(elf), "core": load_core(core, settings).values, "engine": engine}
    done = subprocess.run([ENGINE], input=json.dumps(request).encode(), capture_output=True, cwd=cwd, timeout=120)
    assert done.returncode in (0, 1, 2), f"the engine died with {done.returncode}: {done.stderr[-300:]}"
    return Reply(done.returncode, json.loads(done.stdout), done.stderr)


def ask_both(elf, **keywords):
    """The JIT's reply, once it is found equal to the interpreter's."""
    jit, interpreter = (ask(elf, engine, **keywords) for engine in ("jit", "interpreter"))
    assert interpreter.answer.pop("engine", "interpreter") == "interpreter"
    jit.answer.pop("engine", None)
    assert jit == interpreter
    return jit


def far_apart(ours, theirs):
    """The counters that differ by more than 1%, and by more than 20 events."""
    return {
        name: (ours[name], count)
        for name, count in theirs.items()
        if abs(ours[name] - count) > (count / 100 if name == "cycles" else max(count / 100, 20))
    }
