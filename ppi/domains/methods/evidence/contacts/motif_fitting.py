"""Which proteins bind a family of motifs, judged by how many of their partners have a match.

Most WD40 proteins bind no KEN box, and most matches are accidents. So a protein with the binding
domain is not always a binder, and a binder holds only a share of its partners that way.
The constants are round numbers, chosen with ELM's interactions of yeast and DIP in view.
"""

from typing import Any

import numpy as np
import pandas as pd

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, positions, sum_by, symmetric_matrix
from ppi.domains.methods.evidence.contacts import motif_matches
from ppi.domains.methods.evidence.contacts.weights import expit
from ppi.domains.model.motifs import BINDERS, MATCHES, motif_classes
from ppi.domains.network.motifs import motif_family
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


def fit_motifs(
    network: Network, runtime: Runtime
) -> tuple[dict[str, pd.DataFrame], dict[str, Any], list[str]]:
    """The model's two tables, a summary and notes."""
    if "sequences" not in network.side_tables:
        return {}, {}, ["The motifs were not used, since matching them needs `sequences`."]
    classes, masked = motif_classes(network), motif_matches.masked_sequences(network)
    holders = _holders(network, classes)
    patterns = {motif: classes["pattern"][motif] for motif in holders["motif"].unique().tolist()}
    matches = motif_matches.find_matches(masked, patterns, runtime)
    listed, size = network.listed[network.listed.positive], len(masked)
    graph = symmetric_matrix(listed.first, listed.second, np.ones(len(listed)), size)
    # A partner by accident is drawn by its degree.
    degree, priors = graph.sum(axis=1) + 1, classes["probability"].to_numpy()
    surprise = 1 / motif_matches.by_accident(masked, matches, priors, degree / degree.mean())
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
