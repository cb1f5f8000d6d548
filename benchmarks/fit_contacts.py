"""Fits the default method's weights for contacts against structures, and writes weights.json.

Usage: python -m benchmarks.fit_contacts

`benchmarks.contacts` and `benchmarks.ablation` repeat this fit on one organism, to judge it on the
other.
"""

import dataclasses
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from importlib import resources
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks.harness import real_data
from benchmarks.networks import files_of, one_screen
from ppi.core.runtime import Runtime
from ppi.domains.arrays import positions
from ppi.domains.methods.evidence import contacts as package
from ppi.domains.methods.evidence.contacts.counts import ScreenCounts
from ppi.domains.methods.evidence.contacts.direct import (
    CONTACTS,
    DIRECT,
    TOLD,
    DomainContacts,
)
from ppi.domains.methods.evidence.contacts.pooling import Pool
from ppi.domains.methods.evidence.contacts.probabilities import Probabilities, relative_features
from ppi.domains.methods.evidence.contacts.protein_pairs import PairList
from ppi.domains.methods.evidence.contacts.sites import levelled
from ppi.domains.methods.evidence.contacts.weights import Logistic, Weights, expit
from ppi.domains.methods.evidence.partners.predictor import fit_partners
from ppi.domains.model.prediction import Query
from ppi.domains.network.network import Network
from ppi.domains.network.screen import ScreenTables
from ppi.domains.network.structures import pair_evidence
from ppi.domains.simulation import SimulationOptions, simulate
from ppi.formats.domain_names import read_domain_names
from ppi.formats.network import read_network
from ppi.formats.structures import read_structures

NETWORKS = (
    *("yeast/dip", "yeast/y2h_counts", "yeast/krogan_scores"),
    *("human/huri_counts", "human/mentha"),
)
EARLIER = "contacts_until_2013"
OF_PAIRS = "rare_contact known_contact shared_domain"
# In the order in which they are fitted.
FEATURES = {
    "closeness": "overlap resource_allocation degrees strength homodimer",
    "contact": "evidence gap_to_best directness significance fused_share fused_companions",
    "self_contact": "evidence directness homodimer candidate",
    "relatives": "clan_share",
    "interface": "log_odds single_domain_share expected",
    "listed": f"closeness saturation clustering screens homodimer {OF_PAIRS}",
    "unlisted": "prediction shared_partners resource_allocation degrees greater_degree homodimer "
    f"best_contact {OF_PAIRS}",
}
# No network here marks pairs that were expanded from a complex, so this weight is not fitted.
EXPANDED = -1.0
# No network counts for more than this many positives, so that the largest does not decide alone.
MOST_POSITIVES = 700
SIMULATED_SHARE = 0.25
# The weight of the domain pairs that are no candidates, so that the candidates decide.
MINOR_SHARE = 0.25
RIDGE = 5.0
SAMPLE = 12_000
PROTEINS_ASKED = 800


@cache
def reference(name: str) -> pd.DataFrame:
    path = real_data() / f"structures/{name}.tsv.gz"
    return pd.read_csv(path, sep="\t") if "direct" in name else read_structures(path).table


def organism(name: str) -> str:
    return name.partition("/")[0]


@cache
def everything() -> Network:
    """All the networks as screens of one, so that they share their domains' ids."""
    screens = read_network([*map(files_of, NETWORKS)]).screens
    names = read_domain_names(real_data() / "names/pfam_names.tsv.gz").table
    tables = [
        ScreenTables(s.interactions, s.domains, n) for s, n in zip(screens, NETWORKS, strict=True)
    ]
    return Network.from_screens(tables, {"domain_names": names})


