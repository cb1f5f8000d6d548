"""Where each public database keeps what we need, its licence, and how it names a release."""

import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import httpx

from ppi.core.errors import NotFoundError, UnavailableError
from ppi.sources.cache import Cache, Download
from ppi.sources.fetching import Fetcher
from ppi.sources.organisms import Organism

_UNIPROT = "https://rest.uniprot.org/uniprotkb/search"
_STRING = "https://stringdb-downloads.org/download"
_PFAM = "https://ftp.ebi.ac.uk/pub/databases/Pfam/current_release"
_INTERPRO = "https://ftp.ebi.ac.uk/pub/databases/interpro/current_release"
_GO = "https://current.geneontology.org"
_CC_BY, _CC0 = "CC BY 4.0", "CC0 1.0"

_UNIPROT_FIELDS = (
    "accession,id,reviewed,gene_primary,gene_names,gene_oln,gene_orf,protein_name,length,"
    "xref_pfam,xref_interpro,xref_string,cc_interaction,sequence"
)
_REFERENCE_PROTEOME = "keyword:KW-1185"


class Databases:
    def __init__(self, fetcher: Fetcher, cache: Cache) -> None:
        self._fetcher, self._cache = fetcher, cache

    def uniprot_entries(self, organism: Organism) -> Download:
        """One TSV. It is fetched in pages, as UniProt advises, so that a failure costs one page."""
        kept = "reviewed:true" if organism.reviewed else f"reviewed:true OR {_REFERENCE_PROTEOME}"
        query = f"(organism_id:{organism.taxon}) AND ({kept})"
        parameters = {"query": query, "fields": _UNIPROT_FIELDS, "format": "tsv", "size": "500"}
        url = str(httpx.URL(_UNIPROT, params=parameters))
        return self._cached(url, "UniProt", _CC_BY, lambda file: self._pages(url, organism, file))

    def string_links(self, organism: Organism, version: str) -> Download:
        """The physical network, with a score for each kind of evidence."""
        name = f"protein.physical.links.detailed.v{version}"
        url = f"{_STRING}/{name}/{organism.string_taxon}.{name}.txt.gz"
        return self._file(url, "STRING", _CC_BY, lambda path: version)

    def pfam_names(self) -> Download:
        return self._pfam("Pfam-A.clans.tsv.gz")

    def pfam_regions(self, organism: Organism) -> Download:
        return self._pfam(f"proteomes/{organism.taxon}.tsv.gz")

    def pfam_hmms(self) -> Download:
        return self._pfam("Pfam-A.hmm.gz")

    def interpro_entries(self) -> Download:
        release = _release_in_file(rb'<dbinfo(?=[^>]*dbname="INTERPRO")[^>]*version="([^"]+)"')
        return self._file(f"{_INTERPRO}/interpro.xml.gz", "InterPro", _CC0, release)

    def go_ontology(self) -> Download:
        return self._go("ontology/go-basic.obo", rb"data-version: (?:releases/)?(\S+)")

    def go_annotations(self, species_code: str) -> Download:
        """By UniProt accession. The code is what ends the organism's entry names, such as YEAST."""
        path = f"annotations/gaf/{species_code}-uniprot.gaf.gz"
        return self._go(path, rb"(?i)date.generated: *([\d-]+)")

    def _pfam(self, name: str) -> Download:
        def release(path: Path) -> str:
            version = self._fetcher.get(f"{_PFAM}/Pfam.version.gz").content
            return _release(rb"Pfam release\s*: *(\S+)", version)

        return self._file(f"{_PFAM}/{name}", "Pfam", _CC0, release)

    def _go(self, name: str, pattern: bytes) -> Download:
        return self._file(f"{_GO}/{name}", "Gene Ontology", _CC_BY, _release_in_file(pattern))

    def _file(
        self, url: str, database: str, licence: str, release: Callable[[Path], str]
    ) -> Download:
        def fetch(file: BinaryIO) -> str:
            self._fetcher.save(url, file)
            return release(Path(file.name))

        return self._cached(url, database, licence, fetch)

    def _cached(
        self, url: str, database: str, licence: str, fetch: Callable[[BinaryIO], str]
    ) -> Download:
        return self._cache.get(self._fetcher.address(url), database, licence, fetch)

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
