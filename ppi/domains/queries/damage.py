"""What a variant lacks of its parent, and so which partners it may lose."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ppi.domains.arrays import Floats, Ints, Texts, rows
from ppi.domains.model.contacts import Basis, Sites
from ppi.domains.model.model import Model
from ppi.domains.network.motifs import motif_classes
from ppi.domains.network.structures import spans_in
from ppi.domains.queries.alignment import Change
from ppi.domains.queries.sites import LEAST_MOTIF, SiteNames, contacts_of, is_likely, told_rows

_LONGEST_POINT_CHANGE = 3
POINT_MUTATION = "No chance of loss is given for a point mutation, since none was measured."
PLACES = (
    *("solved interface", "predicted interface", "likely motif", "likely domain"),
    *("possible motif", "possible domain", "elsewhere", ""),
)


class Damage:
    """To one protein of the network: changed residues, and domains that are gone whole."""

    def __init__(
        self, model: Model, protein: int, changes: Sequence[Change], removed: Sequence[int] = ()
    ) -> None:
        """The changes are in order and apart."""
        self._model, self._rates = model, contacts_of(model).loss_rates
        self._protein, self._changes, self._any = protein, changes, bool(changes or removed)
        self._names, domains = model.cached(SiteNames), model.annotation.domains_of(protein)
        copies = [copy for copy in model.annotation.copies_in(protein) if copy[1]]
        self._sequence = model.network.sequences.get(name := model.annotation.proteins[protein], "")
        length = model.network.lengths.get(name) or estimated_length(model, protein)
        self.is_point = not removed and is_point(changes)
        self._gone = gone = np.zeros(max([length, *(c.stop for c in changes)]), dtype=bool)
        for change in changes:
            gone[change.start : change.stop] = True
        for domain, start, end in copies:
            gone[start - 1 : end] |= domain in removed
        # Without a sequence, all residues weigh the same.
        weights = self._rates.residue_weights(self._sequence or "X" * len(gone))
        placed = {domain for domain, _, _ in copies}
        unplaced = self._rates.covered * len(set(removed) - placed) / max(len(domains), 1)
        # The shares of the residues that are missing or changed: plain, weighted, and of the last.
        self.missing = min(float(gone.mean()) + unplaced, 1)
        self.weighted = min(float(weights[gone].sum()) + unplaced, 1)
        self.tail = float(gone[-self._rates.tail_length :].mean())
        # The same for each domain, over all its copies. NaN where its place is not known.
        self._shares = np.zeros(len(self._names.ids))
        self._shares[domains] = np.nan if changes else 0
        for domain in placed:
            residues = np.concatenate([gone[i - 1 : j] for own, i, j in copies if own == domain])
            self._shares[domain] = residues.mean() if len(residues) else np.nan
        self._shares[list(removed)] = 1
        self.has_unplaced_domains = bool(np.isnan(self._shares).any())

    def affected(self, sites: Sites) -> Floats:
        """The share that is missing or changed of this protein's part of each site."""
        shares = self._shares[sites.domain_a]
        for entry in np.flatnonzero(sites.match_a >= 0).tolist():
            start, end = self._names.spans[sites.match_a[entry]]
            shares[entry] = self._gone[start - 1 : end].mean()
        return shares

    def stakes(self, sites: Sites, partners: Ints) -> Floats:
        """For each of the protein's sites with these partners, the probability that it is their
        interface and is destroyed. A domain pair counts only as far as the two proteins touch."""
        broken = np.minimum(np.nan_to_num(self._shares) / self._rates.fatal_share, 1)
        broken *= not self.is_point
        ours, theirs = broken[sites.domain_a], broken[sites.domain_b]
        annotation = self._model.annotation
        matched, is_motif = sites.match_a >= 0, sites.basis == Basis.MOTIF
        found = list(rows(sites.domain_a[matched], sites.match_a[matched]))
        kept = {entry: self._still_matches(*entry) for entry in set(found)}
        ours[matched] = [not kept[entry] for entry in found]
        # Where both proteins have both domains, one entry stands for either way round.
        also_ours = np.isin(sites.domain_b, annotation.domains_of(self._protein))
        for entry in np.flatnonzero((ours != theirs) & also_ours & ~is_motif).tolist():
            if sites.domain_a[entry] in annotation.domains_of(partners[sites.pair[entry]]):
                ours[entry] = (ours[entry] + theirs[entry]) / 2
        changed = np.zeros(len(partners))
        for pair, _, share in self._of_contacts(partners):
            changed[pair] = min(share / self._rates.fatal_share, 1) * (not self.is_point)
        is_told = np.isin(sites.basis, [Basis.SOLVED, Basis.PREDICTED])
        ours = np.maximum(ours, is_told * changed[sites.pair])
        # `direct` knows no motifs, so it says nothing against one.
        return sites.confidence * np.where(is_motif, ours, ours * self._touch(partners)[sites.pair])

    def lost(self, at_stake: Floats) -> Floats:
        """NaN for a point mutation."""
        scale = np.nan if self.is_point else self._any
        return self._rates.probability(self.weighted, self.tail, at_stake) * scale

    def places(self, sites: Sites, partners: Ints) -> Texts:
        """For each partner, the first of `PLACES` that a change lies in, or "" if none is known."""
        count = len(partners)
        likely = sites[(sites.tied | (sites.rank == 0)) & is_likely(sites, count)[sites.pair]]
        found = np.full(count, "", dtype=object)
        found[sites.pair[~np.isnan(self.affected(sites))]] = "elsewhere"
        for chosen, place in [(sites, "possible"), (likely, "likely")]:
            hit = chosen[(self.affected(chosen) > 0) & (chosen.confidence >= LEAST_MOTIF)]
            found[hit.pair] = np.where(hit.match_a >= 0, f"{place} motif", f"{place} domain")
        for pair, kind, share in self._of_contacts(partners):
            found[pair] = f"{kind} interface" if share else found[pair] or "elsewhere"
        return found

    def _of_contacts(self, partners: Ints) -> Iterator[tuple[int, str, float]]:
        """For the partners whose residues in contact are known: the share of ours that changed."""
        for row in told_rows(self._model, self._protein, partners):
            # In a homodimer, both sides are this protein's.
            sides = "ab" if partners[row["place"]] == self._protein else "a"
            if spans := [span for side in sides for span in spans_in(row[f"residues_{side}"])]:
                changed = sum(self._gone[i - 1 : j].sum() for i, j in spans)
                yield row["place"], row["kind"], changed / max(sum(j - i + 1 for i, j in spans), 1)

    def _touch(self, partners: Ints) -> Floats:
        """`direct` errs low, most of all in sparse networks, so the best partner counts in full.
        So does one that is not listed, since it is asked about as if it bound."""
        network = self._model.network
        places = network.find(np.full(len(partners), self._protein), partners)
        direct = np.where(places >= 0, contacts_of(self._model).listed_direct[places], np.nan)
        full = min(self._rates.full_contact, np.nanmax(direct, initial=1e-9))
        return np.fmin(direct / full, 1)

    def _still_matches(self, motif: int, match: int) -> bool:
        """A motif survives what its pattern allows. One at a protein's end survives no tag."""
        start, end = self._names.spans[match].tolist()
        first = start - 1
        before = (change for change in self._changes if change.start < first + (not change.stop))
        shift = sum(c.added - (min(c.stop, first) - c.start) for c in before)
        pattern = self._model.cached(_patterns)[motif - len(self._model.annotation.domains)]
        found = pattern.search(self._variant, first + shift)
        return found is not None and found.start() < end + shift

    @cached_property
    def _variant(self) -> str:
        """Its sequence, with X for the residues of a new stretch."""
        letters = list(self._sequence)
        for change in reversed(self._changes):
            letters[change.start : change.stop] = change.substitution[-1:] or "X" * change.added
        return "".join(letters)


def is_point(changes: Sequence[Change]) -> bool:
    """The rates were fitted to isoforms, which say nothing of so small a change."""
    return 0 < max((c.stop - c.start for c in changes), default=0) <= _LONGEST_POINT_CHANGE


def estimated_length(model: Model, protein: int) -> int:
    """From the end of the protein's last domain."""
    last_end = max([1, *(end for _, _, end in model.annotation.copies_in(protein))])
    return round(last_end / contacts_of(model).loss_rates.last_domain_end)


def _patterns(model: Model) -> list[re.Pattern[str]]:
    return list(map(re.compile, motif_classes(model.network)["pattern"]))
