"""Variants and motifs against experiments: the tables of docs/accuracy.md.

Usage: python -m benchmarks.variants [PART]...

The part `rates` fits the hazards that stand in ppi/domains/model/losses.py.
"""

import time
from collections.abc import Iterator
from functools import cache

import msgspec
import numpy as np
import pandas as pd
from scipy.optimize import minimize
from sklearn.metrics import roc_auc_score

import ppi
from benchmarks.harness import Row, chosen_parts, print_table, real_data
from ppi.domains.evaluation.structures import shuffled
from ppi.domains.model.contacts import LossRates
from ppi.domains.network.motifs import BINDERS, MATCHES, motif_classes
from ppi.domains.queries.damage import Damage
from ppi.domains.queries.parents import Parents
from ppi.formats.sequences import read_sequences
from ppi.formats.structures import read_structures

ENDS = ["protein_a", "protein_b"]
# It has over half of the tests.
TCF4 = "P15884"
FITTED = ("any_change", "all_residues", "tail")


def path(name: str, ending: str = "tsv"):
    return real_data() / f"{name}.{ending}.gz"


def table(name: str) -> pd.DataFrame:
    return pd.read_csv(path(name), sep="\t", index_col=False)


@cache
def isoform_tests() -> pd.DataFrame:
    """Each test with the answer of a model of HuRI and the parents' tested pairs."""
    tests, fasta = table("human/isoform_tests"), path("human/isoforms", "fasta")
    tested = tests[["protein", "partner"]].set_axis(ENDS, axis=1)
    model = ppi.infer(
        pd.concat([table("human/huri_counts")[ENDS], tested]),
        path("human/domain_regions"),
        proteins=path("human/proteins"),
        sequences=path("human/isoform_parents", "fasta"),
        domain_names=path("names/pfam_names"),
    )
    answers = ppi.variants(model, fasta=fasta).table.rename(columns={"variant": "isoform"})
    rows = tests.merge(answers).assign(gone=lambda rows: rows["kept"] == 0)
    assert len(rows) == len(tests), "an isoform was not aligned to its parent"
    sequences = dict(read_sequences(fasta).table.to_numpy())
    for (protein, isoform), own in rows.groupby(["protein", "isoform"]).groups.items():
        changes = model.cached(Parents).aligned(protein, sequences[isoform]).changes
        damage = Damage(model, model.annotation.proteins.get_loc(protein), changes)
        rows.loc[own, ["weighted", "tail"]] = damage.weighted, damage.tail
    # The command gives no chance for a change of a residue or two, but the rates are fitted to all.
    rows["at_stake"] = rows["at_stake"].fillna(0)
    rows["lost"] = rows["lost"].fillna(pd.Series(chances(LossRates(), rows)))
    return rows


def chances(rates: LossRates, rows: pd.DataFrame) -> np.ndarray:
    return rates.probability(*(rows[name].to_numpy() for name in ("weighted", "tail", "at_stake")))


def fitted_rates(rows: pd.DataFrame) -> LossRates:
    """By maximum likelihood. A gene counts as the square root of its number of tests."""
    weights = rows.groupby("protein")["gone"].transform("size").to_numpy() ** -0.5
    gone = rows["gone"].to_numpy()

    def rates(values) -> LossRates:
        return LossRates(**dict(zip(FITTED, map(float, values), strict=True)))

    def loss(values) -> float:
        chance = chances(rates(values), rows)
        return -weights @ np.log(np.where(gone, chance, 1 - chance))

    return rates(minimize(loss, [0.1, 1, 0.1], bounds=[(1e-4, 10)] * 3).x)


@cache
def held_out() -> np.ndarray:
    rows = isoform_tests()
    chance = np.zeros(len(rows))
    for gene in rows["protein"].unique():
        own = (rows["protein"] == gene).to_numpy()
        chance[own] = chances(fitted_rates(rows[~own]), rows[own])
    return chance


def rates() -> Iterator[Row]:
    """The hazards"""
    for name, found in {"fitted": fitted_rates(isoform_tests()), "shipped": LossRates()}.items():
        yield {"Rates": name, **{key: msgspec.structs.asdict(found)[key] for key in FITTED}}


def isoforms() -> Iterator[Row]:
    """Which partners an isoform loses"""
    rows = isoform_tests()
    gone, others = rows["gone"], rows["protein"] != TCF4
    answers = {
        "share missing": rows["missing"],
        "gene left out": held_out(),
        "shipped": rows["lost"],
    }
    for name, chance in answers.items():
        yield {
            "Answer": name,
            "ROC area": roc_auc_score(gone, chance),
            "Without TCF4": roc_auc_score(gone[others], chance[others]),
            "Over 0.8": int((chance > 0.8).sum()),
            "Of those, lost": gone[chance > 0.8].mean(),
        }


def calibration() -> Iterator[Row]:
    """The chance with the gene left out, and the share that is lost"""
    rows = isoform_tests().assign(chance=held_out())
    for span, own in rows.groupby(pd.cut(rows["chance"], [0, 0.2, 0.5, 0.8, 1])):
        means = {"Mean chance": own["chance"].mean(), "Lost": own["gone"].mean()}
        yield {"Chance": str(span), "Tests": len(own), **means}


