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
from ppi.expression.linear_model import build_design, fit_genes, least_squares, with_depths
from ppi.expression.options import DesignOptions, Preparation
from ppi.expression.preparation import Levelling, Prepared, prepare
from ppi.expression.selection.t_tests import limma_test, p_values, pooled_test
from ppi.expression.study import NamedStudy, Study, join_labels, some
from ppi.expression.transforms import scale_genes

_UNCHANGED_P, _LEVEL_P = 0.02, 0.01
# Fewer genes may be a panel, chosen because they change. Up to the second number, what is not
# counted may be a pull-down. With each goes the least shift of the level, in log2, that matters.
_PANEL, _PULL_DOWN = (1000, 0.15), (5000, 0.5)
_FEW_CATEGORIES = 12
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_LONGEST = 2000


def join_trend(
    matrix: pd.DataFrame, cells: pd.Series, name: str, groups: pd.Series | None, seed: int
) -> NamedStudy:
    """A study of a continuous variable. Its halves stand for classes in filters and figures."""
    cells = cells[cells.index.isin(matrix.columns)].dropna()
    numbers = _numbers(name, cells)
    if numbers.nunique() < 2:
        raise InputError(f"A `trend` needs numbers that differ, but {name!r} has just one.")
    high = (numbers > numbers.median()) | (numbers == numbers.max())
    halves = high.map({True: f"high {name}", False: f"low {name}"})
    named = join_labels(matrix, halves, groups, seed, needs_replicates=False)
    trend, weights = numbers[named.samples].to_numpy(float), np.array([1.0, -1.0])
    return replace(named, study=replace(named.study, trend=trend, contrast=weights))


def prepare_comparisons(
    named: NamedStudy,
    preparation: Preparation,
    design: DesignOptions,
    columns: pd.DataFrame | None,
    levelling: Levelling,
) -> tuple[list[NamedStudy], Prepared]:
    """For each contrast, the study with its design and the kept genes' prepared values.

    `columns` has the covariates, and the column of any interaction.
    """
    study, names = named.study, named.study.class_names.tolist()
    terms, readings = {}, {}
    for name, cells in (pd.DataFrame() if columns is None else columns).items():
        terms[name], readings[name] = _terms(str(name), cells.reindex(named.samples), design)
    if other := design.interaction:
        study = replace(study, interaction=terms.pop(other))
    if terms:
        study = replace(study, covariates=np.hstack(list(terms.values())))
    contrasts = {text: contrast_weights(text, names) for text in design.contrast}
    smallest_class = study.class_sizes.min()
    unchanged = partial(_unchanged, replace(study, interaction=None))
    prepared = prepare(study.values, preparation, smallest_class, levelling, unchanged)
    refuse_biological_levels(study, prepared, preparation)
    summary = named.summary | prepared.summary(study.values, named.genes)
    summary["covariates"] = {name: readings[name] for name in terms}
    values, counts = scale_genes(prepared.values, preparation), prepared.value_transform.counts
    depths = None if preparation.standardizes_genes else prepared.depths
    study = with_depths(replace(study, values=values, counts=counts), depths)
    comparisons = []
    for text, weights in contrasts.items() or [(design.trend, study.contrast)]:
        each = replace(study, contrast=weights)
        sides = replace(each, interaction=None).sides
        signs = " minus ".join(sides) if sides and set(sides) <= set(names) else text
        signs = f"the change per unit of {design.trend}" if design.trend else signs
        about = {"signs": signs} if signs else {}
        if other:
            tested = f"{signs or 'the difference of the classes'} depends on {other}"
            about = {"interaction": f"{tested}, {readings[other]}", "signs": f"how {tested}"}
        about |= {"contrast": str(text)} if contrasts else {}
        genes = named.genes[prepared.kept]
        comparisons.append(NamedStudy(each, genes, named.samples, summary | about))
    return comparisons, prepared


