"""The small language of a paper's file: arithmetic and comparisons over numbers and measured values.

Python's parser reads an expression, and this module walks the tree. Nothing is ever passed to `eval`.
"""

import ast
import functools
import math
import operator
import re
import statistics
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from armcycles.analysis.metrics import METRICS
from armcycles.base.errors import suggestion
from armcycles.base.tables.table import show_quoted

MAX_LENGTH = 2000
MAX_DEPTH = 50
STATISTICS = ("median", "min", "max")

Lookup = Callable[..., float]
"""(metric, kernel, operations, core=, stat=) to the measured value; raises Unavailable."""

_ARITHMETIC: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
_COMPARISONS: dict[type[ast.cmpop], Callable[[float, float], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_FUNCTIONS: dict[str, Callable[[Sequence[float]], float]] = {
    "min": min,
    "max": max,
    "sum": math.fsum,
    "mean": statistics.fmean,
    "abs": lambda values: abs(values[0]),
}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Unavailable(Exception):
    """The study has no value for an expression. The message says why."""


def fill(text: str, variables: Mapping[str, Any]) -> str:
    """`text` with each {name} replaced."""
    return _PLACEHOLDER.sub(lambda match: str(variables.get(match[1], match[0])), text)


def check(source: str | float, known: set[str], is_condition: bool = False) -> None:
    """Raise ValueError unless `source` is a well-formed number, or condition, over the `known` variables."""
    tree = _parse(str(source))
    (_check_condition if is_condition else _check_number)(tree, known)


def check_text(text: str, known: set[str]) -> None:
    for name in _PLACEHOLDER.findall(text):
        _check_variable(name, known)


@functools.cache
def _parse(source: str) -> ast.expr:
    if len(source) > MAX_LENGTH:
        raise ValueError(f"the expression is longer than the limit of {MAX_LENGTH} characters")
    try:
        tree = ast.parse(" ".join(source.split()), mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(f"cannot read the expression '{source[:80]}'") from None
    level: list[ast.AST] = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise ValueError(f"the expression nests deeper than the limit of {MAX_DEPTH}")
    return tree


def _check_condition(node: ast.expr, known: set[str]) -> None:
    match node:
        case ast.BoolOp(values=parts):
            for part in parts:
                _check_condition(part, known)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            _check_condition(operand, known)
        case ast.Compare(left, signs, others) if all(type(sign) in _COMPARISONS for sign in signs):
            for side in (left, *others):
                _check_number(side, known)
        case _:
            raise ValueError(f"expected a comparison, found '{ast.unparse(node)}'")


def _check_number(node: ast.expr, known: set[str]) -> None:
    match node:
        case ast.Constant(value=int() | float()):
            pass
        case ast.Name(id=name):
            _check_variable(name, known)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            _check_number(operand, known)
        case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
            _check_number(left, known)
            _check_number(right, known)
        case ast.Call(ast.Name(id=name), arguments, []) if name in _FUNCTIONS and arguments:
            if name == "abs" and len(arguments) > 1:
                raise ValueError("abs takes one argument")
            for argument in arguments:
                _check_number(argument, known)
        case ast.Call(ast.Name(id=name), arguments, keywords) if name in METRICS and arguments:
            _check_lookup(arguments, keywords, known)
        case ast.Call(ast.Name(id=name)) if name not in (*METRICS, *_FUNCTIONS):
            raise ValueError(f"unknown function '{name}'; {suggestion(name, [*METRICS, *_FUNCTIONS])}")
        case _:
            raise ValueError(f"expected a number, found '{ast.unparse(node)}'")


def _check_lookup(arguments: list[ast.expr], keywords: list[ast.keyword], known: set[str]) -> None:
    for keyword in keywords:
        is_statistic = isinstance(keyword.value, ast.Constant) and keyword.value.value in STATISTICS
        if keyword.arg != "core" and not (keyword.arg == "stat" and is_statistic):
            raise ValueError(f"expected core=NAME or stat={'|'.join(STATISTICS)}, found '{ast.unparse(keyword)}'")
    for argument in [*arguments, *(keyword.value for keyword in keywords)]:
        match argument:
            case ast.Constant(value=str(text)):
                check_text(text, known)
            case ast.Name(id=name):
                _check_variable(name, known)
            case _:
                raise ValueError(f"expected a name in quotes, found '{ast.unparse(argument)}'")


def _check_variable(name: str, known: set[str]) -> None:
    if name not in known:
        raise ValueError(f"unknown variable '{name}'; {suggestion(name, sorted(known))}")


class Evaluator:
    """Evaluates expressions that `check` has passed."""

    def __init__(self, variables: Mapping[str, Any], lookup: Lookup) -> None:
        self.variables = variables
        self.lookup = lookup

    def number(self, source: str | float) -> float:
        try:
            return self._finite(_parse(str(source)))
        except ZeroDivisionError:
            raise Unavailable("the expression has no value, as it divides by 0") from None
        except (ArithmeticError, ValueError) as error:
            raise Unavailable(f"the expression has no value ({error})") from None

    def range(self, source: str | float) -> tuple[float, float] | None:
        """The least and the most over seeds, if `source` is just one median and they differ."""
        match _parse(str(source)):
            case ast.Call(ast.Name(id=name), _, keywords) as call if name in METRICS:
                if all(keyword.arg != "stat" for keyword in keywords):
                    least, most = (self._look_up(name, call, stat=stat) for stat in ("min", "max"))
                    return (least, most) if least < most else None
        return None

    def condition(self, source: str) -> tuple[bool, str]:
        """Whether it holds, and the condition with our numbers put in."""
        try:
            return self._condition(_parse(source))
        except (ArithmeticError, ValueError) as error:
            raise Unavailable(f"the expression has no value ({error})") from None

    def _condition(self, node: ast.expr) -> tuple[bool, str]:
        match node:
            case ast.BoolOp(op=word, values=parts):
                outcomes, texts = zip(*map(self._condition, parts), strict=True)
                return (all if isinstance(word, ast.And) else any)(outcomes), "; ".join(texts)
            case ast.UnaryOp(operand=operand):
                holds, text = self._condition(operand)
                return not holds, text
        assert isinstance(node, ast.Compare)
        values = [self._finite(side) for side in (node.left, *node.comparators)]
        holds, text = True, show_quoted(values[0])
        for sign, left, right in zip(node.ops, values, values[1:], strict=False):
            holds &= _COMPARISONS[type(sign)](left, right)
            # The sign shown is the one that we found, so that the text is true whatever the verdict.
            text += f" {'<' if left < right else '>' if left > right else '='} {show_quoted(right)}"
        return holds, text

    def _finite(self, node: ast.expr) -> float:
        value = self._number(node)
        if not math.isfinite(value):
            raise OverflowError("it is not finite")
        return value

    def _number(self, node: ast.expr) -> float:
        match node:
            case ast.UnaryOp(operand=operand):
                return -self._number(operand)
            case ast.BinOp(left, sign, right):
                return _ARITHMETIC[type(sign)](self._number(left), self._number(right))
            case ast.Call(ast.Name(id=name), arguments) if name in _FUNCTIONS:
                return _FUNCTIONS[name]([self._number(argument) for argument in arguments])
            case ast.Call(ast.Name(id=name)):
                return self._look_up(name, node)
        return float(self._atom(node))

    def _look_up(self, metric: str, call: ast.Call, **options: str) -> float:
        kernel, *operations = map(self._text, call.args)
        options |= {str(keyword.arg): self._text(keyword.value) for keyword in call.keywords}
        return self.lookup(metric, kernel, operations, **options)

    def _text(self, node: ast.expr) -> str:
        return fill(str(self._atom(node)), self.variables)

    def _atom(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        assert isinstance(node, ast.Name)
        if self.variables.get(node.id) is None:
            raise Unavailable(f"the paper's file gives no {node.id} here")
        return self.variables[node.id]
