"""The formats of domains whose columns are fixed and have no names."""

from collections.abc import Iterator

from ppi.formats.dialects.dialect import CELL, NUMBER, Headless
from ppi.formats.options import ReadOptions
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import matches
from ppi.formats.tables.header import usual_width
from ppi.formats.tables.table import Table


class _InterProScan(Headless):
    def read(self, table: Table, options: ReadOptions) -> Iterator[Batch]:
        interpro = options.domain_database == "interpro"
        for batch in self.batches(table, protein=0, domain=11 if interpro else 4, start=6, end=7):
            yield batch.with_ids("domain", reason="in no InterPro entry") if interpro else batch


class _Pfam(Headless):
    """pfam_scan, and the proteome tables, which have the clan in place of the significance."""

    def read(self, table: Table, options: ReadOptions) -> Iterator[Batch]:
        scanned = {"significance": 13} if usual_width(table.sample) > 14 else {}
        for batch in self.batches(table, protein=0, domain=5, start=1, end=2, **scanned):
            # Where the accession is blank, the name has moved into its place.
            batch = batch.keep(matches(batch.text("domain"), r"^[A-Z]+\d{5}"), "no accession")
            yield batch.drop(matches(batch.text("significance"), "^0$"), "under Pfam's cut-off")


class _Protein2Ipr(Headless):
    def read(self, table: Table, options: ReadOptions) -> Iterator[Batch]:
        domain = 1 if options.domain_database == "interpro" else 3
        return self.batches(table, 6, protein=0, domain=domain, start=4, end=5)


interproscan = _InterProScan(
    "InterProScan", rf"{CELL}[^\t]{{9,}}\t{NUMBER}[A-Za-z]{CELL}{{3}}{NUMBER}{{2}}."
)
pfam = _Pfam("Pfam", rf"{CELL}{NUMBER}{{4}}P[FB]\d{{5}}{CELL}{{7}}")
protein2ipr = _Protein2Ipr("protein2ipr", rf"{CELL}IPR\d{{6}}\t{CELL}{{2}}{NUMBER}{{2}}$")
