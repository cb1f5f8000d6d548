import json

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

from ppi.core.errors import CancelledError, InputError, LimitError
from ppi.core.runtime import Runtime
from ppi.enrichment.library import Library
from ppi.expression.clustering.cluster import CLUSTERING_METHODS, rows_to_compare
from ppi.expression.options import Preparation
from tests.enrichment.examples import library_of, ontology_of
from tests.expression.clustering.matrices import cluster

GENES = [f"g{row}" for row in range(60)]
MODULES = np.repeat([0, 1, 2], 20)
SETS = {f"module {m}": GENES[20 * m : 20 * m + 20] for m in range(3)} | {"scattered": GENES[::4]}


def modules(missing=0.0, seed=0):
    generator = np.random.default_rng(seed)
    values = generator.normal(size=(3, 24))[MODULES] + generator.normal(0, 0.4, (60, 24))
    values[generator.random(values.shape) < missing] = np.nan
    return pd.DataFrame(values, GENES, [f"s{column}" for column in range(24)])


def run(method, matrix, **more):
    options = {} if method.name == "guided" else {"clusters": 3}
    return cluster(matrix, "gene", method.name, options, library=library_of(SETS), **more)


@pytest.mark.parametrize("method", list(CLUSTERING_METHODS), ids=CLUSTERING_METHODS.names)
class TestEveryMethod:
    @pytest.mark.parametrize("distance", ["pearson", "spearman", "euclidean"])
    @pytest.mark.parametrize("missing", [0, 0.25])
    def test_recovers_planted_modules(self, method, distance, missing):
        table = run(method, modules(missing), distance=distance).table
        assert table["gene"].tolist() == GENES
        assert adjusted_rand_score(MODULES, table["cluster"]) == 1

    def test_draws_each_cluster_in_one_piece(self, method):
        table = run(method, modules()).table.sort_values("order")
        assert table["order"].tolist() == list(range(1, 61))
        assert np.count_nonzero(np.diff(table["cluster"])) == 2

    def test_repeats_itself_and_leaves_the_matrix_alone(self, method):
        matrix = modules(0.1)
        first, second = run(method, matrix), run(method, matrix)
        pd.testing.assert_frame_equal(first.table, second.table)
        pd.testing.assert_frame_equal(matrix, modules(0.1))
        assert json.loads(json.dumps(first.summary, allow_nan=False))["clusters"] == 3

    def test_counts_the_rows_that_it_sets_aside(self, method):
        matrix = modules()
        matrix.loc["flat"], matrix.loc["empty"] = 1.0, np.nan
        found = run(method, matrix)
        assert len(found.table) == found.summary["taken"] == 60
        assert set(found.summary["left_out"]) == {"constant values", "no values"}

    def test_can_be_cancelled(self, method):
        runtime = Runtime()
        runtime.cancelled.set()
        with pytest.raises(CancelledError):
            run(method, modules(), runtime=runtime)


def as_linkage(merges):
    children = merges[["left", "right"]].to_numpy()
    nodes = np.where(children < 0, -children - 1, children + len(merges))
    return np.column_stack([nodes, merges["height"], merges["size"]])


@pytest.mark.parametrize("linkage", ["average", "complete", "single", "ward"])
@pytest.mark.parametrize(("distance", "metric"), [("pearson", "correlation"), ("euclidean",) * 2])
def test_trees_equal_scipy(linkage, distance, metric):
    matrix = modules()
    found = cluster(
        matrix, "sample", options={"linkage": linkage, "clusters": 5}, distance=distance
    )
    expected = hierarchy.linkage(pdist(matrix.T, metric), linkage)
    np.testing.assert_allclose(as_linkage(found.merges), expected, atol=1e-10)
    assert (
        found.table.sort_values("order").index.tolist() == hierarchy.leaves_list(expected).tolist()
    )
    assert (
        adjusted_rand_score(found.table["cluster"], hierarchy.fcluster(expected, 5, "maxclust"))
        == 1
    )


def test_a_cut_by_height_equals_scipy():
    found = cluster(modules(), options={"height": 0.15}).table["cluster"]
    expected = hierarchy.fcluster(
        hierarchy.average(pdist(modules(), "correlation")), 0.15, "distance"
    )
    assert found.nunique() > 3 and adjusted_rand_score(found, expected) == 1


@pytest.mark.parametrize("method", ["hierarchical", "kmeans"])
def test_identical_rows_are_no_obstacle(method):
    matrix = pd.DataFrame([[1.0, 2, 4]] * 6)
    found = cluster(matrix, "gene", method, {"clusters": 3})
    assert (
        found.summary["clusters"]
        == found.table["cluster"].max()
        == (1 if method == "kmeans" else 3)
    )


