"""From whichever files a user has to a library of gene sets."""

from dataclasses import replace

import pandas as pd

from ppi.core.errors import InputError
from ppi.enrichment.library import Library
from ppi.formats.domain_names import read_domain_names
from ppi.formats.domains import read_domains
from ppi.formats.enrichment.annotations import read_annotations
from ppi.formats.enrichment.gene_sets import read_gene_sets
from ppi.formats.enrichment.obo import read_ontology
from ppi.formats.options import AnnotationOptions, ReadOptions
from ppi.formats.result import Read
from ppi.formats.source import Source

_AS_SETS = {"domain": "term", "protein": "gene"}


def read_library(
    *,
    sets: Source | None = None,
    ontology: Source | None = None,
    annotations: Source | None = None,
    domains: Source | None = None,
    domain_names: Source | None = None,
    options: AnnotationOptions | None = None,
) -> Library:
    """From `sets`; or from an ontology with annotations; or else with a set for each domain.

    Beside `domains`, the annotations are of domains, and a protein takes those of its own.
    """
    reads, names, genes = dict[str, Read](), None, None
    if domain_names is not None:
        reads["domain_names"] = read_domain_names(domain_names)
        names = reads["domain_names"].table
    if domains is not None:
        chosen = ReadOptions(domain_database=options.domain_database if options else None)
        reads["domains"] = read_domains(domains, chosen, domain_names=names)
        if (genes := reads["domains"].side_tables.get("proteins")) is not None:
            genes = genes.rename(columns=_AS_SETS)
    if sets is not None:
        reads["sets"] = read_gene_sets(sets)
        library = Library.from_sets(reads["sets"].table)
    elif ontology is not None:
        terms, reads["ontology"] = read_ontology(ontology)
        reads["annotations"] = read_annotations(annotations, options)
        table = reads["annotations"].table
        if domains is not None:
            table = _through_domains(table, reads["domains"])
        library = Library.from_ontology(terms, table, table if "aliases" in table else genes)
    else:
        pairs = reads["domains"].table[["domain", "protein"]].drop_duplicates()
        pairs = pairs if names is None else pairs.merge(names[["domain", "name"]], how="left")
        library = Library.from_sets(pairs.rename(columns=_AS_SETS), genes)
    files = {name: read.summary() for name, read in reads.items()}
    return replace(library, summary=library.summary | {"read": files})


def _through_domains(annotations: pd.DataFrame, domains: Read) -> pd.DataFrame:
    joined = domains.table.merge(annotations, left_on="domain", right_on="gene")
    if joined.empty:
        raise InputError(
            f"None of its domains, such as {domains.table['domain'].iloc[0]}, has an annotation: "
            f"those are of ids such as {annotations['gene'].iloc[0]}. Domains go with pfam2go.",
            domains.name,
        )
    return pd.DataFrame({"gene": joined["protein"], "term": joined["term"]})
