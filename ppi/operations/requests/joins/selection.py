"""The gene sets that differ between the classes of a matrix."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import pandas as pd

from ppi.enrichment.analysis import GeneLists
from ppi.enrichment.set_tests import standardized_residuals, t_to_z
from ppi.expression.selection.contrasts import GeneContrasts, contrast_genes
from ppi.expression.selection.select import Selection
from ppi.expression.selection.table import DEFAULT_SELECTOR
from ppi.formats.source import Source
from ppi.operations.framework.context import Context
from ppi.operations.framework.fields import source
from ppi.operations.framework.result import Result
from ppi.operations.requests.genes.enrichment import AS_INDEPENDENT, Enriching
from ppi.operations.requests.genes.expression import LABELS_HELP, MATRIX_HELP
from ppi.operations.requests.genes.gene_sets import GeneSetChoice
from ppi.operations.requests.joins.selecting import Selecting


@dataclass(frozen=True)
class EnrichSelectionRequest(Enriching, Selecting, GeneSetChoice):
    """Find the gene sets that differ between the classes of an expression matrix.

    The test is CAMERA, which allows for co-expression. With `genes` or another `method` it is
    Fisher's, of the selected genes against those measured. The table is that of `enrich`.
    """

    extra_tables: ClassVar[Mapping[str, str]] = {"selected": "The genes that were selected."}

    matrix: Source = source(MATRIX_HELP)
    labels: Source = source(LABELS_HELP)

    def run(self, context: Context) -> Result:
        runtime, test = context.runtime, self.enrichment.test
        chooses_genes = self.genes is not None or self.method != DEFAULT_SELECTOR
        by_camera = test == "camera" or (test is None and not chooses_genes)
        if not by_camera:
            self.require_lists()
        library, about = self.load_library(context)
        study = self.read_study(self.matrix, self.labels, runtime)
        selection, reads = self.selected(study, runtime, by_camera), dict(study.summary)
        summary: dict[str, Any] = {"selection": selection.summary, "library": about, "read": reads}
        if by_camera:
            compared = contrast_genes(
                study.matrix,
                study.labels,
                groups=study.groups,
                covariates=study.covariates,
                contrast=self.design.contrast,
                preparation=self.preparation,
            )
            lists = _for_camera(compared, selection)
            summary["notes"] = [_meaning_of_up(compared)]
        else:
            lists = GeneLists(selection.table[["gene"]], selection.measured.tolist())
            summary["notes"] = [f"{AS_INDEPENDENT} `test='camera'` allows for that."]
        found = self.enriched(lists, library, self.read_map(reads, runtime), summary, runtime)
        return replace(found, tables={"selected": selection.table})


def _for_camera(compared: GeneContrasts, selection: Selection) -> GeneLists:
    """A list of all genes for each contrast."""
    selected = compared.genes.isin(selection.table["gene"])
    genes = pd.DataFrame({"gene": compared.genes, "selected": selected})
    lists = [
        genes.assign(score=t_to_z(each.t, each.df), list=each.name) for each in compared.contrasts
    ]
    table = pd.concat(lists) if len(lists) > 1 else lists[0].drop(columns="list")
    return GeneLists(table, residuals=standardized_residuals(compared.residuals.T))


def _meaning_of_up(compared: GeneContrasts) -> str:
    if len(compared.contrasts) > 1:
        return "Each class is set against the rest, and 'up' means higher in that class."
    name = compared.contrasts[0].name
    if len(classes := name.split(" minus ")) == 2:
        return "'Up' means higher in {} than in {}.".format(*classes)
    return f"'Up' means that {name} is above 0."
