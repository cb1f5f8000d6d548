"""What lookups need of a model, built once and kept with it."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from ppi.domains.model.model import Model
from ppi.domains.model.prediction import Query
from ppi.domains.queries.lookup.domain_names import DomainNames
from ppi.domains.queries.lookup.observed import Observed
from ppi.domains.queries.lookup.protein_names import ProteinNames


class Region(NamedTuple):
    """One occurrence of a domain. Positions count from 1, and are 0 where they are not known."""

    domain: str
    name: str
    start: int = 0
    end: int = 0


class LookupIndex:
    """A model with its indexes. Proteins and domains are ids of its annotation.

    It costs nothing to make again, and threads may share it.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self.observed, self.proteins, self.domains = model.cached(_indexes)

    def query_of(self, protein: int) -> Query:
        """For the predictor. A protein that has only a name or a sequence is a new one to it."""
        is_known = protein < len(self.model.annotation.proteins)
        return self.model.query(protein) if is_known else Query(np.zeros(0, dtype=np.int32))

    def regions_of(self, protein: int) -> list[Region]:
        """A protein's domains, from its start to its end."""
        names, copies = self.domains, self.model.annotation.copies_in(protein)
        return [Region(names.ids[domain], names.names[domain], *span) for domain, *span in copies]

    def length_of(self, protein: int) -> int | None:
        return self.model.network.lengths.get(self.proteins.ids[protein]) or None


def _indexes(model: Model) -> tuple[Observed, ProteinNames, DomainNames]:
    with ThreadPoolExecutor(1) as other_core:
        # A model that cannot predict says so when it is asked to.
        other_core.submit(lambda: model.predictor)
        return Observed(model), ProteinNames(model), DomainNames(model)
