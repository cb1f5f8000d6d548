"""What a network's proteins and domains are called, in arrays that are quick to index."""

import numpy as np

from ppi.core.ids import ALIAS_SEPARATOR
from ppi.domains.arrays import Texts, aligned_texts
from ppi.domains.network.network import Network


def protein_names(network: Network) -> Texts:
    table = network.side_tables.get("proteins")
    return aligned_texts(table, "protein", "name", network.annotation.proteins)


def domain_names(network: Network) -> Texts:
    """A Pfam family that has no name of its own takes that of its InterPro entry."""
    table, domains = network.side_tables.get("domain_names"), network.annotation.domains
    names = aligned_texts(table, "domain", "name", domains)
    if table is None or "pfam_members" not in table:
        return names
    members = table.assign(member=table["pfam_members"].fillna("").str.split(ALIAS_SEPARATOR))
    of_entries = aligned_texts(members.explode("member"), "member", "name", domains)
    return np.where(names == "", of_entries, names)
