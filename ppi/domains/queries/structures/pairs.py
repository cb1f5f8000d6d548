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
from ppi.domains.network.structures import OUTSIDE, domain_at
from ppi.domains.queries.interfaces import given_interfaces
from ppi.domains.queries.parents import Parents
from ppi.domains.queries.sites import SiteNames
from ppi.domains.queries.structures.chains import Match, match_chain
from ppi.domains.queries.structures.complexes import FEWEST_CONTACTS, Complex

# Each column's blank. `meeting` only serves `borne_out`.
_BLANK = {
    "protein_a": "",
    "protein_b": "",
    "touch": 0,
    "source": "",
    "residues_a": "",
    "residues_b": "",
    "ipsae": np.nan,
    "iptm": np.nan,
    "domain_a": "",
    "domain_b": "",
    "expected_direct": np.nan,
    "expected_domain_a": "",
    "expected_domain_b": "",
    "expected_confidence": np.nan,
    "borne_out": None,
    "name_a": "",
    "name_b": "",
    "domain_name_a": "",
    "domain_name_b": "",
    "chain_a": "",
    "chain_b": "",
    "meeting": None,
}
_SINGLE = "Structures with fewer than two protein chains, which give no row"
_STRANGERS = "Chains that are no protein of the model, and keep their own names"
_AMBIGUOUS = "Chains that fit several proteins, of which the first was taken"


class ChainPairs:
    def __init__(self, model: Model) -> None:
        if "sequences" not in model.tables:
            raise InputError(
                "The model has no sequences, by which chains are matched to its proteins. Add them "
                "with ppi update and `sequences`."
            )
        self._model, self._sites = model, model.cached(SiteNames)
        self._names = dict(zip(model.annotation.proteins, model.network.protein_names, strict=True))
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
                row[f"name_{side}"] = self._name(protein)
            if pair in touching:
                row |= self._interface([matches[chain] for chain in pair], found.contacts[pair])
            yield row

    def _name(self, protein: str) -> str:
        return self._names.get(protein, "")

    def _match(self, found: Complex, chain: str) -> Match:
        sequence, own_name = found.chains[chain], f"{found.source} chain {chain}"
        if not (matches := self._matches(sequence)):
            self.remarks[_STRANGERS].append(own_name)
            # Copies of it share the first one's name.
            first = next(name for name, other in found.chains.items() if other == sequence)
            return Match(f"{found.source} chain {first}", found.numbers[chain], 0)
        # A job is called after its proteins, which tells identical paralogs apart.
        words = set(re.split(r"[\s_]+", found.source.upper()))
        named = [m for m in matches if words & {m.protein.upper(), self._name(m.protein).upper()}]
        choices = named or sorted(
            matches, key=lambda m: -self._model.matcher.entry(m.protein).partners
        )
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
