"""Quality control of samples: swaps, outliers, shallow libraries, duplicates and batch effects."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, special

from ppi.expression.arrays import column_moments, ratio, sample_rows, spaced
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare

_MOST_CELLS = 1_000_000
_FEWEST_SAMPLES, _FEWEST_GENES = 4, 20
# Shares of the median sample's reads, of its class's measured genes, and of the usual distance.
_SHALLOW_READS, _SHALLOW_GENES, _DUPLICATE = 0.1, 0.5, 0.3
# Of the logarithm of the distance to the nearest sample: the robust z of an outlier, and the
# standard deviation that a study is taken to have until it shows its own.
_OUTLIER_Z, _USUAL_SPREAD, _PRIOR_SAMPLES = 4.0, 0.17, 10
# Along the way from a sample's own class, 0, to the other, 1: where a swapped one lies, and the
# most that the rest may scatter.
_SWAPPED, _MOST_SCATTER = 0.7, 0.25
# Of a swap among all genes and among the markers, which chance picks more easily; and of a column.
_SWAP_ALPHAS, _COLUMN_ALPHA = {False: 0.025, True: 0.001}, 0.01
# The shares of the variation from which a column is named, and from which it can show a swap.
_LEAST_SHARE, _STRONG_SHARE = 0.02, 0.2


@dataclass(frozen=True)
class Checked:
    """A row for each sample, findings first, and one for each column that explains variation."""

    samples: pd.DataFrame
    variation: pd.DataFrame
    compared: bool

    def sentence(self, most: int = 4) -> str:
        found = self.samples[self.samples["finding"] != ""]
        parts = [f"{row.sample} is {row.finding} ({row.detail})" for row in found.itertuples()]
        parts[most:] = [f"{len(parts) - most:,} more have a finding"] * (len(parts) > most)
        parts += [
            f"the column {column!r} explains {share:.0%} of the variation"
            for column, share in self.variation[["column", "share"]].to_numpy()
        ]
        parts += ["there are too few samples or genes to compare the samples"] * (not self.compared)
        return "; ".join(parts) or "no sample is swapped, outlying, shallow or duplicated"


def check_samples(
    matrix: pd.DataFrame,
    labels: pd.Series | None = None,
    others: pd.DataFrame | None = None,
    preparation: Preparation | None = None,
) -> Checked:
    """Each step leaves out the samples that an earlier one has named, which would mislead it.

    A distance is the root mean square of two samples' differences in log2, over the brighter genes.
    `others` has further columns that describe the samples, such as a batch.
    """
    raw, names = sample_rows(matrix), matrix.columns
    labels = (pd.Series(dtype=str) if labels is None else labels).reindex(names)
    others = (pd.DataFrame() if others is None else others).reindex(names)
    table = pd.DataFrame({"sample": names, "finding": "", "detail": "", "label": labels.array})

    # A measurement, or a name for each sample, makes no classes.
    classes = pd.factorize(labels)[0] * _has_replicates(labels)

    def name(row: Any, finding: str, detail: str) -> None:
        if not table.at[row, "finding"]:
            table.loc[row, ["finding", "detail"]] = finding, detail

    measured = np.count_nonzero(np.nan_to_num(raw), axis=1)
    table["measured"], present = measured, np.flatnonzero(measured)
    prepared = prepare(raw[present] if len(present) else raw, preparation or Preparation())
    if prepared.value_transform.counts:
        table["reads"] = np.nansum(raw, axis=1).round().astype(np.int64)
        depth, least, unit = table["reads"] / table["reads"].median(), _SHALLOW_READS, "reads"
    else:  # A pull-down's controls rightly hold few proteins, so each class has its own measure.
        usual = table["measured"].groupby(classes).transform("median")
        depth, least, unit = measured / usual, _SHALLOW_GENES, "genes measured"
    for row in np.flatnonzero(~(depth >= least)):
        name(row, "shallow", f"{np.nan_to_num(depth[row]):.1%} of the usual {unit}")

    sound = (table["finding"] == "").to_numpy()
    rows = np.flatnonzero(sound)
    values = _informative(prepared.values[sound[present]], prepared.value_transform.log)
    variation = _explained(values[:0], labels[:0], others[:0])
    if compared := len(rows) >= _FEWEST_SAMPLES and values.shape[1] >= _FEWEST_GENES:
        distances = _distances(values)
        table.loc[rows, "nearest"] = names[rows[distances.argmin(axis=1)]]
        table.loc[rows, "distance"] = distances.min(axis=1)
        copies = _copies(distances)
        for one, other in np.argwhere(copies):
            name(rows[one], "duplicated", f"a copy of {names[rows[other]]}")
        first = ~np.tril(copies).any(axis=1)
        rows, values = rows[first], values[first]
        times, outlying = _outliers(distances[np.ix_(first, first)], classes[rows])
        for row, far in zip(rows[outlying], times[outlying], strict=True):
            name(row, "outlying", f"{far:.1f} times as far from the others as is usual")
        rows, values = rows[~outlying], np.nan_to_num(values[~outlying])
        variation = _explained(values, labels.iloc[rows], others.iloc[rows])
        strong = variation["column"][variation["share"] >= _STRONG_SHARE]
        for column, cells in [("", labels), *others[strong].items()]:
            for at, like in _swaps(values, cells.iloc[rows]).items():
                said = f"{column or 'labelled'} {cells.iloc[rows[at]]}, but looks like {like}"
                name(rows[at], "swapped", said)
    table = table.sort_values("finding", key=lambda found: found == "", kind="stable")
    return Checked(table.dropna(axis=1, how="all").reset_index(drop=True), variation, compared)


def _informative(values: np.ndarray, logged: bool) -> np.ndarray:
    """The genes to compare samples by, centred, and without each sample's level."""
    _, means, squares = column_moments(values)
    if logged and len(means) > 50 * _FEWEST_GENES:  # The dimmer half is mostly noise.
        squares[means < np.median(means)] = 0
    genes = np.flatnonzero(squares)
    genes = genes[spaced(len(genes), _MOST_CELLS // max(len(values), 1))]
    centred = values[:, genes] - means[genes]
    return centred - pd.DataFrame(centred.T).median().to_numpy()[:, None]


def _distances(values: np.ndarray) -> np.ndarray:
    """Over the genes that both samples have. A sample is infinitely far from itself."""
    present, filled = 1.0 * ~np.isnan(values), np.nan_to_num(values)
    own, shared = filled**2 @ present.T, present @ present.T
    distances = np.sqrt(ratio(own + own.T - 2 * filled @ filled.T, shared).clip(0))
    return np.where(np.eye(len(values), dtype=bool) | (shared == 0), np.inf, distances)


def _copies(distances: np.ndarray) -> np.ndarray:
    """The pairs that are far closer than nearest samples usually are."""
    usual = np.quantile(distances.min(axis=1), 0.5, method="higher")
    return distances <= max(_DUPLICATE * usual, 1e-5)  # Most may be copies, which rounding parts.


def _outliers(distances: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's distance to its nearest over the usual one, and whether it is an outlier.

    The usual one is the study's median or, in a class that varies more, the class's. The only
    sample of a class has no peer, and is no outlier.
    """
    logs = pd.Series(np.log(distances.min(axis=1)))
    excess = (logs - logs.groupby(classes).transform("median").clip(logs.median())).to_numpy()
    squares = len(logs) * (1.4826 * np.median(np.abs(logs - logs.median()))) ** 2
    variance = (squares + _PRIOR_SAMPLES * _USUAL_SPREAD**2) / (len(logs) + _PRIOR_SAMPLES)
    return np.exp(excess), excess > _OUTLIER_Z * np.sqrt(variance)


def _swaps(values: np.ndarray, labels: pd.Series) -> dict[int, str]:
    """For each sample that clearly belongs to another class, that class.

    Of two classes, the suspects are those that lie nearer to the other when held out. They are then
    judged by the rest alone: a swapped one lies at the other class, and outside the t prediction
    interval of its own. Where the classes overlap, nothing is named.
    """
    codes, classes = pd.factorize(labels)
    replicated, best = np.flatnonzero(np.bincount(codes + 1)[1:] > 2), dict[int, tuple]()
    for pair in combinations(replicated, 2):
        rows = np.flatnonzero(np.isin(codes, pair))
        both, second = values[rows], codes[rows] == pair[1]
        # A swap among few samples hides the marker genes, and a few markers get lost among all.
        for by_markers, alpha in _SWAP_ALPHAS.items():
            suspect = _strayed(both, second, np.ones(len(rows), dtype=bool), by_markers) > _SWAPPED
            kept = np.bincount(second[~suspect], minlength=2)
            if not suspect.any() or (3 * kept < 2 * np.bincount(second)).any():
                continue
            strayed = _strayed(both, second, ~suspect, True)
            error = np.sqrt(np.mean(strayed[~suspect] ** 2))
            p_values = len(rows) * special.stdtr(kept.sum() - 1, -ratio(strayed, error + 1e-9))
            clear = (strayed > _SWAPPED) & (p_values < alpha) & (error <= _MOST_SCATTER)
            for at in np.flatnonzero(clear):
                found = abs(strayed[at] - 1), classes[pair[not second[at]]]
                best[rows[at]] = min(found, best.get(rows[at], found))
    return {row: like for row, (_, like) in best.items()}


def _strayed(
    values: np.ndarray, second: np.ndarray, trusted: np.ndarray, by_markers: bool
) -> np.ndarray:
    """Where each sample lies from its class's mean, 0, to the other's, 1, without its own say.

    The means are of the `trusted` samples. A gene weighs its t⁴ or else its squared difference.
    """
    strayed, sides = np.empty(len(values)), (~second, second)
    moments = [column_moments(values[side & trusted]) for side in sides]
    pooled = moments[0][2] + moments[1][2]
    for side, (count, mean, _), (_, other, _) in zip(sides, moments, moments[::-1], strict=True):
        held = trusted[side, None] / (count[0] - 1)
        centred = values[side] - mean
        offset, gap = centred * (1 + held), other - mean + held * centred
        weights = gap
        if by_markers:
            squares = pooled - (held > 0) * centred * offset + np.median(pooled)
            weights = gap * ratio(gap, squares) ** 2
        strayed[side] = ratio((weights * offset).sum(axis=1), (weights * gap).sum(axis=1))
    return strayed


def _explained(values: np.ndarray, labels: pd.Series, others: pd.DataFrame) -> pd.DataFrame:
    """The columns that explain variation beyond the classes, by forward selection.

    The F ratio is of sums of squares over all genes, as in PERMANOVA. Its degrees of freedom are
    multiplied by tr(R)² / tr(R²), the effective number of genes in the residuals R (Box 1954), with
    Huynh and Feldt's correction for few samples, up to about twofold.
    """
    found, gram = [], values @ values.T
    terms = {column: _terms(cells) for column, cells in others.items()}
    model = np.c_[np.ones(len(labels)), _terms(labels)]
    while terms and len(values):
        tests = []
        before, rank = _residual_gram(gram, model)
        for column, added in terms.items():
            after, full = _residual_gram(gram, np.hstack([model, added]))
            df, left = np.array([full - rank, len(values) - full]), np.trace(after)
            if df.min() > 0 and (gain := np.trace(before) - left) > _LEAST_SHARE * left:
                seen, f = left**2 / np.sum(after**2), gain / df[0] / (left / df[1])
                genes = max(seen, ((df[1] + 1) * seen - 2) / max(df[1] - seen, df[1] / 2))
                tests.append((special.fdtrc(*genes * df, f), column, gain / np.trace(gram)))
        p_value, column, share = min(tests, default=(1, "", 0))
        if p_value * len(tests) > _COLUMN_ALPHA or not tests:
            break
        found.append((column, share, p_value))
        model = np.hstack([model, terms.pop(column)])
    return pd.DataFrame(found, columns=["column", "share", "p_value"])


def _has_replicates(cells: pd.Series) -> bool:
    return 2 * cells.nunique() <= len(cells)


def _terms(cells: pd.Series) -> np.ndarray:
    """Categories, if they have replicates; else a line, if they are numbers; else nothing."""
    if _has_replicates(cells):
        return pd.get_dummies(cells).to_numpy(float)
    numbers = pd.to_numeric(cells, errors="coerce").astype(float).rank(pct=True)
    return numbers.fillna(0.5).to_numpy()[:, None]


def _residual_gram(gram: np.ndarray, model: np.ndarray) -> tuple[np.ndarray, int]:
    """The samples' inner products once the model is taken out, and the model's rank."""
    basis = linalg.orth(model, 1e-9)
    half = gram - basis @ (basis.T @ gram)
    return half - half @ basis @ basis.T, basis.shape[1]
