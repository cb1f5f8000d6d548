"""Questions to a saved model about one pair or one domain, and a search of its names."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.frames import frame_of
from ppi.core.results.layout import Summary
from ppi.domains.methods.table import METHODS
from ppi.domains.network.structures import spans_in
from ppi.domains.queries.lookup.free_text import query_of_text
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.pair import explain_pair
from ppi.domains.queries.lookup.partners import MAX_PARTNERS
from ppi.domains.queries.lookup.query import LookupQuery, query_of_protein
from ppi.domains.queries.lookup.wording import quoted
from ppi.domains.queries.variants import variant_of_change
from ppi.formats.viewers import Highlight, viewer_script
from ppi.operations.framework import Context, Result, Source
from ppi.operations.framework.fields import attachment, option, source, text
from ppi.operations.requests.domains.lookup_costs import PLAIN_ROW, ROW, Costs
from ppi.operations.requests.domains.model_kind import OnModel
from ppi.operations.requests.domains.scanner import HMMS_HELP, scanner_of


class ExplainPairRequest(OnModel[Result]):
    """Explain one protein pair: whether it is direct, its interface, and the causes.

    The table has a row for each domain pair, the likeliest interface first, and then for each other
    share of the probability. In the summary, 'answer' says it all in sentences, and 'direct_above'
    is the share of the network's interactions that are less likely to be direct.
    """

    reads_tables = False
    extra_tables: ClassVar = {
        "interactions": "The observed interactions that support the domain pairs.",
        "shared_partners": "The partners that the two proteins share.",
        "regions": "Both proteins' domains, with their positions where known.",
    }

    protein_a: str = text("A protein's id, name, ORF or alias; domains; or a sequence.")
    protein_b: str = text("Its partner's id, name, ORF or alias.")
    hmms: Source | None = source(HMMS_HELP, optional=True)
    max_interactions: int = option(
        100, "How many supporting interactions to give for each domain pair.", at_least=0
    )
    change: str | None = option(None, "A change of the first protein, such as R175H.")
    script: str | None = attachment(
        "A script for ChimeraX or PyMOL that colours the interface and the change.", "cxc", "pml"
    )

    def estimated_bytes(self, context: Context) -> int:
        model = self.load_model(context)
        costs = model.cached(Costs)
        pairs = costs.most_domains * costs.domains_in(self.protein_a)
        given = min(pairs * self.max_interactions, 2 * len(model.network.listed))
        first = costs.of_query(self.protein_a, None, self.hmms, 1)
        first += costs.of_a_variant if self.change else 0
        return first + pairs * ROW + given * PLAIN_ROW

    def run(self, context: Context) -> Result:
        index = LookupIndex(self.load_model(context))
        summary = index.model.about
        first = query_of_text(index, self.protein_a, scanner_of(self.hmms, context, summary))
        second = query_of_protein(index, self.protein_b)
        if self.change:
            if first.query.protein is None or first.changes or index.model.contacts is None:
                raise InputError("`change` needs a protein by name, and the default method.")
            first = variant_of_change(first, self.change)
        causes, facts, tables = explain_pair(first, second, self.max_interactions)
        summary["notes"] += [*first.notes, *second.notes]
        files = {}
        if self.script:
            files["script"] = _script(self.script, first, second, facts, tables["regions"])
        return Result(causes, summary | facts, tables, files)


def _script(
    format: str, first: LookupQuery, second: LookupQuery, facts: Summary, regions: pd.DataFrame
) -> bytes:
    """The residues in contact if they are known, else the named domains or motif; and a change."""
    parts, placed = [], regions.dropna(subset="start")
    for side, asked, colour in ("a", first, "blue"), ("b", second, "orange"):
        name = facts[f"protein_{side}"].get("name") or asked.typed
        if not (sequence := asked.sequence):
            raise InputError(f"A script needs the sequence of {name}. Infer with `sequences`.")
        spans, meaning = spans_in(facts[f"residues_{side}"]), "the residues in contact"
        if not spans:
            own = placed[(placed["side"] == side) & (placed["domain"] == facts[f"domain_{side}"])]
            if facts[f"domain_{side}"] == facts.get("motif") and len(own):
                own = own[own["start"] == facts["motif_start"]]
            spans, meaning = own[["start", "end"]].to_numpy().tolist(), "the likeliest interface"
        parts.append(
            Highlight(f"interface_{side}", colour, f"{meaning} of {name}", sequence, spans)
        )
    # An insertion is shown by the residue before it.
    spans = [(max(min(c.start + 1, c.stop), 1), max(c.stop, 1)) for c in first.changes]
    parts.append(Highlight("variant", "red", first.typed, first.sequence, spans, True))
    if not any(part.spans for part in parts):
        raise InputError("The model knows no residues of this pair's interface to show.")
    title = ["Open a structure of these proteins, and then this script.", *facts["answer"]]
    return viewer_script(format, title, parts)


class LookupDomainRequest(OnModel[Result]):
    """Rank the domains that one domain may bind, best score first."""

    extra_tables: ClassVar = {"holders": "The proteins that have the domain."}

    domain: str = text("A Pfam or InterPro accession, or a domain's name.")
    top: int = option(50, "How many partners to give.", at_least=1, at_most=MAX_PARTNERS)

    def estimated_bytes(self, context: Context) -> int:
        index = LookupIndex(self.load_model(context))
        domain = index.domains.one(self.domain.strip())
        partners = min(self.top, len(index.model.fitted.domain_pairs.partners_of(domain)[0]))
        return int(partners + index.domains.counts[domain]) * ROW

    def run(self, context: Context) -> Result:
        index = LookupIndex(self.load_model(context))
        names, domain = index.domains, index.domains.one(self.domain.strip())
        others, numbers = index.model.fitted.domain_pairs.partners_of(domain)
        best = np.argsort(numbers)[: self.top]
        chosen, measures = others[best], index.model.domain_pairs.take(numbers[best])
        ends = ["domain_a", "domain_b", "name_a", "name_b"]
        columns = {
            "domain": names.ids[chosen],
            "name": names.names[chosen],
            **{name: values.to_numpy() for name, values in measures.items() if name not in ends},
            "examples": index.observed.examples(np.full(len(chosen), domain), chosen)[1],
            "description": names.descriptions[chosen],
        }
        holders = index.listing(index.proteins.ranked(index.model.annotation.proteins_with(domain)))
        summary: dict[str, Any] = index.model.about | {"score": METHODS[index.model.method].score}
        summary |= names.about(domain) | {"proteins": len(holders), "partners": len(numbers)}
        if not len(numbers):
            summary["notes"].append(f"No usable interaction involves {names.titled(domain)}.")
        return Result(frame_of(columns), summary, {"holders": holders})


class SearchProteinsRequest(OnModel[Result]):
    """Search the ids, names, aliases and descriptions of a model's proteins and domains.

    Whole names come first, then their beginnings, then words anywhere. If nothing matches, the
    closest spellings are given. In the summary, 'named' has the proteins that are called just so.
    """

    extra_tables: ClassVar = {"domains": "The domains that match."}

    text: str = text("Words, or the beginning of a name.")
    top: int = option(20, "How many matches to give.", at_least=1, at_most=MAX_PARTNERS)

    def estimated_bytes(self, context: Context) -> int:
        index = LookupIndex(self.load_model(context))
        return min(self.top, len(index.proteins.ids) + len(index.domains.ids)) * ROW

    def run(self, context: Context) -> Result:
        if not self.text.strip():
            raise InputError("Give some text to search for.")
        index = LookupIndex(self.load_model(context))
        searches = index.proteins, index.domains
        proteins, domains = (search.find(self.text) for search in searches)
        summary: dict[str, Any] = {"proteins": len(proteins), "domains": len(domains), "notes": []}
        named = index.proteins.distinct(index.proteins.called(self.text.strip()))
        summary["named"] = index.proteins.ids[list(named)].tolist()
        proteins = proteins[np.argsort(~np.isin(proteins, list(named)), kind="stable")]
        if not len(proteins):
            proteins = index.proteins.suggest(self.text)
            offer = " These are the closest." if len(proteins) else ""
            summary["notes"].append(f"No protein matches {quoted(self.text)}.{offer}")
        if not (summary["proteins"] or len(domains)):
            domains = index.domains.suggest(self.text)
        shown = domains[: self.top]
        listing = frame_of(index.domains.about(shown) | {"proteins": index.domains.counts[shown]})
        return Result(index.listing(proteins[: self.top]), summary, {"domains": listing})
