"""Which columns of a labels file to use."""

from dataclasses import dataclass

from ppi.core.options import Options, option


@dataclass(frozen=True)
class LabelColumns(Options):
    label_column: str | None = option(
        None,
        "The column, or GEO characteristic, of the labels. By default label, class or the like.",
    )
    groups: str | None = option(
        None,
        "The column whose equal values keep samples in one fold, or none. By default patient, "
        "subject, donor or individual.",
    )
