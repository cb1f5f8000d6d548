"""The stored index of each protein's best partners, which answers without loading the model.

It holds numbers, and a lookup words them. Nothing here may import the methods or scipy, which
would take longer than all the rest of a command.
"""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any, Self, TypeAlias

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ppi.core.frames import TEXT, frame_of
from ppi.domains.model.names import Roster
from ppi.domains.queries.lookup.findings import Findings, Found
from ppi.domains.queries.lookup.options import PartnerOptions
from ppi.domains.queries.lookup.protein_names import ProteinNames
from ppi.domains.queries.site_columns import LeadingSites, SiteTexts

Arrays: TypeAlias = Mapping[str, NDArray[Any]]
INDEXED_PARTNERS = PartnerOptions().top
# An index of another version is passed over, and the model itself answers.
_HEADER = "header.1"
_SITES = "sites."


class Header(msgspec.Struct, frozen=True):
    about: dict[str, Any]
    causes: tuple[str, ...]
    # The columns protein, name, aliases and description.
    proteins: dict[str, list[str]]
    # The ids, names and labels of `SiteTexts`.
    sites: tuple[list[str], ...]
    has_motifs: bool

    @classmethod
    def of(
        cls, about: dict[str, Any], names: ProteinNames, sites: SiteTexts, causes: tuple[str, ...]
    ) -> Self:
        columns = {"protein": names.ids, "name": names.names, "aliases": names.aliases}
        proteins = {name: texts.tolist() for name, texts in columns.items()}
        proteins["description"] = names.descriptions.tolist()
        texts = tuple(column.tolist() for column in (sites.ids, sites.names, sites.labels))
        return cls(about, causes, proteins, texts, sites.has_motifs)


def to_arrays(header: Header, proteins: Arrays, found: Sequence[Found]) -> dict[str, NDArray[Any]]:
    """The findings are in the order of their proteins, and `proteins` has their offsets."""
    arrays = {_HEADER: np.frombuffer(msgspec.json.encode(header), np.uint8), **proteins}
    for prefix, parts in ("", [f.partners for f in found]), (_SITES, [f.sites for f in found]):
        for name in vars(parts[0]):
            arrays[prefix + name] = np.concatenate([_narrow(vars(p)[name]) for p in parts])
    return arrays


def _narrow(values: NDArray[Any]) -> NDArray[Any]:
    """Integers, none under -1, in the smallest type that holds them."""
    if values.dtype.kind != "i":
        return values
    return values.astype(np.min_scalar_type(-1 - int(values.max(initial=0))))


class BestPartners:
    def __init__(self, arrays: Arrays) -> None:
        header, self._arrays = msgspec.json.decode(arrays[_HEADER].data, type=Header), arrays
        self.about, self._causes = header.about, header.causes
        table, counts = frame_of(header.proteins), np.diff(arrays["domain_offsets"])
        ids = pd.Index(table["protein"][: len(counts)], dtype=TEXT)
        roster = Roster(ids, arrays["partner_counts"], counts, arrays["members"])
        self.proteins = ProteinNames(roster, table)
        site_ids, names, labels = (np.array(texts, dtype=object) for texts in header.sites)
        self.texts = SiteTexts(site_ids, names, labels, header.has_motifs, arrays["spans"])
        self._findings = [arrays[field.name] for field in fields(Findings)]
        self._sites = [arrays[_SITES + field.name] for field in fields(LeadingSites)]

    @classmethod
    def among(cls, arrays: Arrays) -> Self | None:
        return cls(arrays) if _HEADER in arrays else None

    @staticmethod
    def holds(options: PartnerOptions) -> bool:
        plain = options.order == "direct" and not (options.new_only or options.min_probability)
        return plain and options.top <= INDEXED_PARTNERS

    def found(self, protein: int, top: int) -> Found | None:
        """None if the protein has no entry."""
        ends = self._arrays["offsets"][protein : protein + 2].tolist()
        if len(ends) < 2 or ends[0] == ends[1]:
            return None
        rows = slice(ends[0], min(ends[1], ends[0] + top))
        findings = Findings(*[column[rows] for column in self._findings])
        return Found(findings, self._causes, LeadingSites(*[c[rows] for c in self._sites]))

    def domains_of(self, protein: int) -> list[str]:
        start, stop = self._arrays["domain_offsets"][protein : protein + 2].tolist()
        return self.texts.ids[self._arrays["domains"][start:stop]].tolist()
