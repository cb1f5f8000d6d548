import itertools

import numpy as np
import pandas as pd
import pytest

import ppi
from ppi.core.errors import InputError, NotFoundError
from tests.examples import DATA

MATRIX, LABELS, SETS = DATA / "expression.tsv", DATA / "labels.tsv", DATA / "gene_sets.gmt"
DOMAINS, ID_MAP = DATA / "domains.tsv", DATA / "id_map.tsv"


@pytest.fixture(scope="module")
def model():
    names = pd.read_csv(ID_MAP, sep="\t").rename(columns={"gene": "name"})
    return ppi.infer(DATA / "interactions.tsv", DOMAINS, "association", proteins=names)


@pytest.fixture(scope="module")
def matrix():
    return pd.read_csv(MATRIX, sep="\t", index_col=0)


def test_every_cluster_is_enriched_as_it_would_be_by_hand():
    joined = ppi.enrich_clusters(MATRIX, sets=SETS, max_q=0.01)
    clusters = ppi.cluster(MATRIX).table
    by_hand = ppi.enrich(
        clusters.sort_values("cluster", kind="stable"), sets=SETS, background=clusters, max_q=0.01
    )
    pd.testing.assert_frame_equal(joined.table.astype({"list": str}), by_hand.table)
    pd.testing.assert_frame_equal(joined.tables["members"], clusters)
    assert {"ribosome", "proteasome"} <= set(joined.table["name"])


def test_clusters_made_from_the_sets_carry_a_warning():
    assert (
        "prove nothing"
        in ppi.enrich_clusters(MATRIX, sets=SETS, method="guided").summary["notes"][-1]
    )


def test_a_selection_is_tested_against_the_measured_genes(matrix):
    measured = matrix.head(300).copy()
    measured.loc["G0300"] = 1.0
    found = ppi.enrich_selection(measured, LABELS, sets=SETS)
    ranking = ppi.select_genes(measured, LABELS).table
    assert (
        found.tables["selected"]["gene"].tolist()
        == ranking["gene"][ranking["q_value"] <= 0.05].tolist()
    )
    assert set(found.table["name"][:2]) == {"cell division", "cell adhesion"}
    assert found.table["universe_size"][0] == 299


def test_probes_and_repeated_rows_count_once(matrix):
    expected = ppi.enrich_selection(matrix, LABELS, sets=SETS, genes=20).table
    probes = pd.DataFrame({"probe": matrix.index + "_at", "symbol": matrix.index})
    doubled = pd.concat([matrix, matrix]).add_suffix("_at", axis=0)
    found = ppi.enrich_selection(doubled, LABELS, sets=SETS, genes=40, id_map=probes).table
    pd.testing.assert_frame_equal(found, expected)
    pd.testing.assert_frame_equal(
        ppi.enrich_selection(pd.concat([matrix, matrix]), LABELS, sets=SETS, genes=40).table,
        expected,
    )


@pytest.mark.parametrize("new_only", [False, True])
def test_partners_are_those_of_lookup_against_all_that_could_be(model, new_only):
    partners = ppi.lookup(model, "SIM002", top=15, new_only=new_only).table
    known = ppi.lookup(model, "SIM002", top=400).table["known"].sum()
    sets = pd.DataFrame({"set": "partners", "gene": partners["name"]})
    found = ppi.enrich_partners(model, "g0002", sets=sets, partners=15, new_only=new_only)
    assert found.tables["ranking"]["protein"].tolist() == partners["protein"].tolist()
    universe = 400 - known * new_only  # In this network a protein may bind itself.
    assert found.table.loc[0, "overlap":"universe_size"].tolist() == [15, 15, 15, universe]


@pytest.mark.slow
def test_partners_are_compared_with_proteins_of_like_degree(model):
    pairs = pd.read_csv(DATA / "interactions.tsv", sep="\t").iloc[:, :2]
    degrees = pairs.stack().value_counts()
    hubs = pd.DataFrame({"set": "hubs", "gene": degrees.index[:40]})

    def significant(**options):
        runs = (ppi.enrich_partners(model, p, sets=hubs, **options) for p in degrees.index[40:70])
        return sum(run.summary["sets"]["significant"] for run in runs)

    assert significant() <= 3 and significant(any_degree=True) >= 15


