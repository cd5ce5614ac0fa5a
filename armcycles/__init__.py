"""What a public-key operation costs on an ARM core, to the cycle and with no board."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from armcycles.base.errors import ArmcyclesError, RunError, UsageError
from armcycles.base.version import __version__

if TYPE_CHECKING:
    import pandas

__all__ = ["ArmcyclesError", "RunError", "UsageError", "__version__", "run"]


def run(
    target: str | Path | Iterable[str | Path],
    core: str | Path = "sa1core",
    *,
    settings: Mapping[str, object] | None = None,
    op: str | None = None,
    simulator: str = "builtin",
    library: str = "builtin",
    engine: str = "jit",
    cflags: str = "",
    seed: int = 0,
    max_instructions: int | None = None,
    kernel_folders: Iterable[str | Path] = (),
    classify_misses: bool = False,
) -> "pandas.DataFrame":
    """Simulate a kernel, an ELF file or a C file, or several of them, and return one row for each operation.

    The arguments are the options of `armcycles run`; `settings` is `--set`, as in `{"dl1.size": "8KiB"}`.
    A counter that the core or simulator lacks is missing (NA), never 0.
    Raises UsageError for a bad argument or file, and RunError when the program or a tool fails.
    """
    # Imported late, for the start-up time of commands that run nothing.
    from armcycles.cli import terminal
    from armcycles.rows import to_frame
    from armcycles.running.options import RunOptions
    from armcycles.running.simulate import run_target

    terminal.show_notices()
    options = RunOptions(
        core=core,
        settings=settings or {},
        op=op,
        simulator=simulator,
        library=library,
        engine=engine,
        cflags=cflags,
        seed=seed,
        max_instructions=None if max_instructions is None else int(max_instructions),
        kernel_folders=tuple(map(Path, kernel_folders)),
        classify_misses=classify_misses,
    )
    targets = [target] if isinstance(target, str | Path) else target
    return to_frame([row for each in targets for row in run_target(each, options)])
