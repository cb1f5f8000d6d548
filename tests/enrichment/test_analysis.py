import itertools
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ppi.core.errors import InputError, LimitError
from ppi.core.runtime import Runtime
from ppi.enrichment.analysis import GeneLists, enrich
from ppi.enrichment.library import Library
from ppi.enrichment.options import EnrichmentOptions
from ppi.operations.framework.result import Result
from tests.enrichment.examples import library_of, ontology_of

GENES = [f"G{number}" for number in range(40)]
SETS = {"first": GENES[:10], "second": GENES[5:20], "third": GENES[20:23], "rest": GENES[23:]}
LIBRARY = library_of(SETS)
LEADING = [
    "term",
    "name",
    "overlap",
    "query_size",
    "set_size",
    "universe_size",
    "p_value",
    "q_value",
]


def run(genes, library=LIBRARY, background=None, id_map=None, **options):
    lists = pd.DataFrame(genes if isinstance(genes, dict) else {"gene": genes})
    chosen = EnrichmentOptions(**options)
    return Result(*enrich(GeneLists(lists, background), library, id_map, chosen))


def counts(result, term):
    return result.table.set_index("term").loc[term, LEADING[2:6]].tolist()


def reasons(account):
    return {reason: omission["examples"] for reason, omission in account["left_out"].items()}


some_genes = st.lists(st.sampled_from(GENES), min_size=1)


@pytest.mark.parametrize(
    ("test", "alternative"), [("enrichment", "greater"), ("depletion", "less"), ("two-sided",) * 2]
)
@given(
    sets=st.lists(some_genes, min_size=1, max_size=6), query=some_genes, more=st.none() | some_genes
)
def test_equals_sets_and_scipy(test, alternative, sets, query, more):
    sets = {
        f"set{number}": {*genes, "G0"} if not number else set(genes)
        for number, genes in enumerate(sets)
    }
    query, background = ["G0", *query], more and ["G0", *more]
    universe = set(background) if background else set().union(*sets.values())
    inside = set(query) & universe
    expected = {}
    for term, genes in sets.items():
        if genes := genes & universe:
            cells = [genes & inside, genes - inside], [inside - genes, universe - genes - inside]
            table = [[len(cell) for cell in row] for row in cells]
            expected[term] = genes, stats.fisher_exact(table, alternative).pvalue
    adjusted = stats.false_discovery_control([p for _, p in expected.values()])
    q_values = dict(zip(expected, adjusted, strict=True))

    found = run(query, library_of(sets), background, test=test).table
    assert list(found.columns[:8]) == LEADING and found["p_value"].is_monotonic_increasing
    assert set(found["term"]) == {t for t in expected if test != "enrichment" or sets[t] & inside}
    for row in found.itertuples():
        genes, p_value = expected[row.term]
        assert set(filter(None, row.genes.split("|"))) == genes & inside
        assert row[3:7] == (len(genes & inside), len(inside), len(genes), len(universe))
        assert (row.p_value, row.q_value) == pytest.approx((p_value, q_values[row.term]), rel=1e-9)
        assert row.fold_enrichment == pytest.approx(
            row.overlap / len(inside) / (len(genes) / len(universe))
        )


def test_the_urn_example_end_to_end():
    balls = [f"ball{number}" for number in range(60)]
    row = run(balls[5:13], library_of({"white": balls[:10]}), balls, test="two-sided").table.iloc[0]
    found = row[["p_value", "odds_ratio", "odds_ratio_low", "odds_ratio_high"]].tolist()
    assert found == pytest.approx([0.00203332, 14.4214, 2.1247, 123.49], rel=2e-3)


def test_sets_too_significant_for_a_float_still_rank():
    genes = [f"G{number}" for number in range(6000)]
    library = library_of({"strong": genes[:900], "stronger": genes[:1000], "other": genes[1000:]})
    table = run(genes[:1000], library).table
    assert table["term"].tolist() == ["stronger", "strong"] and not table["p_value"].any()


def test_the_list_is_cut_to_the_background_and_counted_once():
    found = run(
        ["G1", "g1", "G2", "G39", "nothing", "extra"], background=[*GENES[:30], "Extra", "G0"]
    )
    assert counts(found, "first") == [2, 3, 10, 31]
    assert found.summary["unmatched"] == ["G39", "nothing"]
    assert (found.summary["universe_size"], found.summary["annotated_universe_size"]) == (31, 30)
    assert reasons(found.summary["genes"]) == {
        "names a gene that is already listed": ["g1"],
        "not in the background": ["G39", "nothing"],
    }
    json.dumps(found.summary, allow_nan=False)


def test_unannotated_genes_leave_the_universe_only_if_asked():
    found = run(["G1", "extra"], background=[*GENES[:30], "extra"], annotated_only=True)
    assert counts(found, "first") == [1, 1, 10, 30]


