"""The interface of protein pairs as columns and in words: the same in every table."""

import itertools
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
import pandas as pd

from ppi.core.frames import Columns
from ppi.domains.arrays import Floats, Ints, Mask, Texts, sum_by
from ppi.domains.model.contacts import BASIS_WORDS, Basis, Sites

# Under this confidence, for the best domain pair and those tied with it, none is called likely.
LIKELY = 0.25
_TIED_NAMED = 4
_BEST, _RUNNER_UP, _MOTIF = 0, 1, _TIED_NAMED
_PLACES = np.arange(_TIED_NAMED)
# A sentence mentions a motif that is not the best interface from this confidence on.
_LEAST_MOTIF = 0.01
_PERCENTS = np.array(["<1%", *(f"{percent}%" for percent in range(1, 101))], dtype=object)
_BASIS_WORDS = np.append(BASIS_WORDS, "")
_GROUNDS = {
    Basis.NONE: "no evidence",
    Basis.NETWORK: "from the network",
    Basis.KINSHIP: "related domains",
    Basis.FUSION: "fused in other proteins",
    Basis.RELATED_STRUCTURES: "from related structures",
    Basis.STRUCTURE: "seen in a structure",
    Basis.MOTIF: "a motif's match",
}


class Sides(Protocol):
    @property
    def domain_a(self) -> Ints: ...
    @property
    def domain_b(self) -> Ints: ...
    @property
    def match_a(self) -> Ints: ...
    @property
    def match_b(self) -> Ints: ...


@dataclass(frozen=True, eq=False)
class SiteTexts:
    """By the numbers of `Sites`: domains, then classes of motifs, and last "" for -1."""

    ids: Texts
    names: Texts
    # What to call each in a sentence.
    labels: Texts
    has_motifs: bool
    # The start and the end of each match of a motif, and last 0 and 0.
    spans: Ints

    def pairs(self, sites: Sides) -> Texts:
        """Such as F-box–Skp1, or PCNA_C–LIG_PCNA_PIPBox_1 at 338-347."""
        sides = self.labels[sites.domain_a], self.labels[sites.domain_b]
        if self.has_motifs:
            for labels, match in zip(sides, (sites.match_a, sites.match_b), strict=True):
                spans = self.spans[match[match >= 0]].tolist()
                labels[match >= 0] += np.array([f" at {i}-{j}" for i, j in spans], dtype=object)
        return sides[0] + "–" + sides[1]


@dataclass(frozen=True, eq=False)
class _Chosen:
    domain_a: Ints
    domain_b: Ints
    match_a: Ints
    match_b: Ints


@dataclass(frozen=True, eq=False)
class LeadingSites:
    """The sites that a table names, as protein pairs × places, with -1 or NaN for none.

    The best few come first. A model with motifs has one more place, for the best motif whatever
    its rank, since that is what a biologist would mutate. Other models have no matches.
    """

    domain_a: Ints
    domain_b: Ints
    confidence: Floats
    basis: Ints
    match_a: Ints
    match_b: Ints
    # For each pair: how many sites are tied, and whether they, or the best alone, are likely.
    tied: Ints
    likely: Mask

    @classmethod
    def of(cls, sites: Sites, count: int, has_motifs: bool) -> Self:
        rank = sites.rank
        entries = np.full((count, _TIED_NAMED + has_motifs), -1)
        leading = np.flatnonzero(rank < _TIED_NAMED)
        entries[sites.pair[leading], rank[leading]] = leading
        if has_motifs:
            matched = np.flatnonzero(sites.basis == Basis.MOTIF)
            best = matched[sites[matched].rank == 0]
            entries[sites.pair[best], _MOTIF] = best
        matches = entries if has_motifs else entries[:, :0]
        at_the_top = sites.confidence * (sites.tied | (rank == 0))
        return cls(
            domain_a=np.append(sites.domain_a, -1)[entries],
            domain_b=np.append(sites.domain_b, -1)[entries],
            confidence=np.append(sites.confidence, np.nan).astype(np.float32)[entries],
            basis=np.append(sites.basis, -1)[entries],
            match_a=np.append(sites.match_a, -1)[matches],
            match_b=np.append(sites.match_b, -1)[matches],
            tied=np.bincount(sites.pair[sites.tied], minlength=count),
            likely=sum_by(sites.pair, at_the_top, count) >= LIKELY,
        )

    def at(self, pair: Ints, place: Ints | int) -> Sides:
        sides = self.domain_a[pair, place], self.domain_b[pair, place]
        if not self.match_a.shape[1]:
            return _Chosen(*sides, pair[:0], pair[:0])
        return _Chosen(*sides, self.match_a[pair, place], self.match_b[pair, place])


