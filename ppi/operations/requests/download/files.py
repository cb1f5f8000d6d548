"""Making each file of a download from what the databases send."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from ppi.core.account import Account
from ppi.core.errors import InputError, LimitError, NotFoundError, StateError, UnavailableError
from ppi.formats import ENDS, File
from ppi.formats.domain_names import read_domain_names, read_interpro_names
from ppi.formats.embeddings import import_h5py, read_embeddings
from ppi.formats.interactions import read_interactions
from ppi.formats.motifs import read_motifs
from ppi.formats.options import DomainDatabase, ReadOptions
from ppi.formats.proteome import Proteome, read_isoforms, read_string_aliases
from ppi.formats.structures import read_structures
from ppi.formats.writing import write_table
from ppi.operations.requests.download.folder import FILES
from ppi.sources.cache import Download, Origin
from ppi.sources.databases import Databases
from ppi.sources.matches import find_matches
from ppi.sources.organisms import Organism

# The physical network, with a score for each kind of evidence.
_LINKS = "protein.physical.links.detailed"


class DownloadFiles:
    """Starts from the organism's UniProt entries. Each `add_` method adds to `paths`, by
    the name that a file is to have. Those that are made here lie in the folder `scratch`."""

    def __init__(
        self, organism: Organism, database: DomainDatabase, databases: Databases, scratch: Path
    ) -> None:
        self._organism, self._databases, self._scratch = organism, databases, scratch
        self._cache, self._runtime = databases.cache, databases.fetcher.runtime
        self.paths: dict[str, Path] = {}
        # A row for each file and each download that went into it.
        self.record: list[dict[str, Any]] = []
        self.summary: dict[str, Any] = {"organism": organism.name, "taxon": organism.taxon}
        self.summary |= {"missing": {}, "notes": []}
        with self._cache.forgetting_unreadable():
            entries = self._databases.uniprot_entries(organism)
            self._proteome = Proteome(_file(entries), database)
        self._uniprot = [entries.origin]
        if not organism.reviewed:
            self._keep_one_a_gene()
        self.summary["proteins"] = len(self._proteome.proteins)

    def add_uniprot_interactions(self) -> None:
        self._add_interactions(*self._proteome.uniprot_interactions(), self._uniprot[0])

    def add_string_interactions(self, version: str, min_score: float) -> None:
        try:
            download = self._databases.string(_LINKS, self._organism, version)
        except NotFoundError as error:
            advice = "Give `network='uniprot'` or another `string_version`."
            raise NotFoundError(f"{error} {advice}") from None
        options = ReadOptions("string", score_column="experimental", min_score=min_score)
        links = read_interactions(_file(download), options)
        origins, aliases = [download.origin], None
        with self._optional("STRING's aliases", "more of its pairs may be lost"):
            download = self._databases.string("protein.aliases", self._organism, version)
            aliases = read_string_aliases(_file(download))
            origins.append(download.origin)
        self._add_interactions(*self._proteome.string_interactions(links, aliases), *origins)

    def add_proteins(self) -> None:
        """Their domains, names and sequences."""
        sequences = dict(self._proteome.sequences.itertuples(index=False))
        matches = find_matches(sequences, self._databases.fetcher, self._cache)
        if matches.unanswered:
            cost = f"the domains of {matches.unanswered:,} of {len(sequences):,} proteins"
            again = "Run this again with `overwrite` to ask for only those."
            self._miss(
                "InterPro's matches", f"{cost} have no positions", f"{matches.error} {again}"
            )
        domains = self._proteome.domains_with_positions(matches.regions)
        placed = int(domains["start"].count())
        self.summary["domains"] = {"rows": len(domains), "with_positions": placed}
        self._add_table("domains.tsv", domains, self._uniprot[0], *matches.origins)
        self._add_table("proteins.tsv", self._proteome.proteins, *self._uniprot)
        fasta = "".join(f">{protein}\n{sequence}\n" for protein, sequence in sequences.items())
        (path := self._scratch / "sequences.fasta").write_bytes(fasta.encode())
        self._add(path.name, path, self._uniprot[0])

    def add_domain_names(self, of_interpro: bool) -> None:
        tables, origins = [], []
        with self._optional("Pfam's names", "its domains go by their accessions"):
            download = self._databases.pfam("Pfam-A.clans.tsv.gz")
            tables.append(read_domain_names(_file(download)).table)
            origins.append(download.origin)
        if of_interpro:
            with self._optional("InterPro's names", "its entries go by their accessions"):
                download = self._databases.interpro_entries()
                tables.append(read_interpro_names(_file(download), self._runtime))
                origins.append(download.origin)
        if tables:
            self._add_table("domain_names.tsv", pd.concat(tables), *origins)

    def add_structures(self) -> None:
        with self._optional("3did's contacts", "structures.tsv was not written"):
            download = self._databases.contacts()
            contacts = read_structures(_file(download)).table
            self._add_table("structures.tsv", contacts.astype({"interchain": int}), download.origin)
            self.summary["structures"] = len(contacts)

    def add_solved_pairs(self) -> None:
        with self._optional("Interactome3D's pairs", "solved_pairs.tsv was not written"):
            if download := self._databases.solved_pairs(self._organism):
                pairs = read_structures(_file(download)).table
                self._add_table("solved_pairs.tsv", pairs[[*ENDS, "source"]], download.origin)
                self.summary["solved_pairs"] = len(pairs)

    def add_motifs(self) -> None:
        with self._optional("ELM's motifs", "their two files were not written"):
            classes, binders = self._databases.elm_motifs()
            motifs = read_motifs(_file(classes), _file(binders)).table
            for name, download in zip(FILES["motifs"], (classes, binders), strict=True):
                self._add(name, *download)
            self.summary["motifs"] = motifs["motif"].nunique()
            self.summary["notes"].append("ELM's motifs are for non-commercial use only.")

    def add_embeddings(self) -> None:
        with self._optional("UniProt's embeddings", "embeddings.parquet was not written"):
            import_h5py()  # Before a gigabyte is fetched in vain.
            download = self._databases.uniprot_embeddings(self._organism)
            proteins = self._proteome.proteins["protein"].tolist()
            vectors = read_embeddings(_file(download), among=proteins).table
            self._add_table("embeddings.parquet", vectors, download.origin)
            self.summary["embeddings"] = len(vectors)
            self.summary["notes"].append(
                f"UniProt has embeddings for {len(vectors):,} of the {len(proteins):,} proteins."
            )

    def add_go(self) -> None:
        """The annotations are by UniProt accession, and named by the end of the entries' names."""
        gaf = f"annotations/gaf/{self._proteome.species_code}-uniprot.gaf.gz"
        for what, name, path in [
            ("the Gene Ontology", "go-basic.obo", "ontology/go-basic.obo"),
            ("GO's annotations", "annotations.gaf.gz", gaf),
        ]:
            with self._optional(what, f"{name} was not written"):
                self._add(name, *self._databases.gene_ontology(path))

    def add_hmms(self) -> None:
        with self._optional("Pfam's HMMs", "Pfam-A.hmm.gz was not written"):
            self._add("Pfam-A.hmm.gz", *self._databases.pfam("Pfam-A.hmm.gz"))

    def _keep_one_a_gene(self) -> None:
        isoform_of: dict[str, str] = {}
        with self._optional("UniProt's list of isoforms", "genes are told by name and locus"):
            for download in self._databases.uniprot_isoforms(self._organism):
                isoform_of |= read_isoforms(_file(download))
                self._uniprot.append(download.origin)
        self.summary["entries"] = self._proteome.keep_one_a_gene(isoform_of).as_dict()

    def _add_interactions(self, pairs: pd.DataFrame, account: Account, *origins: Origin) -> None:
        if pairs.empty:
            database = origins[0].database
            raise NotFoundError(f"{database} lists no interaction between the organism's proteins.")
        self.summary["interactions"] = account.as_dict()
        self._add_table("interactions.tsv", pairs, *origins)

    def _add_table(self, name: str, frame: pd.DataFrame, *origins: Origin) -> None:
        write_table(frame, self._scratch / name)
        self._add(name, self._scratch / name, *origins)

    def _add(self, name: str, path: Path, *origins: Origin) -> None:
        self.paths[name] = path
        self.record += [{"file": name, **asdict(origin)} for origin in origins]

    @contextmanager
    def _optional(self, what: str, cost: str) -> Iterator[None]:
        """A side file that fails costs only itself."""
        try:
            with self._cache.forgetting_unreadable():
                yield
        except (InputError, LimitError, NotFoundError, StateError, UnavailableError) as error:
            self._miss(what, cost, str(error))

    def _miss(self, what: str, cost: str, cause: str) -> None:
        self.summary["missing"][what] = cause
        self.summary["notes"].append(f"Could not get {what}, so {cost}. {cause}")


def _file(download: Download) -> File:
    return File(f"{download.origin.database}'s file", download.path)
