"""The one representation of a network that every method works from, each part built on demand."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from ppi.core.errors import InputError, LimitError
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, Mask, distinct, random_hashes
from ppi.domains.network.annotation import Annotation
from ppi.domains.network.domain_pairs import DomainPairs
from ppi.domains.network.network import Network
from ppi.domains.network.rows import (
    AllPairs,
    Rows,
    SumsBetweenGroups,
    all_pair_rows,
    find_architectures,
    fingerprints,
)
from ppi.domains.network.screen import ListedPairs, Screen
from ppi.domains.products import paired_dots

# Rough peak bytes, taken from human networks, for each combination of two proteins' domains and for
# each entry of the rows before those that are alike are merged.
_BYTES_PER_COMBINATION = 100
_BYTES_PER_ENTRY = 60
_DOMAINS_NAMED = 5


@dataclass(frozen=True, eq=False)
class Problem:
    """A protein pair counts once: it is in use if any screen has it in use, and it interacts if
    any of them says so."""

    network: Network
    # Whether strengths are fitted, on the listed pairs alone.
    numerical: bool = False
    runtime: Runtime = field(default_factory=Runtime)

    def __post_init__(self) -> None:
        if self.numerical and not len(self.listed):
            raise InputError(
                "This method fits strengths, and the interactions have none. Give a strength or "
                "score column between 0 and 1, or observed and trials columns."
            )
        if not self.positive.any():
            raise InputError(
                "No usable pair interacts: each is labelled 0, has a strength of at most "
                f"{0 if self.numerical else self.network.main.options.strength_cut:g}, "
                "or is an excluded self pair."
            )

    @property
    def incidence(self) -> csr_array:
        return self.network.annotation.incidence

    def uses_all_pairs(self, screen: Screen) -> bool:
        """Whether every pair of a screen's universe is in use, or only the listed ones."""
        return not (self.numerical or screen.lists_negatives)

    def in_use(self, screen: Screen) -> Mask:
        """Which of a screen's listed pairs are in use."""
        return screen.usable & ~(self.numerical & np.isnan(screen.listed.strength))

    @property
    def listed(self) -> ListedPairs:
        """The listed pairs in use, screen after screen. Each is as in the first screen in which
        it interacts."""
        return self._listed[0]

    @property
    def screen_of(self) -> Ints:
        """The screen of each of `listed`."""
        return self._listed[1]

    @cached_property
    def _listed(self) -> tuple[ListedPairs, Ints]:
        parts = [screen.listed[self.in_use(screen)] for screen in self.network.screens]
        every, screens = ListedPairs.joined(parts), np.arange(len(parts))
        kept = np.sort(every.once(self.incidence.shape[0]))
        return every[kept], screens.repeat([len(part) for part in parts])[kept]

    @cached_property
    def positive(self) -> Mask:
        """Which of `listed` interact."""
        return self.listed.strength > 0 if self.numerical else self.listed.positive

    @property
    def pair_count(self) -> int:
        """How many protein pairs are in use, whether or not they hold a candidate."""
        screens, self_pairs = self._universes
        ones, whole = np.ones(len(screens), dtype=np.int64), np.zeros(1, dtype=int)
        [ordered] = SumsBetweenGroups(csr_array(ones[:, None]), screens, ones)(whole, whole)
        different = (ordered - screens.any(axis=1).sum()) // 2
        return int(different + self_pairs.sum() + self._only_listed.sum())

    @cached_property
    def candidates(self) -> DomainPairs:
        """The domain pairs of the interacting pairs, sorted."""
        listed = self.listed
        check_candidates_fit(self.network.annotation, listed.first, listed.second, self.runtime)
        interactions = listed[self.positive]
        return DomainPairs.held_by_any(
            self.incidence, interactions.first, interactions.second, self.runtime
        )

    @cached_property
    def held(self) -> csr_array:
        """`listed` × candidates: 1.0 where the protein pair holds the candidate."""
        first, second = self.listed.first, self.listed.second
        return self.candidates.held_by(self.incidence, first, second, self.runtime)

    @cached_property
    def within(self) -> csr_array:
        """Proteins × candidates: 1.0 where the protein has both domains itself."""
        return self.candidates.within(self.incidence)

    @cached_property
    def interacting(self) -> Ints:
        """I_d: how many interacting pairs hold each candidate."""
        return (self.held.T @ self.positive).astype(np.int64)

    @cached_property
    def pairs(self) -> Ints:
        """N_d: how many pairs in use hold each candidate."""
        unlisted = self._all_pairs.twice_sum(np.ones(self.incidence.shape[0], np.int64)) // 2
        return unlisted + (self.held.T @ self._only_listed).astype(np.int64)

    @cached_property
    def groups(self) -> Ints:
        """Each candidate's column of `rows`: the same for those in just the same protein pairs."""
        # A random sum over the protein pairs that hold a candidate fingerprints that set of pairs.
        sums = self._all_pairs.twice_sum(random_hashes(self.incidence.shape[0], seed=1))
        return distinct(sums + fingerprints(self.held[self._only_listed].T))[0]

    @cached_property
    def representatives(self) -> Ints:
        """Each column's first candidate."""
        return distinct(self.groups)[1]

    @cached_property
    def multiplicity(self) -> Ints:
        return np.bincount(self.groups)

    def share_out(self, totals: Floats) -> Floats:
        """Each candidate's equal part of its column's total."""
        return (totals / self.multiplicity)[self.groups]

    @cached_property
    def listed_columns(self) -> csr_array:
        """`listed` × columns: 1.0 where the protein pair holds the column."""
        return self.held[:, self.representatives]

    @cached_property
    def rows(self) -> Rows:
        """Every pair in use that holds a candidate."""
        return self.rows_with(np.arange(len(self.representatives)), self.runtime)

    def rows_with(self, kept: Ints, runtime: Runtime) -> Rows:
        """As if these columns were the only ones."""
        held, columns = self.listed_columns[:, kept], self.candidates[self.representatives[kept]]
        screens, self_pairs = self._universes
        matrix, pairs = held[:0], np.zeros(0)
        if (tested := screens.any(axis=1)).any():
            incidence = self.incidence[tested]
            check_rows_fit(self.network.annotation, incidence, columns, runtime)
            given = screens[tested], self_pairs[tested], columns, runtime
            matrix, pairs = all_pair_rows(incidence, *given)
        # All those pairs count as negative at first, and each listed one then corrects its row.
        chosen = np.diff(held.indptr) > 0
        interacts = self.positive[chosen].astype(float)
        positive = np.concatenate([np.zeros(len(pairs)), interacts])
        negative = np.concatenate([pairs, self._only_listed[chosen] - interacts])
        strength = (
            self.listed.strength[chosen] if self.numerical else np.full(len(positive), np.nan)
        )
        matrix = vstack([matrix, held[chosen]], format="csr")
        return Rows(matrix, positive, negative, self.multiplicity[kept], strength).merged()

    def bare_pairs(self, rows: Rows) -> int:
        """How many pairs in use hold none of the rows' columns, and so are in no row."""
        return self.pair_count - int(rows.weight.sum())

    def negative_sums_bound(self, values: Floats, asked: Ints) -> Floats:
        """Give each protein pair the sum of its columns' `values`, none of which is below 0. For
        each asked column, this is at least the total of its pairs that do not interact.

        It needs no rows: for domains a and b the total over all pairs is at most (C V C)[a, b],
        where C counts the proteins that have two domains.
        """
        columns, incidence = self.candidates[self.representatives], self.incidence
        incidence = incidence[self._universes[0].any(axis=1)].astype(float)
        together = (incidence.T @ incidence).tocsr()
        factors = [together, columns[values > 0].symmetric(values[values > 0])]
        first, second = columns.first[asked], columns.second[asked]
        # The product has a row for each left end, and a pair costs its right end's row.
        swap = np.diff(together.indptr)[first] < np.diff(together.indptr)[second]
        ends = np.where(swap, [second, first], [first, second])
        listed = (self._only_listed - 1.0 * self.positive) * (self.listed_columns @ values)
        return paired_dots(factors, together, *ends) + (listed @ self.listed_columns)[asked]

    @cached_property
    def _universes(self) -> tuple[Mask, Mask]:
        """Proteins × screens: those of which a screen has all pairs in use. And the proteins whose
        pair with themselves is among these."""
        screens = self.network.screens
        universes = np.column_stack([s.universe & self.uses_all_pairs(s) for s in screens])
        return universes, universes @ np.array([screen.self_pairs for screen in screens])

    @property
    def _all_pairs(self) -> AllPairs:
        screens, self_pairs = self._universes
        return AllPairs(self.candidates, self.incidence, self.within, self_pairs, screens)

    @cached_property
    def _only_listed(self) -> Mask:
        """Which of `listed` are in use only because they are listed."""
        screens, self_pairs = self._universes
        first, second = self.listed.first, self.listed.second
        shared = (screens[first] & screens[second]).any(axis=1)
        return ~np.where(first == second, self_pairs[first], shared)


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
