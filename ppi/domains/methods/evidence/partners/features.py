"""What a screen says of a protein pair: a few features of the pair, and attributes of each protein.

docs/default-method.md gives the formulas.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array, hstack

from ppi.domains.arrays import Floats, Ints, Mask
from ppi.domains.methods.evidence.partners.learnt import Constants, Learnt
from ppi.domains.methods.evidence.partners.profiles import Feature, Profiles
from ppi.domains.network.graph import Graph
from ppi.domains.products import one_row, scaled

FEATURES = {
    "degrees": Feature("degrees", "degree_share", "degree"),
    "regression": Feature("neighbours", "coefficients", "partners"),
    "factors": Feature("neighbours", "factors", "scaled_factors", symmetric=True),
    "common_partners": Feature("neighbours", "rare_partners", "partners", symmetric=True),
    "same_domain": Feature("domains", "families", "rare_families", symmetric=True),
    "binds_domain": Feature("domains", "families", "partners_families"),
    "domain_pairs": Feature("domains", "families", "families", symmetric=True, middle="affinities"),
    "domain_factors": Feature("domains", "families_factors", "scaled_factors"),
    "embedding_partners": Feature("neighbours", "nearest", "partners"),
    "embedding_factors": Feature("neighbours", "nearest_factors", "scaled_factors"),
}
ATTRIBUTES = (
    "degree",
    "partners_degree",
    "regularity",
    "embedding_degree",
    "unscreened",
    "no_domains",
)


@dataclass(frozen=True, eq=False)
class Features:
    """The profiles that `FEATURES` names, and "attributes". A family is a domain or a clan."""

    graph: Graph
    learnt: Learnt
    constants: Constants

    @cached_property
    def profiles(self) -> Profiles:
        """Of every protein."""
        graph, learnt, screened = self.graph, self.learnt, self.graph.screen.screened
        partners, affinities = graph.adjacency, learnt.affinities.astype(float)
        affinities = affinities + affinities.T - diags_array(affinities.diagonal())
        affinities.resize((len(self._rarity),) * 2)
        weights = scaled(learnt.cosines.astype(float), columns=screened)
        weights = weights.power(self.constants.cosine_power)
        nearest = scaled(weights, 1 / (weights.sum(axis=1) + self.constants.prior_cosine_weight))
        degree = np.log(graph.shrunk_degree / graph.mean_degree)
        of_partners = (graph.degree * degree).sum() / max(graph.degree.sum(), 1)
        own = self._by_domains(
            self._families,
            graph.shrunk_degree,
            partners_degree=partners @ (degree - of_partners) / graph.degree.clip(1),
            regularity=learnt.regularity,
            embedding_degree=nearest @ (degree - degree[screened].mean()),
            unscreened=~screened,
        )
        embedded = {"nearest": nearest, "nearest_factors": nearest @ learnt.factors}
        return {
            **own,
            "partners": partners,
            "rare_partners": scaled(partners, columns=1 / graph.degree.clip(1)),
            "partners_families": partners @ own["rare_families"],
            "coefficients": learnt.regression.astype(float, copy=False),
            "factors": learnt.factors,
            "scaled_factors": learnt.factors * learnt.eigenvalues,
            "affinities": affinities.tocsr(),
            **(embedded if learnt.cosines.nnz else {}),
        }

    def of_domains(self, domains: Ints) -> Profiles:
        """Of one protein of which nothing else is known."""
        incidence = one_row(domains, self._families_of_domains.shape[0])
        degree = self.graph.typical_degree(incidence)
        return self._by_domains(self._families_in(incidence), degree, unscreened=np.ones(1))

    def _by_domains(
        self, families: csr_array, degree: Floats, **attributes: Floats | Mask
    ) -> Profiles:
        """The profiles that need no partners. The attributes that are not given are 0."""
        graph = self.graph
        attributes |= {
            "degree": np.log(degree / graph.mean_degree),
            "no_domains": np.diff(families.indptr) == 0,
        }
        none = np.zeros(len(degree))
        return {
            "attributes": np.column_stack([attributes.get(name, none) for name in ATTRIBUTES]),
            "degree": degree[:, None],
            # So that the feature adds up, over the pairs in use, to about the interactions.
            "degree_share": degree[:, None] / (max(graph.degree.sum(), 1) * graph.tested_share),
            "families": families,
            "rare_families": scaled(families, columns=self._rarity),
            "families_factors": families @ self._factors_of_families,
        }

    def _families_in(self, incidence: csr_array) -> csr_array:
        """Proteins × families: 1/√k for each, where the protein has k domains."""
        held = (incidence @ self._families_of_domains).sign().sorted_indices()
        return scaled(held, np.diff(incidence.indptr).clip(1) ** -0.5)

    @cached_property
    def _families(self) -> csr_array:
        return self._families_in(self.graph.screen.annotation.incidence)

    @cached_property
    def _families_of_domains(self) -> csr_array:
        """Domains × (domains, then clans)."""
        clans = self.graph.screen.annotation.clans
        members = np.flatnonzero(clans >= 0).astype(np.int32)
        entries = np.ones(len(members)), (members, clans[members].astype(np.int32))
        of_clans = csr_array(entries, shape=(len(clans), clans.max() + 1))
        return hstack([eye_array(len(clans), format="csr"), of_clans], format="csr")

    @cached_property
    def _factors_of_families(self) -> Floats:
        return self._families.T @ self.learnt.factors * self._rarity[:, None]

    @cached_property
    def _rarity(self) -> Floats:
        graph = self.graph
        offered = (graph.tested * np.sqrt(graph.shrunk_degree)) @ self._families
        return 1 / (offered + np.sqrt(graph.mean_degree))


def homodimer_odds(graph: Graph, prior: float) -> dict[str, Floats]:
    """That each protein binds itself, by cause: from its degree, and from how often the other
    proteins with its domains do. They are 0 in a screen that lists no self pair."""
    screen, annotation = graph.screen, graph.screen.annotation
    listed = screen.listed[screen.counted & (screen.listed.first == screen.listed.second)]
    binds = np.bincount(listed.first, listed.positive, graph.size)
    tested = (
        np.bincount(listed.first, minlength=graph.size)
        if graph.screen.lists_negatives
        else graph.tested
    )
    propensity = np.sqrt(graph.shrunk_degree)
    against = propensity * (tested - binds)
    rate = binds.sum() / (against.sum() + np.sqrt(graph.mean_degree))
    protein, domain = annotation.incidence.nonzero()
    others = (binds @ annotation.incidence)[domain] - binds[protein]
    expected = rate * ((against @ annotation.incidence)[domain] - against[protein])
    unit = rate * propensity[protein] / (expected + prior) / annotation.domain_counts[protein]
    plain = rate * propensity * ~annotation.annotated
    return {
        "degrees": np.bincount(protein, unit * prior, graph.size) + plain,
        "domains": np.bincount(protein, unit * others, graph.size),
    }
