"""Training a classifier, with its error from external cross-validation (Ambroise and McLachlan)."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import log_softmax

from ppi.core.blas import one_blas_thread
from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.expression.accuracy import accuracy_summary
from ppi.expression.arrays import account_of, ratio
from ppi.expression.classifiers import CLASSIFIERS
from ppi.expression.resampling import DEFAULT_ESTIMATE, ESTIMATES, Split, shuffled_labels, trainable
from ppi.expression.selection.comparison import refuse_biological_levels
from ppi.expression.selection.ranking import named_ranking
from ppi.expression.study import Study, join_labels, some, with_duplicates_grouped
from ppi.expression.trained import TrainedClassifier, probability_columns
from ppi.expression.training import Fit, Pipeline, Recipe, train

# A fold holds about three copies of the matrix. Folds run side by side only within this many bytes.
_COPIES = 3
_WORKING_MEMORY = 1_500_000_000
_INVERSE_TEMPERATURES = np.geomspace(1e-3, 1e2, 300)


@dataclass(frozen=True)
class Classification:
    """`predictions` are held-out calls. `genes` lists the final classifier's genes by rank, then
    those that only folds chose, each with its `frequency` over the folds.
    """

    predictions: pd.DataFrame
    genes: pd.DataFrame
    classifier: TrainedClassifier
    summary: dict[str, Any]


class _HeldOut(NamedTuple):
    """Each sample's means over the folds that held it out, and all the folds' chosen genes.

    `wrong` has a column for each number of genes, and `votes` and `scores` one for each class.
    """

    wrong: np.ndarray
    votes: np.ndarray
    scores: np.ndarray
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
    if (recipe.genes or np.inf) < (fewest := CLASSIFIERS[recipe.classifier].fewest_genes):
        raise InputError(f"{recipe.classifier} needs at least {fewest} genes.")
    draw = ESTIMATES[estimate].function
    splits = draw(study, options, np.random.default_rng(seed))
    if len(trainable(study, splits)) < len(splits):
        raise InputError(
            "A fold would be left with one class to train on. Each class needs samples from two "
            "groups or more."
        )
    sizes = sorted({min(max(size, fewest), study.gene_count) for size in sizes})

    final = train(replace(study, step=partial(runtime.step, "training")), recipe, sizes)
    refuse_biological_levels(study, final.prepared, recipe.preparation)
    # A part of the study must be read on the same scale as the whole.
    scale = final.prepared.value_transform
    settled: Any = {"log": "yes" if scale.log else "no", "counts": "yes" if scale.counts else "no"}
    recipe = replace(recipe, preparation=replace(recipe.preparation, **settled))
    drawn = [(study.classes, splits)]
    (held_out,) = _cross_validate("cross-validating", study, recipe, drawn, runtime, sizes)
    errors, refitted = held_out.wrong.mean(axis=0), final.calls(final.prepared.values)
    if estimate == "632plus":
        errors = error_632_plus(errors, refitted, study.labels)
    sharpness = _calibrated_sharpness(held_out.scores, study.classes)
    called = study.class_names[held_out.votes.argmax(axis=1)]
    calls = pd.DataFrame({"sample": named.samples, "predicted": called, "label": study.labels})
    calls = calls.join(probability_columns(sharpness * held_out.scores, study.class_names))
    independent = len(set(zip(study.groups, study.classes, strict=True)))

    summary = {
        **accuracy_summary(calls, float(errors[0]), independent),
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
    if bias:  # The selection bias, made on purpose: genes are chosen with every sample in view.
        few = replace(study, values=final.prepared.values[:, final.chosen])
        wrong, times = np.zeros((2, len(few.values)))
        for done, (rows, test) in enumerate(splits):
            runtime.step("measuring the selection bias", done, len(splits))
            pipeline = Pipeline.fit(few.of_samples(rows), recipe)
            wrong[test] += pipeline.predict(few.values[test]) != study.labels[test]
            times[test] += 1
        apparent = float(np.mean(refitted[0] != study.labels))
        summary["biased_errors"] = {"apparent": apparent, "internal": float(np.mean(wrong / times))}
    if permutations:
        random = np.random.default_rng([seed, 1])
        nulls = (shuffled_labels(study, random) for _ in range(permutations))
        redrawn = ((null, draw(null, options, random)) for null in nulls)
        drawn = [(null.classes, trainable(null, each)) for null, each in redrawn]
        shuffled = _cross_validate("permuting labels", study, recipe, drawn, runtime)
        null_errors = np.array([each.wrong.mean() for each in shuffled])
        as_low = np.sum(null_errors <= held_out.wrong[:, 0].mean() + 1e-12)
        summary["permutation"] = {
            "permutations": len(null_errors),
            "mean_error": float(null_errors.mean()),
            "p_value": float((1 + as_low) / (1 + len(null_errors))),
        }
    frequency = named.genes[np.sort(held_out.genes)].value_counts() / len(splits)
    classifier = TrainedClassifier.of(final, named, sharpness, summary)
    return Classification(calls, _gene_table(final, frequency, named.genes), classifier, summary)


def _cross_validate(
    stage: str,
    study: Study,
    recipe: Recipe,
    drawn: list[tuple[np.ndarray, list[Split]]],
    runtime: Runtime,
    sizes: Sequence[int] = (),
) -> Iterator[_HeldOut]:
    """Once for each labelling of the samples in `drawn`, over its splits."""
    tasks = [(classes, split) for classes, splits in drawn for split in splits]
    work, folds = partial(_run_fold, study, recipe, sizes), []
    at_once = max(1, _WORKING_MEMORY // (_COPIES * study.values.nbytes))
    runtime.step(stage, 0, len(tasks))
    # Folds that share the cores are slowed by BLAS threads of their own.
    with one_blas_thread() if at_once > 1 else nullcontext():
        for start in range(0, len(tasks), at_once):
            for fold in runtime.map(work, tasks[start : start + at_once]):
                folds.append(fold)
                runtime.step(stage, len(folds), len(tasks))
    finished = iter(folds)
    for splits in filter(None, (splits for _, splits in drawn)):
        *tables, genes = zip(*islice(finished, len(splits)), strict=True)
        samples = np.concatenate([split.test for split in splits])
        means = (pd.DataFrame(np.vstack(each)).groupby(samples).mean() for each in tables)
        wrong, votes, scores = map(np.asarray, means)
        yield _HeldOut(wrong, votes, scores, np.hstack(genes))


def _run_fold(study: Study, recipe: Recipe, sizes: Sequence[int], task: Any) -> _HeldOut:
    classes, (rows, test) = task
    study = replace(study, classes=classes)
    fit = train(replace(study.of_samples(rows), ranks_only=True), recipe, sizes)
    held_out, pipeline = fit.prepared.apply(study.values[test]), fit.pipelines[0]
    calls, own = fit.calls(held_out), pipeline.scores(held_out[:, fit.chosen])
    # A class that the fold never saw ranks with the least likely that it did.
    scores = np.repeat(own.min(axis=1, keepdims=True), study.class_count, axis=1)
    scores[:, np.searchsorted(study.class_names, pipeline.class_names)] = own
    wrong, votes = (calls != study.labels[test]).T, calls[0, :, None] == study.class_names
    return _HeldOut(wrong, votes, scores, fit.prepared.kept[fit.chosen])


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


def _gene_table(final: Fit, frequency: pd.Series, genes: pd.Index) -> pd.DataFrame:
    table = named_ranking(final.ranking.loc[final.chosen], genes[final.prepared.kept])
    others = pd.DataFrame({"gene": frequency.index.difference(table["gene"], sort=False)})
    table = pd.concat([table.astype({"rank": "Int64"}), others], ignore_index=True)
    table.insert(3, "frequency", table["gene"].map(frequency).fillna(0))
    return table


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
    table, summary = classifier.predict(matrix, max_absent, call_unlike)
    given = labels.reindex(matrix.columns)
    if given.isna().all():
        return table, summary
    table.insert(2, "label", given.to_numpy())
    reasons = {
        "not new to the classifier": related | classifier.was_trained_on(matrix),
        "no label": given.isna().to_numpy(),
        "not called": table["predicted"].isna().to_numpy(),
    }
    summary["scored"] = account_of(matrix.columns, reasons)
    counted = table[~np.any(list(reasons.values()), axis=0)]
    if counted.empty:
        return table, summary
    # A new class counts as errors, but a class that is only spelt differently must not.
    names = pd.Index(np.unique(counted["label"].to_numpy(str)))
    classes = pd.Index(classifier.model.caller.class_names)
    unknown = names.difference(classes)
    if unknown.equals(names) or unknown.str.casefold().isin(classes.str.casefold()).any():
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
