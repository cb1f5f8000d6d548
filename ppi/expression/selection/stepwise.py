"""Searches that add genes one or two at a time.

Bø and Jonassen score a gene set by the t of the samples on its diagonal discriminant axis. There a
gene adds its `gain`, the squared difference of means over the pooled variance, to the gap between
the classes, and its row of `noise` to the samples' deviations. So t = Σ gain / ‖Σ noise‖.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from ppi.core.options import Options, option
from ppi.expression.arrays import ratio, standardized
from ppi.expression.linear_model import one_way
from ppi.expression.selection.ranking import one_against_rest
from ppi.expression.study import Study, unreported

# Genes scored against all weaker ones at a time: enough for a matrix product to run at speed.
_ROWS_AT_ONCE = 64


class IterativeLdaOptions(Options):
    ridge: float = option(
        0.1, "Added to each gene's variance, so that genes may outnumber samples.", at_least=1e-6
    )


class _Axes:
    """Genes in falling order of their own t; `genes` gives their columns in the study."""

    def __init__(self, study: Study) -> None:
        study = replace(study, values=standardized(study.values))
        fits, deviations = one_way(study), study.values
        weights = ratio(fits.difference, fits.variance)
        deviations -= study.class_means()[1][study.classes]
        deviations *= weights * np.sqrt((1 / study.class_sizes).sum() / max(len(deviations) - 2, 1))
        self.genes = np.argsort(-weights * fits.difference, kind="stable")
        self.gain, self.noise = (weights * fits.difference)[self.genes], deviations.T[self.genes]
        self._squares = np.einsum("ij,ij->i", self.noise, self.noise)

    def joined(self, gain: np.ndarray, noise: np.ndarray, first: int = 0) -> np.ndarray:
        """The t of each given set (a row of `noise`) joined by each gene from `first` on."""
        variance = (2 * noise) @ self.noise[first:].T
        variance += self._squares[first:]
        variance += np.einsum("ij,ij->i", noise, noise)[:, None]
        np.sqrt(np.maximum(variance, 1e-12, out=variance), out=variance)
        return np.divide(gain[:, None] + self.gain[first:], variance, out=variance)

    def best_partners(self, rows: slice, taken: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Their scores and places, among the weaker genes that are free; −1 if there is none."""
        scores = self.joined(self.gain[rows], self.noise[rows], rows.start)
        scores[np.tril_indices(len(scores))] = scores[:, taken[rows.start :]] = -1
        return scores.max(axis=1), rows.start + scores.argmax(axis=1)


@one_against_rest
def forward(study: Study, count: int, options: Options) -> pd.DataFrame:
    """Add the gene that most raises the t on the diagonal discriminant axis.

    Score: the t of the genes so far.
    Source: Bø and Jonassen 2002.
    """
    axes = _Axes(study)
    scores: dict[int, float] = {}
    for done in range(count):
        study.step(done, count)
        rows = list(scores)
        joined = axes.joined(axes.gain[rows].sum()[None], axes.noise[rows].sum(axis=0)[None])[0]
        joined[rows] = -1
        scores[int(joined.argmax())] = joined.max()
    return pd.DataFrame({"score": scores.values()}, axes.genes[list(scores)])


@one_against_rest
def greedy_pairs(study: Study, count: int, options: Options) -> pd.DataFrame:
    """Take the best gene by t, then its best partner.

    Score: the t of the pair.
    Source: Bø and Jonassen 2002.
    """
    return _best_pairs(study, count, _Axes(study), np.full(study.gene_count, np.inf))


@one_against_rest
def all_pairs(study: Study, count: int, options: Options) -> pd.DataFrame:
    """Take the best of all pairs, set its genes aside, and repeat.

    Score: the t of the pair.
    Source: Bø and Jonassen 2002.
    """
    axes, genes, bounds = _Axes(study), study.gene_count, np.zeros(study.gene_count)
    for first in range(0, genes, _ROWS_AT_ONCE):
        study.step(genes**2 - (genes - first) ** 2, genes**2)
        rows = slice(first, first + _ROWS_AT_ONCE)
        bounds[rows] = axes.best_partners(rows, np.zeros(genes, dtype=bool))[0]
    return _best_pairs(replace(study, step=unreported), count, axes, bounds, exact=True)


def _best_pairs(
    study: Study, count: int, axes: _Axes, bounds: np.ndarray, exact: bool = False
) -> pd.DataFrame:
    """Pair the free gene of the highest bound. If `exact`, a stale bound is first made true."""
    taken, rows = np.zeros(study.gene_count, dtype=bool), list[tuple[int, float]]()
    while len(rows) < min(count, study.gene_count - 1):
        study.step(len(rows), count)
        gene = int(np.where(taken, -np.inf, bounds).argmax())
        (score,), (partner,) = axes.best_partners(slice(gene, gene + 1), taken)
        if exact and score < bounds[gene] * (1 - 1e-9) - 1e-9:
            bounds[gene] = score
        else:
            taken[[gene, partner]] = True
            rows += [(gene, score), (partner, score)]
    if len(rows) < count:  # An odd gene is left over, and has its own t.
        gene = int(taken.argmin())
        rows.append((gene, axes.joined(np.zeros(1), 0 * axes.noise[:1], gene)[0, 0]))
    places, scores = zip(*rows[:count], strict=True)
    return pd.DataFrame({"score": scores, "pair": np.arange(count) // 2 + 1}, axes.genes[[*places]])


def iterative_lda(study: Study, count: int, options: IterativeLdaOptions) -> pd.DataFrame:
    """Add the gene that helps a linear discriminant most.

    Λ = |W| / |T|, of the within-class and total scatter with `ridge` added to each variance. A gene
    multiplies it by the ratio of its two sums of squares, with the chosen genes regressed out.
    Score: −ln Λ (Wilks) of the genes so far.
    Source: Raychaudhuri et al. 2001.
    """
    total = standardized(study.values)
    scatters = total, total - replace(study, values=total).class_means()[1][study.classes]
    left = np.array([np.einsum("ij,ij->j", d, d) + options.ridge * len(d) for d in scatters])
    # Pivoted Cholesky factors of the two scatter matrices, as directions among the samples.
    factors = np.zeros((2, count, len(total)))
    gains: dict[int, float] = {}
    for done in range(count):
        study.step(done, count)
        ratios = ratio(*left)
        ratios[list(gains)] = -1
        gains[gene := int(ratios.argmax())] = ratios.max()
        for deviations, factor, squares in zip(scatters, factors, left, strict=True):
            direction = deviations[:, gene] - factor @ deviations[:, gene] @ factor
            factor[done] = direction / np.sqrt(squares[gene])
            squares -= (factor[done] @ deviations) ** 2
    return pd.DataFrame({"score": np.log([*gains.values()]).cumsum()}, list(gains))
