"""Ranking one protein's partners. What the model's index holds is answered from that alone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from ppi.core.errors import InputError, StorageError
from ppi.core.options import option
from ppi.domains.queries.lookup.best_partners import BestPartners
from ppi.domains.queries.lookup.findings import partner_columns
from ppi.domains.queries.lookup.options import PartnerOptions
from ppi.domains.queries.lookup.wording import on_ranking
from ppi.formats.source import Source
from ppi.operations.context import Context
from ppi.operations.fields import group, source, stored
from ppi.operations.lazy_result import LazyResult
from ppi.operations.loaded import LOADED
from ppi.operations.model_kind import MODEL
from ppi.operations.request import Request
from ppi.operations.result import Result
from ppi.operations.scanner import DEFAULT_HMMS, scanner_for
from ppi.store.bundle import map_index

if TYPE_CHECKING:
    from ppi.domains.model.model import Model

MODEL_HELP = "A saved model's name."
HMMS_HELP = (
    "Profile HMMs, or a folder of them, that find a new sequence's domains. "
    f"Default: the data set {DEFAULT_HMMS}."
)


@dataclass(frozen=True)
class LookupRequest(Request[Result]):
    """Rank the partners of a protein, given by name, by its domains or by its sequence.

    The partners likeliest to touch come first, known or new. 'direct' is that chance, and
    'confidence' the chance that, if they touch, it is through the named domain pair ('domain_a' is
    the query's). 'probability' is the chance that a screen would list the pair. What the model
    cannot tell is empty.
    """

    optional_arguments = ("query",)
    reads_tables = False
    extra_tables: ClassVar[Mapping[str, str]] = {
        "causes": "With --details: write every share of every partner's probability.",
        "links": "With --details: write the known interactions among the partners.",
        "regions": "With --details: write the query's domains, with their positions where known.",
    }

    model: str | Model = stored(MODEL, MODEL_HELP)
    query: str | None = option(None, "A protein's id, name, ORF or alias; domains; or a sequence.")
    domains: tuple[str, ...] = option((), "A new protein's domains, Pfam or InterPro.")
    sequence: str | None = option(None, "A protein's sequence.")
    fasta: Source | None = source(
        "Up to 1,000 sequences, each looked up in turn. Tables then end with a column 'query'.",
        optional=True,
    )
    hmms: Source | None = source(HMMS_HELP, optional=True)
    details: bool = option(False, "Also give the tables causes, links and regions.")
    partners: PartnerOptions = group(PartnerOptions)

    def __post_init__(self) -> None:
        super().__post_init__()
        typed = (self.query or "").strip(), self.domains, self.sequence
        if sum(map(bool, typed)) + (self.fasta is not None) != 1:
            raise InputError("Give exactly one of: a query, domains, a sequence, or a FASTA file.")

    def run(self, context: Context) -> Result:
        from ppi.operations.model_lookup import ModelLookup

        model, scanner = context.load(MODEL, self.model), scanner_for(self.hmms, context)
        lookup = ModelLookup(model, scanner, self.partners, self.details)
        if self.fasta is not None:
            return lookup.of_file(self.fasta, context.runtime)
        if self.domains:
            return lookup.of_domains(self.domains)
        if self.sequence:
            return lookup.of_sequence(self.sequence)
        return lookup.of_text(self.query or "")

    def from_index(self, context: Context) -> Result | None:
        name = (self.query or "").strip()
        plain = name and not self.details and BestPartners.holds(self.partners)
        if not (plain and isinstance(self.model, str)):
            return None
        best = _index_of(self.model, context)
        if best is None or not (entries := best.proteins.candidates(name)):
            return None
        proteins = best.proteins
        protein, notes = proteins.main_entry(name, entries)
        if (found := best.found(protein, self.partners.top)) is None:
            return None
        known = int(proteins.partner_counts[protein])
        facts = {"query": name, "found_by": "name", **proteins.facts(protein)}
        more = {"domains": best.domains_of(protein), "known_partners": known}
        notes += on_ranking(proteins.labels[protein], found.partners.known, known)
        summary = {"queries": [facts | more], "notes": [*best.about["notes"], *notes]}
        return LazyResult(partner_columns(found, proteins, best.texts), best.about | summary, {})


def _index_of(model: str, context: Context) -> BestPartners | None:
    """The file is not held, so it may be gone. Then, or if it is damaged, the model is asked."""

    def load() -> tuple[BestPartners | None, int]:
        try:
            arrays = map_index(file)
        except StorageError:
            return None, 0
        return BestPartners.among(arrays), sum(array.nbytes for array in arrays.values())

    store = context.store
    try:
        file = (store.models if context.may_wait else store.models_at_once).file(model, MODEL.name)
        file.verify()
    except StorageError:
        return None
    return (
        LOADED.get(file, BestPartners, load)
        if context.may_wait
        else LOADED.peek(file, BestPartners)
    )
