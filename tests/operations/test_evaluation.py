import io
import json

import pandas as pd
import pytest

import ppi
from tests.examples import DATA, NETWORK

SCRIPT = "<img src=x onerror=alert(1)>.tsv"
ASKED = {"method": ["association", "asnm"], "reference": DATA / "planted.tsv", "folds": 2}


def test_the_command_writes_a_table_details_and_a_report(run_ppi, tmp_path):
    reference = tmp_path / SCRIPT
    reference.write_bytes((DATA / "planted.tsv").read_bytes())
    report, errors, summary = (tmp_path / name for name in ("r.html", "errors.tsv", "s.json"))
    done = run_ppi(
        *("evaluate", *NETWORK, "--method", "em", "--method", "asnm", "--max-iterations", 1),
        *("--test-share", 0.3, "--reference", reference),
        *("--report", report, "--errors", errors, "--summary", summary),
    )
    assert done.exit_code == 0, done.stderr
    table = pd.read_csv(io.StringIO(done.stdout), sep="\t").set_index("method")
    assert table.index.tolist() == [
        "em",
        "asnm",
        "L3",
        "degrees",
        "cosine, fusions first",
        "interaction count",
        "shuffled network",
        "constant",
    ]
    assert "fit of em did not converge" in done.stderr
    counts = pd.read_csv(errors, sep="\t").groupby("method")["pairs"].sum()
    assert set(counts) == {json.loads(summary.read_text())["held_out_strengths"]}
    page = report.read_text()
    assert page.count('<img src="data:image/png') == page.count("<img") == 5
    assert "&lt;img src=x" in page
    assert f"{table.loc['em', 'average_precision']:.3f}" in page


def test_a_server_gives_the_librarys_answer(client):
    local, remote = ppi.evaluate(*NETWORK, **ASKED), client.evaluate(*NETWORK, **ASKED)
    pd.testing.assert_frame_equal(remote.table, local.table, check_dtype=False)
    assert remote.tables.keys() == {"curves", "calibration", "errors", "reference_curves"}


def test_a_report_of_self_pairs_alone():
    interactions = pd.DataFrame({"protein_a": ["A"], "protein_b": ["B"]})
    domains = pd.DataFrame({"protein": ["A", "B"], "domain": ["x", "x"]})
    reference = pd.DataFrame({"domain_a": ["x"], "domain_b": ["x"]})
    result = ppi.evaluate(
        interactions, domains, reference=reference, hold_out="none", report="html"
    )
    assert result.table["reference_average_precision"].isna().all()
    assert b"1 of the 1 of a domain with itself" in result.files["report"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--method", "cosine"], "only ranks"),
        (["--folds", 1], "at least 2"),
        (["--cost", 2], "svm"),
    ],
)
def test_bad_requests_exit_with_their_cause(run_ppi, flags, message):
    done = run_ppi("evaluate", *NETWORK, *flags)
    assert done.exit_code == 2
    assert message in done.stderr
