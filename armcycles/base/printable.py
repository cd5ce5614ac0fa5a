"""Users' text, made safe to show."""


def printable(text: str) -> str:
    """Users' text with control characters spelt out, so that it cannot move the cursor."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
