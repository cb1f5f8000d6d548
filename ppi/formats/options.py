"""How files are read. Light enough for the command line to import early."""

from typing import Literal

from ppi.core.options import Options, option

InteractionFormat = Literal["table", "mitab", "biogrid", "string", "hippie", "sif"]
DomainFormat = Literal["table", "interproscan", "hmmer", "pfam", "protein2ipr", "uniprot"]
DomainDatabase = Literal[
    "pfam", "interpro", "cdd", "gene3d", "ncbifam", "panther", "prosite", "smart", "superfamily"
]
DOMAIN_DATABASE_HELP = "Whose domains to use. By default Pfam's, where a file offers several."
SAMPLES_HELP = (
    "The matrix's columns that are samples, by name, as 'LFQ intensity *' or as numbers such as "
    "7-12. By default those that the labels name, or else all that hold numbers."
)


class ReadOptions(Options):
    interactions_format: InteractionFormat | None = option(
        None, "The first interaction file's format. By default its content decides."
    )
    domains_format: DomainFormat | None = option(
        None, "The first domain file's format. By default its content decides."
    )
    organism: str | None = option(
        None,
        "Keep interactions within this organism: a common name or an NCBI taxon id. For screens "
        "of several organisms, list them with commas.",
    )
    min_score: float | None = option(
        None, "Keep interactions of at least this strength.", at_least=0, at_most=1
    )
    min_count: int | None = option(
        None,
        "Keep pairs seen at least this often: by the `observed` column, or else by their rows.",
        at_least=1,
    )
    experiments: tuple[str, ...] = option(
        (), "Keep interactions found by these methods, such as 'two hybrid' or MI:0018."
    )
    score_column: str | None = option(
        None, "The column that holds the strengths, or 'none' to read no strengths."
    )
    domain_database: DomainDatabase | None = option(None, DOMAIN_DATABASE_HELP)
    max_evalue: float = option(
        0.01, "Keep HMMER domain hits whose independent E-value is at most this.", above=0
    )


class AnnotationOptions(Options):
    organism: str | None = option(
        None, "Keep annotations of this organism: a common name or an NCBI taxon id."
    )
    exclude_evidence: tuple[str, ...] = option(
        (), "Leave out annotations with these evidence codes, such as IEA."
    )
    domain_database: DomainDatabase | None = option(None, DOMAIN_DATABASE_HELP)


class LabelColumns(Options):
    label_column: str | None = option(
        None,
        "The column, or GEO characteristic, of the labels. By default label, class or the like.",
    )
    groups: str | None = option(
        None,
        "The column that names each sample's patient or animal, or none. Tests and folds both use "
        "it. By default patient, subject, donor or the like.",
    )
    samples: tuple[str, ...] = option((), SAMPLES_HELP)
