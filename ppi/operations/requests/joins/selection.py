"""Selecting genes for a join, and the gene sets that differ between the classes of a matrix."""

from dataclasses import replace
from typing import ClassVar

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.enrichment.analysis import GeneLists
from ppi.enrichment.library import Library
from ppi.enrichment.set_tests import standardized_residuals, t_to_z
from ppi.expression.selection.comparison import contrast_statistics
from ppi.expression.selection.select import Selection
from ppi.expression.selection.table import DEFAULT_SELECTOR
from ppi.formats.expression.labels import Labelled
from ppi.operations.framework import Context, Source
from ppi.operations.framework.fields import option, source
from ppi.operations.requests.genes.enrichment import AS_INDEPENDENT, Enriching, ToTest
from ppi.operations.requests.genes.expression import Selecting
from ppi.operations.requests.genes.gene_sets import GeneSetChoice
from ppi.operations.requests.genes.matrix import LABELS_HELP, MATRIX_HELP

_UNTESTED_GENES = 100


class SelectingFirst(Selecting, kw_only=True):
    """What every join that starts by selecting genes has."""

    method: str = option(DEFAULT_SELECTOR, "How to select genes.")
    genes: int | None = option(
        None,
        "How many genes to select. By default those within gene_q or, for a method without q "
        f"values, its own choice, up to {_UNTESTED_GENES}.",
        at_least=1,
    )
    gene_q: float = option(0.05, "Select genes with a q value up to this.", above=0, at_most=1)
    seed: int = option(0, "Seed of the methods that draw at random.", at_least=0)

    def selected(self, study: Labelled, runtime: Runtime, may_be_empty: bool = False) -> Selection:
        if len(self.design.contrast) > 1:
            raise InputError("A join takes one `contrast` at a time.")
        found = self.select(study, self.method, self.genes, seed=self.seed, runtime=runtime)
        table = found.table
        if self.genes is None and "q_value" in table:
            table = table[table["q_value"] <= self.gene_q].reset_index(drop=True)
        elif self.genes is None:
            table = table.head(_UNTESTED_GENES)
        if table.empty and not may_be_empty:
            raise InputError(
                f"No gene has a q value up to {self.gene_q:g}; the smallest is "
                f"{found.table['q_value'].min():.2g}. Raise `gene_q`, or give `genes`."
            )
        return replace(found, table=table, summary=found.summary | {"selected": len(table)})


class EnrichSelectionRequest(Enriching, SelectingFirst, GeneSetChoice):
    """Find the gene sets that differ between the classes of an expression matrix.

    The test is CAMERA, which allows for co-expression. With `genes` or another `method` it is
    Fisher's, of the selected genes against those measured. The table is that of `enrich`.
    """

    extra_tables: ClassVar = {"selected": "The genes that were selected."}

    matrix: Source = source(MATRIX_HELP)
    labels: Source = source(LABELS_HELP)

    def to_test(self, context: Context, library: Library, id_map: pd.DataFrame | None) -> ToTest:
        test = self.enrichment.test
        chooses_genes = self.genes is not None or self.method != DEFAULT_SELECTOR
        by_camera = test == "camera" or (test is None and not chooses_genes)
        study = self.read_study(self.matrix, self.labels)
        selection = self.selected(study, context.runtime, may_be_empty=by_camera)
        if by_camera:
            lists, note = _for_camera(selection)
        else:
            lists = GeneLists(selection.table[["gene"]], selection.measured.tolist())
            note = f"{AS_INDEPENDENT} `test='camera'` allows for that."
        summary = {"selection": selection.summary, "notes": [note]}
        return ToTest(lists, summary, {"selected": selection.table})


def _for_camera(selection: Selection) -> tuple[GeneLists, str]:
    """A list of all genes for each contrast, and a note on what "up" means."""
    statistics, residuals = contrast_statistics(selection.comparison)
    selected = selection.measured.isin(selection.table["gene"])
    genes = pd.DataFrame({"gene": selection.measured, "selected": selected})
    table = pd.concat(genes.assign(score=t_to_z(*t), list=name) for name, t in statistics.items())
    note = "Each class is set against the rest, and 'up' means higher in that class."
    if len(statistics) == 1:
        table, [name] = table.drop(columns="list"), statistics
        note = f"'Up' means that {name} is above 0."
        if len(classes := name.split(" minus ")) == 2:
            note = "'Up' means higher in {} than in {}.".format(*classes)
    return GeneLists(table, residuals=standardized_residuals(residuals.T)), note
