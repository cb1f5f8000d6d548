"""The tests of gene sets within strata, by mean score and by CAMERA.

`members` is always the tested sets × the genes.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from ppi.core.errors import InputError
from ppi.enrichment.hypergeometric import Tables, as_extreme, log_probability

RANKING_CAUTION = (
    "A ranking does not show which sets are co-expressed, and p is too small for those. Take these "
    "sets as leads; testing from the expression matrix (join selection) allows for it."
)
_MEDIAN_OF_Z_SQUARED = 0.4549364231195724
# The median of n squares tells a variance as well as the mean of 0.37 n does.
_EFFICIENCY_OF_MEDIAN = 0.37
_FEWEST_SETS = 10
_BEYOND_CHANCE = 0.01
_LEAST_VARIANCE = 1e-8


@dataclass(frozen=True)
class Tested:
    """For each tested set: ln p, the genes that the table names, and the test's own columns."""

    log_p: np.ndarray
    genes: sparse.csr_array
    columns: dict[str, np.ndarray] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def degree_strata(degrees: np.ndarray) -> np.ndarray:
    """A stratum for each factor of √2 in the number of partners."""
    return np.floor(2 * np.log2(degrees + 1)).astype(np.int64)


def stratified_test(
    members: sparse.csr_array, listed: np.ndarray, strata: np.ndarray, test: str
) -> Tested:
    """The exact test of an overlap within strata, such as proteins of like degree (Birch 1964).

    The genes are the universe's, of which the list is at the positions `listed`. The null draws as
    many from each stratum as the list has there, so the overlap is a sum of independent
    hypergeometric counts. The odds ratio is Mantel and Haenszel's.
    """
    hits, parts = members[:, listed].sorted_indices(), []
    seen, (expected, agreeing, opposed) = np.diff(hits.indptr), np.zeros((3, hits.shape[0]))
    for stratum in np.unique(strata[listed]):
        inside = (strata == stratum).astype(np.int64)
        drawn, size = int(inside[listed].sum()), int(inside.sum())
        parts.append(Tables(hits @ inside[listed], members @ inside, drawn, size))
        both, set_only, query_only, neither = parts[-1].cells
        expected += parts[-1].expected
        agreeing += both * neither / size
        opposed += set_only * query_only / size
    log_p, most = np.zeros(len(seen)), np.minimum(np.diff(members.indptr), len(listed))
    # Sets whose overlaps have a like range are taken together.
    batches = np.log2(most + 1).astype(int)
    with np.errstate(divide="ignore", invalid="ignore"):
        for rows in (batches == batch for batch in np.unique(batches)):
            null = _distribution_of_sum([part[rows] for part in parts], most[rows].max() + 1)
            offset = np.arange(null.shape[1]) - seen[rows, None]
            extreme = as_extreme(offset, np.log(null / null[offset == 0][:, None]), test)
            log_p[rows] = np.log(np.minimum(null.sum(axis=1, where=extreme), 1))
        effects = {"fold_enrichment": seen / expected, "odds_ratio": agreeing / opposed}
    return Tested(log_p, hits, effects | {"expected": expected})


def _distribution_of_sum(strata: list[Tables], width: int) -> np.ndarray:
    """Sets × overlaps up to `width`: the convolution of the strata's hypergeometric counts."""
    total = np.eye(1, width).repeat(len(strata[0].overlap), axis=0)
    for stratum in strata:
        before, total = total, np.zeros_like(total)
        for count in range(stratum.most.max() + 1):
            rows = np.flatnonzero((stratum.least <= count) & (count <= stratum.most))
            drawn = replace(stratum[rows], overlap=np.full(len(rows), count))
            probability = np.exp(log_probability(drawn))[:, None]
            total[rows, count:] += probability * before[rows, : width - count]
    return total


def z_test(members: sparse.csr_array, scores: np.ndarray, correlation: float | None) -> Tested:
    """Each set's mean score against sets drawn at random, two-sided (after Kim and Volsky 2005).

    For K of N genes, z = (mean − μ) / (σ √((N − K) / (K (N − 1)))), and p is that of
    z / √(1 + (K − 1) ρ). ρ is the `correlation` within a set; None estimates it from all the sets.
    """
    from scipy.special import log_ndtr

    count, sizes = len(scores), np.diff(members.indptr)
    centre = scores.mean() if count else 0.0
    excess = members @ (scores - centre) / sizes
    # Drawing without replacement shrinks the variance, to 0 for a set of every gene.
    variance = ((scores - centre) ** 2).sum() / max(count * (count - 1), 1)
    error = np.sqrt(variance * (count - sizes) / sizes)
    z = np.divide(excess, error, out=np.zeros(len(sizes)), where=error > 0)
    found = _typical_correlation(z, sizes - 1) if correlation is None else 0
    adjusted = z / np.sqrt(1 + (sizes - 1) * (correlation or found))
    log_p, note = np.minimum(np.log(2) + log_ndtr(-np.abs(adjusted)), 0), RANKING_CAUTION
    if found:
        log_p = _log_two_sided_t(adjusted, _EFFICIENCY_OF_MEDIAN * len(z))
        note = (
            f"Most sets stray further than sets of independent genes would, so p allows for a "
            f"correlation of {found:.2g} within sets; `correlation=0` takes none. A set may be "
            "more tightly co-expressed than that, which only the matrix shows (join selection)."
        )
    columns = {"mean_score": centre + excess, "z": z, "adjusted_z": adjusted}
    return Tested(log_p, members, columns, [note])


