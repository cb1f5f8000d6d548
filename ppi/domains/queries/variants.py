"""The chance that each known partner of a protein is lost by an isoform or a mutant of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.frames import Columns, frame_of
from ppi.core.runtime import Runtime
from ppi.domains.arrays import sum_by
from ppi.domains.queries.alignment import Change, in_words
from ppi.domains.queries.damage import Damage
from ppi.domains.queries.interfaces import interfaces_of
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.sequences import (
    MAX_SEQUENCE_LENGTH,
    check_protein,
    named_by,
    nearest_protein,
)
from ppi.domains.queries.lookup.wording import quoted, some_of
from ppi.domains.queries.parents import Parents
from ppi.domains.queries.sites import contacts_of, direct_of, site_texts, spread

_RANGE = re.compile(r"([0-9]{1,9})(?:\s*(?:[-–—:]|\.\.)\s*([0-9]{1,9}))?")
_OF_INTERFACE = (
    *("direct", "domain_a", "domain_b", "confidence", "basis", "start_a", "end_a"),
    *("domain_name_a", "domain_name_b", "interface"),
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
    changes, removed, words = [], [], []
    for part in filter(None, map(str.strip, parts)):
        if span := _RANGE.fullmatch(part):
            changes.append(_deletion(index, protein, int(span[1]), int(span[2] or span[1])))
            words.append(str(changes[-1]))
        else:
            removed += (domains := _own_domains(index, protein, part))
            words += [_removal(index, protein, domain) for domain in domains]
    if not words:
        raise InputError("`without` is empty. Give a domain, or residues such as 120-180.")
    name = f"{index.proteins.labels[protein]} without {', '.join(map(str.strip, parts))}"
    return Variant(name, protein, _united(changes), "; ".join(dict.fromkeys(words)), removed)


def variant_of_sequence(
    index: LookupIndex, title: str, sequence: str, protein: int | None = None
) -> Variant | None:
    """Of this protein if one is given, else of the nearest. None if no protein is near."""
    parents, proteins = index.model.cached(Parents), index.proteins
    if not len(parents):
        raise InputError("The model has no sequences to align to. Infer it again with `sequences`.")
    check_protein(title, sequence)
    if protein is None:
        named = named_by(index, title)
        found = parents.nearest(sequence, named)
        # After an early frameshift, only the title can tell.
        short = (parents.aligned(name, sequence) for name in named)
        found = found or [p for p in short if p.is_same_gene and len(sequence) < p.length][:1]
    else:
        found = [parents.aligned(proteins.ids[protein], sequence)]
        if not found[0].length:
            raise InputError(f"The model has no sequence of {proteins.titled(protein)}.")
    if not found:
        return None
    chosen, parent, notes = nearest_protein(index, title, found)
    if not parent.is_near(len(sequence)):
        notes.append(
            f"{title} has only {parent.alignment.identical:,} of the {parent.length:,} residues "
            f"of {proteins.titled(chosen)}. Check that it is a variant of that protein."
        )
    changes = parent.alignment.changes
    return Variant(title, chosen, changes, in_words(changes), notes=notes)


def lost_partners(
    index: LookupIndex, variants: Sequence[Variant], runtime: Runtime
) -> tuple[pd.DataFrame, list[str]]:
    """A row for each known partner of each variant's parent, likeliest lost first; and notes."""
    model, proteins = index.model, index.proteins
    parts, unplaced, alone = [_no_rows()], {}, []
    for done, variant in enumerate(variants):
        runtime.step("Weighing variants", done, len(variants))
        protein = variant.protein
        if not proteins.partner_counts[protein]:
            alone.append(f"{variant.name} ({proteins.ids[protein]})")
            continue
        sequence = model.cached(Parents).sequence_of(proteins.ids[protein])
        length = None if sequence else index.length_of(protein)
        damage = Damage(model, protein, variant.changes, variant.removed, length)
        if damage.has_unplaced_domains:
            unplaced[proteins.labels[protein]] = True
        parts.append(_rows(index, done, protein, damage))
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    number, second = columns.pop("variant"), columns.pop("partner")
    first = np.array([variant.protein for variant in variants], dtype=np.int32)[number]
    leading = {
        "variant": np.array([variant.name for variant in variants], dtype=object)[number],
        "protein": proteins.ids[first],
        "partner": proteins.ids[second],
        "lost": columns.pop("lost"),
        "name": proteins.names[first],
        "partner_name": proteins.names[second],
        "change": np.array([variant.change for variant in variants], dtype=object)[number],
    }
    shared = interfaces_of(model, first, second, direct_of(model, first, second), runtime)
    notes = [note for variant in variants for note in variant.notes]
    if alone:
        notes.append(f"There is no known partner to lose for {some_of(alone)}.")
    if unplaced:
        notes.append(
            f"The model does not know where domains lie in {some_of(list(unplaced))}, so it cannot "
            "tell which interfaces are hit. Infer it with a table of domains that has positions."
        )
    return frame_of(leading | columns).join(shared[list(_OF_INTERFACE)]), notes


