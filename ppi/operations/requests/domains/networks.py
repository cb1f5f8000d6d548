"""What the requests that take a network share: their help, and the way from files to a Network."""

import os
import re
from collections import Counter
from pathlib import Path, PurePath
from typing import Any, TypeAlias

from ppi.core.errors import InputError
from ppi.domains.network.network import Network
from ppi.domains.network.screen import NetworkOptions, ScreenTables
from ppi.formats.network import read_network
from ppi.formats.side_tables import SIDE_TABLES
from ppi.formats.source import Source
from ppi.operations.requests.download.folder import folder_inputs

Screens: TypeAlias = tuple[tuple[Source, Source], ...]

PARTS = ("interactions", "domains")
INTERACTIONS_HELP = (
    "Protein pairs: a table, MITAB, BioGRID, STRING or SIF; or the folder of a download."
)
DOMAINS_HELP = "Each protein's domains: a table, InterProScan, HMMER or UniProt."
WITH_HELP = "A further screen, of this organism or of another."


def take_folder(request: Any) -> None:
    """A download's folder, given alone, stands for its files that are not given otherwise."""
    if request.domains is not None:
        return
    folder = request.interactions
    if not (isinstance(folder, str | os.PathLike) and Path(folder).is_dir()):
        raise InputError(
            f"The request needs `domains`, or else the folder of a download. {DOMAINS_HELP}"
        )
    for name, files in folder_inputs(Path(folder)).items():
        if name == "interactions" or _is_absent(getattr(request, name)):
            # As text, like a command's arguments, which are kept from being written over.
            given = tuple(map(str, files)) if isinstance(files, tuple) else str(files)
            object.__setattr__(request, name, given)


def _is_absent(value: Any) -> bool:
    return value is None or (isinstance(value, tuple) and not value)


def network_of(request: Any, earlier: Network | None = None) -> tuple[Network, dict[str, Any]]:
    """The network that a request gives or adds to, and the summary of what was read."""
    if earlier:
        held, options = earlier.screen_tables(), NetworkOptions()
        sources = [(screen, None) for screen in request.screen]
    else:
        held, options, sources = [], request.network, [(request.interactions, request.domains)]
    sources += request.with_
    tables = read_network(sources, request.reading, earlier, **request.given(SIDE_TABLES))
    names = screen_names([screen.name for screen in (*held, *tables.screens)])[len(held) :]
    screens = [
        ScreenTables(screen.interactions, screen.domains, name, options)
        for screen, name in zip(tables.screens, names, strict=True)
    ]
    return Network.from_screens([*held, *screens], tables.side_tables), tables.summary()


def screen_names(files: list[str]) -> list[str]:
    """Each file's name without folder or endings, numbered where several share it."""
    # A table that was sent to a server is called after its field, as in with.1.interactions.
    names = (re.sub(r"^with\.\d+\.", "", PurePath(file).name) for file in files)
    stems = [name.lstrip(".").partition(".")[0] for name in names]
    counts = Counter(stems)
    return [f"{stem} {k}" if counts[stem] > 1 else stem for k, stem in enumerate(stems, 1)]
