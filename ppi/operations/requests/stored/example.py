"""The simulated example files that come with the package."""

from importlib.resources import files
from pathlib import Path
from typing import cast

import pandas as pd

from ppi.core.errors import InputError, unknown_name
from ppi.core.files import check_writable
from ppi.core.options import option
from ppi.operations.framework import Context, Request, Result
from ppi.operations.framework.sources import copy_out


def example_path(name: str) -> Path:
    """Where an example file is, such as interactions.tsv or domains.tsv."""
    if name not in (known := _example_files()):
        raise unknown_name("example file", name, known)
    return known[name]


class ExampleRequest(Request[Result]):
    """Write the simulated example files that the manual uses."""

    local_only = True
    optional_arguments = ("folder",)

    folder: str = option("data", "Where to write them.")
    overwrite: bool = option(False, "Replace files that differ.")

    def run(self, context: Context) -> Result:
        folder = Path(self.folder)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"It cannot be made: {error.strerror}.", self.folder) from error
        contents = {folder / name: path.read_bytes() for name, path in _example_files().items()}
        due = [p for p in contents if not (p.is_file() and p.read_bytes() == contents[p])]
        for path in due:
            check_writable(path, self.overwrite)
        for path in due:
            copy_out([contents[path]], path, self.overwrite)
        return Result(pd.DataFrame({"file": list(map(str, contents))}))


def _example_files() -> dict[str, Path]:
    paths = cast(list[Path], list(files("ppi_example_data").iterdir()))
    return {path.name: path for path in sorted(paths) if path.is_file()}
