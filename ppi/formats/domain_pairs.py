"""Reading a reference list: the domain pairs that are seen to touch between two chains."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.formats.domains import without_version
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables import Batch, Dialect, Row, Table, find_id_columns, open_table
from ppi.formats.tables.cells import as_mask, matches
from ppi.formats.tables.header import named_id_columns

ENDS = ("domain_a", "domain_b")
_DOMAIN = "(domain|dom|pfam|interpro)(id|ac|acc|accession)?"
_COLUMNS = {
    "domain_a": [f"{_DOMAIN}[a1]", "source|from"],
    "domain_b": [f"{_DOMAIN}[b2]", "target|to"],
    "interchain": ["(is)?inter(chain|molecular)?"],
    "intrachain": ["(is)?intra(chain|molecular)?|samechain"],
    "kind": ["(contact|interaction|interface|chain)?(type|kind|class|category)"],
    **{f"chain_{side}": [f"chain(id)?[{side}{n}]"] for n, side in enumerate("ab", 1)},
    **{name: [name] for name in ("label", "ipfam", "3did")},
}
_DOMINE = Dialect("DOMINE", r"PF\d{5}\|PF\d{5}\|[01]\|[01]\|")
# DIGGER writes a gene and its domain, as in 7157/PF00870.
_BEHIND_GENE = r"^[^/]+/(?P<found>(?:PF|IPR)[\d.]+)$"


def read_domain_pairs(source: Source, *, runtime: Runtime | None = None) -> Read:
    """domain_a and domain_b, from a plain table, DOMINE's INTERACTION.txt or 3did's flat file."""
    with open_table(source, runtime, "reference", has_contacts) as table:
        format, rows = contacts(table)
        rows = rows.keep(rows.columns["interchain"], "not seen between two chains")
        return table.result(rows.select(*ENDS), format)


def has_contacts(table: Table) -> bool:
    return named_id_columns(table, _COLUMNS) is not None


def contacts(table: Table) -> tuple[str, Batch]:
    """The format, and the pairs seen in a structure: domain_a, domain_b and interchain."""
    if any(row.cells[0].startswith("#=ID") for row in table.head):
        columns = {"domain_a": 0, "domain_b": 1, "interchain": 2}
        format, batches = "3did", iter([table.batch_of(_3did_pairs(table), columns)])
    elif _DOMINE.recognises(table):
        table.delimiter = "|"
        columns = {"domain_a": 0, "domain_b": 1, "ipfam": 2, "3did": 3}
        format, batches = "domine", table.batches(columns)
    else:
        format, batches = "table", find_id_columns(table, _COLUMNS).batches(table)
    return format, table.gather(map(_seen, batches))


def _seen(batch: Batch) -> Batch:
    batch = batch.with_ids(*ENDS)
    if "interchain" not in batch and "ipfam" in batch and "3did" in batch:
        seen = batch.yes_or_no("ipfam") | batch.yes_or_no("3did")
        batch = batch.keep(seen, "predicted, and seen in no structure")
    if "label" in batch:
        batch = batch.keep(batch.yes_or_no("label"), "labelled 0")
    ends = {key: without_version(batch.unwrapped(key, _BEHIND_GENE).text(key)) for key in ENDS}
    return batch.select().with_columns(**ends, interchain=_is_interchain(batch))


def _is_interchain(batch: Batch) -> np.ndarray:
    """True unless a column says that the two domains were seen within one chain only."""
    if "interchain" in batch:
        return batch.yes_or_no("interchain")
    within = batch.yes_or_no("intrachain") if "intrachain" in batch else np.zeros(len(batch), bool)
    kinds, chains = batch.text("kind"), batch.text("chain_a")
    within |= as_mask(pc.equal(chains, batch.text("chain_b"))) & matches(chains, r"\w")
    within |= matches(kinds, "(?i)intra|same|within")
    # In an assembly two copies share a chain's letter, so a stated kind has the last word.
    return ~within | matches(kinds, r"(?i)inter(?:.?chain|.?molecular|\b)")


def _3did_pairs(table: Table) -> Iterator[Row]:
    """An #=ID line names a pair, and each #=3D line below it the two chains of one structure."""
    pairs: list[tuple[int, list[str], set[int]]] = []
    for line, text in table.lines():
        if text.startswith("#=ID"):
            if len(domains := re.findall(r"(PF\d{5})[.\d]*@Pfam", text)) != 2:
                raise table.error("Expected two Pfam accessions on this #=ID line.", line)
            pairs.append((line, domains, set()))
        elif pairs and text.startswith("#=3D"):
            pairs[-1][2].add(len({span.partition(":")[0] for span in text.split()[2:4]}))
    return (Row(line, [*domains, str(int(chains != {1}))]) for line, domains, chains in pairs)
