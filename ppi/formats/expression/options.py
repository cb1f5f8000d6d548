"""Which columns of a matrix and of its labels to use."""

from ppi.core.options import Options, option

SAMPLES_HELP = (
    "The matrix's columns that are samples, by name, as 'LFQ intensity *' or as numbers such as "
    "7-12. By default those that the labels name, or else all that hold numbers."
)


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
