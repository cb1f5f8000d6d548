"""How what is known of a protein pair itself bears on its `direct` and its interface."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ppi.domains.arrays import Floats, Ints, Mask, positions
from ppi.domains.methods.evidence.contacts.protein_pairs import PairList, ProteinPairs
from ppi.domains.methods.evidence.contacts.sites import SiteOdds
from ppi.domains.model.contacts import MOST_UNSOLVED, Basis
from ppi.domains.network.structures import OUTSIDE

# Likelihood ratios of a confident and of a failed prediction. AlphaFold 3 is confident for 22% of
# established yeast pairs and 2% of random ones (Lambourne et al. 2026).
_CONFIDENT, _FAILED = 10.0, 0.8
# By judgement, a cross-link is worth a confident prediction, and makes a contact this likely at
# least.
_LEAST_LINKED = 0.5
# The odds of the interface that the residues show. A contact of two families has under 100.
_SOLVED_ODDS, _PREDICTED_ODDS = 10_000.0, 200.0


class Told:
    """From the table that `pair_evidence` gives."""

    def __init__(self, table: pd.DataFrame, proteins: pd.Index) -> None:
        self._table = {name: column.to_numpy() for name, column in table.items()}
        ends = tuple(positions(proteins, table[f"protein_{side}"]) for side in "ab")
        self._numbers = csr_array((np.arange(len(table)) + 1, ends), (len(proteins),) * 2)

    def rows(self, first: Ints, second: Ints) -> list[dict[str, Any]]:
        rows = PairList(first, second).places(self._numbers)
        return [
            {name: column[rows[place]] for name, column in self._table.items()} | {"place": place}
            for place in np.flatnonzero(rows >= 0).tolist()
        ]

    def direct(self, pairs: ProteinPairs, direct: Floats) -> Floats:
        """A solved pair has 1 or 0. Other evidence multiplies the odds."""
        rows, direct = pairs.places(self._numbers), direct.copy()
        told = np.flatnonzero(rows >= 0)
        solved, touch, linked, ratio = self._weighed(rows[told])
        weighed = direct[told] * ratio
        moved = (weighed / (weighed + 1 - direct[told])).clip(_LEAST_LINKED * linked, MOST_UNSOLVED)
        direct[told] = np.where(solved, touch, moved)
        return direct

    def log_odds_among(self, proteins: Ints) -> Floats:
        numbers = self._numbers[proteins][:, proteins].astype(int)
        solved, touch, _, ratio = self._weighed(numbers.data - 1)
        numbers.data = np.where(solved, np.where(touch, np.inf, -np.inf), np.log(ratio))
        return numbers.toarray()

    def _weighed(self, rows: Ints) -> tuple[Mask, Mask, Mask, Floats]:
        """Whether each row is solved, touches and is cross-linked, and its likelihood ratio."""
        kind, touch, linked = (self._table[x][rows] for x in ("evidence", "touch", "linked"))
        ratio = np.where(kind == "predicted", np.where(touch, _CONFIDENT, _FAILED), 1)
        return kind == "solved", touch, linked, ratio * _CONFIDENT**linked

    def sites(self, first: Ints, second: Ints) -> SiteOdds:
        rows = PairList(first, second).places(self._numbers)
        ours, theirs = self._table["domain_a"][rows], self._table["domain_b"][rows]
        pair = np.flatnonzero((rows >= 0) & (np.minimum(ours, theirs) >= OUTSIDE))
        solved, none = self._table["evidence"][rows[pair]] == "solved", np.full(len(pair), -1)
        odds = np.where(solved, _SOLVED_ODDS, _PREDICTED_ODDS)
        basis = np.where(solved, Basis.SOLVED, Basis.PREDICTED).astype(np.int8)
        return SiteOdds(pair, ours[pair], theirs[pair], odds, basis, none, none)
