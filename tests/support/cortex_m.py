"""Settings of a microcontroller's board."""


def flash(**settings):
    """The settings of a board's flash."""
    return {f"board.flash.{key}": value for key, value in settings.items()}
