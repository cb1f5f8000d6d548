"""The end of `make coverage`: lists the functions that no test ran, and fails if there are any."""

import ast
import sys
from pathlib import Path

import coverage

from tests.examples import ROOT

# Python cannot see into a compiled loop, and the others are never called.
EXEMPT = ("compiled", "njit", "abstractmethod", "overload")


def unrun_functions(source: str, executed: set[int]):
    for node in ast.walk(ast.parse(source)):
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            continue
        body = node.body[1:] if ast.get_docstring(node) else node.body
        is_abstract = [ast.unparse(line) for line in body] in (
            [],
            ["..."],
            ["raise NotImplementedError"],
        )
        is_exempt = any(
            word in ast.unparse(mark) for mark in node.decorator_list for word in EXEMPT
        )
        if not (is_abstract or is_exempt) and executed.isdisjoint(
            range(body[0].lineno, node.end_lineno + 1)
        ):
            yield node


def main():
    measured = coverage.CoverageData()
    measured.read()
    sources = [*ROOT.glob("ppi/**/*.py"), *ROOT.glob("solvers/**/*.py")]
    unrun = [
        f"{path.relative_to(ROOT)}:{node.lineno}: no test runs {node.name}"
        for path in sorted(sources)
        if path.parent != Path(ROOT, "ppi/v1")
        for node in unrun_functions(path.read_text(), set(measured.lines(str(path)) or ()))
    ]
    sys.exit("\n".join(unrun) or None)


if __name__ == "__main__":
    main()
