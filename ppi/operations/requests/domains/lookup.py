"""Ranking one protein's partners."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from ppi.core.errors import InputError
from ppi.core.options import option
from ppi.domains.queries.lookup.options import PartnerOptions
from ppi.formats.source import Source
from ppi.operations.framework.context import Context
from ppi.operations.framework.fields import group, source, stored
from ppi.operations.framework.request import Request
from ppi.operations.framework.result import Result
from ppi.operations.requests.domains.model_kind import MODEL
from ppi.operations.requests.domains.scanner import DEFAULT_HMMS, scanner_for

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
        from ppi.operations.requests.domains.model_lookup import ModelLookup

        model, scanner = context.load(MODEL, self.model), scanner_for(self.hmms, context)
        lookup = ModelLookup(model, scanner, self.partners, self.details)
        if self.fasta is not None:
            return lookup.of_file(self.fasta, context.runtime)
        if self.domains:
            return lookup.of_domains(self.domains)
        if self.sequence:
            return lookup.of_sequence(self.sequence)
        return lookup.of_text(self.query or "")