def site_columns(sites: LeadingSites, texts: SiteTexts) -> Columns:
    """For each protein pair: its best domain pair, the runner-up, and a sentence."""
    ids_a, ids_b = texts.ids[sites.domain_a[:, :2]], texts.ids[sites.domain_b[:, :2]]
    basis, confidence = sites.basis[:, _BEST], sites.confidence.astype(float)
    columns = {
        "domain_a": ids_a[:, _BEST],
        "domain_b": ids_b[:, _BEST],
        "confidence": confidence[:, _BEST],
        "basis": _BASIS_WORDS[basis],
        "domain_name_a": texts.names[sites.domain_a[:, _BEST]],
        "domain_name_b": texts.names[sites.domain_b[:, _BEST]],
        "in_structure": basis == Basis.STRUCTURE.value,
        "tie": sites.tied > 0,
        "runner_up_a": ids_a[:, _RUNNER_UP],
        "runner_up_b": ids_b[:, _RUNNER_UP],
        "runner_up_confidence": confidence[:, _RUNNER_UP],
        "interface": _sentences(sites, texts),
    }
    if not texts.has_motifs:
        return columns
    motif = np.maximum(sites.domain_a[:, _MOTIF], sites.domain_b[:, _MOTIF])
    match_a, match_b = sites.match_a[:, _MOTIF], sites.match_b[:, _MOTIF]
    start, end = texts.spans[np.maximum(match_a, match_b)].T
    return columns | {
        "motif": texts.ids[motif],
        "motif_side": np.select([match_a >= 0, match_b >= 0], ["a", "b"], "").astype(object),
        "motif_start": pd.arrays.IntegerArray(start, start == 0),
        "motif_end": pd.arrays.IntegerArray(end, end == 0),
        "motif_confidence": confidence[:, _MOTIF],
    }


def _sentences(sites: LeadingSites, texts: SiteTexts) -> Texts:
    named = ((sites.tied * sites.likely)[:, None] > _PLACES) | (_PLACES == _BEST)
    named &= sites.basis[:, :_TIED_NAMED] >= 0
    pair, place = named.nonzero()
    parts = (
        texts.pairs(sites.at(pair, place)).tolist(),
        percents(sites.confidence[pair, place]).tolist(),
        sites.basis[pair, place].tolist(),
    )
    clauses = (f"{site} ({sure}, {_GROUNDS[why]})" for site, sure, why in zip(*parts, strict=True))
    sentences = []
    for basis, likely, tied in zip(
        sites.basis[:, _BEST].tolist(), sites.likely.tolist(), sites.tied.tolist(), strict=True
    ):
        if basis < 0:
            sentences.append("Not known, since a protein has no domains")
        elif not likely:
            noun = "interface" if basis == Basis.MOTIF else "domain pair"
            sentences.append(f"No {noun} is likely; the best is {next(clauses)}")
        elif tied:
            listing = " or ".join(itertools.islice(clauses, min(tied, _TIED_NAMED)))
            more = f" or {tied - _TIED_NAMED} more" if tied > _TIED_NAMED else ""
            sentences.append(f"A tie: {listing}{more}")
        else:
            sentences.append(next(clauses))
    worded = np.array(sentences, dtype=object)
    if texts.has_motifs:
        # The first motif that a sentence names is the best one.
        unsaid = ~(named & (sites.basis[:, :_TIED_NAMED] == Basis.MOTIF)).any(axis=1)
        also = np.flatnonzero(unsaid & (sites.confidence[:, _MOTIF] >= _LEAST_MOTIF))
        sure = percents(sites.confidence[also, _MOTIF])
        worded[also] += (
            "; or by a motif, " + texts.pairs(sites.at(also, _MOTIF)) + " (" + sure + ")"
        )
    return worded


def percents(shares: Floats) -> Texts:
    return _PERCENTS[(shares * 100 + 0.5).astype(int)]
