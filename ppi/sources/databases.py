"""Where each public database keeps what we need, its licence, and how it names a release."""

import email.utils
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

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
# A release's name, or how to tell it from the file.
_Release = Callable[[Path], str] | str


class _ReferenceProteome(NamedTuple):
    id: str
    superkingdom: str
    has_isoforms: bool
    release: str


class Databases:
    def __init__(self, fetcher: Fetcher, cache: Cache) -> None:
        self._fetcher, self._cache = fetcher, cache

    def uniprot_entries(self, organism: Organism) -> Download:
        """One TSV. It is fetched in pages, as UniProt advises, so that a failure costs one page."""
        kept = "reviewed:true" if organism.reviewed else f"reviewed:true OR {_REFERENCE_PROTEOME}"
        query = f"(organism_id:{organism.taxon}) AND ({kept})"
        parameters = {"query": query, "fields": _UNIPROT_FIELDS, "format": "tsv", "size": "500"}
        url = str(httpx.URL(_UNIPROT, params=parameters))

        def fetch(path: Path) -> str:
            with path.open("wb") as file:
                return self._pages(url, organism, file)

        return self._cache.get(self._fetcher.address(url), "UniProt", fetch)

    def uniprot_isoforms(self, organism: Organism) -> list[Download]:
        """The entries of the reference proteome that UniProt counts as isoforms of another."""
        return [
            self._uniprot(
                f"reference_proteomes/{proteome.superkingdom}/{proteome.id}/"
                f"{proteome.id}_{organism.taxon}_additional.fasta.gz",
                proteome.release,
            )
            for proteome in self._reference_proteomes(organism)
            if proteome.has_isoforms
        ]

    def uniprot_embeddings(self, organism: Organism) -> Download:
        """A few organisms have a file of their own. The others are in that of all Swiss-Prot."""
        for proteome in self._reference_proteomes(organism):
            with suppress(NotFoundError):
                return self._uniprot(f"embeddings/{proteome.id}_{organism.taxon}/per-protein.h5")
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
        release = _release_in_file(rb"Download_Date: *([\d-]+)")
        classes = self._file(f"{_ELM}/elms/elms_index.tsv", "ELM", release)
        url = f"{_ELM}/interactiondomains.tsv"
        return classes, self._file(url, "ELM", classes.origin.release)

    def pfam(self, name: str) -> Download:
        def release(path: Path) -> str:
            version = self._fetcher.get(f"{_PFAM}/Pfam.version.gz").content
            return _release(rb"Pfam release\s*: *(\S+)", version)

        return self._file(f"{_PFAM}/{name}", "Pfam", release)

    def interpro_entries(self) -> Download:
        release = _release_in_file(rb'<dbinfo(?=[^>]*dbname="INTERPRO")[^>]*version="([^"]+)"')
        return self._file(f"{_INTERPRO}/interpro.xml.gz", "InterPro", release)

    def gene_ontology(self, path: str) -> Download:
        release = rb"(?i)(?:data-version|date.generated): *(?:releases/)?([\d-]+)"
        return self._file(f"{_GO}/{path}", "Gene Ontology", _release_in_file(release))

    def _reference_proteomes(self, organism: Organism) -> list[_ReferenceProteome]:
        """From the table in the README of UniProt's reference proteomes, since their ids change."""
        readme = self._uniprot(
            "reference_proteomes/README", _release_in_file(rb"Release (\d+_\d+)")
        )
        text = readme.path.read_text("utf-8", errors="replace")
        rows = re.findall(r"(?m)^(UP\d+)\t(\d+)\t\S*\t([a-zA-Z]+)\t\d+\t(\d+)\t", text)
        if not rows:
            raise InputError("It has no table of reference proteomes.", readme.origin.url)
        return [
            _ReferenceProteome(id, kingdom.capitalize(), int(isoforms) > 0, readme.origin.release)
            for id, taxon, kingdom, isoforms in rows
            if int(taxon) == organism.taxon
        ]

    def _uniprot(self, name: str, release: _Release = "") -> Download:
        """From UniProt's own server or, if that cannot be reached, from EBI's copy of it."""
        urls = [f"https://{host}/{_UNIPROT_FILES}/{name}" for host in _UNIPROT_HOSTS]
        first, other = sorted(urls, key=lambda u: not self._cache.kept(self._fetcher.address(u)))
        try:
            return self._file(first, "UniProt", release)
        except UnavailableError:
            with suppress(UnavailableError):
                return self._file(other, "UniProt", release)
            raise

    def _file(self, url: str, database: str, release: _Release = "") -> Download:
        """A file that names no release gets the day on which it last changed."""

        def fetch(path: Path) -> str:
            changed = email.utils.parsedate(self._fetcher.save(url, path).get("last-modified"))
            if callable(release):
                return release(path)
            return release or ("{}-{:02}-{:02}".format(*changed) if changed else "unknown")

        return self._cache.get(self._fetcher.address(url), database, fetch)

    def _pages(self, url: str, organism: Organism, file: BinaryIO) -> str:
        count, releases = 0, set()
        while True:
            page = self._fetcher.get(url)
            lines = page.content.splitlines()
            file.writelines(line + b"\n" for line in lines[1 if count else 0 :])
            count += len(lines[1:])
            total = int(page.headers.get("x-total-results", count))
            releases.add(page.headers.get("x-uniprot-release", "unknown"))
            self._fetcher.runtime.step("Downloading UniProt entries", count, total)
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
        return releases.pop()


def _release_in_file(pattern: bytes) -> Callable[[Path], str]:
    def release(path: Path) -> str:
        with path.open("rb") as file:
            return _release(pattern, file.read(1 << 16))

    return release


def _release(pattern: bytes, start: bytes) -> str:
    """From the first bytes of a file, gzipped or not."""
    if start.startswith(b"\x1f\x8b"):
        try:
            start = zlib.decompressobj(wbits=31).decompress(start, 1 << 16)
        except zlib.error:
            return "unknown"
    found = re.search(pattern, start)
    return found[1].decode(errors="replace") if found else "unknown"
