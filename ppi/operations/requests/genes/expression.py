"""Checking and normalising a matrix, selecting its genes and reducing it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from ppi.core.errors import InputError, LimitError
from ppi.expression.check import check_samples
from ppi.expression.normalization import NORMALIZATIONS, normalize_matrix
from ppi.expression.options import DesignOptions, Preparation
from ppi.expression.reduction import REDUCTIONS, reduce_matrix
from ppi.expression.selection.select import Selection, select_genes, with_symbols
from ppi.expression.selection.table import DEFAULT_SELECTOR, SELECTORS
from ppi.formats.expression.labels import Labelled, read_labelled
from ppi.formats.options import SAMPLES_HELP, LabelColumns
from ppi.operations.framework import Context, Result, Source
from ppi.operations.framework.fields import attachment, group, method_options, option, source
from ppi.operations.requests.genes.gene_sets import IdMapping
from ppi.operations.requests.genes.matrix import LABELS_HELP, MATRIX_HELP, OnMatrix, check_note

_BYTES_A_PAIR = 64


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


class NormalizeRequest(OnMatrix):
    """Make arrays comparable. The table is the matrix, on its own scale unless log is yes."""

    method: str = option("quantile", "How to normalise.")
    samples: tuple[str, ...] = option((), SAMPLES_HELP)
    report: str | None = attachment("An HTML report.", "html")
    options: Mapping[str, Any] = method_options(NORMALIZATIONS, chosen_by="method")

    def run(self, context: Context) -> Result:
        read = self.read(None, LabelColumns(samples=self.samples))
        matrix, summary = normalize_matrix(
            read.matrix, self.method, self.options, self.preparation, context.runtime
        )
        summary["read"] = self.reads()
        files = {}
        if self.report:
            from ppi.reports.expression import normalization_report

            files["report"] = normalization_report(read.matrix, matrix, summary)
        return Result(matrix.reset_index(allow_duplicates=True), summary, files=files)


class Selecting(IdMapping, kw_only=True):
    """What every request that selects genes has."""

    options: Mapping[str, Any] = method_options(SELECTORS, chosen_by="method")
    columns: LabelColumns = group(LabelColumns)
    design: DesignOptions = group(DesignOptions)
    preparation: Preparation = group(Preparation)

    def read_study(self, matrix: Source, labels: Source | None) -> Labelled:
        """With the columns that the design names. Those of a trend take the place of the labels."""
        design, label = self.design, self.columns.label_column
        if design.trend and label not in (None, design.trend):
            raise InputError(
                "A `trend` replaces `label_column`. To adjust for that, use `covariate`."
            )
        columns = replace(self.columns, label_column=design.trend or label)
        return read_labelled(matrix, labels, columns, covariates=design.columns)

    def select(self, study: Labelled, method: str, genes: int | None, **how: Any) -> Selection:
        how |= {"groups": study.groups, "covariates": study.covariates, **self.design.as_dict()}
        return select_genes(
            study.matrix, study.labels, method, genes, self.options, self.preparation, **how
        )


class SelectGenesRequest(Selecting):
    """Rank genes by how well they tell the classes apart.

    The tests pair or average the samples of one patient. With an id map, genes get their symbols.
    To learn how well a list classifies, use classify: cross-validating genes that were chosen
    here, from all samples, gives an error that is far too low.
    """

    extra_tables: ClassVar = {
        "absent": "The genes that were measured in some classes and never in another."
    }

    matrix: Source = source(MATRIX_HELP)
    labels: Source = source(LABELS_HELP)
    method: str = option(DEFAULT_SELECTOR, "How to select.")
    genes: int | None = option(
        None, "How many genes. By default all, or 50, or the method's own number.", at_least=1
    )
    fold_change: float | None = option(
        None, "List only genes that change at least this many times, up or down.", at_least=1
    )
    seed: int = option(0, "The seed of random draws.", at_least=0)
    volcano: str | None = attachment("Each gene's p value against its change.", "png", "svg")
    report: str | None = attachment("An HTML report.", "html")

    def run(self, context: Context) -> Result:
        if len(set(self.design.contrast)) > 1 and (self.volcano or self.report):
            raise InputError("A `volcano` or `report` shows one `contrast`, so ask for each alone.")
        read, id_map = self.read_study(self.matrix, self.labels), self.read_map()
        how = {"seed": self.seed, "fold_change": self.fold_change, "runtime": context.runtime}
        selection = self.select(read, self.method, self.genes, **how)
        if id_map is not None:
            selection = with_symbols(selection, id_map)
        notes = [check_note(read, self.preparation), *selection.summary["notes"]]
        selection.summary.update(read=self.reads(), notes=notes)
        files = {}
        if self.volcano:
            from ppi.reports.expression_plots import volcano

            files["volcano"] = volcano(selection).as_bytes(self.volcano)
        if self.report:
            from ppi.reports.expression import selection_report

            files["report"] = selection_report(read.matrix, selection, self.genes is not None)
        return Result(selection.table, selection.summary, {"absent": selection.absent}, files)


class ReduceRequest(OnMatrix):
    """Project the samples on their leading components. The table has a row for each sample."""

    extra_tables: ClassVar = {"loadings": "Each gene's loadings."}

    method: str = option("pca", "How to reduce.")
    labels: Source | None = source("Classes, to colour the report by.", optional=True)
    report: str | None = attachment("An HTML report.", "html")
    options: Mapping[str, Any] = method_options(REDUCTIONS, chosen_by="method")
    columns: LabelColumns = group(LabelColumns)

    def run(self, context: Context) -> Result:
        read = self.read(self.labels, self.columns)
        scores, loadings, summary = reduce_matrix(
            read.matrix, self.method, self.options, self.preparation, context.runtime
        )
        summary["read"] = self.reads()
        files = {}
        if self.report:
            from ppi.reports.expression import reduction_report

            files["report"] = reduction_report(scores, read.labels, summary)
        return Result(scores, summary, {"loadings": loadings}, files)
