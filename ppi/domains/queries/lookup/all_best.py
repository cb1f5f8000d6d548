"""Every protein's likeliest direct partners, from one pass over all protein pairs."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ppi.core.runtime import Runtime, thread_map
from ppi.domains.arrays import Ints, Mask, symmetric_matrix
from ppi.domains.model.model import Model
from ppi.domains.model.prediction import Tiled
from ppi.domains.queries.sites import contacts_of, direct_of

Keys = NDArray[np.uint64]
_ID_BITS, _CHANCE_BITS = 16, 32


def likeliest_partners(
    model: Model, scorer: Tiled, owners: Mask, count: int, runtime: Runtime
) -> tuple[Ints, Ints]:
    """Each of the owners `count` times at most, in order, and a partner for each of those places.

    New partners are compared in single precision, so those that differ by less may change places.
    """
    contacts, network = contacts_of(model), model.network
    size, known = len(owners), network.listed.positive & np.isfinite(contacts.listed_direct)
    first, second = network.listed.first[known], network.listed.second[known]
    is_known = symmetric_matrix(first, second, np.ones(len(first), dtype=bool), size)
    alone = np.flatnonzero(owners & network.self_pairing)
    alone = np.union1d(alone, network.listed.first[network.listed.positive & ~known])
    alone = alone[owners[alone] & ~is_known.diagonal()[alone]]
    best, mixed, direct = _Best(owners, count), first != second, contacts.listed_direct[known]
    best.offer(_keys(first, second, direct), _keys(second[mixed], first[mixed], direct[mixed]))
    best.offer(_keys(alone, alone, direct_of(model, alone, alone)))

    def best_of(tile: tuple[Ints, Ints]) -> list[Keys]:
        rows, columns = tile
        probability = scorer.tile(rows, columns)
        chances = contacts.unlisted_tile(rows, columns, probability)
        chances[~(probability > 0)] = -1
        chances[is_known[rows][:, columns].nonzero()] = -1
        if rows is columns:
            np.fill_diagonal(chances, -1)
            return [best.sifted(rows, columns, chances)]
        return [best.sifted(rows, columns, chances), best.sifted(columns, rows, chances.T)]

    tiles = list(_tiles(model, owners, min(scorer.tile_shape)))
    for done, keys in enumerate(thread_map(best_of, tiles), 1):
        runtime.step("Indexing partners", done, len(tiles))
        best.offer(*keys)
    return best.pairs()


def _tiles(model: Model, owners: Mask, side: int) -> Iterator[tuple[Ints, Ints]]:
    """Those on the diagonal come first, and give every protein a bar."""
    members, covers = model.roster.members, model.predictor.covers
    # A tile is quickest where all its proteins were screened, or none of one side.
    kind, order = owners * 1 + model.network.main.screened, np.lexsort(members.T)
    groups = [order[(covers & (kind == number))[order]] for number in (2, 1, 0)]
    blocks = [group[at : at + side] for group in groups for at in range(0, len(group), side)]
    for gap in range(len(blocks)):
        for rows, columns in zip(blocks, blocks[gap:], strict=False):
            if owners[rows[0]] and (members[rows].any(axis=0) & members[columns].any(axis=0)).any():
                yield rows, columns


def _keys(owners: Ints, partners: Ints, chances: NDArray[np.floating]) -> Keys:
    """They sort by owner, then by falling chance, then by partner."""
    falling = ~chances.astype(np.float32).view(np.uint32)
    keys = (owners.astype(np.uint64) << _CHANCE_BITS) | falling
    return (keys << _ID_BITS) | partners.astype(np.uint64)


def _owners(keys: Keys) -> Ints:
    return (keys >> (_ID_BITS + _CHANCE_BITS)).astype(int)


class _Best:
    """Each protein's best partners so far, in memory for a few times their number."""

    def __init__(self, owners: Mask, count: int) -> None:
        if len(owners) > 2**_ID_BITS:
            raise ValueError("too many proteins for the keys")
        self._count, self._offers, self._held = count, list[Keys](), 0
        # The chance that a partner needs. It only rises, so threads may read it at any time.
        self._bars = np.where(owners, 0, np.inf).astype(np.float32)

    def sifted(self, rows: Ints, columns: Ints, chances: NDArray[np.float32]) -> Keys:
        """The keys of those columns that may be among a row's best."""
        bars = self._bars[rows]
        if len(columns) > self._count and len(unset := np.flatnonzero(bars == 0)):
            bars[unset] = np.partition(chances[unset], -self._count)[:, -self._count].clip(0)
            self._bars[rows] = np.maximum(self._bars[rows], bars)
        passed = chances >= bars[:, None]
        if passed.flags.f_contiguous:
            column, row = np.divmod(np.flatnonzero(passed.T), len(rows))
        else:
            row, column = np.divmod(np.flatnonzero(passed), len(columns))
        return _keys(rows[row], columns[column], chances[row, column])

    def offer(self, *keys: Keys) -> None:
        self._offers += keys
        self._held += sum(map(len, keys))
        if self._held > self._count * len(self._bars):
            self._merge()

    def pairs(self) -> tuple[Ints, Ints]:
        keys = self._merge()
        return _owners(keys), keys.astype(np.uint16).astype(int)

    def _merge(self) -> Keys:
        keys = np.sort(np.concatenate(self._offers))
        owners = _owners(keys)
        place = np.arange(len(keys)) - owners.searchsorted(np.arange(len(self._bars)))[owners]
        last = place == self._count - 1
        self._bars[owners[last]] = (~(keys[last] >> _ID_BITS).astype(np.uint32)).view(np.float32)
        self._offers, self._held = [keys[place < self._count]], 0
        return self._offers[0]