@dataclasses.dataclass(frozen=True, eq=False)
class Counted:
    """A network with its screens' counts, which no weight changes and so are made once."""

    network: Network
    counts: list[ScreenCounts]

    @classmethod
    def of(cls, network: Network) -> "Counted":
        network = network.without_repeats
        screens = map(network.alone, range(len(network.screens)))
        return cls(network, [ScreenCounts(screen, Runtime()) for screen in screens])

    @property
    def interactions(self) -> list[dict]:
        return [screen.interactions for screen in self.counts]

    def given(self, clans: bool, structures: pd.DataFrame | None = None) -> "Counted":
        annotation = self.network.annotation
        if not clans:
            annotation = dataclasses.replace(annotation, clans=np.full_like(annotation.clans, -1))
        screens = tuple(dataclasses.replace(s, annotation=annotation) for s in self.network.screens)
        side_tables = {} if structures is None else {"structures": structures}
        return Counted(Network(screens, side_tables), self.counts)


@cache
def alone(name: str) -> Counted:
    return Counted.of(everything().alone(NETWORKS.index(name)))


@cache
def pooled(of: str = "") -> Counted:
    """One organism's networks, or all."""
    return Counted.of(Network(tuple(s for s in everything().screens if s.name.startswith(of))))


@cache
def held_out(name: str):
    """The network without a tenth of its pairs, and the predictor of that."""
    listed = alone(name).network.listed
    rest = alone(name).network.without(listed[np.random.default_rng(0).random(len(listed)) < 0.1])
    state, tables = fit_partners(rest, Runtime())
    return Counted.of(rest), state.predictor(rest, tables)


@cache
def simulated():
    drawn = simulate(SimulationOptions(proteins=1500, seed=7))
    network = one_screen(drawn.interactions, drawn.domains)
    return Counted.of(network), network.annotation.pairs_in(drawn.planted, "domain")


def examples(features, truth, among, likely, share: float = 1.0) -> tuple:
    """An importance sample: all the positives and some others, the likely ones most often. With
    their features and truth comes how many each stands for."""
    mass = expit(likely) * among
    rate = np.where(truth, 1, (SAMPLE * mass / mass.sum()).clip(SAMPLE / 4 / among.sum(), 1))
    rows = np.flatnonzero(among & (np.random.default_rng(1).random(len(rate)) < rate))
    counts = share * min(1, MOST_POSITIVES / max(truth[among].sum(), 1)) / rate[rows]
    return {name: values[rows] for name, values in features.items()}, truth[rows], counts


def regress(names: list[str], parts: list[tuple], ridge: float = RIDGE) -> Logistic:
    design = np.array([np.concatenate([part[0][name] for part in parts]) for name in names], float)
    truth, counts = (np.concatenate([part[place] for part in parts]) for place in (1, 2))
    fit = LogisticRegression(C=1 / ridge, solver="newton-cholesky", tol=1e-9)
    fit.fit(design.T, truth, counts)
    return Logistic(float(fit.intercept_[0]), dict(zip(names, fit.coef_[0].tolist(), strict=True)))


def fit_closeness(names: list[str], parts: list[tuple]) -> Logistic:
    fitted = regress(names, parts)
    return Logistic(fitted.intercept, fitted.weights | {"expanded": EXPANDED})


def fit_relatives(names: list[str], parts: list[tuple]) -> Logistic:
    """Only the lift is kept, on the scale of the log odds that it is added to."""
    fitted = regress(["log_odds", *names], parts).weights
    return Logistic(0.0, {name: fitted[name] / fitted["log_odds"] for name in names})


def fit_interface(names: list[str], parts: list[tuple]) -> Logistic:
    """By the likelihood that a direct pair's interface is among its known contacts, or is none of
    its domain pairs if it has no such contact."""

    def regression(values) -> Logistic:
        return Logistic(float(values[0]), dict(zip(names, values[1:].tolist(), strict=True)))

    def loss(values) -> float:
        total = 0.0
        for features, truth, pair in parts:
            odds = levelled(np.exp(regression(values).log_odds(features).clip(max=30)))
            right = np.bincount(pair, odds * truth)
            right[right == 0] = 1
            share = min(1, MOST_POSITIVES / len(right))
            total -= share * np.log(right / (1 + np.bincount(pair, odds))).sum()
        return total

    return regression(minimize(loss, np.zeros(len(names) + 1)).x)


