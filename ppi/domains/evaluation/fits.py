"""The many fits of an evaluation, spread over workers."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, Mask, pair_keys
from ppi.domains.evaluation.splits import Split
from ppi.domains.inference import fit_model
from ppi.domains.methods.by_screen import fit_screens, joint_predictor, numbered
from ppi.domains.methods.evidence.method import EvidenceState
from ppi.domains.methods.evidence.partners.predictor import fit_partners
from ppi.domains.methods.table import METHODS
from ppi.domains.model.prediction import Fitted, Predictor
from ppi.domains.network.graph import Graph
from ppi.domains.network.network import Network
from ppi.domains.network.screen import Screen
from ppi.domains.products import paired_dots, scaled
from ppi.domains.queries.screen import Wanted, best_pairs

# Each method's own options, by its name.
MethodOptions: TypeAlias = Mapping[str, Mapping[str, Any]]
Output = TypeVar("Output")
L3 = "L3"


@dataclass(frozen=True, eq=False)
class Answers:
    """A method's, to one split."""

    # For its `asked` pairs. 0 where it cannot tell.
    predictions: Floats
    # If it was screened, whether each of the best new pairs was held out.
    hits: Mask | None
    converged: bool


def run_fits(
    tasks: Mapping[str, Sequence[Callable[[], Output]]], runtime: Runtime
) -> dict[str, list[Output]]:
    """All side by side. Methods take very unequal times, so each is a stage of its own."""
    stages = (
        (f"Fitting {name} ({place} of {len(tasks)})", done, len(own))
        for place, (name, own) in enumerate(tasks.items(), 1)
        for done in range(len(own))
    )
    runtime.step(*next(stages))
    outputs = []
    for output in runtime.map(operator.call, [task for own in tasks.values() for task in own]):
        outputs.append(output)
        runtime.step(*next(stages, ("Scoring", 0, 0)))
    return {name: [outputs.pop(0) for _ in own] for name, own in tasks.items()}


def answer(
    split: Split, method: str, options: Mapping[str, Any], top: int, memory_limit: int
) -> Answers:
    """One fit and the questions put to it, perhaps on another machine. `top` is how many of a
    whole screen's best pairs are wanted."""
    runtime, network = Runtime(memory_limit=memory_limit), split.training
    scorer: Predictor | _PathsOfThree
    converged = True
    if method == L3:
        scorer = _PathsOfThree(network.main)
    elif METHODS[method].state is EvidenceState:
        # The default's predictions owe nothing to its domain pairs, which take as long again.
        states, tables = zip(*fit_screens(network, fit_partners, runtime), strict=True)
        scorer = joint_predictor(Fitted(network, numbered(tables)), states)
    else:
        model = fit_model(network, method, options, runtime)
        scorer, converged = model.predictor, not model.setup.stopped_early
    covers, (first, second) = scorer.covers & split.tested, split.asked
    told, predictions = covers[first] & covers[second], np.zeros(len(first))
    predictions[told] = scorer.pairs(first[told], second[told])
    if not top or (method != L3 and METHODS[method].numerical):
        return Answers(predictions, None, converged)
    wanted = Wanted(covers & split.new, covers, top, new_only=True)
    # What only another screen lists is new to this one.
    best = best_pairs(
        Network((network.main,)), scorer.tile, lambda a, b, _: a != b, wanted, runtime
    )
    held = split.listed[split.listed.positive]
    keys = pair_keys(best[0], best[1], len(covers))
    hits = np.isin(keys, pair_keys(held.first, held.second, len(covers)))
    return Answers(predictions, hits, converged)


class _PathsOfThree:
    """The baseline L3: the sum of 1/√(d_u d_v) over the paths i–u–v–j (Kovács et al. 2019)."""

    def __init__(self, screen: Screen) -> None:
        graph = Graph(screen)
        self.covers = np.ones(graph.size, dtype=bool)
        self._degree, self._adjacency = graph.degree, graph.adjacency
        self._step = scaled(graph.adjacency, columns=graph.degree.clip(1) ** -0.5)

    def pairs(self, first: Ints, second: Ints) -> Floats:
        swap = self._degree[first] < self._degree[second]
        hub, other = np.where(swap, second, first), np.where(swap, first, second)
        sums = paired_dots([self._step, self._step], self._adjacency, hub, other)
        # In single precision, sums that differ only by their order are equal.
        return sums.astype(np.float32).astype(float)

    def tile(self, rows: Ints, columns: Ints) -> Floats:
        two_steps = (self._step[rows] @ self._step).T.toarray(order="C")
        return (self._adjacency[columns] @ two_steps).T
