"""The interactions among chosen genes, with their co-expression."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ppi.core.account import Account
from ppi.core.errors import InputError, LimitError
from ppi.core.ids import IdMatcher, without_repeat_mark
from ppi.core.options import option
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Ints
from ppi.domains.model.model import Model
from ppi.domains.queries.interfaces import interfaces_of
from ppi.domains.queries.sites import direct_of
from ppi.enrichment.id_map import translate
from ppi.expression.clustering.correlation import pearson
from ppi.expression.preparation import prepare_matrix
from ppi.formats.enrichment.gene_lists import read_gene_lists
from ppi.formats.expression.matrix import read_matrix
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.operations.framework.context import Context
from ppi.operations.framework.fields import source, stored
from ppi.operations.framework.result import Result
from ppi.operations.requests.domains.model_kind import MODEL
from ppi.operations.requests.genes.expression import LABELS_HELP, MATRIX_HELP
from ppi.operations.requests.genes.gene_sets import IdMapping
from ppi.operations.requests.joins.selecting import Selecting

MOST_PROTEINS = 3000  # 4.5 million pairs


@dataclass(frozen=True)
class LinkGenesRequest(Selecting, IdMapping):
    """List the known and predicted interactions among selected genes, with their co-expression.

    Give labels, to select the genes here, or a gene list. Known pairs come first.
    """

    optional_arguments: ClassVar[tuple[str, ...]] = ("labels",)

    model: str | Model = stored(MODEL, "A saved model's name.")
    matrix: Source = source(MATRIX_HELP)
    labels: Source | None = source(LABELS_HELP, optional=True)
    gene_list: Source | None = source("The genes to link, under the matrix's ids.", optional=True)
    top: int = option(1000, "How many pairs to list.", at_least=1)
    min_probability: float = option(
        0.0, "List no predicted pair under this.", at_least=0, at_most=1
    )

    def run(self, context: Context) -> Result:
        runtime, model = context.runtime, context.load(MODEL, self.model)
        summary: dict[str, Any] = {
            "method": model.method,
            "predicts": model.predicts,
            "notes": list(model.caveats),
        }
        if self.labels is None and self.gene_list is None:
            raise InputError("Give labels, by which to select genes, or a gene_list.")
        if self.labels is None:
            read = read_matrix(self.matrix, runtime=runtime)
            matrix, labels, reads = read.table, None, {"matrix": read.summary()}
        else:
            study = self.read_study(self.matrix, self.labels, runtime)
            matrix, labels, reads = study.matrix, study.labels, dict(study.summary)
        if self.gene_list is None:
            selection = self.selected(study, runtime)
            genes, summary["selection"] = selection.table["gene"].tolist(), selection.summary
        else:
            read = read_gene_lists(self.gene_list, runtime=runtime)
            genes, reads["gene_list"] = _measured(read, matrix), read.summary()
        proteins, summary["genes"] = _proteins_of(genes, model, self.read_map(reads, runtime))
        links, summary["pairs"] = _links_among(
            proteins, model, self.min_probability, self.top, runtime
        )
        # A level that is left in the samples would make all genes correlate.
        prepared, _ = prepare_matrix(matrix, self.preparation, levelling="all")
        return Result(_with_coexpression(links, prepared, labels), summary | {"read": reads})


def _measured(listed: Read, matrix: pd.DataFrame) -> list[str]:
    """The matrix's rows that a list names. The others go into the list's account."""
    ids = listed.table["gene"].tolist()
    matches = IdMatcher(matrix.index.tolist()).match_all(ids)
    if not matches.found:
        raise InputError(
            f"0 of its {len(ids):,} ids, such as {', '.join(ids[:3])}, match those of the matrix, "
            f"such as {', '.join(matrix.index[:3])}.",
            listed.name,
        )
    absent = [given for given in ids if given not in matches.found]
    listed.account.leave_out("not in the matrix", len(absent), absent)
    listed.account.taken -= len(absent)
    return list(matches.found.values())


def _proteins_of(
    genes: list[str], model: Model, id_map: pd.DataFrame | None
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The columns gene and protein (a position in the model), and the account of the rest.

    Of several genes or probes with one protein, the first stands for it.
    """
    names = model.annotation.proteins
    matcher = model.matcher
    labels = {gene: without_repeat_mark(gene) for gene in genes}
    if id_map is not None:
        labels = translate(genes, id_map, matcher, "the model").matches.found
    matched = [matcher.match(labels[gene]) if gene in labels else None for gene in genes]
    table = pd.DataFrame({"gene": genes, "protein": names.get_indexer(matched)})
    if (table["protein"] < 0).all():
        raise InputError(
            f"0 of the {len(genes):,} genes, such as {', '.join(genes[:3])}, match the model's "
            f"proteins, such as {', '.join(names[:3])}. If the two kinds differ, give an id map."
        )
    account = Account()
    for reason, unusable in (
        ("matches no single protein of the model", lambda protein: protein < 0),
        ("names a protein that is already listed", pd.Series.duplicated),
    ):
        lost = unusable(table["protein"])
        account.leave_out(reason, lost.sum(), table["gene"][lost])
        table = table[~lost]
    account.taken = len(table)
    return table, account.as_dict()


