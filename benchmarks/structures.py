"""`ppi structures` on a thousand ColabFold jobs of 600 residues, beside the ipsae package.

Each job is another pair of fragments of PDB entry 1Y64, with random errors, so no chain is matched
twice. ipsae takes one job a process, so its time is that of ten jobs, scaled up.
"""

import io
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import gemmi
import numpy as np
import pandas as pd

import ppi
from benchmarks.harness import PPI, print_table, real_data, time_process

JOBS, RESIDUES, PEER_JOBS = 1000, 600, 10
ENDING = "rank_001_alphafold2_multimer_v3_model_1_seed_000"


def write_jobs(folder: Path) -> None:
    entry = gemmi.read_structure(str(real_data() / "coordinates/1Y64.pdb.gz"))
    for chain in entry[0]:  # a prediction has no residue without its side chain
        for place in reversed(range(len(chain))):
            if chain[place].name != "GLY" and not chain[place].find_atom("CB", "*"):
                del chain[place]
    errors = np.random.default_rng(0).uniform(1, 30, (RESIDUES, RESIDUES)).round(2)
    scores = {"plddt": [80.0] * RESIDUES, "pae": errors.tolist(), "ptm": 0.7, "iptm": 0.6}
    (folder / "scores").write_text(json.dumps(scores))
    for job in range(JOBS):
        made, split = entry.clone(), RESIDUES // 2 + job // 50
        for chain, length in zip(made[0], (split, RESIDUES - split), strict=True):
            del chain[: job % 50]
            del chain[length:]
            for number, residue in enumerate(chain, 1):
                residue.seqid = gemmi.SeqId(number, " ")
        made.write_minimal_pdb(str(folder / f"job{job}_unrelaxed_{ENDING}.pdb"))
        os.link(folder / "scores", folder / f"job{job}_scores_{ENDING}.json")


def main() -> None:
    yeast = real_data() / "yeast"
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name, "jobs")).mkdir()
        os.environ["PPI_HOME"] = str(Path(name, "home"))
        network = yeast / "dip.tsv.gz", yeast / "domain_regions.tsv.gz"
        ppi.infer(*network, sequences=yeast / "proteins.fasta.gz", save="yeast")
        write_jobs(folder)
        ours = time_process([PPI, "structures", "yeast", folder])
        table = pd.read_csv(io.StringIO(ours.value), sep="\t")
        assert len(table) == JOBS and table["ipsae"].notna().all()
        row = {"ppi, s": ours.seconds, "ppi, MB": ours.peak_megabytes}
        if peer := shutil.which("ipsae", path=str(Path(sys.executable).parent)):
            files = f"job{{}}_scores_{ENDING}.json", f"job{{}}_unrelaxed_{ENDING}.pdb"
            runs = (
                [peer, *(folder / f.format(j) for f in files), 10, 10] for j in range(PEER_JOBS)
            )
            row["ipsae, s"] = sum(time_process(run).seconds for run in runs) * JOBS / PEER_JOBS
        print_table("A thousand jobs", [row])


if __name__ == "__main__":
    main()
