"""Principal components, linear and under a kernel, by scikit-learn."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import msgspec
import numpy as np
import pandas as pd

from ppi.core.errors import InputError, LimitError
from ppi.core.methods import Method, MethodTable
from ppi.core.options import Options, option
from ppi.core.runtime import Runtime
from ppi.expression.arrays import median_gamma, sample_rows
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare
from ppi.expression.transforms import GeneScaling

# An eigenvalue this small beside the first is rounding.
_NULL = 1e-12
_MOST_KERNEL_SAMPLES = 10_000


class PcaOptions(Options):
    components: int | None = option(None, "How many components; overrides variance.", at_least=1)
    variance: float = option(0.85, "Keep components up to this share.", above=0, at_most=1)


class KernelPcaOptions(PcaOptions):
    width: float | None = option(
        None, "The w of the kernel exp(−d²/w²). By default, the median distance.", above=0
    )


class LinearProjection(msgspec.Struct, frozen=True, tag=True):
    centre: np.ndarray
    loadings: np.ndarray

    def apply(self, values: np.ndarray) -> np.ndarray:
        return values @ self.loadings - self.centre @ self.loadings


class KernelProjection(msgspec.Struct, frozen=True, tag=True):
    samples: np.ndarray
    gamma: float
    centre: np.ndarray
    coefficients: np.ndarray

    def apply(self, values: np.ndarray) -> np.ndarray:
        from sklearn.metrics.pairwise import rbf_kernel

        # Each column of coefficients sums to 0, so the rest of the kernel's centring drops out.
        return (rbf_kernel(values, self.samples, self.gamma) - self.centre) @ self.coefficients


Projection: TypeAlias = LinearProjection | KernelProjection
# A projection, and each of its components' share of the total variance.
Components: TypeAlias = tuple[Projection, np.ndarray]


def pca(values: np.ndarray, options: PcaOptions) -> Components:
    """Principal components.

    They are the leading eigenvectors of the genes' covariance. Where genes outnumber samples they
    are found from the samples' inner products, which is ten times as fast.
    """
    from sklearn.decomposition import PCA

    centre = values.mean(axis=0)
    if len(values) > len(centre):
        fitted = PCA(svd_solver="full").fit(values)
        shares = _leading_shares(fitted.explained_variance_, options)
        return LinearProjection(centre, fitted.components_[: len(shares)].T), shares
    centred = values - centre
    coefficients, shares = _kernel_components(centred @ centred.T, options)
    return LinearProjection(centre, centred.T @ coefficients), shares


def kernel_pca(values: np.ndarray, options: KernelPcaOptions) -> Components:
    """Principal components under a Gaussian kernel whose width suits the data.

    They are the leading eigenvectors of the centred matrix of exp(−d²/`width`²).
    Source: Schölkopf et al. 1998.
    """
    from sklearn.metrics.pairwise import rbf_kernel

    if len(values) > _MOST_KERNEL_SAMPLES:
        raise LimitError(f"kernel-pca takes at most {_MOST_KERNEL_SAMPLES:,} samples.")
    gamma = options.width**-2 if options.width else median_gamma(values)
    kernel = rbf_kernel(values, gamma=gamma)
    coefficients, shares = _kernel_components(kernel, options)
    return KernelProjection(values, gamma, kernel.mean(axis=0), coefficients), shares


def _kernel_components(kernel: np.ndarray, options: PcaOptions) -> tuple[np.ndarray, ...]:
    """Each sample's coefficient in the kept components, and their shares of the variance."""
    from sklearn.decomposition import KernelPCA

    fitted = KernelPCA(kernel="precomputed").fit(kernel)
    shares = _leading_shares(fitted.eigenvalues_, options)
    coefficients = (fitted.eigenvectors_ / np.sqrt(fitted.eigenvalues_))[:, : len(shares)]
    return coefficients - coefficients.mean(axis=0), shares


def _leading_shares(variances: np.ndarray, options: PcaOptions) -> np.ndarray:
    variances = variances[variances > _NULL * variances.max(initial=0)]
    if not variances.size:
        raise InputError("The samples do not differ, so they have no components.")
    shares = variances / variances.sum()
    return shares[: options.components or np.searchsorted(shares.cumsum(), options.variance) + 1]


REDUCTIONS: MethodTable[Method[Callable[[np.ndarray, Any], Components]]] = MethodTable(
    "reduction",
    Method.of("pca", pca),
    Method.of("kernel-pca", kernel_pca),
)


def reduce_matrix(
    matrix: pd.DataFrame,
    method: str = "pca",
    options: Mapping[str, Any] | None = None,
    preparation: Preparation | None = None,
    runtime: Runtime | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, Any]]:
    """The scores, a row a sample; the loadings, a row a gene; and the summary."""
    row = REDUCTIONS[method]
    chosen = row.parse(options or {})
    preparation = preparation or Preparation()
    original = sample_rows(matrix)
    prepared = prepare(original, preparation)
    scaling = GeneScaling.fit(prepared.values, preparation, by_default=False)
    imputed = int(np.count_nonzero(np.isnan(prepared.values)))
    values = scaling.apply_in_place(prepared.values)
    (runtime or Runtime()).step("finding components")
    projection, shares = row.function(values, chosen)
    names = [f"PC{number + 1}" for number in range(len(shares))]
    scores = projection.apply(values)
    # Each gene's slope on each component, which for PCA is its weight in it.
    loadings = values.T @ ((scores - scores.mean(axis=0)) / (scores**2).sum(axis=0))
    summary = {
        "method": method,
        "options": chosen.as_dict(),
        "components": len(names),
        "standard_deviations": scores.std(axis=0, ddof=1).tolist(),
        "variance_shares": shares.tolist(),
        "imputed": imputed,
        **prepared.summary(original, matrix.index),
    }
    return (
        pd.DataFrame(scores, matrix.columns, names).reset_index(names="sample"),
        pd.DataFrame(loadings, matrix.index[prepared.kept], names).reset_index(names="gene"),
        summary,
    )
