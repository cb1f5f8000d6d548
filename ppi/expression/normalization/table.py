"""The normalisation methods. Each changes an arrays-by-genes matrix in place."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ppi.core.methods import Method, MethodTable
from ppi.core.runtime import Runtime
from ppi.expression.normalization import baseline, contrast, cyclic_loess, quantile

_BOLSTAD = "Bolstad et al. 2003"


@dataclass(frozen=True, kw_only=True)
class Normalization(Method[Callable[[np.ndarray, Any, Runtime], None]]):
    # Raw intensities are logged for the method, and its result is raised again.
    needs_logarithms: bool = False


NORMALIZATIONS = MethodTable(
    "normalisation",
    Normalization(
        name="quantile",
        function=quantile.quantile,
        description="Give every array the same distribution.",
        citation=_BOLSTAD,
    ),
    Normalization(
        name="loess",
        function=cyclic_loess.loess_to_mean,
        options=cyclic_loess.LoessOptions,
        description="Fast cyclic loess: remove each array's trend against the mean array.",
        citation=_BOLSTAD,
        needs_logarithms=True,
    ),
    Normalization(
        name="loess-pairs",
        function=cyclic_loess.loess_by_pairs,
        options=cyclic_loess.LoessOptions,
        description="Cyclic loess: remove the trend between every two arrays.",
        citation=_BOLSTAD,
        needs_logarithms=True,
    ),
    Normalization(
        name="contrast",
        function=contrast.contrast,
        options=contrast.ContrastOptions,
        description="Loess of orthonormal contrasts between the arrays on their mean.",
        citation=_BOLSTAD,
        needs_logarithms=True,
    ),
    Normalization(
        name="scaling",
        function=baseline.scaling,
        options=baseline.ScalingOptions,
        description="Give every array the same trimmed mean.",
        citation=_BOLSTAD,
    ),
    Normalization(
        name="invariant-set",
        function=baseline.invariant_set,
        options=baseline.InvariantSetOptions,
        description="Bend each array to a baseline array through genes that keep their rank.",
        citation=_BOLSTAD,
        needs_logarithms=True,
    ),
    Normalization(
        name="none",
        function=lambda values, options, runtime: None,
        description="Only the preparation that was asked for: floor, logarithm, filter and so on.",
    ),
)
