"""Small libraries and ontologies, written as dictionaries."""

import pandas as pd

from ppi.enrichment.library import Library
from ppi.enrichment.ontology import Ontology


def library_of(sets, genes=None):
    rows = [(term, gene) for term, members in sets.items() for gene in members]
    described = genes and pd.DataFrame(genes, columns=["gene", "name", "aliases"])
    return Library.from_sets(pd.DataFrame(rows, columns=["term", "gene"]), described)


def ontology_of(parents, former=(), namespaces=None):
    """`parents` leads from a term to its parents, separated by spaces."""
    edges = [(term, parent) for term, above in parents.items() for parent in above.split()]
    ids = list(dict.fromkeys([*parents, *(parent for _, parent in edges)]))
    spaces = [(namespaces or {}).get(term, "biological_process") for term in ids]
    return Ontology(
        pd.DataFrame(
            {"term": ids, "name": [f"name of {term}" for term in ids], "namespace": spaces}
        ),
        pd.DataFrame(edges, columns=["term", "parent"], dtype="str"),
        pd.DataFrame(list(former), columns=["former", "term"], dtype="str"),
    )


def sets_of(library):
    genes, sets = library.members.nonzero()
    found = {}
    for gene, term in zip(
        library.genes["gene"].array[genes], library.sets["term"].array[sets], strict=True
    ):
        found.setdefault(term, set()).add(gene)
    return found
