"""Everything that a model can say about one pair of proteins."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.frames import Columns, frame_of
from ppi.domains.arrays import rows
from ppi.domains.model.contacts import Basis, Sites
from ppi.domains.queries.damage import POINT_MUTATION, Damage
from ppi.domains.queries.lookup.evidence import LEAST_SHARE, NAMED, Evidence
from ppi.domains.queries.lookup.index import Region, region_columns
from ppi.domains.queries.lookup.partners import rank_one
from ppi.domains.queries.lookup.query import LookupQuery
from ppi.domains.queries.lookup.wording import counted, figure, some_of, titled
from ppi.domains.queries.sites import LEAST_MOTIF, TIED_NAMED, SiteNames, is_likely, told_rows

_FACTS = (
    *("probability", "explanation", "direct", "domain_a", "domain_b", "confidence", "basis"),
    *("tie", "interface"),
)
# How the other columns begin, which only some models or queries have.
_WHERE_GIVEN = ("source", "lost", "motif")
_CAUSES = {
    "neighbours": "the network around the two",
    "degrees": "how many partners each has",
    "domains": "what their domains bind in other proteins",
}
_GROUNDS = {
    Basis.NONE: "No evidence speaks for that pair of domains.",
    Basis.NETWORK: "That choice rests on the network alone.",
    Basis.KINSHIP: "The two domains are alike, and like domains often touch.",
    Basis.FUSION: "The two domains are joined in other proteins, and such domains often touch.",
    Basis.RELATED_STRUCTURES: "Relatives of these two families touch in other proteins.",
    Basis.STRUCTURE: "These two families touch in other proteins.",
    Basis.MOTIF: "That choice rests on a short motif, and motifs often match by accident.",
    Basis.PREDICTED: "That interface is predicted for these two proteins, and not solved.",
}
_KNOWN = {
    "solved": "Their contact is solved, in {}.",
    "solved apart": "They do not touch in the solved structure {}.",
    "predicted": "A structure was predicted for them, in {}.",
    "cross-link": "They are cross-linked, according to {}.",
}
_SPANS_NAMED = 8


def explain_pair(
    first: LookupQuery, second: LookupQuery, max_interactions: int
) -> tuple[pd.DataFrame, dict[str, Any], dict[str, pd.DataFrame]]:
    """The causes, the figures of the pair's row in a lookup with their `answer` in sentences, and
    the tables of supporting interactions, regions and shared partners."""
    ranking, reason = rank_one(first, second.query.protein)
    evidence, model, proteins = Evidence(first, ranking), first.index.model, first.index.proteins
    row = {name: values[0] for name, values in evidence.partners().items() if len(ranking)}
    optional = [name for name in row if name.startswith(_WHERE_GIVEN)]
    facts = {name: _plain(row.get(name)) for name in (*_FACTS, *optional)}
    facts |= {"known": bool(ranking.known.any()), "direct_above": None}
    if facts["direct"] is not None and (contacts := model.contacts):
        below, listed = contacts.listed_direct < facts["direct"], contacts.listed_direct >= 0
        facts["direct_above"] = float(below.sum() / max(listed.sum(), 1))
    sides = {"a": first, "b": second}
    for side, asked in sides.items():
        facts[f"protein_{side}"] = asked.describe() | {"length": asked.architecture()[0]}
    known: dict[str, Any] = next(told_rows(model, first.query.protein, ranking.partners), {})
    facts |= {name: known.get(name, "") for name in ("residues_a", "residues_b")}
    if first.changes and model.contacts and first.query.protein is not None and len(ranking):
        damage = Damage(model, first.protein, first.changes)
        facts["at_interface"] = damage.places(evidence.sites, ranking.partners)[0]
    facts["answer"] = _answer(evidence, second, facts, reason)
    shared = evidence.shared[1]
    of_shared = {"protein": proteins.ids[shared], "name": proteins.names[shared]}
    tables = {
        "interactions": _interactions(evidence, second, max_interactions),
        "regions": _regions(evidence, sides),
        "shared_partners": of_shared | {"known_partners": proteins.partner_counts[shared]},
    }
    causes = frame_of(evidence.causes()).drop(columns="protein")
    return causes, facts, {name: frame_of(columns) for name, columns in tables.items()}


def _interactions(evidence: Evidence, second: LookupQuery, limit: int) -> Columns:
    """Up to `limit` observed interactions for each domain pair, those of the pair's own proteins
    first. `protein_a` has `domain_a`, and `protein_b` has `domain_b`."""
    sites, ids, observed = evidence.sites, evidence.names.ids, second.index.observed
    _, found = observed.support(sites.domain_a, sites.domain_b, len(observed.listed))
    own = [evidence.asked.protein, second.protein]
    found = found[:, np.lexsort((-np.isin(found[1:3], own).sum(axis=0), found[0]))]
    site, *ends = found[:, np.arange(len(found[0])) - found[0].searchsorted(found[0]) < limit]
    domains = {"domain_a": ids[sites.domain_a[site]], "domain_b": ids[sites.domain_b[site]]}
    return observed.columns(*ends) | domains


def _regions(evidence: Evidence, sides: dict[str, LookupQuery]) -> Columns:
    """Both proteins' domains, and the motifs that the other may bind."""
    names, sites = evidence.names, evidence.sites[evidence.listed_sites]
    matched = {"a": (sites.domain_a, sites.match_a), "b": (sites.domain_b, sites.match_b)}
    found = []
    for side, asked in sides.items():
        found += [(side, "domain", region) for region in asked.architecture()[1]]
        found += [
            (side, "motif", Region(names.ids[motif], names.names[motif], *names.spans[match]))
            for motif, match in rows(*matched[side])
            if match >= 0
        ]
    columns = {"side": [row[0] for row in found], **region_columns([row[2] for row in found])}
    return columns | ({"kind": [row[1] for row in found]} if names.has_motifs else {})


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return None if pd.isna(value) else value


