"""InterPro's own list of entries, interpro.xml, which alone says which Pfam families each has."""

from xml.etree import ElementTree

import pandas as pd

from ppi.core.runtime import Runtime
from ppi.formats.source import File
from ppi.formats.tables.unpacking import failing_as_damaged, unpacked


def read_interpro_names(file: File, runtime: Runtime) -> pd.DataFrame:
    """A tidy table of domain names, with pfam_members."""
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
