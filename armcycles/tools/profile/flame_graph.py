"""A profile as a flame graph: one SVG file, with no script."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape

from armcycles.base.printable import printable
from armcycles.tools.profile.costs import CAUSES, Cost, Profile, total_of

SIGNATURE = rb"\A<svg [^\n]*>\n<rect [^\n]*/>\n<text [^\n]*: [\d,]+ cycles</text>\n"
# Lighter shades of Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = dict(zip(CAUSES, ("#f5c45e", "#f4ee8a", "#e0a9c8", "#f09a62", "#a9dcf7", "#62a8dc", "#6cc9ae"), strict=True))
_WIDTH, _MARGIN, _HEADER, _ROW = 1200, 10, 66, 20
_CHARACTER = 7.3
_NARROWEST = 0.2


@dataclass
class _Node:
    name: str
    cost: Cost = field(default_factory=Cost)
    children: dict[str, "_Node"] = field(default_factory=dict)


def to_flame_graph(profile: Profile, title: str) -> str:
    root = _tree(profile)
    scale = (_WIDTH - 2 * _MARGIN) / max(root.cost.cycles, 1)
    boxes = list(_placed(root, scale))
    height = _HEADER + _ROW * (1 + max(depth for _, _, depth in boxes)) + _MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" viewBox="0 0 {_WIDTH} {height}" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{_MARGIN}" y="22" font-size="14">{_text(title)}: {root.cost.cycles:,} cycles</text>',
        *_legend(root.cost),
        *(
            _box(node, x, height - _MARGIN - _ROW * (depth + 1), scale, root.cost.cycles)
            for node, x, depth in boxes
            if node.cost.cycles
        ),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def _tree(profile: Profile) -> _Node:
    """A function that calls itself is one box."""
    root = _Node("all")
    for path in profile.paths:
        nodes = [root]
        for name, _ in itertools.groupby(path.functions):
            nodes.append(nodes[-1].children.setdefault(name, _Node(name)))
        for node in nodes:
            node.cost = total_of([node.cost, path.cost])
    return root


def _placed(root: _Node, scale: float) -> Iterator[tuple[_Node, float, int]]:
    waiting = [(root, float(_MARGIN), 0)]
    while waiting:
        node, x, depth = waiting.pop()
        yield node, x, depth
        for _, child in sorted(node.children.items()):
            if child.cost.cycles * scale >= _NARROWEST:
                waiting.append((child, x, depth + 1))
            x += child.cost.cycles * scale


def _legend(total: Cost) -> Iterator[str]:
    x: float = _MARGIN
    for cause in CAUSES:
        label = f"{cause} {total.causes[cause] / max(total.cycles, 1):.1%}"
        yield f'<rect x="{x:.0f}" y="36" width="14" height="14" fill="{_COLOURS[cause]}"/>'
        yield f'<text x="{x + 19:.0f}" y="47">{label}</text>'
        x += 40 + _CHARACTER * len(label)


def _box(node: _Node, x: float, y: int, scale: float, total: int) -> str:
    """Each box is a stacked bar of the causes of its inclusive cycles."""
    cycles = node.cost.cycles
    causes = {cause: count for cause, count in node.cost.causes.items() if count}
    shares = ", ".join(f"{cause} {count / cycles:.1%}" for cause, count in causes.items())
    parts = [f"<g><title>{_text(node.name)}: {cycles:,} cycles, {cycles / total:.2%} ({shares})</title>"]
    left = x
    for cause, count in causes.items():
        parts.append(_rectangle(left, y, count * scale, f'fill="{_COLOURS[cause]}"'))
        left += count * scale
    parts.append(_rectangle(x, y, cycles * scale, 'fill="none" stroke="#444" stroke-width="0.5"'))
    room = int((cycles * scale - 6) / _CHARACTER)
    name = printable(node.name)
    if room >= 3:
        label = name if len(name) <= room else name[: room - 1] + "…"
        parts.append(f'<text x="{x + 3:.2f}" y="{y + 13}">{escape(label)}</text>')
    return "".join(parts) + "</g>"


def _rectangle(x: float, y: int, width: float, style: str) -> str:
    return f'<rect x="{x:.2f}" y="{y}" width="{width:.2f}" height="{_ROW - 2}" {style}/>'


def _text(text: str) -> str:
    return escape(printable(text))
