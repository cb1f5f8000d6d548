"""Questions to a saved model about one protein, one pair or one domain."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ppi.core.errors import InputError, LimitError
from ppi.core.options import option
from ppi.domains.methods.table import METHODS
from ppi.domains.model.model import Model
from ppi.domains.queries.lookup.evidence import Evidence
from ppi.domains.queries.lookup.free_text import query_of_text
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.listings import (
    domain_listing,
    domain_partners,
    find_domain,
    protein_listing,
    region_listing,
)
from ppi.domains.queries.lookup.options import MAX_PARTNERS, PartnerOptions
from ppi.domains.queries.lookup.pair import explain_pair
from ppi.domains.queries.lookup.partners import Partners, rank_partners
from ppi.domains.queries.lookup.query import (
    LookupQuery,
    can_predict,
    query_of_domains,
    query_of_protein,
)
from ppi.domains.queries.lookup.sequences import query_of_sequence
from ppi.domains.queries.lookup.wording import quoted
from ppi.formats.source import Source
from ppi.operations.context import Context
from ppi.operations.fields import group, source, stored, text
from ppi.operations.inference import MODEL
from ppi.operations.lazy_result import LazyResult
from ppi.operations.request import Request
from ppi.operations.result import Result
from ppi.operations.scanner import DEFAULT_HMMS, scanner_for

MAX_SEQUENCES = 1000
ASK_FOR_MORE = "Ask for more, or for new ones only."
_MODEL_HELP = "A saved model's name."
_HMMS_HELP = (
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

    model: str | Model = stored(MODEL, _MODEL_HELP)
    query: str | None = option(None, "A protein's id, name, ORF or alias; domains; or a sequence.")
    domains: tuple[str, ...] = option((), "A new protein's domains, Pfam or InterPro.")
    sequence: str | None = option(None, "A protein's sequence.")
    fasta: Source | None = source(
        "Up to 1,000 sequences, each looked up in turn. Tables then end with a column 'query'.",
        optional=True,
    )
    hmms: Source | None = source(_HMMS_HELP, optional=True)
    details: bool = option(False, "Also give the tables causes, links and regions.")
    partners: PartnerOptions = group(PartnerOptions)

    def __post_init__(self) -> None:
        super().__post_init__()
        typed = (self.query or "").strip(), self.domains, self.sequence
        if sum(map(bool, typed)) + (self.fasta is not None) != 1:
            raise InputError("Give exactly one of: a query, domains, a sequence, or a FASTA file.")

    def run(self, context: Context) -> Result:
        index = LookupIndex(context.load(MODEL, self.model))
        summary = _about(index.model)
        if self.fasta is not None:
            return self._run_on_file(index, context, summary)
        asked = self._asked(index, context)
        with index.turn:
            return self._answer(index, asked, summary)

    def _asked(self, index: LookupIndex, context: Context) -> LookupQuery:
        if self.domains:
            return query_of_domains(index, self.domains)
        scanner = scanner_for(self.hmms, context)
        if self.sequence:
            return query_of_sequence(index, self.sequence, scanner)
        return query_of_text(index, self.query or "", scanner)

    def _answer(self, index: LookupIndex, asked: LookupQuery, summary: dict[str, Any]) -> Result:
        ranking = rank_partners(index, asked, self.partners)
        evidence = Evidence(index, asked, ranking)
        known = 0 if asked.protein is None else int(index.proteins.partner_counts[asked.protein])
        facts = asked.describe(index) | {"known_partners": known}
        notes = [*summary["notes"], *asked.notes, *_on_ranking(index, asked, ranking, known)]
        tables = {}
        if self.details:
            facts["length"], regions = asked.architecture(index)
            tables = {
                "causes": evidence.causes(),
                "links": evidence.links(),
                "regions": region_listing(regions),
            }
        summary = summary | {"queries": [facts], "notes": notes}
        return LazyResult(evidence.partners(), summary, tables)

    def _run_on_file(self, index: LookupIndex, context: Context, summary: dict[str, Any]) -> Result:
        from ppi.formats.sequences import read_sequences

        read = read_sequences(self.fasta, runtime=context.runtime)
        if len(read.table) > MAX_SEQUENCES:
            raise LimitError(
                f"{read.name} has {len(read.table):,} sequences, and a lookup takes "
                f"{MAX_SEQUENCES:,}. For a proteome, infer a model with its domains and screen it."
            )
        scanner = scanner_for(self.hmms, context)
        answers: dict[str, Result] = {}
        for title, sequence in read.table.itertuples(index=False):
            context.runtime.step("Looking up sequences", len(answers), len(read.table))
            asked = query_of_sequence(index, sequence, scanner, title)
            answers[title] = self._answer(index, asked, summary)
        return _joined(answers, summary | {"read": {"fasta": read.summary()}})


@dataclass(frozen=True)
class ExplainPairRequest(Request[Result]):
    """Explain one protein pair: whether it is direct, its interface, and the causes.

    The table has a row for each domain pair, the likeliest interface first, and then for each other
    share of the probability. In the summary, 'direct_above' is the share of the network's
    interactions that are less likely to be direct.
    """

    reads_tables = False
    extra_tables: ClassVar[Mapping[str, str]] = {
        "interactions": "Write the observed interactions that support the domain pairs.",
        "shared_partners": "Write the partners that the two proteins share.",
        "regions": "Write both proteins' domains, with their positions where known.",
    }

    model: str | Model = stored(MODEL, _MODEL_HELP)
    protein_a: str = text("A protein's id, name, ORF or alias; domains; or a sequence.")
    protein_b: str = text("Its partner's id, name, ORF or alias.")
    hmms: Source | None = source(_HMMS_HELP, optional=True)
    max_interactions: int = option(
        100, "How many supporting interactions to give for each domain pair.", at_least=0
    )

    def run(self, context: Context) -> Result:
        index = LookupIndex(context.load(MODEL, self.model))
        first = query_of_text(index, self.protein_a, scanner_for(self.hmms, context))
        second = query_of_protein(index, self.protein_b)
        pair = explain_pair(index, first, second, self.max_interactions)
        summary = _about(index.model)
        summary |= pair.facts | {"notes": [*summary["notes"], *pair.notes]}
        summary["direct_above"] = _share_below(index.model, pair.facts["direct"])
        tables = {
            "interactions": pair.interactions,
            "regions": pair.regions,
            "shared_partners": pair.shared_partners,
        }
        return Result(pair.causes, summary, tables)


@dataclass(frozen=True)
class LookupDomainRequest(Request[Result]):
    """Rank the domains that one domain may bind, best score first."""

    extra_tables: ClassVar[Mapping[str, str]] = {
        "holders": "Write the proteins that have the domain."
    }

    model: str | Model = stored(MODEL, _MODEL_HELP)
    domain: str = text("A Pfam or InterPro accession, or a domain's name.")
    top: int = option(50, "How many partners to give.", at_least=1, at_most=MAX_PARTNERS)

    def run(self, context: Context) -> Result:
        index = LookupIndex(context.load(MODEL, self.model))
        names, domain = index.domains, find_domain(index, self.domain)
        table, total = domain_partners(index, domain, self.top)
        proteins = protein_listing(index, index.proteins_with(domain))
        summary: dict[str, Any] = _about(index.model) | {
            "score": METHODS[index.model.method].score,
            "domain": names.ids[domain],
            "name": names.names[domain],
            "description": names.descriptions[domain],
            "proteins": len(proteins),
            "partners": total,
        }
        if not total:
            summary["notes"].append(f"No usable interaction involves {names.titled(domain)}.")
        return Result(table, summary, {"holders": proteins})


@dataclass(frozen=True)
class SearchProteinsRequest(Request[Result]):
    """Search the ids, names, aliases and descriptions of a model's proteins and domains.

    Whole names come first, then their beginnings, then words anywhere. If nothing matches, the
    closest spellings are given. In the summary, 'named' has the genes that are called just so.
    """

    extra_tables: ClassVar[Mapping[str, str]] = {"domains": "Write the domains that match."}

    model: str | Model = stored(MODEL, _MODEL_HELP)
    text: str = text("Words, or the beginning of a name.")
    top: int = option(20, "How many matches to give.", at_least=1, at_most=MAX_PARTNERS)

    def run(self, context: Context) -> Result:
        if not self.text.strip():
            raise InputError("Give some text to search for.")
        index = LookupIndex(context.load(MODEL, self.model))
        searches = index.proteins.search, index.domains.search
        proteins, domains = (search.find(self.text) for search in searches)
        summary: dict[str, Any] = {"proteins": len(proteins), "domains": len(domains), "notes": []}
        named = index.proteins.by_gene(index.proteins.candidates(self.text.strip()))
        summary["named"] = index.proteins.ids[list(named)].tolist()
        if not len(proteins):
            proteins = index.proteins.search.suggest(self.text)
            offer = " These are the closest." if len(proteins) else ""
            summary["notes"].append(f"No protein matches {quoted(self.text)}.{offer}")
        if not (summary["proteins"] or len(domains)):
            domains = index.domains.search.suggest(self.text)
        tables = {"domains": domain_listing(index, domains[: self.top])}
        return Result(protein_listing(index, proteins[: self.top]), summary, tables)


def _about(model: Model) -> dict[str, Any]:
    notes = model.caveats
    if model.setup.numerical:
        notes.append("This model's probability is a strength, given that the proteins interact.")
    facts = {"method": model.method, "predicts": model.predicts}
    return facts | {"has_sequences": "sequences" in model.fitted.tables, "notes": notes}


def _share_below(model: Model, direct: float | None) -> float | None:
    if direct is None or model.contacts is None:
        return None
    listed = model.contacts.listed_direct
    return float((listed < direct).sum() / max(np.isfinite(listed).sum(), 1))


def _on_ranking(index: LookupIndex, asked: LookupQuery, ranking: Partners, known: int) -> list[str]:
    if known > len(ranking) > 0 and ranking.known.all():
        return [
            f"These are {len(ranking):,} of the {known:,} known partners of "
            f"{asked.label(index)}. {ASK_FOR_MORE}"
        ]
    if can_predict(index.model, asked.query) and not len(ranking):
        return [f"The model finds no such partner for {asked.label(index)}."]
    return []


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
