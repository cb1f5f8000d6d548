"""A headed table of proteins and their domains, one or a list of them to a row.

That covers BioMart, eggNOG-mapper and CD-Search too, which differ only in names and trimmings.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from ppi.formats.options import ReadOptions
from ppi.formats.proteins import PROTEIN_NAMES
from ppi.formats.tables import Batch, Table, find_id_columns, named_id_columns
from ppi.formats.tables.cells import extract, matches
from ppi.formats.tables.names import ColumnNames, plain_name

# What R or pandas leave for a protein without a domain.
NO_DOMAIN = "(?i)^(?:n/?a|nan|none|null)$"
_ID = "(domain)?(id|ids|ac|acc|accession|accessions|s)?"
_CD_SEARCH = {"protein": ["query"], "domain": ["accession"], "hit": ["hittype"]}
_POSITIONS = {
    "start": "(start|from|begin)(location|pos|position|residue)?",
    "end": "(end|to|stop)(location|pos|position|residue)?",
    "range": "range|region|positions?|coordinates|coords|residues|boundaries|location",
}
_RANGE = {"start": r"^\W*(?P<found>\d+)\pZ*(?:\p{Pd}|\.\.|:)", "end": r"\d\D+(?P<found>\d+)\W*$"}
_ACCESSION = r"(?:(?i:pf|pfam)\d{5}|IPR\d{6})(?:\.\d+)?"
# Lists as pandas and R write them: ['a', 'b'] and c("a", "b").
_PRINTED_LIST = (
    r"""^(?:[\[{(](?:\pZ*['"][^'"]*['"],?)*[\]})]|c\(".*"\)"""
    r"|(?:character|set)\(0?\)|\[(?:nan|None)\])$"
)


def recognises(table: Table) -> bool:
    return named_id_columns(table, _columns(table, ReadOptions())) is not None


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    header = find_id_columns(table, _columns(table, options), unnamed=("start", "end"))
    name = plain_name(header.names[header.columns["domain"]]) if header.names else ""
    positions = table.columns_of(header.names, _position_names(name))
    if {"start", "end"} <= positions.keys():
        positions.pop("range", None)
    is_eggnog = table.has_columns("seedortholog")
    for batch in replace(header, columns=header.columns | positions).batches(table):
        batch = batch.with_ids("protein").without_totals("protein")
        batch = batch.with_columns(domain=_as_lists(batch.text("domain"), name.startswith("pfam")))
        batch = batch.with_ids("domain", reason="no domain").one_item_a_row("domain", "[;|]")
        if is_eggnog:  # It may write SH2_70_150.
            cells = batch.text("domain")
            names = pc.replace_substring_regex(cells, r"(.)_\d+_\d+$", r"\1")
            spans = pc.replace_substring(extract(cells, r"._(?P<found>\d+_\d+)$"), "_", "-")
            batch = batch.with_columns(domain=names, range=spans)
        if "range" in batch:
            batch = batch.with_columns(**{k: batch.extract("range", v) for k, v in _RANGE.items()})
        yield _cd_search_hits(batch) if _is_cd_search(table) else batch


def _columns(table: Table, options: ReadOptions) -> ColumnNames:
    """InterPro's entries come last unless they are asked for, since Pfam's are preferred."""
    if _is_cd_search(table):
        return _CD_SEARCH
    owners = [options.domain_database or "domain", "domain", "pfam", "signature|hmm|member"]
    domains = [f"({owner}){_ID}" for owner in (*owners, "interpro|ipr", "family")]
    domains.append("(domain|pfam|hmm)name")
    return {"protein": PROTEIN_NAMES, "domain": domains, "start": [], "end": []}


def _position_names(domain_column: str) -> ColumnNames:
    """Where each database has its own start and end, as in BioMart, those of the one in use."""
    database = re.sub(f"({_ID}|name)$", "", domain_column)
    # A model's own start, as in hmm_from, is no position in the protein.
    owners = [] if database in ("hmm", "family") else [re.escape(database)]
    owners += ["(domain|seq|query|q)?", "ali(gnment)?", "env(elope)?"]
    owners += [] if database else ["pfam|interpro"]
    return {key: [f"({owner})({words})" for owner in owners] for key, words in _POSITIONS.items()}


def _as_lists(column: pa.Array, names_are_words: bool) -> pa.Array:
    """With ; between the items of each cell that is surely a list. Other names may hold commas."""
    cells = (encoded := column.dictionary_encode()).dictionary

    def replaced(where: object, pattern: str, by: str) -> pa.Array:
        return pc.if_else(where, pc.replace_substring_regex(cells, pattern, by), cells)

    printed = matches(cells, _PRINTED_LIST)
    cells = replaced(printed, r"""^[^'"]*['"]?|['"][^'"]*$""", "")
    cells = replaced(printed, r"""['"][,\pZ]+['"]""", ";")
    cells = replaced(matches(cells, rf"^\[?(?:{_ACCESSION}[,;|/\s]*)+\]?$"), r"[,/\s\[\]]+", ";")
    if names_are_words:
        cells = replaced(True, NO_DOMAIN, "")
        words = matches(cells, r"^[^\s,]+(?:, ?[^\s,]+)+$")
    else:
        words = matches(cells, r"^\S+,\S+$") & ~matches(cells, r"\d,\d")  # as in 1,2-dioxygenase
    return replaced(words, ",", ";").take(encoded.indices)


def _is_cd_search(table: Table) -> bool:
    return table.has_columns("pssmid", "query", "accession")


def _cd_search_hits(batch: Batch) -> Batch:
    """A query is written as `Q#1 - >P12345 its title` or `Q#1 - >P12345[its title]`."""
    if "hit" in batch:
        batch = batch.drop(batch.matches("hit", "^superfamily$"), "a superfamily")
    smart = pc.replace_substring_regex(batch.text("domain"), r"^smart(\d{5})$", r"SM\1")
    batch = batch.unwrapped("protein", r"^Q#\d+\pZ\p{Pd}\pZ>?(?P<found>[^\s(\[]+)")
    return batch.with_columns(domain=smart)
