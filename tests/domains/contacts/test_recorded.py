"""The default method's answers on the example data, so that no constant or weight changes unseen.

These are no independent truth. After a change that is meant, record them again and read the diff:

    python -m tests.domains.contacts.test_recorded
"""

import itertools
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.networks import one_screen
from ppi.domains.inference import fit_model
from ppi.domains.network.network import Network
from ppi.domains.network.screen import ScreenTables

RECORD = Path(__file__).with_name("recorded.json")
INTERACTIONS, DOMAINS, PLANTED = (
    pd.read_csv(Path(__file__).parents[3] / f"data/{name}.tsv", sep="\t")
    for name in ("interactions", "domains", "planted")
)


def plain():
    return one_screen(INTERACTIONS, DOMAINS)


def pooled(**side_tables):
    """The example knows no homology, so a second screen has families that meet themselves. It also
    has homodimers, expanded pairs, some of the first screen's, and proteins without domains."""
    families = DOMAINS.groupby("domain")["protein"].unique()
    pairs = [tuple(proteins[:2]) for proteins in families if len(proteins) > 1][:16]
    pairs += [(protein, protein) for protein in DOMAINS["protein"].unique()[::20]]
    pairs += [(protein, f"BARE{n % 3}") for n, (protein, _) in enumerate(pairs[:9])]
    pairs += INTERACTIONS.iloc[::50, :2].itertuples(index=False)
    second = pd.DataFrame(pairs, columns=["protein_a", "protein_b"])
    second["expanded"] = second.index % 5 == 0
    clans = pd.DataFrame({"domain": families.index, "clan": np.arange(len(families)) % 15})
    screens = [ScreenTables(INTERACTIONS, DOMAINS, "one"), ScreenTables(second, DOMAINS, "two")]
    return Network.from_screens(screens, {"domain_names": clans.astype(str), **side_tables})


def with_motifs():
    random, proteins = np.random.default_rng(0), DOMAINS["protein"].unique()
    sequences = ["".join(random.choice(list("AGKLPST"), 900)) for _ in proteins]
    motifs = {
        "motif": ["LIG_A_1", "LIG_B_1"],
        "description": ["A", "B"],
        "pattern": ["PP.PK", "KL$"],
    }
    binding = DOMAINS["domain"].value_counts(sort=False).sort_index().nlargest(2).index
    return one_screen(
        INTERACTIONS,
        DOMAINS,
        sequences=pd.DataFrame({"protein": proteins, "sequence": sequences}),
        motifs=pd.DataFrame(motifs).assign(probability=1e-4, domain=binding),
    )


def with_protein_pairs():
    """Every kind of evidence, on residues that lie in domains and outside them."""
    told = INTERACTIONS.iloc[:120, :2].assign(
        source="", residues_a="40-60", residues_b="45", ipsae=np.nan
    )
    kinds = [("solved", True, np.nan), ("solved", False, np.nan), ("cross-link", True, np.nan)]
    kinds += [("predicted", True, 0.62), ("predicted", True, 0.58)]
    told[["evidence", "touch", "iptm"]] = pd.DataFrame(kinds * 24)
    return pooled(protein_contacts=told)


CASES = {
    "plain": plain,
    "pooled, with clans": pooled,
    "too few structures to calibrate": lambda: pooled(structures=PLANTED.iloc[:25, :2]),
    "structures": lambda: pooled(structures=PLANTED.iloc[:45, :2]),
    "protein pairs": with_protein_pairs,
    "motifs": with_motifs,
}


def answers(network):
    """Each figure's mean, deviation and greatest value."""
    model = fit_model(network)
    contacts, listed = model.contacts, network.listed
    first, second = np.array([*itertools.combinations_with_replacement(range(3, 80), 2)]).T
    probability = model.predictor.pairs(first, second)
    direct = contacts.direct(first, second, np.full(len(first), 0.1))
    sites, others = contacts.sites(listed.first, listed.second), contacts.sites(first, second)
    columns = {
        **model.domain_pairs.select_dtypes("float"),
        "predicted": probability,
        "direct, listed": contacts.listed_direct,
        "log direct, any pair": np.log(direct + 1e-9),
        "confidence, listed": sites.confidence,
        "confidence, any pair": others.confidence,
        "confidence of motifs": sites.confidence * (np.maximum(sites.match_a, sites.match_b) >= 0),
        "tied": sites.tied,
        "basis": sites.basis,
    }
    return {
        name: [float(f"{measure(values):.6g}") for measure in (np.nanmean, np.nanstd, np.nanmax)]
        for name, values in columns.items()
    }


@pytest.mark.parametrize("case", CASES)
def test_the_answers_are_as_recorded(case):
    recorded, found = json.loads(RECORD.read_text())[case], answers(CASES[case]())
    assert found.keys() == recorded.keys()
    for name, figures in found.items():
        # The predictor works in single precision, which differs a little between machines.
        tolerance = 2e-3 if name == "predicted" else 1e-4
        assert figures == pytest.approx(recorded[name], rel=tolerance, abs=1e-9), name


if __name__ == "__main__":
    text = json.dumps({case: answers(make()) for case, make in CASES.items()}, indent=2)
    RECORD.write_text(re.sub(r"\[([^]]*)\]", lambda x: f"[{' '.join(x[1].split())}]", text) + "\n")