def fit_unlisted(names: list[str], parts: list[tuple]) -> Logistic:
    """The order is learnt from all pairs, and the level and the slope from the studied ones."""
    order = regress(names, parts)
    studied = [
        ({"order": order.log_odds(features)[rows]}, truth[rows], counts[rows])
        for features, truth, counts in parts
        for rows in [features["studied"]]
    ]
    scale = regress(["order"], studied)
    weights = {name: scale.weights["order"] * weight for name, weight in order.weights.items()}
    return Logistic(scale.log_odds({"order": order.intercept}), weights)


FITS = {
    "unlisted": fit_unlisted,
    "closeness": fit_closeness,
    "relatives": fit_relatives,
    "interface": fit_interface,
}


class Trainer:
    """Every regression sees the truth of the given networks alone. The others lend their counts, as
    further screens do. `examples` keeps what each was fitted to."""

    def __init__(self, names: Iterable[str], **constants: float) -> None:
        self.names, self.examples = tuple(names), {}
        zeros = {m: Logistic(0.0, dict.fromkeys(x.split(), 0.0)) for m, x in FEATURES.items()}
        self.weights = Weights(**zeros, background=(1.0, 1.0), **constants)
        for model, features in FEATURES.items():
            self.examples[model] = list(getattr(self, f"_{model}")())
            self.weights = self.refitted(model, features.split())
            if model == "interface":
                self.weights = msgspec.structs.replace(self.weights, background=self._background())

    def refitted(self, model: str, features: list[str]) -> Weights:
        """The weights, with one regression fitted again on these features. Its others get 0."""
        fitted = FITS.get(model, regress)(features, self.examples[model])
        fitted = Logistic(
            fitted.intercept, dict.fromkeys(FEATURES[model].split(), 0.0) | fitted.weights
        )
        return msgspec.structs.replace(self.weights, **{model: fitted})

    def _pool(self, case: Counted) -> Pool:
        return Pool(case.network, case.counts, self.weights)

    def _closeness(self) -> Iterator[tuple]:
        for name in self.names:
            network, features = alone(name).network, alone(name).counts[0].interactions
            pairs = network.listed[network.main.counted & network.listed.positive]
            truth, likely = is_direct(network, name, pairs.first, pairs.second), features["degrees"]
            yield examples(features, truth, np.ones_like(truth), -likely / 2)

    @cached_property
    def _domain_pairs(self) -> dict[str, list[tuple]]:
        """Each network alone and among all, with clans and without."""
        parts = {"contact": [], "self_contact": []}
        for clans in (False, True):
            joint = self._pool(pooled().given(clans))
            for name in self.names:
                present = alone(name).network.annotation.incidence.sum(axis=0) > 0
                for pool in self._pool(alone(name).given(clans)), joint:
                    first, second, features = pool.pairs.first, pool.pairs.second, pool.features()
                    own = alone(name).counts[0].candidates.find(first, second) >= 0
                    others = present[first] & present[second] & ~pool.candidate
                    truth, likely = is_contact(first, second), 2 * features["evidence"] - 3
                    for model, kind in ("contact", ~pool.same), ("self_contact", pool.same):
                        for among, share in (own, 1 / 4), (others, MINOR_SHARE / 4):
                            parts[model].append(
                                examples(features, truth, among & kind, likely, share)
                            )
        return parts

    def _self_contact(self) -> Iterator[tuple]:
        yield from self._domain_pairs["self_contact"]

    def _contact(self) -> Iterator[tuple]:
        yield from self._domain_pairs["contact"]
        # Structures seldom show what binds only in passing, so one network with planted pairs
        # speaks for the pairs that interact far more than expected.
        pool, planted = self._pool(simulated()[0]), simulated()[1]
        features, truth = pool.features(), planted.find(pool.pairs.first, pool.pairs.second) >= 0
        likely = 2 * features["evidence"] - 3
        yield examples(features, truth, pool.candidate & ~pool.same, likely, SIMULATED_SHARE)

    def _relatives(self) -> Iterator[tuple]:
        """The contacts that were found after the earlier ones."""
        pool = self._pool(pooled().given(True, reference(EARLIER)))
        log_odds, pairs = pool.log_odds(), pool.pairs
        features = relative_features(pool) | {"log_odds": log_odds}
        for name in self.names:
            own = alone(name).counts[0].candidates.find(pairs.first, pairs.second) >= 0
            among = own & ~pool.known & ~pool.same
            yield examples(features, is_contact(pairs.first, pairs.second), among, log_odds)

    def _interface(self) -> Iterator[tuple]:
        for name in self.names:
            network, pool = alone(name).network, self._pool(alone(name))
            pairs = network.listed[network.listed.positive]
            pairs = pairs[is_direct(network, name, pairs.first, pairs.second)]
            pairs = pairs[pairs.first != pairs.second]
            held = pool.pairs.held_by(network.annotation.incidence, pairs.first, pairs.second)
            pair, column = held.nonzero()
            features = Probabilities(pool).interface_features()
            truth = is_contact(pool.pairs.first, pool.pairs.second)[column]
            yield {name: values[column] for name, values in features.items()}, truth, pair

    def _background(self) -> tuple[float, float]:
        """The share of contacts among random proteins' domain pairs outside the pool. Its odds are
        those of two domains that each stand alone in a third of their proteins."""
        shares = []
        for name in self.names:
            domains = alone(name).network.annotation.incidence.indices
            first, second = np.random.default_rng(0).choice(domains, (2, 500_000))
            outside = self._pool(alone(name)).pairs.find(first, second) < 0
            shares.append(is_contact(first, second)[outside].mean())
        share = float(np.mean(shares))
        features = {"log_odds": np.log(share), "single_domain_share": -2 * np.log(3), "expected": 0}
        return share, float(np.exp(self.weights.interface.log_odds(features)))

    def _listed(self) -> Iterator[tuple]:
        cases = [(name, alone(name)) for name in self.names]
        cases += [(name, pooled(name)) for name in sorted(set(map(organism, self.names)))]
        for name, whole in cases:
            ends = whole.network.listed.first, whole.network.listed.second
            truth, studied = (
                touches(whole.network, name, *ends),
                is_studied(whole.network, name, *ends),
            )
            for case in whole.given(False), whole.given(True, reference(EARLIER)):
                features = contacts_of(case, self.weights).listed_features(case.interactions)
                among = studied & ~np.isnan(features["closeness"])
                yield examples(features, truth, among, np.zeros(len(truth)), 1 / 2)

    def _unlisted(self) -> Iterator[tuple]:
        for name in self.names:
            rest, (first, second, probability, counts) = held_out(name)[0], unlisted_sample(name)
            studied = {"studied": is_studied(rest.network, name, first, second)}
            truth = touches(rest.network, name, first, second)
            for structures in (None, reference(EARLIER)):
                contacts = contacts_of(rest.given(True, structures), self.weights)
                features = contacts.unlisted_features(PairList(first, second), probability)
                yield features | studied, truth, counts * min(1, MOST_POSITIVES / truth.sum()) / 2


