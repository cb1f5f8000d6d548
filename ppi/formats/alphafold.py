"""Pairs of sequence fragments as input for AlphaFold 3, its Server, ColabFold and Boltz."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

COLABFOLD_FILE = "colabfold.fasta"
_LONGEST_LABEL = 40
_JOB_NAME = re.compile(r"\d{4,}(?:_[A-Za-z0-9-]*_\d+-\d+){2}")
_JOBS_IN_A_SERVER_FILE = 100
# Where jobs lie. AlphaFold 3 folds every JSON file at the top, so the Server's stand apart.
JOB_FILES = ("*.json", "boltz/*.yaml", "server/from_*.json")


def alphafold_zip(fragments: "pd.DataFrame") -> bytes:
    """The same jobs for each program. A job's name begins with its row's number."""
    stream, jobs = io.BytesIO(), {}
    for number, row in zip(fragments.index, fragments.to_dict("records"), strict=True):
        sides = (f"{_safe(row[f'label_{s}'])}_{row[f'start_{s}']}-{row[f'end_{s}']}" for s in "ab")
        jobs["_".join([f"{number + 1:04d}", *sides])] = row["sequence_a"], row["sequence_b"]
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in _files(jobs):
            archive.writestr(path, text)
        archive.writestr(COLABFOLD_FILE, "".join(f">{n}\n{a}:{b}\n" for n, (a, b) in jobs.items()))
    return stream.getvalue()


def is_unchanged_job(path: Path) -> bool:
    """Whether a file is just what `alphafold_zip` writes under that name, and so no one's work."""
    if not (path.is_file() and (_JOB_NAME.fullmatch(path.stem) or path.match(JOB_FILES[2]))):
        return False
    text = path.read_text("latin-1")
    chains = re.findall(r'sequence"?: "([A-Z]*)"', text)
    pairs = zip(chains[::2], chains[1::2], strict=False)
    jobs = dict(zip(_JOB_NAME.findall(text) or [path.stem], pairs, strict=False))
    return any(path.match(name) and text == written for name, written in _files(jobs))


def _files(jobs: dict[str, tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for_server = []
    for name, chains in jobs.items():
        named = list(zip("AB", chains, strict=True))
        proteins = [{"protein": {"id": chain, "sequence": text}} for chain, text in named]
        job = {"name": name, "modelSeeds": [1], "sequences": proteins}
        yield f"{name}.json", _json(job | {"dialect": "alphafold3", "version": 1})
        entries = (f'  - protein:\n      id: {c}\n      sequence: "{text}"\n' for c, text in named)
        yield f"boltz/{name}.yaml", "version: 1\nsequences:\n" + "".join(entries)
        # The Server takes only the usual 20 residues.
        if not re.search("[BJOUXZ]", "".join(chains)):
            counted = [{"proteinChain": {"sequence": text, "count": 1}} for text in chains]
            job |= {"modelSeeds": [], "sequences": counted}
            for_server.append(job | {"dialect": "alphafoldserver", "version": 1})
    for start in range(0, len(for_server), _JOBS_IN_A_SERVER_FILE):
        batch = for_server[start : start + _JOBS_IN_A_SERVER_FILE]
        yield f"server/from_{str(batch[0]['name']).partition('_')[0]}.json", _json(batch)


def _json(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"


def _safe(label: str) -> str:
    """Both programs name their output after the job."""
    return re.sub(r"[^A-Za-z0-9-]", "-", label[:_LONGEST_LABEL])
