"""A row for each pair of chains: its proteins, residues and domains, beside the model's guess."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.results.table import BY_OPERATION
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Ints, Mask
from ppi.domains.model.model import Model
from ppi.domains.network.structures import OUTSIDE, domain_at
from ppi.domains.queries.interfaces import given_interfaces
from ppi.domains.queries.parents import Parents
from ppi.domains.queries.sites import SiteNames
from ppi.domains.queries.structures.complexes import FEWEST_CONTACTS, Complex

# Rabbit actin, at 87%, is not yeast's.
_LEAST_IDENTITY = 0.9
# A chain may be mostly a tag or a fused carrier, if so many of its residues are the protein's.
_SURE_RESIDUES = 50
# A shorter peptide is in some protein by chance.
_SHORTEST_PEPTIDE = 8
_LONGEST_PEPTIDE = 30
# Against −1 for a mismatch, so that a stretch goes on while a third of it is identical.
_MATCH, _GAP = 2, -10
# Each column's blank. `meeting` only serves `borne_out`.
_BLANK = {
    name.replace("[ab]", side): {str: "", int: 0, float: np.nan, bool: None}[kind]
    for name, (kind, _) in BY_OPERATION["structures"].columns.items()
    for side in "ab"
} | {"meeting": None}
_SINGLE = "Structures with fewer than two protein chains, which give no row"
_STRANGERS = "Chains that are no protein of the model, and keep their own names"
_AMBIGUOUS = "Chains that fit several proteins, of which the first was taken"


class Match(NamedTuple):
    protein: str
    # For each place in the chain its residue in the protein, counted from 1, or 0 for a tag.
    numbers: Ints
    identical: int


def match_chain(chain: str, parents: Parents) -> list[Match]:
    """The proteins that fit best: several only if they are the same over the chain's length."""
    seen = len(chain) - chain.count("X")
    if seen < _SHORTEST_PEPTIDE:
        return []
    candidates = parents.candidates(chain)
    if not candidates and seen <= _LONGEST_PEPTIDE:
        candidates = parents.containing(chain.replace("X", "."))
    sequences = {protein: parents.sequences[protein] for protein in candidates}
    places = np.arange(1, len(chain) + 1)
    matches = [Match(p, places + s.find(chain), seen) for p, s in sequences.items() if chain in s]
    matches = matches or [m for p, s in sequences.items() if (m := _aligned(chain, p, s, seen))]
    return [match for match in matches if match.identical == max(m.identical for m in matches)]


def _aligned(chain: str, protein: str, sequence: str, seen: int) -> Match | None:
    """The best stretch of a global alignment. It leaves out tags, but spans a homolog's changes."""
    import gemmi

    scoring = gemmi.AlignmentScoring()
    scoring.match, scoring.mismatch, scoring.gapo, scoring.gape = _MATCH, -1, _GAP, -1
    alignment = gemmi.align_string_sequences(list(chain), list(sequence), [], scoring)
    ours, theirs = (np.array(list(alignment.add_gaps(*s))) for s in [(chain, 1), (sequence, 2)])
    paired, same = (ours != "-") & (theirs != "-"), ours == theirs
    compared, opens_gap = paired & (ours != "X"), ~paired & np.append(True, paired[:-1])
    totals = np.append(0, np.cumsum((_MATCH + 1) * same - compared + _GAP * opens_gap))
    stop = (totals - np.minimum.accumulate(totals)).argmax()
    within = np.zeros(len(ours), dtype=bool)
    within[totals[: stop + 1].argmin() : stop] = True
    identical = int((same & within).sum())
    enough = min(_SURE_RESIDUES, max(min(seen, len(sequence)) / 2, _SHORTEST_PEPTIDE))
    if identical < max(enough, _LEAST_IDENTITY * (compared & within).sum()):
        return None
    numbers = np.cumsum(theirs != "-") * (paired & within)
    return Match(protein, numbers[ours != "-"], identical)


