"""What a variant lacks of its parent, and so which partners it may lose."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ppi.core.errors import InputError
from ppi.domains.arrays import Floats, Ints, sum_by
from ppi.domains.model.contacts import Basis, Sites
from ppi.domains.model.model import Model
from ppi.domains.model.motifs import motif_classes
from ppi.domains.queries.alignment import Change
from ppi.domains.queries.parents import Parents
from ppi.domains.queries.sites import contacts_of
from ppi.domains.queries.spans import Spans


class Damage:
    """To one protein of the network: changed residues, and domains that are gone whole."""

    def __init__(
        self,
        model: Model,
        protein: int,
        changes: Sequence[Change],
        removed: Sequence[int] = (),
        length: int | None = None,
    ) -> None:
        """The changes are in order and apart. `length` is for a protein without a sequence."""
        self._annotation, self._rates = model.annotation, contacts_of(model).loss_rates
        self._protein, self._any = protein, bool(changes or removed)
        copies, domains = (
            model.cached(Spans).copies_in(protein),
            self._annotation.domains_of(protein),
        )
        sequence = model.cached(Parents).sequence_of(self._annotation.proteins[protein])
        length = len(sequence) or length or self._guessed_length(copies, changes)
        gone = np.zeros(length, dtype=bool)
        for change in changes:
            gone[change.start : change.stop] = True
        for domain, start, end in copies:
            gone[start - 1 : end] |= domain in removed
        weights = self._rates.residue_weights(sequence) if sequence else np.full(length, 1 / length)
        self._gone, self._sequence, self._changes = gone, sequence, changes
        self._model, self._matches = model, model.cached(Spans).matches
        placed = {domain for domain, _, _ in copies}
        unplaced = self._rates.covered * len(set(removed) - placed) / max(len(domains), 1)
        # The shares of the residues that are missing or changed: plain, weighted, and of the last.
        self.missing = min(float(gone.mean()) + unplaced, 1)
        self.weighted = min(float(weights[gone].sum()) + unplaced, 1)
        self.tail = float(gone[-self._rates.tail_length :].mean())
        # The same for each domain, over all its copies. NaN where its place is not known.
        self._shares = dict.fromkeys(domains.tolist(), np.nan if changes else 0.0)
        for domain in placed:
            residues = np.concatenate([gone[i - 1 : j] for own, i, j in copies if own == domain])
            self._shares[domain] = float(residues.mean()) if len(residues) else np.nan
        self._shares |= dict.fromkeys(removed, 1.0)

    @property
    def has_unplaced_domains(self) -> bool:
        return bool(np.isnan(list(self._shares.values())).any())

    def affected(self, sites: Sites) -> Floats:
        """The share that is missing or changed of this protein's part of each site."""
        shares = self._of_domains(sites.domain_a)
        for entry in np.flatnonzero(sites.match_a >= 0).tolist():
            start, end = self._matches[sites.match_a[entry]]
            shares[entry] = self._gone[start - 1 : end].mean()
        return shares

    def broken(self, sites: Sites, partners: Ints) -> Floats:
        """For each of the protein's sites with these partners, the chance that it is destroyed.
        That of a domain pair counts only as far as the two proteins touch."""
        ours, theirs = (
            np.minimum(np.nan_to_num(shares) / self._rates.fatal_share, 1)
            for shares in (self.affected(sites), self._of_domains(sites.domain_b))
        )
        matched = np.flatnonzero(sites.match_a >= 0)
        found = list(
            zip(*(c[matched].tolist() for c in (sites.domain_a, sites.match_a)), strict=True)
        )
        kept = {entry: self._still_matches(*entry) for entry in set(found)}
        ours[matched] = [not kept[entry] for entry in found]
        # Where both proteins have both domains, one entry stands for either way round.
        for entry in np.flatnonzero((ours != theirs) & (sites.basis != Basis.MOTIF)).tolist():
            offered = self._annotation.domains_of(partners[sites.pair[entry]])
            if sites.domain_b[entry] in self._shares and sites.domain_a[entry] in offered:
                ours[entry] = (ours[entry] + theirs[entry]) / 2
        # `direct` knows no motifs, so it says nothing against one.
        return np.where(sites.basis == Basis.MOTIF, ours, ours * self._touch(partners)[sites.pair])

    def at_stake(self, sites: Sites, partners: Ints) -> Floats:
        """For each partner, the chance that it binds through an interface that is destroyed."""
        return sum_by(sites.pair, sites.confidence * self.broken(sites, partners), len(partners))

    def lost(self, at_stake: Floats) -> Floats:
        return self._rates.chance(self.weighted, self.tail, at_stake) * self._any

    def _touch(self, partners: Ints) -> Floats:
        """`direct` errs low, most of all in sparse networks, so the best partner counts in full.
        So does one that is not listed, since it is asked about as if it bound."""
        network = self._model.network
        places = network.find(np.full(len(partners), self._protein), partners)
        direct = np.where(places >= 0, contacts_of(self._model).listed_direct[places], np.nan)
        full = min(self._rates.full_contact, np.nanmax(direct, initial=1e-9))
        return np.fmin(direct / full, 1)

    def _of_domains(self, domains: Ints) -> Floats:
        return np.array([self._shares.get(domain, 0.0) for domain in domains.tolist()])

    def _still_matches(self, motif: int, match: int) -> bool:
        """A motif survives what its pattern allows. One at a protein's end survives no tag."""
        start, end = self._matches[match].tolist()
        first = start - 1
        before = (change for change in self._changes if change.start < first + (not change.stop))
        shift = sum(c.added - (min(c.stop, first) - c.start) for c in before)
        pattern = self._model.cached(_patterns)[motif - len(self._annotation.domains)]
        found = pattern.search(self._variant, first + shift)
        return found is not None and found.start() < end + shift

    @cached_property
    def _variant(self) -> str:
        """Its sequence, with X for the residues of a new stretch."""
        letters = list(self._sequence)
        for change in reversed(self._changes):
            letters[change.start : change.stop] = change.substitution[-1:] or "X" * change.added
        return "".join(letters)

    def _guessed_length(self, copies: list[tuple[int, int, int]], changes: Sequence[Change]) -> int:
        if changes and not copies:
            raise InputError(
                "The model knows neither this protein's length nor where its domains lie. Name a "
                "domain, or infer the model again with `sequences` or with domains' positions."
            )
        last = max((end for _, _, end in copies), default=1) / self._rates.last_domain_end
        return max([round(last), *(change.stop for change in changes)])


def _patterns(model: Model) -> list[re.Pattern[str]]:
    return list(map(re.compile, motif_classes(model.network)["pattern"]))
