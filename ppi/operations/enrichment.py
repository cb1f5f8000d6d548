"""Testing gene lists against gene sets, and saving a library of them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ppi.enrichment.analysis import enrich
from ppi.enrichment.library import Library
from ppi.enrichment.options import EnrichmentOptions
from ppi.formats.enrichment.gene_lists import read_gene_lists
from ppi.formats.source import Source
from ppi.operations.context import Context
from ppi.operations.fields import attachment, group, source
from ppi.operations.gene_sets import GENE_SETS, GeneSetChoice, GeneSetFiles, IdMapping, summarize
from ppi.operations.provenance import provenance
from ppi.operations.request import SavingRequest
from ppi.operations.result import Product, Result

GENES_HELP = "Genes: an id a line, or a table's column gene, with a column list for several lists."
BACKGROUND_HELP = "The genes that could have been listed. By default, every gene that is in a set."


@dataclass(frozen=True, kw_only=True)
class Enriching(IdMapping):
    """What every request that ends in an enrichment table has."""

    enrichment: EnrichmentOptions = group(EnrichmentOptions)
    plot: str | None = attachment("A dot plot of the best sets.", "png", "svg")
    report: str | None = attachment("A page with the plot and the best sets.", "html")

    def enrich_files(
        self,
        genes: Source,
        background: Source | None,
        library: Library,
        about: dict[str, Any],
        context: Context,
    ) -> Result:
        """`about` is what the summary says of the library."""
        runtime = context.runtime
        lists = read_gene_lists(genes, scores=self.enrichment.test == "z", runtime=runtime)
        reads, universe = {"genes": lists.summary()}, None
        if background is not None:
            read = read_gene_lists(background, role="background", runtime=runtime)
            reads["background"], universe = read.summary(), read.table["gene"].tolist()
        found = enrich(
            lists.table,
            library,
            background=universe,
            id_map=self.read_map(reads, runtime),
            options=self.enrichment,
            runtime=runtime,
        )
        return self.illustrated(
            Result(found.table, found.summary | {"library": about, "read": reads})
        )

    def illustrated(self, result: Result) -> Result:
        """The result with the pictures that were asked for."""
        if not (self.plot or self.report):
            return result
        from ppi.reports.enrichment import dot_plot, enrichment_sections
        from ppi.reports.figures import figure_bytes
        from ppi.reports.page import render_page

        files = dict(result.files)
        if self.plot:
            files["plot"] = figure_bytes(dot_plot(result.table), self.plot)
        if self.report:
            sections = enrichment_sections(result.table, result.summary)
            files["report"] = render_page("Gene set enrichment", sections)
        return replace(result, files=files)


@dataclass(frozen=True)
class EnrichRequest(Enriching, GeneSetChoice):
    """Find the gene sets that hold more of a list's genes than chance would put there.

    Give sets, an ontology with its annotations, or the name of a library that was saved with
    `ppi datasets add`. The table holds each list's sets, smallest p first.
    """

    genes: Source = source(GENES_HELP)
    background: Source | None = source(BACKGROUND_HELP, optional=True)

    def is_quick(self) -> bool:
        return self.library is not None and not (self.plot or self.report)

    def run(self, context: Context) -> Result:
        return self.enrich_files(self.genes, self.background, *self.load_library(context), context)


@dataclass(frozen=True, kw_only=True)
class AddGeneSetsRequest(GeneSetFiles, SavingRequest):
    """Read gene sets once, to query them by name. The table lists the sets and their sizes."""

    saves = GENE_SETS

    def run(self, context: Context) -> Result:
        library = self.read_library(context.runtime)
        library.summary["provenance"] = provenance(self)
        table = library.sets.assign(size=library.set_sizes)
        return Result(table, summarize(library), product=Product(GENE_SETS, library))
