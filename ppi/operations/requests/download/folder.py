"""A download's folder: its files, and the record of where each came from."""

import filecmp
import io
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ppi.core.errors import AlreadyExistsError, InputError, StorageError
from ppi.core.files import atomic_write

if TYPE_CHECKING:
    import pandas as pd

    from ppi.sources.cache import Origin

# By the field of a request that takes each.
FILES = {
    "interactions": "interactions.tsv",
    "domains": "domains.tsv",
    "proteins": "proteins.tsv",
    "sequences": "sequences.fasta",
    "domain_names": "domain_names.tsv",
    "structures": "structures.tsv",
    "solved_pairs": "solved_pairs.tsv",  # which goes with the structures
    "embeddings": "embeddings.parquet",
}
MOTIF_FILES = ("elm_classes.tsv", "elm_interaction_domains.tsv")
RECORD = "sources.tsv"
_RECORD_COLUMNS = ["file", "database", "release", "licence", "url", "retrieved"]


@dataclass(frozen=True)
class Output:
    name: str
    content: bytes | Path
    origins: list["Origin"]


def folder_inputs(folder: Path) -> dict[str, Path | tuple[Path, ...]]:
    """The files that a download wrote and that are still there, by the field that takes each."""
    try:
        present = {path.name for path in folder.iterdir()}
    except OSError as error:
        raise InputError(f"Cannot open it as a folder: {error.strerror}.", str(folder)) from None
    if absent := [
        name for name in (FILES["interactions"], FILES["domains"]) if name not in present
    ]:
        raise InputError(
            f"It has no {' or '.join(absent)}, so it is not a folder that a download wrote. "
            "Give such a folder, or a file of interactions and a file of domains.",
            str(folder),
        )
    inputs: dict[str, Path | tuple[Path, ...]] = {
        field: folder / name for field, name in FILES.items() if name in present
    }
    if known := [folder / FILES[key] for key in ("structures", "solved_pairs") if key in inputs]:
        inputs.pop("solved_pairs", None)
        inputs["structures"] = tuple(known)
    classes, binders = MOTIF_FILES
    if (classes in present) != (binders in present):
        cause = (
            f"Motifs need both {classes} and {binders}. Add the missing one, or remove the other."
        )
        raise InputError(cause, str(folder))
    if classes in present:
        inputs["motifs"] = (folder / classes, folder / binders)
    return inputs


def write_folder(outputs: list[Output], folder: Path, overwrite: bool) -> "pd.DataFrame":
    """Write nothing unless everything may be written. Returns the folder's record."""
    import pandas as pd

    from ppi.formats.writing import write_table

    try:
        changed = [output for output in outputs if not _holds(folder / output.name, output.content)]
        earlier = _earlier_record(folder / RECORD)
        in_the_way = [output.name for output in changed if (folder / output.name).exists()]
        if earlier is None and (folder / RECORD).exists():
            in_the_way.append(RECORD)
        if in_the_way and not overwrite:
            raise AlreadyExistsError(
                f"{folder} holds a different {', '.join(in_the_way)}. "
                "Choose another folder, or use `overwrite`."
            )
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"Cannot write to {folder}: {error.strerror}.") from error
    for output in changed:
        content = output.content
        with (
            atomic_write(folder / output.name) as file,
            content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as source,
        ):
            shutil.copyfileobj(source, file)
    rows = [{"file": out.name, **asdict(origin)} for out in outputs for origin in out.origins]
    record = pd.DataFrame(rows, columns=_RECORD_COLUMNS).astype("str")
    if earlier is not None:
        record = pd.concat(
            [record, earlier[~earlier["file"].isin(record["file"])]], ignore_index=True
        )
    write_table(record, folder / RECORD)
    return record


def unrenewed_inputs(outputs: list[Output], folder: Path) -> list[str]:
    """The files that `folder_inputs` would take, though this download did not write them."""
    others = {*FILES.values(), *MOTIF_FILES} - {output.name for output in outputs}
    return sorted(name for name in others if (folder / name).exists())


def _holds(path: Path, content: bytes | Path) -> bool:
    if not path.is_file():
        return False
    if isinstance(content, Path):
        return filecmp.cmp(path, content, shallow=False)
    return path.read_bytes() == content


def _earlier_record(path: Path) -> "pd.DataFrame | None":
    """What an earlier download recorded, so that files not asked for again keep their rows."""
    import pandas as pd

    try:
        record = pd.read_csv(path, sep="\t", dtype="str")
    except (FileNotFoundError, ValueError):
        return None
    return record if list(record.columns) == _RECORD_COLUMNS else None
