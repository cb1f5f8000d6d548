"""Which protein has which domains, with integer ids that do not depend on the input's order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ppi.domains.arrays import Ints, Mask, pair_keys, positions
from ppi.domains.network.domain_pairs import DomainPairs


@dataclass(frozen=True, eq=False)
class Annotation:
    """A protein's or a domain's id is its place in `proteins` or `domains`, which are sorted."""

    # Every protein that has a domain or an embedding, or is in a listed pair.
    proteins: pd.Index
    domains: pd.Index
    # Proteins × domains, 1 where the protein has the domain, however often.
    incidence: csr_array
    # A number for each domain's clan, or -1.
    clans: Ints
    # The tidy table, a row for each occurrence, with positions where they are known.
    occurrences: pd.DataFrame

    @classmethod
    def from_tables(
        cls,
        domains: pd.DataFrame,
        interactions: Sequence[pd.DataFrame] = (),
        domain_names: pd.DataFrame | None = None,
        more_proteins: Sequence[pd.Series] = (),
    ) -> Self:
        ends = (table[end] for table in interactions for end in ("protein_a", "protein_b"))
        proteins = _sorted_names(domains["protein"], *ends, *more_proteins)
        names = _sorted_names(domains["domain"])
        places = positions(proteins, domains["protein"]), positions(names, domains["domain"])
        incidence = csr_array((np.ones(len(domains)), places), shape=(len(proteins), len(names)))
        incidence.data[:] = 1
        return cls(proteins, names, incidence, _clans(names, domain_names), domains)

    @cached_property
    def domain_counts(self) -> Ints:
        """How many different domains each protein has."""
        return np.diff(self.incidence.indptr).astype(np.int64)

    @cached_property
    def annotated(self) -> Mask:
        return self.domain_counts > 0

    def pairs_in(self, table: pd.DataFrame, kind: Literal["domain", "protein"]) -> DomainPairs:
        """A table's pairs of such ids, sorted, and without those that are not known here."""
        names = self.domains if kind == "domain" else self.proteins
        ends = positions(names, table[f"{kind}_a"]), positions(names, table[f"{kind}_b"])
        return DomainPairs.of_keys(
            [pair_keys(*ends, len(names))[np.minimum(*ends) >= 0]], len(names)
        )

    def domains_of(self, protein: int) -> Ints:
        start, stop = self.incidence.indptr[protein : protein + 2]
        return self.incidence.indices[start:stop]

    def proteins_with(self, domain: int) -> Ints:
        start, stop = self.by_domain.indptr[domain : domain + 2]
        return self.by_domain.indices[start:stop]

    @cached_property
    def by_domain(self) -> csr_array:
        return self.incidence.T.tocsr()

    @cached_property
    def copies(self) -> pd.DataFrame:
        """The `protein`, `domain`, `start` and `end` of each occurrence, by id and in order.
        Positions count from 1, and are 0 where they are not known."""
        table = self.occurrences.reindex(columns=["protein", "domain", "start", "end"])
        # Each screen lists its proteins' domains again, and not every screen with positions.
        table = table.assign(
            protein=positions(self.proteins, table["protein"]),
            domain=positions(self.domains, table["domain"]),
        ).drop_duplicates()
        table = table[table["start"].notna() | ~table.duplicated(["protein", "domain"], keep=False)]
        return table.fillna(0).astype(np.int64).sort_values(["protein", "start", "domain"])

    def copies_in(self, protein: int) -> list[list[int]]:
        """The domain, start and end of each copy, from the protein's start to its end."""
        rows = self._copy_rows
        return rows[slice(*rows[:, 0].searchsorted([protein, protein + 1])), 1:].tolist()

    def spans(self, proteins: Ints, domains: Ints) -> Ints:
        """Rows of start and end. A repeated domain runs from its first copy to its last, since no
        network tells them apart."""
        wanted = pd.MultiIndex.from_arrays([proteins, domains])
        return self._spans.reindex(wanted, fill_value=0).to_numpy()

    @cached_property
    def _copy_rows(self) -> Ints:
        return np.asfortranarray(self.copies)

    @cached_property
    def _spans(self) -> pd.DataFrame:
        return self.copies.groupby(["protein", "domain"]).agg({"start": "min", "end": "max"})


def _sorted_names(*columns: pd.Series) -> pd.Index:
    names = pd.concat([column.astype("str") for column in columns]).unique()
    return pd.Index(names, dtype="str").sort_values()


def _clans(domains: pd.Index, domain_names: pd.DataFrame | None) -> Ints:
    if domain_names is None or "clan" not in domain_names:
        return np.full(len(domains), -1)
    members = domain_names.loc[domain_names["clan"].fillna("") != "", ["domain", "clan"]]
    clan_of = members.sort_values("clan").drop_duplicates("domain").set_index("domain")["clan"]
    return pd.factorize(clan_of.reindex(domains), sort=True)[0]
