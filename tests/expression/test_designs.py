"""Designs against limma's answers, which limma/make.R made, and against plain least squares."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, stats

import ppi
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
MINUTES = pd.DataFrame({"minute": np.repeat([0, 15, 60], 6)}, SAMPLES.index)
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
    "trend": (VALUES, SAMPLES["age"], {"trend": "age", "covariates": SAMPLES[["batch"]]}),
    "slopes": (VALUES, TWO, {"interaction": "age", "covariates": SAMPLES[["age"]]}),
    "interaction": (
        VALUES.dropna(),
        LABELS,
        {"interaction": "minute", "covariates": MINUTES, "groups": PATIENTS},
    ),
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


def test_precision_weights_agree_with_limma():
    study = join_labels(np.log2(COUNTS + 0.5), LABELS == "b").study
    fits = fit_genes(
        replace(study, counts=True, depths=2 ** np.arange(-6, 3, 0.5), dispersion=0.05)
    )
    expected = ANSWERS.loc["weights"]
    assert_allclose(fits.difference, expected["difference"], rtol=1e-8)
    assert_allclose(p_values(limma_test(fits)), expected["p_value"], rtol=1e-8)


def test_a_trend_keeps_each_patients_doses_apart():
    matrix, doses, patients = with_patients([*range(5)] * 4, np.repeat([0, 1, 2, 3], 5), planted=40)
    selection = select_genes(matrix, doses * 1e6, trend="dose", groups=patients)
    assert selection.summary["design"]["residual_df"] == 20 - 5 - 1
    best = selection.table.head(40)
    assert set(best["gene"]) == first_genes(40) and set(best["higher_in"]) == {"high dose"}
    assert_allclose(best["difference"], 1e-6, rtol=0.2)


def test_an_interaction_finds_a_different_course_and_not_a_constant_difference():
    matrix, labels = simulate(300, 24, planted=0)
    minutes, second = (
        pd.DataFrame({"t": np.repeat([0, 5, 30], 8)}, labels.index),
        labels == "class1",
    )
    matrix.iloc[:10] += 8 * second * (minutes["t"] == 5)
    matrix.iloc[10:20] += 8 * second + 8 * (minutes["t"] == 5)
    best = select_genes(matrix, labels, covariates=minutes, interaction="t", fold_change=32).table
    assert set(best["gene"]) == first_genes(10) and (best["q_value"] < 0.001).all()
    assert best["spread"].mean() == pytest.approx(8, abs=1)


def test_several_contrasts_are_each_as_they_would_be_alone():
    together = select_genes(VALUES, LABELS, genes=5, contrast=["b - a", "c - a"])
    for name, part in together.table.groupby("contrast"):
        alone = select_genes(VALUES, LABELS, genes=5, contrast=name)
        pd.testing.assert_frame_equal(part.iloc[:, 1:].reset_index(drop=True), alone.table)
        assert together.summary["contrasts"][name]["significant"] == alone.summary["significant"]
    assert len(together.table) == 10


@pytest.mark.parametrize("method", ["robust-t", "t", "moderated-t"])
def test_a_gene_that_a_class_lacks_is_listed_apart(method):
    matrix = VALUES.dropna().copy()
    lacking, only, untouched = matrix.index[:3]
    matrix.loc[lacking, LABELS == "a"] = matrix.loc[only, LABELS != "b"] = np.nan
    matrix.loc[untouched, LABELS == "c"] = np.nan
    selection = select_genes(matrix, LABELS, method, contrast="b - a", preparation=AS_GIVEN)
    last, absent = selection.table.iloc[-1], selection.absent.set_index("gene")
    assert last["gene"] == lacking and last[["p_value", "q_value", "difference"]].isna().all()
    assert absent["measured_in"].to_dict() == {lacking: "b", only: "b"}
    assert absent.at[only, "mean"] == pytest.approx(matrix.loc[only].mean())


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
            "needs numbers, not 'old'",
        ),
        ({"trend": "label"}, "needs numbers"),
        ({"trend": "age", "contrast": "b - a"}, "has no classes"),
        ({"numeric": "age", "categorical": "age"}, "cannot be both"),
        ({"interaction": "label", "covariates": LABELS.to_frame()}, "two of its values"),
        ({"groups": LABELS}, "No replicate"),
        ({"method": "snr", "contrast": "b - a"}, "need one of the tests"),
    ],
)
def test_impossible_designs_get_a_message(design, message):
    with pytest.raises(InputError, match=message):
        select_genes(VALUES, LABELS, **design)


@pytest.mark.parametrize(
    ("cells", "declared", "reading"),
    [
        ([0, 15, 120], {}, "as 3 categories"),
        ([0, 15, 120], {"numeric": "x"}, "as a number"),
        (range(11), {}, "as a number"),
        (range(11), {"categorical": "x"}, "as 11 categories"),
    ],
)
def test_numbers_that_repeat_are_categories_unless_declared(cells, declared, reading):
    covariates = pd.DataFrame({"x": np.sort(np.resize(cells, len(LABELS)))}, LABELS.index)
    summary = select_genes(VALUES, LABELS, covariates=covariates, **declared).summary
    assert summary["covariates"] == {"x": reading}


def test_welchs_test_holds_its_error_for_three_unequal_classes_and_a_covariate():
    sizes, chance = [6, 10, 20], np.random.default_rng(0)
    values = chance.normal(8, np.repeat([1, 0.5, 0.2], sizes), (2000, 36))
    matrix = pd.DataFrame(values, [f"g{n}" for n in range(2000)], [f"s{n}" for n in range(36)])
    labels = pd.DataFrame({"sample": matrix.columns, "label": np.repeat(list("abc"), sizes)})
    labels["batch"] = ["early", "late"] * 18
    welch, pooled = (
        ppi.select_genes(matrix, labels, method=method, log="no", covariate="batch").table
        for method in ("t", "pooled-t")
    )
    assert (welch["p_value"] < 0.05).mean() < 0.075 < 0.15 < (pooled["p_value"] < 0.05).mean()
