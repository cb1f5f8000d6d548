"""Which gene each id means, and which genes a list could have held."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.account import Account
from ppi.core.errors import InputError
from ppi.enrichment.id_map import translate, without_repeat_mark
from ppi.enrichment.library import Library

# Under this share of matches, ids of different kinds may agree only by accident.
_ACCIDENTAL_SHARE = 0.1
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


class Universe:
    """The background if there is one, and otherwise every gene of the library."""

    def __init__(
        self,
        library: Library,
        ids: Iterable[str],
        background: Sequence[str] | None = None,
        id_map: pd.DataFrame | None = None,
        annotated_only: bool = False,
    ) -> None:
        """`ids` are all that will be located, so that a list and its background are read alike."""
        self._labels = {given: without_repeat_mark(given) for given in (*(background or ()), *ids)}
        self._faults: dict[str, str] = {}
        self._summary: dict[str, Any] = {}
        if id_map is not None:
            self._translate(id_map, library)
        self.library = library.counting(self._labels.values())
        self._genes: dict[str, int] = {}
        self._match(background, annotated_only)
        self.size = self.annotated = len(self.library.genes)
        self.set_sizes = self.library.set_sizes
        if background is not None:
            self._cut_to(background, "the list" if background is ids else "the background")

    def locate(self, ids: Sequence[str], account: Account) -> Located:
        places: dict[int, int] = {}
        labels, of_entry = [], []
        for given in ids:
            gene = self._genes.get(given)
            if gene is None:
                account.leave_out(self._faults[given], 1, [given])
            elif gene in places:
                account.leave_out("names a gene that is already listed", 1, [given])
            else:
                places[gene] = len(places)
                labels.append(self._labels[given])
            of_entry.append(-1 if gene is None else places[gene])
        account.taken += len(places)
        return Located(
            np.array(list(places), dtype=np.int64), labels, np.array(of_entry, dtype=np.int64)
        )

    def unmatched(self, ids: Iterable[str]) -> list[str]:
        return [given for given in dict.fromkeys(ids) if given not in self._genes]

    def no_match(self, ids: Sequence[str], what: str) -> InputError:
        """The error for ids of which none could be used. `what` names them."""
        if "background" in self._summary:
            where, known = "the background", list(self._genes)[:3]
        else:
            where, known = "the gene sets", self.library.examples
        advice = "" if "id_map" in self._summary else " If the two kinds differ, give an id map."
        return InputError(
            f"0 of the {len(set(ids)):,} ids of {what}, such as {', '.join(ids[:3])}, match those "
            f"of {where}, such as {', '.join(known)}.{advice}"
        )

    def summary(self) -> dict[str, Any]:
        return {
            "universe_size": self.size,
            "annotated_universe_size": self.annotated,
        } | self._summary

    def notes(self) -> list[str]:
        notes = []
        if ambiguous := self._summary.get("ambiguous_kept_as_unannotated"):
            notes.append(
                f"Ids that may mean several genes stay in the universe, in no set: "
                f"{len(ambiguous):,} (such as {ambiguous[0]})."
            )
        if self.annotated < _ACCIDENTAL_SHARE * min(self.size, len(self.library.genes)):
            notes.append(
                f"Only {self.annotated:,} of the universe's {self.size:,} genes are in a set. If "
                f"its ids are unlike {', '.join(self.library.examples)}, give an id map."
            )
        return notes

    def _translate(self, id_map: pd.DataFrame, library: Library) -> None:
        translation = translate(self._labels, id_map, library.by_name.matcher, "the gene sets")
        self._labels = translation.matches.found
        self._faults |= dict.fromkeys(translation.matches.unknown, "no gene in the id map")
        self._faults |= dict.fromkeys(translation.matches.ambiguous, "several genes in the id map")
        self._summary["id_map"] = translation.summary()

    def _match(self, background: Sequence[str] | None, annotated_only: bool) -> None:
        """Give each id its gene, or the reason why it has none."""
        rows, candidates = self.library.gene_rows, self.library.matcher.candidates
        unannotated: dict[str, int] = {}
        may_be_unannotated = set() if annotated_only else set(background or ())
        # The background comes first, so its unannotated genes are known when a list names them.
        for given, label in self._labels.items():
            meanings = candidates(label)
            if len(meanings) == 1:
                self._genes[given] = rows[meanings[0]]
            elif given in may_be_unannotated or label.casefold() in unannotated:
                if meanings:
                    self._summary.setdefault("ambiguous_kept_as_unannotated", []).append(given)
                self._genes[given] = unannotated.setdefault(
                    label.casefold(), len(rows) + len(unannotated)
                )
            elif meanings:
                self._faults[given] = "may mean several genes"
            elif _DATE.fullmatch(label):
                self._faults[given] = "turned into a date by a spreadsheet"
            else:
                self._faults[given] = "in no gene set" if not may_be_unannotated else _OUTSIDE

    def _cut_to(self, background: Sequence[str], what: str) -> None:
        account = Account()
        genes = self.locate(background, account).genes
        annotated = genes[genes < len(self.library.genes)]
        if not len(annotated):
            raise self.no_match(background, what)
        self.size, self.annotated = len(genes), len(annotated)
        members = self.library.members[annotated]
        self.set_sizes = np.bincount(members.indices, minlength=members.shape[1])
        inside = set(genes.tolist())
        for given in [given for given, gene in self._genes.items() if gene not in inside]:
            del self._genes[given]
            self._faults[given] = _OUTSIDE
        self._summary["background"] = account.as_dict()
