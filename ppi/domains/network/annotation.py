"""Which protein has which domains, with integer ids that do not depend on the input's order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ppi.domains.arrays import Ints, Mask, positions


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

    def of_proteins(self, chosen: Mask) -> Self:
        """Of some of the proteins. Domains keep their ids."""
        rows = chosen[positions(self.proteins, self.occurrences["protein"])]
        return replace(
            self,
            proteins=self.proteins[chosen],
            incidence=self.incidence[chosen],
            occurrences=self.occurrences[rows],
        )

    @cached_property
    def domain_counts(self) -> Ints:
        """How many different domains each protein has."""
        return np.diff(self.incidence.indptr).astype(np.int64)

    @cached_property
    def annotated(self) -> Mask:
        return self.domain_counts > 0

    def domains_of(self, protein: int) -> Ints:
        start, stop = self.incidence.indptr[protein : protein + 2]
        return self.incidence.indices[start:stop]

    def proteins_with(self, domain: int) -> Ints:
        start, stop = self.by_domain.indptr[domain : domain + 2]
        return self.by_domain.indices[start:stop]

    @cached_property
    def by_domain(self) -> csr_array:
        return self.incidence.T.tocsr()


def _sorted_names(*columns: pd.Series) -> pd.Index:
    names = pd.concat([column.astype("str") for column in columns]).unique()
    return pd.Index(names, dtype="str").sort_values()


def _clans(domains: pd.Index, domain_names: pd.DataFrame | None) -> Ints:
    if domain_names is None or "clan" not in domain_names:
        return np.full(len(domains), -1)
    members = domain_names.loc[domain_names["clan"].fillna("") != "", ["domain", "clan"]]
    clan_of = members.sort_values("clan").drop_duplicates("domain").set_index("domain")["clan"]
    return pd.factorize(clan_of.reindex(domains), sort=True)[0]