def _rows(index: LookupIndex, number: int, protein: int, damage: Damage) -> Columns:
    listed, places = index.observed.listed_with(protein)
    partners = np.sort(listed[index.observed.listed.positive[places]])
    count = len(partners)
    sites = contacts_of(index.model).sites(np.full(count, protein), partners)
    stakes = sites.confidence * damage.broken(sites, partners)
    order = np.lexsort((-stakes, sites.pair))
    hit, best = sites[order[(sites.rank == 0) & (stakes[order] > 0)]], sites[sites.rank == 0]
    named = index.model.cached(site_texts).pairs(hit)
    at_stake = sum_by(sites.pair, stakes, count)
    columns = {
        "variant": np.full(count, number),
        "partner": partners,
        "lost": damage.lost(at_stake),
        "missing": np.full(count, damage.missing),
        "at_stake": at_stake,
        "interface_at_stake": spread(named, hit.pair, count),
        "affected": spread(damage.affected(best), best.pair, count),
    }
    order = np.argsort(-columns["lost"], kind="stable")
    return {name: values[order] for name, values in columns.items()}


def _no_rows() -> Columns:
    kinds = {"variant": int, "partner": int, "lost": float, "missing": float, "at_stake": float}
    kinds |= {"interface_at_stake": object, "affected": float}
    return {name: np.zeros(0, kind) for name, kind in kinds.items()}


def _deletion(index: LookupIndex, protein: int, first: int, last: int) -> Change:
    length = index.length_of(protein)
    if not 1 <= first <= last:
        raise InputError(f"{first}-{last} is no range. Residues count from 1, the lower first.")
    if last > (length or MAX_SEQUENCE_LENGTH):
        size = f"{length:,}" if length else f"at most {MAX_SEQUENCE_LENGTH:,}"
        raise InputError(f"{index.proteins.titled(protein)} has {size} residues, not {last:,}.")
    return Change(first - 1, last)


def _united(deletions: list[Change]) -> list[Change]:
    united: list[Change] = []
    for start, stop, *_ in sorted(deletions):
        if united and start <= united[-1].stop:
            start, stop = united[-1].start, max(stop, united.pop().stop)
        united.append(Change(start, stop))
    return united


def _own_domains(index: LookupIndex, protein: int, term: str) -> list[int]:
    """Among a protein's few domains, the beginning of a name is enough: F-box for F-box-like."""
    names, own = index.domains, index.regions_of(protein)
    domains = list(dict.fromkeys(d for region in own for d in names.in_model(region.domain)))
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


def _removal(index: LookupIndex, protein: int, domain: int) -> str:
    copies = (copy for copy in index.regions_of(protein) if copy.start)
    spans = [f"{c.start}–{c.end}" for c in copies if c.domain == index.domains.ids[domain]]
    return index.domains.labels[domain] + (f" ({some_of(spans)})" if spans else "") + " missing"
