"""The interfaces of protein pairs as columns and in words: the same in every table."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.frames import Columns
from ppi.domains.arrays import Floats, Ints, Mask, Texts, residues, rows, sum_by
from ppi.domains.model.contacts import Basis, Contacts, Sites
from ppi.domains.model.model import Model
from ppi.domains.network.motifs import MATCHES, motif_classes
from ppi.domains.network.network import Network

# Under this confidence, for the best domain pair and those tied with it, none is called likely.
LIKELY = 0.25
# A motif that is not the best interface is mentioned from this confidence on.
LEAST_MOTIF = 0.01
TIED_NAMED = 4
_PERCENTS = np.array(["<1%", *(f"{percent}%" for percent in range(1, 101))], dtype=object)
# "structure" would be read as a structure of the two proteins themselves.
_WORDS = {basis: basis.name.lower().replace("_", " ") for basis in Basis}
BASIS_WORDS = np.array([*(_WORDS | {Basis.STRUCTURE: "families touch"}).values(), ""], object)
_GROUNDS = {
    Basis.NONE: "no evidence",
    Basis.NETWORK: "from the network",
    Basis.KINSHIP: "related domains",
    Basis.FUSION: "fused in other proteins",
    Basis.RELATED_STRUCTURES: "related families touch in other proteins",
    Basis.STRUCTURE: "these families touch in other proteins",
    Basis.MOTIF: "a motif's match",
    Basis.SOLVED: "solved for these proteins",
    Basis.PREDICTED: "predicted for these proteins",
}


class SiteNames:
    """By the numbers of `Sites`: domains, then classes of motifs, and last "" for -1."""

    def __init__(self, model: Model) -> None:
        classes, matches = motif_classes(model.network), model.tables.get(MATCHES)
        domains, names = model.annotation.domains.to_numpy(object), model.network.domain_names
        motifs = np.array([*classes["motif"], ""], dtype=object)
        self.ids = np.append(domains, motifs)
        self.names = np.append(names, np.array([*classes["description"], ""], dtype=object))
        # What to call each in a sentence.
        self.labels = np.append(np.where(names == "", domains, names), motifs)
        self.labels[-1] = "no domain"
        self.has_motifs = matches is not None
        # The start and the end of each match of a motif, and last 0 and 0.
        self.spans = np.zeros((1, 2), dtype=np.int64)
        if matches is not None:
            self.spans = np.vstack([matches[["start", "end"]].to_numpy(), self.spans])

    def pairs(self, sites: Sites) -> Texts:
        """Such as F-box–Skp1, or PCNA_C–LIG_PCNA_PIPBox_1 at 338-347."""
        sides = self.labels[sites.domain_a], self.labels[sites.domain_b]
        for labels, match in zip(sides, (sites.match_a, sites.match_b), strict=True):
            for entry in (match >= 0).nonzero()[0].tolist():
                labels[entry] += " at {}-{}".format(*self.spans[match[entry]])
        outside = np.maximum(sites.domain_a, sites.domain_b) < 0
        return np.where(outside, "residues outside any domain", sides[0] + "–" + sides[1])

    def motif_spans(self, sites: Sites) -> Columns:
        start, end = self.spans[np.maximum(sites.match_a, sites.match_b)].T
        return {"motif_start": residues(start), "motif_end": residues(end)}

    def columns(self, sites: Sites, count: int) -> Columns:
        """For each of `count` pairs: its best interface, the runner-up, and a sentence. A model
        with motifs adds the best motif whatever its rank, since that is what one would mutate."""
        best, runner_up = sites.first(count), sites.first(count, sites.rank == 1)
        columns = {
            "domain_a": self.ids[best.domain_a],
            "domain_b": self.ids[best.domain_b],
            "confidence": best.confidence,
            "basis": BASIS_WORDS[best.basis],
            "domain_name_a": self.names[best.domain_a],
            "domain_name_b": self.names[best.domain_b],
            "in_structure": best.basis == Basis.STRUCTURE.value,
            "tie": best.tied,
            "runner_up_a": self.ids[runner_up.domain_a],
            "runner_up_b": self.ids[runner_up.domain_b],
            "runner_up_confidence": runner_up.confidence,
            "interface": self._sentences(sites, best),
        }
        if not self.has_motifs:
            return columns
        motif = sites.first(count, sites.basis == Basis.MOTIF)
        named = motif[motif.confidence >= LEAST_MOTIF]
        for pair, site, sure in rows(named.pair, self.pairs(named), percents(named.confidence)):
            if _GROUNDS[Basis.MOTIF] not in columns["interface"][pair]:
                columns["interface"][pair] += f"; or by a motif, {site} ({sure})"
        side = np.select([motif.match_a >= 0, motif.match_b >= 0], ["a", "b"], "")
        return columns | {
            "motif": self.ids[np.maximum(motif.domain_a, motif.domain_b)],
            "motif_side": side.astype(object),
            **self.motif_spans(motif),
            "motif_confidence": motif.confidence,
        }

    def _sentences(self, sites: Sites, best: Sites) -> list[str]:
        likely = is_likely(sites, len(best))
        ties = np.bincount(sites.pair[sites.tied], minlength=len(best)) * likely
        named = sites[sites.rank < ties.clip(1, TIED_NAMED)[sites.pair]]
        texts = [""] * len(best)
        for pair, site, sure, basis in rows(
            named.pair, self.pairs(named), percents(named.confidence), named.basis
        ):
            texts[pair] += f"{texts[pair] and ' or '}{site} ({sure}, {_GROUNDS[basis]})"
        for pair, (basis, is_clear, tied) in enumerate(rows(best.basis, likely, ties)):
            if not texts[pair]:
                texts[pair] = "Not known, since a protein has no domains"
            elif not is_clear:
                noun = "interface" if basis == Basis.MOTIF else "domain pair"
                texts[pair] = f"No {noun} is likely; the best is {texts[pair]}"
            elif tied:
                more = f" or {tied - TIED_NAMED} more" * (tied > TIED_NAMED)
                texts[pair] = f"A tie: {texts[pair]}{more}"
        return texts


def contacts_of(model: Model) -> Contacts:
    if model.contacts is None:
        raise InputError(
            f"The method {model.method} says nothing about direct contact. Infer a model by the "
            "default method."
        )
    return model.contacts


def pair_table(network: Network, first: Ints, second: Ints, **figures: Floats) -> pd.DataFrame:
    """Protein pairs by id, then their figures, whether the network lists them, and their names."""
    ids, names = network.annotation.proteins, pd.Index(network.protein_names, dtype="str")
    table = pd.DataFrame({"protein_a": ids.take(first), "protein_b": ids.take(second), **figures})
    known = network.interacts(first, second)
    return table.assign(known=known, name_a=names.take(first), name_b=names.take(second))


def is_likely(sites: Sites, count: int) -> Mask:
    """For each protein pair, whether its best interface is likely, with any that are tied."""
    return sum_by(sites.pair, sites.confidence * (sites.tied | (sites.rank == 0)), count) >= LIKELY


def percents(shares: Floats) -> Any:
    return _PERCENTS[(shares * 100 + 0.5).astype(int)]


def told_rows(model: Model, first: Ints | int | None, second: Ints) -> Iterator[dict[str, Any]]:
    """`Contacts.told` with each row's `kind` and its source `cited` with any score. A row has
    residues only if they are an interface."""
    if first is None or not model.contacts:
        return
    for row in model.contacts.told(np.broadcast_to(first, len(second)), second):
        scores = {"ipSAE": row["ipsae"], "ipTM": row["iptm"]}.items()
        score = ", ".join(f"{name} {value:.2f}" for name, value in scores if value >= 0)
        kind = (
            "solved apart" if row["evidence"] == "solved" and not row["touch"] else row["evidence"]
        )
        if kind == "cross-link" or not row["touch"]:
            row |= {"residues_a": "", "residues_b": ""}
        yield row | {"kind": kind, "cited": row["source"] + (score and f" ({score})")}


def sources_of(model: Model, first: Ints | int | None, second: Ints) -> list[str]:
    """For each pair, such as "solved: 1JK9" or "predicted: job 7 (ipSAE 0.71)", or ""."""
    texts = [""] * len(second)
    for row in told_rows(model, first, second):
        texts[row["place"]] = f"{row['kind']}: {row['cited']}"
    return texts
