"""Writes into a results folder, where users keep files too.

An index lists each file that we wrote, with its digest. Nothing else is ever replaced or removed.
"""

import contextlib
import hashlib
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from armcycles.base.errors import RunError
from armcycles.base.files import foreign_file, sha256_of, write_atomically

ROWS, LEFT_OUT, REPORT = "rows.csv", "left-out.csv", "report.html"
PROVENANCE = "provenance"
REPEAT_SCRIPT, VERSIONS = f"{PROVENANCE}/repeat.sh", f"{PROVENANCE}/versions.json"
STUDY_STATE = ".workflow"
_INDEX = ".analysis-files"
_OUTDATED = ".outdated"


class ResultsFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def outdated(self) -> Path:
        """Has the earlier results, from when a run starts until it has written its own."""
        return self.path / _OUTDATED

    def require_free(self, names: Iterable[str] = (ROWS, LEFT_OUT, REPORT, VERSIONS)) -> None:
        index = self._read_index()
        for name in names:
            if (self.path / name).exists() and not self._is_ours(name, index):
                raise foreign_file(self.path / name)

    def write(self, files: Mapping[str, str | bytes]) -> None:
        contents = {name: each.encode() if isinstance(each, str) else each for name, each in files.items()}
        self.require_free(contents)
        index = self._read_index()
        # Listed first with no digest, so that they are still ours if we are stopped half way.
        self._write_index(index | dict.fromkeys(contents, ""))
        for name, content in contents.items():
            write_atomically(self.path / name, content)
        self._write_index(index | {name: hashlib.sha256(each).hexdigest() for name, each in contents.items()})

    def set_aside(self, keeping: Collection[str] = ()) -> None:
        """Move our files out of sight, where they cannot pass for those of a run that fails."""
        index = self._read_index()
        for name in index.keys() - keeping:
            if self._is_ours(name, index):
                (self.outdated / name).parent.mkdir(parents=True, exist_ok=True)
                (self.path / name).replace(self.outdated / name)
        if index:
            self._write_index({name: index[name] for name in keeping if name in index})

    def finish(self, names: Iterable[str]) -> None:
        """These and the rows are the results now. An earlier run's tables would pass for this one's."""
        self.set_aside(keeping=[ROWS, LEFT_OUT, *names])
        shutil.rmtree(self.outdated, ignore_errors=True)

    def _is_ours(self, name: str, index: Mapping[str, str]) -> bool:
        path = self.path / name
        return name in index and path.is_file() and index[name] in ("", sha256_of(path))

    def _read_index(self) -> dict[str, str]:
        index = {}
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            for line in (self.path / _INDEX).read_text(errors="replace").splitlines():
                name, _, digest = line.partition("\t")
                if not Path(name).is_absolute() and ".." not in Path(name).parts:
                    index[name] = digest
        # An index of format 1 has no digests, and leaves the rows out.
        return {ROWS: "", LEFT_OUT: ""} | index if index.get(REPORT) == "" else index

    def _write_index(self, index: Mapping[str, str]) -> None:
        write_atomically(self.path / _INDEX, "".join(f"{name}\t{digest}\n" for name, digest in index.items()))


@contextlib.contextmanager
def outdating_on_failure(folder: Path | None) -> Iterator[None]:
    """Bad usage leaves the folder as it is: nothing was tried."""
    try:
        yield
    except RunError:
        if folder:
            ResultsFolder(folder).set_aside()
        raise
