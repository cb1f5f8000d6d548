"""Which gene each id means, and which genes a list could have held."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, repeat
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ppi.core.account import Account
from ppi.core.errors import InputError
from ppi.core.ids import without_repeat_mark
from ppi.enrichment.id_map import translate
from ppi.enrichment.library import Library
from ppi.enrichment.ontology import links

# Under this share of matches, ids of different kinds may agree only by accident.
_ACCIDENTAL_SHARE = 0.1
_IDS_LISTED = 5000
_REPEATED = "names a gene that is already listed"
_OUTSIDE = "not in the background"
_DATE = re.compile(
    r"\d{1,2}[-. ]+(feb|mar|mär|apr|sep|oct|okt|nov|dec|dez)\w*|\d{4}-\d\d-\d\d.*", re.I
)


@dataclass(frozen=True)
class Located:
    """The distinct genes of a list that are in the universe.

    A gene below the library's length is that row of it; the others are in no set. `of_entry` leads
    from each entry of the list to its place in `genes`, or to −1.
    """

    genes: np.ndarray
    labels: list[str]
    of_entry: np.ndarray

    def per_gene(self, values: np.ndarray) -> np.ndarray:
        """From a value or row for each entry of the list, the mean over each gene's entries."""
        entries = links(self.of_entry, np.arange(len(values)), (len(self.genes), len(values)))
        return ((entries @ values).T / np.diff(entries.indptr)).T


