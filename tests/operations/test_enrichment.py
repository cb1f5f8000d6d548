import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom

import ppi
from ppi.core.errors import InputError, NotFoundError
from ppi.operations.framework.context import Context
from ppi.operations.requests.genes.enrichment import EnrichRequest
from tests.examples import DATA

GENES, SETS = DATA / "genes.txt", DATA / "gene_sets.gmt"
GO = {"ontology": DATA / "ontology.obo", "annotations": DATA / "annotations.gaf"}


@pytest.mark.slow
def test_the_command_gives_the_stated_columns_and_files(run_ppi, tmp_path):
    outputs = {"--summary": "summary.json", "--plot": "dots.svg", "--report": "report.html"}
    flags = [part for flag, name in outputs.items() for part in (flag, tmp_path / name)]
    done = run_ppi("enrich", GENES, "--sets", SETS, "--background", DATA / "expression.tsv", *flags)
    best = pd.read_csv(io.StringIO(done.stdout), sep="\t").iloc[0]
    assert (
        " ".join(best.index[:8])
        == "term name overlap query_size set_size universe_size p_value q_value"
    )
    overlap = len(set(GENES.read_text().split()) & set(SETS.read_text().splitlines()[0].split()))
    assert best.tolist()[:6] == ["SET01", "cell division", overlap, 28, 22, 500]
    assert best["p_value"] == pytest.approx(hypergeom.sf(overlap - 1, 500, 22, 28), rel=1e-10)
    assert json.loads((tmp_path / "summary.json").read_text())["annotated_universe_size"] == 388
    assert all(
        "cell division" in (tmp_path / name).read_text() for name in ("dots.svg", "report.html")
    )


def test_a_saved_library_answers_as_its_files_do(run_ppi):
    flags = [part for name, path in GO.items() for part in (f"--{name}", path)]
    assert run_ppi("datasets", "add", "go", *flags, "--exclude-evidence", "IEA").exit_code == 0
    assert "gene-set library" in run_ppi("datasets", "list").stdout
    from_files = ppi.enrich(GENES, **GO, exclude_evidence="IEA", fold_redundant=True).table
    pd.testing.assert_frame_equal(
        ppi.enrich(GENES, library="go", fold_redundant=True).table, from_files
    )
    assert not from_files.equals(ppi.enrich(GENES, **GO, fold_redundant=True).table)
    run_ppi("datasets", "delete", "go")
    with pytest.raises(NotFoundError):
        ppi.enrich(GENES, library="go")


@pytest.mark.parametrize("options", [{}, {"test": "two-sided"}, {"test": "z"}, {"max_q": 1e-99}])
def test_a_server_answers_as_the_library_does(client, options):
    if "example-go" not in [item.name for item in client.list_datasets().datasets]:
        client.add_gene_sets(**GO, save="example-go")
    genes = [f"G{number:04}" for number in range(1, 161)]
    scores = np.geomspace(1, 9, 160)
    lists = pd.DataFrame({"gene": genes, "list": ["a"] * 30 + ["b"] * 130, "score": scores})
    remote, local = (
        client.enrich(lists, library="example-go", **options),
        ppi.enrich(lists, **GO, **options),
    )
    pd.testing.assert_frame_equal(remote.table, local.table)
    assert remote.summary["sets"] == local.summary["sets"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "Give gene sets"),
        ({"ontology": GO["ontology"]}, "an ontology with annotations, or domains, not ontology"),
        ({"sets": SETS, **GO}, "not annotations and ontology and sets"),
        ({"sets": SETS, "organism": "9606"}, "choose among annotations"),
    ],
)
def test_the_choice_of_sets_is_checked(given, message):
    with pytest.raises(InputError, match=message):
        ppi.enrich(GENES, **given)


def test_the_estimated_size_covers_the_table_and_grows_with_the_lists():
    library = ppi.add_gene_sets(**GO).product.value
    genes = pd.DataFrame({"gene": library.genes["gene"]})

    def estimate(genes):
        return EnrichRequest(genes, library=library).estimated_bytes(Context(ppi.Runtime(), None))

    many = genes.assign(list=[f"list {number}" for number in range(len(genes))])
    assert estimate(genes) < 2**22 and estimate(many) > 100 * 2**20
    for given in (genes, many):
        table = ppi.enrich(given, library=library, test="two-sided").table
        assert table.memory_usage(deep=True).sum() < estimate(given)


def test_filters_are_not_ignored_beside_a_saved_library():
    ppi.add_gene_sets(**GO, save="go")
    with pytest.raises(InputError, match="used as it is"):
        ppi.enrich(GENES, library="go", exclude_evidence="IEA")


def test_gsea_ranks_by_a_fold_change_among_other_numbers_or_asks_for_a_score():
    genes = [f"G{number:04}" for number in range(1, 501)]
    change = np.random.default_rng(0).normal(size=500)
    table = pd.DataFrame({"Gene Symbol": genes, "Mock(avg)": 7.5, "Drug(avg)": 7.5 + change})
    found, expected = (
        ppi.enrich(ranking, sets=SETS, test="gsea").table
        for ranking in (
            table.assign(**{"Foldchange(log2 scale)": change}),
            pd.DataFrame({"gene": genes, "score": change}),
        )
    )
    pd.testing.assert_frame_equal(found, expected)
    with pytest.raises(InputError, match=r"score for each gene.*score=NAME") as refusal:
        ppi.enrich(table, sets=SETS, test="gsea")
    assert "a z test" not in str(refusal.value)


def test_a_mismatch_of_ids_ends_with_a_message(run_ppi):
    done = run_ppi("enrich", GENES, "--domains", DATA / "domains.tsv")
    assert done.exit_code == 2 and "G0001" in done.stderr and "SIM001" in done.stderr


def test_an_ontology_is_folded_and_without_its_broad_terms_unless_asked(tmp_path):
    terms = {"GO:0000001": "", "GO:0000002": "GO:0000001", "GO:0000003": "GO:0000002"}
    stanzas = [
        f"[Term]\nid: {term}\nname: {term}\nnamespace: biological_process\n"
        + f"is_a: {parent}\n" * bool(parent)
        for term, parent in terms.items()
    ]
    (obo := tmp_path / "go.obo").write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
    genes = [f"G{number}" for number in range(600)]
    direct = ["GO:0000003"] * 10 + ["GO:0000002"] * 10 + ["GO:0000001"] * 580
    files = {"ontology": obo, "annotations": pd.DataFrame({"gene": genes, "term": direct})}
    found = ppi.enrich(genes[:8], **files)
    assert found.table[["term", "folded"]].to_numpy().tolist() == [["GO:0000003", "GO:0000002"]]
    assert "over 500 genes" in " ".join(found.summary["notes"])
    whole = ppi.enrich(genes[:8], **files, fold_redundant=False, max_size=600).table
    assert whole["term"].tolist() == list(terms)[::-1]
