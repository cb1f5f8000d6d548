"""Reading what structures show: pairs of domain families, or pairs of proteins."""

import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.formats.domain_pairs import ENDS, contacts, has_contacts
from ppi.formats.protein_contacts import has_protein_contacts, protein_contacts
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables import open_table


def read_structures(source: Source, runtime: Runtime | None = None) -> Read:
    """A table of protein pairs as `protein_contacts` gives it. Otherwise domain_a ≤ domain_b, each
    pair once, and whether any structure has them in two chains."""
    with open_table(
        source, runtime, "structures", lambda t: has_contacts(t) or has_protein_contacts(t)
    ) as table:
        # The table of `ppi structures` names both, and its domains follow from its residues.
        if has_protein_contacts(table) and (table.has_columns("touch") or not has_contacts(table)):
            format, pairs = protein_contacts(table)
            return table.result(pairs, format)
        format, rows = contacts(table)
        ends = [rows.columns[key] for key in ENDS]
        first, second = pc.min_element_wise(*ends), pc.max_element_wise(*ends)
        pairs = (rows := rows.with_columns(domain_a=first, domain_b=second)).frame()
        interchain = pairs.groupby(list(ENDS))["interchain"].transform("any")
        rows = rows.with_columns(interchain=interchain)
        return table.result(rows.drop(pairs.duplicated(list(ENDS)), "listed twice"), format)
