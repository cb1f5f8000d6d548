"""Refusing, before the work starts, a network that would not fit in memory."""

import numpy as np
from scipy.sparse import csr_array

from ppi.core.errors import LimitError
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints
from ppi.domains.network.annotation import Annotation
from ppi.domains.network.candidates import AllPairs
from ppi.domains.network.domain_pairs import DomainPairs
from ppi.domains.network.rows import find_architectures

# Rough peak bytes, taken from human networks, for each combination of two proteins' domains and for
# each entry of the rows before those that are alike are merged.
_BYTES_PER_COMBINATION = 100
_BYTES_PER_ENTRY = 60
_DOMAINS_NAMED = 5


def check_candidates_fit(
    annotation: Annotation, first: Ints, second: Ints, runtime: Runtime
) -> None:
    """The domains of each listed pair are combined. So are each protein's own, but few of those
    combinations are kept."""
    counts = annotation.domain_counts.astype(np.float64)
    partner_domains = counts / 10
    for ours, theirs in [(first, second), (second, first)]:
        partner_domains += np.bincount(ours, counts[theirs], len(counts)) / 2
    by_domain = annotation.incidence.T @ partner_domains
    _check("domain pairs", by_domain * _BYTES_PER_COMBINATION, annotation, runtime)


def check_rows_fit(
    annotation: Annotation, incidence: csr_array, columns: DomainPairs, runtime: Runtime
) -> None:
    """A column has at most an entry for each pair of architectures that holds it."""
    architectures = find_architectures(incidence)[0]
    pairs = AllPairs(columns, architectures, columns.within(architectures), self_pairs=True)
    entries = pairs.twice_sum(np.ones(architectures.shape[0])) / 2
    by_domain = columns.symmetric(entries * (1 + (columns.first == columns.second))).sum(axis=1) / 2
    _check("rows", by_domain * _BYTES_PER_ENTRY, annotation, runtime)


def _check(what: str, bytes_by_domain: Floats, annotation: Annotation, runtime: Runtime) -> None:
    total = bytes_by_domain.sum()
    if total <= runtime.memory_limit:
        return
    causes = ", ".join(
        f"{annotation.domains[domain]} ({bytes_by_domain[domain] / total:.1%}, "
        f"in {len(annotation.proteins_with(domain)):,} proteins)"
        for domain in np.argsort(-bytes_by_domain, kind="stable")[:_DOMAINS_NAMED]
    )
    raise LimitError(
        f"The {what} of this network would need about {total / 1e9:.3g} GB, and the memory limit "
        f"is {runtime.memory_limit / 1e9:.3g} GB. The domains that cause most of it are {causes}. "
        "Leave out the commonest domains, or use an annotation with fewer domains a protein."
    )
