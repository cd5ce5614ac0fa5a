"""YAML as plain data: mappings, lists, text, numbers, booleans and null, within fixed limits.

Built on the parser's events, so limits apply before anything is expanded, and so that scalars follow YAML 1.2:
`016` is sixteen, `1e3` is a number, and `no` or `2013-03-01` stay text.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from armcycles.base.errors import UsageError
from armcycles.base.files import read_text

MAX_DEPTH = 32
MAX_VALUES = 200_000

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?[0-9][0-9_]{0,40}")
_HEXADECIMAL = re.compile(r"0[xX][0-9a-fA-F][0-9a-fA-F_]{0,40}")
_REAL = re.compile(r"[-+]?([0-9]{1,40}\.?[0-9]{0,40}|\.[0-9]{1,40})([eE][-+]?[0-9]{1,2})?")


def parse_scalar(text: str) -> Any:
    """The value of unquoted text."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text.replace("_", ""))
    if _HEXADECIMAL.fullmatch(text):
        return int(text.replace("_", ""), 16)
    if _REAL.fullmatch(text):
        return float(text)
    return text


def read_yaml(path: str | Path, omit_empty: bool = False) -> Any:
    """Plain data from a YAML file, with every alias copied. Duplicate keys and oversized documents are refused."""
    return parse_yaml(read_text(path), str(path), omit_empty)


def parse_yaml(text: str, source: str, omit_empty: bool = False) -> Any:
    """The one document in `text`, or None if there is none. `source` names it in errors.

    With `omit_empty`, a key with nothing after it is as good as absent, and only `null` is null.
    """
    try:
        return _Document(yaml.parse(text, Loader=_LOADER), source, omit_empty).read()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        culprit = "".join(text.split("\n")[line : line + 1])
        hint = "; indent with spaces, not tabs" if "\t" in culprit else ""
        if "\xa0" in "".join(text.split("\n")[: line + 1]):
            hint += "; there is a no-break space on or above that line, as in text copied from a web page"
        raise UsageError(f"{source}: line {line + 1}: not valid YAML: {error.problem}{hint}") from None
    except (yaml.YAMLError, UnicodeError):
        raise UsageError(f"{source}: not valid YAML: it holds characters that are not text") from None


class _Document:
    def __init__(self, events: Iterator[Any], source: str, omit_empty: bool) -> None:
        self.omit_empty = omit_empty
        self.events = events
        self.source = source
        self.anchors: dict[str, Any] = {}
        self.count = 0

    def read(self) -> Any:
        document = None
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self.value(next(self.events), 0)
                if document is not None and value is not None:
                    raise self.refusal(event, "a second document starts here; a file holds one")
                document = document if value is None else value
        return document

    def refusal(self, event: Any, cause: str) -> UsageError:
        return UsageError(f"{self.source}: line {event.start_mark.line + 1}: {cause}")

    def charge(self, event: Any, depth: int) -> None:
        self.count += 1
        if depth > MAX_DEPTH:
            raise self.refusal(event, f"nested deeper than the limit of {MAX_DEPTH} levels")
        if self.count > MAX_VALUES:
            raise self.refusal(event, f"more than the limit of {MAX_VALUES} values, aliases expanded")

    def value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.refusal(event, f"the alias *{event.anchor} names no complete value before it")
            return self.copy(self.anchors[event.anchor], event, depth)
        self.charge(event, depth)
        if event.tag is not None:
            raise self.refusal(event, f"tags such as {event.tag} are not supported")
        if isinstance(event, yaml.MappingStartEvent):
            value: Any = self.mapping(depth)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.value(item, depth + 1) for item in self.until(yaml.SequenceEndEvent)]
        elif "\0" in event.value:
            raise self.refusal(event, "text may not hold a zero byte")
        else:
            value = event.value if event.style else parse_scalar(event.value)
        if event.anchor:
            self.anchors[event.anchor] = value
        return value

    def until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := next(self.events), end):
            yield event

    def mapping(self, depth: int) -> dict[Any, Any]:
        entries: dict[Any, Any] = {}
        omitted = set()
        for event in self.until(yaml.MappingEndEvent):
            key = self.value(event, depth + 1)
            if isinstance(key, dict | list):
                raise self.refusal(event, "a key must be a word or a number")
            if key in entries:
                raise self.refusal(event, f"the key '{key}' is given twice")
            entries[key] = self.value(first := next(self.events), depth + 1)
            if self.omit_empty and entries[key] is None and getattr(first, "value", None) == "":
                omitted.add(key)
            elif key == "<<":
                entries[key] = self.merged(entries[key], event)
        entries = {key: value for key, value in entries.items() if key not in omitted}
        return {**entries.pop("<<", {}), **entries}

    def merged(self, bases: Any, event: Any) -> dict[Any, Any]:
        bases = bases if isinstance(bases, list) else [bases]
        if not all(isinstance(base, dict) for base in bases):
            raise self.refusal(event, "<< takes a mapping or a list of mappings")
        return {key: value for base in reversed(bases) for key, value in base.items()}

    def copy(self, value: Any, event: Any, depth: int) -> Any:
        self.charge(event, depth)
        if isinstance(value, dict):
            return {key: self.copy(item, event, depth + 1) for key, item in value.items()}
        if isinstance(value, list):
            return [self.copy(item, event, depth + 1) for item in value]
        if isinstance(value, str):
            self.count += len(value) // 64  # long text, aliased many times, is a bomb too
        return value
