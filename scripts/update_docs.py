"""Rewrites the manual's tables of keys and columns from the schemas:  python scripts/update_docs.py

A table stands between `<!-- schema: FILE -->` and `<!-- end -->`.
"""

import re
from pathlib import Path
from typing import Any

from armcycles.base.files import write_atomically
from armcycles.base.schema_keys import describe

DOCS = Path(__file__).resolve().parent.parent / "docs"

_TABLE = re.compile(r"(<!-- schema: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
_COLUMN_FIELDS = {"key": "Column", "unit": "Unit", "meaning": "Meaning"}
_KEY_FIELDS = {"key": "Key", "values": "Values", "unit": "Unit", "default": "Default", "meaning": "Meaning"}
# These have the keys of il1 or itlb, or a table of their own.
_NOT_EXPANDED = ("dl1.", "l2.", "dtlb.", "pipeline.builtin.", "pipeline.simplescalar.", "pipeline.gem5.", "board.")


def table(schema_name: str) -> str:
    fields = _COLUMN_FIELDS if schema_name == "row.json" else _KEY_FIELDS
    entries = [entry for entry in describe(schema_name) if not entry["key"].startswith(_NOT_EXPANDED)]
    lines = [list(fields.values()), ["---"] * len(fields)]
    lines += [[_cell(entry, field) for field in fields] for entry in entries]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _cell(entry: dict[str, Any], field: str) -> str:
    return f"`{entry[field]}`" if field == "key" else str(entry[field]).replace("|", "\\|")


def updated(page: str) -> str:
    return _TABLE.sub(lambda match: match[1] + table(match[2]) + match[3], page)


if __name__ == "__main__":
    for path in sorted(DOCS.glob("*.md")):
        if (text := updated(path.read_text())) != path.read_text():
            write_atomically(path, text)
            print(f"updated {path}")