def _links_among(
    proteins: pd.DataFrame, model: Model, min_probability: float, top: int, runtime: Runtime
) -> tuple[pd.DataFrame, dict[str, int]]:
    """The known and the likeliest pairs among `_proteins_of`'s rows, and how many there were."""
    if len(proteins) > MOST_PROTEINS:
        raise LimitError(
            f"At most {MOST_PROTEINS:,} genes can be linked, not {len(proteins):,}. Ask for fewer."
        )
    ids = proteins["protein"].to_numpy()
    first, second = np.triu_indices(len(ids), 1)
    probability = np.full((len(ids), len(ids)), np.nan)
    for row in np.flatnonzero(model.predictor.covers[ids]):
        runtime.step("predicting pairs", int(row), len(ids))
        probability[row] = model.predictor.against_all(model.query(ids[row]))[ids]
    probability, known = probability[first, second], _known(model, ids)[first, second]
    probability[~model.network.share_a_screen(ids[first], ids[second])] = np.nan
    passing = np.flatnonzero(known | ((probability > 0) & (probability >= min_probability)))
    rows = passing[np.lexsort((-probability[passing], ~known[passing]))][:top]
    genes, names = proteins["gene"].array, model.annotation.proteins[ids]
    table = pd.DataFrame(
        {
            "gene_a": genes[first[rows]],
            "gene_b": genes[second[rows]],
            "protein_a": names[first[rows]],
            "protein_b": names[second[rows]],
            "probability": probability[rows],
            "known": known[rows],
        }
    )
    if model.contacts is not None:
        table = table.join(_interfaces(model, ids[first[rows]], ids[second[rows]], runtime))
    counts = {"all": len(first), "unknown": int(np.isnan(probability).sum())}
    return table, counts | {"passing": len(passing), "listed": len(rows)}


def _interfaces(model: Model, first: Ints, second: Ints, runtime: Runtime) -> pd.DataFrame:
    table = interfaces_of(model, first, second, direct_of(model, first, second), runtime)
    domains = ["domain_a", "domain_b", "domain_name_a", "domain_name_b"]
    return table[["direct", *domains, "confidence", "interface"]]


def _with_coexpression(
    links: pd.DataFrame, matrix: pd.DataFrame, labels: pd.Series | None
) -> pd.DataFrame:
    """Genes chosen for a class difference correlate through it, so it is also taken out."""
    ends, genes = pd.factorize(pd.concat([links["gene_a"], links["gene_b"]]))
    values = matrix.reindex(genes)
    views = {"correlation": values}
    if labels is not None:
        by_sample = values.T.reindex(labels.index)
        views["correlation_within_classes"] = (
            by_sample - by_sample.groupby(labels).transform("mean")
        ).T
    first, second = ends.reshape(2, -1)
    return links.assign(
        **{
            name: pearson(view.to_numpy(), view.to_numpy())[first, second]
            for name, view in views.items()
        }
    )


def _known(model: Model, ids: np.ndarray) -> np.ndarray:
    """Which two of these proteins were seen to interact."""
    listed = model.network.listed
    place = np.full(len(model.annotation.proteins), -1)
    place[ids] = np.arange(len(ids))
    first, second = place[listed.first], place[listed.second]
    inside = listed.positive & (first >= 0) & (second >= 0)
    known = np.zeros((len(ids), len(ids)), dtype=bool)
    known[first[inside], second[inside]] = True
    return known | known.T
