"""An output of many files, which travels as a zip and is unpacked where the user asks."""

import io
import zipfile
from pathlib import Path

from ppi.core.errors import AlreadyExistsError, InputError, StorageError
from ppi.formats.alphafold import JOB_FILES, is_unchanged_job


def check_folder(folder: Path, overwrite: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError("It is a file, and a folder is needed.", str(folder))
    if not overwrite and folder.exists() and any(folder.iterdir()):
        raise AlreadyExistsError(f"{folder} is not empty. Choose another, or use `overwrite`.")


def unpack(content: bytes, folder: Path) -> None:
    """An earlier run's jobs go, or they would be folded again. All other files stay."""
    try:
        for path in filter(is_unchanged_job, [p for kind in JOB_FILES for p in folder.glob(kind)]):
            path.unlink()
        zipfile.ZipFile(io.BytesIO(content)).extractall(folder)
    except OSError as error:
        raise StorageError(f"Cannot write to {folder}: {error.strerror}.") from error
