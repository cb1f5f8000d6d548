"""How well complexes and pull-downs are wired, and the fit of the weights that do it.

Usage: python -m benchmarks.complexes [solved] [calibration] [clusters] [pulldowns] [speed]
       python -m benchmarks.complexes fit, which writes weights.json
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from importlib import resources
from pathlib import Path
from typing import NamedTuple

import msgspec
import networkx as nx
import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

import ppi
from benchmarks.fit_contacts import regress
from benchmarks.harness import Row, chosen_parts, print_table, real_data, time_call
from benchmarks.networks import DIP, HURI, MENTHA, files_of
from ppi.domains.methods.evidence.contacts.weights import Logistic
from ppi.domains.model.model import Model
from ppi.domains.queries import complexes as package
from ppi.domains.queries.complexes.evidence import Evidence
from ppi.domains.queries.complexes.preys import carriers
from ppi.domains.queries.complexes.probabilities import (
    WiringWeights,
    pair_features,
    pulldown_contacts,
    pulldown_features,
    shipped_weights,
    subunit_contacts,
    wiring_features,
)

KROGAN, Y2H = "yeast/krogan_scores", "yeast/y2h_counts"
POOLED = (DIP, KROGAN, Y2H)
OF_A_PAIR = ["size", "direct", "length", "known_contact", "screens"]
OF_THE_WIRING = ["pair", "size", "ratio_to_best", "in_tree", "through_one"]
# A protein's partners in the first network stand for a pull-down, and the model is of the others.
# Models that list the pairs and models that lack them are both met in practice.
PULLDOWNS = [
    (KROGAN, (Y2H,), False),
    (KROGAN, (Y2H,), True),
    (KROGAN, (DIP, Y2H), True),
    (KROGAN, POOLED, False),
    (KROGAN, POOLED, True),
    (MENTHA, (HURI,), True),
    (MENTHA, (MENTHA,), True),
]
# A larger complex counts only as much as this many subunits.
MOST_WEIGHT = 20


class Case(NamedTuple):
    evidence: Evidence
    touch: np.ndarray
    # The pairs whose truth is known, each once.
    judged: np.ndarray


@cache
def model_of(networks: tuple[str, ...], structures: bool, sequences: bool = True) -> Model:
    first, *others = map(files_of, networks)
    fasta, contacts = first[0].with_name("proteins.fasta.gz"), "contacts_until_2013.tsv.gz"
    return ppi.infer(
        *first,
        with_=others,
        sequences=fasta if sequences and fasta.exists() else None,
        structures=real_data() / "structures" / contacts if structures else (),
    )


def read(name: str) -> pd.DataFrame:
    return pd.read_csv(real_data() / f"{name}.tsv.gz", sep="\t")


def graph_of(pairs: pd.DataFrame) -> nx.Graph:
    return nx.from_pandas_edgelist(pairs.query("protein_a != protein_b"), "protein_a", "protein_b")


def case_of(model: Model, proteins: Sequence[str], contacts: nx.Graph) -> Case:
    ids = model.annotation.proteins.get_indexer(proteins)
    touch = np.array([[contacts.has_edge(a, b) for b in proteins] for a in proteins])
    return Case(Evidence(model, ids), touch, np.triu(np.ones_like(touch), 1))


def covered(model: Model, proteins: Sequence[str]) -> list[str]:
    ids = model.annotation.proteins.get_indexer(proteins)
    return list(np.array(proteins)[(ids >= 0) & model.predictor.covers[ids]])


@cache
def solved_complexes() -> list[tuple[list[str], nx.Graph]]:
    return [
        (sorted({*pairs["protein_a"], *pairs["protein_b"]}), graph_of(pairs.query("touch == 1")))
        for _, pairs in read("structures/complexes_yeast").groupby("complex")
    ]


@cache
def solved_cases(structures: bool, sequences: bool = True) -> list[Case]:
    model = model_of(POOLED, structures, sequences)
    return [case_of(model, covered(model, own), touch) for own, touch in solved_complexes()]


def pulldown_cases(source: str, networks: tuple[str, ...], structures: bool) -> Iterator[Case]:
    """A pair is judged if both its proteins were solved with some third one."""
    model, partners = model_of(networks, structures), graph_of(read(source))
    contacts = graph_of(read(f"structures/direct_{source.partition('/')[0]}"))
    baits = [
        b for b in covered(model, sorted(contacts)) if 3 <= len(partners.adj.get(b, ())) <= 200
    ]
    for bait in baits[:: 1 + len(baits) // (400 if source == KROGAN else 150)]:
        proteins = covered(model, [bait, *sorted(partners[bait])])
        if len(proteins) > 2:
            case = case_of(model, proteins, contacts)
            degrees = np.array([len(contacts.adj.get(protein, ())) for protein in proteins])
            studied = np.minimum.outer(degrees, degrees) > case.touch
            yield case._replace(judged=case.judged & studied)


def fitted(
    names: list[str], features: Callable, cases: list[Case], of_bait: bool = False
) -> Logistic:
    parts = []
    for evidence, touch, judged in cases:
        weights = np.full(touch.shape, min(1, MOST_WEIGHT / len(touch)) / 2)
        if of_bait:  # A prey has one pair with the bait, and many with other preys.
            weights[1:] *= 2 / len(touch)
        own = {name: values[judged] for name, values in features(evidence).items()}
        parts.append((own, touch[judged], weights[judged]))
    return regress(names, parts, ridge=1)


@cache
def subunit_weights(left_out: int | None) -> WiringWeights:
    """Fitted to models with structures and without, so that one set serves both."""
    both = solved_cases(False), solved_cases(True)
    cases = [case for own in both for number, case in enumerate(own) if number != left_out]
    pair = fitted(OF_A_PAIR, pair_features, cases)
    wiring = fitted(OF_THE_WIRING, partial(wiring_features, pair=pair), cases)
    return WiringWeights(pair, wiring, Logistic(0, {}))


def fit() -> None:
    cases = [case for each in PULLDOWNS for case in pulldown_cases(*each)]
    pulldown = fitted(OF_A_PAIR, pulldown_features, cases, of_bait=True)
    weights = msgspec.structs.replace(subunit_weights(None), pulldown=pulldown)
    rounded = msgspec.json.Decoder(float_hook=lambda text: round(float(text), 4))
    text = msgspec.json.encode(rounded.decode(msgspec.json.encode(weights)))
    Path(str(resources.files(package)), "weights.json").write_bytes(
        msgspec.json.format(text) + b"\n"
    )


def judged_pairs(cases: Sequence[Case], chances: Sequence[np.ndarray]) -> pd.DataFrame:
    return pd.concat(
        pd.DataFrame({"chance": chance[case.judged], "touch": case.touch[case.judged]}).assign(
            case=number, size=len(chance)
        )
        for number, (case, chance) in enumerate(zip(cases, chances, strict=True))
    )


def measures(cases: Sequence[Case], chances: Sequence[np.ndarray], best: bool = True) -> str:
    """Average precision; the share of contacts among the n − 1 best pairs of a complex of five or
    more, averaged over those complexes; the Brier score."""
    pairs = judged_pairs(cases, chances).sort_values("chance", ascending=False, kind="stable")
    first = pairs[(pairs.groupby("case").cumcount() < pairs["size"] - 1) & (pairs["size"] >= 5)]
    figures = [
        average_precision_score(pairs["touch"], pairs["chance"]),
        *([first.groupby("case")["touch"].mean().mean()] if best else []),
        ((pairs["chance"] - pairs["touch"]) ** 2).mean(),
    ]
    return "; ".join(f"{figure:.3f}" for figure in figures)


def beside_direct(cases: Sequence[Case], chances: Sequence[np.ndarray], best: bool = True) -> Row:
    rival = [case.evidence.direct for case in cases]
    return {"complex": measures(cases, chances, best), "direct": measures(cases, rival, best)}


def held_out(cases: list[Case]) -> list[np.ndarray]:
    return [subunit_contacts(case.evidence, subunit_weights(n)) for n, case in enumerate(cases)]


def solved() -> Iterator[Row]:
    """Solved yeast complexes, each left out of the fit: average precision; best; Brier score"""
    for sequences in (True, False):
        for structures in (False, True):
            cases = solved_cases(structures, sequences)
            given = {"Sequences": sequences, "Structures": structures}
            yield given | beside_direct(cases, held_out(cases))


def calibration() -> Iterator[Row]:
    """The same pairs by their chance"""
    for structures in (False, True):
        pairs = judged_pairs(cases := solved_cases(structures), held_out(cases))
        for span, own in pairs.groupby(pd.cut(pairs["chance"], [0, 0.1, 0.2, 0.4, 0.6, 0.8, 1])):
            means = {"Mean chance": own["chance"].mean(), "Share that touch": own["touch"].mean()}
            yield {"Structures": structures, "Bin": span, "Pairs": len(own)} | means


def clusters() -> Iterator[Row]:
    """Clusters of solved contacts, to which nothing was fitted: the same three measures"""
    used = {protein for proteins, _ in solved_complexes() for protein in proteins}
    for organism, networks in [("yeast", POOLED), ("human", (MENTHA,))]:
        contacts = graph_of(read(f"structures/direct_{organism}"))
        groups = [
            sorted(group)
            for group in nx.community.louvain_communities(contacts, resolution=8, seed=0)
            if len(group) <= 50 and used.isdisjoint(group)
            if nx.transitivity(contacts.subgraph(group)) >= 0.3
        ]
        model = model_of(networks, True)
        known = [own for group in groups if len(own := covered(model, group)) >= 4]
        cases = [case_of(model, proteins, contacts) for proteins in known]
        chances = [subunit_contacts(case.evidence, shipped_weights()) for case in cases]
        yield {"Organism": organism, "Clusters": len(cases)} | beside_direct(cases, chances)


def pulldowns() -> Iterator[Row]:
    """Each subunit of a solved complex as the bait of the others: average precision; Brier score"""
    for networks in (POOLED, (Y2H,)):
        model, cases = model_of(networks, True), []
        for proteins, contacts in solved_complexes():
            for turn in range(len(proteins := covered(model, proteins))):
                case = case_of(model, np.roll(proteins, -turn), contacts)
                case.judged[1:] = False
                cases.append(case)
        chances = [pulldown_contacts(case.evidence, shipped_weights()) for case in cases]
        row = {"Model": ", ".join(networks)} | beside_direct(cases, chances, best=False)
        yield row | right_calls(cases, chances)


def right_calls(cases: Sequence[Case], chances: Sequence[np.ndarray]) -> Row:
    parents = [carriers(chance) for chance in chances]
    touches = [c.touch[np.arange(len(p)) + 1, p] for c, p in zip(cases, parents, strict=True)]
    is_direct, touch = np.concatenate(parents) == 0, np.concatenate(touches)
    return {
        "Preys that touch the bait": np.concatenate([case.touch[0, 1:] for case in cases]).mean(),
        "Of those called direct": touch[is_direct].mean(),
        "Bridged preys that touch their bridge": touch[~is_direct].mean(),
    }


def speed() -> Iterator[Row]:
    """Seconds in a loaded model of mentha, for the proteins with the most partners"""
    model, degrees = model_of((MENTHA,), True), graph_of(read(MENTHA)).degree
    bait, *hubs = sorted(degrees, key=lambda entry: -entry[1])
    for count, options in [(50, {}), (200, {}), (2000, {"bait": bait[0]})]:
        names = [protein for protein, _ in hubs[:count]]
        seconds = time_call(partial(ppi.complex, model, names, **options), 2).seconds
        yield {"Proteins": count, "As": "preys" if options else "subunits", "Seconds": seconds}


if __name__ == "__main__":
    if sys.argv[1:] == ["fit"]:
        fit()
    else:
        parts = {part.__name__: part for part in (solved, calibration, clusters, pulldowns, speed)}
        for part in chosen_parts(parts).values():
            print_table(part.__doc__, part())
