"""Reading domains' names and clans."""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.formats.dialects.dialect import Dialect
from ppi.formats.domains import without_version
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.header import find_header
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.pairs import find_id_columns

_ID = "(id|ac|acc|accession)"
_COLUMNS = {
    "domain": [f"domain{_ID}?", f"(pfam|interpro|entry){_ID}?", _ID],
    "name": ["name", "(domain|short|entry|pfam)name"],
    "description": ["(domain)?description|desc"],
    "clan": [f"clan{_ID}?"],
    "pfam_members": ["pfammembers"],
}
_header = partial(find_header, wanted=_COLUMNS, required=["domain"], fewest=2)
_PFAM_CLANS = Dialect(
    "Pfam",
    r"(?i)PF\d{5}\t(CL\d{4}|\\N)?(\t[^\t]*){3}$",
    {"domain": 0, "name": 3, "description": 4, "clan": 1},
)


def read_domain_names(source: Source, *, runtime: Runtime | None = None) -> Read:
    """domain, name, description, clan, and for InterPro entries any pfam_members."""
    with open_table(source, runtime, "domain names", _header) as table:
        is_pfams = _PFAM_CLANS.recognises(table)
        header = _PFAM_CLANS.header(table) if is_pfams else _header(table)
        rows = (header or find_id_columns(table, _COLUMNS)).gather(table, "domain")
        columns = {key: rows.text(key) for key in _COLUMNS if key in rows or key != "pfam_members"}
        no_clan = pc.is_in(columns["clan"], pa.array(["No_clan", "\\N", "-", "NA"]))
        columns["clan"] = pc.if_else(no_clan, "", columns["clan"])
        columns["domain"] = without_version(columns["domain"])
        rows = rows.select().with_columns(**columns)
        rows = rows.drop(rows.frame().duplicated("domain"), "listed twice")
        return table.result(rows, "pfam clans" if is_pfams else "table")
