"""From an organism's name to a folder of files that `infer` takes."""

import io
import os
import re
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal

import pandas as pd

from ppi.core.errors import InputError, NotFoundError
from ppi.core.options import option
from ppi.core.runtime import Runtime
from ppi.formats.domain_names import read_domain_names
from ppi.formats.interpro import read_interpro_names
from ppi.formats.proteome import Proteome
from ppi.formats.source import File
from ppi.formats.writing import write_stream
from ppi.operations.context import Context
from ppi.operations.download_folder import Output, write_folder
from ppi.operations.fields import text
from ppi.operations.request import Request
from ppi.operations.result import Result
from ppi.sources.cache import Cache, Download
from ppi.sources.databases import Databases
from ppi.sources.fetching import Fetcher
from ppi.sources.organisms import Organism, find_organism


@dataclass(frozen=True)
class DownloadRequest(Request[Result]):
    """Fetch an organism's interactions, domains, names and sequences from public databases.

    The files go into a folder, ready for `ppi infer`. The table, which is also saved there as
    sources.tsv, gives each file's database, release and licence.
    """

    local_only: ClassVar = True

    organism: str = text("A name such as yeast, human, fly or ecoli, or an NCBI taxon id.")
    folder: str | None = option(None, "Where the files go. By default the organism's name.")
    network: Literal["string", "uniprot"] = option(
        "string", "STRING's physical network on experimental evidence, or UniProt's smaller list."
    )
    min_score: float = option(
        0.4, "The lowest experimental score in STRING.", at_least=0, at_most=1
    )
    string_version: str = option("12.0", "The release of STRING.")
    domain_database: Literal["pfam", "interpro"] = option("pfam", "Whose domains to fetch.")
    interpro_names: bool = option(False, "Also name InterPro's entries, for lookups by them.")
    go: bool = option(False, "Also fetch the Gene Ontology and the organism's annotations.")
    hmms: bool = option(False, "Also fetch Pfam's HMMs, to find domains in new sequences.")
    refresh: bool = option(False, "Fetch again what is in the cache.")
    mirror: str | None = option(None, "Fetch from MIRROR/HOST/PATH. By default $PPI_MIRROR.")
    overwrite: bool = option(False, "Replace files in the folder that differ.")

    def __post_init__(self) -> None:
        if isinstance(self.folder, os.PathLike):
            object.__setattr__(self, "folder", os.fspath(self.folder))
        super().__post_init__()
        if not re.fullmatch(r"\d+\.\d+", self.string_version):
            raise InputError(f"string_version looks like 12.0, not {self.string_version!r}.")

    def run(self, context: Context) -> Result:
        organism = find_organism(str(self.organism))
        folder = Path(self.folder or organism.name.replace(" ", "_"))
        if folder.is_file():
            raise InputError("It is a file, and a folder is needed.", str(folder))
        summary: dict[str, Any] = {"organism": organism.name, "taxon": organism.taxon, "notes": []}
        cache = Cache(context.store.home / "downloads", self.refresh)
        mirror = self.mirror or os.environ.get("PPI_MIRROR")
        with closing(Fetcher(context.runtime, mirror)) as fetcher:
            outputs = self._fetch(organism, Databases(fetcher, cache), context.runtime, summary)
        record = write_folder(outputs, folder, self.overwrite)
        summary["notes"].append(
            f"Wrote {summary['interactions']['taken']:,} interactions and "
            f"{summary['proteins']:,} proteins to {folder}{os.sep}"
        )
        return Result(record, summary | {"folder": str(folder), "options": self.as_dict()})

    def _fetch(
        self, organism: Organism, databases: Databases, runtime: Runtime, summary: dict[str, Any]
    ) -> list[Output]:
        entries = databases.uniprot_entries(organism)
        proteome = Proteome(_file(entries), self.domain_database, runtime)
        summary["proteins"] = len(proteome.proteins)
        outputs = [
            self._interactions(organism, databases, proteome, entries, summary),
            self._domains(organism, databases, proteome, entries, summary),
            _table("proteins.tsv", proteome.proteins, entries),
            Output("sequences.fasta", _fasta(proteome.sequences), [entries.origin]),
            self._domain_names(databases, runtime),
        ]
        if self.go:
            try:
                annotations = databases.go_annotations(proteome.species_code)
            except NotFoundError as error:
                raise NotFoundError(f"GO lists no annotations for it. {error}") from None
            outputs.append(_copy("annotations.gaf.gz", annotations))
            outputs.append(_copy("go-basic.obo", databases.go_ontology()))
        if self.hmms:
            outputs.append(_copy("Pfam-A.hmm.gz", databases.pfam_hmms()))
        return outputs

    def _domain_names(self, databases: Databases, runtime: Runtime) -> Output:
        downloads = [databases.pfam_names()]
        names = read_domain_names(_file(downloads[0]), runtime=runtime).table
        if self.interpro_names or self.domain_database == "interpro":
            downloads.append(databases.interpro_entries())
            names = pd.concat([names, read_interpro_names(_file(downloads[1]), runtime)])
        return _table("domain_names.tsv", names, *downloads)

    def _interactions(
        self,
        organism: Organism,
        databases: Databases,
        proteome: Proteome,
        entries: Download,
        summary: dict[str, Any],
    ) -> Output:
        if self.network == "uniprot":
            (pairs, account), source = proteome.uniprot_interactions(), entries
        else:
            try:
                source = databases.string_links(organism, self.string_version)
            except NotFoundError as error:
                raise NotFoundError(f"{error} Set network to uniprot instead.") from None
            pairs, account = proteome.string_interactions(_file(source), self.min_score)
        if pairs.empty:
            database = source.origin.database
            raise NotFoundError(f"{database} lists no interaction between the organism's proteins.")
        summary["interactions"] = account.as_dict()
        return _table("interactions.tsv", pairs, source)

    def _domains(
        self,
        organism: Organism,
        databases: Databases,
        proteome: Proteome,
        entries: Download,
        summary: dict[str, Any],
    ) -> Output:
        if self.domain_database == "pfam":
            try:
                regions = databases.pfam_regions(organism)
            except NotFoundError:
                summary["notes"].append("Pfam lists no positions for this organism's domains.")
            else:
                domains = proteome.domains_with_positions(_file(regions))
                return _table("domains.tsv", domains, entries, regions)
        return _table("domains.tsv", proteome.domains, entries)


def _file(download: Download) -> File:
    return File(f"{download.origin.database}'s file", download.path)


def _copy(name: str, download: Download) -> Output:
    return Output(name, download.path, [download.origin])


def _table(name: str, frame: pd.DataFrame, *downloads: Download) -> Output:
    stream = io.BytesIO()
    write_stream(frame, stream)
    return Output(name, stream.getvalue(), [download.origin for download in downloads])


def _fasta(sequences: pd.DataFrame) -> bytes:
    records = sequences.itertuples(index=False)
    return "".join(f">{protein}\n{sequence}\n" for protein, sequence in records).encode()
