"""Options, time limits, cancelling and errors, as a user meets them."""

import tempfile
import threading

import numpy as np
import pytest

from benchmarks import textbook
from benchmarks.networks import infer, one_screen
from ppi.core.errors import CancelledError, ComputationError, InputError, LimitError, StateError
from ppi.core.runtime import Runtime
from ppi.domains.methods.lp.options import SolverOptions
from ppi.domains.methods.lp.running import open_solver
from ppi.domains.methods.table import METHODS
from ppi.domains.network.problem import Problem
from ppi_solvers.solver import Solver
from tests.domains.lp.reference import column, minimum, rates_of
from tests.domains.networks import simulated
from tests.solvers.programs import SOLVERS, descendants, random_fit

NETWORK = simulated(families=20, planted=12)
PAIRS = textbook.list_pairs(*NETWORK)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"solver": "glpk5"}, "Unknown solver 'glpk5'. Did you mean 'glpk'"),
        ({"solver": "pulp-nothing"}, "Unknown solver"),
        ({"threshold": 1}, "below 1"),
        ({"threshold": 0.005}, "`threshold` must be at least 0.00995"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        infer(*NETWORK, method="lpbn", options=options)


def test_a_fitted_threshold_can_be_given_back():
    free = infer(*NETWORK, method="lpbn", options={"negative_weight": 1000}).summary
    options = {"negative_weight": 1000, "threshold": free["threshold"]}
    fixed = infer(*NETWORK, method="lpbn", options=options).summary
    assert fixed["objective"] == pytest.approx(free["objective"])


@pytest.mark.parametrize("method", ["lpbn", "lpem", "emlp", "lpnm", "parsimony"])
def test_a_program_that_would_not_fit_is_refused(method):
    row = METHODS[method]
    problem = Problem(one_screen(*NETWORK), row.numerical)
    with pytest.raises(LimitError, match="linear program of this network would need about"):
        row.function(problem, row.parse({}), Runtime(memory_limit=10_000))


def test_a_solver_that_is_not_installed(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(StateError, match="'glpk' is not installed"):
        infer(*NETWORK, method="lpbn", options={"solver": "glpk"})


@pytest.mark.slow
def test_a_solver_that_fails(monkeypatch, tmp_path):
    (tmp_path / "glpsol").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "glpsol").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ComputationError, match="glpsol"):
        infer(*NETWORK, method="lpbn", options={"solver": "glpk"})


@pytest.mark.parametrize("looks", [0, 2, 5, 8, 12, 20])
@pytest.mark.parametrize(
    ("method", "options"), [("lpbn", {}), ("lpbn", {"threshold": 0.5}), ("lpnm", {})]
)
def test_whenever_time_runs_out_the_answer_is_marked_and_its_gap_true(
    monkeypatch, looks, method, options
):
    clock = iter([False] * looks)
    monkeypatch.setattr(Solver, "expired", lambda solver: next(clock, True))
    try:
        model = infer(*NETWORK, method=method, options=options)
    except LimitError as error:
        assert looks < 20 and "before there was any answer" in str(error)
        return
    assert rates_of(model, PAIRS).any()
    book = textbook.lpnm(PAIRS) if method == "lpnm" else textbook.lpbn(PAIRS, **options)
    summary, optimum = model.summary, minimum(book)
    assert summary["bound"] - 1e-9 <= optimum <= summary["objective"] + 1e-9
    assert minimum(book, rates=rates_of(model, PAIRS)) <= summary["objective"] + 1e-7
    if summary["converged"]:
        assert looks and summary["objective"] == pytest.approx(optimum)
    else:
        assert summary["stopped"] == "time limit" and "time limit" in summary["notes"][0]


@pytest.mark.parametrize("method", ["lpbn", "lpem", "emlp", "lpnm", "parsimony", "svm"])
def test_with_no_time_at_all_there_is_no_model(method):
    with pytest.raises(LimitError, match="Raise `time_limit`"):
        infer(*NETWORK, method=method, options={"time_limit": 1e-9})


def test_an_optimum_outlives_a_failed_least_norm_step(monkeypatch):
    monkeypatch.setattr("ppi_solvers.least_norm.solve", lambda *arguments: None)
    summary = infer(*NETWORK, method="lpbn", options={"threshold": 0.5}).summary
    assert summary["objective"] == pytest.approx(minimum(textbook.lpbn(PAIRS, 0.5)))
    assert (summary["optimal"], summary["converged"], summary["stopped"]) == (
        True,
        False,
        "least norm",
    )


def test_lpem_starts_from_lpbn():
    start = column(infer(*NETWORK, method="lpbn"), PAIRS)
    unmoved = infer(*NETWORK, method="lpem", options={"max_iterations": 0, "accelerate": False})
    np.testing.assert_allclose(column(unmoved, PAIRS), np.maximum(start, 1e-4), atol=1e-6)
    assert infer(*NETWORK, method="lpem").summary["objective"] > unmoved.summary["objective"]


@pytest.mark.slow
@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("error", [KeyboardInterrupt, CancelledError])
def test_stopping_in_the_middle_of_a_solve(solver, error, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    before, cancelled, reports = descendants(), threading.Event(), []

    def report(progress):
        reports.append(progress)
        if len(reports) == 2 and error is KeyboardInterrupt:
            raise KeyboardInterrupt
        if len(reports) == 2:
            cancelled.set()

    runtime = Runtime(report=report, cancelled=cancelled)
    with pytest.raises(error), open_solver(SolverOptions(solver=solver), runtime) as opened:
        list(opened.map("Solving", opened.solve, [random_fit(6000, 3000, 10)] * 3))
    assert descendants() <= before
    assert not list(tmp_path.iterdir())
