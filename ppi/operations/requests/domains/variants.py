"""Which partners an isoform or a mutant loses."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ppi.core.errors import InputError
from ppi.core.options import option
from ppi.domains.model.model import Model
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.query import query_of_protein
from ppi.domains.queries.lookup.sequences import parse_sequence
from ppi.domains.queries.lookup.wording import some_of
from ppi.domains.queries.sites import contacts_of
from ppi.domains.queries.variants import (
    Variant,
    lost_partners,
    variant_of_sequence,
    variant_without,
)
from ppi.formats.sequences import read_sequences
from ppi.formats.source import Source
from ppi.operations.framework.context import Context
from ppi.operations.framework.fields import source, stored
from ppi.operations.framework.request import Request
from ppi.operations.framework.result import Result
from ppi.operations.requests.domains.lookup_costs import Costs
from ppi.operations.requests.domains.model_kind import MODEL


@dataclass(frozen=True)
class VariantsRequest(Request[Result]):
    """Give the chance that an isoform or a mutant loses each known partner of its protein.

    Name a protein and what it is `without`, or give sequences, each of which is aligned to the
    protein that it is nearest to. 'lost' is the chance, 'change' says what differs, and 'at_stake'
    is the chance that the partner binds through an interface that is destroyed.
    """

    optional_arguments = ("protein",)

    model: str | Model = stored(MODEL, "A saved model's name.")
    protein: str | None = option(
        None, "A protein's id, name, ORF or alias. Sequences are then all taken for its variants."
    )
    without: tuple[str, ...] = option(
        (), "A domain's name or accession, or residues such as 120-180. Several go together."
    )
    sequence: str | None = option(None, "One variant's sequence.")
    fasta: Source | None = source("Sequences of isoforms and mutants.", optional=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if bool(self.without) + bool(self.sequence) + (self.fasta is not None) != 1:
            raise InputError("Give exactly one of `without`, `sequence` and `fasta`.")
        if self.without and not self.protein:
            raise InputError("`without` needs the protein that lacks it.")

    def is_quick(self) -> bool:
        return True

    def estimated_bytes(self, context: Context) -> int:
        model = context.load(MODEL, self.model)
        costs, partners = model.cached(Costs), int(model.proteins.partner_counts.max())
        if self.without:
            return costs.of_partners(costs.most_domains, partners)
        return costs.of_sequences(self.sequence, self.fasta, partners)

    def run(self, context: Context) -> Result:
        model = context.load(MODEL, self.model)
        contacts_of(model)
        index = LookupIndex(model)
        summary: dict[str, Any] = {"method": model.method, "notes": model.caveats}
        protein = None
        if self.protein:
            asked = query_of_protein(index, self.protein)
            protein, summary["notes"] = asked.protein, [*model.caveats, *asked.notes]
        if self.without and protein is not None:
            variants = [variant_without(index, protein, self.without)]
        else:
            variants = self._aligned(index, protein, context, summary)
        table, notes = lost_partners(index, variants, context.runtime)
        summary["notes"] += notes
        summary["variants"] = [
            {
                "variant": variant.name,
                "protein": index.proteins.ids[variant.protein],
                "name": index.proteins.names[variant.protein],
                "change": variant.change,
                "known_partners": int(index.proteins.partner_counts[variant.protein]),
            }
            for variant in variants
        ]
        return Result(table, summary)

    def _aligned(
        self, index: LookupIndex, protein: int | None, context: Context, summary: dict[str, Any]
    ) -> list[Variant]:
        if self.sequence:
            records = [parse_sequence(self.sequence, "")]
        else:
            read = read_sequences(self.fasta, runtime=context.runtime)
            records, summary["read"] = read.table.to_numpy().tolist(), {"fasta": read.summary()}
        variants, strangers = [], []
        for number, (title, sequence) in enumerate(records):
            context.runtime.step("Aligning sequences", number, len(records))
            if variant := variant_of_sequence(index, title, sequence, protein):
                variants.append(variant)
            else:
                strangers.append(title)
        if strangers:
            sentence = (
                f"No protein of the model has nearly the sequence of {some_of(strangers)}. If you "
                "know the protein, give it as `protein`; for a new one, use `lookup`."
            )
            if not variants:
                raise InputError(sentence)
            summary["notes"].append(sentence)
        summary["unmatched"] = strangers
        return variants
