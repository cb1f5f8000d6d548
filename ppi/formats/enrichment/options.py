"""What a user can choose about reading annotations."""

from dataclasses import dataclass

from ppi.core.options import Options, option
from ppi.formats.options import DomainDatabase


@dataclass(frozen=True)
class AnnotationOptions(Options):
    taxon: int | None = option(
        None, "NCBI taxon to take from annotations of several species, such as 9606.", at_least=1
    )
    exclude_evidence: tuple[str, ...] = option(
        (), "Leave out annotations with these evidence codes, such as IEA."
    )
    domain_database: DomainDatabase | None = option(
        None, "Whose domains to use. By default Pfam's, where a file offers several."
    )
