import itertools
import json
import shutil
import signal
import subprocess
import sys

import pandas as pd
import psutil
import pytest

import ppi
from benchmarks.harness import PPI
from benchmarks.serving import is_working, wait_until
from ppi.operations.table import OPERATIONS
from tests.examples import DATA, NETWORK, paused, tangled_network

INFER = ("infer", *NETWORK, "--method", "association")
COMMANDS = [row.command for row in OPERATIONS.values() if row.command]


@pytest.mark.parametrize(
    "command", [*COMMANDS, "serve", "datasets add", "jobs wait", "models show"]
)
def test_every_command_has_help(run_ppi, command):
    assert run_ppi(*command.split(), "--help").stdout.startswith(f"Usage: ppi {command}")


def test_the_first_help_imports_no_numerical_library():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "ppi", "--help"], capture_output=True
    )
    assert b"infer" in run.stdout and b"click" in run.stderr and b"numpy" not in run.stderr


@pytest.mark.parametrize("ending", ["tsv", "csv", "parquet"])
def test_out_and_summary(run_ppi, tmp_path, ending):
    out, summary = tmp_path / f"pairs.{ending}", tmp_path / "summary.json"
    assert run_ppi(*INFER, "--out", out, "--summary", summary).stdout == ""
    separator = {"tsv": "\t", "csv": ","}.get(ending)
    table = pd.read_csv(out, sep=separator, engine="pyarrow") if separator else pd.read_parquet(out)
    expected = ppi.infer(*NETWORK, "association").domain_pairs
    table = table.astype(expected.dtypes).fillna({"name_a": "", "name_b": ""})
    pd.testing.assert_frame_equal(table, expected, check_exact=True)
    facts = json.loads(summary.read_text())
    assert facts["interactions"] == len(NETWORK[0].read_text().splitlines()) - 1
    assert {"method", "proteins", "objective", "converged", "threshold"} <= set(facts)


def test_a_file_is_replaced_only_on_request_and_an_input_never(run_ppi, tmp_path):
    mine = shutil.copy(NETWORK[0], tmp_path)
    (tmp_path / "link.tsv").symlink_to(mine)
    for out in (mine, tmp_path / "link.tsv"):
        refused = run_ppi("infer", mine, NETWORK[1], "--out", out, "--overwrite")
        assert refused.exit_code == 2 and "It is an input" in refused.stderr
    assert run_ppi(*INFER, "--out", mine).exit_code == 2
    assert (tmp_path / "link.tsv").read_bytes() == NETWORK[0].read_bytes()
    assert run_ppi(*INFER, "--out", mine, "--overwrite").exit_code == 0
    assert (tmp_path / "link.tsv").read_text().startswith("domain_a")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("infer", "absent.tsv", NETWORK[1]), "absent.tsv"),
        (("infer", *NETWORK, "--method", "lpnb"), "Did you mean"),
        ((*INFER, "--threshold", "0.5"), "only of: lpbn"),
        (("infer", *NETWORK, "--method", "lpbn", "--threshold", "7"), "threshold must be"),
        (("infer", *NETWORK, "--method", "lpbn", "--threshold", "nan"), "threshold"),
        ((*INFER, "--out", "no/such/folder.tsv"), "folder does not exist"),
        ((*INFER, "--out", "x" * 300 + ".tsv"), "cannot be written"),
        ((*INFER, "--no-wait"), "--server"),
        ((*INFER, "--server", "nowhere"), "HOST:PORT"),
        (("predict", "absent", DATA / "pairs.tsv"), "No model is named"),
        (("jobs", "wait", "absent"), "No job"),
        (("jobs", "submit", NETWORK[0]), "not TOML"),
        (("datasets", "add", "name"), "either a FILE"),
    ],
)
def test_bad_input_exits_with_2_and_a_message(run_ppi, arguments, words):
    run = run_ppi(*arguments)
    assert (run.exit_code, run.stdout) == (2, "")
    assert words in run.stderr


def test_a_second_value_never_drops_the_first(run_ppi):
    run = run_ppi(*INFER, "--method", "em")
    assert run.exit_code == 2 and "--method is given twice" in run.stderr


def test_what_was_left_out_is_said(run_ppi, tmp_path):
    extended = tmp_path / "more.tsv"
    extended.write_text(NETWORK[0].read_text() + "SIM001\tSTRANGER\t0.5\n")
    assert "STRANGER" in run_ppi("infer", extended, NETWORK[1], "--method", "em").stderr


