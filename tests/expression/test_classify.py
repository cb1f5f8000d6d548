"""Error estimates that selection cannot flatter, and classifiers that survive being saved."""

import json
import pickle
import threading

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline

from ppi.core.errors import CancelledError, InputError
from ppi.core.runtime import Runtime
from ppi.expression.classifiers import CLASSIFIERS
from ppi.expression.classify import call_and_score, classify_matrix, error_632_plus
from ppi.expression.estimators import GeneSelector, Preparer, SampleClassifier
from ppi.expression.options import Preparation
from ppi.expression.resampling import ESTIMATES, shuffled_labels, stratified_folds
from ppi.expression.selection.table import SELECTORS
from ppi.expression.study import Study
from ppi.expression.trained import TrainedClassifier
from ppi.expression.training import Recipe
from tests.expression.data import first_genes, real_study, simulate

THREE_FOLDS = {"estimate_options": {"folds": 3}}


@pytest.mark.parametrize("selector", list(SELECTORS), ids=SELECTORS.names)
@pytest.mark.slow
def test_no_selector_finds_anything_in_noise(selector):
    quick = {
        "sampling": {"subsets": 200},
        "e-rfe": {"single_below": 5},
        "svm-rfe": {"single_below": 5},
    }
    recipe = Recipe(selector.name, 10, select_options=quick.get(selector.name, {}))
    errors = [
        classify_matrix(*simulate(100, 60, planted=0, seed=seed), recipe, **THREE_FOLDS).summary[
            "error"
        ]
        for seed in range(10)
    ]
    assert np.mean(errors) > 0.43


@pytest.mark.parametrize("estimate", ESTIMATES.names)
@pytest.mark.slow
def test_every_estimate_tells_signal_from_noise(estimate):
    signal = classify_matrix(*simulate(), Recipe(genes=6), estimate=estimate)
    noise = classify_matrix(
        *simulate(1000, planted=0, seed=1), Recipe(), estimate=estimate, bias=True
    )
    assert signal.summary["error"] < 0.05
    assert noise.summary["error"] > 0.35
    assert max(noise.summary["biased_errors"].values()) < 0.1
    json.dumps(noise.summary, allow_nan=False)


@pytest.mark.slow
def test_leave_one_out_is_scikit_learns_over_the_whole_pipeline():
    matrix, labels = simulate(shift=0.8, missing=0.05)
    pipeline = make_pipeline(Preparer(), GeneSelector("greedy-pairs", 4), SampleClassifier())
    expected = cross_val_predict(pipeline, matrix.T, labels, cv=LeaveOneOut())
    result = classify_matrix(matrix, labels, Recipe("greedy-pairs", 4), estimate="loo")
    assert result.predictions["predicted"].tolist() == expected.tolist()
    assert result.summary["error"] == pytest.approx(np.mean(expected != labels))


def test_632_plus_by_hand():
    labels, refitted = np.array(list("aabb")), np.array([list("aaab")])
    # The apparent error is 1/4 and the no-information rate 1/2, so R is 0.6 when B₁ is 0.4.
    assert error_632_plus(np.array([0.4]), refitted, labels) == pytest.approx(0.371663, abs=1e-6)
    assert error_632_plus(np.array([0.7]), refitted, labels) == pytest.approx(0.7)


@pytest.mark.parametrize("estimate", ESTIMATES.names)
@pytest.mark.slow
def test_groups_keep_a_patients_replicates_from_vouching_for_each_other(estimate):
    patients, labels = simulate(300, 20, planted=0, seed=2)
    matrix = pd.concat([patients, patients.add_suffix("b") + 0.01], axis=1)
    labels = pd.concat([labels, labels.add_suffix("b")])
    groups = pd.Series(labels.index.str.rstrip("b"), labels.index)
    recipe = Recipe(genes=200, classifier="knn", classifier_options={"neighbours": 1})
    leaky, sound = (
        classify_matrix(matrix, labels, recipe, estimate=estimate, groups=each).summary["error"]
        for each in (None, groups)
    )
    assert leaky < 0.2 < 0.3 < sound


def test_copies_of_a_sample_stay_in_one_fold_unasked():
    matrix, labels = simulate(300, 20, planted=0, seed=2)
    twice = pd.concat([matrix, matrix.add_suffix("b")], axis=1)
    summary = classify_matrix(twice, pd.concat([labels, labels.add_suffix("b")])).summary
    assert summary["groups"] == 20 and summary["error"] > 0.3


