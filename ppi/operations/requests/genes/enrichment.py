"""Testing gene lists against gene sets, and saving a library of them."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import pandas as pd

from ppi.core.errors import InputError
from ppi.enrichment.analysis import GeneLists, enrich
from ppi.enrichment.gene_tables import (
    cut_results,
    is_table_of_results,
    is_whole_ranking,
    ranking_notes,
)
from ppi.enrichment.gsea import WALK
from ppi.enrichment.id_map import names_as_id_map, symbols_of
from ppi.enrichment.library import Library
from ppi.enrichment.options import RANKING_TESTS, EnrichmentOptions, GeneTableOptions
from ppi.enrichment.universe import no_match
from ppi.formats.enrichment.gene_lists import read_gene_lists
from ppi.formats.result import Read
from ppi.formats.unmatched import nothing_matches
from ppi.operations.framework import Context, Product, Result, SavingRequest, Source
from ppi.operations.framework.fields import attachment, group, source
from ppi.operations.framework.provenance import provenance
from ppi.operations.framework.request import TABLE_CHOICES
from ppi.operations.requests.genes.gene_sets import (
    GENE_SETS,
    GeneSetChoice,
    GeneSetFiles,
    IdMapping,
    summarize,
)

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


@dataclass(frozen=True)
class ToTest:
    """The lists that a request has made, and what else goes into its result."""

    lists: GeneLists
    summary: dict[str, Any]
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    files: Mapping[str, bytes] = field(default_factory=dict)
    # A protein table, whose names the report shows, and which may serve as the id map.
    proteins: pd.DataFrame | None = None


class Enriching(IdMapping, kw_only=True):
    """A request that ends in an enrichment table. They differ in how they make their lists."""

    enrichment: EnrichmentOptions = group(EnrichmentOptions)
    plot: str | None = attachment("A dot plot of the best sets.", "png", "svg")
    report: str | None = attachment("A page with the plot and the best sets.", "html")

    # From GeneSetChoice, unless the request has a source of sets of its own.
    load_library: ClassVar[Callable[..., tuple[Library, dict[str, Any]]]]

    @abstractmethod
    def to_test(self, context: Context, library: Library, id_map: pd.DataFrame | None) -> ToTest:
        """The request's own work, before the test."""

    def run(self, context: Context) -> Result:
        (library, about), id_map = self.load_library(context), self.read_map()
        made = self.to_test(context, library, id_map)
        if id_map is None and made.proteins is not None:
            id_map = names_as_id_map(made.proteins, library.matcher)
        table_options = getattr(self, "gene_table", None)
        table, summary = enrich(
            made.lists, library, id_map, self.enrichment, table_options, context.runtime
        )
        notes = [*made.summary.get("notes", ()), *summary["notes"]]
        summary |= made.summary | {"library": about, "read": self.reads(), "notes": notes}
        files = dict(made.files)
        if self.plot:
            from ppi.reports.enrichment_plots import dot_plot

            files["plot"] = dot_plot(table, summary["lists"]).as_bytes(self.plot)
        if running_sum := getattr(self, "running_sum", None):
            from ppi.reports.enrichment_plots import running_sum_plot

            files["running_sum"] = running_sum_plot(table).as_bytes(running_sum)
        if self.report:
            from ppi.reports.enrichment import enrichment_report

            symbols = {} if made.proteins is None else symbols_of(made.proteins, "protein")
            if id_map is not None:
                symbols |= symbols_of(id_map, summary["id_map"]["to"][0])
            files["report"] = enrichment_report(table, summary, library, symbols)
        return Result(table.drop(columns=WALK, errors="ignore"), summary, made.tables, files)


class EnrichingFiles(Enriching):
    """A request that reads its genes from a file, and its background from another."""

    genes: Source = source(GENES_HELP)
    gene_table: GeneTableOptions = group(GeneTableOptions)

    def read_genes(self) -> Read:
        ranked = self.enrichment.test in RANKING_TESTS
        return read_gene_lists(self.genes, scores=ranked, statistics=True)

    def to_test(self, context: Context, library: Library, id_map: pd.DataFrame | None) -> ToTest:
        read, background = self.read_genes(), None
        genes, ids = read.table, read.table["gene"].tolist()
        if id_map is None and not any(map(library.matcher.candidates, ids)):
            finding = no_match(ids, "the list", "the gene sets", library.examples)
            raise nothing_matches(read, ["gene"], library.matcher.match, finding)
        summary: dict[str, Any] = {}
        if (given := self.sources().get("background")) is not None:
            background = read_gene_lists(given, role="background").table["gene"].tolist()
        if self.enrichment.test in RANKING_TESTS:
            summary["notes"] = ranking_notes(genes)
        elif is_table_of_results(genes):
            genes, tested, about = cut_results(genes, self.gene_table, background is not None)
            background = background or tested
            summary |= about | {"notes": [*about["notes"], f"{AS_INDEPENDENT} {_USE_MATRIX}"]}
        elif self.enrichment.test is None and is_whole_ranking(genes):
            raise InputError(_RANKING_IS_NO_LIST, read.name)
        return ToTest(GeneLists(genes, background), summary)


class EnrichRequest(EnrichingFiles, GeneSetChoice):
    """Find the gene sets that stand out in a gene list, a table of results or a ranking.

    Give sets, an ontology with its annotations, or the name of a library that was saved with
    `ppi datasets add`. The table holds each list's sets, smallest p first.
    """

    background: Source | None = source(BACKGROUND_HELP, optional=True)
    running_sum: str | None = attachment(
        "For gsea, the running sums of the best sets.", "png", "svg"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.running_sum and self.enrichment.test != "gsea":
            raise InputError("`running_sum` goes with `test='gsea'`.")

    def is_quick(self) -> bool:
        options, choices = self.enrichment, getattr(self, TABLE_CHOICES)
        slow = self.plot or self.report or options.test == "gsea"
        return self.library is not None and not slow and choices == type(choices)()

    def estimated_bytes(self, context: Context) -> int:
        """Each list may have a row for every set, which names each of its genes in that set."""
        library, genes = self.load_library(context)[0], self.read_genes().table
        lists = genes["list"].nunique() if "list" in genes else 1
        memberships = len(genes) * library.members.nnz // len(library.genes)
        return lists * (_LIST_BYTES + _ROW_BYTES * len(library.sets)) + _GENE_BYTES * memberships


class AddGeneSetsRequest(GeneSetFiles, SavingRequest, kw_only=True):
    """Read gene sets once, to query them by name. The table lists the sets and their sizes."""

    saves = GENE_SETS

    def run(self, context: Context) -> Result:
        library = self.read_library()
        library.summary.update(read=self.reads(), provenance=provenance(self))
        table = library.sets.assign(size=library.set_sizes)
        return Result(table, summarize(library), product=Product(GENE_SETS, library))
