"""STRING's files and exports: plain tables, with ids behind a taxon and scores up to 1000."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ppi.formats.dialects import interaction_table
from ppi.formats.options import ReadOptions
from ppi.formats.tables import Batch, Dialect, Table

# Where grep has taken the header away. The combined score is last, and is never under 100.
_LINKS = Dialect("STRING", r"(\d+\.\S+\t){2}(\d+\t)*\d{3,4}$")
_TAXON, _BEHIND_TAXON = r"^(?P<found>\d+)\.", r"^\d+\.(?P<found>.+)"


def recognises(table: Table) -> bool:
    is_named = table.has_columns("combinedscore|stringida|itemida")
    return not table.has_columns("strength") if is_named else _LINKS.recognises(table)


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    if interaction_table.recognises(table) or not _LINKS.recognises(table):
        batches = interaction_table.read(table, options, method=[])  # `experiments` is a score.
    else:
        places = {"protein_a": 0, "protein_b": 1, "strength": len(table.sample[-1].cells) - 1}
        batches = replace(_LINKS, places=places).read(table, options)
    for batch in batches:
        for side in "ab":
            key = f"protein_{side}"
            if options.organism and (taxa := batch.extract(key, _TAXON)).null_count < len(batch):
                batch = batch.with_columns(**{f"taxon_{side}": taxa})
            batch = batch.unwrapped(key, _BEHIND_TAXON)
        if "strength" in batch:
            # The website and the API have divided by 1000 already.
            scores = batch.numbers("strength", "small")
            batch = batch.with_columns(strength=np.where(scores > 1, scores / 1000, scores))
            if "strength" in table.choices:  # One channel, such as experiments.
                batch = batch.drop(scores == 0, "no evidence in the score column")
        yield batch