def test_domains_serve_as_sets():
    domains = pd.read_csv(DOMAINS, sep="\t")
    commonest = domains["domain"].mode()[0]
    holders = domains["protein"][domains["domain"] == commonest].unique()
    genes = [protein.replace("SIM", "G0") for protein in holders]
    names = pd.DataFrame({"domain": [commonest], "name": ["Kinase"]})
    best = ppi.enrich_domains(genes, DOMAINS, id_map=ID_MAP, domain_names=names).table.iloc[0]
    assert best.tolist()[:6] == [commonest, "Kinase", len(genes), len(genes), len(genes), 400]


def test_links_equal_predict_and_pandas(model, matrix):
    found = ppi.link_genes(model, MATRIX, LABELS, genes=40, level="no")
    selected = ppi.select_genes(MATRIX, LABELS, genes=40, level="no").table["gene"]
    genes = [gene for gene in selected if gene <= "G0400"]
    every = model.predict(
        pd.DataFrame(itertools.combinations(genes, 2), columns=["protein_a", "protein_b"])
    )
    expected = every[every["probability"] > 0].set_index(["protein_a", "protein_b"])["probability"]
    links = found.table.set_index(["gene_a", "gene_b"])
    assert len(links) > 5 and links["probability"].to_dict() == pytest.approx(expected.to_dict())
    seen = {
        frozenset(pair)
        for pair in pd.read_csv(DATA / "interactions.tsv", sep="\t").to_numpy()[:, :2]
    }
    labels = pd.read_csv(LABELS, sep="\t", index_col=0)["label"]
    for row in found.table.itertuples():
        assert row.known == ({row.protein_a, row.protein_b} in seen)
        first, second = matrix.loc[row.gene_a], matrix.loc[row.gene_b]
        assert row.correlation == pytest.approx(first.corr(second))
        within = sum(first[labels == label].cov(second) for label in labels.unique())
        spreads = [values.groupby(labels).var().sum() for values in (first, second)]
        assert row.correlation_within_classes == pytest.approx(within / np.sqrt(np.prod(spreads)))
    assert found.table["known"].is_monotonic_decreasing


def test_links_of_the_default_method_say_where_the_proteins_touch():
    model = ppi.infer(DATA / "interactions.tsv", DOMAINS)
    links = ppi.link_genes(model, MATRIX, LABELS, genes=40, id_map=ID_MAP).table
    expected = ppi.interfaces(model, pairs=links[["protein_a", "protein_b"]]).table
    columns = ["known", "direct", "domain_a", "domain_b", "confidence"]
    pd.testing.assert_frame_equal(links[columns], expected[columns])


def test_links_from_a_list(model):
    found = ppi.link_genes(
        model, MATRIX, gene_list=["g0002", "G0004", "G0002", "G0499", "absent"], id_map=ID_MAP
    )
    assert found.table.iloc[:, :4].to_numpy().tolist() == [["G0002", "G0004", "SIM002", "SIM004"]]
    assert [entry["examples"] for entry in found.summary["genes"]["left_out"].values()] == [
        ["G0499"],
        ["G0002"],
    ]
    assert found.summary["read"]["gene_list"]["left_out"]["not in the matrix"]["examples"] == [
        "absent"
    ]
    assert ppi.link_genes(model, MATRIX, gene_list=["G0002"]).table.empty


