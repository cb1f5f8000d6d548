"""The tables that may go with a network. From a row, `infer` and `evaluate` get their option, and
the table is read, shown to the methods and stored with the model."""

import pkgutil
from dataclasses import dataclass
from typing import Any

from ppi.formats.result import Read


@dataclass(frozen=True)
class SideTable:
    """Its reader is the function read_NAME of the module ppi.formats.NAME."""

    name: str
    help: str
    # The files that it is read from, if they are several.
    parts: tuple[str, ...] = ()
    # Whether its column `protein` is to be put in the network's ids.
    by_protein: bool = False
    repeated: bool = False
    # An update adds its rows to the earlier ones, of which those of the same key go. Without a key
    # it replaces them all.
    key: str = ""

    def read(self, given: Any) -> Read:
        reader = pkgutil.resolve_name(f"ppi.formats.{self.name}:read_{self.name}")
        return reader(*(given if self.parts else [given]))


SIDE_TABLES = (
    SideTable("proteins", "Proteins' names and aliases.", key="protein"),
    SideTable("sequences", "Proteins' sequences, as FASTA.", by_protein=True, key="protein"),
    SideTable("domain_names", "Domains' names and clans.", key="domain"),
    SideTable(
        "structures",
        "Known contacts: of domain pairs, as in 3did's flat file; or of protein pairs, as from "
        "'ppi structures', Interactome3D or cross-linking.",
        repeated=True,
    ),
    SideTable("motifs", "ELM's classes and their binding domains.", ("classes", "binders")),
    SideTable(
        "embeddings", "One vector for each protein: a table, or UniProt's HDF5.", by_protein=True
    ),
)