def test_copies_join_the_groups_that_they_were_given():
    matrix, labels = simulate(300, 20, planted=0, seed=2)
    twice = pd.concat([matrix, matrix.add_suffix("b")], axis=1)
    labels = pd.concat([labels, labels.add_suffix("b")])
    patients = labels.index.to_series().iloc[:-5]
    summary = classify_matrix(twice, labels, groups=patients).summary
    assert summary["groups"] == 20 and summary["error"] > 0.3


@given(
    classes=st.lists(st.integers(0, 2), min_size=4, max_size=40),
    group_size=st.integers(1, 3),
    count=st.integers(2, 10),
)
def test_folds_and_shuffles_respect_classes_and_groups(classes, group_size, count):
    study = Study.of(np.zeros((len(classes), 1)), classes, np.arange(len(classes)) // group_size)
    folds = stratified_folds(study, count, np.random.default_rng(0))
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(len(classes)))
    assert not any(set(study.groups[f.train]) & set(study.groups[f.test]) for f in folds)
    if group_size == 1:
        sizes = [np.bincount(study.classes[fold.test], minlength=3) for fold in folds]
        assert np.ptp(sizes, axis=0).max() <= 1
    shuffled = shuffled_labels(study, np.random.default_rng(0))
    kinds = [pd.Series(s.classes).groupby(s.groups).nunique() for s in (study, shuffled)]
    assert sorted(kinds[0]) == sorted(kinds[1])


@pytest.mark.slow
def test_frequencies_the_curve_and_the_permutation_test():
    asked = {"estimate_options": {"folds": 5}, "sizes": (1, 6, 5000), "permutations": 19}
    result = classify_matrix(*simulate(), Recipe(genes=7), **asked)
    frequency = result.genes.set_index("gene")["frequency"]
    assert frequency[sorted(first_genes(6))].eq(1).all() and frequency.sum() == pytest.approx(7)
    assert result.summary["curve"]["genes"] == [1, 6, 120]
    assert result.summary["curve"]["error"][0] > result.summary["curve"]["error"][1]
    assert result.summary["permutation"]["p_value"] == 0.05
    assert result.summary["permutation"]["mean_error"] == pytest.approx(0.5, abs=0.08)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("classifier", CLASSIFIERS.names)
def test_classes_smaller_than_the_folds(classifier):
    matrix, labels = simulate(samples=6, classes=2 if classifier == "prognosis" else 3, shift=15)
    result = classify_matrix(matrix, labels, Recipe("pooled-t", 6, classifier))
    assert result.summary["splits"] == 6 and result.predictions["predicted"].isin(labels).all()


def test_a_class_that_is_one_patient_gets_a_message():
    matrix, labels = simulate()
    with pytest.raises(InputError, match="two groups"):
        classify_matrix(matrix, labels, groups=labels)


def test_folds_can_leave_the_process_and_be_cancelled():
    def far_away(function, items):
        return map(pickle.loads(pickle.dumps(function)), pickle.loads(pickle.dumps(items)))

    here, there = (
        classify_matrix(*simulate(shift=1), runtime=r) for r in (None, Runtime(far_away))
    )
    assert here.summary == there.summary
    cancelled = threading.Event()
    runtime = Runtime(report=lambda step: step.done and cancelled.set(), cancelled=cancelled)
    with pytest.raises(CancelledError):
        classify_matrix(*simulate(), runtime=runtime)


def saved_and_loaded(classifier):
    metadata, tables = classifier.to_parts()
    return json.loads(json.dumps(metadata)), tables


@pytest.mark.parametrize(
    "recipe",
    [
        *(Recipe(genes=8, classifier=name) for name in CLASSIFIERS.names),
        Recipe(genes=8, reduce="pca", preparation=Preparation(standardize="both")),
        Recipe(genes=8, reduce="kernel-pca", preparation=Preparation(quantiles=True)),
    ],
    ids=lambda recipe: recipe.reduce or recipe.classifier,
)
@pytest.mark.slow
def test_a_saved_classifier_calls_new_samples_alike_one_at_a_time(recipe):
    matrix, labels = simulate(samples=60, missing=0.02)
    training, new = 2 ** matrix.iloc[:, :30], 2 ** matrix.iloc[::-1, 30:]
    classifier = classify_matrix(training, labels, recipe, **THREE_FOLDS).classifier
    loaded = TrainedClassifier.from_parts(*saved_and_loaded(classifier))
    called = classifier.predict(new)[0]["predicted"].tolist()
    assert [loaded.predict(new[[sample]])[0]["predicted"][0] for sample in new] == called
    table, summary = call_and_score(loaded, 2 ** matrix.add_prefix("x"), labels.add_prefix("x"))
    assert summary["error"] < 0.1 and summary["tested"] == 30 and len(table) == 60


