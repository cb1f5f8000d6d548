"""Tests against structures: which domain pairs touch, which of them an interaction uses, and
which partners are direct."""

import dataclasses
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ppi.core.runtime import Runtime
from ppi.domains.arrays import pair_keys
from ppi.domains.evaluation.fits import run_fits
from ppi.domains.evaluation.judge import Judge, References
from ppi.domains.evaluation.metrics import Scores
from ppi.domains.evaluation.questions import SHUFFLED, ContactAnswers, Questions
from ppi.domains.inference import fit_model
from ppi.domains.network.network import Network


def score_structures(
    network: Network,
    methods: Mapping[str, Mapping[str, Any]],
    references: References,
    ranks: Sequence[int],
    runtime: Runtime,
) -> tuple[Scores, list[str]]:
    """Also the methods that did not converge. The first method is run on a shuffle as well."""
    questions = Questions(network)
    judge = Judge(questions, references, ranks)
    judge.check()
    ask = partial(_answer, network, runtime.memory_limit)
    tasks = {name: [partial(ask, network, name, own)] for name, own in methods.items()}
    if references.contacts is not None:
        tasks[SHUFFLED] = [partial(ask, shuffled(network), *next(iter(methods.items())))]
    answers = {row: answer for row, (answer,) in run_fits(tasks, runtime).items()}
    unconverged = [name for name in methods if not answers[name].converged]
    return judge.scores(answers | questions.baselines()), unconverged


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
