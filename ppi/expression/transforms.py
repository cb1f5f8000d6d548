"""What is done to each value, each array and each gene: fitted once, then applied."""

from dataclasses import dataclass

import numpy as np

from ppi.core.errors import InputError
from ppi.expression.arrays import mean_and_spread, mid_ranks
from ppi.expression.options import Preparation
from ppi.expression.scale import (
    FEWEST_TO_TELL,
    Scale,
    apparent_scale,
    are_counts,
    scale_by_size,
    zero_is_missing,
)


@dataclass(frozen=True)
class ValueTransform:
    """What is done to each value, given its sample's level, and the scale that it was fitted to.

    Values up to `censored` were on a floor as they came, and go to `floor` whatever the level.
    `small` intensities, such as proportions, cannot be told from logarithms by their size.
    """

    scale: Scale
    floor: float | None
    ceiling: float | None
    log: bool
    counts: bool = False
    censored: float | None = None
    small: bool = False
    zero_is_missing: bool = False

    @classmethod
    def fit(cls, values: np.ndarray, preparation: Preparation) -> "ValueTransform":
        floor = preparation.floor
        may_be_counts = preparation.counts == "auto" and preparation.log != "no" and floor is None
        counts = preparation.counts == "yes" or (may_be_counts and are_counts(values))
        if unmeasured := not counts and floor is None and zero_is_missing(values):
            values = without_zeros(values)
        scale = apparent_scale(values)
        small = scale == "intensities" and scale_by_size(values) != scale
        if preparation.counts == "yes" and (values < 0).any():
            raise InputError("Counts cannot be negative, but some of these values are.")
        if counts:
            return cls("intensities", floor, preparation.ceiling, True, counts=True, small=small)
        if preparation.log == "auto" and scale == "unclear" and values.shape[1] >= FEWEST_TO_TELL:
            raise InputError(
                f"The values run from {np.nanmin(values):.3g} to {np.nanmax(values):.3g}, which "
                "could be logarithms or not. Give `log='yes'` to take log2 of them, or `log='no'` "
                "to use them as they are."
            )
        log = preparation.log == "yes" or (preparation.log == "auto" and scale == "intensities")
        if log and floor is None:
            floor = _noise_floor(values)
        if log and floor is not None and floor <= 0:
            raise InputError(f"The floor must be above 0 before a logarithm, not {floor:g}.")
        return cls(scale, floor, preparation.ceiling, log, small=small, zero_is_missing=unmeasured)

    @property
    def unlogged(self) -> bool:
        """Of the values as they come."""
        return self.log or self.scale == "intensities"

    def measured(self, values: np.ndarray) -> np.ndarray:
        """The values, with NaN for whatever stands for "not measured"."""
        return without_zeros(values) if self.zero_is_missing else values

    def apply(self, values: np.ndarray, levels: np.ndarray | None = None) -> np.ndarray:
        """Always a copy. The level goes before the floor, so that values on it stay tied."""
        # Half a read, as in voom, leaves a mean logarithm that does not depend on the depth.
        result = self.measured(values) + (0.5 if self.counts else 0.0)
        if levels is not None and self.unlogged:
            result /= np.exp2(levels)[:, None]
        elif levels is not None:
            result -= levels[:, None]
        if self.censored is not None:
            result[values <= self.censored] = self.floor
        np.clip(result, self.floor, self.ceiling, out=result)
        return np.log2(result, out=result) if self.log else result


def without_zeros(values: np.ndarray) -> np.ndarray:
    return values if values.all() else np.where(values == 0, np.nan, values)


def _noise_floor(values: np.ndarray) -> float:
    """Negative intensities are background noise, so their median size is where signal ends."""
    lowest = np.fmin.reduce(values, axis=None)
    if lowest > 0:
        return float(min(lowest, 1))
    negative = values[values < 0]
    if not negative.size:
        # One read, or one TPM; but proportions and the like lie far below 1 throughout.
        positive = values[values > 0]
        typical = np.median(positive) if positive.size else 1
        return 1.0 if typical >= 1 else float(np.quantile(positive, 0.1))
    noise = -np.median(negative)
    # A few stray negatives say nothing about the rest, so no more are raised than noise explains.
    lower = values[(values > 0) & (values < noise)]
    if len(lower) > 2 * len(negative):
        noise = np.partition(lower, 2 * len(negative))[2 * len(negative)]
    return float(max(noise, 1))


@dataclass(frozen=True)
class ArrayTransform:
    """What is done to each array as a whole, for which all the kept genes are needed."""

    quantiles: np.ndarray | None
    standardize: bool

    @classmethod
    def fit(cls, values: np.ndarray, preparation: Preparation) -> "ArrayTransform":
        quantiles = mean_quantiles(values) if preparation.quantiles else None
        return cls(quantiles, preparation.standardizes_arrays)

    def apply_in_place(self, values: np.ndarray) -> np.ndarray:
        if self.quantiles is not None:
            map_to_quantiles(values, self.quantiles)
        if self.standardize:
            means, spreads = mean_and_spread(values.T)
            values -= means[:, None]
            values /= spreads[:, None]
        return values


@dataclass(frozen=True)
class GeneScaling:
    """Each gene's imputed value, centre and scale."""

    fill: np.ndarray
    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def fit(cls, values: np.ndarray, preparation: Preparation, by_default: bool) -> "GeneScaling":
        """`by_default` says whether genes are standardised where the options leave it open."""
        means, spreads = mean_and_spread(values)
        fill = np.nanmedian(values, axis=0) if preparation.impute == "median" else means
        if preparation.standardizes_genes or (by_default and preparation.standardize is None):
            return cls(fill, means, spreads)
        return cls(fill, np.zeros_like(means), np.ones_like(means))

    def apply_in_place(self, values: np.ndarray, fill: bool = True) -> np.ndarray:
        if fill:
            np.copyto(values, self.fill, where=np.isnan(values))
        values -= self.centre
        values /= self.spread
        return values


def scale_genes(values: np.ndarray, preparation: Preparation) -> np.ndarray:
    """Standardise and impute in place, but only as far as was asked."""
    if not (preparation.impute or preparation.standardizes_genes):
        return values
    scaling = GeneScaling.fit(values, preparation, by_default=False)
    return scaling.apply_in_place(values, fill=preparation.impute is not None)


def mean_quantiles(values: np.ndarray) -> np.ndarray:
    """The mean of the sorted arrays, each interpolated to the full number of genes."""
    shares, total, arrays = np.linspace(0, 1, values.shape[1]), np.zeros(values.shape[1]), 0
    for array in values:
        if (ordered := np.sort(array[~np.isnan(array)])).size:
            total += np.interp(shares, np.linspace(0, 1, len(ordered)), ordered)
            arrays += 1
    return total / arrays


def map_to_quantiles(values: np.ndarray, target: np.ndarray) -> None:
    """Give each array, in place, the target's value at its own rank. Ties are as in limma."""
    for array in values:
        present = ~np.isnan(array)
        last = np.count_nonzero(present) - 1
        shares = mid_ranks(array[present]) / last if last > 0 else np.full(last + 1, 0.5)
        # Interpolated by hand, since np.interp would search for places that are known.
        places = shares * (len(target) - 1)
        below = places.astype(int)
        array[present] = target[below] + (places - below) * np.diff(target, append=0)[below]
