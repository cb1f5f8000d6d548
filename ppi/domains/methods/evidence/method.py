"""The default method: which domain pairs touch, and which proteins a screen would list."""

import functools

from ppi.core.options import Options, option
from ppi.core.runtime import Runtime
from ppi.domains.methods.by_screen import fit_screens, joint_predictor, numbered
from ppi.domains.methods.evidence.contacts.counts import ScreenCounts
from ppi.domains.methods.evidence.contacts.direct import CONTACTS, DIRECT, TOLD, DomainContacts
from ppi.domains.methods.evidence.contacts.motif_fitting import fit_motifs
from ppi.domains.methods.evidence.contacts.pooling import Pool
from ppi.domains.methods.evidence.contacts.probabilities import Probabilities
from ppi.domains.methods.evidence.contacts.weights import Weights, shipped_weights
from ppi.domains.methods.evidence.partners.predictor import PartnerState, fit_partners
from ppi.domains.methods.fit import Fit
from ppi.domains.model.contacts import Contacts
from ppi.domains.model.prediction import Fitted, Predictor, State
from ppi.domains.network.problem import Problem
from ppi.domains.network.structures import pair_evidence


class EvidenceOptions(Options):
    use_strengths: bool = option(
        True, "Trust an interaction more the higher its strength or confidence score, if given."
    )


class EvidenceState(State, frozen=True, kw_only=True):
    partners: tuple[PartnerState, ...]
    weights: Weights
    version: int = 2

    def predictor(self, fitted: Fitted) -> Predictor:
        return joint_predictor(fitted, self.partners)

    def contacts(self, fitted: Fitted) -> Contacts:
        return DomainContacts(self.weights, fitted.network, fitted.tables)


def fit(problem: Problem, options: EvidenceOptions, runtime: Runtime) -> Fit:
    """The chance that a domain pair touches, from all screens, fusions and known structures; which
    partners are direct; and which proteins a screen would list.

    A domain pair's `probability` of contact is a logistic regression, whose main feature is

        ln(Σ trust / √(r q) + 4 fusions + 1.5 same clan + 0.2) − ¼ ln(1 + expected),

    with the sum over the interactions that hold the pair. `use_strengths` lets a file's scores into
    the trust. The method is this project's own, with weights fitted to contacts in solved
    structures. docs/default-method.md states it in full.
    Score: the chance of a contact; for a known one, 1 plus the chance that it would have had.
    Source: This project.
    """
    # Evidence must not count twice, whereas each predictor learns from the whole of its screen.
    once, weights = problem.network.without_repeats, shipped_weights()
    # A network that is too large is refused here, before anything is learnt from it.
    runtime.step("Finding candidates", 0, len(problem.candidates))
    partners, of_screens = zip(*fit_screens(problem.network, fit_partners, runtime), strict=True)
    count = functools.partial(ScreenCounts, use_strengths=options.use_strengths)
    counts = fit_screens(once, count, runtime)
    runtime.step("Weighing contacts")
    pool, interactions = Pool(once, counts, weights), [screen.interactions for screen in counts]
    # Each step takes hundreds of bytes for a candidate, so it goes as soon as it has served.
    del counts
    found = Probabilities(pool)
    tables, columns, summary = {CONTACTS: found.table()}, found.columns(), found.summary()
    del pool, found
    if (told := pair_evidence(once)) is not None:
        tables[TOLD] = told
    tables[DIRECT] = DomainContacts(weights, once, tables).direct_table(interactions)
    if "motifs" in once.side_tables:
        of_motifs, summary["motifs"], notes = fit_motifs(once, runtime)
        tables, summary["notes"] = tables | of_motifs, [*summary.get("notes", []), *notes]
    return Fit(
        probability=columns.pop("probability"),
        score=columns.pop("score"),
        state=EvidenceState(partners=partners, weights=weights),
        columns=columns,
        tables=numbered(of_screens) | tables,
        summary=summary,
    )
