"""Small networks, and the definitions worked out on them by listing every pair."""

import itertools

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from ppi.domains.simulation import SimulationOptions, simulate


def tables(interactions, domains, columns=()):
    """From rows such as "AB" or ("A", "B", 0.5), and a mapping such as {"A": "xy"}."""
    return (
        pd.DataFrame(map(tuple, interactions), columns=["protein_a", "protein_b", *columns]),
        pd.DataFrame(
            [(protein, domain) for protein, held in domains.items() for domain in held],
            columns=["protein", "domain"],
        ),
    )


def pairs_table(pairs):
    return tables(pairs, {})[0]


def simulated(**options):
    drawn = simulate(SimulationOptions(**{"proteins": 60, "strengths": True, **options}))
    return drawn.interactions, drawn.domains


def shuffled(interactions, domains, seed=0):
    """The same network with its rows in another order and half of its pairs turned round."""
    interactions = interactions.sample(frac=1, random_state=seed, ignore_index=True)
    ends = ["protein_a", "protein_b"]
    interactions.loc[::2, ends] = interactions.loc[::2, ends[::-1]].to_numpy()
    return interactions, domains.sample(frac=1, random_state=seed, ignore_index=True)


def read_real(folder, network, domains="domains"):
    path = folder / f"{network}.tsv.gz"
    interactions, annotation = (
        pd.read_csv(file, sep="\t") for file in (path, path.with_name(f"{domains}.tsv.gz"))
    )
    annotation.columns = ["protein", "domain", *annotation.columns[2:]]
    return interactions.rename(columns={"score": "strength"}), annotation


@st.composite
def small_networks(draw):
    """With repeats, self pairs, strengths of 0, a protein without domains and idle proteins."""
    proteins = "ABCDEFGH"[: draw(st.integers(2, 8))]
    some_domains = st.lists(st.sampled_from("uvwxyz"), min_size=1, max_size=4)
    domains = {protein: draw(some_domains) for protein in proteins}
    protein = st.sampled_from(proteins + "Z")
    row = st.tuples(protein, protein, st.sampled_from([0, 0.25, 0.5, 1]))
    return tables([("A", "B", 0.75), *draw(st.lists(row, max_size=12))], domains, ["strength"])


def domain_sets(domains):
    return domains.groupby("protein")["domain"].agg(set).to_dict()


def domain_pairs_of(first, second):
    return {tuple(sorted(pair)) for pair in itertools.product(first, second)}


class Listing:
    """A row for every protein pair in use and a column for every candidate, from sets."""

    def __init__(self, interactions, domains, universe="network", self_pairs="auto", listed=False):
        held = domain_sets(domains)
        strengths = {}
        for row in interactions.itertuples():
            pair = tuple(sorted([row.protein_a, row.protein_b]))
            if held.keys() >= set(pair) and (self_pairs != "exclude" or pair[0] != pair[1]):
                strengths[pair] = max(strengths.get(pair, 0), getattr(row, "strength", 1))
        proteins = sorted(held if universe == "annotated" else set(itertools.chain(*strengths)))
        self.pairs = sorted(strengths) if listed else list(itertools.combinations(proteins, 2))
        if not listed and (self_pairs == "include" or any(a == b for a, b in strengths)):
            self.pairs += [(protein, protein) for protein in proteins]
        self.strength = np.array([strengths.get(pair, 0) for pair in self.pairs], dtype=float)
        self.positive = self.strength > 0
        self.holds = [domain_pairs_of(held[a], held[b]) for a, b in self.pairs]
        self.candidates = sorted(set().union(*itertools.compress(self.holds, self.positive)))
        self.matrix = np.array([[d in holds for d in self.candidates] for holds in self.holds])

    def column(self, model, name):
        """A column of the model's domain pairs, in the order of `candidates`."""
        by_pair = model.domain_pairs.set_index(["domain_a", "domain_b"])
        return by_pair.loc[self.candidates, name].to_numpy()

    def association(self):
        return self.matrix[self.positive].sum(axis=0) / self.matrix.sum(axis=0)

    def noisy_or(self, probability):
        return 1 - np.where(self.matrix, 1 - np.asarray(probability), 1).prod(axis=1)