def test_names_and_aliases_match_where_unambiguous():
    genes = [("S1", "TP53", "YAL001C|shared"), ("S2", "MYC", "shared|TP53"), ("S3", "SEPT2", "")]
    library = library_of({"a": ["S1"], "b": ["S2", "S3"]}, genes)
    for spelling in ("Tp53", "yal001c", "S1"):
        found = run([spelling, "shared", "2-Sep"], library)
        assert found.table[["term", "genes"]].to_numpy().tolist() == [["a", spelling]]
    assert reasons(found.summary["genes"]) == {
        "may mean several genes": ["shared"],
        "turned into a date by a spreadsheet": ["2-Sep"],
    }


def test_accessions_count_products_and_symbols_count_genes():
    genes = [("P1", "HLA-A", ""), ("P2", "HLA-A", ""), ("P3", "B2M", ""), ("P4", "ALB", "")]
    library = library_of({"mhc": ["P1", "P2", "P3"], "blood": ["P4"]}, genes)
    assert counts(run(["P1", "P2"], library), "mhc") == [2, 2, 3, 4]
    assert counts(run(["hla-a", "b2m"], library), "mhc") == [2, 2, 2, 3]


def test_probes_are_mapped_in_the_list_and_the_background_alike():
    rows = [(f"p{number}_at", str(900 + number), gene) for number, gene in enumerate(GENES[:30])]
    rows += [("again_at", "900", "G0"), ("novel_at", "7", "NOVEL"), ("control_at", "", "")]
    rows += [("cross_at", "", "G1 /// G2"), ("two_at", "", "G3"), ("two_at", "", "G4")]
    id_map = pd.DataFrame(rows, columns=["probe", "entrez", "symbol"])
    query = [
        "p0_at",
        "again_at",
        "p1_at",
        "novel_at",
        "control_at",
        "cross_at",
        "two_at",
        "lost_at",
    ]
    found = run(query, background=id_map["probe"].tolist(), id_map=id_map)
    assert counts(found, "first") == [2, 3, 10, 31] and found.table["genes"][0] == "G0|G1"
    assert found.summary["id_map"] == {"from": "probe", "to": ["symbol"]}
    assert reasons(found.summary["genes"]) == {
        "names a gene that is already listed": ["again_at"],
        "no gene in the id map": ["control_at", "lost_at"],
        "several genes in the id map": ["cross_at", "two_at"],
    }


def test_numbered_probes_are_not_taken_for_numbered_genes():
    library = library_of({"low": ["1", "2"], "high": ["7", "8", "9"]})
    id_map = pd.DataFrame({"probe": ["1", "2", "3", "4"], "entrez": ["7", "", "8", "9"]})
    assert run(["1", "2"], library, id_map=id_map).table[["term", "genes"]].to_numpy().tolist() == [
        ["high", "7"]
    ]


def test_row_numbers_are_not_taken_for_entrez_ids():
    library = library_of({"low": ["1", "2", "3"], "high": ["70"]})
    id_map = pd.DataFrame(
        {"": list("0123"), "probe": list("abcd"), "entrez": ["5", "70", "8", "9"]}
    )
    assert run(["b"], library, id_map=id_map).table["term"].tolist() == ["high"]


def test_a_protein_table_serves_as_an_id_map():
    id_map = pd.DataFrame({"protein": ["P1", "P2"], "name": ["G1", ""], "aliases": ["Y1", "Y2|G2"]})
    assert run(["P1", "P2"], id_map=id_map).table["genes"][0] == "G1|G2"
    assert (
        run(["y1", "Y2"], library_of({"a": ["P1", "P2"]}), id_map=id_map).table["genes"][0]
        == "P1|P2"
    )


def test_an_empty_table_says_what_each_filter_removed():
    found = run(GENES[3:7], background=GENES[:23], min_size=4, max_size=12, max_q=1e-6)
    assert found.table.empty and list(found.table.columns[:8]) == LEADING
    assert found.summary["sets"]["left_out"] == {
        "no gene in the universe": 1,
        "smaller than min_size": 1,
        "larger than max_size": 1,
        "q above max_q": 1,
    }
    assert "1 q above max_q" in found.summary["notes"][-1]


def test_the_correction_covers_tested_sets_with_no_overlap():
    row = run(GENES[:4], correction="bonferroni").table.iloc[0]
    assert row["q_value"] == pytest.approx(4 * row["p_value"])
    row = run(GENES[:4], correction="bonferroni", min_size=4).table.iloc[0]
    assert row["q_value"] == pytest.approx(3 * row["p_value"])


