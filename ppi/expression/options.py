"""What a user can choose about the preparation of a matrix, and the design of a test."""

from typing import Literal

from ppi.core.errors import InputError
from ppi.core.options import Options, option

Choice = Literal["auto", "yes", "no"]
Standardize = Literal["none", "genes", "arrays", "both"]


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
        "auto", "Treat the values as read counts. By default, if they look like them."
    )
    level: Choice = option(
        "auto",
        "Take out each sample's overall level or depth. By default yes, except from logarithms "
        "that are clustered, reduced, or tested by t, pooled-t or moderated-t.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.floor is not None and self.ceiling is not None and self.floor >= self.ceiling:
            raise InputError(f"The floor ({self.floor:g}) must be under the ceiling.")
        if self.counts == "yes" and self.log == "no":
            raise InputError("Counts are always logged, so `counts='yes'` excludes `log='no'`.")

    @property
    def standardizes_genes(self) -> bool:
        return self.standardize in ("genes", "both")

    @property
    def standardizes_arrays(self) -> bool:
        return self.standardize in ("arrays", "both")


class DesignOptions(Options):
    covariate: tuple[str, ...] = option(
        (), "A column of the labels to adjust for, such as the batch, sex or age."
    )
    contrast: tuple[str, ...] = option(
        (), "The classes to compare, as 'treated - control' or '(b + c) / 2 - a'. By default, all."
    )
    trend: str | None = option(
        None, "Test the slope on this column of numbers, such as a dose, instead of the classes."
    )
    interaction: str | None = option(
        None, "Test whether the classes' difference depends on this column, such as the time."
    )
    categorical: tuple[str, ...] = option(
        (), "A covariate or interaction whose numbers name categories. By default, if they repeat."
    )
    numeric: tuple[str, ...] = option((), "One whose numbers are to be fitted as a straight line.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.trend and self.contrast:
            raise InputError("A `trend` has no classes, so leave out `contrast`.")
        if both := set(self.categorical) & set(self.numeric):
            raise InputError(f"{min(both)!r} cannot be both `categorical` and `numeric`.")

    @property
    def columns(self) -> list[str]:
        """Those of the labels that the model has, beside what it tests."""
        named = [*self.covariate, *self.categorical, *self.numeric, self.interaction]
        return [name for name in dict.fromkeys(named) if name]
