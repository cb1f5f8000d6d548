"""From an organism's name to a folder of files that `infer` takes."""

import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import pandas as pd

from ppi.core.errors import InputError
from ppi.operations.framework import Context, Request, Result
from ppi.operations.framework.fields import option, text
from ppi.operations.requests.download.files import DownloadFiles
from ppi.operations.requests.download.folder import unrenewed_inputs, write_folder
from ppi.sources.cache import Cache
from ppi.sources.databases import Databases
from ppi.sources.fetching import Fetcher, without_password
from ppi.sources.organisms import find_organism


class DownloadRequest(Request[Result]):
    """Fetch an organism's interactions, domains, sequences and contacts from public databases.

    The files go into a folder, ready for `ppi infer FOLDER`. The table, which is also saved there
    as sources.tsv, gives each file's database, release and licence. Expect some minutes: InterPro
    is asked about 100 proteins at a time. A run that is stopped goes on where it was.
    """

    local_only = True

    organism: str = text("A name such as yeast, human, fly or ecoli, or an NCBI taxon id.")
    folder: str | None = option(None, "Where the files go. By default the organism's name.")
    network: Literal["string", "uniprot"] = option(
        "string", "STRING's physical network on experimental evidence, or UniProt's smaller list."
    )
    min_score: float = option(
        0.4, "The lowest experimental score in STRING.", at_least=0, at_most=1
    )
    string_version: str = option("12.5", "The release of STRING.")
    domain_database: Literal["pfam", "interpro"] = option("pfam", "Whose domains to fetch.")
    interpro_names: bool = option(False, "Also name InterPro's entries, for lookups by them.")
    go: bool = option(False, "Also fetch the Gene Ontology and the organism's annotations.")
    hmms: bool = option(False, "Also fetch Pfam's HMMs, to find domains in new sequences.")
    refresh: bool = option(False, "Fetch again what is in the cache.")
    mirror: str | None = option(None, "Fetch from MIRROR/HOST/PATH. By default $PPI_MIRROR.")
    overwrite: bool = option(False, "Replace files in the folder that differ.")
    structures: bool = option(
        True, "Fetch 3did's domain contacts and Interactome3D's solved pairs."
    )
    motifs: bool = option(False, "Also fetch ELM's motifs, which are for non-commercial use only.")
    embeddings: bool = option(False, "Also fetch UniProt's embeddings, often a very large file.")

    def __post_init__(self) -> None:
        if isinstance(self.folder, os.PathLike):
            object.__setattr__(self, "folder", os.fspath(self.folder))
        super().__post_init__()
        if not re.fullmatch(r"\d+\.\d+", self.string_version):
            raise InputError(f"`string_version` looks like 12.5, not {self.string_version!r}.")
        if self.motifs and self.domain_database != "pfam":
            raise InputError(
                "ELM names Pfam's domains, so `motifs` needs `domain_database='pfam'`."
            )

    def run(self, context: Context) -> Result:
        organism = find_organism(str(self.organism))
        folder = Path(self.folder or organism.name.replace(" ", "_"))
        if folder.is_file():
            raise InputError("It is a file, and a folder is needed.", str(folder))
        cache = Cache(context.store.home / "downloads", self.refresh)
        fetcher = Fetcher(context.runtime, self.mirror or os.environ.get("PPI_MIRROR"))
        with fetcher.client, cache.locked(context.runtime), TemporaryDirectory() as scratch:
            databases = Databases(fetcher, cache)
            files = DownloadFiles(organism, self.domain_database, databases, Path(scratch))
            self._fetch(files)
            record = pd.DataFrame(files.record).astype("str")
            record = write_folder(files.paths, record, folder, self.overwrite)
        summary = files.summary
        summary["notes"].append(
            f"Wrote {summary['interactions']['taken']:,} interactions and "
            f"{summary['proteins']:,} proteins to {folder}{os.sep}"
        )
        if earlier := unrenewed_inputs(files.paths, folder):
            summary["notes"].append(
                f"{folder} also holds {', '.join(earlier)} from before, which ppi infer will use "
                "with the rest. Remove what you no longer want."
            )
        options = self.as_dict() | {"mirror": self.mirror and without_password(self.mirror)}
        return Result(record, summary | {"folder": str(folder), "options": options})

    def _fetch(self, files: DownloadFiles) -> None:
        """The network comes first, since nothing else is of use without it."""
        if self.network == "uniprot":
            files.add_uniprot_interactions()
        else:
            files.add_string_interactions(self.string_version, self.min_score)
        files.add_proteins()
        is_pfam = self.domain_database == "pfam"
        files.add_domain_names(self.interpro_names or not is_pfam)
        if self.structures and is_pfam:
            files.add_structures()
        if self.structures:
            files.add_solved_pairs()
        if self.motifs:
            files.add_motifs()
        if self.embeddings:
            files.add_embeddings()
        if self.go:
            files.add_go()
        if self.hmms:
            files.add_hmms()