def _answer(
    evidence: Evidence, second: LookupQuery, facts: dict[str, Any], reason: str
) -> list[str]:
    """In sentences: whether they are listed, whether and where they touch, how likely and why."""
    model, first = second.index.model, evidence.asked
    ours, theirs, labels = first.title, second.title, (first.label, second.label)
    if first.found_by == "domains":
        ours, labels = f"a protein that has just {ours}", ("that protein", labels[1])
    elif first.changes:
        ours += f", of which {first.typed} is a form,"
    pair = f"{ours} with {'itself' if ours == theirs else theirs}"
    said = [f"The network lists {'an' if facts['known'] else 'no'} interaction of {pair}."]
    if evidence.ranking.refuted.any():
        said.append("They were tested, and are listed as not interacting.")
    for row in told_rows(model, first.query.protein, evidence.ranking.partners):
        said.append(_KNOWN[row["kind"]].format(row["cited"]))
        if row["residues_a"] and row["residues_b"]:
            own, other = (some_of(row[f"residues_{s}"].split(","), _SPANS_NAMED) for s in "ab")
            said.append(f"There, residues {own} of {labels[0]} meet {other} of {labels[1]}.")
    if place := facts.get("at_interface"):
        place = re.sub(r"(\w+) (domain|motif)", r"\2 that is a \1 interface", place)
        where = "outside the possible interfaces" if place == "elsewhere" else f"in a {place}"
        said.append(f"The change lies {where} of this pair.")
    if reason:
        return [*said, f"The model cannot tell how likely the pair is, since {reason}."]
    if facts.get("lost") is not None:
        said.append(
            f"The chance that the change costs this partner is {figure(facts['lost'])}, and the "
            "chances below are lowered by it."
        )
    elif "lost" in facts:
        said.append(f"{POINT_MUTATION} The figures below are those of the unchanged protein.")
    interfaces = _in_words(evidence.sites, evidence.names, labels)
    probability = figure(facts["probability"])
    if facts.get("source", "").startswith("solved"):
        said += _where(evidence.sites, interfaces, "The") if facts["direct"] else ()
    elif model.contacts is not None:
        said.append(
            f"The chance that they touch directly is {figure(facts['direct'])}, which is higher "
            f"than for {min(facts['direct_above'], 0.99):.0%} of the network's interactions."
        )
        said += _where(evidence.sites, interfaces, "If they touch, the")
    if model.contacts is not None:
        said.append(f"The chance that a screen like this would list the pair is {probability}.")
    else:
        said.append(
            f"If they interact, the method {model.method} predicts a strength of {probability}."
            if model.setup.numerical
            else f"The method {model.method} gives the pair a probability of {probability}."
        )
        if (threshold := model.setup.threshold) is not None:
            side = "reaches" if facts["probability"] >= threshold else "is under"
            said.append(f"That {side} its threshold of {figure(threshold)} for an interaction.")
    said += _why(evidence, interfaces)
    return said + ["This method does not tell whether they touch."] * (model.contacts is None)


