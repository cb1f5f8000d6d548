"""An ontology's terms, and how an annotation to one of them rises to its ancestors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse


@dataclass(frozen=True)
class Ontology:
    """`terms` (term, name, namespace) holds the current terms alone.

    `parents` (term, parent) holds the `is_a` and `part_of` edges. `former_ids` (former, term) leads
    from an alternative or obsolete id to its successor, which is missing where there is none.
    """

    terms: pd.DataFrame
    parents: pd.DataFrame
    former_ids: pd.DataFrame
    version: str = ""

    @cached_property
    def ids(self) -> pd.Index:
        return pd.Index(self.terms["term"])

    @cached_property
    def parent_matrix(self) -> sparse.csr_array:
        """Terms × terms, true from a child to its parent. A slim's edges to absent terms go."""
        children, parents = (self.ids.get_indexer(self.parents[end]) for end in ("term", "parent"))
        return links(children, parents, (len(self.ids), len(self.ids)))

    def current_terms(self, ids: pd.Index) -> sparse.csr_array:
        """Ids × terms: the term that each id names, or those that have taken its place."""
        former = self.former_ids[self.ids.get_indexer(self.former_ids["former"]) < 0].dropna()
        every = self.ids.append(pd.Index(former["former"].unique()))
        old, new = (every.get_indexer(former[end]) for end in ("former", "term"))
        named = links(np.arange(len(ids)), every.get_indexer(ids), (len(ids), len(every)))
        return closure(named, links(old, new, (len(every), len(every))))[:, : len(self.ids)]


def closure(start: sparse.csr_array, edges: sparse.csr_array) -> sparse.csr_array:
    """Each row's nodes, and all that the edges lead to from them: ancestors, or replacements."""
    reached = frontier = start
    while frontier.nnz:
        frontier = (frontier @ edges) > reached
        reached = reached + frontier
    return reached


def links(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """A boolean matrix from pairs of positions; repeats count once, and pairs with a −1 go."""
    both = (rows >= 0) & (columns >= 0)
    places = rows[both].astype(np.int32), columns[both].astype(np.int32)
    return sparse.csr_array((np.ones(both.sum(), dtype=bool), places), shape=shape)