def test_matches_r(real_data):
    def read(part):
        return pd.read_csv(real_data / f"r-reference/hclust.{part}.tsv", sep="\t", index_col=0)

    for count in range(2, 7):
        found = cluster(read("input"), options={"clusters": count})
        assert found.table["cluster"].tolist() == read("cutree")[f"k.{count}"].tolist()
    assert found.table["order"].tolist() == read("cutree")["leaf_position"].tolist()
    np.testing.assert_allclose(found.merges[["left", "right", "height"]], read("merge"), atol=1e-12)
    cophenetic = squareform(hierarchy.cophenet(as_linkage(found.merges)))
    np.testing.assert_allclose(cophenetic, read("cophenetic"), atol=1e-12)


def test_kmeans_ends_with_every_row_at_its_nearest_centre():
    matrix = modules(missing=0.3) * 3 + 10
    found = cluster(matrix, "gene", "kmeans", {"clusters": 7}, distance="euclidean")
    labels = found.table["cluster"].to_numpy()
    centres = matrix.groupby(labels).mean().fillna(matrix.mean()).to_numpy()
    squares = np.nansum((matrix.to_numpy()[:, None] - centres) ** 2, axis=2)
    assert (squares.argmin(axis=1) + 1 == labels).all() and found.summary["converged"]
    assert found.summary["within_sum_of_squares"] == pytest.approx(squares.min(axis=1).sum())


def test_guided_stops_at_the_first_coherent_term_on_each_path():
    ontology = ontology_of(
        {"mixed": "root", "a": "mixed", "b": "mixed", "c": "root", "a1": "a", "tiny": "mixed"}
    )
    direct = {
        "a1": GENES[:10],
        "a": GENES[10:20],
        "b": GENES[20:37],
        "tiny": GENES[37:40],
        "c": GENES[40:],
    }
    pairs = [(gene, term) for term, genes in direct.items() for gene in genes]
    library = Library.from_ontology(ontology, pd.DataFrame(pairs, columns=["gene", "term"]))
    matrix = modules()
    found = cluster(matrix, method="guided", library=library)
    assert found.table.groupby("term")["gene"].agg(list).to_dict() == {
        "a": GENES[:20],
        "b": GENES[20:37],
        "c": GENES[40:],
    }
    assert found.summary["genes_in_no_cluster"] == 3
    spread = pdist(matrix[:20], "correlation").mean() / pdist(matrix, "correlation").mean()
    assert found.table["spread"].iloc[0] == pytest.approx(spread)


def test_guided_passes_over_a_set_that_a_cluster_mostly_holds():
    library = library_of(
        {"large": GENES[:18], "inside": GENES[8:20], "beside": [*GENES[16:20], "g0"]}
    )
    assert cluster(modules(), method="guided", library=library).table["term"].unique().tolist() == [
        "large"
    ]
    every = cluster(modules(), "gene", "guided", {"max_overlap": 1}, library=library)
    assert every.summary["clusters"] == 3 and len(every.table) == 35


def test_guided_finds_nothing_in_noise():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 24)), GENES)
    found = cluster(noise, method="guided", library=library_of(SETS))
    assert found.table.empty and "agreement" not in found.summary


def test_agreement_equals_a_mean_over_pairs_and_is_one_by_chance():
    found = cluster(modules(), options={"clusters": 3}, library=library_of(SETS)).summary[
        "agreement"
    ]
    member = np.array([[gene in genes for genes in SETS.values()] for gene in GENES])
    cosines = 1 - squareform(pdist(member * np.log(60 / member.sum(axis=0)), "cosine"))
    others = ~np.eye(60, dtype=bool)
    assert found["overall"] == pytest.approx(cosines[others].mean())
    assert found["within_clusters"] == pytest.approx(
        cosines[others & (MODULES[:, None] == MODULES)].mean()
    )
    shuffled = modules().set_axis(np.random.default_rng(0).permutation(GENES))
    chance = cluster(shuffled, options={"clusters": 3}, library=library_of(SETS)).summary[
        "agreement"
    ]
    assert found["ratio"] > 2 and chance["ratio"] == pytest.approx(1, abs=0.15)


def test_most_variable_keeps_the_order():
    matrix = pd.DataFrame({"a": [0, 5], "b": [0, 1], "c": [0, 9], "d": [np.nan, 3]}).T
    assert rows_to_compare(matrix, Preparation(), 2)[0].index.tolist() == ["a", "c"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"options": {"clusters": 61}}, "60 rows cannot make 61 clusters"),
        ({"options": {"clusters": 2, "height": 1}}, "either `clusters` or `height`"),
        ({"method": "kmeans", "distance": "kendall"}, "pearson, spearman, euclidean"),
        ({"method": "guided"}, "needs an ontology"),
        ({"method": "guided", "axis": "sample"}, "not samples"),
        ({"library": library_of({"set": ["TP53"]})}, "0 of the 60 ids of the matrix"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        cluster(modules(), **arguments)


def test_too_many_distances_are_refused_at_once():
    with pytest.raises(LimitError, match="between 60 genes"):
        cluster(modules(), runtime=Runtime(memory_limit=1000))
