"""From a labelled matrix to the prepared study that a selector or a set test is given."""

import ast
import operator
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import null_space

from ppi.core.blas import one_blas_thread
from ppi.core.errors import InputError
from ppi.expression.linear_model import build_design, fit_genes, least_squares
from ppi.expression.options import Preparation
from ppi.expression.preparation import Levelling, prepare
from ppi.expression.selection.t_tests import limma_test, p_values, pooled_test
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
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_LONGEST = 2000


def prepare_comparison(
    named: NamedStudy,
    preparation: Preparation,
    covariates: pd.DataFrame | None = None,
    contrast: str | None = None,
    levelling: Levelling = "all",
) -> NamedStudy:
    """The study with its covariates and contrast, and the kept genes' prepared values."""
    study, names = named.study, named.study.class_names.tolist()
    terms = {
        str(name): _covariate_terms(str(name), cells.reindex(named.samples))
        for name, cells in ({} if covariates is None else covariates).items()
    }
    if terms:
        study = replace(study, covariates=np.hstack([columns for columns, _ in terms.values()]))
    weights = None if contrast is None else contrast_weights(contrast, names)
    smallest_class, unchanged = study.class_sizes.min(), partial(_unchanged, study)
    prepared = prepare(study.values, preparation, smallest_class, levelling, unchanged)
    summary = named.summary | prepared.summary(study.values, named.genes)
    values, counts = scale_genes(prepared.values, preparation), prepared.value_transform.counts
    study = replace(study, values=values, counts=counts, contrast=weights)
    comparison = NamedStudy(study, named.genes[prepared.kept], named.samples, summary)
    if sides := comparison.sides:
        summary["signs"] = " minus ".join(sides) if set(sides) <= set(names) else contrast
    summary["covariates"] = {name: reading for name, (_, reading) in terms.items()}
    return comparison


def design_summary(comparison: NamedStudy) -> dict[str, Any]:
    """The summary with the design in it. A design that leaves nothing to test is refused."""
    summary, design = comparison.summary, build_design(comparison.study)
    covariates, notes = summary["covariates"], list(summary["notes"])
    rows, rank = design.full.shape
    if design.tested_df < len(design.contrasts):
        raise InputError(
            f"The classes cannot be told from the covariates ({', '.join(covariates)}), which "
            "divide the samples in the same way. If those name patients, give them as `groups`."
        )
    if rows == rank:
        raise InputError(
            "No replicate is left to measure the noise by: a class needs two patients or more, "
            "and each covariate needs one more. If samples of one group are independent, give "
            "`groups='none'`."
        )
    if design.row_of is not None:
        notes.append(
            f"Repeated samples of one patient and class were averaged, so the test has "
            f"{rows:,} values a gene, not {len(design.row_of):,}."
        )
    if design.pairing == "fixed":
        notes.append("The classes were compared within each patient.")
    elif design.pairing == "random":
        notes.append(
            "Only some patients have several classes, so the test combines differences within "
            f"and between patients, whose samples correlate by {design.correlation:.2f}."
        )
    notes += [f"The test adjusts for {name}, {how}." for name, how in covariates.items()]
    facts = {"rows": rows, "residual_df": rows - rank}
    pairs = {"pairing": design.pairing, "correlation": design.correlation}
    return summary | {"design": facts | pairs, "notes": notes}


def _unchanged(study: Study, values: np.ndarray) -> np.ndarray:
    return p_values(pooled_test(fit_genes(replace(study, values=values)))) > _UNCHANGED_P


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
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)).lower()
    measures = _MEASURE_NAME.search(words) or not _BATCH_NAME.search(words)
    if is_number.all() and len(kinds) > 2 and measures:
        standardized = (numbers - numbers.mean()) / (numbers.std() or 1)
        return standardized.to_numpy()[:, None], "as a number"
    if not is_number.all() and numbers.nunique() > max(2, len(kinds) / 2):
        raise InputError(
            f"The covariate {name!r} is mostly numbers, but has {some(cells[~is_number].tolist())}."
        )
    return np.eye(len(kinds))[codes], f"as {len(kinds):,} categories"


@one_blas_thread()
def contrast_statistics(comparison: NamedStudy) -> tuple[dict[str, tuple[Any, Any]], np.ndarray]:
    """For a test of gene sets: each contrast's moderated t and its df by name, and the residuals.

    Those have a row for each residual degree of freedom. Of more than two classes and no contrast,
    each class is set against the mean of the others.
    """
    study, design = comparison.study, build_design(comparison.study)
    names, weights = [design_summary(comparison).get("signs", "")], design.contrasts
    if design.tested is None:
        names = [f"{name} minus the rest" for name in study.class_names]
        weights = (len(names) * np.eye(len(names)) - 1) / (len(names) - 1)
    statistics = {}
    for name, each in zip(names, weights, strict=True):
        fits = fit_genes(study, replace(design, contrasts=each[None]))
        f, _, df = limma_test(fits)
        statistics[name] = fits.t(f), df
    residuals = least_squares(design.full, design.rows(study.values))[0]
    return statistics, null_space(design.full.T).T @ residuals


def contrast_weights(contrast: str, classes: Sequence[str]) -> np.ndarray:
    """Class names may hold spaces, digits and hyphens, so the longest name that fits is taken."""
    names = "|".join(map(re.escape, sorted(classes, key=len, reverse=True)))
    # A divisor is a number, even where a class is called 2.
    tokens = re.compile(rf"(/\s*[\d.]+)|(?<![\w.])({names})(?![\w.])|\b(vs\b\.?|versus\b|minus\b)")
    formula = tokens.sub(
        lambda found: found[1] or (f"_{classes.index(found[2])}" if found[2] else "-"),
        contrast[:_LONGEST].replace("−", "-"),
    )
    units = {f"_{place}": unit for place, unit in enumerate(np.eye(len(classes)))}

    def value(node: ast.expr) -> np.ndarray | float:
        match node:
            case ast.Name(name):
                return units[name]
            case ast.Constant(int() | float() as number):
                return float(number)
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp(left, sign, right):
                first, second = value(left), value(right)
                are_classes = np.ndim(first) > 0, np.ndim(second) > 0
                linear = {ast.Mult: not all(are_classes), ast.Div: not are_classes[1]}
                if linear.get(type(sign), are_classes[0] == are_classes[1]):
                    return _OPERATORS[type(sign)](first, second)
        raise ValueError

    try:
        with np.errstate(all="raise"):
            weights = np.asarray(value(ast.parse(formula.strip(), mode="eval").body))
    except (SyntaxError, ValueError, LookupError, ArithmeticError, RecursionError):
        weights = np.zeros(1)
    if len(contrast) > _LONGEST or not weights.any() or not abs(weights.sum()) < 1e-9:
        raise InputError(
            f"`contrast` must be a difference of classes whose weights sum to 0, such as "
            f"'{classes[1]} - {classes[0]}', not {contrast[:200]!r}. The classes are: "
            f"{', '.join(classes[:30])}."
        )
    return weights
