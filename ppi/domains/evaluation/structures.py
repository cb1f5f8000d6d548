"""Tests against structures: which domain pairs touch, which of them an interaction uses, and
which partners are direct."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.account import EXAMPLES_KEPT
from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, Mask, pair_keys, sum_by
from ppi.domains.evaluation.fits import MethodOptions, run_fits
from ppi.domains.evaluation.metrics import RankedExamples, Scores, jackknife, precision_at
from ppi.domains.evaluation.questions import SHUFFLED, ContactAnswers, Questions
from ppi.domains.inference import fit_model
from ppi.domains.network.network import Network

_BIN_EDGES = np.array([0, 0.01, 0.03, 0.1, 0.3, 1])
_TOP, _FEWEST_PARTNERS = 5, 20


@dataclass(frozen=True, eq=False)
class References:
    """Known contacts between domains, and between proteins."""

    contacts: pd.DataFrame | None = None
    direct: pd.DataFrame | None = None


class Judge:
    def __init__(self, questions: Questions, references: References, ranks: Sequence[int]) -> None:
        self.questions, self.references, self._ranks = questions, references, ranks
        annotation, pairs = questions.network.annotation, questions.interactions
        self._candidates = candidates = questions.problem.candidates
        same = candidates.first == candidates.second
        # What a method was given is no test of it.
        self.judged, self._self_pairs = ~same & ~questions.given, same & ~questions.given
        self._touches, self._direct = np.zeros(len(candidates), bool), np.zeros(len(pairs), bool)
        if references.contacts is not None:
            contacts = annotation.pairs_in(references.contacts, "domain")
            self._touches = contacts.find(candidates.first, candidates.second) >= 0
        if references.direct is not None:
            direct = annotation.pairs_in(references.direct, "protein")
            self._direct = direct.find(pairs.first, pairs.second) >= 0
        held = questions.held
        touching = sum_by(held.row, self._touches[held.col], len(pairs))
        given = sum_by(held.row, questions.given[held.col], len(pairs))
        choices = np.bincount(held.row, minlength=len(pairs))
        self._offers_a_choice = (given == 0) & (touching > 0) & (touching < choices)

    def check(self) -> None:
        """A reference that does not match is refused before any long work."""
        contacts, direct = self.references.contacts, self.references.direct
        annotation = self.questions.network.annotation
        if contacts is not None and not self._touches.any():
            cause = "is held by an interacting pair of proteins"
            raise _no_match(contacts, "domain", cause, annotation.domains)
        if contacts is not None and not (self._touches & ~self.questions.given).any():
            raise InputError(
                "Every candidate in `reference` is in `structures` too, so nothing is left to "
                "test. Give the methods an older or a smaller list, or none."
            )
        if direct is not None and not self._direct.any():
            told = "protein_contacts" in self.questions.network.side_tables
            cause = "is a listed interaction" + " that `structures` does not give too" * told
            raise _no_match(direct, "protein", cause, annotation.proteins)

    def scores(self, answers: Mapping[str, ContactAnswers]) -> Scores:
        scores, judged = Scores(summary=self._counts()), self.judged
        for name, given in answers.items():
            row = self.of_direct(given)
            if self.references.contacts is not None:
                row = self.of_domain_pairs(given) | self.of_interfaces(given) | row
                if given.score is not None:
                    ranked = RankedExamples(given.score[judged], self._touches[judged])
                    scores.tables["reference_curves"][name] = ranked.curve(np.ones(judged.sum()))
                if given.probability is not None and name != SHUFFLED:
                    bins = self.calibration(given.probability, judged)
                    scores.tables["reference_calibration"][name] = bins
            if row:
                scores.rows[name] = row
            if not given.converged and name != SHUFFLED:
                scores.unconverged.append(name)
        return scores

    def of_domain_pairs(self, answers: ContactAnswers) -> dict[str, float]:
        """Pairs of a domain with itself are judged apart: so many are real that they'd flatter."""
        if (score := answers.score) is None:
            return {}
        row: dict[str, float] = {}
        ends = self._candidates.first, self._candidates.second
        for prefix, chosen in [("reference", self.judged), ("reference_self", self._self_pairs)]:
            row |= _average_precision(prefix, score, self._touches, ends, chosen)
        score, touches = score[self.judged], self._touches[self.judged]
        return row | {f"precision_at_{k}": precision_at(score, touches, k) for k in self._ranks}

    def of_interfaces(self, answers: ContactAnswers) -> dict[str, float]:
        """Where an interaction holds both contacts and others: how often the best is a contact.
        Of equals, each counts for its part."""
        if answers.interface is None or not self._offers_a_choice.any():
            return {}
        held, count = self.questions.held, len(self._direct)
        best = np.full(count, -np.inf)
        np.maximum.at(best, held.row, answers.interface)
        named = answers.interface == best[held.row]
        right = sum_by(held.row, named & self._touches[held.col]) / sum_by(held.row, named)
        return {"named_pair_accuracy": float(right[self._offers_a_choice].mean())}

    def of_direct(self, answers: ContactAnswers) -> dict[str, float]:
        if answers.direct is None or self.references.direct is None:
            return {}
        pairs, every = self.questions.interactions, np.ones(len(self._direct), dtype=bool)
        ends = pairs.first, pairs.second
        row = _average_precision("direct", answers.direct, self._direct, ends, every)
        return row | {"direct_top_five": _top_share(np.append(*ends), answers.direct, self._direct)}

    def calibration(self, probability: Floats, chosen: Mask) -> pd.DataFrame:
        pairs = pd.DataFrame({"predicted": probability, "touches": self._touches})[chosen]
        bins = pairs.groupby(_BIN_EDGES[1:-1].searchsorted(pairs["predicted"])).agg(
            domain_pairs=("touches", "size"),
            mean_chance=("predicted", "mean"),
            confirmed_share=("touches", "mean"),
        )
        edges = pd.DataFrame({"chance_from": _BIN_EDGES[:-1], "chance_to": _BIN_EDGES[1:]})
        return edges.join(bins, how="inner")

    def _counts(self) -> dict[str, int]:
        masks: dict[str, Mask] = {}
        if self.references.contacts is not None:
            masks |= {
                "candidates": self.judged,
                "candidates_in_reference": self.judged & self._touches,
                "self_candidates": self._self_pairs,
                "self_candidates_in_reference": self._self_pairs & self._touches,
                "interactions_with_a_choice": self._offers_a_choice,
            }
        if self.references.direct is not None:
            masks["direct_interactions"] = self._direct
        return {name: int(mask.sum()) for name, mask in masks.items()}