@cache
def yeast(motifs: bool = True):
    files = path("motifs/elm_classes"), path("motifs/elm_interaction_domains")
    return ppi.infer(
        path("yeast/dip"),
        path("yeast/domain_regions"),
        proteins=path("yeast/proteins"),
        sequences=path("yeast/proteins", "fasta"),
        domain_names=path("names/pfam_names"),
        motifs=files if motifs else None,
    )


def parents() -> Iterator[Row]:
    """Untitled variants of every yeast protein of 100 residues or more"""
    model, random = yeast(False), np.random.default_rng(0)
    proteins = dict(model.tables["sequences"].query("sequence.str.len() >= 100").to_numpy())

    def junk(length: int) -> str:
        return "".join(random.choice(list("ACDEFGHIKLMNPQRSTVWY"), length))

    kinds = {
        "one residue changed": lambda s, at: s[:at] + "WC"[s[at] == "W"] + s[at + 1 :],
        "a fifth cut out": lambda s, at: s[:at] + s[at + len(s) // 5 :],
        "frameshift": lambda s, at: s[:at] + junk(20),
        "tag of 240": lambda s, at: junk(240) + s[1:],
    }
    for kind, change in kinds.items():
        made = [change(s, random.integers(len(s) // 3, len(s) * 2 // 3)) for s in proteins.values()]
        started = time.process_time()
        answer = ppi.variants(
            model, fasta=pd.DataFrame({"protein": range(len(made)), "sequence": made})
        )
        seconds, originals = time.process_time() - started, list(proteins.values())
        found = answer.summary["variants"]
        right = sum(proteins.get(v["protein"]) == originals[int(v["variant"])] for v in found)
        counts = {"Right": right, "A paralog": len(found) - right, "None": len(made) - len(found)}
        yield {"Variant": kind, **counts, "CPU seconds": seconds}


def elm_pairs() -> Iterator[Row]:
    """The class of the best motif, for ELM's pairs of yeast proteins"""
    model, known = yeast(), table("motifs/elm_interactions")
    proteins, classes = model.annotation.proteins, motif_classes(model.network)
    known = known[known["interactorElm"].isin(proteins) & known["interactorDomain"].isin(proteins)]
    truth = known.groupby(["interactorElm", "interactorDomain"])["Elm"].agg(set)
    answers = ppi.interfaces(model, truth.index.to_frame(index=False).set_axis(ENDS, axis=1)).table
    matched, bound = (
        model.tables[name].groupby("protein")["motif"].agg(set) for name in (MATCHES, BINDERS)
    )

    def rarest(pair) -> str:
        a, b = (proteins.get_loc(protein) for protein in pair)
        offered = matched.get(a, set()) & bound.get(b, set()) | matched.get(b, set()) & bound.get(
            a, set()
        )
        return classes["motif"][classes["probability"][list(offered)].idxmin()] if offered else ""

    for name, named in {"rarest class": map(rarest, truth.index), "ppi": answers["motif"]}.items():
        named = list(named)
        yield {
            "Answer": name,
            "Pairs": len(truth),
            "Not MOD": sum(not min(right).startswith("MOD") for right in truth),
            "With a match": sum(map(bool, named)),
            "Right": sum(motif in right for motif, right in zip(named, truth, strict=True)),
            "Motif first": int((answers["basis"] == "motif").sum()) if name == "ppi" else None,
        }


def chance_matches() -> Iterator[Row]:
    """The best motif of DIP's pairs, and of shuffled ones"""
    model = yeast()
    for name, network in {"DIP": model.network, "shuffled": shuffled(model.network)}.items():
        ends = (
            model.annotation.proteins[end] for end in (network.listed.first, network.listed.second)
        )
        answers = ppi.interfaces(model, pd.DataFrame(dict(zip(ENDS, ends, strict=True)))).table
        confidence = answers["motif_confidence"].dropna()
        yield {
            "Pairs": name,
            "With a match": len(confidence) / len(answers),
            "Median confidence": confidence.median(),
            "Under 0.1": (confidence < 0.1).mean(),
            "0.25 or more": int((confidence >= 0.25).sum()),
            "0.5 or more": int((confidence >= 0.5).sum()),
        }


def named_pairs() -> Iterator[Row]:
    """What is named for DIP's pairs that hold both a known contact and other domain pairs"""
    contacts = read_structures(path("structures/contacts")).table.query("interchain")
    known = set(map(frozenset, contacts[["domain_a", "domain_b"]].to_numpy()))
    domains = yeast().tables["domains"].groupby("protein")["domain"].agg(set).to_dict()
    for name, model in {"without motifs": yeast(False), "with motifs": yeast()}.items():
        rows = ppi.interfaces(model).table.query("protein_a != protein_b")
        held = (
            {frozenset([x, y]) for x in domains.get(a, ()) for y in domains.get(b, ())}
            for a, b in rows[ENDS].to_numpy()
        )
        rows = rows[[0 < len(pairs & known) < len(pairs) for pairs in held]]
        right = sum(frozenset(pair) in known for pair in rows[["domain_a", "domain_b"]].to_numpy())
        motifs = int((rows["basis"] == "motif").sum())
        yield {
            "Model": name,
            "A contact": right,
            "Another domain pair": len(rows) - right - motifs,
            "A motif": motifs,
        }


PARTS = {
    part.__name__: part
    for part in (rates, isoforms, calibration, parents, elm_pairs, chance_matches, named_pairs)
}

if __name__ == "__main__":
    for part in chosen_parts(PARTS).values():
        print_table(part.__doc__, part())
