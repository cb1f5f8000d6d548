"""A row for each pair of chains: its proteins, residues and domains, beside the model's guess."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Ints, Mask
from ppi.domains.model.model import Model
from ppi.domains.network.structures import domains_at
from ppi.domains.queries.interfaces import given_interfaces
from ppi.domains.queries.parents import Parents
from ppi.domains.queries.sites import SiteNames
from ppi.domains.queries.structures.chains import Match, match_chain
from ppi.domains.queries.structures.complexes import FEWEST_CONTACTS, Complex

_COLUMNS = (
    *("protein_a", "protein_b", "touch", "source", "residues_a", "residues_b", "ipsae", "iptm"),
    *("domain_a", "domain_b", "expected_direct", "expected_domain_a", "expected_domain_b"),
    *("expected_confidence", "borne_out", "name_a", "name_b", "domain_name_a", "domain_name_b"),
    *("chain_a", "chain_b"),
)


class ChainPairs:
    def __init__(self, model: Model) -> None:
        self._model, self._parents = model, model.cached(Parents)
        if "sequences" not in model.tables:
            raise InputError(
                "The model has no sequences, by which chains are matched to its proteins. Add them "
                "with ppi update and `sequences`."
            )
        self._names = dict(
            zip(model.annotation.proteins, model.network.protein_names, strict=True)
        )
        self._matches = functools.cache(functools.partial(match_chain, parents=self._parents))
        # Chains that are no protein of the model, and those that fit several equally.
        self.strangers: list[str] = []
        self.ambiguous: list[str] = []
        # Structures with fewer than two protein chains.
        self.single: list[str] = []

    def table(self, complexes: Iterable[Complex], runtime: Runtime) -> pd.DataFrame:
        rows = [row for each in complexes for row in self._rows(each)]
        table = pd.DataFrame(rows, columns=[*_COLUMNS, "meeting"])
        table["borne_out"] = pd.array([None] * len(table), dtype="boolean")
        if len(table) and self._model.contacts is not None:
            guess = given_interfaces(self._model, table[["protein_a", "protein_b"]], runtime)
            for name in ("direct", "domain_a", "domain_b", "confidence"):
                table[f"expected_{name}"] = guess[name]
            guesses = zip(guess["domain_a"], guess["domain_b"], table["meeting"], strict=True)
            judged = [
                (a, b) in met
                if met is not None and a in self._domains and b in self._domains
                else None
                for a, b, met in guesses
            ]
            table["borne_out"] = pd.array(judged, dtype="boolean")
        for side in "ab":
            residues = table[f"residues_{side}"].astype("str").fillna("")
            domains = domains_at(
                self._model.network, table[f"protein_{side}"].astype("str"), residues
            )
            table[f"domain_{side}"] = self._model.cached(SiteNames).ids[domains.clip(-1)]
            table[f"name_{side}"] = table[f"protein_{side}"].map(self._names)
            table[f"domain_name_{side}"] = table[f"domain_{side}"].map(self._domains)
        figures = ["ipsae", "iptm", "expected_direct", "expected_confidence"]
        texts = [name for name in _COLUMNS if name not in (*figures, "touch", "borne_out")]
        table[texts] = table[texts].astype("str").fillna("")
        return table[list(_COLUMNS)].astype({"touch": int} | dict.fromkeys(figures, float))

    @functools.cached_property
    def _domains(self) -> dict[str, str]:
        """Each domain's name."""
        names = self._model.cached(SiteNames).names
        return dict(zip(self._model.annotation.domains, names, strict=False))

    def _rows(self, found: Complex) -> Iterator[dict[str, Any]]:
        """Copies that do not meet say nothing if other copies of the two proteins do."""
        if len(found.chains) < 2:
            self.single.append(found.source)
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
            row: dict[str, Any] = {
                "touch": pair in touching,
                "source": found.source,
                "meeting": None,
            }
            row |= zip(("ipsae", "iptm"), found.scores.get(pair, ()), strict=False)
            row |= zip(
                ("protein_a", "protein_b", "chain_a", "chain_b"), (*proteins, *pair), strict=True
            )
            if pair in touching:
                row |= self._interface([matches[chain] for chain in pair], found.contacts[pair])
            yield row

    def _match(self, found: Complex, chain: str) -> Match:
        sequence, own_name = found.chains[chain], f"{found.source} chain {chain}"
        if not (matches := self._matches(sequence)):
            self.strangers.append(own_name)
            # Copies of it share the first one's name.
            first = next(name for name, other in found.chains.items() if other == sequence)
            return Match(f"{found.source} chain {first}", found.numbers[chain], 0)
        # A job is called after its proteins, which tells identical paralogs apart.
        words = set(re.split(r"[\s_]+", found.source.upper()))
        named = [
            m
            for m in matches
            if words & {m.protein.upper(), self._names.get(m.protein, "").upper()}
        ]
        choices = named or sorted(
            matches, key=lambda match: -self._model.proteins.entry(match.protein, "").partners
        )
        if len(choices) > 1:
            self.ambiguous.append(f"{own_name}: {' or '.join(m.protein for m in choices[:3])}")
        return choices[0]

    def _interface(self, matches: list[Match], contacts: Ints) -> dict[str, Any]:
        """`meeting` has the domain pairs that touch, if the domains' positions are known."""
        sides = zip(matches, contacts.T, strict=True)
        residues = np.array([match.numbers[places] for match, places in sides])
        residues = residues[:, (residues > 0).all(axis=0)]  # a tag's contacts are not the protein's
        if residues.shape[1] < FEWEST_CONTACTS:
            return {"touch": False}
        ours, theirs = map(self._within_domains, (match.protein for match in matches), residues)
        meeting = {
            (a, b) for a in ours for b in theirs if (ours[a] & theirs[b]).sum() >= FEWEST_CONTACTS
        }
        if matches[0].protein == matches[1].protein:
            meeting |= {(b, a) for a, b in meeting}
        return {
            "residues_a": as_ranges(residues[0]),
            "residues_b": as_ranges(residues[1]),
            "meeting": meeting if ours and theirs else None,
        }

    def _within_domains(self, protein: str, residues: Ints) -> dict[str, Mask]:
        """For each domain that has positions, which of the residues lie in a copy of it."""
        annotation, within = self._model.annotation, dict[str, Mask]()
        [place] = annotation.proteins.get_indexer([protein])
        for domain, start, end in self._model.annotation.copies_in(place):
            if start:
                name, inside = annotation.domains[domain], (residues >= start) & (residues <= end)
                within[name] = within.get(name, False) | inside
        return within


def as_ranges(residues: Ints) -> str:
    """Such as 5,7-9."""
    numbers = np.unique(residues)
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs)
