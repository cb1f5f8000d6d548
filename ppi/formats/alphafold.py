"""Pairs of sequence fragments as input for AlphaFold 3 and ColabFold."""

import io
import re
import zipfile

import msgspec
import pandas as pd

COLABFOLD_FILE = "colabfold.fasta"
_LONGEST_LABEL = 40


def alphafold_zip(fragments: pd.DataFrame) -> bytes:
    """A JSON file for each job, in AlphaFold 3's own dialect, and one FASTA file of all the jobs,
    whose two chains a colon parts. A job's name begins with its row's number."""
    stream, records = io.BytesIO(), []
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, row in zip(fragments.index, fragments.to_dict("records"), strict=True):
            sides = (
                f"{_safe(row[f'label_{s}'])}_{row[f'start_{s}']}-{row[f'end_{s}']}" for s in "ab"
            )
            name = "_".join([f"{number + 1:04d}", *sides])
            chains = row["sequence_a"], row["sequence_b"]
            job = {
                "name": name,
                "modelSeeds": [1],
                "sequences": [
                    {"protein": {"id": chain, "sequence": sequence}}
                    for chain, sequence in zip("AB", chains, strict=True)
                ],
                "dialect": "alphafold3",
                "version": 1,
            }
            archive.writestr(f"{name}.json", msgspec.json.format(msgspec.json.encode(job)) + b"\n")
            records.append(f">{name}\n{':'.join(chains)}\n")
        archive.writestr(COLABFOLD_FILE, "".join(records))
    return stream.getvalue()


def _safe(label: str) -> str:
    """Both programs name their output after the job."""
    return re.sub(r"[^A-Za-z0-9-]", "-", label[:_LONGEST_LABEL])