def contacts_of(case: Counted, weights: Weights) -> DomainContacts:
    """As a model would have them."""
    pool = Pool(case.network, case.counts, weights)
    tables = {CONTACTS: Probabilities(pool).table()}
    if (told := pair_evidence(case.network)) is not None:
        tables[TOLD] = told
    contacts = DomainContacts(weights, case.network, tables)
    tables[DIRECT] = contacts.direct_table(case.interactions)
    return contacts


@cache
def unlisted_sample(name: str) -> tuple:
    """Pairs that the held-out network does not list, from some proteins with direct partners and
    some without: both proteins, the predictor's probability, and how many pairs each stands for."""
    rest, predictor, random = held_out(name)[0].network, held_out(name)[1], np.random.default_rng(0)
    screened, size = rest.main.screened & predictor.covers, len(rest.main.members)
    everyone, listed, parts = np.arange(size), rest.listed, []
    ends = positions(
        rest.annotation.proteins, reference(f"direct_{organism(name)}").to_numpy().ravel()
    )
    solved = np.isin(everyone, ends)
    for group in np.flatnonzero(screened & solved), np.flatnonzero(screened & ~solved):
        asked = random.permutation(group)[
            : PROTEINS_ASKED if solved[group[0]] else PROTEINS_ASKED // 4
        ]
        for protein in asked.tolist():
            probability = predictor.against_all(Query(rest.annotation.domains_of(protein), protein))
            wanted = screened & ((everyone != protein) | rest.main.self_pairs)
            wanted[listed.second[listed.first == protein]] = False
            wanted[listed.first[listed.second == protein]] = False
            truth = is_direct(rest, name, np.full(size, protein), everyone)
            weight = np.nan_to_num(probability) * wanted
            rate = np.where(truth, 1, (40 * weight / weight.sum() + 20 / size).clip(max=1))
            rows = np.flatnonzero(wanted & (random.random(size) < rate))
            counts = len(group) / len(asked) / rate[rows] / 2
            parts.append((np.full(len(rows), protein), rows, probability[rows], counts))
    return tuple(map(np.concatenate, zip(*parts, strict=True)))


