"""From a screen to jobs, their results, and a lookup that cites them."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from tests.examples import DATA, NETWORK
from tests.structures.made import fasta, job_files, side_by_side, structure, write_files


def fold(job, confident):
    """What AlphaFold 3 would write: the fragments meet in their middles."""
    chains = {each["protein"]["id"]: each["protein"]["sequence"] for each in job["sequences"]}
    made = structure(chains, side_by_side(len(chains["A"]) // 2, len(chains["B"]) // 2))
    size = sum(map(len, chains.values()))
    errors, iptm = np.full((size, size), 2.0 if confident else 28.0), 0.9 if confident else 0.1
    return job_files("alphafold3", job["name"].lower(), made, errors, iptm)


@pytest.mark.slow
@pytest.mark.parametrize("where", ["here", "over gRPC"])
def test_the_whole_loop(where, request, run_ppi, tmp_path):
    flags = request.getfixturevalue("remote") if where != "here" else []

    def ppi(*arguments):
        run = run_ppi(*arguments, *flags)
        assert run.exit_code == 0, run.stderr
        return pd.read_csv(io.StringIO(run.stdout), sep="\t") if run.stdout else None

    (tmp_path / "s.fasta").write_bytes(fasta().content)
    sides = "--proteins", DATA / "proteins.tsv", "--sequences", tmp_path / "s.fasta"
    ppi("infer", *NETWORK, *sides, "--save", "loop")
    chosen = ppi("interfaces", "loop", "--top", 2, "--alphafold", tmp_path / "jobs")
    jobs = [json.loads(path.read_text()) for path in sorted((tmp_path / "jobs").glob("*.json"))]
    write_files(tmp_path / "folded", fold(jobs[0], True) | fold(jobs[1], False))
    ppi("structures", "loop", tmp_path / "folded", "--out", tmp_path / "contacts.tsv")
    ppi(
        "update", "loop", "--structures", tmp_path / "contacts.tsv", "--save", "loop", "--overwrite"
    )

    good, failed = (
        ppi("lookup", "loop", row.protein_a, "--top", 400).set_index("protein").loc[row.protein_b]
        for row in chosen.itertuples()
    )
    assert good.source.startswith(f"predicted: AlphaFold 3 {jobs[0]['name'].lower()}")
    assert (good.domain_a, good.domain_b) == (chosen["domain_a"][0], chosen["domain_b"][0])
    assert chosen["direct"][0] < good.direct < 1
    assert chosen["direct"][1] / 2 < failed.direct < chosen["direct"][1]
