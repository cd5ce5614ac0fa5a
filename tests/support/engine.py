"""Runs the engine as a plain program, so that tests see all that it answers and prints."""

import json
import os
import subprocess
from dataclasses import dataclass, field

from armcycles.base.paths import ENGINE
from armcycles.model.core import load_core
from tests.support.programs import assemble

DATA = 0xFF000
AARCH64_ENGINE = os.environ.get("ARMCYCLES_TEST_AARCH64")
"""scripts/test-aarch64 sets it. The JIT's runs then go to that engine, and the interpreter's stay with this host's."""
# The Cortex-A53 has only the first version of the architecture.
EMULATED = ["qemu-aarch64", "-cpu", "cortex-a53", "-L", "/usr/aarch64-linux-gnu", AARCH64_ENGINE]


@dataclass
class Reply:
    status: int
    answer: dict
    printed: bytes
    jit: dict = field(compare=False)
    """What only the JIT tells of its own work."""

    @property
    def whole(self):
        assert self.status == 0, self.answer
        return self.answer["operations"][-1]


def assemble_arm(text, folder, *flags):
    """The ELF of an ARMv4T assembly text, whose data begins at `DATA`."""
    return assemble("sa110", f".arch armv4t\n{text}\n.data\n.word 0", folder, flags=[f"-Wl,-Tdata={DATA:#x}", *flags])


def ask(elf, engine="jit", core="sa1core", settings=None, cwd=None, **request):
    request |= {"elf": str(elf), "core": load_core(core, settings).values, "engine": engine}
    command = EMULATED if AARCH64_ENGINE and engine == "jit" else [ENGINE]
    done = subprocess.run(command, input=json.dumps(request).encode(), capture_output=True, cwd=cwd, timeout=120)
    assert done.returncode in (0, 1, 2), f"the engine died with {done.returncode}: {done.stderr[-300:]}"
    answer = json.loads(done.stdout)
    return Reply(done.returncode, answer, done.stderr, answer.pop("jit", {}))


def ask_both(elf, **keywords):
    """The JIT's reply, once it is found equal to the interpreter's."""
    jit, interpreter = (ask(elf, engine, **keywords) for engine in ("jit", "interpreter"))
    assert interpreter.answer.pop("engine", "interpreter") == "interpreter"
    jit.answer.pop("engine", None)
    assert jit == interpreter
    return jit
