"""Testing gene lists against gene sets, and saving a library of them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.enrichment.analysis import GeneLists, enrich
from ppi.enrichment.gene_tables import (
    cut_results,
    is_table_of_results,
    is_whole_ranking,
    ranking_notes,
)
from ppi.enrichment.id_map import symbols_of
from ppi.enrichment.library import Library
from ppi.enrichment.options import RANKING_TESTS, SCORE_TESTS, EnrichmentOptions, GeneTableOptions
from ppi.formats.enrichment.gene_lists import read_gene_lists
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.operations.framework.context import Context
from ppi.operations.framework.fields import attachment, group, source
from ppi.operations.framework.kinds import Product
from ppi.operations.framework.provenance import provenance
from ppi.operations.framework.request import TABLE_CHOICES, SavingRequest
from ppi.operations.framework.result import Result
from ppi.operations.requests.genes.gene_sets import (
    GENE_SETS,
    GeneSetChoice,
    GeneSetFiles,
    IdMapping,
    summarize,
)
from ppi.reports.figures import ImageFormat, figure_bytes

GENES_HELP = (
    "Genes: an id a line, a table's column gene with a column list for several lists, a whole "
    "table of results, or a ranking."
)
BACKGROUND_HELP = (
    "The genes that could have been listed. By default the tested genes of a table of results, or "
    "else every gene that is in a set."
)
AS_INDEPENDENT = (
    "Fisher's test takes the genes to be independent, so p is too small for a set whose genes are "
    "co-expressed."
)
_LIST_BYTES, _ROW_BYTES, _GENE_BYTES = 2**20, 200, 40
_USE_MATRIX = "Testing from the expression matrix (join selection) allows for that."
_RANKING_IS_NO_LIST = (
    "Its scores run through 0, so it is a ranking of all genes and no list of hits. Give "
    "`test='gsea'` or `test='z'`; or `test='enrichment'` if every row is a hit. If you have the "
    "expression matrix, join selection gives a safer test."
)


@dataclass(frozen=True, kw_only=True)
class Enriching(IdMapping):
    """What every request that ends in an enrichment table has."""

    enrichment: EnrichmentOptions = group(EnrichmentOptions)
    plot: ImageFormat | None = attachment("A dot plot of the best sets.", "png", "svg")
    report: str | None = attachment("A page with the plot and the best sets.", "html")

    def require_lists(self) -> None:
        if self.enrichment.test in SCORE_TESTS:
            raise InputError(
                f"This makes lists without scores, which {self.enrichment.test} cannot test. Give "
                "a ranking to enrich, or a matrix to join selection."
            )

    def enriched(
        self,
        lists: GeneLists,
        library: Library,
        id_map: pd.DataFrame | None,
        summary: dict[str, Any],
        runtime: Runtime,
        table_options: GeneTableOptions | None = None,
        proteins: pd.DataFrame | None = None,
    ) -> Result:
        """The table and the pictures that were asked for. `summary` says what came before.

        The report shows genes by the names that the library, the map or `proteins` has for them.
        """
        test = self.enrichment.chosen_test if lists.residuals is None else "camera"
        options = replace(self.enrichment, test=test)
        found = enrich(lists, library, id_map, options, table_options, runtime)
        chosen = options.as_dict() | (table_options.as_dict() if table_options else {})
        notes = [*summary.get("notes", ()), *found.summary["notes"]]
        found.summary.update(summary, options=chosen, notes=notes)
        files = {}
        if self.plot:
            from ppi.reports.dot_plot import dot_plot

            files["plot"] = figure_bytes(dot_plot(found.table), self.plot)
        if self.report:
            from ppi.reports.enrichment import enrichment_report

            symbols = symbols_of(library.genes, "gene")
            if proteins is not None:
                symbols |= symbols_of(proteins, "protein")
            if id_map is not None:
                symbols |= symbols_of(id_map, found.summary["id_map"]["to"][0])
            files["report"] = enrichment_report(found.table, found.summary, symbols)
        return Result(found.table, found.summary, files=files)


@dataclass(frozen=True, kw_only=True)
class EnrichingFiles(Enriching):
    """What every request that reads its genes from a file has."""

    gene_table: GeneTableOptions = group(GeneTableOptions)

    def read_genes(self, genes: Source, runtime: Runtime | None = None) -> Read:
        ranked = self.enrichment.test in RANKING_TESTS
        return read_gene_lists(genes, scores=ranked, statistics=True, runtime=runtime)

    def enriched_files(
        self,
        genes: Source,
        background: Source | None,
        library: Library,
        about: dict[str, Any],
        runtime: Runtime,
    ) -> Result:
        """`about` is what the summary says of the library."""
        if self.enrichment.test == "camera":
            raise InputError("CAMERA needs the expression matrix: give it to join selection.")
        read = self.read_genes(genes, runtime)
        reads, lists = {"genes": read.summary()}, GeneLists(read.table)
        summary: dict[str, Any] = {"library": about, "read": reads}
        if background is not None:
            universe = read_gene_lists(background, role="background", runtime=runtime)
            reads["background"] = universe.summary()
            lists = GeneLists(read.table, universe.table["gene"].tolist())
        if self.enrichment.test in RANKING_TESTS:
            summary["notes"] = ranking_notes(read.table)
        elif is_table_of_results(read.table):
            cut = cut_results(read.table, self.gene_table, background is not None)
            lists = GeneLists(cut.lists, lists.background or cut.tested)
            summary |= {"cut": cut.counts, "notes": [*cut.notes, f"{AS_INDEPENDENT} {_USE_MATRIX}"]}
        elif self.enrichment.test is None and is_whole_ranking(read.table):
            raise InputError(_RANKING_IS_NO_LIST, read.name)
        id_map = self.read_map(reads, runtime)
        return self.enriched(lists, library, id_map, summary, runtime, self.gene_table)


@dataclass(frozen=True)
class EnrichRequest(EnrichingFiles, GeneSetChoice):
    """Find the gene sets that stand out in a gene list, a table of results or a ranking.

    Give sets, an ontology with its annotations, or the name of a library that was saved with
    `ppi datasets add`. The table holds each list's sets, smallest p first.
    """

    genes: Source = source(GENES_HELP)
    background: Source | None = source(BACKGROUND_HELP, optional=True)

    def is_quick(self) -> bool:
        options, choices = self.enrichment, getattr(self, TABLE_CHOICES)
        slow = self.plot or self.report or options.test == "gsea" or options.fold_redundant
        return self.library is not None and not slow and choices == type(choices)()

    def estimated_bytes(self, context: Context) -> int:
        """Each list may have a row for every set, which names each of its genes in that set."""
        library, genes = self.load_library(context)[0], self.read_genes(self.genes).table
        lists = genes["list"].nunique() if "list" in genes else 1
        memberships = len(genes) * library.members.nnz // len(library.genes)
        return lists * (_LIST_BYTES + _ROW_BYTES * len(library.sets)) + _GENE_BYTES * memberships

    def run(self, context: Context) -> Result:
        library, about = self.load_library(context)
        return self.enriched_files(self.genes, self.background, library, about, context.runtime)


@dataclass(frozen=True, kw_only=True)
class AddGeneSetsRequest(GeneSetFiles, SavingRequest):
    """Read gene sets once, to query them by name. The table lists the sets and their sizes."""

    saves = GENE_SETS

    def run(self, context: Context) -> Result:
        library = self.read_library(context.runtime)
        library.summary["provenance"] = provenance(self)
        table = library.sets.assign(size=library.set_sizes)
        return Result(table, summarize(library), product=Product(GENE_SETS, library))
