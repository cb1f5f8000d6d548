"""Which proteins bind a family of motifs, judged by how many of their partners have a match.

Most WD40 proteins bind no KEN box, and most matches are accidents. So a protein with the binding
domain is not always a binder, and a binder holds only a share of its partners that way.
The constants are round numbers, chosen with ELM's interactions of yeast and DIP in view.
"""

import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, positions, sum_by, symmetric_matrix
from ppi.domains.methods.evidence.contacts.weights import expit
from ppi.domains.network.motifs import BINDERS, MATCHES, motif_classes, motif_family
from ppi.domains.network.network import Network

# The share of a binder's partners that it holds by a motif.
_BOUND_SHARE = 0.1
# Partners are often paralogs, or alike in their residues, so each counts as half a witness.
_INDEPENDENCE = 0.5
# Before any evidence, about one of the proteins with the domain is a binder. That belief counts as
# much as this many of them.
_PRIOR_HOLDERS = 4
# Pfam's one kinase domain cannot tell whose site of modification a match is.
_MODIFICATION = "MOD_"
# Stands for a domain's residues, so that ^ and $ match only at the protein's own ends.
_CUT = "#"
# The probability that a class comes with weighs as much as this many proteins.
_PRIOR_PROTEINS = 200


def fit_motifs(
    network: Network, runtime: Runtime
) -> tuple[dict[str, pd.DataFrame], dict[str, Any], list[str]]:
    """The model's two tables, a summary and notes."""
    if "sequences" not in network.side_tables:
        return {}, {}, ["The motifs were not used, since matching them needs `sequences`."]
    classes, masked = motif_classes(network), masked_sequences(network)
    holders = _holders(network, classes)
    patterns = {motif: classes["pattern"][motif] for motif in holders["motif"].unique().tolist()}
    matches = find_matches(masked, patterns, runtime)
    listed, size = network.listed[network.listed.positive], len(masked)
    graph = symmetric_matrix(listed.first, listed.second, np.ones(len(listed)), size)
    # A partner by accident is drawn by its degree.
    degree, priors = graph.sum(axis=1) + 1, classes["probability"].to_numpy()
    surprise = 1 / _by_accident(masked, matches, priors, degree / degree.mean())
    share = 1 / matches.groupby(["protein", "motif"])["start"].transform("size").to_numpy()
    families = pd.factorize(classes["motif"].map(motif_family) + " " + classes["description"])[0]
    binds, exposed = np.zeros(len(holders)), masked.str.contains("[A-Za-z]").to_numpy()
    for family, held in holders.groupby(families[holders["motif"]]):
        parts = surprise * share * (families[matches["motif"]] == family) / held["motif"].nunique()
        # How much likelier each protein's matches, or their lack, are beside a binder.
        ratio = 1 + _BOUND_SHARE * (sum_by(matches["protein"].to_numpy(), parts, size) - exposed)
        proteins, places = np.unique(held["protein"], return_inverse=True)
        binds[held.index] = _binders(_INDEPENDENCE * (graph[proteins] @ np.log(ratio)))[places]
    odds = surprise * _BOUND_SHARE / (1 - _BOUND_SHARE)
    tables = {
        MATCHES: matches.assign(odds=odds.astype(np.float32), share=share.astype(np.float32)),
        BINDERS: holders.assign(probability=binds.astype(np.float32)),
    }
    summary = {"classes": len(classes), "classes_used": len(patterns), "matches": len(matches)}
    return tables, summary, _notes(network, len(patterns))


def _holders(network: Network, classes: pd.DataFrame) -> pd.DataFrame:
    """`protein`, `motif` and `domain`: one binding domain for each, the first that is listed."""
    table, annotation = network.side_tables["motifs"], network.annotation
    table = table[~table["motif"].str.upper().str.startswith(_MODIFICATION)]
    binding = pd.DataFrame({"motif": positions(pd.Index(classes["motif"]), table["motif"])})
    binding["domain"] = positions(annotation.domains, table["domain"])
    protein, domain = annotation.incidence.nonzero()
    held = binding.merge(pd.DataFrame({"protein": protein, "domain": domain}, dtype=np.int32))
    held = held.drop_duplicates(["protein", "motif"])[["protein", "motif", "domain"]]
    return held.sort_values(["protein", "motif"], ignore_index=True)


