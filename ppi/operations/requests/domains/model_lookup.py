"""The answer to each kind of lookup."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ppi.core.errors import LimitError
from ppi.core.frames import frame_of
from ppi.core.runtime import Runtime
from ppi.domains.model.model import Model
from ppi.domains.queries.lookup.evidence import Evidence
from ppi.domains.queries.lookup.free_text import query_of_text
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.listings import (
    region_listing,
)
from ppi.domains.queries.lookup.options import PartnerOptions
from ppi.domains.queries.lookup.partners import rank_partners
from ppi.domains.queries.lookup.query import (
    LookupQuery,
    can_predict,
    query_of_domains,
)
from ppi.domains.queries.lookup.sequences import Scanner, query_of_sequence
from ppi.domains.queries.lookup.wording import on_ranking
from ppi.formats.source import Source
from ppi.operations.framework.result import Result

MAX_SEQUENCES = 1000


class ModelLookup:
    def __init__(
        self, model: Model, scanner: Scanner, options: PartnerOptions, details: bool
    ) -> None:
        self._index, self._scanner = LookupIndex(model), scanner
        self._options, self._details = options, details

    def of_domains(self, domains: Sequence[str]) -> Result:
        return self._answer(query_of_domains(self._index, domains))

    def of_sequence(self, sequence: str) -> Result:
        return self._answer(query_of_sequence(self._index, sequence, self._scanner))

    def of_text(self, text: str) -> Result:
        return self._answer(query_of_text(self._index, text, self._scanner))

    def of_file(self, fasta: Source, runtime: Runtime) -> Result:
        from ppi.formats.sequences import read_sequences

        read = read_sequences(fasta, runtime=runtime)
        if len(read.table) > MAX_SEQUENCES:
            raise LimitError(
                f"{read.name} has {len(read.table):,} sequences, and a lookup takes "
                f"{MAX_SEQUENCES:,}. For a proteome, infer a model with its domains and screen it."
            )
        answers: dict[str, Result] = {}
        for title, sequence in read.table.itertuples(index=False):
            runtime.step("Looking up sequences", len(answers), len(read.table))
            asked = query_of_sequence(self._index, sequence, self._scanner, title)
            answers[title] = self._answer(asked)
        return _joined(answers, self._index.model.about | {"read": {"fasta": read.summary()}})

    def _answer(self, asked: LookupQuery) -> Result:
        index, summary, tables = self._index, self._index.model.about, {}
        known = 0 if asked.protein is None else int(index.proteins.partner_counts[asked.protein])
        facts = asked.describe(index) | {"known_partners": known}
        with index.turn:
            ranking = rank_partners(index, asked, self._options)
            evidence = Evidence(index, asked, ranking)
            columns = evidence.partners()
            if self._details:
                facts["length"], regions = asked.architecture(index)
                tables = {
                    "causes": evidence.causes(),
                    "links": evidence.links(),
                    "regions": region_listing(regions),
                }
        notes = [*summary["notes"], *asked.notes]
        if len(ranking) or can_predict(index.model, asked.query):
            notes += on_ranking(asked.label(index), ranking.known, known)
        return Result(frame_of(columns), summary | {"queries": [facts], "notes": notes}, tables)


def _joined(answers: Mapping[str, Result], summary: dict[str, Any]) -> Result:
    """One result for a file of sequences, whose tables gain a last column `query`."""

    def stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
        titled = (table.assign(query=title) for title, table in zip(answers, tables, strict=True))
        joined = pd.concat(titled, ignore_index=True)
        # Only aligned sequences have `lost`, which would else come after it.
        return joined[[*joined.columns.drop("query"), "query"]]

    results = list(answers.values())
    summary["queries"] = [facts for result in results for facts in result.summary["queries"]]
    summary["notes"] = list(dict.fromkeys(n for result in results for n in result.summary["notes"]))
    tables = {name: stacked([r.tables[name] for r in results]) for name in results[0].tables}
    return Result(stacked([result.table for result in results]), summary, tables)
