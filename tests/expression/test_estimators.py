import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from ppi.expression.classifiers import CLASSIFIERS
from ppi.expression.estimators import GeneSelector, Preparer, Reducer, SampleClassifier
from ppi.expression.options import Preparation
from ppi.expression.reduction import REDUCTIONS, reduce_matrix
from ppi.expression.selection.table import SELECTORS
from tests.expression.data import first_genes, from_r, simulate

QUICK = {"sampling": {"subsets": 40}, "svm": {"cost": 1}}
ESTIMATORS = [
    Preparer(),
    *(GeneSelector(name, 2, QUICK.get(name)) for name in SELECTORS.names),
    *(Reducer(name) for name in REDUCTIONS.names),
    *(SampleClassifier(name, QUICK.get(name)) for name in CLASSIFIERS.names),
]


def samples_and_labels(classes, seed=0):
    matrix, labels = simulate(genes=6, samples=90, classes=classes, shift=1, seed=seed)
    return matrix.T.to_numpy() - matrix.mean(axis=1).to_numpy(), labels.to_numpy(str)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
@pytest.mark.slow
def test_passes_scikit_learns_checks(estimator):
    check_estimator(estimator)


def test_works_in_a_pipeline_under_a_grid_search():
    matrix, labels = simulate(missing=0.05)
    pipeline = make_pipeline(Preparer(), GeneSelector(), Reducer(), SampleClassifier())
    search = GridSearchCV(pipeline, {"geneselector__genes": [5, 6]}).fit(2**matrix.T, labels)
    assert search.best_score_ > 0.9
    assert set(search.best_estimator_[:2].get_feature_names_out()) <= first_genes(6)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("method", "options", "peer"),
    [
        ("lda", {"shrinkage": 0}, LinearDiscriminantAnalysis()),
        ("knn", {"neighbours": 1}, KNeighborsClassifier(1)),
        ("svm", {"cost": 2}, SVC(kernel="linear", C=2)),
        ("svm", {"kernel": "rbf", "cost": 2, "gamma": 0.2}, SVC(C=2, gamma=0.2)),
        (
            "svm",
            {"kernel": "polynomial", "cost": 2, "gamma": 0.2},
            SVC(kernel="poly", C=2, gamma=0.2, coef0=1),
        ),
        (
            "svm",
            {"kernel": "sigmoid", "cost": 2, "gamma": 0.02},
            SVC(kernel="sigmoid", C=2, gamma=0.02),
        ),
    ],
)
def test_classifiers_call_as_scikit_learns_do(method, options, peer, classes):
    values, labels = samples_and_labels(classes)
    new, _ = samples_and_labels(classes, seed=1)
    called = SampleClassifier(method, options).fit(values, labels).predict(new)
    assert called.tolist() == peer.fit(values, labels).predict(new).tolist()


def test_dlda_and_the_centroid_follow_their_definitions():
    values, labels = samples_and_labels(3)
    names = np.unique(labels)
    means = np.array([values[labels == name].mean(axis=0) for name in names])
    variances = (values - means[np.searchsorted(names, labels)]).var(axis=0)
    nearest = ((values[:, None] - means) ** 2 / variances).sum(axis=2).argmin(axis=1)
    likest = np.corrcoef(values, means)[:90, 90:].argmax(axis=1)
    for method, expected in (("dlda", nearest), ("centroid", likest)):
        assert (
            SampleClassifier(method).fit(values, labels).predict(values) == names[expected]
        ).all()


def test_the_prognosis_cut_can_be_set_to_catch_poor_outcomes():
    values, labels = samples_and_labels(2)
    careful = SampleClassifier("prognosis", {"good": "class1", "sensitivity": 1}).fit(
        values, labels
    )
    assert set(careful.predict(values[labels == "class0"])) == {"class0"}
    assert SampleClassifier("prognosis").fit(values, labels).score(values, labels) > 0.8


def test_tuning_finds_a_ring_that_no_line_can():
    values = np.random.default_rng(0).normal(size=(160, 2))
    inside = np.hypot(*values.T) < 1.15
    machine = SampleClassifier("svm", {"kernel": "rbf"}).fit(values[:80], inside[:80])
    assert machine.score(values[80:], inside[80:]) > 0.9


@pytest.mark.parametrize("genes", [5, 100])
@pytest.mark.parametrize(
    ("method", "options", "peer"),
    [
        ("pca", {}, PCA(0.85)),
        ("kernel-pca", {"components": 3, "width": 10}, KernelPCA(3, kernel="rbf", gamma=0.01)),
    ],
)
def test_reductions_project_new_samples_as_scikit_learns_do(method, options, peer, genes):
    values = simulate(genes=genes, planted=4)[0].T.to_numpy()
    projected = Reducer(method, options).fit(values[:20]).transform(values[20:])
    assert_allclose(abs(projected), abs(peer.fit(values[:20]).transform(values[20:])), atol=1e-9)


@pytest.mark.parametrize(("name", "standardize"), [("prcomp", None), ("prcomp_scaled", "genes")])
def test_pca_matches_r(real_data, name, standardize):
    scores, loadings, summary = reduce_matrix(
        from_r(real_data, "prcomp.input"),
        "pca",
        {"variance": 1},
        Preparation(standardize=standardize),
    )
    for table, part in ((scores, "scores"), (loadings, "loadings")):
        expected = from_r(real_data, f"{name}.{part}")
        assert_allclose(abs(table[expected.columns]), abs(expected), rtol=0, atol=1e-8)
    deviations = from_r(real_data, f"{name}.sdev")["sdev"][:37]
    assert_allclose(summary["standard_deviations"], deviations, rtol=0, atol=1e-8)
