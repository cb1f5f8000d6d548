"""Ranking one protein's partners."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd

from ppi.core.errors import InputError, LimitError
from ppi.core.frames import frame_of
from ppi.core.options import option
from ppi.domains.model.model import Model
from ppi.domains.queries.lookup.evidence import Evidence
from ppi.domains.queries.lookup.free_text import query_of_words
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.listings import region_columns
from ppi.domains.queries.lookup.options import PartnerOptions
from ppi.domains.queries.lookup.partners import rank_partners
from ppi.domains.queries.lookup.query import LookupQuery, can_predict, query_of_domains
from ppi.domains.queries.lookup.sequences import query_of_sequence
from ppi.formats.source import Source
from ppi.operations.framework.context import Context
from ppi.operations.framework.fields import group, source, stored
from ppi.operations.framework.request import Request
from ppi.operations.framework.result import Result
from ppi.operations.requests.domains.lookup_costs import Costs, of_hmms
from ppi.operations.requests.domains.model_kind import MODEL
from ppi.operations.requests.domains.scanner import HMMS_HELP, Scanner

MAX_SEQUENCES = 1000
ASK_FOR_MORE = "Ask for more with `top`, or for new ones with `new_only=True`."
MODEL_HELP = "A saved model's name."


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

    def estimated_bytes(self, context: Context) -> int:
        index = LookupIndex(context.load(MODEL, self.model))
        costs, wanted = index.model.cached(Costs), (self.partners.top, self.details)
        if asked := self._named(index):
            return costs.of_partners(len(asked.query.domains), *wanted)
        typed = self.sequence or self.query
        return costs.of_sequences(typed, self.fasta, *wanted) + of_hmms(self.hmms)

    def run(self, context: Context) -> Result:
        index, scanner = LookupIndex(context.load(MODEL, self.model)), Scanner(self.hmms, context)
        if self.fasta is not None:
            result = self._of_file(index, scanner, context)
        else:
            text = self.sequence or self.query or ""
            result = self._answer(
                index, self._named(index) or query_of_sequence(index, text, scanner)
            )
        scanner.report(result.summary)
        return result

    def _named(self, index: LookupIndex) -> LookupQuery | None:
        """None where sequences are asked about."""
        if self.domains:
            return query_of_domains(index, self.domains)
        return query_of_words(index, self.query) if self.query and self.query.strip() else None

    def _answer(self, index: LookupIndex, asked: LookupQuery) -> Result:
        summary, ranking, tables = index.model.about, rank_partners(index, asked, self.partners), {}
        known = 0 if asked.protein is None else int(index.proteins.partner_counts[asked.protein])
        facts, label = asked.describe(index) | {"known_partners": known}, asked.label(index)
        evidence, notes = Evidence(index, asked, ranking), [*summary["notes"], *asked.notes]
        if self.details:
            facts["length"], regions = asked.architecture(index)
            tables = {"causes": evidence.causes(), "links": evidence.links()}
            tables["regions"] = region_columns(regions)
        if not len(ranking) and can_predict(index.model, asked.query):
            notes.append(f"The model finds no such partner for {label}.")
        elif known > len(ranking) > 0 and ranking.known.all():
            shown = f"These are {len(ranking):,} of the {known:,} known partners of {label}."
            notes.append(f"{shown} {ASK_FOR_MORE}")
        frames = {name: frame_of(columns) for name, columns in tables.items()}
        summary |= {"queries": [facts], "notes": notes}
        return Result(frame_of(evidence.partners()), summary, frames)

    def _of_file(self, index: LookupIndex, scanner: Scanner, context: Context) -> Result:
        """One result for all the sequences, whose tables gain a last column `query`."""
        from ppi.formats.sequences import read_sequences

        read, results = read_sequences(self.fasta, runtime=context.runtime), list[Result]()
        if len(read.table) > MAX_SEQUENCES:
            raise LimitError(
                f"{read.name} has {len(read.table):,} sequences, and a lookup takes "
                f"{MAX_SEQUENCES:,}. For a proteome, infer a model with its domains and screen it."
            )
        for title, sequence in read.table.itertuples(index=False):
            context.runtime.step("Looking up sequences", len(results), len(read.table))
            results.append(self._answer(index, query_of_sequence(index, sequence, scanner, title)))

        def stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
            titles = read.table["protein"].repeat(list(map(len, tables))).array
            return pd.concat(tables, ignore_index=True).assign(query=titles)

        summary: dict[str, Any] = index.model.about | {
            "read": {"fasta": read.summary()},
            "queries": [facts for result in results for facts in result.summary["queries"]],
            "notes": list(dict.fromkeys(n for result in results for n in result.summary["notes"])),
        }
        tables = {name: stacked([r.tables[name] for r in results]) for name in results[0].tables}
        return Result(stacked([result.table for result in results]), summary, tables)
