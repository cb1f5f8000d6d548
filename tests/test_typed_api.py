"""What editors, type checkers, `help` and notebooks see."""

import inspect
import pydoc
import re
import subprocess
import sys
from types import FunctionType, MethodType

import pytest
from mypy import api as mypy

import ppi
from ppi.cli.flags import request_parameters
from ppi.codegen.__main__ import outdated_files
from ppi.operations.table import JOB_OPERATIONS, OPERATIONS
from tests.examples import NETWORK, ROOT

RIGHT_USE = """\
from pathlib import Path
from typing import assert_type
import ppi
from ppi.store.jobs import Job
client = ppi.Client()
model = ppi.infer(Path("i"), ppi.Dataset("d"), method="lpbn", threshold=0.5, min_score=0.2)
assert_type(model, ppi.Model)
assert_type(ppi.lookup(model, "P1", top=5), ppi.Result)
assert_type(client.infer("i", "d", save="m"), ppi.Result)
assert_type(client.get_job("1"), Job)
ppi.enrich(["A", "B"], sets="s.gmt", correction="holm", runtime=ppi.Runtime())
ppi.evaluate("i", "d", method=["em", "svm"], seed=1, options={"seed": 2})
client.submit(ppi.batch("infer", {"method": ["em"]}, interactions="i", domains="d"))
"""


def test_the_generated_files_are_current():
    assert [str(path.relative_to(ROOT)) for path in outdated_files()] == [], "Run `make api`."


def test_a_request_type_is_imported_from_the_package():
    from ppi.operations import InferRequest

    assert ppi.run(InferRequest(*NETWORK, method="association")).summary["method"] == "association"


def misspelt_calls(name, owner):
    for public in (public for public in dir(owner) if not public.startswith("_")):
        if isinstance(getattr(owner, public), FunctionType | MethodType) and public != "batch":
            yield f"{name}.{public}(topp=5)", 'Unexpected keyword argument "topp"'
    yield f"{name}.lookpu('m')", 'has no attribute "lookpu"'


@pytest.mark.slow
def test_mypy_passes_right_use_and_refuses_every_misspelling(monkeypatch, tmp_path):
    wrong = dict(misspelt_calls("ppi", ppi))
    wrong |= misspelt_calls("client", ppi.Client)
    wrong |= misspelt_calls("ppi.LocalWorkspace()", ppi.LocalWorkspace)
    wrong |= {f"ppi.batch({name!r}, {{}}, topp=5)": "overload" for name in JOB_OPERATIONS}
    wrong |= {"ppi.lookup('m', top='5')": "incompatible type"}
    wrong |= {"ppi.enrich('g', correction='bonferoni')": "incompatible type"}
    assert len(wrong) > 3 * len(OPERATIONS)
    monkeypatch.chdir(ROOT)
    program = RIGHT_USE + "\n".join(wrong)
    (tmp_path / "program.py").write_text(program)
    report, _, _ = mypy.run(["--follow-imports=silent", str(tmp_path / "program.py")])
    errors = {}
    for line, message in re.findall(r"program\.py:(\d+): error: (.*)", report, re.M):
        call = program.splitlines()[int(line) - 1]
        errors[call] = errors.get(call, "") + message
    assert errors.keys() == wrong.keys(), report
    assert [call for call, words in wrong.items() if words not in errors[call]] == []


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_function_has_the_flags_of_its_command(name):
    flags = {parameter.name for parameter in request_parameters(OPERATIONS[name].request)}
    for function in (getattr(ppi, name), getattr(ppi.Client, name)):
        keywords = set(inspect.signature(function).parameters) - {"self", "runtime"}
        assert {k for k in keywords ^ flags if not k.endswith("options")} == set()
        assert [flag for flag in flags if f"\n    {flag}: " not in function.__doc__] == []
        assert function.__name__ == name


def test_signatures_and_help_are_those_of_real_functions():
    lookup = inspect.signature(ppi.lookup)
    assert list(lookup.parameters)[:2] == ["model", "query"]
    assert (lookup.parameters["top"].default, lookup.parameters["top"].annotation) == (50, int)
    assert lookup.return_annotation is ppi.Result
    assert inspect.signature(ppi.infer).return_annotation is ppi.Model
    for owner in (ppi, ppi.Client):
        assert "top: How many partners" in pydoc.plain(pydoc.render_doc(owner))


def test_no_method_means_the_default():
    assert ppi.infer(*NETWORK, None).method == ppi.infer(*NETWORK).method


def test_importing_ppi_loads_no_operation_and_a_misspelling_fails():
    program = "import sys, ppi; print(*(m for m in sys.modules if m.startswith(('ppi', 'numpy'))))"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert set(loaded) == {"ppi", "ppi.core", "ppi.core.version"}
    with pytest.raises(AttributeError, match="module 'ppi' has no attribute 'lookpu'"):
        ppi.lookpu  # noqa: B018
