"""The manual's pages, and the generated blocks in them.

A block stands between `<!-- KIND: NAME -->` and `<!-- end -->`.
"""

import re
from collections.abc import Callable
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
README = CHECKOUT / "README.md"
DOCS = CHECKOUT / "docs"


def pages() -> list[Path]:
    return [README, *sorted(DOCS.rglob("*.md"))]


def blocks(text: str, kind: str) -> list[tuple[str, str]]:
    """The name and the content of each block of one kind."""
    return [(match["name"], match["content"]) for match in _pattern(kind).finditer(text)]


def with_block(text: str, kind: str, name: str, content: str) -> str:
    def replace(match: re.Match[str]) -> str:
        return match["opening"] + content + match["closing"] if match["name"] == name else match[0]

    return _pattern(kind).sub(replace, text)


def rewrite(page: Path, change: Callable[[str], str]) -> None:
    old = page.read_text()
    if (new := change(old)) != old:
        page.write_text(new)
        print(f"updated {page.relative_to(CHECKOUT)}")


def _pattern(kind: str) -> re.Pattern[str]:
    return re.compile(
        rf"^(?P<opening><!-- {kind}: (?P<name>\S+) -->\n)(?P<content>.*?)(?P<closing><!-- end -->)",
        re.DOTALL | re.MULTILINE,
    )
