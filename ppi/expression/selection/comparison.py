"""From a labelled matrix to the prepared study that a selector or a set test is given."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.expression.contrast import contrast_sides, contrast_weights
from ppi.expression.design import Design
from ppi.expression.linear_model import GeneFits
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare
from ppi.expression.selection.t_tests import SignificanceOptions, significance
from ppi.expression.study import NamedStudy, Study, some
from ppi.expression.transforms import scale_genes

_UNCHANGED_P = 0.02
# In a column of such a name, numbers name things and measure nothing.
_BATCH_NAME = re.compile(
    r"batch|patient|donor|subject|individual"
    r"|\b(plate|run|lane|chip|slide|site|center|centre|pair|block|rep|replicate|mouse|litter"
    r"|cage|cohort|experiment|id)(id|no|nr|num|number)?\b"
)
# Unless it also says what was measured, as patient_age and litter_size do.
_MEASURE_NAME = re.compile(
    r"(\b|patient|donor|subject)(age|years|weight|height|bmi|dose|size|score|rin|pmi)\b"
)


@dataclass(frozen=True)
class Comparison:
    """`genes` are those of the study, which passed the filter."""

    study: Study
    genes: pd.Index
    samples: pd.Index
    summary: dict[str, Any]

    @classmethod
    def of(
        cls,
        named: NamedStudy,
        preparation: Preparation,
        covariates: pd.DataFrame | None = None,
        contrast: str | None = None,
        level_logarithms: bool = True,
    ) -> "Comparison":
        study = named.study
        names = study.class_names.tolist()
        terms = {
            str(name): _covariate_terms(str(name), cells.reindex(named.samples))
            for name, cells in ({} if covariates is None else covariates).items()
        }
        study = replace(
            study,
            covariates=np.hstack([columns for columns, _ in terms.values()]) if terms else None,
            contrast=None if contrast is None else contrast_weights(contrast, names),
        )
        prepared = prepare(
            study.values,
            preparation,
            study.smallest_class,
            "all" if level_logarithms else "raw",
            partial(_unchanged, study),
        )
        values = scale_genes(prepared.values, preparation)
        study = replace(study, values=values, counts=prepared.value_transform.counts)
        summary = named.summary | prepared.summary(named.study.values, named.genes)
        comparison = cls(study, named.genes[prepared.kept], named.samples, summary)
        if sides := comparison.sides:
            simple = all(side in names for side in sides)
            summary["signs"] = "{} minus {}".format(*sides) if simple else contrast
        summary["covariates"] = {name: reading for name, (_, reading) in terms.items()}
        return comparison

    @cached_property
    def sides(self) -> tuple[str, str] | None:
        """The classes that are higher where a difference is positive, and where it is negative."""
        weights = self.study.weights
        return None if weights is None else contrast_sides(weights, self.study.class_names.tolist())

    def tested_summary(self) -> dict[str, Any]:
        """The summary with the design in it. A design that leaves nothing to test is refused."""
        study, covariates = self.study, self.summary["covariates"]
        design = Design.of(study)
        if design.tested_df < (study.class_count - 1 if design.tested is None else 1):
            raise InputError(
                f"The classes cannot be told from the covariates ({', '.join(covariates)}), which "
                "divide the samples in the same way. If those name patients, give them as `groups`."
            )
        if not design.residual_df:
            raise InputError(
                "No replicate is left to measure the noise by: a class needs two patients or more, "
                "and each covariate needs one more. If samples of one group are independent, give "
                "`groups='none'`."
            )
        rows, notes = len(design.strata), []
        if design.averaging is not None:
            notes.append(
                f"Repeated samples of one patient and class were averaged, so the test has "
                f"{rows:,} values a gene, not {len(study.values):,}."
            )
        if design.pairing == "fixed":
            notes.append("The classes were compared within each patient.")
        elif design.pairing == "random":
            notes.append(
                "Only some patients have several classes, so the test combines differences within "
                f"and between patients, whose samples correlate by {design.correlation:.2f}."
            )
        notes += [f"The test adjusts for {name}, {how}." for name, how in covariates.items()]
        facts = {
            "rows": rows,
            "residual_df": design.residual_df,
            "pairing": design.pairing,
            "correlation": design.correlation,
        }
        return self.summary | {"design": facts, "notes": [*self.summary["notes"], *notes]}


def _unchanged(study: Study, values: np.ndarray) -> np.ndarray:
    fits = GeneFits.of(replace(study, values=values, contrast=None))
    return significance(fits, SignificanceOptions())["p_value"] > _UNCHANGED_P


def _covariate_terms(name: str, cells: pd.Series) -> tuple[np.ndarray, str]:
    """Samples by terms, and how the column was read: as a trend, or as categories."""
    if cells.isna().any():
        raise InputError(
            f"The covariate {name!r} has no value for {some(cells.index[cells.isna()])}. Fill it "
            "in, or take the labels from those samples."
        )
    numbers = pd.to_numeric(cells.astype(str).str.replace(",", "."), errors="coerce")
    is_number = np.isfinite(numbers)
    codes, kinds = pd.factorize(cells)
    if is_number.all() and len(kinds) > 2 and not _numbers_batches(name):
        standardized = (numbers - numbers.mean()) / (numbers.std() or 1)
        return standardized.to_numpy()[:, None], "as a number"
    if not is_number.all() and numbers.nunique() > max(2, len(kinds) / 2):
        raise InputError(
            f"The covariate {name!r} is mostly numbers, but has {some(cells[~is_number].tolist())}."
        )
    return np.eye(len(kinds))[codes], f"as {len(kinds):,} categories"


def _numbers_batches(name: str) -> bool:
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)).lower()
    return bool(_BATCH_NAME.search(words) and not _MEASURE_NAME.search(words))
