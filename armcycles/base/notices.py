"""What a layer has to say while it works. Nothing is shown until the command line or the API sets a listener."""


class Listener:
    def note(self, message: str) -> None:
        """Whole lines, such as a compiler's warnings."""

    def status(self, line: str) -> None:
        """How far the work has come. It replaces the last such line, and "" takes that away."""

    def program_output(self, output: str | bytes) -> None:
        """What a simulated program printed, where that passes through us."""


_listener = Listener()


def listen(new: Listener) -> None:
    global _listener
    _listener = new


def listener() -> Listener:
    return _listener
