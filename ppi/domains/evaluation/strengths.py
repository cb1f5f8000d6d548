"""Predicting the strengths of held-out pairs."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.domains.arrays import Floats, Mask
from ppi.domains.evaluation.fits import Answers
from ppi.domains.evaluation.metrics import Jackknife, Scores
from ppi.domains.evaluation.splits import Split
from ppi.domains.methods.blend.features import measured_pairs

_ERROR_EDGES = np.arange(11) / 10


def score_strengths(splits: Sequence[Split], answers: Mapping[str, Sequence[Answers]]) -> Scores:
    """`answers` has each method's, to each of the splits."""
    predictions = {name: np.hstack([a.predictions for a in own]) for name, own in answers.items()}
    first, second = np.hstack([split.asked for split in splits])
    truth = np.hstack([np.r_[s.listed.strength, s.unlisted[0] * np.nan] for s in splits])
    means = [measured_pairs(split.training.main).strength.mean() for split in splits]
    constant = np.repeat(means, [len(split.asked[0]) for split in splits])
    given = ~np.isnan(truth)
    if not given.any():
        raise InputError("No held-out pair has a strength. Hold out more, or use folds.")
    scores = Scores(summary={"held_out_strengths": int(given.sum())})
    jackknife = Jackknife(first[given], second[given])
    for name, predicted in {**predictions, "constant": constant}.items():
        errors = np.abs(predicted - truth)[given]
        scores.rows[name] = jackknife.estimate(partial(_mean_errors, errors))
        pairs = np.histogram(errors.clip(max=1), _ERROR_EDGES)[0]
        limits = {"error_from": _ERROR_EDGES[:-1], "error_to": _ERROR_EDGES[1:]}
        shares = {"pairs": pairs, "share": pairs / len(errors)}
        scores.tables["errors"][name] = pd.DataFrame(limits | shares)
    return scores


def _mean_errors(errors: Floats, kept: Mask) -> dict[str, float]:
    count = kept.sum() or np.nan
    return {"rmse": np.sqrt((errors[kept] ** 2).sum() / count), "mae": errors[kept].sum() / count}
