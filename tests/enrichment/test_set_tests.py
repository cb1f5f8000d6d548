"""The tests beyond Fisher's, against R, gseapy and brute force."""

import itertools
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ppi.enrichment.analysis import GeneLists, enrich
from ppi.enrichment.options import EnrichmentOptions, GeneTableOptions
from tests.enrichment.examples import library_of

REFERENCE = Path(__file__).parent / "reference"


def names(count):
    return [f"G{number}" for number in range(count)]


def ranked(scores, sets, test, table_options=None, **options):
    lists = GeneLists(pd.DataFrame({"gene": names(len(scores)), "score": scores}))
    chosen = EnrichmentOptions(test=test, **options)
    table, summary = enrich(
        lists, library_of(sets), None, chosen, GeneTableOptions(**table_options or {})
    )
    return table.set_index("term"), summary


def modules(count, size):
    return {f"M{at}": names(count * size)[at * size : (at + 1) * size] for at in range(count)}


def within_strata(listed, background, sets, strata, **options):
    lists = GeneLists(pd.DataFrame({"gene": listed}), background, np.array(strata))
    return enrich(lists, library_of(sets), None, EnrichmentOptions(**options))[0]


@pytest.mark.parametrize("test", ["enrichment", "depletion", "two-sided"])
def test_the_stratified_test_is_r_s_exact_mantel_haenszel(test):
    cells = np.repeat(np.arange(12), [4, 2, 1, 3, 2, 5, 3, 20, 1, 6, 2, 51])
    genes = np.array(names(len(cells)))
    listed, in_set = genes[cells % 2 == 0], genes[cells % 4 < 2]
    row = within_strata(listed, genes.tolist(), {"set": in_set}, cells // 4, test=test).iloc[0]
    expected = pd.read_csv(REFERENCE / "stratified.tsv", sep="\t", index_col=0).loc[test]
    assert row[expected.index].tolist() == pytest.approx(expected.tolist(), rel=1e-10)
    assert row["expected"] == pytest.approx(6 * 5 / 10 + 7 * 5 / 30 + 7 * 3 / 60)


@pytest.mark.parametrize("seed", range(5))
def test_one_stratum_gives_the_hypergeometric_distribution(seed):
    random, genes = np.random.default_rng(seed), names(200)
    sets = {f"S{size}": random.choice(genes, size, replace=False) for size in (1, 7, 60, 190, 200)}
    table = within_strata(random.choice(genes, 40), genes, sets, [3] * 200)
    expected = stats.hypergeom.sf(table["overlap"] - 1, 200, table["set_size"], table["query_size"])
    assert table["p_value"].tolist() == pytest.approx(expected, rel=1e-9)


def test_hubs_are_not_enriched_in_a_set_of_hubs():
    genes = names(300)
    sets, strata = {"hubs": genes[:25]}, [1] * 30 + [0] * 270
    assert within_strata(genes[5:30], genes, sets, [0] * 300)["p_value"][0] < 1e-20
    assert within_strata(genes[5:30], genes, sets, strata)["p_value"][0] == pytest.approx(1)


def walk(scores, inside):
    """The enrichment score of scores in falling order, step by step."""
    weights = np.abs(scores) * inside
    heights = np.cumsum(np.where(inside, weights / weights.sum(), -1 / (~inside).sum()))
    return heights[np.abs(heights).argmax()]


@pytest.mark.parametrize("members", [(0, 1, 3, 8), (5, 9, 11, 12), (2, 4, 6, 13)])
def test_gsea_equals_the_walk_over_every_set_of_its_size(members):
    scores = np.sort(np.random.default_rng(1).normal(0.2, 1, 14))[::-1]
    null = np.array(
        [walk(scores, np.isin(range(14), drawn)) for drawn in itertools.combinations(range(14), 4)]
    )
    es = walk(scores, np.isin(range(14), members))
    alike = np.abs(null[np.sign(null) == np.sign(es)])
    sets = {"set": [f"G{at}" for at in members]}
    row = ranked(scores, sets, "gsea", {"permutations": 40_000}, min_size=1)[0].iloc[0]
    assert row["es"] == pytest.approx(es, abs=1e-12)
    assert row["nes"] == pytest.approx(es / alike.mean(), rel=0.01)
    assert row["p_value"] == pytest.approx(np.mean(alike >= abs(es) - 1e-12), abs=0.01)


@pytest.mark.filterwarnings("ignore:The inplace keyword")
@pytest.mark.slow
def test_gsea_equals_gseapy():
    gseapy = pytest.importorskip("gseapy")
    scores, sets = np.random.default_rng(2).normal(size=400), modules(8, 30)
    scores[:30] += 1
    scores[30:60] -= 1
    ours = ranked(scores, sets, "gsea")[0]
    theirs = gseapy.prerank(pd.Series(scores, names(400)), sets, threads=1).res2d
    theirs = theirs.set_index("Term").loc[ours.index]
    assert ours["es"].tolist() == pytest.approx(theirs["ES"].tolist(), abs=1e-12)
    assert ours["nes"].tolist() == pytest.approx(theirs["NES"].tolist(), rel=0.05)
    assert ours["p_value"].tolist() == pytest.approx(theirs["NOM p-val"].tolist(), abs=0.1)
    assert ours["genes"].tolist() == theirs["Lead_genes"].str.replace(";", "|").tolist()
    assert ours["leading_edge_size"].tolist() == (ours["genes"].str.count(r"\|") + 1).tolist()


@pytest.mark.slow
def test_gsea_draws_enough_to_find_one_set_among_hundreds():
    scores = np.random.default_rng(3).normal(size=6000)
    scores[:20] += 2
    table = ranked(scores, modules(300, 20), "gsea")[0]
    assert table.index[table["q_value"] <= 0.02].tolist() == ["M0"]
    assert stats.kstest(table["p_value"][1:], "uniform").pvalue > 0.01


def test_gsea_tells_apart_the_sets_that_chance_never_reaches():
    scores = np.random.default_rng(4).normal(size=2000)
    scores[:200] += np.repeat([1.5, -2, 3, -4], 50)
    best = ranked(scores, modules(40, 50), "gsea")[0].head(4)
    assert best.index.tolist() == ["M3", "M2", "M1", "M0"]
    assert (np.diff(np.log10(best["p_value"])) > 1).all() and best["p_value"].max() < 1e-6


@pytest.mark.slow
@pytest.mark.parametrize("shift", [1.1, -0.85])
def test_gsea_s_extrapolated_p_is_near_the_counted_one(shift):
    scores = np.random.default_rng(5).normal(size=600)
    scores[:20] += shift
    few, many = (
        ranked(scores, modules(1, 20), "gsea", {"permutations": draws})[0]["p_value"].item()
        for draws in (1000, 300_000)
    )
    assert 5e-5 < many < 1e-3 and 0.4 < few / many < 2.5


@pytest.mark.parametrize(("genes", "size"), [(60, 20), (300, 15), (2000, 30)])
def test_the_best_possible_set_gets_no_less_than_its_exact_p(genes, size):
    scores = np.sort(np.random.default_rng(6).normal(size=genes))[::-1]
    row = ranked(scores, modules(1, size), "gsea")[0].iloc[0]
    assert 1 / math.comb(genes, size) < row["p_value"] < 1e-6 and 1 - 1e-12 < row["es"] <= 1


def test_gsea_takes_a_set_of_zeros_and_a_set_of_every_gene():
    scores = np.r_[np.zeros(20), np.linspace(-1, 2, 20)]
    table = ranked(scores, {"zeros": names(20), "all": names(40)}, "gsea")[0]
    assert np.isfinite(table[["es", "nes", "p_value"]]).all(axis=None)
    assert table["p_value"]["all"] == 1


def coexpressed_scores(seed):
    random = np.random.default_rng(seed)
    return random.normal(size=12).repeat(25) + random.normal(size=300)


@pytest.mark.slow
def test_z_finds_no_sets_where_all_are_merely_coexpressed():
    def runs_with_a_set(**options):
        runs = (
            ranked(coexpressed_scores(seed), modules(12, 25), "z", **options) for seed in range(30)
        )
        return sum(summary["sets"]["significant"] > 0 for _, summary in runs)

    assert runs_with_a_set() <= 3 and runs_with_a_set(correlation=0) == 30


def test_z_is_left_alone_where_genes_are_independent():
    scores = np.random.default_rng(0).normal(size=1000)
    scores[:25] += 1
    table, summary = ranked(scores, modules(40, 25), "z")
    assert table["p_value"].tolist() == pytest.approx(2 * stats.norm.sf(table["z"].abs()))
    assert table.index[table["q_value"] <= 0.01].tolist() == ["M0"]
    assert not any("Most sets stray" in note for note in summary["notes"])


def test_a_given_correlation_inflates_the_variance():
    table = ranked(coexpressed_scores(0), modules(12, 25), "z", correlation=0.125)[0]
    assert table["p_value"].tolist() == pytest.approx(2 * stats.norm.sf(table["z"].abs() / 2))
    assert table["adjusted_z"].tolist() == pytest.approx(table["z"] / 2)


def test_the_order_of_tied_genes_makes_no_finding():
    """Every set has the same scores, and the file lists the genes set by set."""
    scores = np.resize([1.0, -1.0], 1000)
    table, summary = ranked(scores, modules(20, 50), "gsea")
    assert table["q_value"].min() > 0.2 and any("tied" in note for note in summary["notes"])