@pytest.fixture(scope="module")
def classifier():
    return classify_matrix(*simulate(), Recipe(genes=5), **THREE_FOLDS).classifier


@pytest.mark.parametrize(
    "damage",
    [
        lambda model, tables: model["caller"]["rule"].update(type="os.system"),
        lambda model, tables: model["caller"].update(class_names=["one"]),
        lambda model, tables: model["chosen"].update(shape=[5, 1]),
        lambda model, tables: model["value_transform"].update(floor="high"),
        lambda model, tables: tables.popitem(),
        lambda model, tables: tables.update({(name := model["chosen"]["table"]): tables[name] + 9}),
        lambda model, tables: tables.update(array4=tables["array4"] * np.nan),
        lambda model, tables: tables.update(genes=tables["genes"][:2]),
    ],
)
def test_damaged_parts_are_refused(classifier, damage):
    metadata, tables = saved_and_loaded(classifier)
    damage(metadata["model"], tables)
    with pytest.raises(InputError, match="not a whole classifier"):
        TrainedClassifier.from_parts(metadata, tables)


def test_a_class_spelt_differently_is_not_counted_as_errors(classifier):
    matrix, labels = simulate(seed=5)
    respelt = labels.replace(labels.iloc[0], labels.iloc[0].swapcase())
    with pytest.raises(InputError, match="none of the classifier's classes"):
        call_and_score(classifier, matrix, respelt)


def test_new_samples_that_do_not_fit_are_refused(classifier):
    matrix, _ = simulate()
    with pytest.raises(InputError, match="look like intensities"):
        classifier.predict(2**matrix)
    with pytest.raises(InputError, match="No chosen gene has a value in 's3'"):
        classifier.predict(matrix.assign(s3=np.nan))
    lacking = matrix.drop(index=classifier.genes[0])
    with pytest.raises(InputError, match="lacks 1 of the classifier's 5 genes"):
        classifier.predict(lacking)
    assert classifier.predict(lacking, max_absent=0.2)[1]["imputed"] == 30


@pytest.mark.parametrize("reduction", ["pca", "kernel-pca"])
@pytest.mark.parametrize(("select", "level"), [("robust-t", "auto"), ("t", "no")])
def test_golubs_test_set(real_data, reduction, select, level):
    matrix, sheet = real_study(real_data, "golub")
    train = sheet["split"] == "train"
    recipe = Recipe(
        select,
        None,
        "svm",
        reduction,
        classifier_options={"kernel": "rbf"},
        preparation=Preparation(level=level),
    )
    trained = classify_matrix(matrix.loc[:, train], sheet["label"], recipe).classifier
    _, summary = call_and_score(trained, matrix.loc[:, ~train], sheet["label"])
    assert summary["tested"] == 34 and summary["wrong"] <= 1


@pytest.mark.parametrize("genes", [8, 16, 32])
def test_the_selection_bias_on_colon(real_data, genes):
    matrix, sheet = real_study(real_data, "alon_colon")
    recipe = Recipe("svm-rfe", genes, "svm", preparation=Preparation(level="no"))
    summary = classify_matrix(matrix, sheet["label"], recipe, bias=True).summary
    assert summary["biased_errors"]["internal"] <= 0.04
    assert 0.14 <= summary["error"] <= 0.22


def test_an_easy_class_does_not_take_all_the_genes():
    matrix, labels = simulate(400, 45, classes=3, planted=0)
    matrix.iloc[:100] += np.outer(np.resize([6, -6], 100), labels == "class0")
    matrix.iloc[100:120] += 2 * (labels == "class1") - 1 * (labels != "class0")
    result = classify_matrix(matrix, labels)
    chosen = set(result.genes.dropna(subset="rank")["gene"])
    assert result.summary["error"] < 0.05 and len(chosen & set(matrix.index[100:120])) >= 12


def test_a_saved_classifier_knows_that_zero_is_not_measured():
    logs, labels = simulate()
    classifier = classify_matrix(2 ** (logs + 18), labels).classifier
    classifier = type(classifier).from_parts(*classifier.to_parts())
    lost = np.random.default_rng(0).random(logs.shape) < 0.2
    zeros, blanks = (classifier.predict((2 ** (logs + 18)).mask(lost, v))[0] for v in (0, np.nan))
    pd.testing.assert_frame_equal(zeros, blanks)
