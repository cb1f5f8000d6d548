"""What every selector must do, and each one against an independent answer."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.feature_selection import RFE
from sklearn.metrics import mutual_info_score
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.expression.options import Preparation
from ppi.expression.selection.elimination import EntropyOptions, flattening_point, step_size
from ppi.expression.selection.select import select_genes
from ppi.expression.selection.table import SELECTORS
from tests.expression.data import first_genes, from_r, simulate


def ranked(matrix, labels, method, genes=None, **options):
    return select_genes(matrix, labels, method, genes, options).table.set_index("gene")


def by_class(matrix, labels):
    return [matrix.loc[:, labels == name].to_numpy() for name in sorted(set(labels))]


@pytest.mark.parametrize("selector", list(SELECTORS), ids=SELECTORS.names)
class TestEverySelector:
    @pytest.mark.parametrize("classes", [2, 3])
    def test_finds_planted_genes(self, selector, classes):
        # Sprent's rule looks for a rare class, far from the rest.
        rare = selector.name == "tissue-selective"
        matrix, labels = simulate(samples=61, classes=classes, planted=4, shift=300 if rare else 3)
        if rare:
            labels = labels[(labels != "class1") | (np.arange(61) < 20)]
        selection = select_genes(
            matrix, labels, selector.name, 8, preparation=Preparation(log="no")
        )
        assert first_genes(4) <= set(selection.table["gene"])
        assert selection.table["rank"].tolist() == list(range(1, 9))
        json.dumps(selection.summary, allow_nan=False)

    @pytest.mark.filterwarnings("error")
    @pytest.mark.parametrize("classes", [2, 3])
    def test_ranks_awkward_genes_once_each_and_with_no_nan(self, selector, classes):
        matrix, labels = simulate(genes=15, samples=4 * classes, classes=classes, missing=0.1)
        matrix.loc["g9"] = 1.0 * (labels == "class0")
        matrix.loc["g10"] = matrix.loc["g11"]
        matrix.loc["g12"] = np.where(labels == "class0", np.nan, np.arange(len(labels)))
        matrix.loc["constant"], matrix.loc["empty"] = 0.1, np.nan
        table = ranked(matrix, labels, selector.name, 1000)
        assert sorted(table.index) == sorted(first_genes(15))
        # Between two classes, a gene that one of them lacks has no difference.
        numbers = table.select_dtypes("number")
        assert np.isfinite(numbers.drop("g12") if classes == 2 else numbers).all(axis=None)
        assert classes > 2 or np.isnan(table.at["g12", "difference"])

    @pytest.mark.parametrize("classes", [2, 3])
    def test_progress_never_goes_back_or_past_its_end(self, selector, classes):
        steps = []
        matrix, labels = simulate(genes=70, classes=classes)
        select_genes(matrix, labels, selector.name, 6, runtime=Runtime(report=steps.append))
        shares = [step.done / step.total for step in steps if step.total]
        assert shares == sorted(shares) and all(0 <= share <= 1 for share in shares)

    def test_is_repeatable_and_joins_labels_by_id(self, selector):
        matrix, labels = simulate(genes=40)
        first = ranked(matrix, labels, selector.name, 10)
        assert first.equals(ranked(matrix, labels[::-1], selector.name, 10))


@pytest.mark.parametrize("method", ["t", "pooled-t"])
def test_t_tests_match_scipy_over_the_values_that_are_present(method):
    matrix, labels = simulate(samples=25, missing=0.1)
    first, second = by_class(matrix, labels)
    expected = stats.ttest_ind(second, first, axis=1, equal_var=method != "t", nan_policy="omit")
    table = ranked(matrix, labels, method).loc[matrix.index]
    assert_allclose(table["t"], expected.statistic)
    assert_allclose(table["p_value"], expected.pvalue)
    assert_allclose(table["q_value"], stats.false_discovery_control(expected.pvalue))


@pytest.mark.parametrize("method", ["t", "pooled-t"])
def test_f_tests_match_scipy(method):
    from statsmodels.stats.oneway import anova_oneway

    matrix, labels = simulate(genes=10, samples=26, classes=4)
    table = ranked(matrix, labels, method)
    for gene, values in matrix.iterrows():
        expected = anova_oneway(values, labels, use_var="unequal" if method == "t" else "equal")
        assert_allclose(table.loc[gene, ["score", "p_value"]], tuple(expected))


@pytest.mark.parametrize("sizes", [(20, 10, 6, 2, 2), (38, 2), (37, 3)])
def test_tiny_classes_make_no_discoveries_in_noise(sizes):
    matrix, labels = simulate(genes=2000, samples=40, planted=0)
    labels[:] = np.repeat(list("abcde")[: len(sizes)], sizes)
    table = ranked(matrix, labels, "t").loc[matrix.index]
    assert_allclose(table["p_value"], stats.f_oneway(*by_class(matrix, labels), axis=1).pvalue)
    assert (table["q_value"] < 0.05).sum() <= 1


def test_scores_from_moments_follow_their_definitions():
    matrix, labels = simulate(genes=12, samples=25)
    first, second = by_class(matrix, labels)
    gap = second.mean(1) - first.mean(1)
    within = first.var(1) * 13 + second.var(1) * 12
    expected = {
        "snr": abs(gap) / (first.std(1, ddof=1) + second.std(1, ddof=1)),
        "fisher": gap**2 / (first.var(1, ddof=1) + second.var(1, ddof=1)),
        "bss-wss": matrix.var(axis=1, ddof=0) * 25 / within - 1,
        "correlation": matrix.corrwith(labels == "class1", axis=1).abs(),
    }
    for method, scores in expected.items():
        assert_allclose(ranked(matrix, labels, method).loc[matrix.index, "score"], scores)


@pytest.mark.parametrize("classes", [2, 3])
def test_threshold_scores_match_a_search_of_every_threshold(classes):
    matrix, labels = simulate(genes=8, samples=18, classes=classes)
    matrix = matrix.round()
    errors, bits = (ranked(matrix, labels, name)["score"] for name in ("tnom", "information-gain"))
    for gene, values in matrix.iterrows():
        sides = [values > cut for cut in set(values)]
        right = max(pd.crosstab(side, labels).max(axis=1).sum() for side in sides)
        assert errors[gene] == len(labels) - right
        nats = max(mutual_info_score(side, labels) for side in sides)
        assert bits[gene] == pytest.approx(nats / np.log(2))


def test_naive_bayes_relevance_is_near_scikit_learns_posterior():
    matrix, labels = simulate(genes=8, samples=400)
    scores = ranked(matrix, labels, "naive-bayes")["score"]
    for gene, values in matrix.iterrows():
        column = values.to_numpy()[:, None]
        posteriors = GaussianNB().fit(column, labels).predict_proba(column)
        truth = posteriors[np.arange(400), np.arange(400) % 2]
        assert scores[gene] == pytest.approx(truth.mean(), abs=2e-3)


def projected_t(matrix, labels, genes):
    first, second = by_class(matrix.loc[list(genes)], labels)
    pooled = first.var(1) * first.shape[1] + second.var(1) * second.shape[1]
    axis = (second.mean(1) - first.mean(1)) / pooled
    return stats.ttest_ind(axis @ second, axis @ first).statistic


def test_pair_and_forward_searches_match_brute_force():
    matrix, labels = simulate(genes=12, samples=21, shift=1)
    pairs = {
        frozenset(p): projected_t(matrix, labels, p)
        for p in itertools.combinations(matrix.index, 2)
    }
    singles = ranked(matrix, labels, "pooled-t").index
    for method in ("all-pairs", "greedy-pairs"):
        table, free = ranked(matrix, labels, method), set(matrix.index)
        for _, found in table.groupby("pair"):
            needed = {next(g for g in singles if g in free)} if method == "greedy-pairs" else set()
            best = max((pair for pair in pairs if needed <= pair <= free), key=pairs.get)
            assert set(found.index) == best
            assert_allclose(found["score"], pairs[best])
            free -= best
    chosen = []
    for gene, score in ranked(matrix, labels, "forward", 4)["score"].items():
        tried = {g: projected_t(matrix, labels, [*chosen, g]) for g in singles.drop(chosen)}
        assert (gene, score) == (max(tried, key=tried.get), pytest.approx(tried[gene]))
        chosen.append(gene)


def test_all_pairs_are_the_best_of_a_table_of_every_pair():
    matrix, labels = simulate(genes=151, samples=20, shift=1)
    first, second = by_class(matrix, labels)
    gaps = second.mean(1) - first.mean(1)
    covariance = (np.cov(first) + np.cov(second)) / 2
    axis = gaps / np.diag(covariance)
    noise = covariance * np.outer(axis, axis) / 5
    t = np.add.outer(axis * gaps, axis * gaps) / np.sqrt(
        np.add.outer(np.diag(noise), np.diag(noise)) + 2 * noise
    )
    np.fill_diagonal(t, 0)
    table = ranked(matrix, labels, "all-pairs", 151)
    for _, found in table.iloc[:150].groupby("pair"):
        best = list(np.unravel_index(t.argmax(), t.shape))
        assert set(found.index) == set(matrix.index[best])
        assert_allclose(found["score"], t.max())
        t[best] = t[:, best] = 0
    assert table["score"].iloc[-1] == pytest.approx(projected_t(matrix, labels, table.index[-1:]))


def test_a_pair_that_only_works_together_is_found():
    matrix, labels = simulate(genes=1000, samples=40, planted=0)
    shared = matrix.loc["g2"] - matrix.loc["g2"].groupby(labels).transform("mean")
    for gene, sign in (("g0", 1), ("g1", -1)):
        matrix.loc[gene] = shared + 0.1 * matrix.loc[gene] + sign * 0.35 * (labels == "class1")
    assert ranked(matrix, labels, "t").loc[["g0", "g1"], "rank"].min() > 100
    assert set(ranked(matrix, labels, "all-pairs", 2).index) == {"g0", "g1"}


def test_svm_rfe_ranks_as_scikit_learn_does():
    matrix, labels = simulate(genes=60, shift=1)
    scaled = stats.zscore(matrix.T, ddof=1)
    expected = RFE(SVC(kernel="linear", tol=1e-9), n_features_to_select=1).fit(scaled, labels)
    table = ranked(matrix, labels, "svm-rfe", tolerance=1e-9)
    assert table.loc[matrix.index, "rank"].tolist() == expected.ranking_.tolist()
    halving = ranked(matrix, labels, "svm-rfe", drop=0.5, single_below=1)
    weakest = np.argsort(SVC(kernel="linear", tol=1e-9).fit(scaled, labels).coef_[0] ** 2)[:30]
    assert set(halving.index[30:]) == set(matrix.index[weakest])


def test_e_rfe_steps():
    options = EntropyOptions()
    assert step_size(np.linspace(0, 1, 400), options) == 20
    skewed = np.concatenate([np.linspace(0.001, 0.01, 390), np.ones(10)])
    assert 1 <= step_size(skewed, options) <= 195
    assert step_size(np.concatenate([np.full(390, 0.001), np.ones(10)]), options) == 195
    assert step_size(np.zeros(400), options) == 1


def test_e_rfe_stops_where_the_error_curve_flattens():
    sizes = np.arange(1, 101)
    assert flattening_point(sizes, 0.1 + 0.4 * np.exp(-0.2 * sizes), 0.005) in (21, 22, 23)
    matrix, labels = simulate(genes=200, samples=60, planted=8, shift=1.6)
    assert 3 <= len(ranked(matrix, labels, "e-rfe")) <= 30


def test_iterative_lda_adds_the_gene_that_lowers_wilks_lambda_most():
    matrix, labels = simulate(genes=15, classes=3, shift=1)
    within = matrix.T - matrix.T.groupby(labels).transform("mean")

    def separation(genes):
        return np.log(np.linalg.det(matrix.T[genes].cov()) / np.linalg.det(within[genes].cov()))

    chosen = []
    for gene, score in ranked(matrix, labels, "iterative-lda", 4, ridge=1e-6)["score"].items():
        assert gene == max(matrix.index.drop(chosen), key=lambda g: separation([*chosen, g]))
        chosen.append(gene)
        assert score == pytest.approx(separation(chosen), rel=1e-4)


def test_sampling_and_the_signature_size_their_own_lists():
    matrix, labels = simulate(genes=300, samples=40, planted=10, shift=2)
    picked = set(ranked(matrix, labels, "sampling").index)
    assert len(picked & first_genes(10)) >= 6 and len(picked - first_genes(10)) <= 3
    assert len(ranked(matrix, labels, "signature")) in (5, 10, 15)


def test_tissue_genes():
    matrix, labels = simulate(genes=50, samples=18, classes=6, planted=0)
    matrix = matrix.sub(matrix.mean(axis=1), axis=0) / 10
    matrix.loc["g0"] += 5 * (labels == "class2")
    matrix.loc["g1"] += 5 * labels.isin(["class2", "class3"])
    matrix.loc["g2"] = -5.0 * (labels == "class4")
    specific = ranked(matrix, labels, "tissue-specific")
    assert specific["class"].to_dict() == {"g0": "class2"}
    selective = ranked(matrix, labels, "tissue-selective")
    assert set(selective.index[:3]) == first_genes(3)
    assert selective.loc["g2", ["class", "direction"]].tolist() == ["class4", "low"]
    means = matrix.loc["g0"].groupby(labels).mean()
    sprent = (means.max() - means.median()) / stats.median_abs_deviation(means)
    assert selective.loc["g0", "score"] == pytest.approx(sprent)
    with pytest.raises(InputError, match="No gene passes"):
        ranked(matrix, labels, "tissue-specific", fold=1000)


@pytest.mark.parametrize(
    ("relabel", "message"),
    [
        (lambda labels: labels.add_prefix("other"), "No sample has a label"),
        (lambda labels: labels.str[:5], "Two classes"),
        (lambda labels: labels.mask(labels.index == "s0", "typo"), "'typo'"),
    ],
)
def test_unusable_labels_get_a_message(relabel, message):
    matrix, labels = simulate()
    with pytest.raises(InputError, match=message):
        select_genes(matrix, relabel(labels))


@pytest.mark.parametrize(
    ("method", "reference"), [("t", "welch"), ("pooled-t", "pooled"), ("moderated-t", "limma")]
)
def test_t_statistics_match_r(real_data, method, reference):
    matrix, labels = from_r(real_data, "ttest.input"), from_r(real_data, "ttest.labels")["label"]
    expected = from_r(real_data, f"ttest.{reference}").rename(columns={"df_total": "df"})
    table = ranked(matrix, labels, method).loc[expected.index]
    assert_allclose(table[["t", "df"]], expected[["t", "df"]], rtol=0, atol=1e-8)
    assert_allclose(table["p_value"], expected["p"], rtol=1e-8)