class ChainPairs:
    def __init__(self, model: Model) -> None:
        if "sequences" not in model.tables:
            raise InputError(
                "The model has no sequences, by which chains are matched to its proteins. Add them "
                "with ppi update and `sequences`."
            )
        self._model, self._sites = model, model.cached(SiteNames)
        self._entry = functools.cache(model.matcher.entry)
        self._matches = functools.cache(lambda chain: match_chain(chain, model.cached(Parents)))
        # The structures or chains of which each remark holds.
        self.remarks: dict[str, list[str]] = {_SINGLE: [], _STRANGERS: [], _AMBIGUOUS: []}

    def table(self, complexes: Iterable[Complex], runtime: Runtime) -> pd.DataFrame:
        rows = [row for each in complexes for row in self._rows(each)]
        # The blank row types the columns even of an empty table.
        table = pd.DataFrame([_BLANK, *rows])[1:].reset_index(drop=True)
        if rows and self._model.contacts is not None:
            guess = given_interfaces(self._model, table, runtime)
            for name in ("direct", "domain_a", "domain_b", "confidence"):
                table[f"expected_{name}"] = guess[name]
            domains = set(self._model.annotation.domains.tolist())
            table["borne_out"] = [
                (a, b) in met if met is not None and {a, b} <= domains else None
                for a, b, met in zip(guess.domain_a, guess.domain_b, table.meeting, strict=True)
            ]
        return table.drop(columns="meeting").astype({"borne_out": "boolean"})

    def _rows(self, found: Complex) -> Iterator[dict[str, Any]]:
        """Copies that do not meet say nothing if other copies of the two proteins do."""
        if len(found.chains) < 2:
            self.remarks[_SINGLE].append(found.source)
            return
        matches = {chain: self._match(found, chain) for chain in found.chains}
        pairs = list(itertools.combinations(found.chains, 2))
        touching = {pair for pair in pairs if len(found.contacts.get(pair, ())) >= FEWEST_CONTACTS}
        told = {frozenset(matches[chain].protein for chain in pair) for pair in touching}
        for pair in pairs:
            proteins = [matches[chain].protein for chain in pair]
            if pair not in touching and frozenset(proteins) in told:
                continue
            told.add(frozenset(proteins))
            row: dict[str, Any] = _BLANK | {"source": found.source}
            row |= zip(("ipsae", "iptm"), found.scores.get(pair, ()), strict=False)
            for side, protein, chain in zip("ab", proteins, pair, strict=True):
                row |= {f"protein_{side}": protein, f"chain_{side}": chain}
                row[f"name_{side}"] = self._entry(protein).name
            if pair in touching:
                row |= self._interface([matches[chain] for chain in pair], found.contacts[pair])
            yield row

    def _match(self, found: Complex, chain: str) -> Match:
        sequence, own_name = found.chains[chain], f"{found.source} chain {chain}"
        if not (matches := self._matches(sequence)):
            self.remarks[_STRANGERS].append(own_name)
            # Copies of it share the first one's name.
            first = next(name for name, other in found.chains.items() if other == sequence)
            return Match(f"{found.source} chain {first}", found.numbers[chain], 0)
        # A job is called after its proteins, which tells identical paralogs apart.
        words = set(re.split(r"[\s_]+", found.source.upper()))
        named = [
            m for m in matches if words & {m.protein.upper(), self._entry(m.protein).name.upper()}
        ]
        choices = named or sorted(matches, key=lambda m: -self._entry(m.protein).partners)
        if len(choices) > 1:
            fitting = " or ".join(match.protein for match in choices[:3])
            self.remarks[_AMBIGUOUS].append(f"{own_name}: {fitting}")
        return choices[0]

    def _interface(self, matches: list[Match], contacts: Ints) -> dict[str, Any]:
        """`meeting` has the domain pairs that touch, if the domains' positions are known."""
        sides = zip(matches, contacts.T, strict=True)
        residues = np.array([match.numbers[places] for match, places in sides])
        residues = residues[:, (residues > 0).all(axis=0)]  # a tag's contacts are not the protein's
        if residues.shape[1] < FEWEST_CONTACTS:
            return {}
        annotation, row = self._model.annotation, dict[str, Any](touch=1)
        proteins = annotation.proteins.get_indexer([match.protein for match in matches])
        for side, protein, own in zip("ab", proteins, map(as_ranges, residues), strict=True):
            domain = max(domain_at(annotation, protein, own), OUTSIDE)
            row |= {f"residues_{side}": own, f"domain_{side}": self._sites.ids[domain]}
            row[f"domain_name_{side}"] = self._sites.names[domain]
        ours, theirs = map(self._within_domains, proteins, residues)
        meeting = {
            (a, b) for a in ours for b in theirs if (ours[a] & theirs[b]).sum() >= FEWEST_CONTACTS
        }
        if matches[0].protein == matches[1].protein:
            meeting |= {(b, a) for a, b in meeting}
        return row | {"meeting": meeting if ours and theirs else None}

    def _within_domains(self, protein: int, residues: Ints) -> dict[str, Mask]:
        """For each domain that has positions, which of the residues lie in a copy of it."""
        within = dict[str, Mask]()
        for domain, start, end in self._model.annotation.copies_in(protein):
            if start:
                name, inside = self._sites.ids[domain], (residues >= start) & (residues <= end)
                within[name] = within.get(name, False) | inside
        return within


def as_ranges(residues: Ints) -> str:
    """Such as 5,7-9."""
    numbers = np.unique(residues)
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs)
