"""Floor, ceiling, gene filter, logarithm, imputation and scaling: fitted once, then applied."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from ppi.core.account import Account
from ppi.core.errors import InputError
from ppi.core.options import Options, option
from ppi.expression.arrays import as_matrix, mean_and_spread, sample_rows
from ppi.expression.normalization.quantile import map_to_quantiles, mean_quantiles

Scale = Literal["intensities", "logarithms", "unclear"]
Standardize = Literal["none", "genes", "arrays", "both"]

_LARGEST_LOGARITHM = 30
_BRIGHT = 100
_BRIGHT_SHARE = 0.005


@dataclass(frozen=True)
class Preparation(Options):
    log: Literal["auto", "yes", "no"] = option(
        "auto", "Take log2. By default, only of what looks like raw intensities or counts."
    )
    floor: float | None = option(
        None, "Raise lower values to this. By default only before a logarithm, to the noise level."
    )
    ceiling: float | None = option(None, "Lower higher values to this.")
    min_fold: float | None = option(
        None, "Keep genes whose highest value is over this many times their lowest.", at_least=1
    )
    min_range: float | None = option(
        None, "Keep genes whose highest value is over this much above their lowest.", at_least=0
    )
    max_missing: float = option(
        0.5, "Keep genes with at most this share of values missing.", at_least=0, at_most=1
    )
    quantiles: bool = option(False, "Give every array the training arrays' mean distribution.")
    standardize: Standardize | None = option(
        None, "What gets mean 0 and variance 1. By default, genes for a classifier and else none."
    )
    impute: Literal["mean", "median"] | None = option(
        None, "Fill a missing value with its gene's mean or median. By default the mean, if needed."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.floor is not None and self.ceiling is not None and self.floor >= self.ceiling:
            raise InputError(f"The floor ({self.floor:g}) must be under the ceiling.")

    @property
    def standardizes_genes(self) -> bool:
        return self.standardize in ("genes", "both")

    @property
    def standardizes_for_classifier(self) -> bool:
        return self.standardize is None or self.standardizes_genes

    @property
    def standardizes_arrays(self) -> bool:
        return self.standardize in ("arrays", "both")


def apparent_scale(values: np.ndarray) -> Scale:
    """Intensities reach well past 100, and mostly upwards; logarithms never come near."""
    bright = np.count_nonzero(values > _BRIGHT)
    if bright > _BRIGHT_SHARE * values.size and bright > 2 * np.count_nonzero(values < -_BRIGHT):
        return "intensities"
    return "unclear" if (values > _LARGEST_LOGARITHM).any() else "logarithms"


@dataclass(frozen=True)
class ValueTransform:
    """What is done to each value by itself, and the scale of the values that it was fitted to."""

    scale: Scale
    floor: float | None
    ceiling: float | None
    log: bool

    @classmethod
    def fit(cls, values: np.ndarray, preparation: Preparation) -> "ValueTransform":
        scale = apparent_scale(values)
        log = preparation.log == "yes" or (preparation.log == "auto" and scale == "intensities")
        floor = preparation.floor
        if log and floor is None:
            floor = _noise_floor(values)
        if log and floor is not None and floor <= 0:
            raise InputError(f"The floor must be above 0 before a logarithm, not {floor:g}.")
        return cls(scale, floor, preparation.ceiling, log)

    def clipped(self, values: np.ndarray) -> np.ndarray:
        return np.clip(values, self.floor, self.ceiling)

    def apply(self, values: np.ndarray) -> np.ndarray:
        """Always a copy."""
        clipped = self.clipped(values)
        return np.log2(clipped, out=clipped) if self.log else clipped

    def summary(self, values: np.ndarray) -> dict[str, Any]:
        raised = 0 if self.floor is None else np.count_nonzero(values < self.floor)
        lowered = 0 if self.ceiling is None else np.count_nonzero(values > self.ceiling)
        counts = {"raised_to_floor": int(raised), "lowered_to_ceiling": int(lowered)}
        notes = ["The work was done on log2 of the values."] if self.log else []
        if raised:
            notes.append(f"{raised:,} values were raised to a floor of {self.floor:g}.")
        return {"values": vars(self) | counts, "notes": notes}


def _noise_floor(values: np.ndarray) -> float:
    """Negative intensities are background noise, so their median size is where signal ends."""
    lowest = np.fmin.reduce(values, axis=None)
    if lowest > 0:
        return float(min(lowest, 1))
    negative = values[values < 0]
    noise = -np.median(negative) if negative.size else 0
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

    @property
    def needs_all_genes(self) -> bool:
        return self.standardize or self.quantiles is not None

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
    """Each gene's stand-in for a missing value, and its centre and spread."""

    fill: np.ndarray
    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def fit(cls, values: np.ndarray, impute: str | None, standardize: bool) -> "GeneScaling":
        means, spreads = mean_and_spread(values)
        fill = np.nanmedian(values, axis=0) if impute == "median" else means
        if standardize:
            return cls(fill, means, spreads)
        return cls(fill, np.zeros_like(means), np.ones_like(means))

    def apply_in_place(self, values: np.ndarray, fill: bool = True) -> np.ndarray:
        if fill:
            np.copyto(values, self.fill, where=np.isnan(values))
        values -= self.centre
        values /= self.spread
        return values


