"""Tests on held-out pairs: telling interactions from other pairs, and predicting strengths."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Mask
from ppi.domains.evaluation.fits import L3, Answers
from ppi.domains.evaluation.metrics import RankedExamples, Scores, calibration, jackknife
from ppi.domains.evaluation.options import EvaluationOptions
from ppi.domains.evaluation.splits import Split
from ppi.domains.methods.blend.features import measured_pairs
from ppi.domains.network.graph import Graph
from ppi.domains.network.screen import ListedPairs

# A bin is calibrated if its expected interactions are within this share of the observed.
_TOLERANCE = 0.25
_ERROR_EDGES = np.arange(11) / 10


def score_interactions(
    splits: Sequence[Split],
    answers: Mapping[str, Sequence[Answers]],
    options: EvaluationOptions,
    runtime: Runtime,
) -> Scores:
    first, second = np.hstack([split.asked for split in splits])
    all_pairs = splits[0].training.main.options.negatives == "unlisted"
    by_pair = options.hold_out == "pairs"
    positive, counted, fair = np.hstack([_kinds(split, all_pairs, by_pair) for split in splits])
    first, second, positive, fair = (x[counted] for x in (first, second, positive, fair))
    if positive.all() or not positive.any():
        lacking = "no interaction" if not positive.any() else "only interactions"
        raise InputError(
            f"The held-out pairs of two different proteins have {lacking}, so nothing can be told "
            "apart. The network is too small or too dense for this test."
        )
    balance = options.negatives_per_positive * positive.sum() / (~positive).sum()
    weights = np.where(positive, 1, balance if all_pairs else 1.0)
    population = np.where(positive, 1, splits[0].stands_for)
    fair |= not (all_pairs and fair.any())
    missed = options.share if by_pair and all_pairs else 0
    scored = {name: np.concatenate([a.predictions for a in own]) for name, own in answers.items()}
    hits = {name: [a.hits for a in own if a.hits is not None] for name, own in answers.items()}
    scored["degrees"] = np.concatenate([_by_degrees(split) for split in splits])
    scored["constant"] = np.full(len(counted), np.mean([_density(split) for split in splits]))
    scores = Scores()
    for done, name in enumerate(scored):
        runtime.step("Scoring the methods and baselines", done, len(scored))
        predicted = scored[name][counted]
        ranking = RankedExamples(predicted, positive)
        row = scores.rows[name] = jackknife(first, second, partial(ranking.measures, weights))
        if screens := hits.get(name):
            for rank in sorted(set(options.screen_at) - {0}):
                shares = [each[:rank].mean() if len(each) >= rank else np.nan for each in screens]
                row[f"screen_precision_{rank}"] = float(np.mean(shares))
        scores.tables["curves"][name] = ranking.curve(weights)
        if name == L3:  # a count, and no probability
            continue
        # Training took the held-out interactions for negatives, which thinned its odds.
        restored = predicted / (1 - missed * (1 - predicted))
        table = calibration(restored[fair], positive[fair], population[fair])
        close = (table["expected"] - table["observed"]).abs() <= _TOLERANCE * table["observed"]
        row["calibrated_bins"] = close.sum()
        row["expected_over_observed"] = table["expected"].sum() / max(table["observed"].sum(), 1)
        scores.tables["calibration"][name] = table
    scores.summary = {
        "held_out_interactions": int(positive.sum()),
        "held_out_negatives": int((~positive).sum()),
        "negatives_per_positive": float(weights[~positive].sum() / positive.sum()),
        "screened_folds": max(map(len, hits.values())),
    }
    return scores


def _kinds(split: Split, all_pairs: bool, by_pair: bool) -> Mask:
    """For each asked pair: whether it interacts, counts here, and counts for calibration."""
    first, second = split.asked
    is_listed = np.arange(len(first)) < len(split.listed)
    positive = np.pad(split.listed.positive, (0, len(first) - len(split.listed)))
    # Self pairs interact so often that merely spotting them would pass for skill. Where all pairs
    # count, the sample already stands for the listed negatives.
    counted = (first != second) & (positive | (is_listed != all_pairs))
    # A protein that lost all its pairs is asked about only because they were held out.
    fair = split.training.main.screened | (split.new & (not by_pair))
    return np.array([positive, counted, fair[first] & fair[second]])


def _by_degrees(split: Split) -> Floats:
    """From the product of the training degrees. A new protein gets the mean for its domains."""
    graph = Graph(split.training.main)
    plain = graph.screen.screened & (not graph.screen.lists_negatives)
    degree = np.where(plain, graph.degree, graph.shrunk_degree)
    relative = degree / degree[graph.screen.screened & split.tested].mean()
    first, second = split.asked
    odds = relative[first] * relative[second] * _density(split) / (1 - _density(split))
    return odds / (1 + odds)


def _density(split: Split) -> float:
    """The share of training's tested pairs that interact, kept off 0 and 1."""
    screen = split.training.main
    listed, proteins = Graph(screen).listed, int((screen.screened & split.tested).sum())
    listed = listed[split.tested[listed.first] & split.tested[listed.second]]
    pairs = len(listed) if screen.lists_negatives else proteins * (proteins - 1) / 2
    return (listed.positive.sum() + 0.5) / (pairs + 1)


def score_strengths(splits: Sequence[Split], answers: Mapping[str, Sequence[Answers]]) -> Scores:
    """`answers` has each method's, to each of the splits."""
    listed = ListedPairs.joined([split.listed for split in splits])
    sizes, scored = [len(split.listed) for split in splits], {}
    for name, own in answers.items():
        scored[name] = np.hstack([a.predictions[:n] for a, n in zip(own, sizes, strict=True)])
    means = [measured_pairs(split.training.main).strength.mean() for split in splits]
    scored["constant"] = np.repeat(means, sizes)
    given = ~np.isnan(listed.strength)
    if not given.any():
        raise InputError("No held-out pair has a strength. Hold out more, or use folds.")
    scores = Scores(summary={"held_out_strengths": int(given.sum())})
    ends = listed.first[given], listed.second[given]
    for name, predicted in scored.items():
        errors = np.abs(predicted - listed.strength)[given]
        scores.rows[name] = jackknife(*ends, partial(_mean_errors, errors))
        pairs = np.histogram(errors.clip(max=1), _ERROR_EDGES)[0]
        limits = {"error_from": _ERROR_EDGES[:-1], "error_to": _ERROR_EDGES[1:]}
        shares = {"pairs": pairs, "share": pairs / len(errors)}
        scores.tables["errors"][name] = pd.DataFrame(limits | shares)
    return scores


def _mean_errors(errors: Floats, kept: Mask) -> dict[str, float]:
    count = kept.sum() or np.nan
    return {"rmse": np.sqrt((errors[kept] ** 2).sum() / count), "mae": errors[kept].sum() / count}
