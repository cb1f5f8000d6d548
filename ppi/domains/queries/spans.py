"""Where in its protein each copy of a domain lies."""

from functools import cached_property

import numpy as np
import pandas as pd

from ppi.domains.arrays import Ints, positions
from ppi.domains.model.model import Model


class Spans:
    """Positions count from 1, and are 0 where they are not known."""

    def __init__(self, model: Model) -> None:
        annotation = model.annotation
        table = annotation.occurrences.reindex(columns=["protein", "domain", "start", "end"])
        # Each screen lists its proteins' domains again, and not every screen with positions.
        table = table.assign(
            protein=positions(annotation.proteins, table["protein"]),
            domain=positions(annotation.domains, table["domain"]),
        ).drop_duplicates()
        table = table[table["start"].notna() | ~table.duplicated(["protein", "domain"], keep=False)]
        self.copies = table.fillna(0).astype(np.int64).sort_values(["protein", "start", "domain"])
        self._proteins, self._rows = self.copies["protein"].to_numpy(), self.copies.to_numpy()

    def copies_in(self, protein: int) -> list[list[int]]:
        """The domain, start and end of each copy, from the protein's start to its end."""
        return self._rows[slice(*self._proteins.searchsorted([protein, protein + 1])), 1:].tolist()

    def of(self, proteins: Ints, domains: Ints) -> Ints:
        """Rows of start and end. A repeated domain runs from its first copy to its last, since no
        network tells them apart."""
        wanted = pd.MultiIndex.from_arrays([proteins, domains])
        return self._whole.reindex(wanted, fill_value=0).to_numpy()

    @cached_property
    def _whole(self) -> pd.DataFrame:
        return self.copies.groupby(["protein", "domain"]).agg({"start": "min", "end": "max"})
