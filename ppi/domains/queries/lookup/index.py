"""What lookups need of a model, built once and kept with it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ppi.domains.arrays import Ints
from ppi.domains.model.model import Model
from ppi.domains.queries.lookup.domain_names import DomainNames
from ppi.domains.queries.lookup.observed import Observed
from ppi.domains.queries.lookup.protein_names import ProteinNames


class Region(NamedTuple):
    """One occurrence of a domain. Positions count from 1 and are None where they are not known."""

    domain: str
    name: str
    start: int | None = None
    end: int | None = None


class LookupIndex:
    """A model with its indexes. Proteins and domains are ids of its annotation.

    It costs nothing to make again, and threads may share it.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self.observed, self.proteins, self.domains, self.turn = model.cached(_indexes)

    def regions_of(self, protein: int) -> list[Region]:
        """A protein's domains, from its start to its end."""
        table = self.model.annotation.occurrences
        rows = table[table["protein"] == self.proteins.ids[protein]]
        rows = rows.reindex(columns=["domain", "start", "end"]).drop_duplicates()
        return [
            Region(domain, self.domains.name_of(domain), *(_position(at) for at in span))
            for domain, *span in rows.sort_values(["start", "domain"]).itertuples(index=False)
        ]

    def length_of(self, protein: int) -> int | None:
        """From the protein's sequence, else from the table of proteins."""
        identifier = self.proteins.ids[protein]
        owners, sequences = self._sequences
        if (row := pc.index(owners, identifier).as_py()) >= 0:
            return len(sequences[row].as_py())
        table = self.model.tables.get("proteins")
        if table is None or "length" not in table:
            return None
        return _position(table.loc[table["protein"] == identifier, "length"].max())

    def proteins_with(self, domain: int) -> Ints:
        """The proteins that have a domain, the best connected first."""
        proteins = self.model.annotation.proteins_with(domain)
        return proteins[np.argsort(-self.proteins.partner_counts[proteins], kind="stable")]

    def with_sequence(self, sequence: str) -> list[int]:
        """The proteins that have just this sequence, the best connected first."""
        owners, sequences = self._sequences
        found = owners.filter(pc.equal(sequences, pa.scalar(sequence, pa.large_string())))
        return self.proteins.best_connected_first(found.to_pylist())

    @property
    def _sequences(self) -> tuple[pa.Array, pa.Array]:
        return self.model.cached(_sequences)


def _indexes(model: Model) -> tuple[Observed, ProteinNames, DomainNames, threading.Lock]:
    with ThreadPoolExecutor(1) as other_core:
        # A model that cannot predict says so when it is asked to.
        other_core.submit(lambda: model.predictor)
        observed, names = Observed(model), (protein_names_of(model), DomainNames(model))
    # Lookups that run at once hand the interpreter back and forth, and take twice the time.
    return observed, *names, threading.Lock()


def protein_names_of(model: Model) -> ProteinNames:
    sequenced = model.tables.get("sequences", {"protein": ()})["protein"]
    return ProteinNames(model.proteins, model.tables.get("proteins"), sequenced)


def _sequences(model: Model) -> tuple[pa.Array, pa.Array]:
    table = model.tables.get("sequences", {"protein": [], "sequence": []})
    owners, sequences = table["protein"], table["sequence"]
    return pa.array(owners, pa.large_string()), pa.array(sequences, pa.large_string())


def _position(value: float | np.integer) -> int | None:
    return None if pd.isna(value) else int(value)
