"""What the requests that take an expression matrix share."""

from dataclasses import KW_ONLY
from typing import Any

from ppi.expression.check import check_samples
from ppi.expression.options import Preparation
from ppi.formats.expression.labels import Labelled, read_labelled
from ppi.formats.options import LabelColumns
from ppi.operations.framework import Request, Result, Source
from ppi.operations.framework.fields import group, option, source

MATRIX_HELP = "Genes by samples: a table, a GEO series matrix, GCT, RES, PCL or CDT."
LABELS_HELP = "Each sample's class: a table, a CLS file or a GEO series matrix."
_MOST_SAMPLES_UNASKED = 500


class OnMatrix(Request[Result]):
    """A request that needs no labels, and so must be told if its matrix is turned."""

    matrix: Source = source(MATRIX_HELP)
    _: KW_ONLY
    samples_in_rows: bool = option(False, "The matrix has a row for each sample.")
    preparation: Preparation = group(Preparation)

    def read(self, labels: Source | None, columns: LabelColumns, **how: Any) -> Labelled:
        how |= {"samples_in_rows": self.samples_in_rows, "independent": False}
        return read_labelled(self.matrix, labels, columns, **how)


def check_note(read: Labelled, preparation: Preparation) -> str:
    """What the check finds among the labelled samples, for the notes of another request."""
    matrix = read.matrix.loc[:, read.labels.reindex(read.matrix.columns).notna()]
    if matrix.shape[1] > _MOST_SAMPLES_UNASKED:
        return "So many samples are checked only on request, by expression check."
    checked = check_samples(matrix, read.labels, read.others, preparation)
    return f"Check of the samples: {checked.sentence()}."
