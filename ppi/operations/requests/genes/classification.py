"""Training a classifier with an estimate of its error, and applying a saved one."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any, ClassVar

import pandas as pd

from ppi.core.errors import InputError
from ppi.expression.accuracy import describe_error
from ppi.expression.classifiers import CLASSIFIERS, DEFAULT_CLASSIFIER
from ppi.expression.classify import assess_on_test_set, call_and_score, classify_matrix
from ppi.expression.options import Preparation
from ppi.expression.reduction import REDUCTIONS
from ppi.expression.resampling import DEFAULT_ESTIMATE, ESTIMATES
from ppi.expression.selection.select import gene_symbols
from ppi.expression.selection.table import DEFAULT_SELECTOR, SELECTORS
from ppi.expression.trained import TrainedClassifier
from ppi.expression.training import Recipe
from ppi.formats.expression.labels import Labelled, read_labelled
from ppi.formats.options import LabelColumns
from ppi.operations.framework import Context, Kind, Product, Request, Result, SavingRequest, Source
from ppi.operations.framework.fields import (
    attachment,
    group,
    method_options,
    option,
    source,
    stored,
)
from ppi.operations.framework.provenance import provenance
from ppi.operations.requests.genes.gene_sets import IdMapping
from ppi.operations.requests.genes.matrix import LABELS_HELP, MATRIX_HELP, check_note

# Eight bytes in each of about eight temporary arrays.
_BYTES_A_CELL = 64
_REPORT_SIZES = (1, 2, 4, 8, 16, 32, 64, 128, 256)


def _describe(classifier: TrainedClassifier) -> dict[str, Any]:
    summary = classifier.summary
    return {
        "method": f"{summary['select']} + {summary['classifier']}",
        "genes": len(classifier.model.chosen),
        "error": float(summary["error"]),
    }


CLASSIFIER = Kind("classifier", TrainedClassifier.to_parts, TrainedClassifier.from_parts, _describe)


class ClassifyRequest(IdMapping, SavingRequest):
    """Train a classifier, and estimate its error on samples that it has not seen.

    Preparation, gene selection, reduction and tuning are done again inside every fold. The table
    holds each sample's call from when it was held out, or with a test set, the calls for that.
    With an id map, the chosen genes get their symbols.
    """

    saves = CLASSIFIER
    extra_tables: ClassVar = {
        "chosen": "The classifier's genes, and how often the folds chose each gene.",
    }

    matrix: Source = source(MATRIX_HELP)
    labels: Source = source(LABELS_HELP)
    select: str = option(DEFAULT_SELECTOR, "How to select genes.")
    genes: int | None = option(
        None, "How many genes. By default 50, or the selector's own number.", at_least=1
    )
    reduce: str | None = option(None, "Reduce the chosen genes first.")
    classifier: str = option(DEFAULT_CLASSIFIER, "How to classify.")
    estimate: str = option(DEFAULT_ESTIMATE, "How to estimate the error from the training samples.")
    test: Source | None = source("A matrix of samples to call, and to score.", optional=True)
    test_labels: Source | None = source("Their classes, if not in the labels.", optional=True)
    split: str | None = option(None, "A column of the labels that says train or test.")
    sizes: tuple[int, ...] = option(
        (), "Also give the error with these numbers of genes. A report has 1 to 256.", at_least=1
    )
    bias: bool = option(False, "Also give the apparent and internal errors, to show their bias.")
    permutations: int = option(
        0, "Test the error against this many shuffles of the labels.", at_least=0, at_most=10_000
    )
    seed: int = option(0, "The seed of folds and shuffles.", at_least=0)
    report: str | None = attachment("An HTML report.", "html")
    select_options: Mapping[str, Any] = method_options(SELECTORS, chosen_by="select")
    reduce_options: Mapping[str, Any] = method_options(REDUCTIONS, chosen_by="reduce")
    classifier_options: Mapping[str, Any] = method_options(CLASSIFIERS, chosen_by="classifier")
    estimate_options: Mapping[str, Any] = method_options(ESTIMATES, chosen_by="estimate")
    columns: LabelColumns = group(LabelColumns)
    preparation: Preparation = group(Preparation)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.test is not None and self.split:
            raise InputError("Give a test matrix or a split column, not both.")
        if self.test is None and self.test_labels is not None:
            raise InputError("`test_labels` needs a test matrix.")

    def run(self, context: Context) -> Result:
        (training, test, split), id_map = self._read(), self.read_map()
        symbols = None if id_map is None else gene_symbols(training.matrix.index, id_map)[0]
        result = classify_matrix(
            training.matrix,
            training.labels,
            Recipe(**{field.name: getattr(self, field.name) for field in fields(Recipe)}),
            groups=training.groups,
            estimate=self.estimate,
            estimate_options=self.estimate_options,
            sizes=self.sizes or (_REPORT_SIZES if self.report else ()),
            bias=self.bias,
            permutations=self.permutations,
            seed=self.seed,
            runtime=context.runtime,
        )
        if symbols is not None:
            result.genes.insert(1, "symbol", symbols[result.genes["gene"]].to_numpy())
        if test:
            related = self._related(training, test).to_numpy()
            result = assess_on_test_set(result, test.matrix, test.labels, related)
        summary = result.summary
        summary["read"] = self.reads() | ({"split": split} if split else {})
        summary["notes"] = [check_note(training, self.preparation), *summary["notes"]]
        files = {}
        if self.report:
            from ppi.reports.expression import classification_report

            files["report"] = classification_report(
                training.matrix, training.labels, self.preparation, result
            )
        summary["notes"].append(describe_error(summary))
        if self.save:
            summary["provenance"] = provenance(self)
        product = Product(CLASSIFIER, replace(result.classifier, summary=summary))
        return Result(result.predictions, summary, {"chosen": result.genes}, files, product)

    def _read(self) -> tuple[Labelled, Labelled | None, dict[str, Any] | None]:
        """The training samples, any test samples, and the account of a split."""
        read = read_labelled(self.matrix, self.labels, self.columns, split_column=self.split)
        if self.split:
            return read.train_and_test()
        if self.test is None:
            return read, None, None
        test = read_labelled(self.test, self.test_labels, self.columns, genes=read.matrix.index)
        return read, test if self.test_labels is not None else test.labelled_by(read), None

    def _related(self, training: Labelled, test: Labelled) -> pd.Series:
        """The test samples that are training samples by their id, or share a patient with one."""
        trained_on = training.labels.reindex(training.matrix.columns).dropna().index
        samples = test.matrix.columns
        related = test.groups.reindex(samples).isin(training.groups[trained_on].dropna())
        return related | (samples.isin(trained_on) & (self.test_labels is None))


class ApplyClassifierRequest(Request[Result]):
    """Call new samples with a saved classifier, and give each class's probability.

    The values must be on the training scale. A sample unlike all training samples gets no call.
    """

    classifier: str | TrainedClassifier = stored(CLASSIFIER, "A saved classifier's name.")
    matrix: Source = source(MATRIX_HELP)
    labels: Source | None = source("The samples' classes, to count errors by.", optional=True)
    max_absent: float = option(
        0.0, "The share of the classifier's genes that the matrix may lack.", at_least=0, below=1
    )
    call_unlike: bool = option(False, "Also call samples that are far from every training sample.")
    columns: LabelColumns = group(LabelColumns)

    def is_quick(self) -> bool:
        return True

    def estimated_bytes(self, context: Context) -> int:
        """Each new sample is laid out over the classifier's genes, and meets its samples."""
        classifier, read = self._read(context)
        cells = len(classifier.genes) + len(classifier.steady_genes) + len(classifier.fingerprints)
        return _BYTES_A_CELL * cells * read.matrix.shape[1]

    def _read(self, context: Context) -> tuple[TrainedClassifier, Labelled]:
        classifier = context.load(CLASSIFIER, self.classifier)
        how: dict[str, Any] = {"genes": classifier.genes, "independent": False}
        return classifier, read_labelled(self.matrix, self.labels, self.columns, **how)

    def run(self, context: Context) -> Result:
        classifier, read = self._read(context)
        table, summary = call_and_score(
            classifier, read.matrix, read.labels, False, self.max_absent, self.call_unlike
        )
        if "error" in summary:
            summary["notes"].append(describe_error(summary))
        return Result(table, summary)
