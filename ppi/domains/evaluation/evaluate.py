"""Fitting methods to parts of a network, and scoring them beside the trivial baselines."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.domains.evaluation.fits import L3, MethodOptions, answer, run_fits
from ppi.domains.evaluation.held_out import score_interactions, score_strengths
from ppi.domains.evaluation.metrics import Scores
from ppi.domains.evaluation.options import EvaluationOptions
from ppi.domains.evaluation.questions import STRUCTURE_BASELINES, Questions
from ppi.domains.evaluation.splits import Split, split, tested_in
from ppi.domains.evaluation.structures import Judge, References, score_structures
from ppi.domains.methods.table import METHODS
from ppi.domains.network.network import Network
from ppi.domains.network.problem import Problem

BASELINES = (L3, "degrees", *STRUCTURE_BASELINES, "constant")
# Folds are screened whole until about this many pairs have been, but always one.
_PAIRS_TO_SCREEN = 200_000_000


@dataclass(frozen=True, eq=False)
class Evaluation:
    # A row for each method and baseline. A cell is empty where its test does not apply.
    table: pd.DataFrame
    # By test: curves and calibration; errors; reference_curves and reference_calibration.
    tables: dict[str, pd.DataFrame]
    summary: dict[str, Any]


def evaluate(
    network: Network,
    methods: MethodOptions,
    options: EvaluationOptions | None = None,
    references: References | None = None,
    runtime: Runtime | None = None,
) -> Evaluation:
    """Judge each method, given with its own options.

    Methods that fit interactions are judged on interactions. If any method fits strengths, all
    that predict are judged on strengths. With references, all are judged against those.
    """
    options, runtime = options or EvaluationOptions(), runtime or Runtime()
    predicting = [name for name in methods if METHODS[name].state and options.hold_out != "none"]
    if not methods:
        raise InputError("Name at least one method to evaluate.")
    for name, own in methods.items():  # bad options and missing strengths fail before any fit
        METHODS[name].parse(own)
        Problem(network, METHODS[name].numerical)
    unjudged = [name for name in methods if name not in predicting and not references]
    if len(unjudged) == len(methods):
        cause = "Nothing is held out" if options.hold_out == "none" else f"{unjudged[0]} only ranks"
        raise InputError(f"{cause}, so a reference list of known domain pairs is needed.")
    tests = []
    # First, because a reference that does not match is best refused before any long work.
    if references:
        judge = Judge(Questions(network), references, options.precision_at)
        tests.append(score_structures(judge, methods, runtime))
    if predicting:
        chosen = {name: methods[name] for name in predicting}
        tests = _held_out(network, chosen, options, runtime) + tests
    unconverged = sorted({name for test in tests for name in test.unconverged})
    main = network.main
    usable = main.account_of_usable("a protein has no domain, so the pair is not judged")
    proteins, pairs = tested_in(main, options)
    summary = {
        "methods": list(methods),
        "proteins": int(proteins.sum()),
        "interactions": int(main.listed.positive[pairs].sum()),
        "hold_out": options.hold_out if predicting else "none",
        **({"folds": options.turns, "test_share": options.share} if predicting else {}),
        **{name: value for test in tests for name, value in test.summary.items()},
        "network": network.main.options.as_dict(),
        "listed_pairs": (main.account if options.without_domains else usable).as_dict(),
        "notes": [
            *(f"{name} only ranks, so it needs a reference to be judged." for name in unjudged),
            *(f"At least one fit of {name} did not converge." for name in unconverged),
            *network.overlaps.notes,
        ],
    }
    tables = {
        name: pd.concat(by_method, names=["method"]).reset_index(level=0).reset_index(drop=True)
        for test in tests
        for name, by_method in test.tables.items()
    }
    return Evaluation(_joined([*methods, *BASELINES], tests), tables, summary)


def _held_out(
    network: Network, methods: MethodOptions, options: EvaluationOptions, runtime: Runtime
) -> list[Scores]:
    """The tests on interactions and on strengths."""
    numerical = [name for name in methods if METHODS[name].numerical]
    binary = [name for name in methods if name not in numerical]
    if numerical and options.without_domains:
        raise InputError(
            f"{numerical[0]} cannot tell the strengths of proteins without domains, so it "
            "cannot be tested with `without_domains`."
        )
    splits = split(network, options, with_unlisted=bool(binary))
    # A held-out protein is on no path.
    paths: MethodOptions = {L3: {}} if binary and options.hold_out == "pairs" else {}
    limit, turns = runtime.memory_limit, list(zip(splits, _tops(splits, options), strict=True))
    tasks = {
        name: [partial(answer, split, name, own, top, limit) for split, top in turns]
        for name, own in {**methods, **paths}.items()
    }
    answers = run_fits(tasks, runtime)
    of_binary = {name: answers[name] for name in [*binary, *paths]}
    tests = [score_interactions(splits, of_binary, options, runtime)] if binary else []
    if numerical:
        tests.append(score_strengths(splits, {name: answers[name] for name in methods}))
    tests[0].unconverged = [name for name in methods if not all(a.converged for a in answers[name])]
    return tests


def _tops(splits: list[Split], options: EvaluationOptions) -> list[int]:
    """For each split, how many of a whole screen's best pairs are needed."""
    first = splits[0]
    # Where only listed pairs were tested, nothing is known of the rest of a screen.
    top = 0 if first.training.main.lists_negatives else max(options.screen_at, default=0)
    new, tested = int(first.new.sum()), int(first.tested.sum())
    screened = max(_PAIRS_TO_SCREEN // max(new * tested - new**2 // 2, 1), 1)
    return [top * (turn < screened) for turn in range(len(splits))]


def _joined(names: list[str], tests: list[Scores]) -> pd.DataFrame:
    parts = [pd.DataFrame.from_dict(test.rows, orient="index") for test in tests]
    table = pd.concat(parts, axis=1)
    table = table.reindex([name for name in names if name in table.index or name not in BASELINES])
    table.insert(0, "baseline", table.index.isin(BASELINES))
    if "calibrated_bins" in table:
        table["calibrated_bins"] = table["calibrated_bins"].astype("Int64")
    return table.rename_axis("method").reset_index()
