"""Making each file of a download from what the databases send."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from ppi.core.account import Account
from ppi.core.errors import InputError, LimitError, NotFoundError, StateError, UnavailableError
from ppi.formats.domain_names import read_domain_names, read_interpro_names
from ppi.formats.embeddings import read_embeddings
from ppi.formats.hdf5 import import_h5py
from ppi.formats.motifs import read_motifs
from ppi.formats.options import DomainDatabase
from ppi.formats.proteome import Proteome, read_isoforms, read_string_aliases
from ppi.formats.source import File
from ppi.formats.structures import read_structures
from ppi.formats.writing import output_format, write_stream
from ppi.operations.requests.download.folder import FILES, MOTIF_FILES, Output
from ppi.sources.cache import Cache, Download, Origin
from ppi.sources.databases import Databases
from ppi.sources.fetching import Fetcher
from ppi.sources.matches import find_matches
from ppi.sources.organisms import Organism

# The physical network, with a score for each kind of evidence.
_LINKS = "protein.physical.links.detailed"


class DownloadFiles:
    """Starts from the organism's UniProt entries. Each `add_` method adds to `outputs`."""

    def __init__(
        self, organism: Organism, database: DomainDatabase, fetcher: Fetcher, cache: Cache
    ) -> None:
        self._organism, self._cache, self._runtime = organism, cache, fetcher.runtime
        self._fetcher, self._databases = fetcher, Databases(fetcher, cache)
        self.outputs: list[Output] = []
        self.summary: dict[str, Any] = {"organism": organism.name, "taxon": organism.taxon}
        self.summary |= {"missing": {}, "notes": []}
        with cache.forgetting_unreadable():
            entries = self._databases.uniprot_entries(organism)
            self._proteome = Proteome(_file(entries), database, self._runtime)
        self._uniprot = [entries.origin]
        if not organism.reviewed:
            self._keep_one_a_gene()
        self.summary["proteins"] = len(self._proteome.proteins)

    def add_uniprot_interactions(self) -> None:
        self._add_interactions(*self._proteome.uniprot_interactions(), self._uniprot[:1])

    def add_string_interactions(self, version: str, min_score: float) -> None:
        try:
            download = self._databases.string(_LINKS, self._organism, version)
        except NotFoundError as error:
            advice = "Give `network='uniprot'` or another `string_version`."
            raise NotFoundError(f"{error} {advice}") from None
        links = self._proteome.string_links(_file(download), min_score)
        origins, aliases = [download.origin], None
        with self._optional("STRING's aliases", "more of its pairs may be lost"):
            download = self._databases.string("protein.aliases", self._organism, version)
            aliases = read_string_aliases(_file(download), self._runtime)
            origins.append(download.origin)
        self._add_interactions(*self._proteome.string_interactions(links, aliases), origins)

    def add_proteins(self) -> None:
        """Their domains, names and sequences."""
        sequences = dict(self._proteome.sequences.itertuples(index=False))
        matches = find_matches(sequences, self._fetcher, self._cache)
        if matches.unanswered:
            cost = f"the domains of {matches.unanswered:,} of {len(sequences):,} proteins"
            again = "Run this again with `overwrite` to ask for only those."
            self._miss(
                "InterPro's matches", f"{cost} have no positions", f"{matches.error} {again}"
            )
        domains = self._proteome.domains_with_positions(matches.regions)
        placed = int(domains["start"].count())
        self.summary["domains"] = {"rows": len(domains), "with_positions": placed}
        self._add_table("domains", domains, self._uniprot[:1] + matches.origins)
        self._add_table("proteins", self._proteome.proteins, self._uniprot)
        fasta = "".join(f">{protein}\n{sequence}\n" for protein, sequence in sequences.items())
        self.outputs.append(Output(FILES["sequences"], fasta.encode(), self._uniprot[:1]))

    def add_domain_names(self, of_interpro: bool) -> None:
        tables, origins = [], []
        with self._optional("Pfam's names", "its domains go by their accessions"):
            download = self._databases.pfam("Pfam-A.clans.tsv.gz")
            tables.append(read_domain_names(_file(download), runtime=self._runtime).table)
            origins.append(download.origin)
        if of_interpro:
            with self._optional("InterPro's names", "its entries go by their accessions"):
                download = self._databases.interpro_entries()
                tables.append(read_interpro_names(_file(download), self._runtime))
                origins.append(download.origin)
        if tables:
            self._add_table("domain_names", pd.concat(tables), origins)

    def add_structures(self) -> None:
        with self._optional("3did's contacts", f"{FILES['structures']} was not written"):
            download = self._databases.contacts()
            contacts = read_structures(_file(download), self._runtime).table
            self._add_table("structures", contacts.astype({"interchain": int}), [download.origin])
            self.summary["structures"] = len(contacts)

    def add_solved_pairs(self) -> None:
        with self._optional("Interactome3D's pairs", f"{FILES['solved_pairs']} was not written"):
            if download := self._databases.solved_pairs(self._organism):
                pairs = read_structures(_file(download), self._runtime).table
                pairs = pairs[["protein_a", "protein_b", "source"]]
                self._add_table("solved_pairs", pairs, [download.origin])
                self.summary["solved_pairs"] = len(pairs)

    def add_motifs(self) -> None:
        with self._optional("ELM's motifs", "their two files were not written"):
            classes, binders = self._databases.elm_motifs()
            motifs = read_motifs(_file(classes), _file(binders), self._runtime).table
            self.outputs += map(_copy, MOTIF_FILES, (classes, binders))
            self.summary["motifs"] = motifs["motif"].nunique()
            self.summary["notes"].append("ELM's motifs are for non-commercial use only.")

    def add_embeddings(self) -> None:
        with self._optional("UniProt's embeddings", f"{FILES['embeddings']} was not written"):
            import_h5py()  # Before a gigabyte is fetched in vain.
            download = self._databases.uniprot_embeddings(self._organism)
            proteins = self._proteome.proteins["protein"].tolist()
            vectors = read_embeddings(_file(download), self._runtime, among=proteins).table
            self._add_table("embeddings", vectors, [download.origin])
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
                self.outputs.append(_copy(name, self._databases.gene_ontology(path)))

    def add_hmms(self) -> None:
        with self._optional("Pfam's HMMs", "Pfam-A.hmm.gz was not written"):
            self.outputs.append(_copy("Pfam-A.hmm.gz", self._databases.pfam("Pfam-A.hmm.gz")))

    def _keep_one_a_gene(self) -> None:
        isoform_of: dict[str, str] = {}
        with self._optional("UniProt's list of isoforms", "genes are told by name and locus"):
            for download in self._databases.uniprot_isoforms(self._organism):
                isoform_of |= read_isoforms(_file(download), self._runtime)
                self._uniprot.append(download.origin)
        self.summary["entries"] = self._proteome.keep_one_a_gene(isoform_of).as_dict()

    def _add_interactions(
        self, pairs: pd.DataFrame, account: Account, origins: list[Origin]
    ) -> None:
        if pairs.empty:
            database = origins[0].database
            raise NotFoundError(f"{database} lists no interaction between the organism's proteins.")
        self.summary["interactions"] = account.as_dict()
        self._add_table("interactions", pairs, origins)

    def _add_table(self, field: str, frame: pd.DataFrame, origins: list[Origin]) -> None:
        stream = io.BytesIO()
        write_stream(frame, stream, output_format(FILES[field]))
        self.outputs.append(Output(FILES[field], stream.getvalue(), origins))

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


def _copy(name: str, download: Download) -> Output:
    return Output(name, download.path, [download.origin])