def test_many_lists_equal_one_at_a_time():
    lists = {"b": GENES[:7], "a": GENES[18:26], "none": ["nothing"]}
    rows = [(name, gene) for name, genes in lists.items() for gene in genes]
    together = run(
        pd.DataFrame(rows[::2] + rows[1::2], columns=["list", "gene"]).to_dict("list"), top=2
    )
    assert together.table["list"].tolist() == ["b", "b", "a", "a"]
    for name in "ab":
        part = together.table[together.table["list"] == name][LEADING].reset_index(drop=True)
        pd.testing.assert_frame_equal(part, run(lists[name], top=2).table[LEADING])
    assert "Lists with no gene in the universe: 1." in together.summary["notes"]


@pytest.fixture
def nested():
    ontology = ontology_of(
        {"child": "parent", "parent": "root", "other": "root", "place": ""},
        namespaces={"place": "cellular_component"},
    )
    direct = {"child": GENES[:6], "parent": GENES[6:9], "other": GENES[9:], "place": GENES[:7]}
    pairs = [(gene, term) for term, genes in direct.items() for gene in genes]
    return Library.from_ontology(ontology, pd.DataFrame(pairs, columns=["gene", "term"]))


def test_redundant_terms_fold_within_a_namespace(nested):
    query = [*GENES[:6], "G30"]
    folded, whole = run(query, nested, fold_redundant=True).table, run(query, nested).table
    assert dict(zip(folded["term"], folded["folded"], strict=True)) == {
        "child": "parent|root",
        "place": "",
        "other": "",
    }
    assert folded["q_value"].tolist() == whole.set_index("term")["q_value"][folded["term"]].tolist()
    strict = run(query, nested, fold_redundant=True, fold_similarity=1, top=1).table
    assert strict["folded"].tolist() == ["parent|root"]


def test_a_set_folds_once_better_ones_together_hold_half_of_its_genes():
    sets = {"a": GENES[:6], "b": GENES[6:11], "both": [*GENES[3:8], *GENES[11:14], *GENES[20:26]]}
    table = run(GENES[:14], library_of(sets), background=GENES, fold_redundant=True).table
    assert dict(zip(table["term"], table["folded"], strict=True)) == {"a": "both", "b": ""}


def test_namespaces_limit_the_tests(nested):
    found = run(GENES[:6], nested, namespaces=["cc"])
    assert found.table["term"].tolist() == ["place"] and found.summary["sets"]["tested"] == 1
    with pytest.raises(InputError, match=r"Unknown namespace 'MF'.*biological_process"):
        run(GENES[:6], nested, namespaces=["MF"])


def test_z_is_the_mean_s_distance_among_all_sets_of_its_size():
    scores = np.random.default_rng(0).normal(2, 3, 12)
    genes = {"gene": [*GENES[:11], "unannotated"], "score": scores}
    row = run(
        genes, library_of({"set": [*GENES[:4], "unscored"]}), test="z", min_size=2
    ).table.iloc[0]
    means = [np.mean(drawn) for drawn in itertools.combinations(scores, 4)]
    z = (scores[:4].mean() - np.mean(means)) / np.std(means)
    assert row[["mean_score", "z", "p_value"]].tolist() == pytest.approx(
        [scores[:4].mean(), z, 2 * stats.norm.sf(abs(z))]
    )
    assert row[["set_size", "universe_size"]].tolist() == [4, 12]


def test_z_averages_a_gene_s_scores_and_skips_small_sets():
    found = run({"gene": [*GENES, "g0"], "score": [1.0] * 10 + [0.0] * 30 + [21.0]}, test="z")
    assert found.table.set_index("term")["mean_score"]["first"] == pytest.approx(2)
    assert found.summary["sets"]["left_out"] == {"smaller than min_size": 1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"genes": ["YAL001C"]}, "0 of the 1 ids of the list, such as YAL001C.*such as G0.*id map"),
        ({"genes": ["G1"], "background": ["a_at"]}, "ids of the background, such as a_at"),
        ({"genes": ["G1"], "background": ["G2"]}, "match those of the background, such as G2"),
        ({"genes": ["a"], "id_map": pd.DataFrame({"p": ["a"], "q": ["b"]})}, r"No column.*q \(b\)"),
        ({"genes": []}, "no genes"),
        ({"genes": GENES, "test": "z"}, "needs a score"),
        (
            {"genes": {"gene": ["X", "Y"], "score": [1, 2]}, "test": "z"},
            "ids of the list, such as X",
        ),
        ({"genes": {"gene": GENES, "score": 1.0}, "test": "z"}, "all the same"),
        ({"genes": {"gene": GENES, "score": np.inf}, "test": "z"}, "that of G0 is not"),
        ({"genes": GENES, "min_size": 5, "max_size": 4}, "below `min_size`"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        run(**arguments)


def test_a_result_too_large_for_memory_is_refused():
    with pytest.raises(LimitError, match="`max_q` or `top`"):
        enrich(
            GeneLists(pd.DataFrame({"gene": GENES[:9]})), LIBRARY, runtime=Runtime(memory_limit=100)
        )
