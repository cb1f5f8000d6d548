"""One screen's interactions in canonical order, and the choices of which protein pairs count."""

import copy
import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ppi.core.account import EXAMPLES_KEPT, Account
from ppi.core.errors import InputError
from ppi.core.options import Options, option
from ppi.domains.arrays import Aligned, Floats, Ints, Mask, pair_keys, positions, symmetric_matrix
from ppi.domains.network.annotation import Annotation

# Fewer labelled negatives than this, for each positive, may be a few asides and not a design.
_FEWEST_LISTED_NEGATIVES = 0.1


class NetworkOptions(Options):
    universe: Literal["network", "annotated"] = option(
        "network",
        "Whose pairs count: the proteins of the usable pairs, or every protein with a domain.",
    )
    self_pairs: Literal["auto", "include", "exclude"] = option(
        "auto", "Whether a protein pairs with itself. auto: only if the network lists such a pair."
    )
    negatives: Literal["auto", "unlisted", "listed"] = option(
        "auto",
        "The non-interacting pairs: all that are not listed as interacting, or only those listed "
        "as negative. auto: listed if a label column has zeros.",
    )
    strength_cut: float = option(
        0.0, "To a binary method, a pair of at most this strength is negative.", at_least=0, below=1
    )


@dataclass(frozen=True, eq=False)
class ListedPairs(Aligned):
    """Protein pairs by id, each once, with `first <= second`, sorted."""

    first: Ints
    second: Ints
    # Whether the pair interacts, to a binary method.
    positive: Mask
    # These three are NaN where the input gives none.
    strength: Floats
    observed: Floats
    trials: Floats
    # Whether every row of the pair was expanded from a complex.
    expanded: Mask

    def once(self, count: int) -> Ints:
        """Where each distinct pair of `count` proteins first interacts, or else first stands."""
        keys = pair_keys(self.first, self.second, count)
        order = np.lexsort((~self.positive, keys))
        return order[np.diff(keys[order], prepend=-1) > 0]

    def links(self, count: int, values: Floats | None = None) -> csr_array:
        """Proteins × proteins: the value, or else 1, of each pair of two different ones."""
        mixed = self.first != self.second
        values = np.ones(mixed.sum()) if values is None else values[mixed]
        return symmetric_matrix(self.first[mixed], self.second[mixed], values, count)

    def proteins(self, count: int) -> Mask:
        """Which of `count` proteins are in any of the pairs."""
        found = np.zeros(count, dtype=bool)
        found[self.first] = found[self.second] = True
        return found


@dataclass(frozen=True, eq=False)
class ScreenTables:
    """One screen as tidy tables."""

    interactions: pd.DataFrame
    domains: pd.DataFrame
    name: str = ""
    options: NetworkOptions = field(default_factory=NetworkOptions)


@dataclass(frozen=True, eq=False)
class Screen:
    """Masks and ids refer to `annotation`, which the screens of one network share."""

    name: str
    annotation: Annotation
    # The proteins that its interactions or its table of domains name.
    members: Mask
    # Every listed pair, those of proteins without domains too.
    listed: ListedPairs
    # The choices that hold: none is "auto".
    options: NetworkOptions
    account: Account
    # Members that were added after the fit, and so are in no universe.
    further: Mask | None = None

    @classmethod
    def from_tables(cls, tables: ScreenTables, annotation: Annotation) -> Self:
        account = Account()
        listed, labelled_negative = _merge_repeats(
            tables.interactions, annotation, tables.options, account
        )
        usable = annotation.annotated[listed.first] & annotation.annotated[listed.second]
        if not usable.any():
            raise _no_usable_pair(annotation, listed)
        options = _decide(tables.options, listed[usable], int((labelled_negative & usable).sum()))
        members = listed.proteins(len(annotation.proteins))
        members[positions(annotation.proteins, tables.domains["protein"])] = True
        screen = cls(tables.name, annotation, members, listed, options, account)
        excluded = listed[~screen.counted]
        account.leave_out("self pairs are excluded", len(excluded), _named(annotation, excluded))
        account.taken = len(listed) - len(excluded)
        return screen

    def subset(self, chosen: Mask) -> Self:
        """The screen of some of the listed pairs, with the same ids and choices."""
        return dataclasses.replace(self, listed=self.listed[chosen], account=Account())

    @property
    def self_pairs(self) -> bool:
        return self.options.self_pairs == "include"

    @property
    def lists_negatives(self) -> bool:
        return self.options.negatives == "listed"

    @cached_property
    def counted(self) -> Mask:
        """The listed pairs that the default method uses: all but excluded self pairs."""
        return self.self_pairs | (self.listed.first != self.listed.second)

    @cached_property
    def usable(self) -> Mask:
        """The counted pairs that domains can explain, which the published methods use."""
        annotated = self.annotation.annotated
        return self.counted & annotated[self.listed.first] & annotated[self.listed.second]

    @cached_property
    def universe(self) -> Mask:
        """The proteins whose pairs count to the published methods. All have domains."""
        if self.options.universe == "annotated":
            fitted = self.members if self.further is None else self.members & ~self.further
            return self.annotation.annotated & fitted
        return self.listed[self.usable].proteins(len(self.members))

    @cached_property
    def screened(self) -> Mask:
        """The proteins whose pairs count to the default method, with domains or without."""
        return self.universe | self.listed[self.counted].proteins(len(self.members))

    def account_of_usable(self, reason: str) -> Account:
        """The account with the pairs that domains cannot explain left out too."""
        account, bare = copy.deepcopy(self.account), self.listed[self.counted & ~self.usable]
        account.leave_out(reason, len(bare), _named(self.annotation, bare))
        return dataclasses.replace(account, taken=int(self.usable.sum()))

    def to_table(self) -> pd.DataFrame:
        """The listed pairs as a tidy table, whose `label` says which interact."""
        listed, proteins = self.listed, self.annotation.proteins
        measures = {name: getattr(listed, name) for name in ("strength", "observed", "trials")}
        return pd.DataFrame(
            {
                "protein_a": proteins.take(listed.first),
                "protein_b": proteins.take(listed.second),
                **{name: values for name, values in measures.items() if not np.isnan(values).all()},
                **({"expanded": listed.expanded} if listed.expanded.any() else {}),
                "label": listed.positive.astype(np.int8),
            }
        )


