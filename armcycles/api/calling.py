"""What every function of the API does around its work."""

import contextlib
from collections.abc import Iterator

from armcycles.base.errors import RunError
from armcycles.cli.terminal import show_notices


@contextlib.contextmanager
def like_a_command() -> Iterator[None]:
    """Notices go to stderr, and whatever would end a command with status 1 is a RunError."""
    show_notices()
    try:
        yield
    except OSError as error:
        raise RunError(f"{error.filename or 'error'}: {error.strerror or error}") from error