def refuse_biological_levels(study: Study, prepared: Prepared, preparation: Preparation) -> None:
    """Taking out a level that most genes share would make the unchanged ones seem to fall."""
    is_panel = study.gene_count < _PANEL[0]
    genes, least = _PANEL if is_panel or prepared.value_transform.counts else _PULL_DOWN
    if prepared.levels is None or preparation.level != "auto" or study.gene_count >= genes:
        return
    levels = replace(study, values=prepared.levels[:, None])
    for fits in map(fit_genes, (levels, replace(levels, interaction=None))):
        shift = 2 * np.sqrt(fits.between[0] / len(fits.design.terms))
        if shift > least and p_values(pooled_test(fits))[0] < _LEVEL_P:
            means = pd.Series(prepared.levels).groupby(study.labels).mean()
            raise InputError(
                f"The samples' overall level follows the design: it is {2 ** np.ptp(means):.2g} "
                f"times as high in {means.idxmax()} as in {means.idxmin()}. If most of these "
                f"{study.gene_count:,} genes may truly change, as in a panel or a pull-down, give "
                "`level='no'`. If it comes from loading, brightness or depth, give `level='yes'`."
            )


def design_summary(comparison: NamedStudy) -> dict[str, Any]:
    """The summary with the design in it. A design that leaves nothing to test is refused."""
    summary, design = comparison.summary, build_design(comparison.study)
    covariates, notes = summary["covariates"], list(summary["notes"])
    rows, rank = design.full.shape
    if "interaction" in summary and not design.tested_df:
        raise InputError("An `interaction` needs the same classes at two of its values or more.")
    if "interaction" not in summary and design.tested_df < len(design.contrasts):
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
    if "interaction" in summary:
        notes.append(f"The test asks whether {summary['interaction']}.")
    facts = {"rows": rows, "residual_df": rows - rank}
    pairs = {"pairing": design.pairing, "correlation": design.correlation}
    return summary | {"design": facts | pairs, "notes": notes}


def _unchanged(study: Study, values: np.ndarray) -> np.ndarray:
    return p_values(pooled_test(fit_genes(replace(study, values=values)))) > _UNCHANGED_P


def _terms(name: str, cells: pd.Series, design: DesignOptions) -> tuple[np.ndarray, str]:
    """Samples by terms, and how the column was read: as a number, or as categories.

    Numbers that repeat, such as batches or time points, are categories, which assume no line.
    """
    if cells.isna().any():
        raise InputError(
            f"The column {name!r} has no value for {some(cells.index[cells.isna()])}. Fill it "
            "in, or take the labels from those samples."
        )
    numbers, sizes = _parsed(cells), cells.value_counts()
    repeats = sizes.min() > 1 or len(sizes) <= min(_FEW_CATEGORIES, len(cells) / 2)
    measures = not repeats and numbers.nunique() > max(2, len(sizes) / 2)
    if name in design.numeric or (measures and name not in design.categorical):
        numbers = _numbers(name, cells)
        # The unit of an interaction's slope must stay, and that of a covariate does not matter.
        unit = 1 if name == design.interaction else numbers.std() or 1
        return ((numbers - numbers.mean()) / unit).to_numpy()[:, None], "as a number"
    codes, kinds = pd.factorize(numbers if numbers.notna().all() else cells.astype(str), sort=True)
    reading = f"as {len(kinds):,} categories"
    if name == design.interaction and len(kinds) == 2:
        reading += " ({} minus {})".format(*(cells[codes == each].iloc[0] for each in (1, 0)))
    return np.eye(len(kinds))[codes, len(kinds) > 1 :], reading


def _parsed(cells: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(cells.astype(str).str.replace(",", "."), errors="coerce").astype(float)
    return numbers.where(np.isfinite(numbers))


def _numbers(name: str, cells: pd.Series) -> pd.Series:
    if (bad := (numbers := _parsed(cells)).isna()).any():
        raise InputError(f"The column {name!r} needs numbers, not {some(cells[bad].tolist())}.")
    return numbers


@one_blas_thread()
def contrast_statistics(comparison: NamedStudy) -> tuple[dict[str, tuple[Any, Any]], np.ndarray]:
    """For a test of gene sets: each contrast's moderated t and its df by name, and the residuals.

    Those have a row for each residual degree of freedom. Of more than two classes and no contrast,
    each class is set against the mean of the others.
    """
    study, design = comparison.study, build_design(comparison.study)
    names, weights = [design_summary(comparison).get("signs", "")], design.contrasts
    if design.tested is None and study.interaction is not None:
        raise InputError("This `interaction` has no one direction, so give `test='fisher'`.")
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
