"""Parses a contrast, such as `treated - control` or `(b + c) / 2 - a`, into class weights."""

import ast
import operator
import re
from collections.abc import Sequence

import numpy as np

from ppi.core.errors import InputError

_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_LONGEST = 2000


def contrast_weights(contrast: str, classes: Sequence[str]) -> np.ndarray:
    """Class names may hold spaces, digits and hyphens, so the longest name that fits is taken."""
    names = "|".join(map(re.escape, sorted(classes, key=len, reverse=True)))
    # A divisor is a number, even where a class is called 2.
    tokens = re.compile(rf"(/\s*[\d.]+)|(?<![\w.])({names})(?![\w.])|\b(vs\b\.?|versus\b|minus\b)")
    formula = tokens.sub(
        lambda found: found[1] or (f"_{classes.index(found[2])}" if found[2] else "-"),
        contrast[:_LONGEST].replace("−", "-"),
    )
    units = {f"_{place}": unit for place, unit in enumerate(np.eye(len(classes)))}

    def value(node: ast.expr) -> np.ndarray | float:
        match node:
            case ast.Name(name):
                return units[name]
            case ast.Constant(int() | float() as number):
                return float(number)
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp(left, sign, right):
                first, second = value(left), value(right)
                are_classes = np.ndim(first) > 0, np.ndim(second) > 0
                linear = {ast.Mult: not all(are_classes), ast.Div: not are_classes[1]}
                if linear.get(type(sign), are_classes[0] == are_classes[1]):
                    return _OPERATORS[type(sign)](first, second)
        raise ValueError

    try:
        with np.errstate(all="raise"):
            weights = np.asarray(value(ast.parse(formula.strip(), mode="eval").body))
    except (SyntaxError, ValueError, LookupError, ArithmeticError, RecursionError):
        weights = np.zeros(1)
    if len(contrast) > _LONGEST or not weights.any() or not abs(weights.sum()) < 1e-9:
        raise InputError(
            f"`contrast` must be a difference of classes whose weights sum to 0, such as "
            f"'{classes[1]} - {classes[0]}', not {contrast[:200]!r}. The classes are: "
            f"{', '.join(classes[:30])}."
        )
    return weights
