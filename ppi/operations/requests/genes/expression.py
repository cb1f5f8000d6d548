"""Normalising a matrix, selecting its genes and reducing it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from ppi.core.errors import InputError
from ppi.core.options import option
from ppi.core.runtime import Runtime
from ppi.expression.normalization import NORMALIZATIONS, normalize_matrix
from ppi.expression.options import DesignOptions, Preparation
from ppi.expression.reduction import REDUCTIONS, reduce_matrix
from ppi.expression.selection.select import select_genes, with_symbols
from ppi.expression.selection.table import DEFAULT_SELECTOR, SELECTORS
from ppi.formats.expression.labels import Labelled, read_labelled
from ppi.formats.expression.matrix import read_matrix
from ppi.formats.expression.options import SAMPLES_HELP, LabelColumns
from ppi.formats.source import Source
from ppi.operations.framework.context import Context
from ppi.operations.framework.fields import attachment, group, method_options, source
from ppi.operations.framework.request import Request
from ppi.operations.framework.result import Result
from ppi.operations.requests.genes.check import check_note
from ppi.operations.requests.genes.gene_sets import IdMapping
from ppi.operations.requests.genes.help import LABELS_HELP, MATRIX_HELP, REPORT_HELP, TURNED_HELP
from ppi.reports.figures import ImageFormat, figure_bytes


def read_design(
    matrix: Source, labels: Source, columns: LabelColumns, design: DesignOptions, runtime: Runtime
) -> Labelled:
    """With the columns that the design names. Those of a trend take the place of the labels."""
    if design.trend and columns.label_column not in (None, design.trend):
        raise InputError("A `trend` replaces `label_column`. To adjust for that, use `covariate`.")
    columns = replace(columns, label_column=design.trend or columns.label_column)
    return read_labelled(matrix, labels, columns, covariates=design.columns, runtime=runtime)


@dataclass(frozen=True)
class NormalizeRequest(Request[Result]):
    """Make arrays comparable. The table is the matrix, on its own scale unless log is yes."""

    matrix: Source = source(MATRIX_HELP)
    method: str = option("quantile", "How to normalise.")
    samples_in_rows: bool = option(False, TURNED_HELP)
    samples: tuple[str, ...] = option((), SAMPLES_HELP)
    report: str | None = attachment(REPORT_HELP, "html")
    options: Mapping[str, Any] = method_options(NORMALIZATIONS, chosen_by="method")
    preparation: Preparation = group(Preparation)

    def run(self, context: Context) -> Result:
        runtime = context.runtime
        read = read_matrix(
            self.matrix, samples=self.samples, samples_in_rows=self.samples_in_rows, runtime=runtime
        )
        matrix, summary = normalize_matrix(
            read.table, self.method, self.options, self.preparation, runtime
        )
        summary["read"] = {"matrix": read.summary()}
        files = {}
        if self.report:
            from ppi.reports.expression import normalization_report

            files["report"] = normalization_report(read.table, matrix, summary)
        return Result(matrix.reset_index(allow_duplicates=True), summary, files=files)


@dataclass(frozen=True)
class SelectGenesRequest(IdMapping):
    """Rank genes by how well they tell the classes apart.

    The tests pair or average the samples of one patient. With an id map, genes get their symbols.
    To learn how well a list classifies, use classify: cross-validating genes that were chosen
    here, from all samples, gives an error that is far too low.
    """

    extra_tables: ClassVar[Mapping[str, str]] = {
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
    volcano: ImageFormat | None = attachment(
        "Each gene's p value against its change.", "png", "svg"
    )
    report: str | None = attachment(REPORT_HELP, "html")
    options: Mapping[str, Any] = method_options(SELECTORS, chosen_by="method")
    columns: LabelColumns = group(LabelColumns)
    design: DesignOptions = group(DesignOptions)
    preparation: Preparation = group(Preparation)

    def run(self, context: Context) -> Result:
        if len(set(self.design.contrast)) > 1 and (self.volcano or self.report):
            raise InputError("A `volcano` or `report` shows one `contrast`, so ask for each alone.")
        runtime = context.runtime
        read = read_design(self.matrix, self.labels, self.columns, self.design, runtime)
        reads = dict(read.summary)
        id_map = self.read_map(reads, runtime)
        selection = select_genes(
            read.matrix,
            read.labels,
            method=self.method,
            genes=self.genes,
            options=self.options,
            preparation=self.preparation,
            groups=read.groups,
            seed=self.seed,
            runtime=runtime,
            covariates=read.covariates,
            fold_change=self.fold_change,
            **self.design.as_dict(),
        )
        if id_map is not None:
            selection = with_symbols(selection, id_map)
        summary = selection.summary | {"read": reads}
        summary["notes"] = [check_note(read, self.preparation), *summary["notes"]]
        files = {}
        if self.volcano:
            from ppi.reports.expression_plots import volcano

            files["volcano"] = figure_bytes(volcano(selection), self.volcano)
        if self.report:
            from ppi.reports.expression import selection_report

            files["report"] = selection_report(read.matrix, replace(selection, summary=summary))
        return Result(selection.table, summary, {"absent": selection.absent}, files)


@dataclass(frozen=True)
class ReduceRequest(Request[Result]):
    """Project the samples on their leading components. The table has a row for each sample."""

    extra_tables: ClassVar[Mapping[str, str]] = {"loadings": "Each gene's loadings."}

    matrix: Source = source(MATRIX_HELP)
    method: str = option("pca", "How to reduce.")
    labels: Source | None = source("Classes, to colour the report by.", optional=True)
    samples_in_rows: bool = option(False, TURNED_HELP)
    report: str | None = attachment(REPORT_HELP, "html")
    options: Mapping[str, Any] = method_options(REDUCTIONS, chosen_by="method")
    columns: LabelColumns = group(LabelColumns)
    preparation: Preparation = group(Preparation)

    def run(self, context: Context) -> Result:
        runtime = context.runtime
        read = read_labelled(
            self.matrix,
            self.labels,
            self.columns,
            independent=False,
            samples_in_rows=self.samples_in_rows,
            runtime=runtime,
        )
        reduced = reduce_matrix(read.matrix, self.method, self.options, self.preparation, runtime)
        summary = reduced.summary | {"read": read.summary}
        files = {}
        if self.report:
            from ppi.reports.expression import reduction_report

            files["report"] = reduction_report(reduced, read.labels, summary)
        return Result(reduced.scores, summary, {"loadings": reduced.loadings}, files)
