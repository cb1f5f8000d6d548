"""Predictions for given protein pairs, and for all of them."""

import numpy as np
from pandas import DataFrame

from ppi.core.account import EXAMPLES_KEPT
from ppi.core.ids import IdMatcher
from ppi.domains.arrays import Mask
from ppi.domains.model.model import Model
from ppi.domains.model.pairs import identify_proteins
from ppi.formats import Read, ReadOptions
from ppi.formats.interactions import read_pairs
from ppi.formats.unmatched import nothing_matches, require_an_answer
from ppi.operations.framework import Context, Result, Source
from ppi.operations.framework.fields import option, source
from ppi.operations.requests.domains.model_kind import OnModel

# Measured on pairs of the hubs of a human database, which cost the most.
_BYTES_PER_PAIR = 2000
_DOMAINS_HELP = "The domains of further proteins, which the model does not have."
_EMBEDDINGS_HELP = "Further proteins' embeddings, of the same kind as the model's."
_PROTEINS_HELP = "Further proteins' names and aliases."


class PredictRequest(OnModel[Result]):
    """Predict protein pairs, in the input's order.

    Where the model cannot tell, the probability is empty and `reason` says why. It also says where
    an isoform was answered for by its parent.
    """

    pairs: Source = source("Protein pairs, by id or by a name that the model knows.")
    domains: Source | None = source(_DOMAINS_HELP, optional=True)
    embeddings: Source | None = source(_EMBEDDINGS_HELP, optional=True)
    proteins: Source | None = source(_PROTEINS_HELP, optional=True)

    def is_quick(self) -> bool:
        return self.sources().keys() == {"pairs"}

    def estimated_bytes(self, context: Context) -> int:
        return _BYTES_PER_PAIR * len(read_pairs(self.pairs).table)

    def run(self, context: Context) -> Result:
        model, notes = _with_further_proteins(self.load_model(context), self)
        table = model.predict((pairs := read_pairs(self.pairs)).table)
        require_an_answer(pairs, table, "probability", model.matcher.match)
        return _result(table, model, notes, unknown=int(table["probability"].isna().sum()))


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
    domains: Source | None = source(_DOMAINS_HELP, optional=True)
    embeddings: Source | None = source(_EMBEDDINGS_HELP, optional=True)
    proteins: Source | None = source(_PROTEINS_HELP, optional=True)

    def run(self, context: Context) -> Result:
        from ppi.domains.queries.screen import Wanted, screen
        from ppi.formats.enrichment.gene_lists import read_gene_lists

        model, notes = _with_further_proteins(self.load_model(context), self)
        sets = {
            role: _proteins_in(read_gene_lists(given, role=role), role, model, notes)
            for role, given in self.sources().items()
            if role in ("among", "against")
        }
        among = sets.get("among", model.predictor.covers)
        limits = self.top, self.min_probability, self.new_only
        found = screen(model, Wanted(among, sets.get("against", among), *limits), context.runtime)
        return _result(found, model, notes)


def _with_further_proteins(
    model: Model, request: PredictRequest | ScreenRequest
) -> tuple[Model, list[str]]:
    """The model with those that the request adds, and notes."""
    if request.sources().keys().isdisjoint(["domains", "embeddings", "proteins"]):
        return model, []
    from ppi.domains.queries.further import with_further_proteins
    from ppi.formats.domains import database_of, read_domains
    from ppi.formats.embeddings import read_embeddings
    from ppi.formats.proteins import read_proteins

    domains = embeddings = proteins = None
    if request.domains is not None:
        # Pfam is the readers' default. To name it would drop a wrong file's rows unexplained.
        database = database_of(model.annotation.domains)
        options = ReadOptions(domain_database=None if database == "pfam" else database)
        clans = model.network.side_tables.get("domain_names")
        read = read_domains(request.domains, options, domain_names=clans)
        domains, proteins = read.table, read.side_tables.get("proteins")
    if request.proteins is not None:
        proteins = read_proteins(request.proteins).table
    if request.embeddings is not None:
        vectors = read_embeddings(request.embeddings).table
        annotated = [] if domains is None else domains["protein"].unique().tolist()
        matcher = IdMatcher.of_proteins(proteins, [*annotated, *model.annotation.proteins])
        matched = [matcher.match(protein) or protein for protein in vectors["protein"]]
        embeddings = vectors.assign(protein=matched).drop_duplicates("protein")
    return with_further_proteins(model, domains, embeddings, proteins)


def _result(table: DataFrame, model: Model, notes: list[str], **more: int) -> Result:
    about = {"method": model.method, "predicts": model.predicts, "pairs": len(table), **more}
    return Result(table, about | {"notes": [*model.caveats, *notes]})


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
