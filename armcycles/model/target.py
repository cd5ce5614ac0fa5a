"""What a command can run: a kernel, an ELF file or a C file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from armcycles.base.errors import UsageError
from armcycles.base.files import user_path
from armcycles.model.kernel import Kernel, find_kernel, kernel_names
from armcycles.model.row import TargetIdentity


@dataclass(frozen=True)
class Target:
    name: str
    """The row's `kernel`."""
    source: Kernel | Path

    @property
    def kernel(self) -> Kernel | None:
        return None if isinstance(self.source, Path) else self.source

    @property
    def is_elf(self) -> bool:
        """Already built, so that library, flags and seed do not apply."""
        return isinstance(self.source, Path) and self.source.suffix != ".c"

    @property
    def identity(self) -> TargetIdentity:
        if isinstance(self.source, Path):
            return {"kernel": self.name, "scheme": None, "parameter": None, "security_bits": None}
        return {
            "kernel": self.name,
            "scheme": self.source.scheme,
            "parameter": self.source.parameter,
            "security_bits": self.source.security_bits,
        }


def names_a_file(text: str) -> bool:
    return "/" in text or text.endswith((".c", ".elf", ".axf", ".out"))


def find_target(target: str | Path, kernel_folders: Sequence[Path] = ()) -> Target:
    """A kernel comes before a file of the same name; `./NAME` is always the file."""
    text = str(target)
    path = user_path(text)
    is_file = isinstance(target, Path) or names_a_file(text)
    if not is_file and (not path.is_file() or text in kernel_names(kernel_folders)):
        kernel = find_kernel(text, kernel_folders)
        return Target(kernel.name, kernel)
    if not path.is_file():
        raise UsageError(f"{path}: " + ("not a regular file" if path.exists() else "no such file"))
    return Target(path.name, path.absolute())