def test_a_job_from_submission_to_its_result(run_ppi, remote, tmp_path):
    submit = (*INFER, *remote, "--no-wait", "--request-id", "from-the-shell")
    job_id = run_ppi(*submit).stdout.strip()
    assert run_ppi(*submit).stdout.strip() == job_id
    assert run_ppi("jobs", "wait", job_id, *remote).stdout == run_ppi(*INFER).stdout
    assert f"{job_id}\tdone\tinfer" in run_ppi("jobs", "list", *remote).stdout

    job_id = run_ppi("simulate", *remote, "--no-wait").stdout.strip()
    run_ppi("jobs", "wait", job_id, "--part", "truth", tmp_path / "truth.tsv", *remote)
    assert pd.read_csv(tmp_path / "truth.tsv", sep="\t").equals(ppi.simulate().tables["truth"])


def test_models_are_shown_exported_imported_and_deleted(run_ppi, tmp_path):
    table = run_ppi(*INFER, "--save", "first").stdout
    run_ppi("models", "export", "first", tmp_path / "second.ppi")
    run_ppi("models", "import", tmp_path / "second.ppi")
    run_ppi("models", "delete", "first")
    assert run_ppi("models", "list").stdout.splitlines()[1].startswith("second\tmodel\tassociation")
    assert run_ppi("models", "show", "second").stdout == table
    assert (
        run_ppi("models", "show", "second", "--top", 2).stdout.splitlines()
        == table.splitlines()[:3]
    )


@pytest.mark.slow
def test_a_closed_pipe_is_no_error():
    run = subprocess.run(
        f"{PPI} simulate --proteins 9000 | head -1", shell=True, capture_output=True
    )
    assert (run.stdout, run.stderr) == (b"protein_a\tprotein_b\n", b"")


@pytest.mark.slow
def test_standard_streams_serve_as_files_even_when_redirected(tmp_path):
    log = tmp_path / "log"
    command = f"{PPI} infer - {NETWORK[1]} --method association --out - < {NETWORK[0]}"
    subprocess.run(f"(echo before; {command}; echo after) > {log}", shell=True, check=True)
    assert log.read_text().startswith("before\ndomain_a\tdomain_b")
    assert log.read_text().endswith("\nafter\n")


def test_a_replaced_file_stays_as_private_as_it_was(run_ppi, tmp_path):
    (out := tmp_path / "private.tsv").touch(mode=0o600)
    run_ppi(*INFER, "--out", out)
    assert out.stat().st_size and out.stat().st_mode & 0o777 == 0o600


def test_the_example_comes_with_the_package(run_ppi, tmp_path):
    assert run_ppi("example", tmp_path).exit_code == run_ppi("example", tmp_path).exit_code == 0
    assert (tmp_path / "interactions.tsv").read_bytes() == NETWORK[0].read_bytes()
    (tmp_path / "domains.tsv").write_text("mine")
    assert run_ppi("example", tmp_path).exit_code == 2
    assert (tmp_path / "domains.tsv").read_text() == "mine"


@pytest.mark.slow
def test_serve_with_the_example_shows_planted_pairs_and_a_call_that_works():
    command = [PPI, "serve", "--example", "--address", "127.0.0.1:0", "--no-web"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            shown = list(itertools.takewhile(lambda line: "try:" not in line, server.stdout))
            call = subprocess.check_output(server.stdout.readline(), shell=True, text=True)
        finally:
            server.terminate()
    best = ["\t".join(line.split()[:2]) for line in shown if "DOM" in line]
    assert len(best) == 5 and all(pair in (DATA / "planted.tsv").read_text() for pair in best)
    assert call.startswith("protein\tname\tprobability")


@pytest.mark.skipif(not shutil.which("glpsol"), reason="glpsol is not installed")
@pytest.mark.slow
def test_ctrl_c_leaves_no_solver_and_no_output(tmp_path):
    flags = ["--method", "parsimony", "--samples", "300", "--solver", "glpk", "--out", "out.tsv"]
    command = [PPI, "infer", "interactions.csv", "domains.csv", *flags]
    for table, name in zip(tangled_network(), command[2:4], strict=True):
        table.to_csv(tmp_path / name, index=False)
    with psutil.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        solvers = wait_until(lambda: paused(lambda: process.children(recursive=True), "glpsol"))
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=20)[1].endswith(b"Interrupted.\n")
    assert process.returncode == 130
    wait_until(lambda: not any(map(is_working, solvers)), seconds=5)
    assert not (tmp_path / "out.tsv").exists()
