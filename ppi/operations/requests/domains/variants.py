"""Which partners an isoform or a mutant loses."""

from dataclasses import replace
from typing import Any

from ppi.core.errors import InputError, NotFoundError
from ppi.domains.queries.lookup.free_text import parse_sequence
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.query import query_of_protein
from ppi.domains.queries.lookup.wording import some_of
from ppi.domains.queries.sites import contacts_of
from ppi.domains.queries.variants import (
    Variant,
    lost_partners,
    variant_of_change,
    variant_of_sequence,
    variant_without,
)
from ppi.formats.changes import read_changes
from ppi.formats.sequences import read_sequences
from ppi.operations.framework import Context, Result, Source
from ppi.operations.framework.fields import option, source
from ppi.operations.requests.domains.lookup_costs import UNBOUNDED, Costs
from ppi.operations.requests.domains.model_kind import OnModel


class VariantsRequest(OnModel[Result]):
    """Give the chance that an isoform or a mutant loses each known partner of its protein.

    Name a protein and its `change` or what it is `without`, or give sequences, each of which is
    aligned to the protein that it is nearest to. 'lost' is the chance, which a point mutation does
    not get, and 'at_interface' says whether the change lies where the partner binds.
    """

    optional_arguments = ("protein",)

    protein: str | None = option(
        None, "A protein's id, name, ORF or alias. Sequences are then all taken for its variants."
    )
    without: tuple[str, ...] = option(
        (), "A domain's name or accession, or residues such as 120-180. Several go together."
    )
    sequence: str | None = option(None, "One variant's sequence.")
    fasta: Source | None = source("Sequences of isoforms and mutants.", optional=True)
    change: tuple[str, ...] = option(
        (), "Such as R175H, p.Arg175His, Q1756fs or del120-180. Each is a variant of its own."
    )
    changes: Source | None = source("A list of changes, or of proteins with them.", optional=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        typed, files = (self.without, self.change, self.sequence), (self.changes, self.fasta)
        if sum(map(bool, typed)) + sum(file is not None for file in files) != 1:
            raise InputError(
                "Give exactly one of `change`, `changes`, `without`, `sequence` and `fasta`."
            )
        if (self.without or self.change) and not self.protein:
            raise InputError(f"`{'change' if self.change else 'without'}` needs the protein.")

    def is_quick(self) -> bool:
        return True

    def estimated_bytes(self, context: Context) -> int:
        model = self.load_model(context)
        costs, partners = model.cached(Costs), int(model.network.partner_counts.max())
        if self.changes is not None:
            return UNBOUNDED
        if self.without or self.change:
            return costs.of_partners(costs.most_domains, partners) * max(len(self.change), 1)
        return costs.of_sequences(self.sequence, self.fasta, partners)

    def run(self, context: Context) -> Result:
        model = self.load_model(context)
        contacts_of(model)
        index = LookupIndex(model)
        summary: dict[str, Any] = {"method": model.method, "notes": model.caveats}
        protein = None
        if self.protein:
            asked = query_of_protein(index, self.protein)
            protein, summary["notes"] = asked.protein, [*model.caveats, *asked.notes]
        if self.without and protein is not None:
            variants = [variant_without(index, protein, self.without)]
        elif self.change and protein is not None:
            variants = [variant_of_change(index, protein, text) for text in self.change]
        elif self.changes is not None:
            variants = self._listed(index, context, summary)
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

    def _listed(
        self, index: LookupIndex, context: Context, summary: dict[str, Any]
    ) -> list[Variant]:
        """A row that does not fit is left out and counted, unless none fits."""
        read, variants, faults = read_changes(self.changes), [], {}
        if "protein" not in read.table and not self.protein:
            raise InputError("It has no column of proteins, so give the `protein`.", read.name)
        rows = read.table.drop_duplicates()
        for number, row in enumerate(rows.to_dict("records")):
            context.runtime.step("Reading changes", number, len(rows))
            name = row.get("protein", self.protein)
            try:
                asked = query_of_protein(index, name)
                variant = variant_of_change(index, asked.protein or 0, row["change"])
                variants.append(replace(variant, notes=[*asked.notes, *variant.notes]))
            except (InputError, NotFoundError) as error:
                faults[f"{name} {row['change']}"] = str(error)
        summary["unmatched"] = list(faults)
        if faults:
            first = next(iter(faults.values()))
            sentence = (
                f"No answer for {len(faults):,} of the {len(rows):,} changes. The first: {first}"
            )
            if not variants:
                raise InputError(sentence, read.name)
            summary["notes"].append(sentence)
        return variants

    def _aligned(
        self, index: LookupIndex, protein: int | None, context: Context, summary: dict[str, Any]
    ) -> list[Variant]:
        if self.sequence:
            records = [parse_sequence(self.sequence, "")]
        else:
            records = read_sequences(self.fasta).table.to_numpy().tolist()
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
