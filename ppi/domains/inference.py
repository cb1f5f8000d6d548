"""From a network and a method's name to a model."""

import dataclasses
import time
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ppi.core.errors import LimitError
from ppi.core.runtime import Progress, Runtime
from ppi.domains.arrays import distinct
from ppi.domains.methods.fit import Fit
from ppi.domains.methods.table import DEFAULT_METHOD, METHODS, InferenceMethod
from ppi.domains.model.model import Model, Setup, what_is_predicted
from ppi.domains.network.domain_pairs import DomainPairs
from ppi.domains.network.network import Network, ScreenChoices
from ppi.domains.network.problem import Problem
from ppi.domains.network.screen import Screen
from ppi.domains.network.structures import known_contacts

_STRENGTH_NOTE = (
    "This method saw the listed pairs only. It predicts a strength, given that two proteins "
    "interact, and not the chance that they do."
)


def fit_model(
    network: Network,
    method: str = DEFAULT_METHOD,
    options: Mapping[str, Any] | None = None,
    runtime: Runtime | None = None,
) -> Model:
    """Fit a method to a network. The model shares the network's ids."""
    row, runtime = METHODS[method], runtime or Runtime()
    settings = row.parse(options or {})
    building = _within(getattr(settings, "time_limit", None), runtime)
    problem = Problem(network, row.numerical, building)
    fit = row.function(problem, settings, runtime)
    runtime.step("Ranking domain pairs")
    summary = _summary(row, problem, fit) | {"options": settings.as_dict()}
    candidates, columns = problem.candidates, _columns(problem, fit)
    state, own_tables = fit.state if row.state else None, fit.tables
    # Millions of candidates would not fit in memory twice.
    del problem, fit
    tables = {
        "domain_pairs": _ranked(network, candidates, columns),
        **network.to_tables(),
        **own_tables,
    }
    setup = Setup(
        tuple(ScreenChoices(screen.name, screen.options) for screen in network.screens),
        row.numerical,
        summary["threshold"],
        summary["stopped_early"],
        tuple(network.side_tables),
    )
    return Model(row.name, settings.as_dict(), summary, tables, setup, state, network)


def _within(seconds: float | None, runtime: Runtime) -> Runtime:
    """For building the problem, of which no part is an answer: past the limit, it fails."""
    if seconds is None:
        return runtime
    deadline = time.monotonic() + seconds

    def report(progress: Progress) -> None:
        if time.monotonic() > deadline:
            raise LimitError(
                f"The {seconds:g} seconds ran out before anything was solved "
                f"({progress.stage.lower()}). Raise `time_limit`."
            )
        runtime.report(progress)

    return dataclasses.replace(runtime, report=report)


def _columns(problem: Problem, fit: Fit) -> dict[str, NDArray[Any]]:
    candidates = problem.candidates
    return {
        "probability": fit.score * np.nan if fit.probability is None else fit.probability,
        "score": fit.score,
        "interacting": problem.interacting,
        "pairs": problem.pairs,
        "group": problem.groups,
        **fit.columns,
        "in_structure": known_contacts(problem.network).find(candidates.first, candidates.second)
        >= 0,
    }


def _ranked(network: Network, candidates: DomainPairs, columns: dict[str, Any]) -> pd.DataFrame:
    """It sorts the columns in place."""
    # Of equal scores, the one with more evidence comes first; the rest stay in order of name.
    order = np.lexsort((-columns["interacting"], -columns["score"]))
    for name, values in columns.items():
        columns[name] = values[order]
    columns["group"] = distinct(columns["group"])[0] + 1
    first, second = candidates.first[order], candidates.second[order]
    domains, names = network.annotation.domains, pd.Index(network.domain_names, dtype="str")
    ids = {"domain_a": domains.take(first), "domain_b": domains.take(second)}
    named = {"name_a": names.take(first), "name_b": names.take(second)}
    return pd.DataFrame(ids | columns | named, copy=False)


def _summary(method: InferenceMethod, problem: Problem, fit: Fit) -> dict[str, Any]:
    network = problem.network
    screens = [_of_screen(method, problem, screen) for screen in network.screens]
    # What several screens have counts once.
    proteins, interactions = network.universe, problem.positive.sum()
    if not method.needs_domains:
        counted = zip(network.screens, network.places, strict=True)
        places = np.concatenate([own[s.counted & s.listed.positive] for s, own in counted])
        proteins, interactions = network.screened, np.count_nonzero(np.bincount(places))
    notes = list(fit.summary.get("notes", []))
    return {
        "method": method.name,
        "proteins": int(proteins.sum()),
        "interactions": int(interactions),
        "objective": None if fit.objective is None else float(fit.objective),
        "converged": bool(fit.converged),
        "stopped_early": "" if fit.converged else next(iter(notes), "It did not converge."),
        "threshold": None if fit.threshold is None else float(fit.threshold),
        "predicts": what_is_predicted(method.numerical) if method.state else None,
        "candidates": len(problem.candidates),
        "groups": len(problem.representatives),
        "pairs_in_use": problem.pair_count,
        **{name: screens[0][name] for name in ("network", "listed_pairs")},
        **({"screens": screens} if len(screens) > 1 else {}),
        **fit.summary,
        "notes": [*notes, *network.overlaps.notes, *([_STRENGTH_NOTE] if method.numerical else [])],
    }


def _of_screen(method: InferenceMethod, problem: Problem, screen: Screen) -> dict[str, Any]:
    account, listed = screen.account, screen.listed
    taken, proteins = screen.counted, screen.screened
    if method.needs_domains:
        account = screen.account_of_usable("a protein has no domain")
        taken, proteins = problem.in_use(screen), screen.universe
        account.leave_out("no strength is given", int((screen.usable & ~taken).sum()))
    positive = listed.strength > 0 if method.numerical else listed.positive
    negatives = "unlisted" if problem.uses_all_pairs(screen) else "listed"
    return {
        "name": screen.name,
        "proteins": int(proteins.sum()),
        "interactions": int(positive[taken].sum()),
        "network": {**screen.options.as_dict(), "negatives": negatives},
        "listed_pairs": account.as_dict() | {"taken": int(taken.sum())},
    }