class Universe:
    """The background if there is one, and otherwise every gene of the library."""

    def __init__(
        self,
        library: Library,
        ids: Sequence[str],
        background: Sequence[str] | None = None,
        id_map: pd.DataFrame | None = None,
        annotated_only: bool = False,
        what: str = "the list",
    ) -> None:
        """`ids` are all that will be located, so that a list and its background are read alike."""
        every = list(dict.fromkeys([*(background or ()), *ids]))
        self._faults: dict[str, str] = {}
        self._summary: dict[str, Any] = {}
        # What an id was turned into before it was matched, where that is not the id itself.
        self._labels: dict[str, str] = {}
        if id_map is not None:
            every = self._translate(every, id_map, library)
        self.library = library.counting(self._labels.values() or every)
        self._genes = self._match(every, set() if annotated_only else set(background or ()))
        self.size = self.annotated = len(self.library.genes)
        self.set_sizes = self.library.set_sizes
        self.background: Located | None = None
        if background is not None:
            self._cut_to(background, ids)
        self._ids = list(dict.fromkeys(ids))
        genes = self._genes_of(self._ids)
        if (genes < 0).all():
            raise self._no_match(ids, what)
        self._unmatched = list(compress(self._ids, genes < 0))
        # These count in the universe, although the library does not know them.
        self._in_no_set = list(compress(self._ids, genes >= len(self.library.genes)))

    def locate(self, ids: Sequence[str], account: Account) -> Located:
        genes = self._genes_of(ids)
        for entry in np.flatnonzero(genes < 0).tolist():
            account.leave_out(self._faults[ids[entry]], 1, [ids[entry]])
        usable = np.flatnonzero(genes >= 0)
        of_entry = np.full(len(ids), -1)
        of_entry[usable], distinct = pd.factorize(genes[usable])
        new = (genes >= 0) & ~pd.Index(genes).duplicated()
        repeats = usable[~new[usable]]
        account.leave_out(_REPEATED, len(repeats), (ids[entry] for entry in repeats))
        account.taken += len(distinct)
        labels = [self._labels.get(given, given) for given in compress(ids, new.tolist())]
        return Located(distinct, labels, of_entry)

    def members(self, located: Located) -> sparse.csr_array:
        """Sets × the located genes."""
        annotated = np.flatnonzero(located.genes < len(self.library.genes))
        found = self.library.members[located.genes[annotated]].T.tocsr()
        shape = len(self.library.sets), len(located.genes)
        return sparse.csr_array((found.data, annotated[found.indices], found.indptr), shape)

    def _no_match(self, ids: Sequence[str], what: str) -> InputError:
        """The error for ids of which none could be used. `what` names them."""
        if "background" in self._summary:
            where, known = "the background", ", ".join(list(self._genes)[:3])
        else:
            where, known = "the gene sets", self.library.examples
        return InputError(no_match(ids, what, where, known, "id_map" not in self._summary))

    def summary(self) -> dict[str, Any]:
        sizes = {"universe_size": self.size, "annotated_universe_size": self.annotated}
        lost = {"unmatched": self._unmatched, "in_no_set": self._in_no_set}
        return {name: ids[:_IDS_LISTED] for name, ids in lost.items()} | sizes | self._summary

    def notes(self) -> list[str]:
        notes, examples = [], self.library.examples
        given, unmatched, in_no_set = len(self._ids), self._unmatched, self._in_no_set
        if ambiguous := self._summary.get("ambiguous_kept_as_unannotated"):
            notes.append(
                f"Ids that may mean several genes stay in the universe, in no set: "
                f"{len(ambiguous):,} (such as {ambiguous[0]})."
            )
        if self.annotated < _ACCIDENTAL_SHARE * min(self.size, len(self.library.genes)):
            notes.append(
                f"Only {self.annotated:,} of the universe's {self.size:,} genes are in a set. If "
                f"its ids are unlike {examples}, give an id map."
            )
        if in_no_set:
            notes.append(
                f"{len(in_no_set):,} of {given:,} ids are in no gene set (such as "
                f"{', '.join(in_no_set[:3])}). They still count in the list and the universe."
            )
        if 2 * len(unmatched) > given:
            notes.append(
                f"Only {given - len(unmatched):,} of {given:,} ids could be used. The others look "
                f"like {', '.join(unmatched[:3])}, and those of the gene sets like {examples}."
            )
        return notes

    def _genes_of(self, ids: Sequence[str]) -> np.ndarray:
        return np.fromiter(map(self._genes.get, ids, repeat(-1)), np.int64, len(ids))

    def _translate(self, ids: list[str], id_map: pd.DataFrame, library: Library) -> list[str]:
        """The ids that the map leads to one gene."""
        matches, columns = translate(ids, id_map, library.by_name.matcher, "the gene sets")
        self._labels, self._summary["id_map"] = matches.found, columns
        self._faults |= dict.fromkeys(matches.unknown, "no gene in the id map")
        self._faults |= dict.fromkeys(matches.ambiguous, "several genes in the id map")
        return list(self._labels)

    def _match(self, ids: list[str], may_be_unannotated: set[str]) -> dict[str, int]:
        """Each id's gene. For an id that has none, the reason is kept."""
        rows, candidates = self.library.gene_rows, self.library.matcher.candidates
        genes = dict(zip(ids, map(rows.get, self._labels.values() or ids, repeat(-1)), strict=True))
        unannotated: dict[str, int] = {}
        # The background comes first, so its unannotated genes are known when a list names them.
        for given in [given for given, gene in genes.items() if gene < 0]:
            label = without_repeat_mark(self._labels.get(given, given))
            if label != given:
                self._labels[given] = label
            meanings, key = candidates(label), label.casefold()
            if len(meanings) == 1:
                genes[given] = rows[meanings[0]]
            elif given in may_be_unannotated or key in unannotated:
                genes[given] = unannotated.setdefault(key, len(rows) + len(unannotated))
                if meanings:
                    self._summary.setdefault("ambiguous_kept_as_unannotated", []).append(given)
            else:
                del genes[given]
                self._faults[given] = _fault(label, bool(meanings), bool(may_be_unannotated))
        return genes

    def _cut_to(self, background: Sequence[str], ids: Sequence[str]) -> None:
        account = Account()
        self.background = self.locate(background, account)
        genes = self.background.genes
        annotated = genes[genes < len(self.library.genes)]
        if not len(annotated):
            raise self._no_match(background, "the list" if background is ids else "the background")
        self.size, self.annotated = len(genes), len(annotated)
        self.set_sizes = self.library.members[annotated].sum(axis=0)
        listed = self._genes_of(ids)
        for given in set(compress(ids, (listed >= 0) & ~np.isin(listed, genes))):
            del self._genes[given]
            self._faults[given] = _OUTSIDE
        if background is not ids:
            self._summary["background"] = account.as_dict()


def no_match(ids: Sequence[str], what: str, where: str, known: str, may_map: bool = True) -> str:
    """That none of the ids of `what` is among those of `where`, of which `known` are examples."""
    advice = " If the two kinds differ, give an id map." if may_map else ""
    return (
        f"0 of the {len(set(ids)):,} ids of {what}, such as {', '.join(ids[:3])}, match those of "
        f"{where}, such as {known}.{advice}"
    )


def _fault(label: str, ambiguous: bool, has_background: bool) -> str:
    if ambiguous:
        return "may mean several genes"
    if _DATE.fullmatch(label):
        return "turned into a date by a spreadsheet"
    return _OUTSIDE if has_background else "in no gene set"
