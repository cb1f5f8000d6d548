"""Training a classifier, with its error from external cross-validation (Ambroise and McLachlan)."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import log_softmax

from ppi.core.account import Account
from ppi.core.blas import one_blas_thread
from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.expression.accuracy import accuracy_summary
from ppi.expression.arrays import ratio
from ppi.expression.options import Choice
from ppi.expression.resampling import DEFAULT_ESTIMATE, ESTIMATES, Split, shuffled_labels, trainable
from ppi.expression.selection.ranking import named_ranking
from ppi.expression.study import Study, join_labels, some, with_duplicates_grouped
from ppi.expression.trained import TrainedClassifier, probability_columns
from ppi.expression.training import Fit, Pipeline, Recipe, train

# A fold holds about three copies of the matrix. Folds run side by side only within this many bytes.
_COPIES = 3
_WORKING_MEMORY = 1_500_000_000
_CHOICES: dict[bool, Choice] = {True: "yes", False: "no"}
_INVERSE_TEMPERATURES = np.geomspace(1e-3, 1e2, 300)

# The classes, which a permutation test has shuffled, and the split to use with them.
_Task = tuple[np.ndarray, Split]


@dataclass(frozen=True)
class Classification:
    """`predictions` are held-out calls. `genes` lists the final classifier's genes by rank, then
    those that only folds chose, each with its `frequency` over the folds.
    """

    predictions: pd.DataFrame
    genes: pd.DataFrame
    classifier: TrainedClassifier
    summary: dict[str, Any]


class _Fold(NamedTuple):
    """A row for each held-out sample. The columns are sizes in `wrong`, and else classes."""

    wrong: pd.DataFrame
    votes: pd.DataFrame
    scores: pd.DataFrame
    genes: np.ndarray


def classify_matrix(
    matrix: pd.DataFrame,
    labels: pd.Series,
    recipe: Recipe | None = None,
    *,
    groups: pd.Series | None = None,
    estimate: str = DEFAULT_ESTIMATE,
    estimate_options: Mapping[str, Any] | None = None,
    sizes: Sequence[int] = (),
    bias: bool = False,
    permutations: int = 0,
    seed: int = 0,
    runtime: Runtime | None = None,
) -> Classification:
    """The classifier of all samples, and the error of its whole recipe on held-out ones.

    On request it adds the error with `sizes` genes, the biased errors, and a permutation test.
    """
    recipe, runtime = recipe or Recipe(), runtime or Runtime()
    named = join_labels(matrix, labels, with_duplicates_grouped(matrix, groups), seed)
    study, options = named.study, ESTIMATES[estimate].parse(estimate_options or {})
    recipe.check(study)
    splits = ESTIMATES[estimate].function(study, options, np.random.default_rng(seed))
    if not all(trainable(study, split) for split in splits):
        raise InputError(
            "A fold would be left with one class to train on. Each class needs samples from two "
            "groups or more."
        )
    sizes = sorted({min(max(size, recipe.fewest_genes), study.gene_count) for size in sizes})

    final = train(replace(study, step=partial(runtime.step, "training")), recipe, sizes)
    # A part of the study must be read on the same scale as the whole.
    scale = final.prepared.value_transform
    settled = replace(recipe.preparation, log=_CHOICES[scale.log], counts=_CHOICES[scale.counts])
    recipe = replace(recipe, preparation=settled)
    tasks = [(study.classes, split) for split in splits]
    folds = _run_folds("cross-validating", study, recipe, sizes, tasks, runtime)
    wrong, votes, scores, chosen = zip(*folds, strict=True)
    held_out, refitted = _per_sample(wrong).mean(axis=0), final.calls(final.prepared.values)
    errors = error_632_plus(held_out, refitted, study.labels) if estimate == "632plus" else held_out
    sharpness = _calibrated_sharpness(_per_sample(scores), study.classes)
    called = study.class_names[_per_sample(votes).argmax(axis=1)]
    predictions = pd.DataFrame(
        {"sample": named.samples, "predicted": called, "label": study.labels}
    )
    probabilities = probability_columns(sharpness * _per_sample(scores), tuple(study.class_names))
    predictions = predictions.join(probabilities)
    independent = len(set(zip(study.groups, study.classes, strict=True)))

    summary = {
        **accuracy_summary(predictions, float(errors[0]), independent),
        "estimate": estimate,
        "estimate_options": options.as_dict(),
        "curve": {"genes": sizes, "error": errors[1:].tolist()},
        "splits": len(splits),
        "groups": int(study.groups.max()) + 1,
        **recipe.summary(),
        "selected": len(final.chosen),
        **named.summary,
        **final.prepared.summary(study.values, named.genes),
    }
    if study.class_count == 2:
        summary["signs"] = "{1} minus {0}".format(*study.class_names)
    if bias:
        summary["biased_errors"] = {
            "apparent": float(np.mean(refitted[0] != study.labels)),
            "internal": _internal_error(study, recipe, final, splits, runtime),
        }
    if permutations:
        random, draws = np.random.default_rng([seed, 1]), []
        for _ in range(permutations):
            null = shuffled_labels(study, random)
            drawn = ESTIMATES[estimate].function(null, options, random)
            draws.append([(null.classes, split) for split in drawn if trainable(null, split)])
        summary["permutation"] = _permutation_test(study, recipe, draws, held_out[0], runtime)
    classifier = TrainedClassifier.of(final, named, sharpness, summary)
    return Classification(predictions, _gene_table(final, chosen, named.genes), classifier, summary)


def _run_folds(
    stage: str,
    study: Study,
    recipe: Recipe,
    sizes: Sequence[int],
    tasks: list[_Task],
    runtime: Runtime,
) -> list[_Fold]:
    work, folds = partial(_run_fold, study, recipe, sizes), []
    at_once = max(1, _WORKING_MEMORY // (_COPIES * study.values.nbytes))
    runtime.step(stage, 0, len(tasks))
    # Folds that share the cores are slowed by BLAS threads of their own.
    with one_blas_thread() if at_once > 1 else nullcontext():
        for start in range(0, len(tasks), at_once):
            for fold in runtime.map(work, tasks[start : start + at_once]):
                folds.append(fold)
                runtime.step(stage, len(folds), len(tasks))
    return folds


def _run_fold(study: Study, recipe: Recipe, sizes: Sequence[int], task: _Task) -> _Fold:
    study, (rows, test) = replace(study, classes=task[0]), task[1]
    fit = train(study.of_samples(rows), recipe, sizes)
    held_out, pipeline = fit.prepared.apply(study.values[test]), fit.pipelines[0][1]
    calls, own = fit.calls(held_out), pipeline.scores(held_out[:, fit.chosen])
    # A class that the fold never saw ranks with the least likely that it did.
    scores = np.repeat(own.min(axis=1, keepdims=True), study.class_count, axis=1)
    scores[:, np.searchsorted(study.class_names, pipeline.class_names)] = own
    wrong = pd.DataFrame((calls != study.labels[test]).T, test)
    votes = pd.DataFrame(calls[0, :, None] == study.class_names, test)
    return _Fold(wrong, votes, pd.DataFrame(scores, test), fit.prepared.kept[fit.chosen])


def _per_sample(tables: Sequence[pd.DataFrame]) -> np.ndarray:
    """The mean over the times that each sample was held out."""
    return pd.concat(tables).groupby(level=0).mean().to_numpy()


def error_632_plus(held_out: np.ndarray, refitted: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """(1 − w) apparent + w held-out, with w = 0.632 / (1 − 0.368 R) for the overfitting rate R.

    `refitted` is what the classifier of all samples calls those same samples.
    """
    apparent = (refitted != labels).mean(axis=1)
    no_information = (refitted[:, :, None] != labels).mean(axis=(1, 2))
    overfitting = np.clip(ratio(held_out - apparent, no_information - apparent), 0, 1)
    weight = 0.632 / (1 - 0.368 * overfitting)
    return (1 - weight) * apparent + weight * held_out


def _calibrated_sharpness(scores: np.ndarray, classes: np.ndarray) -> float:
    """Temperature scaling: the factor on held-out scores that makes the true classes likeliest.

    Unlike scikit-learn's, it has Platt's targets, (n + 1) / (n + 2) for a class of n samples, so
    that a small study without errors does not claim certainty.
    """
    sure = 1 - 1 / (np.bincount(classes)[classes, None] + 2)
    is_true = classes[:, None] == np.arange(scores.shape[1])
    targets = np.where(is_true, sure, (1 - sure) / (scores.shape[1] - 1))
    factors = _INVERSE_TEMPERATURES / (np.ptp(scores, axis=1).mean() or 1)
    return float(max(factors, key=lambda f: np.sum(targets * log_softmax(f * scores, axis=1))))


def _gene_table(final: Fit, chosen: Sequence[np.ndarray], genes: pd.Index) -> pd.DataFrame:
    table = named_ranking(final.ranking.loc[final.chosen], genes[final.prepared.kept])
    frequency = genes[np.sort(np.hstack(chosen))].value_counts() / len(chosen)
    others = pd.DataFrame({"gene": frequency.index.difference(table["gene"], sort=False)})
    table = pd.concat([table.astype({"rank": "Int64"}), others], ignore_index=True)
    table.insert(3, "frequency", table["gene"].map(frequency).fillna(0))
    return table


def _internal_error(
    study: Study, recipe: Recipe, final: Fit, splits: Sequence[Split], runtime: Runtime
) -> float:
    """The selection bias, made on purpose: the genes were chosen with every sample in view."""
    chosen, wrong = replace(study, values=final.prepared.values[:, final.chosen]), []
    for done, (rows, test) in enumerate(splits):
        runtime.step("measuring the selection bias", done, len(splits))
        calls = Pipeline.fit(chosen.of_samples(rows), recipe).predict(chosen.values[test])
        wrong.append(pd.DataFrame(calls != study.labels[test], test))
    return float(_per_sample(wrong).mean())


def _permutation_test(
    study: Study, recipe: Recipe, draws: list[list[_Task]], observed: float, runtime: Runtime
) -> dict[str, Any]:
    """The held-out error of the whole procedure, selection included, under shuffled labels."""
    tasks = [task for draw in draws for task in draw]
    folds = iter(_run_folds("permuting labels", study, recipe, (), tasks, runtime))
    errors = np.array([_per_sample([next(folds).wrong for _ in d]).mean() for d in draws if d])
    return {
        "permutations": len(errors),
        "mean_error": float(errors.mean()),
        "p_value": float((1 + np.sum(errors <= observed + 1e-12)) / (1 + len(errors))),
    }


def call_and_score(
    classifier: TrainedClassifier,
    matrix: pd.DataFrame,
    labels: pd.Series,
    related: np.ndarray | bool = False,
    max_absent: float = 0,
    call_unlike: bool = False,
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Calls for every sample, and their accuracy if some are labelled and new.

    `related` marks the samples that share an id or a group with a training sample.
    """
    predictions, summary = classifier.predict(matrix, max_absent, call_unlike)
    table = predictions.copy()
    table.insert(2, "label", labels.reindex(matrix.columns).to_numpy())
    labelled = table["label"].notna().to_numpy()
    if not labelled.any():
        return predictions, summary
    seen = related | classifier.was_trained_on(matrix)
    uncalled = labelled & ~seen & table["predicted"].isna().to_numpy()
    counted = table[labelled & ~seen & ~uncalled]
    account = Account(taken=len(counted))
    account.leave_out("not new to the classifier", seen.sum(), table["sample"][seen])
    account.leave_out("no label", (~labelled & ~seen).sum(), table["sample"][~labelled & ~seen])
    account.leave_out("not called", uncalled.sum(), table["sample"][uncalled])
    summary["scored"] = account.as_dict()
    if counted.empty:
        return table, summary
    # A new class counts as errors, but a class that is only spelt differently must not.
    given = pd.Index(np.unique(counted["label"].to_numpy(str)))
    classes = pd.Index(classifier.model.caller.class_names)
    unknown = given.difference(classes)
    if unknown.equals(given) or unknown.str.casefold().isin(classes.str.casefold()).any():
        raise InputError(
            f"The labels ({some(unknown)}) are none of the classifier's classes ({some(classes)})."
        )
    return table, accuracy_summary(counted) | summary


def assess_on_test_set(
    trained: Classification, matrix: pd.DataFrame, labels: pd.Series, related: np.ndarray
) -> Classification:
    """Predictions become the test set's, and so does the error if the set gives one."""
    # Leaving out the samples that are hard to call would flatter the error.
    predictions, tested = call_and_score(
        trained.classifier, matrix, labels, related, call_unlike=True
    )
    notes = [*trained.summary["notes"], *tested.pop("notes")]
    summary = trained.summary | tested | {"notes": notes}
    if "error" in tested:
        replaced = {key: value for key, value in trained.summary.items() if key in tested}
        summary["resampled"] = replaced | {"estimate": trained.summary["estimate"]}
        summary["estimate"] = "test"
    return replace(trained, predictions=predictions, summary=summary)
