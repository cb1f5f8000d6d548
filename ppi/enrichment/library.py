"""A library of gene sets: built once, then asked about any number of lists."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from ppi.core.account import Account
from ppi.core.errors import InputError, unknown_name
from ppi.core.ids import IdMatcher
from ppi.enrichment.ontology import Ontology, closure, links

_GO_NAMESPACES = {
    "BP": "biological_process",
    "MF": "molecular_function",
    "CC": "cellular_component",
}
_SHARED_BY_ACCIDENT = 0.01
# Real libraries of this many genes each have some in common.
_SURE_TO_SHARE = 500


@dataclass(frozen=True, eq=False)
class Library:
    """`members` is genes × sets and `parents` sets × sets, in the order of the two tables.

    `genes` has the columns gene, name and aliases (joined by "|"); `sets` has term, name and
    namespace. Every gene is in a set, and every set has a gene.
    """

    genes: pd.DataFrame
    sets: pd.DataFrame
    members: sparse.csr_array
    parents: sparse.csr_array
    summary: dict[str, Any]

    @classmethod
    def from_sets(cls, memberships: pd.DataFrame, genes: pd.DataFrame | None = None) -> Self:
        """From a row for each gene of each set: term, gene and, if there are any, name."""
        if memberships.empty:
            raise InputError("There are no gene sets.")
        set_rows, terms = pd.factorize(memberships["term"])
        gene_rows, gene_ids = pd.factorize(memberships["gene"], sort=True)
        names = memberships.reindex(columns=["name"], fill_value="").fillna("")["name"]
        names = names.array[np.unique(set_rows, return_index=True)[1]]
        sets = pd.DataFrame({"term": terms, "name": names, "namespace": ""})
        members = links(gene_rows, set_rows, (len(gene_ids), len(terms)))
        account = Account(taken=members.nnz)
        account.leave_out("repeated", len(memberships) - members.nnz)
        no_parents = sparse.csr_array((len(terms), len(terms)), dtype=bool)
        summary = {"memberships": account.as_dict()}
        return cls(_described(gene_ids, genes), sets, members, no_parents, summary)

    @classmethod
    def from_ontology(
        cls, ontology: Ontology, annotations: pd.DataFrame, genes: pd.DataFrame | None = None
    ) -> Self:
        """From annotations (gene, term). A gene belongs to its terms and all their ancestors."""
        id_rows, ids = pd.factorize(annotations["term"])
        gene_rows, gene_ids = pd.factorize(annotations["gene"], sort=True)
        current = ontology.current_terms(ids)
        uses = np.bincount(id_rows, minlength=len(ids))
        followed = np.diff(current.indptr) > 0
        former = ids.isin(ontology.former_ids["former"]) & (ontology.ids.get_indexer(ids) < 0)
        if not followed.any():
            raise InputError(
                f"No annotation names a term of the ontology: they have ids such as "
                f"{', '.join(ids[:3])}, and it has {', '.join(ontology.ids[:3])}."
            )
        account = Account(taken=int(uses[followed].sum()))
        for reason, lost in [
            ("obsolete term without a replacement", former & ~followed),
            ("term not in the ontology", ~former & ~followed),
        ]:
            account.leave_out(reason, uses[lost].sum(), ids[lost])
        direct = links(gene_rows, id_rows, (len(gene_ids), len(ids)))
        members = direct @ closure(current, ontology.parent_matrix)
        annotated = np.flatnonzero(np.diff(members.indptr))
        used = np.flatnonzero(np.bincount(members.indices))
        summary = {
            "ontology_version": ontology.version,
            "memberships": account.as_dict(),
            "followed_to_a_current_term": int(uses[former & followed].sum()),
        }
        return cls(
            _described(gene_ids[annotated], genes),
            ontology.terms.iloc[used].reset_index(drop=True),
            members[annotated][:, used],
            ontology.parent_matrix[used][:, used],
            summary,
        )

    @classmethod
    def joined(cls, libraries: Mapping[str, Self]) -> Self:
        """Libraries of plain sets as one, in which each has its name as its namespace."""
        _refuse_unlike_ids(libraries)
        parts = libraries.values()
        rows, ids = pd.factorize(pd.concat([part.genes["gene"] for part in parts]), sort=True)
        members = _merged(sparse.block_diag([part.members for part in parts], "csr"), rows)
        named = [part.sets.assign(namespace=name) for name, part in libraries.items()]
        sets = pd.concat(named, ignore_index=True)
        no_parents = sparse.csr_array((len(sets), len(sets)), dtype=bool)
        summary = {"joined": {name: part.summary for name, part in libraries.items()}}
        return cls(_described(ids, None), sets, members, no_parents, summary)

    @cached_property
    def examples(self) -> str:
        """A few of the genes, for messages."""
        shown = self.genes.iloc[:: max(1, len(self.genes) // 3)].head(3).itertuples()
        return ", ".join(f"{row.gene} ({row.name})" if row.name else row.gene for row in shown)

    @cached_property
    def matcher(self) -> IdMatcher:
        return IdMatcher.of_proteins(self.genes.rename(columns={"gene": "protein"}))

    @cached_property
    def gene_rows(self) -> dict[str, int]:
        return {gene: row for row, gene in enumerate(self.genes["gene"].tolist())}

    @cached_property
    def set_sizes(self) -> np.ndarray:
        return np.bincount(self.members.indices, minlength=len(self.sets))

    def symbols(self, ids: Collection[str]) -> dict[str, str]:
        """For the ids that mean a gene with a name, that name."""
        names, found = self.genes["name"].tolist(), self.matcher.match_all(ids).found
        return {id: name for id, gene in found.items() if (name := names[self.gene_rows[gene]])}

    def in_namespaces(self, names: Collection[str]) -> np.ndarray:
        """A mask of the sets in any of these namespaces, or of all sets if none is named."""
        if not names:
            return np.ones(len(self.sets), dtype=bool)
        known, meant = [name for name in self.sets["namespace"].unique() if name], []
        for name in names:
            spelt = _GO_NAMESPACES.get(name.upper(), name.replace(" ", "_"))
            meant.append((name if name in known else spelt).lower())
            if meant[-1] not in map(str.lower, known):
                raise unknown_name("namespace", name, known)
        return self.sets["namespace"].str.lower().isin(meant).to_numpy()

    def counting(self, ids: Collection[str]) -> Self:
        """The library that counts what most of these ids name: gene products, or else genes."""
        if self.by_name is self:
            return self
        spellings = {*ids, *map(str.upper, ids)}
        products, genes = (len(view.gene_rows.keys() & spellings) for view in (self, self.by_name))
        return self if products > genes else self.by_name

    @cached_property
    def by_name(self) -> Self:
        """The library with one row for each name: a gene's several products become the gene."""
        names = self.genes["name"].where(self.genes["name"] != "", self.genes["gene"])
        rows, distinct = pd.factorize(names, sort=True)
        if len(distinct) == len(names):
            return self
        other_names = (self.genes["gene"] + "|" + self.genes["aliases"]).str.strip("|")
        aliases = (other_names + "|").groupby(rows).sum().str.strip("|")
        genes = pd.DataFrame({"gene": distinct, "name": "", "aliases": aliases})
        return replace(self, genes=genes, members=_merged(self.members, rows))


