"""The default method: which domain pairs touch, and which proteins a screen would list.

Each screen is counted and fitted by itself, and the counts are then pooled.
docs/default-method.md and docs/prediction-methods.md state it.
"""

import functools
from dataclasses import dataclass

from ppi.core.options import Options, option
from ppi.core.runtime import Runtime
from ppi.domains.methods.by_screen import fit_screens, joint_predictor, numbered
from ppi.domains.methods.evidence.contacts.counts import ScreenCounts, count_screen
from ppi.domains.methods.evidence.contacts.direct import ContactState, DomainContacts
from ppi.domains.methods.evidence.contacts.fitting import fit_contacts
from ppi.domains.methods.evidence.contacts.weights import shipped_weights
from ppi.domains.methods.evidence.partners.predictor import PartnerState, fit_partners
from ppi.domains.methods.fit import Fit
from ppi.domains.model.contacts import Contacts
from ppi.domains.model.prediction import Fitted, Predictor, State
from ppi.domains.network.network import Network
from ppi.domains.network.problem import Problem


@dataclass(frozen=True)
class EvidenceOptions(Options):
    use_strengths: bool = option(
        True, "Trust an interaction more the higher its strength or confidence score, if given."
    )


class EvidenceState(State, frozen=True):
    partners: tuple[PartnerState, ...]
    contact: ContactState

    def predictor(self, fitted: Fitted) -> Predictor:
        return joint_predictor(fitted, self.partners)

    def contacts(self, fitted: Fitted) -> Contacts:
        return DomainContacts(self.contact, fitted.network, fitted.tables)


def fit(problem: Problem, options: EvidenceOptions, runtime: Runtime) -> Fit:
    # Evidence must not count twice, whereas each predictor learns from the whole of its screen.
    once = problem.network.without_repeats
    counts = fit_screens(once, functools.partial(_count_screen, options=options), runtime)
    partners, tables = zip(*fit_screens(problem.network, fit_partners, runtime), strict=True)
    runtime.step("Weighing contacts")
    contacts = fit_contacts(once, counts, shipped_weights(), runtime)
    columns = dict(contacts.columns)
    return Fit(
        probability=columns.pop("probability"),
        score=columns.pop("score"),
        state=EvidenceState(partners=partners, contact=contacts.state),
        columns=columns,
        tables=numbered(tables) | contacts.tables,
        summary=contacts.summary,
    )


def _count_screen(network: Network, runtime: Runtime, options: EvidenceOptions) -> ScreenCounts:
    return count_screen(network, runtime, shipped_weights().closeness, options.use_strengths)
