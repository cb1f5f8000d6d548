"""Level, floor, gene filter, logarithm, imputation and scaling: fitted once, then applied."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from ppi.core.account import Account
from ppi.core.errors import InputError
from ppi.core.options import Options, option
from ppi.expression.arrays import as_matrix, mean_and_spread, sample_rows
from ppi.expression.levels import FEWEST_GENES, Reference, Unchanged
from ppi.expression.normalization.quantile import map_to_quantiles, mean_quantiles
from ppi.expression.scale import FEWEST_TO_TELL, Scale, apparent_scale, are_counts, scale_by_size

Choice = Literal["auto", "yes", "no"]
# Whose levels are taken out by default: raw values', those of logarithms too if they differ, or
# those of all samples in any case, since new ones are to come.
Levelling = Literal["raw", "all", "new too"]
Standardize = Literal["none", "genes", "arrays", "both"]

_FEWEST_READS = 10
# A lowest value that this share of the matrix has is a floor that someone put there.
_PILED_SHARE = 0.01


@dataclass(frozen=True)
class Preparation(Options):
    log: Choice = option(
        "auto", "Take log2. By default, of intensities, counts and TPM; if unsure, ask."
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
    counts: Choice = option(
        "auto", "Treat the values as read counts. By default, if they are whole numbers."
    )
    level: Choice = option(
        "auto",
        "Take out each sample's overall level or depth. By default yes, except from logarithms "
        "in work without labels or by t, pooled-t and moderated-t.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.floor is not None and self.ceiling is not None and self.floor >= self.ceiling:
            raise InputError(f"The floor ({self.floor:g}) must be under the ceiling.")
        if self.counts == "yes" and self.log == "no":
            raise InputError("Counts are always logged, so `counts='yes'` excludes `log='no'`.")

    def on_scale_of(self, transform: "ValueTransform") -> "Preparation":
        """With the scale settled, so that a part of a study is read as the whole was."""
        log, counts = ("yes" if each else "no" for each in (transform.log, transform.counts))
        return Preparation.parse(self.as_dict() | {"log": log, "counts": counts})

    @property
    def standardizes_genes(self) -> bool:
        return self.standardize in ("genes", "both")

    @property
    def standardizes_for_classifier(self) -> bool:
        return self.standardize is None or self.standardizes_genes

    @property
    def standardizes_arrays(self) -> bool:
        return self.standardize in ("arrays", "both")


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

    @classmethod
    def fit(cls, values: np.ndarray, preparation: Preparation) -> "ValueTransform":
        scale, floor = apparent_scale(values), preparation.floor
        small = scale == "intensities" and scale_by_size(values) != scale
        if preparation.counts == "yes" and (values < 0).any():
            raise InputError("Counts cannot be negative, but some of these values are.")
        if preparation.counts == "yes" or (
            preparation.counts == "auto"
            and preparation.log != "no"
            and floor is None
            and are_counts(values)
        ):
            return cls(
                "intensities", floor, preparation.ceiling, log=True, counts=True, small=small
            )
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
        return cls(scale, floor, preparation.ceiling, log, small=small)

    @property
    def unlogged(self) -> bool:
        """Of the values as they come."""
        return self.log or self.scale == "intensities"

    def clipped(self, values: np.ndarray) -> np.ndarray:
        return np.clip(values, self.floor, self.ceiling)

    def apply(self, values: np.ndarray, levels: np.ndarray | None = None) -> np.ndarray:
        """Always a copy. The level goes before the floor, so that values on it stay tied."""
        # Half a read, as in voom, leaves a mean logarithm that does not depend on the depth.
        result = values + (0.5 if self.counts else 0.0)
        if levels is not None and self.unlogged:
            result /= np.exp2(levels)[:, None]
        elif levels is not None:
            result -= levels[:, None]
        if self.censored is not None:
            result[values <= self.censored] = self.floor
        np.clip(result, self.floor, self.ceiling, out=result)
        return np.log2(result, out=result) if self.log else result

    def summary(self, values: np.ndarray) -> dict[str, Any]:
        raised = 0 if self.floor is None else np.count_nonzero(values < self.floor)
        lowered = 0 if self.ceiling is None else np.count_nonzero(values > self.ceiling)
        counts = {"raised_to_floor": int(raised), "lowered_to_ceiling": int(lowered)}
        notes = ["The work was done on log2 of the values."] if self.log else []
        if self.counts:
            notes.insert(0, "The values were taken to be read counts.")
        if raised:
            notes.append(f"{raised:,} values were raised to a floor of {self.floor:.3g}.")
        return {"values": vars(self) | counts, "notes": notes}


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
    """Training values after the filter and both transforms; missing values are still missing.

    If the samples' `levels` were taken out, `reference` measures those of other samples.
    """

    values: np.ndarray
    kept: np.ndarray
    left_out: dict[str, np.ndarray]
    value_transform: ValueTransform
    array_transform: ArrayTransform
    reference: Reference | None
    levels: np.ndarray | None

    def summary(self, original: np.ndarray, genes: pd.Index) -> dict[str, Any]:
        summary = self.value_transform.summary(original)
        if self.levels is not None:
            span = float(np.exp2(np.ptp(self.levels)))
            summary["values"]["level_span"] = span
            summary["notes"].append(
                f"Each sample's overall level was taken out; the highest was {span:.3g} times the "
                "lowest."
            )
        return {"genes": gene_account(self.left_out, genes).as_dict(), **summary}


def prepare(
    values: np.ndarray,
    preparation: Preparation,
    smallest_class: int = 2,
    levelling: Levelling = "raw",
    unchanged: Unchanged | None = None,
) -> Prepared:
    transform = ValueTransform.fit(values, preparation)
    left_out = failing_genes(values, transform, preparation, smallest_class)
    kept = kept_genes(left_out)
    reference = levels = None
    replaced = (preparation.quantiles or preparation.standardizes_arrays) and not transform.counts
    by_default = (transform.log or levelling != "raw") and not replaced
    if preparation.level == "yes" or (preparation.level == "auto" and by_default):
        insist = preparation.level == "yes" or levelling == "new too" or transform.counts
        transform, reference, levels = fit_levels(values, transform, insist, unchanged)
    if preparation.level == "yes" and levels is None:
        raise InputError(f"`level` needs {FEWEST_GENES} genes or more that stay above any floor.")
    prepared = transform.apply(
        values if len(kept) == values.shape[1] else values.take(kept, 1), levels
    )
    # Some genes were off the floor only through their samples' levels.
    if levels is not None and (flat := np.fmin.reduce(prepared) == np.fmax.reduce(prepared)).any():
        left_out["constant"][kept[flat]] = True
        kept, prepared = kept_genes(left_out), prepared[:, ~flat]
    arrays = ArrayTransform.fit(prepared, preparation)
    prepared = arrays.apply_in_place(prepared)
    return Prepared(prepared, kept, left_out, transform, arrays, reference, levels)


def fit_levels(
    values: np.ndarray, transform: ValueTransform, insist: bool, unchanged: Unchanged | None = None
) -> tuple[ValueTransform, Reference | None, np.ndarray | None]:
    """The transform that goes with the levels, their reference, and the levels.

    There are none if they cannot be measured or, unless the caller insists, do not differ.
    """
    lowest = float(np.fmin.reduce(values, axis=None))
    piled = np.count_nonzero(values == lowest) > max(_PILED_SHARE * values.size, len(values))
    floors = [lowest if piled else None, transform.floor, 0 if transform.unlogged else None]
    floor = max((each for each in floors if each is not None), default=-np.inf)
    reference = Reference.fit(values, transform.unlogged, floor)
    if reference is not None and unchanged is not None:
        reference = reference.narrowed(values, unchanged)
    if reference is None and transform.counts:
        reference = Reference.of_totals(values)
    if reference is None:
        return transform, None, None
    steady = values.take(reference.genes, axis=1)
    levels = reference.levels(steady)
    if not (insist or reference.levels_differ(steady, levels)):
        return transform, None, None
    if piled and floor == lowest and not transform.counts and (lowest or not transform.unlogged):
        # A floor that came with the data hid more of the dim samples, and must hide as much of all.
        dim = min(float(np.quantile(levels, 0.1, method="lower")), 0)
        raised = lowest / 2**dim if transform.unlogged else lowest - dim
        transform = replace(transform, floor=raised, censored=lowest)
    return transform, reference, levels


def failing_genes(
    values: np.ndarray,
    transform: ValueTransform,
    preparation: Preparation,
    smallest_class: int = 2,
) -> dict[str, np.ndarray]:
    """A mask of genes for each reason to leave one out. A gene fails for one reason at most."""
    lowest = transform.clipped(np.fmin.reduce(values, axis=0))
    highest = transform.clipped(np.fmax.reduce(values, axis=0))
    tests = {
        "no values": np.isnan(lowest),
        "too many missing values": np.isnan(values).mean(axis=0) > preparation.max_missing,
        "constant": highest == lowest,
    }
    if transform.counts:
        tests["too few reads"] = _too_few_reads(values, smallest_class)
    if preparation.min_fold is not None:
        if transform.unlogged:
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


def _too_few_reads(counts: np.ndarray, smallest_class: int) -> np.ndarray:
    """edgeR's filterByExpr: a gene needs ten reads, at the median depth, in a class's worth."""
    depths = np.nansum(counts, axis=1, keepdims=True)
    enough = counts >= np.maximum(_FEWEST_READS * depths / (np.median(depths) or 1), 1)
    return enough.sum(axis=0) < min(smallest_class, 3 + 0.7 * smallest_class, len(counts))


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
    matrix: pd.DataFrame,
    preparation: Preparation | None = None,
    smallest_class: int = 2,
    levelling: Levelling = "raw",
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A prepared genes-by-samples table and its summary."""
    preparation = preparation or Preparation()
    original = sample_rows(matrix)
    prepared = prepare(original, preparation, smallest_class, levelling)
    values = scale_genes(prepared.values, preparation)
    table = as_matrix(values, matrix.index[prepared.kept], matrix.columns)
    return table, prepared.summary(original, matrix.index)
