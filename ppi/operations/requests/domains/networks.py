"""The fields of the requests that take a network, and the way from their files to a Network."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, TypeAlias

from ppi.core.options import describe
from ppi.domains.methods.table import METHODS
from ppi.domains.network.network import Network
from ppi.domains.network.screen import NetworkOptions, ScreenTables
from ppi.formats.network import read_network
from ppi.formats.options import ReadOptions
from ppi.operations.framework import Request, Result, Source
from ppi.operations.framework.fields import group, method_options, source
from ppi.operations.requests.download.folder import folder_inputs

Screens: TypeAlias = tuple[tuple[Source, Source], ...]
DOMAINS_HELP = "Each protein's domains: a table, InterProScan, HMMER or UniProt."


def further_screens() -> Any:
    help = "A further screen, of this organism or of another."
    return source(help, parts=("interactions", "domains"), repeated=True)


class SideTables(Request[Result], kw_only=True):
    """What may go with a network. The methods see these, and the model stores them."""

    proteins: Source | None = source("Proteins' names and aliases.", optional=True)
    sequences: Source | None = source("Proteins' sequences, as FASTA.", optional=True)
    domain_names: Source | None = source("Domains' names and clans.", optional=True)
    structures: tuple[Source, ...] = source(
        "Known contacts: of domain pairs, as in 3did's flat file; or of protein pairs, as from "
        "'ppi structures', Interactome3D or cross-linking.",
        repeated=True,
    )
    motifs: tuple[Source, Source] | None = source(
        "ELM's classes and their binding domains.", optional=True, parts=("classes", "binders")
    )
    embeddings: Source | None = source(
        "One vector for each protein: a table, or UniProt's HDF5.", optional=True
    )
    reading: ReadOptions = group(ReadOptions)


class OnNetwork(SideTables):
    optional_arguments = ("domains",)

    interactions: Source = source(
        "Protein pairs: a table, MITAB, BioGRID, STRING or SIF; or the folder of a download."
    )
    domains: Source | None = source(DOMAINS_HELP, optional=True)
    options: Mapping[str, Any] = method_options(METHODS, chosen_by="method")
    network: NetworkOptions = group(NetworkOptions)

    def __post_init__(self) -> None:
        """A download's folder, given alone, stands for its files that are not given otherwise."""
        if self.domains is None:
            for name, files in folder_inputs(self.interactions).items():
                given = getattr(self, name)
                if name == "interactions" or given is None or (type(given) is tuple and not given):
                    object.__setattr__(self, name, files)
        super().__post_init__()


def network_of(request: Any, earlier: Network | None = None) -> Network:
    """The network that a request gives or adds to."""
    if earlier:
        held, options = earlier.screen_tables(), NetworkOptions()
        sources = [(screen, None) for screen in request.screen]
    else:
        held, options, sources = [], request.network, [(request.interactions, request.domains)]
    side = {info.name: getattr(request, info.name) for info in describe(SideTables, "source")}
    tables = read_network([*sources, *request.with_], request.reading, earlier, **side)
    names = _screen_names([screen.name for screen in (*held, *tables.screens)])[len(held) :]
    screens = [
        ScreenTables(screen.interactions, screen.domains, name, options)
        for screen, name in zip(tables.screens, names, strict=True)
    ]
    return Network.from_screens([*held, *screens], tables.side_tables)


def _screen_names(files: list[str]) -> list[str]:
    """Each file's name without folder or endings, numbered where several share it."""
    # A table that was sent to a server is called after its field, as in with.1.interactions.
    names = (re.sub(r"^with\.\d+\.", "", PurePath(file).name) for file in files)
    stems = [name.lstrip(".").partition(".")[0] for name in names]
    counts = Counter(stems)
    return [f"{stem} {k}" if counts[stem] > 1 else stem for k, stem in enumerate(stems, 1)]