def _typical_correlation(z: np.ndarray, others: np.ndarray) -> float:
    """The ρ that gives z² / (1 + others × ρ) the median of χ², as genomic control does.

    It is 0 where the sets are too few to tell, or their median is as chance would have it.
    """
    from scipy.special import bdtrc, chdtrc

    squares, others = z[others > 0] ** 2, others[others > 0]
    if (count := len(squares)) < _FEWEST_SETS:
        return 0.0
    if bdtrc((count - 1) // 2, count, chdtrc(1, np.median(squares))) > _BEYOND_CHANCE:
        return 0.0
    return float(np.clip(np.median((squares / _MEDIAN_OF_Z_SQUARED - 1) / others), 0, 1))


def camera(
    members: sparse.csr_array,
    scores: np.ndarray,
    residuals: np.ndarray,
    selected: np.ndarray,
    correlation: float | None,
) -> Tested:
    """CAMERA (Wu and Smyth 2012): a t test of a set's z `scores` against all other genes'.

    With a `correlation` ρ it is limma's: the scores' whole variance is inflated by 1 + (K − 1) ρ,
    for K genes. Without, that variance is split. The noise's part is measured for each set, by the
    same comparison in the standardised `residuals`. What the scores vary by beyond their noise is
    the genes' true changes, which are independent under the null hypothesis and are not inflated.
    The degrees of freedom are Satterthwaite's. The `selected` genes are only named.
    """
    if (count := len(scores)) < 3:
        raise InputError(f"CAMERA needs at least 3 genes, and {count} can be used.")
    inside, scores = np.diff(members.indptr), scores - scores.mean()
    outside = np.maximum(count - inside, 1)
    independent = count / (inside * outside)  # the variance of the difference of the two means
    difference = members @ scores * independent
    within = (scores @ scores - difference**2 / independent) / (count - 2)
    within = np.maximum(within, _LEAST_VARIANCE)
    if correlation is None:
        centred = residuals - residuals.mean(axis=0)
        each = np.mean(centred**2)  # under 1 where genes are means of several probes
        noise = np.maximum(((members @ centred) ** 2).mean(axis=1) * independent, each)
        changes = np.maximum(within - each, 0)
        variance = (noise + changes) * independent
        df = (noise + changes) ** 2 / (noise**2 / residuals.shape[1] + changes**2 / (count - 2))
        apart = members @ (residuals**2).mean(axis=1)
        together = ((members @ residuals) ** 2).mean(axis=1)
        inflation = np.divide(together, apart, out=np.ones(len(apart)), where=apart > 0)
    else:
        inflation, df = 1 + (inside - 1) * correlation, count - 2
        variance = within * (inflation / inside + 1 / outside)
    t = difference / np.sqrt(variance)
    rho = (inflation - 1) / np.where(inside > 1, inside - 1, np.nan)
    columns = {"direction": np.where(t < 0, "down", "up"), "t": t, "correlation": rho}
    return Tested(_log_two_sided_t(t, df), (members * selected).tocsr() > 0, columns)


def standardized_residuals(residuals: np.ndarray) -> np.ndarray:
    """Each gene's row of residual effects, scaled to a mean square of 1."""
    variances = np.maximum((residuals**2).mean(axis=1, keepdims=True), _LEAST_VARIANCE)
    return residuals / np.sqrt(variances)


def t_to_z(t: np.ndarray, df: np.ndarray) -> np.ndarray:
    """The z with the tail of each t, by Hill's approximation (1970), which limma uses."""
    df = np.minimum(df, 1e100)
    y, b = (df - 0.5) * np.log1p(t * t / df), 48 * (df - 0.5) ** 2
    correction = np.polyval([-0.4, -3.3, -24, -85.5], y) / (0.8 * y * y + 100 + b) + y + 3
    return np.sign(t) * (1 + correction / b) * np.sqrt(y)


def _log_two_sided_t(t: np.ndarray, df: np.ndarray | float) -> np.ndarray:
    from scipy.special import stdtr

    with np.errstate(divide="ignore"):
        return np.log(2 * stdtr(df, -np.abs(t)))
