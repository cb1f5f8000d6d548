"""Where each public database keeps what we need, its licence, and how it names a release."""

import email.utils
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import httpx

from ppi.core.errors import InputError, NotFoundError, UnavailableError
from ppi.sources.cache import Cache, Download
from ppi.sources.fetching import Fetcher
from ppi.sources.organisms import Organism

_UNIPROT = "https://rest.uniprot.org/uniprotkb/search"
_UNIPROT_HOSTS = ("ftp.uniprot.org", "ftp.ebi.ac.uk")
_UNIPROT_FILES = "pub/databases/uniprot/current_release/knowledgebase"
_STRING = "https://stringdb-downloads.org/download"
_PFAM = "https://ftp.ebi.ac.uk/pub/databases/Pfam/current_release"
_INTERPRO = "https://ftp.ebi.ac.uk/pub/databases/interpro/current_release"
_GO = "https://current.geneontology.org"
_3DID = "https://3did.irbbarcelona.org/download/current/3did_flat.gz"
_INTERACTOME3D = (
    "https://interactome3d.irbbarcelona.org/user_data/{}/download/representative/interactions.dat"
)
_INTERACTOME3D_NAMES = {
    **{name: name for name in ("yeast", "human", "mouse", "rat", "fly", "ecoli")},
    "fission yeast": "spombe",
    "worm": "celegans",
    "arabidopsis": "athaliana",
}
_ELM = "http://elm.eu.org"

_UNIPROT_FIELDS = (
    "accession,id,reviewed,gene_primary,gene_names,gene_oln,gene_orf,protein_name,length,"
    "xref_pfam,xref_interpro,xref_string,cc_interaction,sequence"
)
_REFERENCE_PROTEOME = "keyword:KW-1185"
# A release's name, a pattern that finds it at the file's start, or a function that asks for it.
_Release = str | bytes | Callable[[], str]


