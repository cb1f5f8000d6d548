"""What takes too long to work out again whenever a model is loaded, and its stored tables."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import msgspec
import numpy as np
import pandas as pd
from scipy.sparse import csr_array, triu

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, positions
from ppi.domains.methods.by_screen import Tables
from ppi.domains.methods.evidence.partners.embeddings import nearest_by_embedding
from ppi.domains.methods.evidence.partners.regression import regress
from ppi.domains.methods.evidence.partners.spectrum import leading_factors, regularities
from ppi.domains.methods.neighbours import from_table, to_table
from ppi.domains.network.annotation import Annotation
from ppi.domains.network.graph import Graph, Shrinkage
from ppi.domains.network.network import Network
from ppi.domains.products import scaled

_PRIOR_PROTEINS = 0.5
_FAMILY_SIZE_POWER = 0.75


class Constants(msgspec.Struct, frozen=True):
    """Those that answers depend on, and that a model therefore keeps."""

    shrinkage: Shrinkage = Shrinkage()
    nearest_by_embedding: int = 100
    # A nearest neighbour's weight is this power of its cosine, and they share out 1 with a prior.
    cosine_power: float = 4.0
    prior_cosine_weight: float = 0.01
    # A domain's homodimers are shrunk as if it had this many more, and as many more were expected.
    prior_homodimers: float = 1.0


@dataclass(frozen=True, eq=False)
class Learnt:
    regression: csr_array
    factors: Floats
    eigenvalues: Floats
    regularity: Floats
    affinities: csr_array
    cosines: csr_array

    @classmethod
    def of(
        cls, graph: Graph, cosines: csr_array, features: Collection[str], runtime: Runtime
    ) -> Self:
        """As much as these features need."""
        no_affinities = csr_array((len(graph.screen.annotation.domains),) * 2)
        regression = (
            regress(graph, runtime) if "regression" in features else csr_array(cosines.shape)
        )
        affinities = domain_affinities(graph) if "domain_pairs" in features else no_affinities
        factors, eigenvalues = leading_factors(graph)
        regularity = regularities(graph, factors, eigenvalues)
        return cls(regression, factors, eigenvalues, regularity, affinities, cosines)

    def to_tables(self, annotation: Annotation) -> Tables:
        """They go by names, so they still hold where proteins are added."""
        proteins, linked = annotation.proteins, self.factors.any(axis=1)
        factors = pd.DataFrame(self.factors[linked].astype(np.float32)).rename(columns=str)
        return {
            "regression": to_table(self.regression, proteins),
            "factors": factors.assign(regularity=self.regularity[linked], protein=proteins[linked]),
            "affinities": to_table(self.affinities, annotation.domains),
            **({"cosines": to_table(self.cosines, proteins)} if self.cosines.nnz else {}),
        }

    @classmethod
    def from_tables(
        cls, network: Network, tables: Tables, eigenvalues: Floats, constants: Constants
    ) -> Self:
        proteins, domains = network.annotation.proteins, network.annotation.domains
        stored, values = tables["factors"], np.zeros((len(proteins), len(eigenvalues) + 1))
        values[positions(proteins, stored["protein"])] = stored.drop(columns="protein").to_numpy()
        factors, regularity = np.ascontiguousarray(values[:, :-1]), values[:, -1]
        cosines = csr_array((len(proteins),) * 2)
        if "cosines" in tables:
            cosines = from_table(tables["cosines"], proteins)
            added = network.main.members & ~network.main.screened & (np.diff(cosines.indptr) == 0)
            embeddings, count = network.side_tables["embeddings"], constants.nearest_by_embedding
            cosines = cosines + nearest_by_embedding(network.main, embeddings, added, count)
        regression = from_table(tables["regression"], proteins)
        affinities = from_table(tables["affinities"], domains)
        return cls(regression, factors, eigenvalues, regularity, affinities, cosines)


def domain_affinities(graph: Graph) -> csr_array:
    """Domains × domains, the upper triangle: the interactions between the proteins with each, over
    a power of how many those proteins are.

    An interaction counts 1/√(d_i d_j), because a protein's degree says more about the assay and
    the organism than about its domains.
    """
    annotation = graph.screen.annotation
    domains = scaled(annotation.incidence, annotation.domain_counts.clip(1) ** -0.5)
    damped = scaled(domains, graph.degree.clip(1) ** -0.5)
    bound = damped.T.tocsr() @ (graph.adjacency @ damped)
    discount = (graph.tested @ domains + _PRIOR_PROTEINS) ** -_FAMILY_SIZE_POWER
    affinities = scaled(triu(bound, format="csr"), discount, discount)
    return affinities.astype(np.float32)
