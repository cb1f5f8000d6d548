"""A screen's interactions as a graph, with or without domains, and each protein's degree."""

from dataclasses import dataclass, field
from functools import cached_property

import msgspec
import numpy as np
from scipy.sparse import csr_array

from ppi.domains.arrays import Floats
from ppi.domains.network.screen import ListedPairs, Screen


class Shrinkage(msgspec.Struct, frozen=True):
    # A domain's mean degree is shrunk as if this many average proteins had it too.
    average_proteins: float = 4.0
    # Bounds on how many interactions the prior of a protein's own degree is worth.
    prior_interactions: tuple[float, float] = (0.1, 100.0)


@dataclass(frozen=True, eq=False)
class Graph:
    """The pairs of two different proteins. Arrays have a value for each protein."""

    screen: Screen
    shrinkage: Shrinkage = field(default_factory=Shrinkage)

    @property
    def size(self) -> int:
        return len(self.screen.annotation.proteins)

    @cached_property
    def listed(self) -> ListedPairs:
        listed = self.screen.listed
        return listed[listed.first != listed.second]

    @cached_property
    def adjacency(self) -> csr_array:
        return self.listed[self.listed.positive].links(self.size)

    @cached_property
    def degree(self) -> Floats:
        return np.diff(self.adjacency.indptr).astype(float)

    @cached_property
    def mean_degree(self) -> float:
        return max(self.degree.sum(), 1) / max(self.screen.screened.sum(), 1)

    @cached_property
    def tested(self) -> Floats:
        """How much each protein was tested: 1 on average if screened, and 0 if not."""
        screened = self.screen.screened
        if not self.screen.lists_negatives:
            return screened.astype(float)
        tests = np.bincount(np.append(self.listed.first, self.listed.second), minlength=self.size)
        return tests * screened.sum() / max(tests.sum(), 1)

    @cached_property
    def tested_share(self) -> float:
        """The share of the screened proteins' pairs that are in use."""
        if not self.screen.lists_negatives:
            return 1.0
        return min(1.0, 2 * max(len(self.listed), 1) / float(self.screen.screened.sum()) ** 2)

    def typical_degree(self, incidence: csr_array) -> Floats:
        """The mean degree of the proteins with each row's domains, or of those with none."""
        annotation, prior = self.screen.annotation, self.shrinkage.average_proteins
        by_domain, without = (
            (self.degree @ members + prior * self.mean_degree) / (self.tested @ members + prior)
            for members in (annotation.incidence, ~annotation.annotated)
        )
        counts = np.diff(incidence.indptr)
        return np.where(counts > 0, incidence @ by_domain / counts.clip(1), without)

    @cached_property
    def shrunk_degree(self) -> Floats:
        """The degree, shrunk towards `typical_degree`: all the way for a protein not screened.

        It is a gamma–Poisson posterior mean, whose prior is as wide as the degrees are spread.
        """
        even = self.tested * self.mean_degree
        excess = ((self.degree - even) ** 2 - even).sum()
        worth = np.clip((even**2).sum() / max(excess, 1e-9), *self.shrinkage.prior_interactions)
        prior = worth / self.mean_degree
        typical = self.typical_degree(self.screen.annotation.incidence)
        return (self.degree + prior * typical) / (self.tested + prior)
