"""What a test against structures asks of a model, and the baselines' answers."""

from dataclasses import dataclass

import numpy as np

from ppi.core.options import Options
from ppi.domains.arrays import Floats, sum_by
from ppi.domains.methods.counting import cosine
from ppi.domains.methods.evidence.contacts.protein_pairs import Closeness, PairList
from ppi.domains.model.contacts import Basis, Contacts
from ppi.domains.model.model import Model
from ppi.domains.network.network import Network
from ppi.domains.network.problem import Problem
from ppi.domains.network.structures import known_contacts

SHUFFLED = "shuffled network"
STRUCTURE_BASELINES = (
    *("cosine, fusions first", "interaction count", "known contacts"),
    *("shared partners", "strength", SHUFFLED),
)


@dataclass(frozen=True, eq=False)
class ContactAnswers:
    """A method's or a baseline's answers about the main screen, as far as it has any."""

    # For each candidate: the higher, the likelier to touch. `probability` is calibrated.
    score: Floats | None = None
    probability: Floats | None = None
    # For each entry of `Questions.held`: the higher, the likelier to be that pair's interface.
    interface: Floats | None = None
    # For each of `Questions.interactions`: the higher, the likelier to be direct.
    direct: Floats | None = None
    converged: bool = True


class Questions:
    """What is asked about a network's main screen."""

    def __init__(self, network: Network) -> None:
        self.network, self.problem = network, Problem(Network((network.main,)))
        listed, candidates = self.problem.listed, self.problem.candidates
        asked = self.problem.positive & (listed.first != listed.second)
        if (told := network.side_tables.get("protein_contacts")) is not None:
            pairs = network.annotation.pairs_in(told, "protein")
            asked &= pairs.find(listed.first, listed.second) < 0
        # Those of two different proteins that both have domains, unless the methods were told of
        # the pair itself.
        self.interactions = listed[asked]
        # `interactions` × candidates, as coordinates in order.
        self.held = self.problem.held[asked].tocoo()
        # The candidates that the methods were told are contacts.
        self.given = known_contacts(network).find(candidates.first, candidates.second) >= 0

    def put_to(self, model: Model) -> ContactAnswers:
        """The model may have been fitted to other pairs of the same proteins."""
        candidates, pairs, contacts = self.problem.candidates, self.interactions, model.contacts
        if contacts is not None:
            return self.answers_of(contacts, model.network is self.network)
        rows = model.fitted.domain_pairs.find(candidates.first, candidates.second)
        # The candidates that a model lacks, such as those of unmeasured pairs, come last.
        score = np.append(model.fitted.column("score"), -np.inf)[rows]
        predicts = model.state is not None and model.network is self.network
        direct = model.predictor.pairs(pairs.first, pairs.second) if predicts else None
        converged = not model.setup.stopped_early
        return ContactAnswers(score, None, score[self.held.col], direct, converged)

    def answers_of(self, contacts: Contacts, with_direct: bool = True) -> ContactAnswers:
        pairs, candidates = self.interactions, self.problem.candidates
        probability = contacts.probability(candidates.first, candidates.second)
        sites = contacts.sites(pairs.first, pairs.second)
        # The references hold only domain pairs, so a motif can be neither right nor wrong.
        sites = sites[sites.basis != Basis.MOTIF]
        columns = candidates.find(sites.domain_a, sites.domain_b)
        confidence = sites.confidence[np.lexsort((columns, sites.pair))]
        places = self.network.find(pairs.first, pairs.second)
        direct = contacts.listed_direct[places] if with_direct else None
        return ContactAnswers(probability, probability, confidence, direct)

    def baselines(self) -> dict[str, ContactAnswers]:
        problem, pairs, held = self.problem, self.interactions, self.held
        candidates, screen = problem.candidates, self.network.main
        fused = (problem.within.sum(axis=0) > 0) & (candidates.first != candidates.second)
        scores = {
            "cosine, fusions first": cosine(problem, Options(), problem.runtime).score + fused,
            "interaction count": problem.interacting.astype(float),
        }
        answers = {name: ContactAnswers(own, None, own[held.col]) for name, own in scores.items()}
        zeros = np.zeros(len(candidates))
        answers["constant"] = ContactAnswers(zeros, None, zeros[held.col], np.zeros(len(pairs)))
        closeness = Closeness(screen.listed, len(screen.members))
        near = closeness.features(PairList(pairs.first, pairs.second))
        shared = near["shared_partners"] - near["degrees"] / 2
        answers["shared partners"] = ContactAnswers(direct=shared)
        if not np.isnan(pairs.strength).all():
            answers["strength"] = ContactAnswers(direct=np.nan_to_num(pairs.strength))
        if (known := self.given[held.col].astype(float)).any():
            holds = sum_by(held.row, known, len(pairs)).clip(max=1)
            answers["known contacts"] = ContactAnswers(direct=holds)
        return answers
