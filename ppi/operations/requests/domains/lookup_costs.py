"""Upper estimates of the memory that a question to a model takes, before it is answered.

The constants are peaks on mentha, with the answer's message (benchmarks/lookup.py costs). A row's
is raised so that an answer under 100 MiB also takes under a third of a second.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.errors import PpiError
from ppi.domains.model.model import Model
from ppi.domains.network.motifs import MATCHES
from ppi.domains.queries.lookup.free_text import reads_as_sequence
from ppi.formats.source import File
from ppi.operations.framework.sources import size_of
from ppi.store.files import StoredFile

# Bytes for a row with sentences, a row of a side table, and a possible interface.
ROW, PLAIN_ROW, SITE = 10_000, 1_000, 300
# An alignment's or a scan's matrix has a row for each residue.
_RESIDUE = 20_000
_MOTIF_SITES_OF_A_PAIR = 10
# A larger file is not read for an estimate, and counts as more than any server would take on.
_LARGEST_FILE_READ, UNBOUNDED = 64 * 1024, 2**40


class Costs:
    def __init__(self, model: Model) -> None:
        counts = np.sort(model.annotation.domain_counts)[::-1]
        self.most_domains, self._interactions = int(counts[0]), len(model.network.listed)
        self.of_a_pair = ROW + self.most_domains**2 * SITE
        # The most domains that any n proteins have together.
        self._domains = np.append(0, counts.cumsum()).tolist()
        self.of_a_variant = self._domains[-1] * SITE * 5
        self._motif_sites = _MOTIF_SITES_OF_A_PAIR * (MATCHES in model.tables)

    def of_partners(self, domains: int, top: int, details: bool = False) -> int:
        """Of a protein with so many domains."""
        top = min(top, len(self._domains) - 1)
        sites = domains * self._domains[top] + top * self._motif_sites
        listed = sites + min(top * top // 2, self._interactions) if details else 0
        # Every protein is scored, at about a site's cost.
        return top * ROW + (len(self._domains) + sites) * SITE + listed * PLAIN_ROW

    def of_query(self, text: str, fasta: Any, hmms: Any, top: int, details: bool = False) -> int:
        """By its form alone, so that only the run need find what it names."""
        if fasta is None and not reads_as_sequence(text):
            return self.of_partners(self.domains_in(text), top, details)
        from ppi.formats.sequences import read_sequences

        table = {"sequence": [text]} if fasta is None else read_if_small(read_sequences, fasta)
        # Stored HMMs stay loaded as a model does, and count as little as that.
        is_stored = isinstance(hmms, StoredFile | None)
        if table is None or (not is_stored and _size(hmms) > _LARGEST_FILE_READ):
            return UNBOUNDED
        # Each may be a variant, whose loss is weighed for every protein.
        each = self.of_partners(self.most_domains, top, details) + self.of_a_variant
        return sum(each + len(sequence) * _RESIDUE for sequence in table["sequence"])

    def domains_in(self, text: str) -> int:
        """The most that it may stand for, as a protein or as a list."""
        return max(self.most_domains, len(re.split(r"[\s,;+]+", text)))


def read_if_small(read: Callable[[Any], Any], source: Any) -> pd.DataFrame | None:
    """A source's table, since a packed file's size says little about its rows."""
    try:
        return read(source).table if _size(source) <= _LARGEST_FILE_READ else None
    except PpiError:
        # The run says so, unless the columns that the request chooses put it right.
        return None


def _size(source: Any) -> int:
    if isinstance(source, File):
        return size_of(source) or 0
    return source.memory_usage().sum() if isinstance(source, pd.DataFrame) else UNBOUNDED
