"""Classes of short linear motifs, and the tables in which a model keeps their matches."""

import pandas as pd

from ppi.domains.network.network import Network

# `protein`, `motif`, `start` and `end`, sorted so; the `odds` that a binder of the class holds the
# protein by one of its matches; and `share`, this match's part of those.
MATCHES = "motif_matches"
# `protein`, `motif`, the `domain` that would bind it, and the `probability` that it does.
BINDERS = "motif_binders"


def motif_family(motif: str) -> str:
    """ELM's classes that dock on one surface share their first two words, such as DOC_MAPK."""
    return "_".join(motif.casefold().split("_")[:2])


def motif_classes(network: Network) -> pd.DataFrame:
    """A row for each class. The tables above number motifs by these rows."""
    columns = ["motif", "description", "pattern", "probability"]
    table = network.side_tables.get("motifs", pd.DataFrame(columns=columns))
    return table.drop_duplicates("motif", ignore_index=True)[columns]