def _merged(members: sparse.csr_array, rows: np.ndarray) -> sparse.csr_array:
    """Row i goes into row `rows[i]`."""
    return links(rows, np.arange(len(rows)), (rows.max() + 1, len(rows))) @ members


def _refuse_unlike_ids(libraries: Mapping[str, Library]) -> None:
    """Two ids for each gene would double the universe, and so make every p too small."""
    for (name, one), (other_name, other) in combinations(libraries.items(), 2):
        fewer = min(len(one.genes), len(other.genes))
        shared = len(one.gene_rows.keys() & other.gene_rows.keys())
        numbered = {part.genes["gene"].str.isdigit().mean() > 0.5 for part in (one, other)}
        if shared <= _SHARED_BY_ACCIDENT * fewer and (fewer >= _SURE_TO_SHARE or len(numbered) > 1):
            raise InputError(
                f"{name} and {other_name} share {shared:,} genes, so their ids seem to be of two "
                f"kinds: {one.examples} and {other.examples}. Test them "
                "one at a time, with an id map for one of them."
            )


def _described(ids: pd.Index, genes: pd.DataFrame | None) -> pd.DataFrame:
    if genes is None:
        return pd.DataFrame({"gene": ids, "name": "", "aliases": ""})
    known = genes.drop_duplicates("gene").set_index("gene")[["name", "aliases"]]
    return known.reindex(ids.rename("gene")).fillna("").reset_index()
