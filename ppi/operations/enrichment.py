"""Testing gene lists against gene sets, and saving a library of them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.enrichment.analysis import Enrichment, enrich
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
from ppi.reports.figures import ImageFormat, figure_bytes

GENES_HELP = "Genes: an id a line, or a table's column gene, with a column list for several lists."
BACKGROUND_HELP = "The genes that could have been listed. By default, every gene that is in a set."


@dataclass(frozen=True, kw_only=True)
class Enriching(IdMapping):
    """What every request that ends in an enrichment table has."""

    enrichment: EnrichmentOptions = group(EnrichmentOptions)
    plot: ImageFormat | None = attachment("A dot plot of the best sets.", "png", "svg")
    report: str | None = attachment("A page with the plot and the best sets.", "html")

    def require_lists(self) -> None:
        if self.enrichment.test == "z":
            raise InputError(
                "This makes lists without scores. For a z test, give enrich the scores."
            )

    def enriched_files(
        self,
        genes: Source,
        background: Source | None,
        library: Library,
        about: dict[str, Any],
        runtime: Runtime,
    ) -> Result:
        """`about` is what the summary says of the library."""
        lists = read_gene_lists(genes, scores=self.enrichment.test == "z", runtime=runtime)
        reads, universe = {"genes": lists.summary()}, None
        if background is not None:
            read = read_gene_lists(background, role="background", runtime=runtime)
            reads["background"], universe = read.summary(), read.table["gene"].tolist()
        id_map, summary = self.read_map(reads, runtime), {"library": about, "read": reads}
        return self.enriched(lists.table, universe, library, id_map, summary, runtime)

    def enriched(
        self,
        lists: pd.DataFrame,
        background: list[str] | None,
        library: Library,
        id_map: pd.DataFrame | None,
        summary: dict[str, Any],
        runtime: Runtime,
    ) -> Result:
        """The table and the pictures that were asked for. `summary` says what came before."""
        options = self.enrichment
        found = enrich(
            lists, library, background=background, id_map=id_map, options=options, runtime=runtime
        )
        summary = found.summary | {"options": options.as_dict()} | summary
        return Result(
            found.table, summary, files=self._pictures(found) if self.plot or self.report else {}
        )

    def _pictures(self, found: Enrichment) -> dict[str, bytes]:
        from ppi.reports.enrichment import dot_plot, enrichment_sections
        from ppi.reports.page import render_page

        files = {}
        if self.plot:
            files["plot"] = figure_bytes(dot_plot(found.table), self.plot)
        if self.report:
            sections = enrichment_sections(found.table, found.summary)
            files["report"] = render_page("Gene set enrichment", sections)
        return files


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
