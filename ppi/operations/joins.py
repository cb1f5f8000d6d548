"""Requests that cross from expression or interactions to enrichment, and between the two."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.options import option
from ppi.core.runtime import Runtime
from ppi.domains.model.model import Model
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.options import MAX_PARTNERS, PartnerOptions
from ppi.domains.queries.lookup.partners import rank_partners
from ppi.domains.queries.lookup.query import query_of_protein
from ppi.enrichment.analysis import GeneLists
from ppi.enrichment.set_tests.camera import GeneStatistics
from ppi.enrichment.set_tests.stratified import degree_strata
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare_matrix
from ppi.expression.selection.contrasts import GeneContrasts, contrast_genes
from ppi.expression.selection.select import Selection, select_genes
from ppi.expression.selection.table import DEFAULT_SELECTOR, SELECTORS
from ppi.formats.enrichment.gene_lists import read_gene_lists
from ppi.formats.enrichment.library import read_domain_library
from ppi.formats.enrichment.options import AnnotationOptions
from ppi.formats.expression.labels import Labelled, read_labelled
from ppi.formats.expression.matrix import read_matrix
from ppi.formats.expression.options import DesignOptions, LabelColumns
from ppi.formats.options import DOMAIN_DATABASE_HELP, DomainDatabase
from ppi.formats.source import Source
from ppi.operations.clustering import Clustering
from ppi.operations.context import Context
from ppi.operations.enrichment import BACKGROUND_HELP, GENES_HELP, Enriching, EnrichingFiles
from ppi.operations.expression import LABELS_HELP, MATRIX_HELP
from ppi.operations.fields import group, method_options, source, stored, text
from ppi.operations.gene_links import (
    links_among,
    measured,
    names_as_id_map,
    possible_partners,
    proteins_of,
    with_coexpression,
)
from ppi.operations.gene_sets import GeneSetChoice, IdMapping, summarize
from ppi.operations.model_kind import MODEL
from ppi.operations.request import Request
from ppi.operations.result import Result

_UNTESTED_GENES = 100
_TAKEN_AS_INDEPENDENT = (
    "Fisher's test takes the selected genes to be independent, so p is too small for a set whose "
    "genes are co-expressed. `test='camera'` allows for that."
)
_LARGEST_PARTNER_SET = 500


@dataclass(frozen=True)
class EnrichClustersRequest(Enriching, Clustering):
    """Cluster a matrix's genes, and test every cluster against the genes that were clustered.

    The table is that of `enrich`, with each cluster's number in the column list.
    """

    extra_tables: ClassVar[Mapping[str, str]] = {"members": "Each gene's cluster."}

    matrix: Source = source(MATRIX_HELP)

    def run(self, context: Context) -> Result:
        runtime = context.runtime
        self.require_lists()
        library, about = self.load_library(context)
        matrix, summary = self.prepared(self.matrix, runtime)
        id_map = self.read_map(summary["read"], runtime)
        genes = self.clusters(matrix, "gene", runtime, None, library, id_map)
        members = genes.table
        if members.empty:
            raise InputError("No cluster was found, so there is nothing to test.")
        lists = members[["gene", "cluster"]].sort_values("cluster", kind="stable")
        summary |= {"clustering": genes.summary, "library": about}
        if genes.partition.labels is not None:
            summary["notes"] = [
                "These clusters were made from the gene sets, so their p values prove nothing."
            ]
        clusters = GeneLists(
            lists.rename(columns={"cluster": "list"}), genes.profiles.names.tolist()
        )
        found = self.enriched(clusters, library, id_map, summary, runtime)
        files = {**found.files, **self.heat_map_file(matrix, genes, None)}
        return replace(found, tables={"members": members}, files=files)


@dataclass(frozen=True, kw_only=True)
class Selecting(Request[Result]):
    """What every request that starts by selecting genes has."""

    method: str = option(DEFAULT_SELECTOR, "How to select genes.")
    options: Mapping[str, Any] = method_options(SELECTORS, chosen_by="method")
    genes: int | None = option(
        None,
        "How many genes to select. By default those within gene_q or, for a method without q "
        f"values, its own choice, up to {_UNTESTED_GENES}.",
        at_least=1,
    )
    gene_q: float = option(0.05, "Select genes with a q value up to this.", above=0, at_most=1)
    seed: int = option(0, "Seed of the methods that draw at random.", at_least=0)
    columns: LabelColumns = group(LabelColumns)
    design: DesignOptions = group(DesignOptions)
    preparation: Preparation = group(Preparation)

    def read_study(self, matrix: Source, labels: Source, runtime: Runtime) -> Labelled:
        covariates = self.design.covariate
        return read_labelled(matrix, labels, self.columns, covariates=covariates, runtime=runtime)

    def selected(self, study: Labelled, runtime: Runtime, may_be_empty: bool = False) -> Selection:
        found = select_genes(
            study.matrix,
            study.labels,
            self.method,
            self.genes,
            self.options,
            self.preparation,
            study.groups,
            self.seed,
            runtime,
            covariates=study.covariates,
            contrast=self.design.contrast,
        )
        table = found.table
        if self.genes is None:
            tested = "q_value" in table
            table = (
                table[table["q_value"] <= self.gene_q] if tested else table.head(_UNTESTED_GENES)
            )
        if table.empty and not may_be_empty:
            raise InputError(
                f"No gene has a q value up to {self.gene_q:g}; the smallest is "
                f"{found.table['q_value'].min():.2g}. Raise `gene_q`, or give `genes`."
            )
        return replace(
            found,
            table=table.reset_index(drop=True),
            summary=found.summary | {"selected": len(table)},
        )


@dataclass(frozen=True)
class EnrichSelectionRequest(Enriching, Selecting, GeneSetChoice):
    """Find the gene sets that differ between the classes of an expression matrix.

    The test is CAMERA, which allows for co-expression. With `genes` or another `method` it is
    Fisher's, of the selected genes against those measured. The table is that of `enrich`.
    """

    extra_tables: ClassVar[Mapping[str, str]] = {"selected": "The genes that were selected."}

    matrix: Source = source(MATRIX_HELP)
    labels: Source = source(LABELS_HELP)

    def run(self, context: Context) -> Result:
        runtime, test = context.runtime, self.enrichment.test
        chooses_genes = self.genes is not None or self.method != DEFAULT_SELECTOR
        by_camera = test == "camera" or (test is None and not chooses_genes)
        if not by_camera:
            self.require_lists()
        library, about = self.load_library(context)
        study = self.read_study(self.matrix, self.labels, runtime)
        selection, reads = self.selected(study, runtime, by_camera), dict(study.summary)
        summary: dict[str, Any] = {"selection": selection.summary, "library": about, "read": reads}
        if by_camera:
            compared = contrast_genes(
                study.matrix,
                study.labels,
                groups=study.groups,
                covariates=study.covariates,
                contrast=self.design.contrast,
                preparation=self.preparation,
            )
            lists = _for_camera(compared, selection)
            summary["notes"] = [_meaning_of_up(compared)]
        else:
            lists = GeneLists(selection.table[["gene"]], selection.measured.tolist())
            summary["notes"] = [_TAKEN_AS_INDEPENDENT]
        found = self.enriched(lists, library, self.read_map(reads, runtime), summary, runtime)
        return replace(found, tables={"selected": selection.table})


def _for_camera(compared: GeneContrasts, selection: Selection) -> GeneLists:
    genes, several = pd.DataFrame({"gene": compared.genes}), len(compared.contrasts) > 1
    selected = compared.genes.isin(selection.table["gene"])
    statistics = {
        each.name if several else None: GeneStatistics(
            each.t, each.df, compared.residuals.T, selected
        )
        for each in compared.contrasts
    }
    if several:
        genes = pd.concat([genes.assign(list=name) for name in statistics], ignore_index=True)
    return GeneLists(genes, statistics=statistics)


def _meaning_of_up(compared: GeneContrasts) -> str:
    if len(compared.contrasts) > 1:
        return "Each class is set against the rest, and 'up' means higher in that class."
    name = compared.contrasts[0].name
    if len(classes := name.split(" minus ")) == 2:
        return "'Up' means higher in {} than in {}.".format(*classes)
    return f"'Up' means that {name} is above 0."


@dataclass(frozen=True)
class EnrichPartnersRequest(Enriching, GeneSetChoice):
    """Test a protein's known and predicted partners against proteins of like degree.

    The table is that of `enrich`.
    """

    extra_tables: ClassVar[Mapping[str, str]] = {"ranking": "The partners that were tested."}

    model: str | Model = stored(MODEL, "A saved model's name.")
    protein: str = text("An accession, gene name or alias.")
    partners: int = option(
        50, "How many partners to take, in the order of a lookup.", at_least=1, at_most=MAX_PARTNERS
    )
    new_only: bool = option(False, "Leave known partners out of the list and of the universe.")
    min_probability: float = option(
        0.0, "Take no predicted partner under this.", at_least=0, at_most=1
    )
    any_degree: bool = option(
        False, "Compare with all proteins, and not with those that have as many known partners."
    )

    def run(self, context: Context) -> Result:
        runtime, model = context.runtime, context.load(MODEL, self.model)
        self.require_lists()
        index = LookupIndex(model)
        asked = query_of_protein(index, self.protein)
        wanted = PartnerOptions(self.partners, self.new_only, self.min_probability)
        ranking = rank_partners(index, asked, wanted)
        if not len(ranking):
            raise InputError(" ".join([f"{self.protein} has no partners to test.", *asked.notes]))
        proteins = model.annotation.proteins
        partners = pd.DataFrame(
            {
                "protein": proteins[ranking.partners],
                "probability": ranking.probability,
                "known": ranking.known,
                "direct": ranking.direct,
            }
        )
        possible = possible_partners(model, asked.query.protein, self.new_only)
        library, about = self.load_library(context)
        summary: dict[str, Any] = {
            "subject": asked.describe(index),
            "partners": len(partners),
            "about": {
                "List": f"The first {len(partners):,} partners of {self.protein}",
                "Model": self.model if isinstance(self.model, str) else model.method,
            },
            "library": about,
            "read": {},
            "notes": list(model.caveats),
        }
        id_map = self.read_map(summary["read"], runtime)
        if id_map is None:
            id_map = names_as_id_map(model, library)
        strata = (
            None
            if self.any_degree
            else degree_strata(index.proteins.partner_counts[: len(proteins)][possible])
        )
        lists = GeneLists(
            pd.DataFrame({"gene": partners["protein"]}), proteins[possible].tolist(), strata
        )
        found = self._without_broad_sets().enriched(lists, library, id_map, summary, runtime)
        return replace(found, tables={"ranking": partners})

    def _without_broad_sets(self) -> Self:
        """A quarter of all proteins have partners in "membrane", which says little of any one."""
        options = self.enrichment
        if options.max_size or self.any_degree or options.smallest_set > _LARGEST_PARTNER_SET:
            return self
        return replace(self, enrichment=replace(options, max_size=_LARGEST_PARTNER_SET))


@dataclass(frozen=True)
class EnrichDomainsRequest(EnrichingFiles):
    """Find the domains that a list's proteins have more often than chance would give them.

    The table is that of `enrich`, with a domain for each term.
    """

    genes: Source = source(GENES_HELP)
    domains: Source = source("Each protein's domains: a table, InterProScan, HMMER or UniProt.")
    background: Source | None = source(BACKGROUND_HELP, optional=True)
    domain_names: Source | None = source("Domains' names.", optional=True)
    domain_database: DomainDatabase | None = option(None, DOMAIN_DATABASE_HELP)

    def run(self, context: Context) -> Result:
        options = AnnotationOptions(domain_database=self.domain_database)
        library = read_domain_library(
            self.domains, self.domain_names, options, runtime=context.runtime
        )
        return self.enriched_files(
            self.genes, self.background, library, summarize(library), context.runtime
        )


@dataclass(frozen=True)
class LinkGenesRequest(Selecting, IdMapping):
    """List the known and predicted interactions among selected genes, with their co-expression.

    Give labels, to select the genes here, or a gene list. Known pairs come first.
    """

    optional_arguments: ClassVar[tuple[str, ...]] = ("labels",)

    model: str | Model = stored(MODEL, "A saved model's name.")
    matrix: Source = source(MATRIX_HELP)
    labels: Source | None = source(LABELS_HELP, optional=True)
    gene_list: Source | None = source("The genes to link, under the matrix's ids.", optional=True)
    top: int = option(1000, "How many pairs to list.", at_least=1)
    min_probability: float = option(
        0.0, "List no predicted pair under this.", at_least=0, at_most=1
    )

    def run(self, context: Context) -> Result:
        runtime, model = context.runtime, context.load(MODEL, self.model)
        summary: dict[str, Any] = {
            "method": model.method,
            "predicts": model.predicts,
            "notes": list(model.caveats),
        }
        if self.labels is None and self.gene_list is None:
            raise InputError("Give labels, by which to select genes, or a gene_list.")
        if self.labels is None:
            read = read_matrix(self.matrix, runtime=runtime)
            matrix, labels, reads = read.table, None, {"matrix": read.summary()}
        else:
            study = self.read_study(self.matrix, self.labels, runtime)
            matrix, labels, reads = study.matrix, study.labels, dict(study.summary)
        if self.gene_list is None:
            selection = self.selected(study, runtime)
            genes, summary["selection"] = selection.table["gene"].tolist(), selection.summary
        else:
            read = read_gene_lists(self.gene_list, runtime=runtime)
            genes, reads["gene_list"] = measured(read, matrix), read.summary()
        proteins, summary["genes"] = proteins_of(genes, model, self.read_map(reads, runtime))
        links, summary["pairs"] = links_among(
            proteins, model, self.min_probability, self.top, runtime
        )
        prepared, _ = prepare_matrix(matrix, self.preparation)
        return Result(with_coexpression(links, prepared, labels), summary | {"read": reads})
