"""The interactions among chosen genes, with their co-expression."""

from typing import Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError, LimitError
from ppi.core.ids import without_repeat_mark
from ppi.core.runtime import Runtime
from ppi.domains.model.model import Model
from ppi.domains.queries.interfaces import interfaces_of
from ppi.enrichment.id_map import translate
from ppi.enrichment.universe import no_match
from ppi.expression.arrays import account_of
from ppi.expression.clustering.correlation import pearson
from ppi.expression.preparation import prepare_matrix
from ppi.formats.enrichment.gene_lists import read_gene_lists
from ppi.operations.framework import Context, Result, Source
from ppi.operations.framework.fields import option, source
from ppi.operations.requests.domains.model_kind import OnModel
from ppi.operations.requests.genes.clustering import listed_rows
from ppi.operations.requests.genes.matrix import LABELS_HELP, MATRIX_HELP
from ppi.operations.requests.joins.selection import SelectingFirst

MOST_PROTEINS = 3000  # 4.5 million pairs
_ROWS_AT_ONCE = 200


class LinkGenesRequest(OnModel[Result], SelectingFirst):
    """List the known and predicted interactions among selected genes, with their co-expression.

    Give labels, to select the genes here, or a gene list. Known pairs come first.
    """

    optional_arguments = ("labels",)

    matrix: Source = source(MATRIX_HELP)
    labels: Source | None = source(LABELS_HELP, optional=True)
    gene_list: Source | None = source("The genes to link, under the matrix's ids.", optional=True)
    top: int = option(1000, "How many pairs to list.", at_least=1)
    min_probability: float = option(
        0.0, "List no predicted pair under this.", at_least=0, at_most=1
    )

    def run(self, context: Context) -> Result:
        runtime, model = context.runtime, self.load_model(context)
        summary: dict[str, Any] = {"method": model.method, "predicts": model.predicts}
        if self.labels is None and self.gene_list is None:
            raise InputError("Give labels, by which to select genes, or a `gene_list`.")
        study = self.read_study(self.matrix, self.labels)
        if self.gene_list is None:
            selection = self.selected(study, runtime)
            genes, summary["selection"] = selection.table["gene"].tolist(), selection.summary
        else:
            genes = listed_rows(read_gene_lists(self.gene_list), study.matrix.index)
        proteins, summary["genes"] = _proteins_of(genes, model, self.read_map())
        links, summary["pairs"] = _links_among(
            proteins, model, self.min_probability, self.top, runtime
        )
        # A level that is left in the samples would make all genes correlate.
        prepared, _ = prepare_matrix(study.matrix, self.preparation, levelling="all")
        table = _with_coexpression(links, prepared, study.labels)
        return Result(table, summary | {"notes": model.caveats})


def _proteins_of(
    genes: list[str], model: Model, id_map: pd.DataFrame | None
) -> tuple[pd.Series, dict[str, Any]]:
    """By gene, its protein's position in the model; and the account of the genes that have none.

    Of several genes or probes with one protein, the first stands for it.
    """
    names, labels = model.annotation.proteins, {gene: without_repeat_mark(gene) for gene in genes}
    if id_map is not None:
        labels = translate(genes, id_map, model.matcher, "the model")[0].found
    matched = [model.matcher.match(labels[gene]) if gene in labels else None for gene in genes]
    proteins = pd.Series(names.get_indexer(matched), genes)
    if (unknown := proteins.to_numpy() < 0).all():
        raise InputError(no_match(genes, "the genes", "the model's proteins", ", ".join(names[:3])))
    reasons = {
        "matches no single protein of the model": unknown,
        "names a protein that is already listed": proteins.duplicated().to_numpy(),
    }
    return proteins[~unknown].drop_duplicates(), account_of(proteins.index, reasons)


def _links_among(
    proteins: pd.Series, model: Model, min_probability: float, top: int, runtime: Runtime
) -> tuple[pd.DataFrame, dict[str, int]]:
    """The known and the likeliest pairs among `_proteins_of`'s rows, and how many there were."""
    if len(proteins) > MOST_PROTEINS:
        raise LimitError(
            f"At most {MOST_PROTEINS:,} genes can be linked, not {len(proteins):,}. Ask for fewer."
        )
    network, ends = model.network, np.array(np.triu_indices(len(proteins), 1))
    positions = proteins.to_numpy()
    covered = np.flatnonzero(model.predictor.covers[positions])
    square, ids = np.full((len(positions), len(positions)), np.nan), positions[ends]
    for done in range(0, len(covered), _ROWS_AT_ONCE):
        runtime.step("predicting pairs", done, len(covered))
        rows, columns = covered[done : done + _ROWS_AT_ONCE], covered[done:]
        tile = model.predictor.tile(positions[rows], positions[columns])
        square[np.ix_(rows, columns)] = tile
    probability = np.where(network.share_a_screen(*ids), square[tuple(ends)], np.nan)
    known = network.interacts(*ids)
    passing = np.flatnonzero(known | ((probability > 0) & (probability >= min_probability)))
    rows = passing[np.lexsort((-probability[passing], ~known[passing]))][:top]
    first, second = ids[:, rows]
    genes, names = proteins.index.to_numpy(), model.annotation.proteins.to_numpy()
    pairs = np.vstack([genes[ends[:, rows]], names[ids[:, rows]]]).T
    table = pd.DataFrame(pairs, columns=["gene_a", "gene_b", "protein_a", "protein_b"], dtype="str")
    table = table.assign(probability=probability[rows], known=known[rows])
    if model.contacts is not None:
        sites = interfaces_of(model, first, second, runtime)
        domains = ["domain_a", "domain_b", "domain_name_a", "domain_name_b"]
        table = table.join(sites[["direct", *domains, "confidence", "interface"]])
    counts = {"all": len(known), "unknown": int(np.isnan(probability).sum())}
    return table, counts | {"passing": len(passing), "listed": len(rows)}


def _with_coexpression(
    links: pd.DataFrame, matrix: pd.DataFrame, labels: pd.Series
) -> pd.DataFrame:
    """Genes chosen for a class difference correlate through it, so it is also taken out."""
    ends, genes = pd.factorize(pd.concat([links["gene_a"], links["gene_b"]]))
    views = {"correlation": matrix.reindex(genes).T}
    if len(labels):
        values = views["correlation"].reindex(labels.index)
        views["correlation_within_classes"] = values - values.groupby(labels).transform("mean")
    for name, view in views.items():
        links[name] = pearson(view.T.to_numpy(), view.T.to_numpy())[tuple(ends.reshape(2, -1))]
    return links
