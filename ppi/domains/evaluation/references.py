"""Lists of known pairs, in a network's ids."""

from dataclasses import dataclass

import pandas as pd

from ppi.domains.network.annotation import Annotation
from ppi.domains.network.domain_pairs import DomainPairs


@dataclass(frozen=True, eq=False)
class References:
    """Known contacts between domains, and between proteins."""

    contacts: pd.DataFrame | None = None
    direct: pd.DataFrame | None = None


def domain_pairs_in(table: pd.DataFrame, annotation: Annotation) -> DomainPairs:
    return DomainPairs.named(table["domain_a"], table["domain_b"], annotation.domains)


def protein_pairs_in(table: pd.DataFrame, annotation: Annotation) -> DomainPairs:
    """`DomainPairs` serves for unordered pairs of any ids."""
    return DomainPairs.named(table["protein_a"], table["protein_b"], annotation.proteins)
