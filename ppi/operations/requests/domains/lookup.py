"""Ranking one protein's partners."""

from collections import defaultdict
from typing import Any, ClassVar

import pandas as pd

from ppi.core.errors import InputError, LimitError
from ppi.core.frames import frame_of
from ppi.domains.queries.lookup.evidence import Evidence
from ppi.domains.queries.lookup.free_text import Scanner, query_of_sequence, query_of_text
from ppi.domains.queries.lookup.index import LookupIndex, region_columns
from ppi.domains.queries.lookup.partners import PartnerOptions, rank_partners
from ppi.domains.queries.lookup.query import LookupQuery, query_of_domains
from ppi.operations.framework import Context, Result, Source
from ppi.operations.framework.fields import group, option, source
from ppi.operations.requests.domains.lookup_costs import Costs
from ppi.operations.requests.domains.model_kind import OnModel
from ppi.operations.requests.domains.scanner import HMMS_HELP, scanner_of

MAX_SEQUENCES = 1000
ASK_FOR_MORE = "Ask for more with `top`, or for new ones with `new_only=True`."


class LookupRequest(OnModel[Result]):
    """Rank the partners of a protein, given by name, by its domains or by its sequence.

    The partners likeliest to touch come first, known or new. 'direct' is that chance, and
    'confidence' the chance that, if they touch, it is through the named domain pair ('domain_a' is
    the query's). 'probability' is the chance that a screen would list the pair. What the model
    cannot tell is empty.
    """

    optional_arguments = ("query",)
    reads_tables = False
    extra_tables: ClassVar = {
        "causes": "With `details`: every share of every partner's probability.",
        "links": "With `details`: the known interactions among the partners.",
        "regions": "With `details`: the query's domains, with their positions where known.",
    }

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

    def estimated_bytes(self, context: Context) -> int:
        costs = self.load_model(context).cached(Costs)
        text = f">{self.sequence}" if self.sequence else ",".join(self.domains) or self.query or ""
        return costs.of_query(text, self.fasta, self.hmms, self.partners.top, self.details)

    def run(self, context: Context) -> Result:
        index = LookupIndex(self.load_model(context))
        summary: dict[str, Any] = index.model.about | {"queries": []}
        scanner = scanner_of(self.hmms, context, summary)
        if self.fasta is not None:
            return self._of_file(index, scanner, context, summary)
        if self.domains:
            asked = query_of_domains(index, self.domains)
        elif self.sequence:
            asked = query_of_sequence(index, self.sequence, scanner)
        else:
            asked = query_of_text(index, self.query or "", scanner)
        tables = self._answer(asked, summary)
        return Result(tables.pop("partners"), summary, tables)

    def _answer(self, asked: LookupQuery, summary: dict[str, Any]) -> dict[str, pd.DataFrame]:
        """The partners and the details. The query and its notes are added to the summary."""
        ranking, known = rank_partners(asked, self.partners), asked.known_partners
        evidence, notes = Evidence(asked, ranking), [*summary["notes"], *asked.notes]
        facts = asked.describe() | {"known_partners": known}
        tables = {"partners": evidence.partners()}
        if self.details:
            facts["length"], regions = asked.architecture()
            links = asked.index.observed.among(ranking.partners)
            tables |= {"causes": evidence.causes(), "links": links}
            tables["regions"] = region_columns(regions)
        if not len(ranking) and asked.can_predict:
            notes.append(f"The model finds no such partner for {asked.label}.")
        elif known > len(ranking) > 0 and ranking.known.all():
            shown = f"These are {len(ranking):,} of the {known:,} known partners of {asked.label}."
            notes.append(f"{shown} {ASK_FOR_MORE}")
        summary["queries"].append(facts)
        summary["notes"] = list(dict.fromkeys(notes))
        return {name: frame_of(columns) for name, columns in tables.items()}

    def _of_file(
        self, index: LookupIndex, scanner: Scanner, context: Context, summary: dict[str, Any]
    ) -> Result:
        """One result for all the sequences, whose tables gain a last column `query`."""
        from ppi.formats.sequences import read_sequences

        read, parts = read_sequences(self.fasta), defaultdict(list)
        if len(read.table) > MAX_SEQUENCES:
            raise LimitError(
                f"{read.name} has {len(read.table):,} sequences, and a lookup takes "
                f"{MAX_SEQUENCES:,}. For a proteome, infer a model with its domains and screen it."
            )
        for number, (title, sequence) in enumerate(read.table.to_numpy()):
            context.runtime.step("Looking up sequences", number, len(read.table))
            asked = query_of_sequence(index, sequence, scanner, title)
            for name, table in self._answer(asked, summary).items():
                parts[name].append(table.assign(query=title))
        tables = {name: pd.concat(own, ignore_index=True) for name, own in parts.items()}
        return Result(tables.pop("partners"), summary, tables)
