"""Reading what structures show: pairs of domain families, or pairs of proteins."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow.compute as pc

from ppi.formats import Read, Source
from ppi.formats.domains import without_version
from ppi.formats.protein_contacts import has_protein_contacts, protein_contacts
from ppi.formats.tables import Batch, Dialect, Row, Table, find_id_columns, open_table
from ppi.formats.tables.cells import as_mask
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
_header = partial(named_id_columns, wanted=_COLUMNS)
_DOMINE = Dialect("DOMINE", r"PF\d{5}\|PF\d{5}\|[01]\|[01]\|")
# DIGGER writes a gene and its domain, as in 7157/PF00870.
_BEHIND_GENE = r"^[^/]+/(?P<found>(?:PF|IPR)[\d.]+)$"


def read_structures(source: Source) -> Read:
    """A table of protein pairs as `protein_contacts` gives it. Otherwise domain_a ≤ domain_b, each
    pair once, and whether any structure has them in two chains."""
    with open_table(source, "structures", lambda t: _header(t) or has_protein_contacts(t)) as table:
        # The table of `ppi structures` names both, and its domains follow from its residues.
        if has_protein_contacts(table) and (table.has_columns("touch") or not _header(table)):
            return protein_contacts(table)
        format, rows = _contacts(table)
        ends = [rows.columns[key] for key in ENDS]
        first, second = pc.min_element_wise(*ends), pc.max_element_wise(*ends)
        pairs = (rows := rows.with_columns(domain_a=first, domain_b=second)).frame()
        interchain = pairs.groupby(list(ENDS))["interchain"].transform("any")
        rows = rows.with_columns(interchain=interchain)
        return table.result(rows.drop(pairs.duplicated(list(ENDS)), "listed twice"), format)


def read_domain_pairs(source: Source) -> Read:
    """A reference list: domain_a and domain_b, where they are seen to touch between two chains."""
    with open_table(source, "reference", _header) as table:
        format, rows = _contacts(table)
        rows = rows.keep(rows.columns["interchain"], "not seen between two chains")
        return table.result(rows.select(*ENDS), format)


def _contacts(table: Table) -> tuple[str, Batch]:
    """domain_a, domain_b and interchain, from 3did's flat file, DOMINE's or a plain table."""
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
    is_same = pc.equal(batch.text("chain_a"), batch.text("chain_b"))
    within |= as_mask(is_same) & batch.matches("chain_a", r"\w")
    within |= batch.matches("kind", "(?i)intra|same|within")
    # In an assembly two copies share a chain's letter, so a stated kind has the last word.
    return ~within | batch.matches("kind", r"(?i)inter(?:.?chain|.?molecular|\b)")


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
