"""The whole input: one or more screens, and named side tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.ids import ALIAS_SEPARATOR
from ppi.domains.arrays import Ints, Mask, Texts, aligned_texts, pair_keys
from ppi.domains.network.annotation import Annotation
from ppi.domains.network.domain_pairs import DomainPairs
from ppi.domains.network.overlaps import Overlaps, find_overlaps
from ppi.domains.network.screen import ListedPairs, NetworkOptions, Screen, ScreenTables
from ppi.domains.products import scaled

# Where a network has several screens, this column of its tables numbers them from 0.
_SCREEN = "screen"


@dataclass(frozen=True)
class ScreenChoices:
    name: str
    options: NetworkOptions


@dataclass(frozen=True, eq=False)
class Network:
    """The first screen is the main one. A protein has the domains that any screen gives it."""

    screens: tuple[Screen, ...]
    # Tidy tables by name, such as proteins, sequences and structures, where they were given.
    side_tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)

    @classmethod
    def from_screens(
        cls, screens: Sequence[ScreenTables], side_tables: Mapping[str, pd.DataFrame]
    ) -> Self:
        for screen in screens:
            for name, table in [("interactions", screen.interactions), ("domains", screen.domains)]:
                if table.empty:
                    raise InputError(f"The table of {name} has no rows.", screen.name or None)
        annotation = Annotation.from_tables(
            _stacked([screen.domains for screen in screens]),
            [screen.interactions for screen in screens],
            side_tables.get("domain_names"),
            [side_tables["embeddings"]["protein"]] if "embeddings" in side_tables else [],
        )
        built = [Screen.from_tables(screen, annotation) for screen in screens]
        # A protein that has only an embedding goes with the main screen.
        in_none = ~np.logical_or.reduce([screen.members for screen in built])
        built[0] = replace(built[0], members=built[0].members | in_none)
        if any(screen.lists_negatives and not screen.listed.positive.all() for screen in built):
            built = [_with_negatives(screen) for screen in built]
        return cls(tuple(built), {name: t.copy(deep=False) for name, t in side_tables.items()})

    def screen_tables(self) -> list[ScreenTables]:
        """What `from_screens` would make these screens from."""
        return unstacked(self.to_tables(), self.screens)

    def to_tables(self) -> dict[str, pd.DataFrame]:
        return {
            "domains": self.annotation.occurrences,
            "interactions": _stacked([screen.to_table() for screen in self.screens]),
            **self.side_tables,
        }

    @cached_property
    def protein_names(self) -> Texts:
        table = self.side_tables.get("proteins")
        return aligned_texts(table, "protein", "name", self.annotation.proteins)

    @cached_property
    def domain_names(self) -> Texts:
        """A Pfam family that has no name of its own takes that of its InterPro entry."""
        table, domains = self.side_tables.get("domain_names"), self.annotation.domains
        names = aligned_texts(table, "domain", "name", domains)
        if table is None or "pfam_members" not in table:
            return names
        members = table.assign(member=table["pfam_members"].fillna("").str.split(ALIAS_SEPARATOR))
        of_entries = aligned_texts(members.explode("member"), "member", "name", domains)
        return np.where(names == "", of_entries, names)

    @cached_property
    def sequences(self) -> dict[str, str]:
        """By the protein's id, which need not be one of the annotation's."""
        table = self.side_tables.get("sequences", pd.DataFrame(columns=["protein", "sequence"]))
        return dict(zip(table["protein"].tolist(), table["sequence"].tolist(), strict=True))

    @cached_property
    def lengths(self) -> dict[str, int]:
        """Likewise: from the sequences, else from the table of proteins."""
        table = pd.DataFrame(self.side_tables.get("proteins"), columns=["protein", "length"])
        given = table.dropna().groupby("protein")["length"].max().astype(int).to_dict()
        return given | {protein: len(text) for protein, text in self.sequences.items()}

    @cached_property
    def partner_counts(self) -> Ints:
        """Each protein's known partners, itself among them if it binds itself."""
        edges = self.listed[self.listed.positive]
        ends = np.append(edges.first, edges.second[edges.first != edges.second])
        return np.bincount(ends, minlength=len(self.annotation.proteins))

    @property
    def main(self) -> Screen:
        return self.screens[0]

    @property
    def annotation(self) -> Annotation:
        return self.main.annotation

    def alone(self, number: int) -> Self:
        """The network of one screen, with the same ids. The others' proteins have no domains."""
        screen = self.screens[number]
        own = replace(self.annotation, incidence=scaled(self.annotation.incidence, screen.members))
        return replace(self, screens=(replace(screen, annotation=own),))

    def without(self, pairs: ListedPairs, proteins: Mask | None = None) -> Self:
        """As if no screen had listed these pairs, nor any pair of these proteins."""
        count = len(self.annotation.proteins)
        keys = pair_keys(pairs.first, pairs.second, count)
        gone = np.zeros(count, dtype=bool) if proteins is None else proteins

        def rest(screen: Screen) -> Screen:
            first, second = screen.listed.first, screen.listed.second
            held = np.isin(pair_keys(first, second, count), keys) | gone[first] | gone[second]
            return screen.subset(~held)

        return replace(self, screens=tuple(map(rest, self.screens)))

    def sharing_a_screen(self, protein: int | None) -> Mask:
        """The proteins that could be this one's partners: all, for one that is in no screen."""
        own = [s.members for s in self.screens if protein is None or s.members[protein]]
        return own[0] if len(own) == 1 else np.logical_or.reduce(own)

    def share_a_screen(self, first: Ints, second: Ints) -> Mask:
        return np.logical_or.reduce([s.members[first] & s.members[second] for s in self.screens])

    @cached_property
    def self_pairing(self) -> Mask:
        """The proteins of the screens that report self pairs."""
        return np.logical_or.reduce([s.members & s.self_pairs for s in self.screens])

    @cached_property
    def universe(self) -> Mask:
        return np.logical_or.reduce([screen.universe for screen in self.screens])

    @cached_property
    def screened(self) -> Mask:
        return np.logical_or.reduce([screen.screened for screen in self.screens])

    @property
    def listed(self) -> ListedPairs:
        """Every screen's pairs, each once, as in the first screen in which it interacts."""
        return self._merged[0]

    def find(self, first: Ints, second: Ints) -> Ints:
        """Where these pairs, in either order, stand in `listed`, or -1."""
        return self.listed_ids.find(first, second)

    def interacts(self, first: Ints, second: Ints) -> Mask:
        places = self.find(first, second)
        return (places >= 0) & self.listed.positive[places]

    @cached_property
    def listed_ids(self) -> DomainPairs:
        return DomainPairs(self.listed.first, self.listed.second, len(self.annotation.proteins))

    @property
    def places(self) -> list[Ints]:
        """For each screen, where its listed pairs stand in `listed`."""
        return self._merged[1]

    @cached_property
    def _merged(self) -> tuple[ListedPairs, list[Ints]]:
        if len(self.screens) == 1:
            return self.main.listed, [np.arange(len(self.main.listed))]
        every = ListedPairs.joined([screen.listed for screen in self.screens])
        count = len(self.annotation.proteins)
        keys, kept = pair_keys(every.first, every.second, count), every.once(count)
        ends = np.cumsum([len(screen.listed) for screen in self.screens])
        return every[kept], np.split(keys[kept].searchsorted(keys), ends[:-1])

    @property
    def without_repeats(self) -> Self:
        """For pooling evidence: where two screens are not independent, only one lists the
        interactions that they share. A screen left with none between proteins with domains goes."""
        screens, places = [], []
        for screen, own, repeated in zip(
            self.screens, self.places, self.overlaps.repeats, strict=True
        ):
            if (screen.listed.positive & screen.usable & ~repeated).any():
                screens.append(screen.subset(~repeated))
                places.append(own[~repeated])
        once = replace(self, screens=tuple(screens))
        # A model's tables go by `listed`, so it keeps even the other pairs of a screen that went.
        vars(once)["_merged"] = self.listed, places
        return once

    @cached_property
    def overlaps(self) -> Overlaps:
        return find_overlaps(self.screens, self.places)


def _stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    if len(tables) == 1:
        return tables[0].copy(deep=False)
    numbered = (table.assign(**{_SCREEN: np.int16(k)}) for k, table in enumerate(tables))
    joined = pd.concat(numbered, ignore_index=True)
    return joined.fillna({"expanded": False}).infer_objects()


def unstacked(
    tables: Mapping[str, pd.DataFrame], screens: Sequence[ScreenChoices | Screen]
) -> list[ScreenTables]:
    """Each screen's part of what `Network.to_tables` gave."""

    def part(name: str, number: int) -> pd.DataFrame:
        table = tables[name]
        return table if len(screens) == 1 else table[table[_SCREEN] == number]

    return [
        ScreenTables(part("interactions", number), part("domains", number), s.name, s.options)
        for number, s in enumerate(screens)
    ]


def _with_negatives(screen: Screen) -> Screen:
    """Beside a labelled screen, one that lists no negative keeps its unlisted ones."""
    if not screen.listed.positive.all():
        return screen
    options = replace(screen.options, negatives="unlisted")
    return replace(screen, options=options)
