"""Predictions for given protein pairs, and for all of them."""

import numpy as np
from pandas import DataFrame

from ppi.core.account import EXAMPLES_KEPT
from ppi.domains.arrays import Mask
from ppi.domains.model.model import Model
from ppi.domains.model.pairs import identify_proteins
from ppi.formats.interactions import read_pairs
from ppi.formats.result import Read
from ppi.formats.unmatched import nothing_matches
from ppi.operations.framework import Context, Result, Source
from ppi.operations.framework.fields import option, source
from ppi.operations.requests.domains import further_proteins
from ppi.operations.requests.domains.model_kind import OnModel

# Measured on pairs of the hubs of a human database, which cost the most.
_BYTES_PER_PAIR = 2000


class PredictRequest(OnModel[Result]):
    """Predict protein pairs, in the input's order.

    Where the model cannot tell, the probability is empty and `reason` says why. It also says where
    an isoform was answered for by its parent.
    """

    pairs: Source = source("Protein pairs, by id or by a name that the model knows.")
    domains: Source | None = source(further_proteins.DOMAINS_HELP, optional=True)
    embeddings: Source | None = source(further_proteins.EMBEDDINGS_HELP, optional=True)
    proteins: Source | None = source(further_proteins.PROTEINS_HELP, optional=True)

    def is_quick(self) -> bool:
        return not further_proteins.are_given(self)

    def estimated_bytes(self, context: Context) -> int:
        return _BYTES_PER_PAIR * len(read_pairs(self.pairs).table)

    def run(self, context: Context) -> Result:
        model = self.load_model(context)
        model, reads, notes = further_proteins.added_to(model, self)
        pairs = read_pairs(self.pairs)
        table = model.predict(pairs.table)
        if table["probability"].isna().all():
            first = table["reason"].iloc[0]
            finding = (
                f"The model can answer for none of its {len(table):,} pairs (the first: {first})."
            )
            raise nothing_matches(pairs, ["protein_a", "protein_b"], model.matcher.match, finding)
        unknown = int(table["probability"].isna().sum())
        return _result(table, model, {"pairs": pairs} | reads, notes, unknown=unknown)


class ScreenRequest(OnModel[Result]):
    """Score every protein against every other, and keep the likeliest pairs."""

    top: int = option(10_000, "How many pairs to keep.", at_least=1, at_most=10_000_000)
    min_probability: float = option(0.0, "Keep none under this.", at_least=0, at_most=1)
    new_only: bool = option(False, "Leave out the interactions that are already known.")
    among: Source | None = source(
        "A list of proteins. Keep the pairs within it, or those between it and `against`.",
        optional=True,
    )
    against: Source | None = source(
        "A list of proteins. Keep the pairs whose protein_b is in it.", optional=True
    )
    domains: Source | None = source(further_proteins.DOMAINS_HELP, optional=True)
    embeddings: Source | None = source(further_proteins.EMBEDDINGS_HELP, optional=True)
    proteins: Source | None = source(further_proteins.PROTEINS_HELP, optional=True)

    def run(self, context: Context) -> Result:
        from ppi.domains.queries.screen import Wanted, screen
        from ppi.formats.enrichment.gene_lists import read_gene_lists

        runtime, model = context.runtime, self.load_model(context)
        model, reads, notes = further_proteins.added_to(model, self)
        sets = {}
        for role, given in [("among", self.among), ("against", self.against)]:
            if given is not None:
                reads[role] = read_gene_lists(given, role=role)
                sets[role] = _proteins_in(reads[role], role, model, notes)
        among = sets.get("among", model.predictor.covers)
        limits = self.top, self.min_probability, self.new_only
        found = screen(model, Wanted(among, sets.get("against", among), *limits), runtime)
        return _result(found, model, reads, notes)


def _result(
    table: DataFrame, model: Model, reads: dict[str, Read], notes: list[str], **more: int
) -> Result:
    about = {"method": model.method, "predicts": model.predicts, "pairs": len(table), **more}
    read = {"read": {role: read.summary() for role, read in reads.items()}} if reads else {}
    return Result(table, about | read | {"notes": [*model.caveats, *notes]})


def _proteins_in(read: Read, role: str, model: Model, notes: list[str]) -> Mask:
    """Those that the model can answer for. The notes tell of the others."""
    typed, covers = read.table["gene"].drop_duplicates(), model.predictor.covers
    ids, replaced = identify_proteins(model.matcher, covers, typed)
    if (ids < 0).all():
        finding = (
            f"The model can answer for none of the proteins of `{role}`. If they are new to it, "
            "give their domains or embeddings."
        )
        raise nothing_matches(read, ["gene"], model.matcher.match, finding)
    for chosen, fate in [
        (ids < 0, "were left out, being unknown, ambiguous or without domains"),
        (replaced, "were answered for by a parent or by their gene's main entry"),
    ]:
        if chosen.any():
            examples = ", ".join(typed[chosen][:EXAMPLES_KEPT])
            notes.append(f"Of `{role}`, {chosen.sum():,} of {len(typed):,} {fate}: {examples}.")
    return np.bincount(ids[ids >= 0], minlength=len(covers)) > 0
