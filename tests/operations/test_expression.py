"""The expression commands, Python functions and RPCs, on the example files."""

import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import ppi
from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.operations.framework.context import Context
from ppi.operations.requests.genes.classification import ApplyClassifierRequest
from tests.examples import DATA

MATRIX, LABELS = DATA / "expression.tsv", DATA / "labels.tsv"
PLANTED = {f"G{number:04}" for number in range(1, 33)}


@pytest.fixture
def study():
    matrix, labels = (pd.read_csv(path, sep="\t", index_col=0) for path in (MATRIX, LABELS))
    return matrix, labels


def table_of(result):
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout), sep="\t")


def test_normalize_feeds_select(run_ppi, tmp_path):
    normalized = tmp_path / "normalized.csv"
    run_ppi("expression", "normalize", MATRIX, "--method", "scaling", "--out", normalized)
    genes = table_of(run_ppi("expression", "select", normalized, LABELS, "--genes", 10))
    assert genes.columns[:3].tolist() == ["gene", "rank", "score"]
    assert len(genes) == 10 and set(genes["gene"]) <= PLANTED


def test_a_classifier_is_saved_exported_imported_and_applied(run_ppi, study, tmp_path):
    matrix, labels = study
    matrix.iloc[:, :28].to_csv(train := tmp_path / "train.csv")
    matrix.iloc[:, 28:].T.to_csv(new := tmp_path / "samples-in-rows.csv")
    summary = tmp_path / "summary.json"
    flags = ["--genes", 10, "--test", new, "--save", "tumor", "--summary", summary]
    tested = table_of(run_ppi("expression", "classify", train, LABELS, *flags))
    assert tested["predicted"].tolist() == labels["label"][28:].tolist()
    facts = json.loads(summary.read_text())
    assert (facts["estimate"], facts["error"], facts["tested"]) == ("test", 0, 12)
    run_ppi("models", "export", "tumor", tmp_path / "tumor.ppi")
    ppi.import_model(tmp_path / "tumor.ppi", save="again")
    applied = table_of(run_ppi("expression", "apply", "again", new))
    assert applied.equals(tested.drop(columns="label"))
    assert ppi.apply_classifier("again", MATRIX, labels=LABELS).summary["tested"] == 12


def test_training_samples_and_their_patients_never_count_as_a_test(study):
    matrix, labels = study
    again = ppi.classify(matrix, labels, test=matrix + 0.01, folds=3).summary
    assert again["estimate"] == "cv" and again["scored"]["taken"] == 0
    labels["part"] = ["train"] * 30 + ["Test"] * 10
    labels["patient"] = np.arange(40) % 36
    summary = ppi.classify(matrix, labels, split="part", folds=3).summary
    assert (summary["tested"], summary["resampled"]["tested"]) == (6, 30)


def test_a_test_set_with_labels_of_its_own_or_none(study):
    matrix, labels = study
    train, test = matrix.iloc[:, :20], matrix.iloc[:, 20:].set_axis(matrix.columns[:20], axis=1)
    swapped = (
        labels["label"][20:].map({"normal": "tumor", "tumor": "normal"}).set_axis(test.columns)
    )
    assert ppi.classify(train, labels, test=test, test_labels=swapped).summary["error"] > 0.8
    unlabelled = ppi.classify(train, labels, test=test.add_prefix("new"))
    assert "label" not in unlabelled.table
    assert unlabelled.summary["estimate"] == "cv"
    with pytest.raises(InputError, match="none of the classifier's classes"):
        ppi.classify(train, labels, test=test, test_labels=swapped.str[0])


@pytest.mark.parametrize(
    ("operation", "pictures"),
    [("normalize", 2), ("reduce", 1), ("select_genes", 4), ("classify", 4)],
)
@pytest.mark.slow
def test_reports_show_users_text_as_text(study, operation, pictures):
    matrix, labels = study
    matrix = matrix.add_prefix("<script>$_{", axis=0)
    matrix.iloc[0, 0] = np.nan
    given = {} if operation == "normalize" else {"labels": "_<b>" + labels["label"]}
    page = getattr(ppi, operation)(matrix, report="html", **given).files["report"].decode()
    assert page.count("<img") == pictures
    assert "<script>" not in page and "<b>" not in page


def test_symbols_a_fold_change_and_a_volcano_plot(run_ppi, study, tmp_path):
    matrix, labels = study
    links = "probe,Entrez,Gene Symbol\nG0001,1,SEPT2\nG0002,2,A\ng0002,3,B\nG0003,4,---\n"
    (id_map := tmp_path / "map.csv").write_text(links)
    flags = ["--id-map", id_map, "--volcano", tmp_path / "volcano.png"]
    genes = table_of(run_ppi("expression", "select", MATRIX, LABELS, *flags)).set_index("gene")
    assert genes["symbol"].dropna().to_dict() == {"G0001": "SEPT2", "G0002": "A /// B"}
    assert (tmp_path / "volcano.png").read_bytes().startswith(b"\x89PNG")
    means = matrix.T.groupby(labels["label"]).mean().T
    changed = means[(means["tumor"] - means["normal"]).abs() >= 1]
    for method in ("robust-t", "snr"):
        cut = ppi.select_genes(MATRIX, LABELS, method=method, fold_change=2, level="no").table
        assert cut.set_index("gene")["higher_in"].to_dict() == changed.idxmax(axis=1).to_dict()


