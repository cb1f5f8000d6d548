"""From whichever files a user has to a library of gene sets."""

import pandas as pd

from ppi.core.errors import InputError
from ppi.enrichment.library import Library
from ppi.formats import Read, Source
from ppi.formats.domain_names import read_domain_names
from ppi.formats.domains import read_domains
from ppi.formats.enrichment.annotations import read_annotations
from ppi.formats.enrichment.gene_sets import read_gene_sets
from ppi.formats.enrichment.obo import read_ontology
from ppi.formats.options import AnnotationOptions, ReadOptions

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
    if sets is not None:
        return Library.from_sets(read_gene_sets(sets).table)
    names, genes = None if domain_names is None else read_domain_names(domain_names).table, None
    if domains is not None:
        chosen = ReadOptions(domain_database=options.domain_database if options else None)
        held = read_domains(domains, chosen, domain_names=names)
        if (genes := held.side_tables.get("proteins")) is not None:
            genes = genes.rename(columns=_AS_SETS)
    if ontology is None:
        pairs = held.table[["domain", "protein"]].drop_duplicates()
        pairs = pairs if names is None else pairs.merge(names[["domain", "name"]], how="left")
        return Library.from_sets(pairs.rename(columns=_AS_SETS), genes)
    terms, table = read_ontology(ontology), read_annotations(annotations, options).table
    table = table if domains is None else _through_domains(table, held)
    return Library.from_ontology(terms, table, table if "aliases" in table else genes)


def _through_domains(annotations: pd.DataFrame, domains: Read) -> pd.DataFrame:
    joined = domains.table.merge(annotations, left_on="domain", right_on="gene")
    if joined.empty:
        raise InputError(
            f"None of its domains, such as {domains.table['domain'].iloc[0]}, has an annotation: "
            f"those are of ids such as {annotations['gene'].iloc[0]}. Domains go with pfam2go.",
            domains.name,
        )
    return pd.DataFrame({"gene": joined["protein"], "term": joined["term"]})