def _merge_repeats(
    table: pd.DataFrame, annotation: Annotation, options: NetworkOptions, account: Account
) -> tuple[ListedPairs, Mask]:
    """Each pair once, and which of them are labelled as negative in all their rows."""
    ends = [positions(annotation.proteins, table[end]) for end in ("protein_a", "protein_b")]
    keys = pair_keys(ends[0], ends[1], len(annotation.proteins))
    order = np.argsort(keys)
    is_new = np.diff(keys[order], prepend=-1) > 0
    starts = np.flatnonzero(is_new)

    def merged(column: str, combine: np.ufunc) -> Floats:
        if column not in table:
            return np.full(len(starts), np.nan)
        values = table[column].to_numpy(float, na_value=np.nan)[order]
        given = np.logical_or.reduceat(~np.isnan(values), starts)
        return np.where(given, combine.reduceat(np.nan_to_num(values), starts), np.nan)

    observed, trials = merged("observed", np.add), merged("trials", np.add)
    strength = merged("strength", np.maximum)
    np.divide(observed, trials, out=strength, where=np.isnan(strength) & (trials > 0))
    if ((strength < 0) | (strength > 1)).any():
        raise InputError("A strength, or observed / trials, must lie between 0 and 1.")
    labelled_negative = merged("label", np.maximum) == 0
    positive = ~labelled_negative & ~(strength <= options.strength_cut)
    first, second = np.divmod(keys[order[starts]], len(annotation.proteins))
    expanded = merged("expanded", np.minimum) == 1
    listed = ListedPairs(first, second, positive, strength, observed, trials, expanded)
    repeated = np.diff(starts, append=len(keys)) > 1
    account.leave_out(
        "merged with another row of the same pair",
        len(keys) - len(listed),
        _named(annotation, listed[repeated]),
    )
    return listed, labelled_negative


def _decide(options: NetworkOptions, usable: ListedPairs, negatives: int) -> NetworkOptions:
    """The options with each "auto" settled."""
    if options.self_pairs == "auto":
        reported = (usable.first == usable.second).any()
        options = dataclasses.replace(options, self_pairs="include" if reported else "exclude")
    if options.negatives != "auto":
        return options
    positives = int(usable.positive.sum())
    if 0 < negatives < _FEWEST_LISTED_NEGATIVES * positives:
        raise InputError(
            f"The label column marks only {negatives:,} usable pairs as negative, against "
            f"{positives:,} positive. Are these the only negatives (`negatives='listed'`), or "
            "is every unlisted pair one too (`negatives='unlisted'`)?"
        )
    return dataclasses.replace(options, negatives="listed" if negatives else "unlisted")


def _named(annotation: Annotation, pairs: ListedPairs) -> Iterator[str]:
    for first, second in zip(pairs.first, pairs.second, strict=True):
        yield f"{annotation.proteins[first]} {annotation.proteins[second]}"


def _no_usable_pair(annotation: Annotation, listed: ListedPairs) -> InputError:
    interacting = np.union1d(listed.first, listed.second)
    common = int(annotation.annotated[interacting].sum())
    cause = (
        f"No interaction has domains for both its proteins: only {common:,} of the network's "
        f"{len(interacting):,} proteins are in the table of domains."
        if common
        else "The interactions and the domains have no protein in common."
    )
    unmatched = annotation.proteins[interacting[~annotation.annotated[interacting]]]
    annotated = annotation.proteins[annotation.annotated]
    return InputError(
        f"{cause} The interactions name {', '.join(unmatched[:EXAMPLES_KEPT])}; "
        f"the domains name {', '.join(annotated[:EXAMPLES_KEPT])}."
    )
