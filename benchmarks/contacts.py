"""The default method against structures: the tables of docs/accuracy.md.

Usage: python -m benchmarks.contacts [PART]...

Each network is judged with constants that were fitted again on the other organism alone.
"""

import itertools
from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from benchmarks import fit_contacts as fitting
from benchmarks.fit_contacts import EARLIER, NETWORKS, Counted, alone, organism, reference
from benchmarks.harness import Row, chosen_parts, print_table, real_data
from ppi.domains.arrays import positions
from ppi.domains.evaluation.metrics import precision_at
from ppi.domains.evaluation.questions import ContactAnswers, Questions
from ppi.domains.evaluation.structures import Judge, References, shuffled
from ppi.domains.methods.evidence.contacts.protein_pairs import Closeness, PairList
from ppi.domains.methods.evidence.contacts.weights import Weights, shipped_weights
from ppi.domains.model.contacts import Contacts
from ppi.domains.model.prediction import Query
from ppi.domains.network.network import Network
from ppi.formats.protein_contacts import solved_pairs

JUDGED = ("yeast/dip", "yeast/y2h_counts", "human/huri_counts", "human/mentha")
WITH_DIRECT = ("yeast/dip", "human/mentha")
AP = "reference_average_precision"


@cache
def trained(unseen: str) -> Weights:
    return fitting.Trainer(name for name in NETWORKS if organism(name) != unseen).weights


def judge_of(name: str, network: Network) -> Judge:
    contacts = reference("contacts").query("interchain")
    references = References(contacts, reference(f"direct_{organism(name)}"))
    return Judge(Questions(network), references, [100])


def run(name, *, pooled=False, clans=False, structures=None, shipped=False, shuffle=False):
    """A judge of one network, and the default method's answers to it."""
    weights = shipped_weights() if shipped else trained(organism(name))
    case = alone(name).given(clans, structures)
    judge = judge_of(name, case.network)
    if pooled:
        contacts = fitting.contacts_of(fitting.pooled().given(clans, structures), weights)
        candidates = judge.questions.problem.candidates
        probability = contacts.probability(candidates.first, candidates.second)
        return judge, ContactAnswers(probability, probability)
    if shuffle:
        case = Counted.of(shuffled(case.network))
        # The method would notice the shuffle and drop clans and fusions: a weaker baseline.
        case.counts[0].families_meeting = 0
    contacts = fitting.contacts_of(case, weights)
    return judge, judge.questions.answers_of(contacts, with_direct=not shuffle)


def precision(judge: Judge, answers: ContactAnswers) -> str:
    return f"{judge.of_domain_pairs(answers)[AP]:.3f}"


def domain_pairs() -> Iterator[Row]:
    """Which domain pairs touch: average precision"""
    for name in JUDGED:
        judge, answers = run(name)
        rivals, own = judge.questions.baselines(), judge.of_domain_pairs(answers)
        later = run(name, pooled=True, structures=reference(EARLIER))
        yield {
            "Network": name,
            "Chance": precision(judge, rivals["constant"]),
            "Cosine, fusions first": precision(judge, rivals["cosine, fusions first"]),
            "Shuffled": precision(*run(name, shuffle=True)),
            "Alone": f"{own[AP]:.3f} ({own[f'{AP}_low']:.3f}–{own[f'{AP}_high']:.3f})",
            "With clans": precision(*run(name, clans=True)),
            "Pooled": precision(*run(name, pooled=True)),
            "Later contacts": precision(*later),
            "Later, with clans": precision(
                *run(name, pooled=True, clans=True, structures=reference(EARLIER))
            ),
            "Later, cosine": precision(later[0], rivals["cosine, fusions first"]),
            "As shipped": precision(*run(name, shipped=True)),
            "As shipped, with clans": precision(*run(name, shipped=True, clans=True)),
        }


