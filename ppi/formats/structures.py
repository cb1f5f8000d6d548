"""Reading the domain pairs that are known to touch in solved structures."""

import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.formats.domain_pairs import ENDS, contacts, has_contacts
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.opening import open_table


def read_structures(source: Source, runtime: Runtime | None = None) -> Read:
    """domain_a ≤ domain_b, each pair once, and whether any structure has them in two chains."""
    with open_table(source, runtime, "structures", has_contacts) as table:
        format, rows = contacts(table)
        ends = [rows.columns[key] for key in ENDS]
        rows = rows.with_columns(
            domain_a=pc.min_element_wise(*ends), domain_b=pc.max_element_wise(*ends)
        )
        pairs = rows.frame()
        interchain = pairs.groupby(list(ENDS))["interchain"].transform("any").to_numpy()
        repeated = pairs.duplicated(list(ENDS)).to_numpy()
        rows = rows.with_columns(interchain=interchain)
        return table.result(rows.drop(repeated, "listed twice"), format)
