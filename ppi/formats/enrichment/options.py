"""What a user can choose about reading annotations."""

from dataclasses import dataclass

from ppi.core.options import Options, option
from ppi.formats.options import DOMAIN_DATABASE_HELP, DomainDatabase


@dataclass(frozen=True)
class AnnotationOptions(Options):
    organism: str | None = option(
        None, "Keep annotations of this organism: a common name or an NCBI taxon id."
    )
    exclude_evidence: tuple[str, ...] = option(
        (), "Leave out annotations with these evidence codes, such as IEA."
    )
    domain_database: DomainDatabase | None = option(None, DOMAIN_DATABASE_HELP)