def calibration() -> Iterator[Row]:
    """Mean chance and confirmed share, for chances of 0.1 to 0.3 and above"""
    contacts = reference("contacts")
    for name in JUDGED:
        row: Row = {"Network": name}
        cases = {
            "Alone": {},
            "Pooled": {"pooled": True},
            "Later": {"structures": reference(EARLIER)},
        }
        tables = {}
        for case, options in cases.items():
            judge, answers = run(name, **options)
            tables[case] = judge.calibration(answers.probability, judge.judged)
        # Each fifth of all domain pairs is held out in turn, contacts or not.
        candidates, domains = (
            judge.questions.problem.candidates,
            alone(name).network.annotation.domains,
        )
        ends = (positions(domains, contacts[end]) for end in ("domain_a", "domain_b"))
        of_contacts, own = _fifth(*ends), _fifth(candidates.first, candidates.second)
        chance = np.zeros(len(candidates))
        for fifth in range(5):
            given = contacts[of_contacts != fifth]
            chance[own == fifth] = run(name, structures=given)[1].probability[own == fifth]
        tables["Held out"] = judge.calibration(chance, candidates.first != candidates.second)
        for case, table in tables.items():
            top = table[table["chance_from"] >= 0.1]
            row[case] = ", ".join(
                f"{b.mean_chance:.2f} / {b.confirmed_share:.2f}" for b in top.itertuples()
            )
        yield row


def _fifth(first, second):
    return np.random.default_rng(0).integers(5, size=100_003)[
        (np.minimum(first, second).astype(int) * 7919 + np.maximum(first, second)) % 100_003
    ]


def interfaces() -> Iterator[Row]:
    """How often the named pair is a contact, where there is a choice"""
    for name in JUDGED:
        judge, answers = run(name)
        named = judge.questions.baselines() | {"default": answers}
        named["shuffled"] = run(name, shuffle=True)[1]
        named["as shipped"] = run(name, shipped=True)[1]
        shares = {key: judge.of_interfaces(value) for key, value in named.items()}
        yield {"Network": name, **{k: v["named_pair_accuracy"] for k, v in shares.items() if v}}


def direct() -> Iterator[Row]:
    """Which partners are direct: average precision and top five"""
    for name in WITH_DIRECT:
        judge, informed = run(name, structures=reference(EARLIER))
        answers = {"strength": None} | judge.questions.baselines()
        answers |= {"default": run(name)[1], "given structures": informed}
        answers["as shipped"] = run(name, shipped=True)[1]
        answers["as shipped, given"] = run(name, shipped=True, structures=reference(EARLIER))[1]
        row: Row = {"Network": name}
        for key, value in answers.items():
            if value is None or value.direct is not None:
                found = value and judge.of_direct(value)
                row[key] = found and "{direct_average_precision:.3f}; {direct_top_five:.2f}".format(
                    **found
                )
        yield row


@cache
def hidden_partners(name: str) -> list[tuple]:
    """Each end of a held-out direct pair: the protein, its partner, the predictor's probabilities,
    and which proteins would be new partners."""
    (case, predictor), whole = fitting.held_out(name), alone(name).network.listed
    rest, everyone = case.network, np.arange(len(case.network.main.members))
    hidden = whole[(rest.find(whole.first, whole.second) < 0) & (whole.first != whole.second)]
    hidden = hidden[fitting.is_direct(rest, name, hidden.first, hidden.second)]
    ends, found = np.array([hidden.first, hidden.second]), []
    for protein, partner in np.hstack([ends, ends[::-1]]).T.tolist():
        probability = predictor.against_all(Query(rest.annotation.domains_of(protein), protein))
        new = (rest.find(np.full(len(everyone), protein), everyone) < 0) & (everyone != protein)
        found.append((protein, partner, np.nan_to_num(probability), new))
    return found


def first_ten(name: str, contacts: Contacts | None) -> tuple[float, float]:
    """By `direct`, or else by probability: how often a held-out direct partner is among the first
    ten new ones, and the share of hubs among those."""
    rest = fitting.held_out(name)[0].network
    ends = np.append(rest.listed.first, rest.listed.second)
    degree, found = np.bincount(ends, minlength=len(rest.main.members)), []
    hub = degree >= np.quantile(degree[degree > 0], 0.99)
    for protein, partner, order, new in hidden_partners(name):
        if contacts:
            order = contacts.direct_against_all(rest.annotation.domains_of(protein), protein, order)
        ten = np.argsort(-order * new)[:10]
        found.append((partner in ten, hub[ten].mean()))
    return tuple(np.mean(found, axis=0).tolist())


