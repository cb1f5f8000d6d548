"""What each feature and constant of the contact score is worth, on the organism that the fit did
not see.

Usage: python -m benchmarks.ablation [domains | constants | proteins]...

A feature is dropped and its regression is fitted again. A constant's term is switched off and all
the regressions are fitted again. Each figure is the mean over the networks that have it.
"""

import functools
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from benchmarks import fit_contacts as fitting
from benchmarks.contacts import JUDGED, WITH_DIRECT, first_ten, judge_of
from benchmarks.fit_contacts import EARLIER, FEATURES, NETWORKS, Trainer, alone, organism, reference
from benchmarks.harness import Row, chosen_parts, print_table
from ppi.domains.methods.evidence.contacts.weights import Weights

# A logarithm needs some pseudocount.
SWITCHED_OFF = {
    **dict.fromkeys(["trust_power", "hub_power", "expected_power", "fusion", "same_clan"], 0.0),
    "pseudocount": 0.001,
}
# From the organism that is left out to the weights.
Variant = Callable[[str], Weights]
# From a network's name and the weights to some figures.
Measure = Callable[[str, Weights], dict[str, float]]


def trainer(unseen: str, **constants: float) -> Trainer:
    return Trainer((name for name in NETWORKS if organism(name) != unseen), **constants)


whole = functools.cache(trainer)


@functools.cache
def judge(name: str):
    return judge_of(name, alone(name).network)


def domain_pairs(name: str, weights: Weights) -> dict[str, float]:
    candidates = judge(name).questions.problem.candidates
    ends, same = (candidates.first, candidates.second), candidates.first == candidates.second
    truth, own = fitting.is_contact(*ends), fitting.contacts_of(alone(name).given(False), weights)
    answers = judge(name).questions.answers_of(own)
    pooled, later = (
        fitting.contacts_of(fitting.pooled().given(True, structures), weights).probability(*ends)
        for structures in (None, reference(EARLIER))
    )
    cases = {
        "Alone": (answers.score, ~same),
        "Pooled": (pooled, ~same),
        "Later": (later, ~same & (later < 1)),
        "Self": (answers.score, same),
    }
    row = {k: average_precision_score(truth[among], x[among]) for k, (x, among) in cases.items()}
    return row | {"Interface": judge(name).of_interfaces(answers)["named_pair_accuracy"]}


def protein_pairs(name: str, weights: Weights) -> dict[str, float]:
    if name not in WITH_DIRECT:
        return {}
    own = fitting.contacts_of(alone(name).given(False), weights)
    found = judge(name).of_direct(judge(name).questions.answers_of(own))
    row = {"Listed": found["direct_average_precision"], "First five": found["direct_top_five"]}
    case = fitting.pooled(organism(name)).given(True, reference(EARLIER))
    listed = case.network.listed
    truth = fitting.is_direct(case.network, name, listed.first, listed.second)
    direct, mixed = fitting.contacts_of(case, weights).listed_direct, listed.first != listed.second
    row["Pooled, given"] = average_precision_score(truth[mixed], direct[mixed])
    rest = fitting.held_out(name)[0]
    first, second, probability, counts = fitting.unlisted_sample(name)
    row["First ten new"] = first_ten(name, fitting.contacts_of(rest.given(False), weights))[0]
    informed = fitting.contacts_of(rest.given(True, reference(EARLIER)), weights)
    truth = fitting.is_direct(rest.network, name, first, second)
    direct = informed.direct(first, second, probability)
    return row | {"Unlisted, given": average_precision_score(truth, direct, sample_weight=counts)}


def figures(measure: Measure, variant: Variant) -> pd.Series:
    weights = {unseen: variant(unseen) for unseen in ("yeast", "human")}
    return pd.DataFrame([measure(name, weights[organism(name)]) for name in JUDGED]).mean()


def variants(models: Sequence[str]) -> Iterator[tuple[str, Variant]]:
    for model in models:
        for feature in (features := FEATURES[model].split()):
            rest = [other for other in features if other != feature]
            yield f"{model}: `{feature}`", lambda x, m=model, r=rest: whole(x).refitted(m, r)


def rows(measure: Measure, ablated: Iterator[tuple[str, Variant]]) -> Iterator[Row]:
    full = figures(measure, lambda unseen: whole(unseen).weights)
    yield {"Without": "nothing", **full.map("{:.3f}".format)}
    for label, variant in ablated:
        change = np.round(figures(measure, variant) - full, 3)
        yield {"Without": label, **change.map(lambda x: f"{x:+.3f}" if x else "")}


def of_domain_pairs() -> Iterator[Row]:
    """The features of domain pairs"""
    return rows(domain_pairs, variants(["contact", "self_contact", "relatives", "interface"]))


def of_constants() -> Iterator[Row]:
    """The constants"""
    ablated = (
        (f"`{name}`", lambda unseen, off={name: value}: trainer(unseen, **off).weights)
        for name, value in SWITCHED_OFF.items()
    )
    return rows(domain_pairs, ablated)


def of_protein_pairs() -> Iterator[Row]:
    """The features of protein pairs"""
    return rows(protein_pairs, variants(["closeness", "listed", "unlisted"]))


PARTS = {"domains": of_domain_pairs, "constants": of_constants, "proteins": of_protein_pairs}

if __name__ == "__main__":
    for part in chosen_parts(PARTS).values():
        print_table(part.__doc__, part())