@cache
def _contacts():
    return everything().annotation.pairs_in(reference("contacts").query("interchain"), "domain")


def is_contact(first, second):
    return _contacts().find(first, second) >= 0


@cache
def _direct(annotation, species: str):
    return annotation.pairs_in(reference(f"direct_{species}"), "protein")


def is_direct(network: Network, name: str, first, second):
    return _direct(network.annotation, organism(name)).find(first, second) >= 0


def is_studied(network: Network, name: str, first, second):
    """Each protein is solved with some third one. Only there does a missing structure mean much."""
    solved = reference(f"direct_{organism(name)}").query("protein_a != protein_b")
    ends = pd.DataFrame(np.sort(solved.to_numpy())).drop_duplicates().stack()
    partners = ends.value_counts().reindex(network.annotation.proteins, fill_value=0).to_numpy()
    own = is_direct(network, name, first, second) & (first != second)
    return (partners[first] > own) & (partners[second] > own)


def touches(network: Network, name: str, first, second):
    """Solved in contact, or shown to bind by a motif, which structures seldom catch."""
    path, columns = (
        real_data() / "motifs/elm_interactions.tsv.gz",
        ["motif", "protein_a", "protein_b"],
    )
    motifs = pd.read_csv(path, sep="\t", usecols=[0, 2, 3], index_col=False).set_axis(
        columns, axis=1
    )
    bound = network.annotation.pairs_in(motifs[motifs["motif"].str.match("LIG|DOC|DEG")], "protein")
    return is_direct(network, name, first, second) | (bound.find(first, second) >= 0)


def rounded(value):
    if isinstance(value, dict):
        return {name: rounded(inner) for name, inner in value.items()}
    if isinstance(value, tuple):
        return [rounded(inner) for inner in value]
    return float(f"{value:.3g}") if isinstance(value, float) else value


def main() -> None:
    weights = msgspec.to_builtins(Trainer(NETWORKS).weights)
    content = msgspec.json.encode(
        rounded({name: weights[name] for name in [*FEATURES, "background"]})
    )
    path = Path(str(resources.files(package)), "weights.json")
    path.write_bytes(msgspec.json.format(content) + b"\n")
    print(f"Wrote {path}")


if __name__ == "__main__":
    main()