def new_partners() -> Iterator[Row]:
    """Held-out direct partners among a protein's first ten new ones, and the hubs among those"""
    for name in WITH_DIRECT:
        rest = fitting.held_out(name)[0].given(False)
        orders = {"probability": None, "direct": fitting.contacts_of(rest, trained(organism(name)))}
        for order, contacts in orders.items():
            found, hubs = first_ten(name, contacts)
            count = len(hidden_partners(name))
            yield {"Network": name, "Held out": count, "Order": order, "Found": found, "Hubs": hubs}


def studied() -> Iterator[Row]:
    """Mean `direct`, solved share and count of the studied interactions, from 0.01 on"""
    for name, structures, shipped in itertools.product(WITH_DIRECT, (None, EARLIER), (False, True)):
        case = alone(name).given(False, structures and reference(structures))
        weights = shipped_weights() if shipped else trained(organism(name))
        direct, listed = fitting.contacts_of(case, weights).listed_direct, case.network.listed
        asked = case.network, name, listed.first, listed.second
        table = pd.DataFrame({"direct": direct, "solved": fitting.is_direct(*asked)})
        table = table[fitting.is_studied(*asked) & (listed.first != listed.second)]
        bins = table.groupby(pd.cut(table["direct"], [0.01, 0.03, 0.1, 0.3, 1]))
        cells = {
            str(k): "{:.3f} / {:.3f}".format(*own.mean()) + f" ({len(own):,})" for k, own in bins
        }
        yield {"Network": name, "Given": structures, "As shipped": shipped, **cells}


def half_told() -> Iterator[Row]:
    """Average precision on DIP's other interactions, given a random half of the solved pairs"""
    name, solved = "yeast/dip", reference("direct_yeast")
    for structures in None, EARLIER:
        case, figures = alone(name).given(False, structures and reference(structures)), []
        listed, annotation = case.network.listed, case.network.annotation
        before = fitting.contacts_of(case, trained("yeast")).listed_direct
        truth = fitting.is_direct(case.network, name, listed.first, listed.second)
        for seed in range(5):
            half = solved.sample(frac=0.5, random_state=seed)
            half = solved_pairs(half[half.isin(annotation.proteins.tolist()).all(axis=1)], "half")
            told = Network(
                case.network.screens, {**case.network.side_tables, "protein_contacts": half}
            )
            after = fitting.contacts_of(Counted(told, case.counts), trained("yeast")).listed_direct
            rest = annotation.pairs_in(half, "protein").find(listed.first, listed.second) < 0
            figures.append([average_precision_score(truth[rest], x[rest]) for x in (before, after)])
        yield {
            "Also given": structures,
            **pd.DataFrame(figures, columns=["Before", "After"]).mean(),
        }


def alphafold() -> Iterator[Row]:
    """The share of the first hundred two-hybrid pairs that AlphaFold folds with confidence"""
    folded = pd.read_csv(real_data() / "structures/alphafold_yeast.tsv.gz", sep="\t")
    whole, ids = fitting.pooled("yeast"), fitting.everything().annotation.proteins
    ends = [positions(ids, folded[end]) for end in ("protein_a", "protein_b")]
    places = np.where(np.minimum(*ends) >= 0, whole.network.find(*ends), -1)
    folded, listed = folded[places >= 0], whole.network.listed[places[places >= 0]]
    screens = np.bincount(np.concatenate(whole.network.places))[places[places >= 0]]
    near = Closeness(whole.network.listed, len(ids)).features(PairList(listed.first, listed.second))
    orders = {
        "At random": screens * 0,
        "Screens, then shared partners": 100 * screens + near["shared_partners"],
    }
    for label, structures in ("`direct`", None), ("Given the contacts", reference(EARLIER)):
        contacts = fitting.contacts_of(whole.given(False, structures), shipped_weights())
        orders[label] = contacts.listed_direct[places[places >= 0]]
    confident, new = (
        folded["model_confidence"].to_numpy() > 0.6,
        folded["had_structure"].to_numpy() == 0,
    )
    for label, order in orders.items():
        every, unsolved = (
            precision_at(order, confident, 100),
            precision_at(order[new], confident[new], 100),
        )
        yield {"Ranked by": label, "All pairs": every, "Without a structure": unsolved}


PARTS = {
    part.__name__: part
    for part in (
        domain_pairs,
        calibration,
        interfaces,
        direct,
        new_partners,
        studied,
        half_told,
        alphafold,
    )
}

if __name__ == "__main__":
    for part in chosen_parts(PARTS).values():
        print_table(part.__doc__, part())
