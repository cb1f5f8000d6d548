"""The tables in which a model keeps its short linear motifs."""

import pandas as pd

from ppi.domains.network.network import Network

# `protein`, `motif`, `start` and `end`, sorted so; the `odds` that a binder of the class holds the
# protein by one of its matches; and `share`, this match's part of those.
MATCHES = "motif_matches"
# `protein`, `motif`, the `domain` that would bind it, and the `probability` that it does.
BINDERS = "motif_binders"


def motif_classes(network: Network) -> pd.DataFrame:
    """A row for each class. The tables above number motifs by these rows."""
    columns = ["motif", "description", "pattern", "probability"]
    table = network.side_tables.get("motifs", pd.DataFrame(columns=columns))
    return table.drop_duplicates("motif", ignore_index=True)[columns]