def _where(sites: Sites, interfaces: list[str], opening: str) -> Iterator[str]:
    if not len(sites):
        yield "Where they would touch is not known, since one of them has no domains."
        return
    if sites.basis[0] == Basis.SOLVED:
        yield f"The solved interface is {interfaces[0]}."
        return
    figures = map(figure, sites.confidence.tolist())
    sure = list(map("{}, with a confidence of {}".format, interfaces, figures))
    if is_likely(sites, 1)[0]:
        yield f"{opening} likeliest interface is {sure[0]}."
    else:
        yield f"No interface is likely. The best guess is {sure[0]}."
    yield _GROUNDS[sites.basis[0]]
    if tied := [interfaces[entry] for entry in np.flatnonzero(sites.tied)[1:]]:
        named, more = tied[: TIED_NAMED - 1], len(tied[TIED_NAMED - 1 :])
        named += [f"{more:,} more"] if more else []
        yield f"They are about as likely to touch through {'; or '.join(named)}."
    for motif in np.flatnonzero(sites.basis == Basis.MOTIF)[:1]:
        if motif and not sites.tied[motif] and sites.confidence[motif] >= LEAST_MOTIF:
            yield f"They may instead touch through {sure[motif]}."


def _why(evidence: Evidence, interfaces: list[str]) -> Iterator[str]:
    index, totals = evidence.asked.index, evidence.totals().items()
    shares = sorted(
        ((share[0], _CAUSES.get(cause, cause)) for cause, share in totals), reverse=True
    )
    parts = [f"{share:.0%} on {cause}" for share, cause in shares if share >= LEAST_SHARE]
    if parts[1:]:
        yield f"That figure rests {', '.join(parts[:-1])} and {parts[-1]}."
    elif parts:
        yield f"That figure rests on {shares[0][1]}."
    else:
        yield "No domain pair of the model speaks for it."
    sites = evidence.sites[evidence.sites.rank == 0]
    if index.model.contacts is None and len(sites):
        support = index.observed.support(sites.domain_a, sites.domain_b, 0)[0][0]
        yield (
            f"The domain pair that counts most is {interfaces[0]}. It gives "
            f"{evidence.shares[0]:.0%} of the figure, and {counted(support, 'known interaction')} "
            f"{'holds' if support == 1 else 'hold'} it."
        )
    if shared := index.proteins.labels[evidence.shared[1]].tolist():
        yield f"Both bind {some_of(shared, NAMED)}."


def _in_words(sites: Sites, names: SiteNames, owners: tuple[str, str]) -> list[str]:
    """Such as "the Pkinase (PF00069) domain of CDK4 with the Ank (PF00023) domain of CDKN2A"."""

    def side(owner: str, domain: int, match: int) -> str:
        if match >= 0:
            start, end = names.spans[match]
            return f"the motif {names.ids[domain]} at residues {start}–{end} of {owner}"
        if domain < 0:
            return f"a stretch outside the domains of {owner}"
        return f"the {titled(names.labels[domain], names.ids[domain])} domain of {owner}"

    ours = [side(owners[0], *row) for row in rows(sites.domain_a, sites.match_a)]
    theirs = [side(owners[1], *row) for row in rows(sites.domain_b, sites.match_b)]
    return list(map("{} with {}".format, ours, theirs))