def _binders(log_ratios: Floats) -> Floats:
    """That each protein with the domain is a binder, by EM along with the share of binders."""
    count = len(log_ratios)
    share = prior = 1 / (count + 1)
    for _ in range(50):
        probabilities = expit(np.log(share / (1 - share)) + log_ratios.clip(-50, 50))
        share = (probabilities.sum() + _PRIOR_HOLDERS * prior) / (count + _PRIOR_HOLDERS)
    return probabilities


def _notes(network: Network, classes_used: int) -> list[str]:
    if not classes_used:
        return ["No protein has a domain that binds one of the motifs. ELM names Pfam's domains."]
    if network.annotation.copies["start"].any():
        return []
    return [
        "The domains have no positions, so motifs were matched inside them too, where they cannot "
        "bind. A table of domains with positions gives fewer and better matches."
    ]


def masked_sequences(network: Network) -> pd.Series:
    """Each protein's sequence with its domains blanked out, or "" if it has none."""
    annotation = network.annotation
    masked = [network.sequences.get(protein, "") for protein in annotation.proteins.tolist()]
    for protein, _, start, end in annotation.copies.query("start > 0").to_numpy().tolist():
        text = masked[protein]
        masked[protein] = text[: start - 1] + _CUT * len(text[start - 1 : end]) + text[end:]
    return pd.Series(masked, dtype="str")


def find_matches(masked: pd.Series, patterns: dict[int, str], runtime: Runtime) -> pd.DataFrame:
    """`protein`, `motif`, and `start` and `end` counted from 1. One class's do not overlap."""
    # The stretches between domains, with a blank at each cut: protein, offset and text.
    linkers = [
        (protein, offset := max(found.start() - 1, 0), text[offset : found.end() + 1])
        for protein, text in enumerate(masked)
        for found in re.finditer(f"[^{_CUT}]+", text)
    ]
    texts, rows = pa.array([text for _, _, text in linkers], pa.large_string()), []
    for done, (motif, pattern) in enumerate(patterns.items()):
        runtime.step("Matching motifs", done, len(patterns))
        search = re.compile(pattern).search
        # Arrow tells many times faster than `re` whether a text has a match, but not where.
        for number in pc.indices_nonzero(pc.match_substring_regex(texts, pattern)).to_pylist():
            (protein, offset, text), place = linkers[number], 0
            while place < len(text) and (found := search(text, place)):
                place = found.start() + 1
                if found[0] and _CUT not in found[0]:
                    rows.append((protein, motif, offset + place, offset + found.end()))
                    place = found.end()
    return pd.DataFrame(sorted(rows), columns=["protein", "motif", "start", "end"], dtype=np.int32)


def _by_accident(
    masked: pd.Series, matches: pd.DataFrame, priors: Floats, weights: Floats
) -> Floats:
    """For each match, the probability that its protein has one of that class by accident.

    The rate is that in these proteins, each counted by its weight, since organisms differ in their
    residues and hubs from the rest. The class's prior rate decides where they are few.
    """
    lengths, residues = masked.str.len().to_numpy(), masked.str.count(f"[^{_CUT}]").to_numpy()
    usual, probabilities = (
        residues.sum() / max(np.count_nonzero(residues), 1),
        np.zeros(len(matches)),
    )
    for motif, own in matches.groupby("motif"):
        owners, prior_places = own["protein"].to_numpy(), _PRIOR_PROTEINS * usual
        # A class that matches only at proteins' ends is as likely in a short one as in a long one.
        at_an_end = (own["start"] == 1) | (own["end"] == lengths[owners])
        places = usual * (residues > 0) if at_an_end.all() else residues
        holders = weights[np.unique(owners)].sum() + prior_places * priors[motif]
        # Matches come in clusters, so the rate is the one that explains how many proteins have any.
        rate = holders / (places @ weights + prior_places)
        for _ in range(30):
            rate *= holders / (-np.expm1(-rate * places) @ weights + prior_places * rate)
        probabilities[own.index] = -np.expm1(-rate * places[owners])
    return probabilities
