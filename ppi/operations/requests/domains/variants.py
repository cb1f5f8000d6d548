"""Which partners an isoform or a mutant loses."""

from typing import Any

from ppi.core.errors import InputError, NotFoundError
from ppi.domains.queries.lookup.free_text import parse_sequence
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.query import LookupQuery, query_of_protein
from ppi.domains.queries.lookup.wording import some_of
from ppi.domains.queries.sites import contacts_of
from ppi.domains.queries.variants import (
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

# The variants, and what was given that is none.
_Found = tuple[list[LookupQuery], list[str]]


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
        return costs.of_query(f">{self.sequence}", self.fasta, None, partners)

    def run(self, context: Context) -> Result:
        model = self.load_model(context)
        contacts_of(model)
        index = LookupIndex(model)
        parent = query_of_protein(index, self.protein) if self.protein else None
        notes = [*model.caveats, *(parent.notes if parent else ())]
        summary: dict[str, Any] = {"method": model.method, "notes": notes}
        if parent and self.without:
            variants = [variant_without(parent, self.without)]
        elif parent and self.change:
            variants = [variant_of_change(parent, text) for text in self.change]
        elif self.changes is not None:
            variants, summary["unmatched"] = self._listed(index, context, notes)
        else:
            variants, summary["unmatched"] = self._aligned(index, parent, context, notes)
        table, remarks = lost_partners(index, variants, context.runtime)
        summary["notes"] = list(dict.fromkeys(notes + remarks))
        summary["variants"] = [
            {
                "variant": variant.typed,
                "protein": variant.id,
                "name": index.proteins.names[variant.protein],
                "change": variant.change,
                "known_partners": variant.known_partners,
            }
            for variant in variants
        ]
        return Result(table, summary)

    def _listed(self, index: LookupIndex, context: Context, notes: list[str]) -> _Found:
        """A row that does not fit is left out and counted, unless none fits."""
        read, variants, faults = read_changes(self.changes), [], {}
        if "protein" not in read.table and not self.protein:
            raise InputError("It has no column of proteins, so give the `protein`.", read.name)
        rows = read.table.drop_duplicates()
        for number, row in enumerate(rows.to_dict("records")):
            context.runtime.step("Reading changes", number, len(rows))
            name = row.get("protein", self.protein)
            try:
                variants.append(variant_of_change(query_of_protein(index, name), row["change"]))
            except (InputError, NotFoundError) as error:
                faults[f"{name} {row['change']}"] = str(error)
        if faults:
            share, first = f"{len(faults):,} of the {len(rows):,}", next(iter(faults.values()))
            notes.append(f"No answer for {share} changes. The first: {first}")
            if not variants:
                raise InputError(notes[-1], read.name)
        return variants, list(faults)

    def _aligned(
        self, index: LookupIndex, parent: LookupQuery | None, context: Context, notes: list[str]
    ) -> _Found:
        if self.sequence:
            records = [parse_sequence(self.sequence, "")]
        else:
            records = read_sequences(self.fasta).table.to_numpy().tolist()
        variants, strangers = [], []
        for number, (title, sequence) in enumerate(records):
            context.runtime.step("Aligning sequences", number, len(records))
            if variant := variant_of_sequence(index, title, sequence, parent):
                variants.append(variant)
            else:
                strangers.append(title)
        if strangers:
            notes.append(
                f"No protein of the model has nearly the sequence of {some_of(strangers)}. If you "
                "know the protein, give it as `protein`; for a new one, use `lookup`."
            )
            if not variants:
                raise InputError(notes[-1])
        return variants, strangers
