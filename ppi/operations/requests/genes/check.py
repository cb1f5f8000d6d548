"""Checking a matrix's samples."""

from typing import ClassVar

from ppi.core.errors import LimitError
from ppi.expression.check import check_samples
from ppi.expression.options import Preparation
from ppi.formats.expression.labels import Labelled
from ppi.formats.options import LabelColumns
from ppi.operations.framework import Context, Result, Source
from ppi.operations.framework.fields import group, source
from ppi.operations.requests.genes.matrix import OnMatrix

_BYTES_A_PAIR = 64
_MOST_SAMPLES_UNASKED = 500


class CheckSamplesRequest(OnMatrix):
    """Name the samples that are swapped, outlying, shallow or duplicated.

    The table has a row for each sample, those with a finding first. The summary also names the
    columns of the labels that explain variation beyond the classes, such as a batch.
    """

    extra_tables: ClassVar = {"variation": "The columns that explain variation."}
    optional_arguments = ("labels",)

    labels: Source | None = source(
        "Each sample's class, and any other columns, such as its batch.", optional=True
    )
    columns: LabelColumns = group(LabelColumns)

    def run(self, context: Context) -> Result:
        read = self.read(self.labels, self.columns, needs_label=False)
        if _BYTES_A_PAIR * read.matrix.shape[1] ** 2 > context.runtime.memory_limit:
            raise LimitError("So many samples would not fit in memory. Choose some with `samples`.")
        checked = check_samples(read.matrix, read.labels, read.others, self.preparation)
        notes = [
            f"The column {column!r} explains {share:.0%} of the variation. Unless it is what you "
            "study, give it to select as a covariate or as the groups."
            for column, share in checked.variation[["column", "share"]].to_numpy()
        ]
        summary = {"found": checked.sentence(), "notes": notes}
        return Result(checked.samples, summary, {"variation": checked.variation})


def check_note(read: Labelled, preparation: Preparation) -> str:
    """What the check finds among the labelled samples, for the notes of another request."""
    matrix = read.matrix.loc[:, read.labels.reindex(read.matrix.columns).notna()]
    if matrix.shape[1] > _MOST_SAMPLES_UNASKED:
        return "So many samples are checked only on request, by expression check."
    checked = check_samples(matrix, read.labels, read.others, preparation)
    return f"Check of the samples: {checked.sentence()}."
