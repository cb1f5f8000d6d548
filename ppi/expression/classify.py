"""Training a classifier on a labelled matrix, with an error that no selection has flattered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.runtime import Runtime
from ppi.expression.accuracy import accuracy_summary
from ppi.expression.copies import Fingerprints, with_copies_grouped
from ppi.expression.cross_validation import FoldCalls, Task, run_tasks, tasks_of
from ppi.expression.estimates import DEFAULT_ESTIMATE, ESTIMATES, held_out_error
from ppi.expression.probabilities import fitted_sharpness, probability_columns
from ppi.expression.resampling import Split, trainable, with_shuffled_labels
from ppi.expression.selection.select import ranking_table
from ppi.expression.study import NamedStudy, Study, join_labels
from ppi.expression.trained import TrainedClassifier
from ppi.expression.training import Caller, Fit, Recipe, train


@dataclass(frozen=True)
class Assessment:
    """How the error is estimated, and what else is measured: the error with `sizes` genes, the
    biased estimates, and the error under shuffled labels.
    """

    estimate: str = DEFAULT_ESTIMATE
    options: Mapping[str, Any] = field(default_factory=dict)
    sizes: Sequence[int] = ()
    bias: bool = False
    permutations: int = 0
    seed: int = 0


@dataclass(frozen=True)
class Classification:
    """`predictions` are held-out calls. `genes` lists the final classifier's genes by rank, then
    those that only folds chose, each with its `frequency` over the folds.
    """

    predictions: pd.DataFrame
    genes: pd.DataFrame
    classifier: TrainedClassifier
    summary: dict[str, Any]


def classify_matrix(
    matrix: pd.DataFrame,
    labels: pd.Series,
    recipe: Recipe | None = None,
    assessment: Assessment | None = None,
    groups: pd.Series | None = None,
    runtime: Runtime | None = None,
) -> Classification:
    recipe, assessment = recipe or Recipe(), assessment or Assessment()
    runtime = runtime or Runtime()
    named = join_labels(matrix, labels, with_copies_grouped(matrix, groups), assessment.seed)
    named.require_replicates()
    study = named.study
    recipe.check(study)
    estimate = ESTIMATES[assessment.estimate]
    options = estimate.parse(assessment.options)
    splits = estimate.function(study, options, np.random.default_rng(assessment.seed))
    tasks = tasks_of(study, splits)
    sizes = sorted({min(max(s, recipe.fewest_genes), study.gene_count) for s in assessment.sizes})

    fits = train(replace(study, checkpoint=partial(runtime.step, "training")), recipe, sizes)
    final = fits[0]
    scale = final.model.value_transform
    recipe = replace(recipe, preparation=recipe.preparation.with_scale(scale.log, scale.counts))
    outcomes = run_tasks("cross-validating", study, recipe, tasks, runtime, sizes)
    refitted = np.array([fit.predict(study.values) for fit in fits])
    held_out = held_out_error(outcomes)
    errors = estimate.blend(held_out, refitted, study.labels)
    scores = _held_out_scores(study, outcomes)
    sharpness = fitted_sharpness(scores, study.classes)
    predictions = _held_out_calls(named, outcomes).assign(
        **probability_columns(scores, sharpness, final.model.caller.class_names)
    )
    independent = len(set(zip(study.groups, study.classes, strict=True)))

    summary = {
        **accuracy_summary(predictions, float(errors[0]), independent),
        "estimate": estimate.name,
        "estimate_options": options.as_dict(),
        "curve": {"genes": sizes, "error": errors[1:].tolist()},
        "splits": len(splits),
        "groups": int(study.groups.max()) + 1,
        **recipe.summary(),
        "selected": len(final.ranking.genes),
        **named.summary,
        **final.prepared.summary(study.values, named.genes),
    }
    if study.class_count == 2:
        summary["signs"] = "{1} minus {0}".format(*study.class_names)
    if assessment.bias:
        summary["biased_errors"] = {
            "apparent": float(np.mean(refitted[0] != study.labels)),
            "internal": _internal_error(study, recipe, final, splits, runtime),
        }
    if assessment.permutations:
        summary["permutation"] = _permutation_test(study, recipe, assessment, held_out[0], runtime)
    fingerprints = Fingerprints.of(matrix, named.samples)
    return Classification(
        predictions,
        _gene_table(final, outcomes, named.genes),
        TrainedClassifier.of(final, named, sharpness, fingerprints, summary),
        summary,
    )


def _held_out_calls(named: NamedStudy, outcomes: Sequence[FoldCalls]) -> pd.DataFrame:
    """A sample that was held out more than once gets its commonest call."""
    study = named.study
    votes = np.zeros((len(study.values), study.class_count))
    for outcome in outcomes:
        votes[outcome.test, np.searchsorted(study.class_names, outcome.calls[0])] += 1
    called = study.class_names[votes.argmax(axis=1)]
    return pd.DataFrame({"sample": named.samples, "predicted": called, "label": study.labels})


def _held_out_scores(study: Study, outcomes: Sequence[FoldCalls]) -> np.ndarray:
    """The mean, for a sample that was held out more than once."""
    totals, times = np.zeros((len(study.values), study.class_count)), np.zeros(len(study.values))
    for outcome in outcomes:
        totals[outcome.test] += outcome.scores
        times[outcome.test] += 1
    return totals / times[:, None]


def _gene_table(final: Fit, outcomes: Sequence[FoldCalls], genes: pd.Index) -> pd.DataFrame:
    chosen = np.concatenate([outcome.genes for outcome in outcomes])
    frequency = np.bincount(chosen, minlength=len(genes)) / len(outcomes)
    others = np.setdiff1d(chosen, final.ranking.genes)
    others = others[np.argsort(-frequency[others], kind="stable")]
    ranked = ranking_table(final.ranking, genes).astype({"rank": "Int64"})
    table = pd.concat([ranked, pd.DataFrame({"gene": genes[others]})], ignore_index=True)
    table.insert(3, "frequency", frequency[np.concatenate([final.ranking.genes, others])])
    return table


def _internal_error(
    study: Study, recipe: Recipe, final: Fit, splits: Sequence[Split], runtime: Runtime
) -> float:
    """The usual mistake, made on purpose: the genes were chosen with every sample in view."""
    chosen = study.with_values(final.chosen_values(study.values))
    outcomes = []
    for done, split in enumerate(splits):
        runtime.step("measuring the selection bias", done, len(splits))
        caller = Caller.fit(chosen.of_samples(split.train), recipe)
        scores = caller.scores(chosen.values[split.test])
        truth, calls = study.labels[split.test], caller.calls(scores)[None]
        outcomes.append(FoldCalls(split.test, truth, calls, final.ranking.genes, scores))
    return float(held_out_error(outcomes)[0])


def _permutation_test(
    study: Study, recipe: Recipe, assessment: Assessment, observed: float, runtime: Runtime
) -> dict[str, Any]:
    """The held-out error of the whole procedure, selection included, under shuffled labels."""
    estimate = ESTIMATES[assessment.estimate]
    options = estimate.parse(assessment.options)
    random = np.random.default_rng([assessment.seed, 1])
    draws = []
    for _ in range(assessment.permutations):
        shuffled = with_shuffled_labels(study, random)
        splits = estimate.function(shuffled, options, random)
        draws.append([Task(s, shuffled.classes) for s in splits if trainable(shuffled, s)])
    tasks = [task for draw in draws for task in draw]
    outcomes = iter(run_tasks("permuting labels", study, recipe, tasks, runtime))
    errors = np.array([held_out_error([next(outcomes) for _ in draw])[0] for draw in draws if draw])
    return {
        "permutations": len(errors),
        "mean_error": float(errors.mean()),
        "p_value": float((1 + np.sum(errors <= observed + 1e-12)) / (1 + len(errors))),
    }
