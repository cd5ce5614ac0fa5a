"""Rewrites the manual's tables of keys and columns from the schemas:  python scripts/update_docs.py

A table stands between `<!-- schema: FILE -->` and `<!-- end -->`.
"""

from typing import Any

from armcycles.base.schema_keys import describe
from scripts.manual import markdown
from scripts.manual.pages import blocks, pages, rewrite, with_block

# These have the keys of il1 or itlb, or a table of their own.
_NOT_EXPANDED = ("dl1.", "l2.", "dtlb.", "pipeline.builtin.", "pipeline.simplescalar.", "pipeline.gem5.", "board.")
# The page names these columns in one sentence.
_MISS_CLASSES = ("_compulsory", "_capacity", "_conflict")


def table(schema_name: str) -> str:
    entries = [entry for entry in describe(schema_name) if not entry["key"].startswith(_NOT_EXPANDED)]
    if schema_name == "row.json":
        entries = [entry for entry in entries if not entry["key"].endswith(_MISS_CLASSES)]
        lines = [[_with_unit(f"`{entry['key']}`", entry), entry["meaning"]] for entry in entries]
        return markdown.table(["Column", "Meaning"], lines, text_columns=2)
    lines = [
        [f"`{entry['key']}`", _with_unit(entry["values"], entry), str(entry["default"]), entry["meaning"]]
        for entry in entries
    ]
    return markdown.table(["Key", "Values", "Default", "Meaning"], lines, text_columns=4)


def _with_unit(text: str, entry: dict[str, Any]) -> str:
    return f"{text} ({entry['unit']})" if entry["unit"] not in ("", entry["key"]) else text


def updated(page: str) -> str:
    for name, _ in blocks(page, "schema"):
        page = with_block(page, "schema", name, table(name))
    return page


if __name__ == "__main__":
    for path in pages():
        rewrite(path, updated)
