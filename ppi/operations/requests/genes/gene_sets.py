"""The fields by which a request names its gene sets and its id map, and the saved library."""

import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import pandas as pd

from ppi.core.errors import InputError
from ppi.enrichment.library import Library
from ppi.enrichment.ontology import links
from ppi.formats.enrichment.id_maps import read_id_map
from ppi.formats.enrichment.library import read_library
from ppi.formats.options import AnnotationOptions
from ppi.formats.source import File, Source, as_file, is_file
from ppi.operations.framework import Context, Kind, Request, Result
from ppi.operations.framework.fields import group, source, stored
from ppi.operations.framework.kinds import Parts

_CHOICES = "sets (a GMT file or two columns), an ontology with annotations, or domains"
_ENDINGS = re.compile(r"(?<=.)(\.(gm[tx]|[ct]sv|txt|xlsx?|parquet|gz|zip))+$", re.IGNORECASE)


def _pack(library: Library) -> Parts:
    pairs = {
        name: pd.DataFrame(dict(zip(("row", "column"), matrix.tocoo().coords, strict=True)))
        for name, matrix in (("members", library.members), ("parents", library.parents))
    }
    return {"summary": library.summary}, {"genes": library.genes, "sets": library.sets, **pairs}


def _unpack(metadata: Mapping[str, Any], tables: Mapping[str, pd.DataFrame]) -> Library:
    genes, sets = tables["genes"], tables["sets"]
    members, parents = (
        links(tables[name]["row"].to_numpy(), tables[name]["column"].to_numpy(), (rows, len(sets)))
        for name, rows in (("members", len(genes)), ("parents", len(sets)))
    )
    return Library(genes, sets, members, parents, metadata["summary"])


def _describe(library: Library) -> dict[str, Any]:
    return {"sets": len(library.sets), "genes": len(library.genes)}


GENE_SETS = Kind("gene-set library", _pack, _unpack, _describe, catalogue="datasets")


class GeneSetFiles(Request[Result], kw_only=True):
    sets: tuple[Source, ...] = source(
        "Gene sets: GMT, GMX, or columns set and gene. Several files are tested together.",
        repeated=True,
    )
    ontology: Source | None = source("An ontology in the OBO format.", optional=True)
    annotations: Source | None = source(
        "Annotations to the ontology: GAF, gene2go, pfam2go, or two columns.", optional=True
    )
    domains: Source | None = source(
        "Proteins' domains. Alone they are the sets; with pfam2go they lead to GO.", optional=True
    )
    annotation: AnnotationOptions = group(AnnotationOptions)

    @property
    def set_files(self) -> set[str]:
        """Which of the four were given."""
        return self.inputs().keys() & {"sets", "ontology", "annotations", "domains"}

    def read_library(self) -> Library:
        given = self.set_files
        if "annotations" not in given and (
            self.annotation.organism or self.annotation.exclude_evidence
        ):
            raise InputError(
                "`organism` and `exclude_evidence` choose among annotations, and there are none."
            )
        if given == {"sets"}:
            return _joined(self.sets)
        if given == {"domains"} or given - {"domains"} == {"ontology", "annotations"}:
            sources = {name: getattr(self, name) for name in given}
            return read_library(**sources, options=self.annotation)
        found = f", not {' and '.join(sorted(given))}" if given else ""
        raise InputError(f"Give one source of gene sets: {_CHOICES}{found}.")


class GeneSetChoice(GeneSetFiles, kw_only=True):
    library: str | Library | None = stored(
        GENE_SETS, "A saved gene-set library's name.", optional=True
    )

    def load_library(self, context: Context) -> tuple[Library, dict[str, Any]]:
        """The library, and what a summary should say of it."""
        if self.library is None:
            if not self.set_files:
                raise InputError(f"Give gene sets: a saved library's name, {_CHOICES}.")
            library = self.read_library()
            return library, summarize(library)
        if self.set_files or self.annotation != AnnotationOptions():
            raise InputError(
                "A saved library is used as it is: give no other gene sets or filters."
            )
        library = context.load(GENE_SETS, self.library)
        named = {"name": self.library.name} if isinstance(self.library, File) else {}
        return library, _describe(library) | named


class IdMapping(Request[Result], kw_only=True):
    id_map: Source | None = source(
        "A table whose columns link ids, such as probes to genes and proteins.", optional=True
    )

    def read_map(self) -> pd.DataFrame | None:
        return None if self.id_map is None else read_id_map(self.id_map).table


def _joined(sources: tuple[Source, ...]) -> Library:
    """Of several, each is called after its file."""
    named: dict[str, Library] = {}
    for number, given in enumerate(sources, 1):
        name = _ENDINGS.sub("", PurePath(as_file(given).name).name) if is_file(given) else "sets"
        named[f"{name} {number}" if name in named else name] = read_library(sets=given)
    return Library.joined(named) if sources[1:] else named[name]


def summarize(library: Library) -> dict[str, Any]:
    return _describe(library) | library.summary
