"""How what is known of a protein pair itself bears on its `direct` and its interface."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ppi.domains.arrays import Floats, Ints, positions
from ppi.domains.methods.evidence.contacts.protein_pairs import PairList, ProteinPairs
from ppi.domains.methods.evidence.contacts.sites import SiteOdds
from ppi.domains.model.contacts import Basis
from ppi.domains.network.structures import OUTSIDE

# Likelihood ratios of a confident and of a failed prediction. AlphaFold 3 is confident for 22% of
# established yeast pairs and 2% of random ones (Lambourne et al. 2026).
_CONFIDENT, _FAILED = 10.0, 0.8
# By judgement, a cross-link is worth a confident prediction, and makes a contact this likely at
# least. Only a solved structure gives more than the second figure.
_LEAST_LINKED, _MOST_UNSOLVED = 0.5, 0.99
# The odds of the interface that the residues show. A contact of two families has under 100.
_SOLVED_ODDS, _PREDICTED_ODDS = 10_000.0, 200.0


class Told:
    """From the table that `pair_evidence` gives."""

    def __init__(self, table: pd.DataFrame, proteins: pd.Index) -> None:
        self._table = {name: column.to_numpy() for name, column in table.items()}
        ends = tuple(positions(proteins, table[f"protein_{side}"]) for side in "ab")
        self._numbers = csr_array((np.arange(len(table)) + 1, ends), (len(proteins),) * 2)

    def rows(self, first: Ints, second: Ints) -> list[dict[str, Any]]:
        rows = self._rows(PairList(first, second))
        return [
            {name: column[rows[place]] for name, column in self._table.items()} | {"place": place}
            for place in np.flatnonzero(rows >= 0).tolist()
        ]

    def direct(self, pairs: ProteinPairs, direct: Floats) -> Floats:
        """A solved pair has 1 or 0. Other evidence multiplies the odds."""
        rows, direct = self._rows(pairs), direct.copy()
        told = np.flatnonzero(rows >= 0)
        kind, touch, linked = (self._table[x][rows[told]] for x in ("evidence", "touch", "linked"))
        ratio = np.where(kind == "predicted", np.where(touch, _CONFIDENT, _FAILED), 1)
        weighed = direct[told] * ratio * _CONFIDENT**linked
        moved = (weighed / (weighed + 1 - direct[told])).clip(
            _LEAST_LINKED * linked, _MOST_UNSOLVED
        )
        direct[told] = np.where(kind == "solved", touch, moved)
        return direct

    def sites(self, first: Ints, second: Ints) -> SiteOdds:
        rows = self._rows(PairList(first, second))
        ours, theirs = self._table["domain_a"][rows], self._table["domain_b"][rows]
        pair = np.flatnonzero((rows >= 0) & (np.minimum(ours, theirs) >= OUTSIDE))
        solved, none = self._table["evidence"][rows[pair]] == "solved", np.full(len(pair), -1)
        odds = np.where(solved, _SOLVED_ODDS, _PREDICTED_ODDS)
        basis = np.where(solved, Basis.SOLVED, Basis.PREDICTED).astype(np.int8)
        return SiteOdds(pair, ours[pair], theirs[pair], odds, basis, none, none)

    def _rows(self, pairs: ProteinPairs) -> Ints:
        return pairs.entries(self._numbers).astype(int) - 1
