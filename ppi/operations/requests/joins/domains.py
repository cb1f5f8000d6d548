"""The domains that stand out in a list of proteins."""

from typing import Any

from ppi.enrichment.library import Library
from ppi.formats.enrichment.library import read_library
from ppi.formats.options import DOMAIN_DATABASE_HELP, AnnotationOptions, DomainDatabase
from ppi.operations.framework import Context, Source
from ppi.operations.framework.fields import option, source
from ppi.operations.requests.genes.enrichment import BACKGROUND_HELP, EnrichingFiles
from ppi.operations.requests.genes.gene_sets import summarize


class EnrichDomainsRequest(EnrichingFiles):
    """Find the domains that a list's proteins have more often than chance would give them.

    The table is that of `enrich`, with a domain for each term.
    """

    domains: Source = source("Each protein's domains: a table, InterProScan, HMMER or UniProt.")
    background: Source | None = source(BACKGROUND_HELP, optional=True)
    domain_names: Source | None = source("Domains' names.", optional=True)
    domain_database: DomainDatabase | None = option(None, DOMAIN_DATABASE_HELP)

    def load_library(self, context: Context) -> tuple[Library, dict[str, Any]]:
        options = AnnotationOptions(domain_database=self.domain_database)
        library = read_library(
            domains=self.domains, domain_names=self.domain_names, options=options
        )
        return library, summarize(library)