def test_a_server_runs_every_join(remote, run_ppi, tmp_path):
    network = [DATA / "interactions.tsv", DOMAINS, "--method", "association", "--save", "joins"]
    mapped = ["--id-map", ID_MAP]
    for where in ([], remote):
        assert run_ppi("infer", *network, *where).exit_code == 0
    for arguments in [
        ["clusters", MATRIX, "--sets", SETS, "--top", 1],
        ["selection", MATRIX, LABELS, "--sets", SETS, "--correction", "holm"],
        ["partners", "joins", "SIM002", "--sets", SETS, *mapped],
        ["domains", DATA / "genes.txt", DOMAINS, *mapped],
        ["interactions", "joins", MATRIX, LABELS, *mapped],
    ]:
        here, there = (tmp_path / f"{arguments[0]}-{side}.tsv" for side in ("here", "there"))
        run_ppi("join", *arguments, "--out", here)
        run_ppi("join", *arguments, "--out", there, *remote)
        assert here.read_text().count("\n") > 2 and there.read_text() == here.read_text()


def test_refusals(model, matrix):
    for call, message in [
        (lambda: ppi.enrich_clusters(MATRIX, sets=SETS, test="z"), "without scores"),
        (
            lambda: ppi.enrich_selection(matrix.tail(200), LABELS, sets=SETS, test="enrichment"),
            "No gene has a q value",
        ),
        (lambda: ppi.link_genes(model, MATRIX), "Give labels"),
        (lambda: ppi.link_genes(model, MATRIX, gene_list=["TP53"]), "match those of the matrix"),
        (
            lambda: ppi.link_genes(model, MATRIX, gene_list=["G0499"]),
            "match those of the model's proteins",
        ),
    ]:
        with pytest.raises(InputError, match=message):
            call()
    with pytest.raises(NotFoundError):
        ppi.enrich_partners(model, "nobody", sets=SETS)


@pytest.mark.parametrize("method", ["hierarchical", "kmeans"])
def test_eisen_s_clusters_recover_the_ribosome_and_the_proteasome(real_data, method):
    found = ppi.enrich_clusters(
        real_data / "expression/eisen_yeast.tsv.gz",
        ontology=real_data / "ontology/go_2012-01-04.obo.gz",
        annotations=real_data / "ontology/sgd_2011-12-24.gaf.gz",
        method=method,
        namespaces="CC",
        top=1,
    )
    best = found.table.groupby("name")["q_value"].min()
    assert best["cytosolic ribosome"] < 1e-50 and best["proteasome complex"] < 1e-20


def test_golub_s_probes_reach_reactome(real_data):
    golub = [
        real_data / f"expression/golub.{part}"
        for part in ("tsv.gz", "labels.tsv", "probe2gene.tsv.gz")
    ]
    sets = real_data / "ontology/reactome_symbols.gmt.gz"
    found = ppi.enrich_selection(*golub[:2], id_map=golub[2], sets=sets, test="enrichment", top=3)
    assert "Neutrophil-degranulation" in found.table["term"].tolist()


def test_samples_levels_make_no_coexpression(model):
    random = np.random.default_rng(0)
    genes = [f"G{number:04d}" for number in range(1, 401)]
    logs = random.normal(8, 0.3, (400, 60)) + random.normal(0, 1, 60)
    matrix = pd.DataFrame(logs, pd.Index(genes, name="gene")).add_prefix("s")
    links = ppi.link_genes(model, matrix, gene_list=genes[:60]).table
    assert len(links) > 20 and abs(links["correlation"].mean()) < 0.1


def test_the_report_of_partners_names_the_model_the_library_and_the_proteins(tmp_path):
    workspace = ppi.LocalWorkspace(tmp_path)
    names = pd.read_csv(ID_MAP, sep="\t").rename(columns={"gene": "name"})
    workspace.infer(DATA / "interactions.tsv", DOMAINS, "association", proteins=names, save="mine")
    partners = workspace.lookup("mine", "SIM002", top=5).table
    everyone = pd.DataFrame({"set": "all", "gene": names["protein"]})
    workspace.add_gene_sets(sets=everyone, save="my-sets")
    found = workspace.enrich_partners(
        "mine", "SIM002", library="my-sets", partners=5, report="html"
    )
    assert (found.summary["about"]["Model"], found.summary["library"]["name"]) == (
        "mine",
        "my-sets",
    )
    assert all(name in found.files["report"].decode() for name in partners["name"])
