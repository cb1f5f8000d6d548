"""A download's folder: its files, and the record of where each came from."""

import filecmp
import os
import shutil
from collections.abc import Collection, Mapping
from pathlib import Path

import pandas as pd

from ppi.core.errors import AlreadyExistsError, InputError, StorageError
from ppi.core.files import atomic_write
from ppi.formats.writing import write_table

# By the field of a request that takes them.
FILES = {
    "interactions": ["interactions.tsv"],
    "domains": ["domains.tsv"],
    "proteins": ["proteins.tsv"],
    "sequences": ["sequences.fasta"],
    "domain_names": ["domain_names.tsv"],
    "structures": ["structures.tsv", "solved_pairs.tsv"],
    "embeddings": ["embeddings.parquet"],
    "motifs": ["elm_classes.tsv", "elm_interaction_domains.tsv"],
}
RECORD = "sources.tsv"


def folder_inputs(given: object) -> dict[str, str | tuple[str, ...]]:
    """The files that a download wrote and that are still there, by the field that takes each."""
    if not (isinstance(given, str | os.PathLike) and (folder := Path(given)).is_dir()):
        raise InputError("The request needs `domains`, or else the folder of a download.")
    try:
        present = {path.name for path in folder.iterdir()}
    except OSError as error:
        raise InputError(f"Cannot open it as a folder: {error.strerror}.", str(folder)) from None
    if absent := [name for name in FILES["interactions"] + FILES["domains"] if name not in present]:
        raise InputError(
            f"It has no {' or '.join(absent)}, so it is not a folder that a download wrote. "
            "Give such a folder, or a file of interactions and a file of domains.",
            str(folder),
        )
    if len(present.intersection(FILES["motifs"])) == 1:
        cause = f"Motifs need both {' and '.join(FILES['motifs'])}."
        raise InputError(f"{cause} Add the missing one, or remove the other.", str(folder))
    # As text, like a command's arguments, which are kept from being written over.
    found = {key: tuple(str(folder / n) for n in FILES[key] if n in present) for key in FILES}
    return {key: paths if FILES[key][1:] else paths[0] for key, paths in found.items() if paths}


def write_folder(
    files: Mapping[str, Path], record: pd.DataFrame, folder: Path, overwrite: bool
) -> pd.DataFrame:
    """Copy nothing unless all `files` may be copied. Returns the folder's whole record, in which
    the files that were not asked for again keep their rows."""
    try:
        present = [name for name in files if (folder / name).exists()]
        same = {name for name in present if filecmp.cmp(files[name], folder / name, shallow=False)}
        in_the_way = [name for name in present if name not in same]
        if (folder / RECORD).exists():
            try:
                earlier = pd.read_csv(folder / RECORD, sep="\t", dtype="str", usecols=list(record))
                kept = earlier[~earlier["file"].isin(record["file"])]
                record = pd.concat([record, kept], ignore_index=True)
            except ValueError:  # No download wrote it.
                in_the_way.append(RECORD)
        if in_the_way and not overwrite:
            raise AlreadyExistsError(
                f"{folder} holds a different {', '.join(in_the_way)}. "
                "Choose another folder, or use `overwrite`."
            )
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"Cannot write to {folder}: {error.strerror}.") from error
    for name in files.keys() - same:
        with atomic_write(folder / name) as file, files[name].open("rb") as source:
            shutil.copyfileobj(source, file)
    write_table(record, folder / RECORD)
    return record


def unrenewed_inputs(written: Collection[str], folder: Path) -> list[str]:
    """The files that `folder_inputs` would take, though this download did not write them."""
    others = (name for names in FILES.values() for name in names if name not in written)
    return sorted(name for name in others if (folder / name).exists())
