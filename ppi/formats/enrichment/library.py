"""From whichever files a user has to a library of gene sets."""

from __future__ import annotations

from dataclasses import replace

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.enrichment.library import Library
from ppi.formats.domain_names import read_domain_names
from ppi.formats.domains import read_domain_file
from ppi.formats.enrichment.annotations import read_annotations
from ppi.formats.enrichment.gene_sets import read_gene_sets
from ppi.formats.enrichment.obo import read_ontology
from ppi.formats.enrichment.options import AnnotationOptions
from ppi.formats.options import ReadOptions
from ppi.formats.result import Read
from ppi.formats.source import Source


def read_set_library(sets: Source, *, runtime: Runtime | None = None) -> Library:
    read = read_gene_sets(sets, runtime=runtime)
    return _with_reads(Library.from_sets(read.table), {"sets": read})


def read_ontology_library(
    ontology: Source,
    annotations: Source,
    options: AnnotationOptions | None = None,
    *,
    domains: Source | None = None,
    runtime: Runtime | None = None,
) -> Library:
    """With `domains`, the annotations are of domains, and a protein takes those of its own."""
    terms, terms_read = read_ontology(ontology, runtime=runtime)
    reads = {
        "ontology": terms_read,
        "annotations": read_annotations(annotations, options, runtime=runtime),
    }
    table = reads["annotations"].table
    genes = table if "aliases" in table else None
    if domains is not None:
        reads["domains"], genes = _read_domains(domains, options, runtime)
        table = _through_domains(table, reads["domains"])
    return _with_reads(Library.from_ontology(terms, table, genes), reads)


def read_domain_library(
    domains: Source,
    domain_names: Source | None = None,
    options: AnnotationOptions | None = None,
    *,
    runtime: Runtime | None = None,
) -> Library:
    """A set for each domain, of the proteins that have it."""
    names = None if domain_names is None else read_domain_names(domain_names, runtime=runtime)
    read, genes = _read_domains(domains, options, runtime, names)
    reads = {"domains": read}
    pairs = read.table[["domain", "protein"]].drop_duplicates()
    if names is not None:
        reads["domain_names"] = names
        pairs = pairs.merge(names.table[["domain", "name"]], how="left")
    memberships = pairs.rename(columns={"domain": "term", "protein": "gene"})
    return _with_reads(Library.from_sets(memberships, genes), reads)


def _read_domains(
    source: Source,
    options: AnnotationOptions | None,
    runtime: Runtime | None,
    names: Read | None = None,
) -> tuple[Read, pd.DataFrame | None]:
    """With the file's table of proteins, if it has one, as genes."""
    chosen = ReadOptions(domain_database=options.domain_database if options else None)
    file = read_domain_file(source, chosen, runtime, None, names.table if names else None)
    genes = None if file.proteins is None else file.proteins.rename(columns={"protein": "gene"})
    return file.domains, genes


def _with_reads(library: Library, reads: dict[str, Read]) -> Library:
    """The library, remembering what was read for it."""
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
