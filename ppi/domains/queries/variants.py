"""The probability that an isoform or a mutant loses each known partner of its protein."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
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
from ppi.domains.queries.lookup.wording import quoted, shortened, some_of
from ppi.domains.queries.notation import check_range, parse_changes
from ppi.domains.queries.parents import Parents
from ppi.domains.queries.sites import SiteNames, contacts_of, direct_of, first_sites

_RANGE = re.compile(r"([0-9]{1,9})(?:\s*(?:[-–—:]|\.\.)\s*([0-9]{1,9}))?")
_OF_INTERFACE = (
    *("direct", "domain_a", "domain_b", "confidence", "basis", "start_a", "end_a"),
    *("domain_name_a", "domain_name_b", "interface", "source"),
)


@dataclass(frozen=True)
class Variant:
    name: str
    # A place in the index's proteins.
    protein: int
    changes: Sequence[Change]
    # In words.
    change: str
    # Domains that are gone whole.
    removed: Sequence[int] = ()
    notes: Sequence[str] = ()


def variant_without(index: LookupIndex, protein: int, parts: Sequence[str]) -> Variant:
    """One variant that lacks all these domains and ranges of residues."""
    changes, removed, words, regions = [], [], [], index.regions_of(protein)
    parts = [part.strip() for part in parts if part.strip()]
    if not parts:
        raise InputError("`without` is empty. Give a domain, or residues such as 120-180.")
    for part in parts:
        if span := _RANGE.fullmatch(part):
            first, last = int(span[1]), int(span[2] or span[1])
            check_range(index, protein, first, last)
            changes.append(Change(first - 1, last))
            words.append(str(changes[-1]))
            continue
        for domain in _own_domains(index, protein, part):
            copies = (r for r in regions if r.start and r.domain == index.domains.ids[domain])
            spans = some_of([f"{copy.start}–{copy.end}" for copy in copies])
            words.append(f"{index.domains.labels[domain]}{spans and f' ({spans})'} missing")
            removed.append(domain)
    label, notes = index.proteins.labels[protein], []
    if not index.length_of(protein):
        notes.append(
            f"The model does not know the length of {label}, so what is missing is an estimate."
        )
    name, change = f"{label} without {', '.join(parts)}", "; ".join(dict.fromkeys(words))
    return Variant(name, protein, _united(changes), change, removed, notes)


def variant_of_change(index: LookupIndex, protein: int, text: str) -> Variant:
    changes, label = sorted(parse_changes(index, protein, text)), index.proteins.labels[protein]
    if any(after.start < before.stop for before, after in pairwise(changes)):
        raise InputError(f"The changes of {quoted(text)} overlap.")
    notes = []
    if not index.model.network.sequences.get(index.proteins.ids[protein], ""):
        notes.append(f"The model has no sequence of {label}, so no reference residue was checked.")
    return Variant(f"{label} {shortened(text)}", protein, changes, in_words(changes), notes=notes)


def variant_of_sequence(
    index: LookupIndex, title: str, sequence: str, protein: int | None = None
) -> Variant | None:
    """Of this protein if one is given, else of the nearest. None if no protein is near."""
    parents, proteins = index.model.cached(Parents), index.proteins
    if "sequences" not in index.model.network.side_tables:
        raise InputError("The model has no sequences to align to. Infer it again with `sequences`.")
    check_length(sequence)
    if protein is None:
        named = named_by(index, title)
        # After an early frameshift, only the title can tell.
        titled = (parents.aligned(name, sequence) for name in named)
        short = (p for p in titled if p.is_same_gene and len(sequence) < p.length)
        if not (found := parents.near(sequence, named) or list(short)):
            return None
    elif not (found := [parents.aligned(proteins.ids[protein], sequence)])[0].length:
        raise InputError(f"The model has no sequence of {proteins.titled(protein)}.")
    asked, best = query_of_variant(index, title, found), max(found, key=lambda p: p.identical)
    if not best.is_near(len(sequence)):
        asked = asked.noting(
            f"{title} has only {best.identical:,} of the {best.length:,} residues of "
            f"{proteins.titled(asked.protein or 0)}. Check that it is a variant of that protein."
        )
    change = in_words(asked.changes)
    return Variant(title, asked.protein or 0, asked.changes, change, notes=asked.notes)


def lost_partners(
    index: LookupIndex, variants: Sequence[Variant], runtime: Runtime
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
        stakes, best = damage.stakes(sites, partners), first_sites(sites, count, sites.rank == 0)
        at_stake[own], missing[own] = sum_by(sites.pair, stakes, count), damage.missing
        lost[own], places[own] = damage.lost(at_stake[own]), damage.places(sites, partners)
        affected[own] = np.where(best.pair < 0, np.nan, damage.affected(best))
        order = np.lexsort((-stakes, sites.pair))
        worst = sites[order[(sites.rank == 0) & (stakes[order] > 0)]]
        hit[own][worst.pair] = model.cached(SiteNames).pairs(worst)
    # Of a point mutation, only the end of a motif can be told.
    at_stake[np.isnan(lost) & (at_stake == 0)] = np.nan
    columns = {
        "variant": np.array([variant.name for variant in variants], dtype=object)[number],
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
    interfaces = interfaces_of(model, first, second, direct_of(model, first, second), runtime)
    table = frame_of(columns).join(interfaces[list(_OF_INTERFACE)])
    notes = list(dict.fromkeys(note for variant in variants for note in variant.notes))
    notes += [POINT_MUTATION + " The table says where it lies."] * bool(np.isnan(lost).any())
    if alone := [v for v in variants if not proteins.partner_counts[v.protein]]:
        listing = some_of([f"{v.name} ({proteins.ids[v.protein]})" for v in alone])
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


def _own_domains(index: LookupIndex, protein: int, term: str) -> list[int]:
    """Among a protein's few domains, the beginning of a name is enough: F-box for F-box-like."""
    names, domains = index.domains, index.query_of(protein).domains.tolist()
    meant = [domain for domain in domains if names.knows(term) and domain in names.resolve(term)]
    begun = [d for d in domains if _letters(names.names[d]).startswith(_letters(term) or " ")]
    if meant or len(begun) == 1:
        return meant or begun
    listing = some_of([names.titled(domain) for domain in domains], 20) or "none"
    raise InputError(
        f"{quoted(term)} is no range of residues, such as 120-180, nor one domain of "
        f"{index.proteins.titled(protein)}, which has {listing}."
    )


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
