"""Questions to a saved model about one pair or one domain, and a search of its names."""

from typing import Any, ClassVar

import numpy as np

from ppi.core.errors import InputError
from ppi.domains.methods.table import METHODS
from ppi.domains.queries.lookup.free_text import query_of_text
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.listings import domain_listing, domain_partners, protein_listing
from ppi.domains.queries.lookup.pair import explain_pair
from ppi.domains.queries.lookup.partners import MAX_PARTNERS
from ppi.domains.queries.lookup.query import query_of_protein
from ppi.domains.queries.lookup.wording import quoted
from ppi.domains.queries.variants import variant_of_change
from ppi.operations.framework import Context, Result, Source
from ppi.operations.framework.fields import attachment, option, source, text
from ppi.operations.requests.domains.lookup_costs import PLAIN_ROW, ROW, Costs
from ppi.operations.requests.domains.lookup_script import pair_script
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
        first += costs.of_sequences("", None, 1) if self.change else 0
        return first + pairs * ROW + given * PLAIN_ROW

    def run(self, context: Context) -> Result:
        index = LookupIndex(self.load_model(context))
        summary = index.model.about
        first = query_of_text(index, self.protein_a, scanner_of(self.hmms, context, summary))
        second = query_of_protein(index, self.protein_b)
        if self.change:
            if first.query.protein is None or first.changes or index.model.contacts is None:
                raise InputError("`change` needs a protein by name, and the default method.")
            variant = variant_of_change(index, first.query.protein, self.change)
            first = first.noting(*variant.notes, typed=variant.name, changes=variant.changes)
        causes, facts, tables = explain_pair(index, first, second, self.max_interactions)
        summary["notes"] += [*first.notes, *second.notes]
        files = {}
        if self.script:
            files["script"] = pair_script(self.script, index, first, facts, tables["regions"])
        return Result(causes, summary | facts, tables, files)


class LookupDomainRequest(OnModel[Result]):
    """Rank the domains that one domain may bind, best score first."""

    extra_tables: ClassVar = {"holders": "The proteins that have the domain."}

    domain: str = text("A Pfam or InterPro accession, or a domain's name.")
    top: int = option(50, "How many partners to give.", at_least=1, at_most=MAX_PARTNERS)

    def estimated_bytes(self, context: Context) -> int:
        index = LookupIndex(self.load_model(context))
        domain = index.domains.one(self.domain.strip())
        partners = min(self.top, len(index.model.domain_pair_ids.partners_of(domain)[0]))
        return int(partners + index.domains.counts[domain]) * ROW

    def run(self, context: Context) -> Result:
        index = LookupIndex(self.load_model(context))
        names, domain = index.domains, index.domains.one(self.domain.strip())
        table, total = domain_partners(index, domain, self.top)
        holders = index.proteins.ranked(index.model.annotation.proteins_with(domain))
        proteins = protein_listing(index, holders)
        summary: dict[str, Any] = index.model.about | {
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
        tables = {"domains": domain_listing(index, domains[: self.top])}
        return Result(protein_listing(index, proteins[: self.top]), summary, tables)
