"""The normalisation methods. Each changes an arrays-by-genes matrix in place."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ppi.core.methods import Method, MethodTable
from ppi.core.runtime import Runtime
from ppi.expression.methods import documented
from ppi.expression.normalization import curves, quantile


@dataclass(frozen=True, kw_only=True)
class Normalization(Method[Callable[[np.ndarray, Any, Runtime], None]]):
    # Raw intensities are logged for the method, and its result is raised again.
    needs_logarithms: bool = True


NORMALIZATIONS = MethodTable(
    "normalisation",
    Normalization(name="quantile", **documented(quantile.quantile), needs_logarithms=False),
    Normalization(name="loess", **documented(curves.loess_to_mean)),
    Normalization(name="loess-pairs", **documented(curves.loess_by_pairs)),
    Normalization(name="contrast", **documented(curves.contrast)),
    Normalization(name="scaling", **documented(curves.scaling), needs_logarithms=False),
    Normalization(name="invariant-set", **documented(curves.invariant_set)),
    Normalization(
        name="none",
        function=lambda values, options, runtime: None,
        description="Only the preparation that was asked for: floor, logarithm, filter and so on.",
        needs_logarithms=False,
    ),
)
