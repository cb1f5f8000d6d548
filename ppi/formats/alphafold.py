"""Pairs of sequence fragments as input for AlphaFold 3 and ColabFold."""

import io
import json
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

COLABFOLD_FILE = "colabfold.fasta"
_LONGEST_LABEL = 40
_JOB_FILE = re.compile(r"\d{4,}(_[A-Za-z0-9-]*_\d+-\d+){2}\.json")


def alphafold_zip(fragments: "pd.DataFrame") -> bytes:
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
            archive.writestr(f"{name}.json", _job(name, chains))
            records.append(f">{name}\n{':'.join(chains)}\n")
        archive.writestr(COLABFOLD_FILE, "".join(records))
    return stream.getvalue()


def is_unchanged_job(path: Path) -> bool:
    """Whether a file is just what `alphafold_zip` writes under that name, and so no one's work."""
    if not (_JOB_FILE.fullmatch(path.name) and path.is_file()):
        return False
    text = path.read_text("latin-1")
    return text == _job(path.stem, re.findall(r'"sequence": "([A-Z]*)"', text))


def _job(name: str, chains: Sequence[str]) -> str:
    proteins = [{"protein": {"id": i, "sequence": s}} for i, s in zip("AB", chains, strict=False)]
    job = {"name": name, "modelSeeds": [1], "sequences": proteins}
    return json.dumps(job | {"dialect": "alphafold3", "version": 1}, indent=2) + "\n"


def _safe(label: str) -> str:
    """Both programs name their output after the job."""
    return re.sub(r"[^A-Za-z0-9-]", "-", label[:_LONGEST_LABEL])
