"""Every result holds only declared columns, of their declared types."""

import functools

import pytest

import ppi
from ppi.core.results.layout import matching
from ppi.core.results.table import BY_OPERATION, layout_of
from ppi.operations.table import OPERATIONS
from tests.examples import DATA, NETWORK

MATRIX = (DATA / "expression.tsv", DATA / "labels.tsv")
SETS, ID_MAP = {"sets": DATA / "gene_sets.gmt"}, {"id_map": DATA / "id_map.tsv"}
ONTOLOGY = {"ontology": DATA / "ontology.obo", "annotations": DATA / "annotations.gaf"}
KINDS = {str: "O", float: "f", int: "iu", bool: "b"}


@functools.cache
def model(method="evidence"):
    return ppi.infer(*NETWORK, method, proteins=DATA / "proteins.tsv")


@functools.cache
def genes():
    return ppi.select_genes(*MATRIX).table


def asked(call):
    return lambda: [call(model(method)).table for method in ("evidence", "lpbn", "asnm")]


TABLES = {
    "infer": lambda: [model(m).domain_pairs for m in ("evidence", "blend", "em", "svm", "lpbn")],
    "predict": asked(lambda model: ppi.predict(model, DATA / "pairs.tsv")),
    "screen": asked(ppi.screen),
    "lookup": asked(lambda model: ppi.lookup(model, "KIN3")),
    "explain_pair": asked(lambda model: ppi.explain_pair(model, "KIN3", "HEL23")),
    "lookup_domain": asked(lambda model: ppi.lookup_domain(model, "DOM011")),
    "search_proteins": lambda: [ppi.search_proteins(model(), "kinase").table],
    "interfaces": lambda: [ppi.interfaces(model(), p).table for p in (None, DATA / "pairs.tsv")],
    "complex": lambda: [ppi.complex(model(), names=["KIN3", "HEL23", "ADA1", "NOBODY"]).table],
    "variants": lambda: [ppi.variants(model(), "ADA1", without="DOM056").table],
    "evaluate": lambda: [
        ppi.evaluate(
            *NETWORK,
            method=["evidence", "asnm"],
            folds=2,
            reference=DATA / "planted.tsv",
            direct_reference=NETWORK[0],
        ).table
    ],
    "simulate": lambda: [ppi.simulate(proteins=50, strengths=True).table],
    "check_samples": lambda: [ppi.check_samples(*MATRIX).table],
    "normalize": lambda: [ppi.normalize(MATRIX[0]).table],
    "select_genes": lambda: [
        ppi.select_genes(*MATRIX, method=method, genes=4, **ID_MAP).table
        for method in ("robust-t", "correlation", "greedy-pairs", "tissue-selective")
    ],
    "classify": lambda: [ppi.classify(*MATRIX, genes=3).table],
    "reduce": lambda: [ppi.reduce(MATRIX[0]).table],
    "cluster": lambda: [
        ppi.cluster(MATRIX[0], **options).table
        for options in ({}, {"axis": "samples"}, {"method": "guided", **ONTOLOGY})
    ],
    "distances": lambda: [ppi.distances(DATA / "time_course.tsv", distance="clarity", top=3).table],
    "enrich": lambda: [
        ppi.enrich(genes(), test=test, fold_redundant=test == "two-sided", **ONTOLOGY).table
        for test in ("two-sided", "gsea", "z")
    ],
    "enrich_selection": lambda: [ppi.enrich_selection(*MATRIX, **SETS).table],
    "enrich_partners": lambda: [ppi.enrich_partners(model(), "SIM002", **SETS, **ID_MAP).table],
    "link_genes": lambda: [ppi.link_genes(model(), *MATRIX, **ID_MAP).table],
    "add_gene_sets": lambda: [ppi.add_gene_sets(**SETS, save="sets").table],
}


def test_every_computation_has_its_columns_declared():
    tabular = {
        name for name, row in OPERATIONS.items() if row.request.response_type() is ppi.Result
    }
    assert tabular - BY_OPERATION.keys() == {"import_model"}


@pytest.mark.slow
@pytest.mark.parametrize("operation", TABLES)
def test_a_result_holds_what_is_declared(operation):
    layout = BY_OPERATION[operation]
    for table in TABLES[operation]():
        assert layout_of(table.columns) is layout
        for name, dtype in table.dtypes.items():
            declared = [
                kind for key, (kind, _) in layout.columns.items() if matching([key], [name])
            ]
            assert declared and dtype.kind in KINDS[declared[0]], (name, dtype)
