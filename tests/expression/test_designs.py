"""Designs against limma's answers, which limma/make.R made, and against plain least squares."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, stats

from ppi.core.errors import InputError
from ppi.expression.linear_model import (
    build_design,
    fit_genes,
    least_squares,
    one_way_design,
    with_correlation,
)
from ppi.expression.options import Preparation
from ppi.expression.selection.comparison import contrast_statistics, contrast_weights
from ppi.expression.selection.select import select_genes
from ppi.expression.selection.t_tests import limma_test, p_values
from ppi.expression.study import join_labels
from tests.expression.data import first_genes, significant, simulate

SAMPLES, VALUES, COUNTS, ANSWERS = (
    pd.read_csv(Path(__file__).parent / f"limma/{name}.tsv", sep="\t", index_col=0)
    for name in ("samples", "values", "counts", "answers")
)
LABELS, PATIENTS = SAMPLES["label"], SAMPLES["patient"]
TWO = LABELS[LABELS != "c"]
AS_GIVEN = Preparation(level="no")
CASES = {
    "paired": (VALUES, TWO, {"groups": PATIENTS}),
    "covariates": (VALUES, TWO, {"covariates": SAMPLES[["batch", "age"]]}),
    "counts": (COUNTS, TWO, {"groups": PATIENTS}),
    "contrast": (
        VALUES,
        LABELS,
        {"groups": PATIENTS, "covariates": SAMPLES[["age"]], "contrast": "(b + c)/2 - a"},
    ),
    "repeats": (VALUES, PATIENTS.isin(["P2", "P4", "P6"]), {"groups": PATIENTS}),
    "three": (VALUES.dropna(), LABELS, {"groups": PATIENTS}),
}


@pytest.mark.parametrize("case", CASES)
def test_designs_agree_with_limma(case):
    matrix, labels, design = CASES[case]
    expected = ANSWERS.loc[case].set_index("gene").dropna(axis=1)
    table = select_genes(matrix, labels, "moderated-t", preparation=AS_GIVEN, **design).table
    table = table.set_index("gene").rename(columns={"t": "statistic", "f": "statistic"})
    assert_allclose(table.loc[expected.index, expected.columns], expected, rtol=1e-8, atol=1e-12)


def test_a_given_correlation_within_patients_agrees_with_limma():
    study = join_labels(VALUES.dropna(), LABELS.iloc[[0, 1, 3, 4, 6, 7, 9, 13, 15]], PATIENTS).study
    fits = fit_genes(study, with_correlation(one_way_design(study), study.groups, 0.4))
    expected = ANSWERS.loc["partly paired"].set_index("gene").loc[VALUES.dropna().index]
    assert build_design(study).pairing == "random"
    assert_allclose(fits.t(limma_test(fits)[0]), expected["statistic"], rtol=1e-8)
    assert_allclose(p_values(limma_test(fits)), expected["p_value"], rtol=1e-8)


def test_the_correlation_within_patients_is_recovered():
    random, patients = np.random.default_rng(0), np.r_[0:14, 6:20]
    values = random.normal(size=(2000, 20))[:, patients] + random.normal(size=(2000, 28))
    study = join_labels(pd.DataFrame(values), pd.Series([0] * 14 + [1] * 14), pd.Series(patients))
    assert build_design(study.study).correlation == pytest.approx(0.5, abs=0.04)


def test_any_term_of_a_design_can_be_tested():
    study, age = join_labels(VALUES.dropna(), LABELS).study, SAMPLES[["age"]].to_numpy(float)
    slope = {"terms": age, "nuisance": np.ones_like(age), "contrasts": np.ones((1, 1))}
    fits = fit_genes(study, replace(one_way_design(study), **slope))
    lines = [stats.linregress(age[:, 0], gene) for gene in study.values.T]
    assert_allclose(fits.difference, [line.slope for line in lines], atol=1e-12)
    assert_allclose(fits.t(fits.f(fits.variance)), [line.slope / line.stderr for line in lines])


@pytest.mark.parametrize("method", ["t", "pooled-t"])
def test_pairs_get_a_paired_t(method):
    before, after = (VALUES.loc[:, name == LABELS].to_numpy() for name in "ab")
    expected = stats.ttest_rel(after, before, axis=1, nan_policy="omit")
    table = select_genes(VALUES, TWO, method, groups=PATIENTS).table.set_index("gene")
    assert_allclose(table.loc[VALUES.index, "p_value"], expected.pvalue)


def test_welchs_t_of_a_contrast_uses_its_classes_alone():
    first, second = (VALUES.loc[:, name == LABELS].to_numpy() for name in "ca")
    expected = stats.ttest_ind(first, second, axis=1, equal_var=False, nan_policy="omit")
    table = select_genes(VALUES, LABELS, "t", contrast="c vs a").table.set_index("gene")
    assert_allclose(table.loc[VALUES.index, ["t", "p_value"]].T, expected[:2])


@pytest.mark.parametrize("seed", range(5))
def test_missing_values_are_left_out_gene_by_gene(seed):
    random = np.random.default_rng(seed)
    design = np.hstack([np.eye(4)[random.integers(4, size=12)], random.normal(size=(12, 2))])
    values = np.where(random.random((12, 40)) < 0.3, np.nan, random.normal(size=(12, 40)))
    residuals, freedom = least_squares(linalg.orth(design), values)
    for gene, present in enumerate(~np.isnan(values.T)):
        rest = np.eye(present.sum()) - design[present] @ np.linalg.pinv(design[present])
        assert_allclose(residuals[present, gene], rest @ values[present, gene], atol=1e-7)
        assert_allclose(freedom[present, gene], np.diag(rest), atol=1e-7)


def with_patients(patients, labels, planted=0, seed=0):
    """Patients differ by much more than their samples do, and by more in some genes."""
    random = np.random.default_rng(seed)
    own = random.normal(size=(400, max(patients) + 1)) * random.uniform(0.2, 2, (400, 1))
    values = 8 + own[:, patients] + random.normal(0, 0.25, (400, len(patients)))
    values[:planted] += np.array(labels)
    matrix = pd.DataFrame(values, [f"g{n}" for n in range(400)])
    return matrix, pd.Series(labels), pd.Series(patients)


DESIGNS = {
    "pairs": ([*range(8)] * 2, [0] * 8 + [1] * 8),
    "repeats": ([*range(8)] * 3, [0, 1] * 12),
    "repeated pairs": ([*range(6)] * 4, ([0] * 6 + [1] * 6) * 2),
    "some pairs": ([*range(14), *range(6, 20)], [0] * 14 + [1] * 14),
    "one pair": ([*range(10), *range(9, 19)], [0] * 10 + [1] * 10),
}


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.slow
def test_patients_make_no_false_genes(design):
    runs = (with_patients(*DESIGNS[design], seed=seed) for seed in range(20))
    assert sum(bool(significant(matrix, labels, groups=p)) for matrix, labels, p in runs) <= 3


@pytest.mark.parametrize("design", ["pairs", "repeated pairs", "some pairs"])
def test_pairs_find_what_patients_would_hide(design):
    matrix, labels, patients = with_patients(*DESIGNS[design], planted=40)
    found = significant(matrix, labels, groups=patients)
    assert len(found & first_genes(40)) >= 38 and len(found) <= 45
    assert len(significant(matrix, labels)) < 25


def test_a_batch_is_not_taken_for_the_class():
    matrix, labels = simulate(400, 40, planted=0)
    batch = pd.DataFrame({"batch": (labels == "class1") ^ (np.arange(40) < 8)})
    matrix += np.outer(np.random.default_rng(0).normal(0, 2, 400), batch["batch"])
    assert len(significant(matrix, labels)) > 30
    assert not significant(matrix, labels, covariates=batch)


def test_residual_effects_keep_the_genes_covariances():
    comparison = select_genes(VALUES.dropna(), LABELS, preparation=AS_GIVEN).comparison
    statistics, effects = contrast_statistics(comparison)
    residuals = VALUES.dropna().T - VALUES.dropna().T.groupby(LABELS).transform("mean")
    assert len(effects) == 15 and list(statistics)[1] == "b minus the rest"
    assert_allclose(effects.T @ effects, residuals.T @ residuals, atol=1e-9)


@pytest.mark.parametrize(
    ("contrast", "weights"),
    [
        ("B-cell - T", [0, 1, 0, -1]),
        ("B-cell-B", [-1, 1, 0, 0]),
        ("2 vs T", [0, 0, 1, -1]),
        ("(B + B-cell) / 2 - 2", [0.5, 0.5, -1, 0]),
        ("(T - 2) - (B-cell - B)", [1, -1, -1, 1]),
    ],
)
def test_contrasts_are_read_whatever_the_classes_are_called(contrast, weights):
    assert contrast_weights(contrast, ["B", "B-cell", "2", "T"]).tolist() == weights


@pytest.mark.parametrize(
    ("design", "message"),
    [
        *(({"contrast": text}, "classes are: a, b, c") for text in ("b", "d - a", "b*c - a")),
        *(({"contrast": text}, "sum to 0") for text in ("a - a", "b/0 - a", "open('x')", "(")),
        ({"covariates": LABELS.to_frame()}, "cannot be told from the covariates"),
        ({"covariates": SAMPLES[["age"]].iloc[1:]}, "no value for 's1'"),
        (
            {
                "covariates": SAMPLES[["age"]]
                .astype(str)
                .iloc[1:]
                .reindex(SAMPLES.index, fill_value="old")
            },
            "mostly numbers",
        ),
        ({"groups": LABELS}, "No replicate"),
        ({"method": "snr", "contrast": "b - a"}, "need one of the tests"),
    ],
)
def test_impossible_designs_get_a_message(design, message):
    with pytest.raises(InputError, match=message):
        select_genes(VALUES, LABELS, **design)


@pytest.mark.parametrize(
    ("names", "reading"),
    [
        (["age", "patient_age", "DonorAge", "Age of subject", "litter size", "template"], "number"),
        (["batch", "Plate_number", "plate2", "seqRun", "RunID", "patient:ch1"], "3 categories"),
    ],
)
def test_a_covariate_s_name_says_whether_its_numbers_measure_anything(names, reading):
    for name in names:
        covariates = pd.DataFrame({name: np.resize([1, 1, 2, 2, 7], len(LABELS))}, LABELS.index)
        summary = select_genes(VALUES, LABELS, covariates=covariates).summary
        assert reading in summary["covariates"][name], name