@dataclass(frozen=True)
class Prepared:
    """Training values after the filter and both transforms; missing values are still missing."""

    values: np.ndarray
    kept: np.ndarray
    left_out: dict[str, np.ndarray]
    value_transform: ValueTransform
    array_transform: ArrayTransform

    def summary(self, original: np.ndarray, genes: pd.Index) -> dict[str, Any]:
        return {
            "genes": gene_account(self.left_out, genes).as_dict(),
            **self.value_transform.summary(original),
        }


def prepare(values: np.ndarray, preparation: Preparation) -> Prepared:
    transform = ValueTransform.fit(values, preparation)
    left_out = failing_genes(values, transform, preparation)
    kept = kept_genes(left_out)
    prepared = transform.apply(values if len(kept) == values.shape[1] else values.take(kept, 1))
    arrays = ArrayTransform.fit(prepared, preparation)
    return Prepared(arrays.apply_in_place(prepared), kept, left_out, transform, arrays)


def failing_genes(
    values: np.ndarray, transform: ValueTransform, preparation: Preparation
) -> dict[str, np.ndarray]:
    """A mask of genes for each reason to leave one out. A gene fails for one reason at most."""
    lowest = transform.clipped(np.fmin.reduce(values, axis=0))
    highest = transform.clipped(np.fmax.reduce(values, axis=0))
    tests = {
        "no values": np.isnan(lowest),
        "too many missing values": np.isnan(values).mean(axis=0) > preparation.max_missing,
        "constant": highest == lowest,
    }
    if preparation.min_fold is not None:
        if transform.log or transform.scale == "intensities":
            tests["under min_fold"] = highest <= preparation.min_fold * lowest
        else:
            tests["under min_fold"] = highest - lowest <= np.log2(preparation.min_fold)
    if preparation.min_range is not None:
        tests["under min_range"] = highest - lowest <= preparation.min_range
    failed = np.zeros(values.shape[1], dtype=bool)
    for mask in tests.values():
        mask &= ~failed
        failed |= mask
    return tests


def kept_genes(left_out: dict[str, np.ndarray]) -> np.ndarray:
    kept = np.flatnonzero(~np.any(list(left_out.values()), axis=0))
    if not kept.size:
        counts = ", ".join(f"{m.sum()} {reason}" for reason, m in left_out.items() if m.any())
        raise InputError(f"No gene is left after the filter ({counts}).")
    return kept


def gene_account(left_out: dict[str, np.ndarray], genes: pd.Index) -> Account:
    account = Account(taken=len(genes) - sum(int(mask.sum()) for mask in left_out.values()))
    for reason, mask in left_out.items():
        account.leave_out(reason, mask.sum(), genes[mask])
    return account


def scale_genes(values: np.ndarray, preparation: Preparation) -> np.ndarray:
    """Standardise and impute in place, but only as far as was asked."""
    if not (preparation.impute or preparation.standardizes_genes):
        return values
    scaling = GeneScaling.fit(values, preparation.impute, preparation.standardizes_genes)
    return scaling.apply_in_place(values, fill=preparation.impute is not None)


def prepare_matrix(
    matrix: pd.DataFrame, preparation: Preparation | None = None
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A prepared genes-by-samples table and its summary, for work that needs no labels."""
    preparation = preparation or Preparation()
    original = sample_rows(matrix)
    prepared = prepare(original, preparation)
    values = scale_genes(prepared.values, preparation)
    table = as_matrix(values, matrix.index[prepared.kept], matrix.columns)
    return table, prepared.summary(original, matrix.index)