def test_a_design_reaches_the_test_by_every_way_in(run_ppi, client, study, tmp_path):
    _, labels = study
    labels.assign(batch=np.arange(40) // 3 % 3, age=np.arange(40)).to_csv(
        sheet := tmp_path / "s.csv"
    )
    flags = ["--covariate", "batch", "--covariate", "age", "--contrast", "normal - tumor"]
    typed = table_of(run_ppi("expression", "select", MATRIX, sheet, *flags))
    served = client.select_genes(
        MATRIX, sheet, covariate=["batch", "age"], contrast="normal - tumor"
    )
    pd.testing.assert_frame_equal(typed, served.table, check_dtype=False)
    assert served.summary["design"]["residual_df"] == 35
    assert served.summary["signs"] == "normal minus tumor"


@pytest.mark.parametrize(
    ("design", "said"),
    [
        ({"contrast": ["tumor - normal", "normal - tumor"]}, "are normal minus tumor"),
        ({"trend": ["day"], "covariate": ["label"]}, "per unit of day"),
        ({"interaction": ["day"]}, "depends on day, as 4 categories"),
        ({"interaction": ["day"], "numeric": ["day"]}, "depends on day, as a number"),
        ({"categorical": ["day"]}, "adjusts for day, as 4 categories"),
    ],
)
def test_contrasts_trends_and_interactions(run_ppi, client, study, tmp_path, design, said):
    study[1].assign(day=np.arange(40) // 2 % 4).to_csv(sheet := tmp_path / "s.csv")
    flags = [word for name, each in design.items() for one in each for word in (f"--{name}", one)]
    typed = run_ppi("expression", "select", MATRIX, sheet, *flags)
    asked = {name: each if len(each) > 1 else each[0] for name, each in design.items()}
    served = client.select_genes(MATRIX, sheet, **asked)
    pd.testing.assert_frame_equal(table_of(typed), served.table, check_dtype=False)
    assert said in " ".join(served.summary["notes"]) and served.tables["absent"].empty


@pytest.mark.parametrize("operation", ["select_genes", "classify"])
def test_a_bad_sample_is_named(study, operation):
    matrix, labels = study
    matrix = matrix.assign(**{matrix.columns[0]: matrix.iloc[:, 1]})
    notes = getattr(ppi, operation)(matrix, labels).summary["notes"]
    assert f"{matrix.columns[0]} is duplicated" in notes[0]


def test_figures_and_joins_do_not_drop_a_second_contrast():
    sets = pd.DataFrame({"term": "a", "gene": ["G0001", "G0002"]})
    two = {"contrast": ["tumor - normal", "normal - tumor"]}
    with pytest.raises(InputError, match="one `contrast`"):
        ppi.select_genes(MATRIX, LABELS, volcano="png", **two)
    with pytest.raises(InputError, match="one `contrast`"):
        ppi.enrich_selection(MATRIX, LABELS, sets=sets, **two)


def test_the_server_gives_the_same_answers(client):
    for operation, arguments, options in [
        ("normalize", [MATRIX], {"log": "yes", "floor": 5}),
        ("select_genes", [MATRIX, LABELS], {"method": "all-pairs", "genes": 4}),
        ("reduce", [MATRIX], {"method": "kernel-pca", "components": 2}),
        ("classify", [MATRIX, LABELS], {"folds": 4, "sizes": [2, 4], "save": "expression-test"}),
        ("apply_classifier", ["expression-test", MATRIX], {}),
    ]:
        here, there = (getattr(each, operation)(*arguments, **options) for each in (ppi, client))
        pd.testing.assert_frame_equal(here.table, there.table, check_dtype=False)
        assert here.summary.get("curve") == there.summary.get("curve")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--select", "svm_rfe"], "Did you mean 'svm-rfe'"),
        (["--kernel", "rbf"], "only of: svm"),
        (["--split", "sample"], "must say train or test"),
        (["--groups", "patent"], "Unknown column"),
        (["--classifier", "centroid", "--genes", "2"], "at least 3 genes"),
        (["--test-labels", LABELS], "needs a test matrix"),
    ],
)
def test_mistakes_get_a_message(run_ppi, flags, message):
    result = run_ppi("expression", "classify", MATRIX, LABELS, *flags)
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.slow
def test_normalize_and_select_import_no_heavy_library():
    script = (
        "import sys, ppi; m, l = sys.argv[1:]; "
        "ppi.normalize(m); ppi.select_genes(m, l); "
        "print(*{'sklearn', 'numba', 'matplotlib', 'scipy.stats'} & set(sys.modules))"
    )
    assert not subprocess.check_output([sys.executable, "-c", script, MATRIX, LABELS]).strip()


def test_apply_grows_dearer_with_its_samples(study):
    matrix, labels = study
    classifier = ppi.classify(matrix, labels, folds=2).product.value
    many = pd.DataFrame(np.ones((2, 20_000)), classifier.genes[:2]).add_prefix("s")
    few, lots = (
        ApplyClassifierRequest(classifier, each).estimated_bytes(Context(Runtime(), None))
        for each in (matrix, many)
    )
    assert few < 2**22 < 100 * 2**20 < lots