def _average_precision(
    prefix: str, score: Floats, truth: Mask, ends: tuple[Ints, Ints], chosen: Mask
) -> dict[str, float]:
    measures = partial(RankedExamples(score[chosen], truth[chosen]).measures, np.ones(chosen.sum()))
    found = jackknife(ends[0][chosen], ends[1][chosen], measures)
    return {f"{prefix}_{name}": value for name, value in found.items() if "precision" in name}


def _top_share(ends: Ints, score: Floats, direct: Mask) -> float:
    """Over the proteins with many partners and a direct one: the direct partners among each one's
    best few, out of the most that there could be."""
    score, direct = np.tile(score, 2), np.tile(direct, 2)
    partners, found = np.bincount(ends), sum_by(ends, direct)
    order, starts = np.argsort(ends, kind="stable"), np.append(0, partners.cumsum())
    proteins = np.flatnonzero((partners >= _FEWEST_PARTNERS) & (found > 0))
    own = (order[starts[protein] : starts[protein + 1]] for protein in proteins)
    reached = sum(_TOP * precision_at(score[rows], direct[rows], _TOP) for rows in own)
    return reached / found[proteins].clip(max=_TOP).sum() if len(proteins) else np.nan


def _no_match(reference: pd.DataFrame, kind: str, cause: str, ours: pd.Index) -> InputError:
    theirs = reference[f"{kind}_a"].unique()[:EXAMPLES_KEPT]
    return InputError(
        f"None of the reference's {len(reference):,} {kind} pairs {cause}. It names "
        f"{', '.join(theirs)}; the {kind}s name {', '.join(ours[:EXAMPLES_KEPT])}."
    )


def score_structures(judge: Judge, methods: MethodOptions, runtime: Runtime) -> Scores:
    """The first method is run on a shuffle as well."""
    judge.check()
    network = judge.questions.network
    ask = partial(_answer, network, runtime.memory_limit)
    tasks = {name: [partial(ask, network, name, own)] for name, own in methods.items()}
    if judge.references.contacts is not None:
        tasks[SHUFFLED] = [partial(ask, shuffled(network), *next(iter(methods.items())))]
    answers = {row: answer for row, (answer,) in run_fits(tasks, runtime).items()}
    return judge.scores(answers | judge.questions.baselines())


def _answer(
    asked: Network, memory_limit: int, seen: Network, method: str, options: Mapping[str, Any]
) -> ContactAnswers:
    model = fit_model(seen, method, options, Runtime(memory_limit=memory_limit))
    return Questions(asked).put_to(model)


def shuffled(network: Network) -> Network:
    """Each screen's pairs with their ends dealt out again, which keeps the proteins' degrees but
    for the repeats that are dropped. Pairs of a protein with itself stay."""
    random, screens = np.random.default_rng(0), []
    for screen in network.screens:
        listed = screen.listed
        ends, mixed = np.array([listed.first, listed.second]), listed.first != listed.second
        for kind in screen.usable, ~screen.usable:
            dealt = mixed & kind & listed.positive
            ends[:, dealt] = random.permutation(ends[:, dealt].ravel()).reshape(2, -1)
        kept = np.flatnonzero(~mixed | (ends[0] != ends[1]))
        kept = kept[
            np.unique(pair_keys(ends[0], ends[1], len(screen.members))[kept], return_index=True)[1]
        ]
        listed = dataclasses.replace(listed, first=ends.min(axis=0), second=ends.max(axis=0))
        screens.append(dataclasses.replace(screen, listed=listed[kept]))
    return dataclasses.replace(network, screens=tuple(screens))
