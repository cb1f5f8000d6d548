"""Reading domains' names and clans."""

import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.formats.dialects.dialect import Headless
from ppi.formats.domains import without_version
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.header import Header, find_header, missing_columns
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Table

_ID = "(id|ac|acc|accession)"
_COLUMNS = {
    "domain": [f"domain{_ID}?", f"(pfam|interpro|entry){_ID}?", _ID],
    "name": ["name", "(domain|short|entry|pfam)name"],
    "description": ["(domain)?description|desc"],
    "clan": [f"clan{_ID}?"],
    "pfam_members": ["pfammembers"],
}
_PFAM_CLANS = Headless("Pfam", r"(?i)PF\d{5}\t(CL\d{4}|\\N)?(\t[^\t]*){3}$")
_INTERPRO_NAMES = Headless("names", r"(PF|IPR)[\d.]+\t[^\t]*$")


def read_domain_names(source: Source, *, runtime: Runtime | None = None) -> Read:
    """domain, name, description, clan, and for InterPro entries any pfam_members."""
    with open_table(source, runtime, "domain names", _layout) as table:
        format, header = _layout(table)
        rows = header.gather(table, "domain")
        columns = {key: rows.text(key) for key in _COLUMNS if key in rows or key != "pfam_members"}
        no_clan = pc.is_in(columns["clan"], pa.array(["No_clan", "\\N", "-", "NA"]))
        columns["clan"] = pc.if_else(no_clan, "", columns["clan"])
        columns["domain"] = without_version(columns["domain"])
        rows = rows.select().with_columns(**columns)
        return table.result(rows.drop(rows.frame().duplicated("domain"), "listed twice"), format)


def _layout(table: Table) -> tuple[str, Header]:
    header = find_header(table, _COLUMNS, ["domain"])
    if header and len(header.columns) > 1:
        return "table", header
    if _PFAM_CLANS.recognises(table):
        return "pfam clans", _PFAM_CLANS.header(table, domain=0, name=3, description=4, clan=1)
    if _INTERPRO_NAMES.recognises(table):
        return "table", _INTERPRO_NAMES.header(table, domain=0, name=1)
    expected = "Pfam-A.clans.tsv, or the column domain with name or clan"
    raise missing_columns(table, expected, "domain", "name")