class Databases:
    def __init__(self, fetcher: Fetcher, cache: Cache) -> None:
        self.fetcher, self.cache = fetcher, cache

    def uniprot_entries(self, organism: Organism) -> Download:
        """One TSV. It is fetched in pages, as UniProt advises, so that a failure costs one page."""
        kept = "reviewed:true" if organism.reviewed else f"reviewed:true OR {_REFERENCE_PROTEOME}"
        query = f"(organism_id:{organism.taxon}) AND ({kept})"
        parameters = {"query": query, "fields": _UNIPROT_FIELDS, "format": "tsv", "size": "500"}
        url = str(httpx.URL(_UNIPROT, params=parameters))
        fetch = partial(self._pages, url, organism)
        return self.cache.get(self.fetcher.address(url), "UniProt", fetch)

    def uniprot_isoforms(self, organism: Organism) -> list[Download]:
        """The entries of the reference proteome that UniProt counts as isoforms of another."""
        release, proteomes = self._reference_proteomes(organism)
        name = "reference_proteomes/{0}/{1}/{1}_{2}_additional.fasta.gz"
        return [
            self._uniprot(name.format(kingdom.capitalize(), id, organism.taxon), release)
            for id, kingdom, isoforms in proteomes
            if int(isoforms)
        ]

    def uniprot_embeddings(self, organism: Organism) -> Download:
        """A few organisms have a file of their own. The others are in that of all Swiss-Prot."""
        for id, *_ in self._reference_proteomes(organism)[1]:
            with suppress(NotFoundError):
                return self._uniprot(f"embeddings/{id}_{organism.taxon}/per-protein.h5")
        return self._uniprot("embeddings/uniprot_sprot/per-protein.h5")

    def string(self, kind: str, organism: Organism, version: str) -> Download:
        """Releases have moved a yeast between its species and its strain, so both are tried."""
        url = f"{_STRING}/{kind}.v{version}/{{}}.{kind}.v{version}.txt.gz"
        try:
            return self._file(url.format(organism.string_taxon), "STRING", version)
        except NotFoundError:
            for taxon in sorted(organism.taxa - {organism.string_taxon}):
                with suppress(NotFoundError):
                    return self._file(url.format(taxon), "STRING", version)
            raise

    def contacts(self) -> Download:
        return self._file(_3DID, "3did")

    def solved_pairs(self, organism: Organism) -> Download | None:
        """None if Interactome3D does not have the organism."""
        if (name := _INTERACTOME3D_NAMES.get(organism.name)) is None:
            return None
        return self._file(_INTERACTOME3D.format(name), "Interactome3D")

    def elm_motifs(self) -> tuple[Download, Download]:
        """The classes, and the domains that bind them."""
        classes = self._file(f"{_ELM}/elms/elms_index.tsv", "ELM", rb"Download_Date: *([\d-]+)")
        return classes, self._file(f"{_ELM}/interactiondomains.tsv", "ELM", classes.origin.release)

    def pfam(self, name: str) -> Download:
        def release() -> str:
            version = self.fetcher.get(f"{_PFAM}/Pfam.version.gz").content
            return _release(rb"Pfam release\s*: *(\S+)", version)

        return self._file(f"{_PFAM}/{name}", "Pfam", release)

    def interpro_entries(self) -> Download:
        release = rb'<dbinfo(?=[^>]*dbname="INTERPRO")[^>]*version="([^"]+)"'
        return self._file(f"{_INTERPRO}/interpro.xml.gz", "InterPro", release)

    def gene_ontology(self, path: str) -> Download:
        release = rb"(?i)(?:data-version|date.generated): *(?:releases/)?([\d-]+)"
        return self._file(f"{_GO}/{path}", "Gene Ontology", release)

    def _reference_proteomes(self, organism: Organism) -> tuple[str, list[tuple[str, str, str]]]:
        """The release, and each one's id, superkingdom and number of isoforms. They come from the
        table in the README of UniProt's reference proteomes, since their ids change."""
        readme = self._uniprot("reference_proteomes/README", rb"Release (\d+_\d+)")
        text = readme.path.read_text("utf-8", errors="replace")
        if not re.search(r"(?m)^UP\d+\t", text):
            raise InputError("It has no table of reference proteomes.", readme.origin.url)
        row = rf"(?m)^(UP\d+)\t{organism.taxon}\t\S*\t([a-zA-Z]+)\t\d+\t(\d+)\t"
        return readme.origin.release, re.findall(row, text)

    def _uniprot(self, name: str, release: _Release = "") -> Download:
        """From UniProt's own server or, if that cannot be reached, from EBI's copy of it."""
        urls = [f"https://{host}/{_UNIPROT_FILES}/{name}" for host in _UNIPROT_HOSTS]
        first, other = sorted(urls, key=lambda u: not self.cache.kept(self.fetcher.address(u)))
        try:
            return self._file(first, "UniProt", release)
        except UnavailableError:
            with suppress(UnavailableError):
                return self._file(other, "UniProt", release)
            raise

    def _file(self, url: str, database: str, release: _Release = "") -> Download:
        """A file that names no release gets the day on which it last changed."""

        def fetch(path: Path) -> str:
            changed = email.utils.parsedate(self.fetcher.save(url, path).get("last-modified"))
            if isinstance(release, bytes):
                with path.open("rb") as file:
                    return _release(release, file.read(1 << 16))
            if callable(release):
                return release()
            return release or ("{}-{:02}-{:02}".format(*changed) if changed else "unknown")

        return self.cache.get(self.fetcher.address(url), database, fetch)

    def _pages(self, url: str, organism: Organism, path: Path) -> str:
        count, releases, rows = 0, set(), list[bytes]()
        while True:
            page = self.fetcher.get(url)
            lines = page.content.splitlines()
            rows += lines[1 if count else 0 :]
            count += len(lines[1:])
            total = int(page.headers.get("x-total-results", count))
            releases.add(page.headers.get("x-uniprot-release", "unknown"))
            self.fetcher.runtime.step("Downloading UniProt entries", count, total)
            if "next" not in page.links or count >= total or not lines[1:]:
                break
            # Only the cursor is taken from the link, so that paging stays on this host or mirror.
            cursor = httpx.URL(page.links["next"]["url"]).params.get("cursor")
            url = str(httpx.URL(url).copy_set_param("cursor", cursor))
        if not total:
            raise NotFoundError(
                f"UniProt has no reviewed or reference proteins of taxon {organism.taxon}. "
                "For a microbe, try the taxon id of its reference strain."
            )
        if count != total or len(releases) > 1:
            raise UnavailableError(
                f"UniProt sent {count:,} of {total:,} entries, from release "
                f"{' and '.join(sorted(releases))}. Try again."
            )
        path.write_bytes(b"\n".join([*rows, b""]))
        return releases.pop()


def _release(pattern: bytes, start: bytes) -> str:
    """From the first bytes of a file, gzipped or not."""
    if start.startswith(b"\x1f\x8b"):
        try:
            start = zlib.decompressobj(wbits=31).decompress(start, 1 << 16)
        except zlib.error:
            return "unknown"
    found = re.search(pattern, start)
    return found[1].decode(errors="replace") if found else "unknown"
