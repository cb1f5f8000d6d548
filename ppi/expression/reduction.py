"""PCA and kernel PCA, both as the eigenvectors of a centred matrix of inner products.

That matrix is samples by samples, which is what makes tens of thousands of genes cheap.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import msgspec
import numpy as np
import pandas as pd

from ppi.core.errors import InputError, LimitError
from ppi.core.methods import Method, MethodTable
from ppi.core.options import Options, option
from ppi.core.runtime import Runtime
from ppi.expression.arrays import blocks, median_gamma, sample_rows, squared_distances
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare
from ppi.expression.transforms import GeneScaling

# An eigenvalue this small beside the first is rounding.
_NULL = 1e-12
_MOST_KERNEL_SAMPLES = 10_000


@dataclass(frozen=True)
class PcaOptions(Options):
    components: int | None = option(None, "How many components; overrides variance.", at_least=1)
    variance: float = option(0.85, "Keep components up to this share.", above=0, at_most=1)


@dataclass(frozen=True)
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
        similarities = np.exp(-self.gamma * squared_distances(values, self.samples))
        # Each column of coefficients sums to 0, so the rest of the kernel's centring drops out.
        return (similarities - self.centre) @ self.coefficients


Projection: TypeAlias = LinearProjection | KernelProjection


@dataclass(frozen=True)
class Components:
    """`variances` are those of the kept components, and `total` is that of all."""

    projection: Projection
    variances: np.ndarray
    total: float


def pca(values: np.ndarray, options: PcaOptions) -> Components:
    centre = values.mean(axis=0)
    samples, genes = values.shape
    if samples > genes:
        centred = values - centre
        squares, loadings, total = _leading(centred.T @ centred, options)
    else:
        gram = np.zeros((samples, samples))
        for block in blocks(genes, min(samples, 128)):
            centred = values[:, block] - centre[block]
            gram += centred @ centred.T
        squares, vectors, total = _leading(gram, options)
        loadings = values.T @ ((vectors - vectors.mean(axis=0)) / np.sqrt(squares))
    projection = LinearProjection(centre, loadings)
    return Components(projection, squares / (samples - 1), total / (samples - 1))


def kernel_pca(values: np.ndarray, options: KernelPcaOptions) -> Components:
    if len(values) > _MOST_KERNEL_SAMPLES:
        raise LimitError(f"kernel-pca takes at most {_MOST_KERNEL_SAMPLES:,} samples.")
    distances = squared_distances(values, values)
    gamma = options.width**-2 if options.width else median_gamma(distances)
    kernel = np.exp(-gamma * distances)
    centre = kernel.mean(axis=0)
    squares, vectors, total = _leading(kernel - centre - centre[:, None] + centre.mean(), options)
    coefficients = (vectors - vectors.mean(axis=0)) / np.sqrt(squares)
    df = len(values) - 1
    return Components(
        KernelProjection(values, gamma, centre, coefficients), squares / df, total / df
    )


def _leading(products: np.ndarray, options: PcaOptions) -> tuple[np.ndarray, np.ndarray, float]:
    """The kept eigenvalues, their vectors with the largest entry positive, and the trace."""
    ascending, vectors = np.linalg.eigh(products)
    squares = ascending[ascending > _NULL * max(ascending[-1], 0)][::-1]
    if not squares.size:
        raise InputError("The samples do not differ, so they have no components.")
    enough = np.searchsorted(np.cumsum(squares), options.variance * squares.sum()) + 1
    kept = squares[: options.components or enough]
    vectors = vectors[:, ::-1][:, : len(kept)]
    largest = np.take_along_axis(vectors, np.abs(vectors).argmax(axis=0)[None], axis=0)
    return kept, vectors * np.sign(largest), float(squares.sum())


REDUCTIONS: MethodTable[Method[Callable[[np.ndarray, Any], Components]]] = MethodTable(
    "reduction",
    Method(name="pca", function=pca, options=PcaOptions, description="Principal components."),
    Method(
        name="kernel-pca",
        function=kernel_pca,
        options=KernelPcaOptions,
        description="Principal components under a Gaussian kernel whose width suits the data.",
        citation="Schölkopf et al. 1998",
    ),
)


@dataclass(frozen=True)
class Reduced:
    """`scores` has a row a sample, and `loadings` a row a gene."""

    scores: pd.DataFrame
    loadings: pd.DataFrame
    summary: dict[str, Any]


def reduce_matrix(
    matrix: pd.DataFrame,
    method: str = "pca",
    options: Mapping[str, Any] | None = None,
    preparation: Preparation | None = None,
    runtime: Runtime | None = None,
) -> Reduced:
    row = REDUCTIONS[method]
    chosen = row.parse(options or {})
    preparation = preparation or Preparation()
    original = sample_rows(matrix)
    prepared = prepare(original, preparation)
    scaling = GeneScaling.fit(prepared.values, preparation.impute, preparation.standardizes_genes)
    imputed = int(np.count_nonzero(np.isnan(prepared.values)))
    values = scaling.apply_in_place(prepared.values)
    (runtime or Runtime()).step("finding components")
    components = row.function(values, chosen)
    names = [f"PC{number + 1}" for number in range(len(components.variances))]
    scores = components.projection.apply(values)
    # Each gene's slope on each component, which for PCA is its weight in it.
    loadings = values.T @ ((scores - scores.mean(axis=0)) / (scores**2).sum(axis=0))
    summary = {
        "method": method,
        "options": chosen.as_dict(),
        "components": len(names),
        "standard_deviations": np.sqrt(components.variances).tolist(),
        "variance_shares": (components.variances / components.total).tolist(),
        "imputed": imputed,
        **prepared.summary(original, matrix.index),
    }
    return Reduced(
        pd.DataFrame(scores, matrix.columns, names).reset_index(names="sample"),
        pd.DataFrame(loadings, matrix.index[prepared.kept], names).reset_index(names="gene"),
        summary,
    )
