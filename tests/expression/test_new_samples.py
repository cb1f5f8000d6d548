"""A saved classifier on new arrays: their level, their likeness and their probabilities."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from ppi.core.errors import InputError
from ppi.expression.classifiers import CLASSIFIERS
from ppi.expression.classify import call_and_score, classify_matrix
from ppi.expression.trained import TrainedClassifier
from ppi.expression.training import Recipe
from tests.expression.data import simulate


@pytest.fixture(scope="module")
def study():
    """Ten genes are twice as high in tumors, and none is lower."""
    random = np.random.default_rng(0)
    labels = pd.Series(["normal", "tumor"] * 20).add_prefix("s")
    logs = random.normal(9, 1.2, (80, 1)) + random.normal(0, 0.25, (80, 40))
    logs[:10] += labels.to_numpy() == "tumor"
    matrix = pd.DataFrame(2**logs, columns=labels.index).add_prefix("g", axis=0)
    trained = classify_matrix(matrix.iloc[:, :20], labels, Recipe(genes=10)).classifier
    return TrainedClassifier.from_parts(*trained.to_parts()), matrix.iloc[:, 20:], labels[20:]


@pytest.mark.parametrize("brightness", [0.3, 3])
def test_brighter_and_dimmer_arrays_get_the_same_calls(study, brightness):
    classifier, new, labels = study
    table = classifier.predict(brightness * new)[0]
    assert table["predicted"].tolist() == labels.tolist()
    pd.testing.assert_frame_equal(table, classifier.predict(new)[0])


def test_the_chosen_genes_alone_are_called_as_they_are(study):
    classifier, new, labels = study
    table, summary = classifier.predict(new.loc[classifier.genes])
    assert table["predicted"].tolist() == labels.tolist() and "too few" in summary["notes"][0]
    with pytest.raises(InputError, match="far from every training sample"):
        classifier.predict(20 * new.loc[classifier.genes])


def test_samples_of_another_kind_get_no_call(study):
    classifier, new, labels = study
    other = new.sample(frac=1, random_state=0).set_axis(new.index)
    with pytest.raises(InputError, match="call_unlike"):
        classifier.predict(other)
    assert classifier.predict(other, call_unlike=True)[0].notna().all(axis=None)
    table, summary = call_and_score(classifier, new.assign(s21=other["s21"]), labels)
    assert table.drop(columns="label").isna().sum(axis=1).tolist() == [0, 3] + [0] * 18
    assert (summary["unlike"], summary["tested"], summary["error"]) == (["s21"], 19, 0)


def test_a_third_tissue_gets_no_call_but_a_mixture_does():
    matrix, labels = simulate(300, 30, classes=3, planted=0)
    tissues = np.random.default_rng(0).normal(0, 3, (300, 3))
    matrix += tissues[:, np.arange(30) % 3]
    classifier = classify_matrix(matrix, labels[labels != "class2"]).classifier
    table, summary = classifier.predict(matrix.assign(mixed=matrix[["s0", "s1"]].mean(axis=1)))
    assert summary["unlike"] == labels.index[labels == "class2"].tolist()
    assert table["probability_class0"].iloc[-1] == pytest.approx(0.5, abs=0.15)


def test_one_that_was_saved_without_safeguards_levels_nothing(study):
    classifier, new, _ = study
    metadata, tables = classifier.to_parts()
    del metadata["safeguards"], tables["steady_genes"]
    table = TrainedClassifier.from_parts(metadata, tables).predict(3 * new)[0]
    assert table.columns.tolist() == ["sample", "predicted"] and set(table["predicted"]) == {
        "tumor"
    }


@pytest.mark.parametrize("name", CLASSIFIERS.names)
@pytest.mark.slow
def test_probabilities_are_as_sure_as_new_calls_are_right(name):
    matrix, labels = simulate(samples=1000, shift=0.8)
    trained = classify_matrix(
        matrix.iloc[:, :400],
        labels,
        Recipe(genes=20, classifier=name),
        estimate_options={"folds": 3},
    )
    table, summary = call_and_score(
        trained.classifier, matrix.iloc[:, 400:], labels, call_unlike=True
    )
    probabilities = table.filter(like="probability")
    assert probabilities.sum(axis=1).to_numpy() == pytest.approx(1)
    assert (probabilities.idxmax(axis=1) == "probability_" + table["predicted"]).all()
    assert probabilities.max(axis=1).mean() == pytest.approx(1 - summary["error"], abs=0.06)
    assert not summary["unlike"]


@pytest.mark.parametrize("classes", [2, 3])
def test_the_roc_area_is_scikit_learns(classes):
    result = classify_matrix(*simulate(samples=45, classes=classes, shift=1), Recipe(genes=6))
    scores = result.predictions.filter(like="probability").to_numpy()
    labels = result.predictions["label"]
    expected = roc_auc_score(labels, scores if classes > 2 else scores[:, 1], multi_class="ovr")
    assert result.summary["roc_area"] == pytest.approx(expected)


def test_repeats_do_not_narrow_the_errors_interval():
    matrix, labels = simulate(samples=12)
    thrice = pd.concat([(matrix + copy / 100).add_suffix(f"-{copy}") for copy in range(3)], axis=1)
    patients = thrice.columns.to_series().str.partition("-")[0]
    once, repeated = (
        classify_matrix(values, names, Recipe(genes=6), estimate="loo", groups=groups).summary
        for values, names, groups in (
            (matrix, labels, None),
            (thrice, patients.map(labels), patients),
        )
    )
    assert repeated["error_interval"] == pytest.approx(once["error_interval"])
