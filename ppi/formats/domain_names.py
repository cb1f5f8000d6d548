"""Reading domains' names and clans."""

from functools import partial
from xml.etree import ElementTree

import pandas as pd
import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.formats import File, Read, Source
from ppi.formats.domains import without_version
from ppi.formats.tables import Dialect, Table, find_header, open_table
from ppi.formats.tables.dialect import recognise
from ppi.formats.unpacking import failing_as_damaged, unpacked

_ID = "(id|ac|acc|accession)"
_COLUMNS = {
    "domain": [f"domain{_ID}?", f"(pfam|interpro|entry){_ID}?", _ID],
    "name": ["name", "(domain|short|entry|pfam)name"],
    "description": ["(domain)?description|desc"],
    "clan": [f"clan{_ID}?"],
    "pfam_members": ["pfammembers"],
}
_header = partial(find_header, wanted=_COLUMNS, required=["domain"], fewest=2)
_DIALECTS = {
    "pfam clans": Dialect(
        "Pfam",
        r"(?i)PF\d{5}\t(CL\d{4}|\\N)?(\t[^\t]*){3}$",
        {"domain": 0, "name": 3, "description": 4, "clan": 1},
    ),
    "table": Dialect("names", r"(PF|IPR)[\d.]+\t[^\t]*$", {"domain": 0, "name": 1}),
}


def read_domain_names(source: Source) -> Read:
    """domain, name, description, clan, and for InterPro entries any pfam_members."""
    with open_table(source, "domain names", _format_of) as table:
        if not (format := _format_of(table)):
            expected = "Pfam-A.clans.tsv, or the column domain with name or clan"
            raise table.missing_columns(expected, "domain", "name")
        rows = (_header(table) or _DIALECTS[format].header(table)).gather(table, "domain")
        rows = rows.texts(*(key for key in _COLUMNS if key in rows or key != "pfam_members"))
        clans = pc.if_else(rows.matches("clan", r"^(?:No_clan|\\N|-|NA)$"), "", rows.text("clan"))
        rows = rows.with_columns(domain=without_version(rows.text("domain")), clan=clans)
        return table.result(rows.drop(rows.frame().duplicated("domain"), "listed twice"), format)


def _format_of(table: Table) -> str | None:
    return "table" if _header(table) else recognise(_DIALECTS, table)


def read_interpro_names(file: File, runtime: Runtime) -> pd.DataFrame:
    """From interpro.xml, which alone says which Pfam families each entry has."""
    entries = []
    with unpacked(file, runtime) as (_, stream), failing_as_damaged(file.name, SyntaxError):
        for _, element in ElementTree.iterparse(stream):
            if element.tag == "interpro":
                entries.append(_entry(element))
                element.clear()
    return pd.DataFrame(entries, columns=["domain", "name", "description", "clan", "pfam_members"])


def _entry(element: ElementTree.Element) -> tuple[str, ...]:
    members = element.iterfind("member_list/db_xref[@db='PFAM']")
    families = "|".join(member.get("dbkey", "") for member in members)
    description = element.findtext("name", "").strip()
    return element.get("id", ""), element.get("short_name", description), description, "", families
