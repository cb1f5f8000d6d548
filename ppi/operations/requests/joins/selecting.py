"""The fields by which a join selects genes from a labelled matrix."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ppi.core.errors import InputError
from ppi.core.options import option
from ppi.core.runtime import Runtime
from ppi.expression.options import Preparation
from ppi.expression.selection.select import Selection, select_genes
from ppi.expression.selection.table import DEFAULT_SELECTOR, SELECTORS
from ppi.formats.expression.labels import Labelled, read_labelled
from ppi.formats.expression.options import DesignOptions, LabelColumns
from ppi.formats.source import Source
from ppi.operations.framework.fields import group, method_options
from ppi.operations.framework.request import Request
from ppi.operations.framework.result import Result

_UNTESTED_GENES = 100


@dataclass(frozen=True, kw_only=True)
class Selecting(Request[Result]):
    """What every request that starts by selecting genes has."""

    method: str = option(DEFAULT_SELECTOR, "How to select genes.")
    options: Mapping[str, Any] = method_options(SELECTORS, chosen_by="method")
    genes: int | None = option(
        None,
        "How many genes to select. By default those within gene_q or, for a method without q "
        f"values, its own choice, up to {_UNTESTED_GENES}.",
        at_least=1,
    )
    gene_q: float = option(0.05, "Select genes with a q value up to this.", above=0, at_most=1)
    seed: int = option(0, "Seed of the methods that draw at random.", at_least=0)
    columns: LabelColumns = group(LabelColumns)
    design: DesignOptions = group(DesignOptions)
    preparation: Preparation = group(Preparation)

    def read_study(self, matrix: Source, labels: Source, runtime: Runtime) -> Labelled:
        covariates = self.design.covariate
        return read_labelled(matrix, labels, self.columns, covariates=covariates, runtime=runtime)

    def selected(self, study: Labelled, runtime: Runtime, may_be_empty: bool = False) -> Selection:
        found = select_genes(
            study.matrix,
            study.labels,
            self.method,
            self.genes,
            self.options,
            self.preparation,
            study.groups,
            self.seed,
            runtime,
            covariates=study.covariates,
            contrast=self.design.contrast,
        )
        table = found.table
        if self.genes is None:
            tested = "q_value" in table
            table = (
                table[table["q_value"] <= self.gene_q] if tested else table.head(_UNTESTED_GENES)
            )
        if table.empty and not may_be_empty:
            raise InputError(
                f"No gene has a q value up to {self.gene_q:g}; the smallest is "
                f"{found.table['q_value'].min():.2g}. Raise `gene_q`, or give `genes`."
            )
        return replace(
            found,
            table=table.reset_index(drop=True),
            summary=found.summary | {"selected": len(table)},
        )
