"""The probability that an isoform or a mutant loses each known partner of its protein."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.frames import frame_of
from ppi.core.runtime import Runtime
from ppi.domains.arrays import sum_by
from ppi.domains.queries.alignment import Change, in_words
from ppi.domains.queries.damage import PLACES, POINT_MUTATION, Damage
from ppi.domains.queries.interfaces import interfaces_of
from ppi.domains.queries.lookup.free_text import check_length, named_by, query_of_variant
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.query import LookupQuery
from ppi.domains.queries.lookup.wording import quoted, shortened, some_of
from ppi.domains.queries.notation import check_range, parse_changes
from ppi.domains.queries.parents import Parents
from ppi.domains.queries.sites import SiteNames, contacts_of

_RANGE = re.compile(r"([0-9]{1,9})(?:\s*(?:[-–—:]|\.\.)\s*([0-9]{1,9}))?")
_OF_INTERFACE = [
    *("direct", "domain_a", "domain_b", "confidence", "basis", "start_a", "end_a"),
    *("domain_name_a", "domain_name_b", "interface", "source"),
]


def variant_without(parent: LookupQuery, parts: Sequence[str]) -> LookupQuery:
    """One variant that lacks all these domains and ranges of residues."""
    names, (length, regions) = parent.index.domains, parent.architecture()
    changes, removed, words = [], [], []
    parts = [part.strip() for part in parts if part.strip()]
    if not parts:
        raise InputError("`without` is empty. Give a domain, or residues such as 120-180.")
    for part in parts:
        if span := _RANGE.fullmatch(part):
            first, last = int(span[1]), int(span[2] or span[1])
            check_range(parent, first, last)
            changes.append(Change(first - 1, last))
            words.append(str(changes[-1]))
            continue
        for domain in _own_domains(parent, part):
            copies = (r for r in regions if r.start and r.domain == names.ids[domain])
            spans = some_of([f"{copy.start}–{copy.end}" for copy in copies])
            words.append(f"{names.labels[domain]}{spans and f' ({spans})'} missing")
            removed.append(domain)
    if not length:
        unknown = f"The model does not know the length of {parent.label}"
        parent = parent.noting(f"{unknown}, so what is missing is an estimate.")
    name, change = f"{parent.label} without {', '.join(parts)}", "; ".join(dict.fromkeys(words))
    return parent.noting(typed=name, changes=_united(changes), removed=removed, change=change)


def variant_of_change(parent: LookupQuery, text: str) -> LookupQuery:
    changes, name = sorted(parse_changes(parent, text)), f"{parent.label} {shortened(text)}"
    if any(after.start < before.stop for before, after in pairwise(changes)):
        raise InputError(f"The changes of {quoted(text)} overlap.")
    note = f"The model has no sequence of {parent.label}, so no reference residue was checked."
    notes = [] if parent.sequence else [note]
    return parent.noting(*notes, typed=name, changes=changes, change=in_words(changes))


def variant_of_sequence(
    index: LookupIndex, title: str, sequence: str, parent: LookupQuery | None
) -> LookupQuery | None:
    """Of this protein if one is given, else of the nearest. None if no protein is near."""
    parents = index.model.cached(Parents)
    if "sequences" not in index.model.network.side_tables:
        raise InputError("The model has no sequences to align to. Update it with `sequences`.")
    check_length(sequence)
    if parent is None:
        named = named_by(index, title)
        # After an early frameshift, only the title can tell.
        titled = (parents.aligned(name, sequence) for name in named)
        short = (p for p in titled if p.is_same_gene and len(sequence) < p.length)
        if not (found := parents.near(sequence, named) or list(short)):
            return None
    elif not (found := [parents.aligned(parent.id, sequence)])[0].length:
        raise InputError(f"The model has no sequence of {parent.title}.")
    asked, best = query_of_variant(index, title, found), max(found, key=lambda p: p.identical)
    if not best.is_near(len(sequence)):
        asked = asked.noting(
            f"{title} has only {best.identical:,} of the {best.length:,} residues of "
            f"{asked.title}. Check that it is a variant of that protein."
        )
    return asked


def lost_partners(
    index: LookupIndex, variants: Sequence[LookupQuery], runtime: Runtime
) -> tuple[pd.DataFrame, list[str]]:
    """A row for each known partner of each variant's parent, likeliest lost first; and notes."""
    model, proteins, unplaced = index.model, index.proteins, dict[str, None]()
    parents = np.array([variant.protein for variant in variants])
    number = np.arange(len(variants)).repeat(proteins.partner_counts[parents])
    first, second = parents[number], np.zeros_like(number)
    lost, missing, at_stake, affected = np.zeros((4, len(number)))
    hit, places = np.full((2, len(number)), "", dtype=object)
    for done in np.unique(number).tolist():
        runtime.step("Weighing variants", done, len(variants))
        variant, own = variants[done], slice(*number.searchsorted([done, done + 1]))
        damage = Damage(model, protein := variant.protein, variant.changes, variant.removed)
        if damage.has_unplaced_domains:
            unplaced[proteins.labels[protein]] = None
        second[own] = partners = np.sort(index.observed.listed_with(protein))
        sites, count = contacts_of(model).sites(first[own], partners), len(partners)
        stakes, best = damage.stakes(sites, partners), sites.first(count)
        at_stake[own], missing[own] = sum_by(sites.pair, stakes, count), damage.missing
        lost[own], places[own] = damage.lost(at_stake[own]), damage.places(sites, partners)
        affected[own] = np.where(best.pair < 0, np.nan, damage.affected(best))
        order = np.lexsort((-stakes, sites.pair))
        worst = sites[order[(sites.rank == 0) & (stakes[order] > 0)]]
        hit[own][worst.pair] = model.cached(SiteNames).pairs(worst)
    # Of a point mutation, only the end of a motif can be told.
    at_stake[np.isnan(lost) & (at_stake == 0)] = np.nan
    columns = {
        "variant": np.array([variant.typed for variant in variants], dtype=object)[number],
        "protein": proteins.ids[first],
        "partner": proteins.ids[second],
        "lost": lost,
        "name": proteins.names[first],
        "partner_name": proteins.names[second],
        "change": np.array([variant.change for variant in variants], dtype=object)[number],
        "missing": missing,
        "at_stake": at_stake,
        "interface_at_stake": hit,
        "affected": affected,
        "at_interface": places,
    }
    table = frame_of(columns).join(interfaces_of(model, first, second, runtime)[_OF_INTERFACE])
    notes = [note for variant in variants for note in variant.notes]
    notes += [POINT_MUTATION + " The table says where it lies."] * bool(np.isnan(lost).any())
    if alone := [v for v in variants if not v.known_partners]:
        listing = some_of([f"{v.typed} ({v.id})" for v in alone])
        notes.append(f"There is no known partner to lose for {listing}.")
    if unplaced:
        notes.append(
            f"The model does not know where domains lie in {some_of(list(unplaced))}, so it cannot "
            "tell which interfaces are hit. Infer it with a table of domains that has positions."
        )
    order = np.lexsort((-table["direct"], pd.Index(PLACES).get_indexer(places), -lost, number))
    return table.take(order).reset_index(drop=True), notes


def _united(deletions: list[Change]) -> list[Change]:
    united: list[Change] = []
    for start, stop, *_ in sorted(deletions):
        if united and start <= united[-1].stop:
            start, stop = united[-1].start, max(stop, united.pop().stop)
        united.append(Change(start, stop))
    return united


def _own_domains(parent: LookupQuery, term: str) -> list[int]:
    """Among a protein's few domains, the beginning of a name is enough: F-box for F-box-like."""
    names, domains = parent.index.domains, parent.query.domains.tolist()
    meant = [domain for domain in domains if names.knows(term) and domain in names.resolve(term)]
    begun = [d for d in domains if _letters(names.names[d]).startswith(_letters(term) or " ")]
    if meant or len(begun) == 1:
        return meant or begun
    listing = some_of([names.titled(domain) for domain in domains], 20) or "none"
    raise InputError(
        f"{quoted(term)} is no range of residues, such as 120-180, nor one domain of "
        f"{parent.title}, which has {listing}."
    )


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
