"""Finding proteins or domains by any part of their names and descriptions, misspelt or not."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ppi.core.errors import NotFoundError
from ppi.core.frames import Columns
from ppi.core.ids import ALIAS_SEPARATOR, parent_of, unwrapped
from ppi.domains.arrays import Ints, Mask, Texts, aligned_texts, positions
from ppi.domains.model.model import Model
from ppi.domains.queries.lookup.wording import quoted, titled

_MAX_TEXT_LENGTH, _MAX_WORDS = 200, 12
_WORD = re.compile(r"[^\W_]+")
# Similarities from 0 to 1: two slips in a name of five letters, and one in a word of four.
_SIMILAR_NAME, _SIMILAR_WORD = 0.59, 0.7


class Names:
    """Results are places in its arrays. `table` has a row of texts for any of the ids."""

    # Of equal matches, the one with the greater count comes first.
    counts: Ints

    def __init__(self, kind: str, ids: pd.Index, table: pd.DataFrame | None, names: Texts) -> None:
        self._kind, self._index, self._table = kind, ids, table
        self.ids, self.names = ids.to_numpy(object), names
        # What to call each in a sentence.
        self.labels = np.where(names == "", self.ids, names)
        self.descriptions = aligned_texts(table, kind, "description", ids)
        self._numbers = {identifier: number for number, identifier in enumerate(self.ids.tolist())}

    @cached_property
    def aliases(self) -> Texts:
        return aligned_texts(self._table, self._kind, "aliases", self._index)

    def titled(self, number: int) -> str:
        return titled(self.labels[number], self.ids[number])

    def about(self, chosen: Ints | int) -> Columns:
        """The id, the name and the description: as columns, or as the facts of one."""
        texts = {self._kind: self.ids, "name": self.names, "description": self.descriptions}
        return {key: own[chosen] for key, own in texts.items()}

    def find(self, text: str) -> Ints:
        """Whole names first, then parts of names, then whole words, then parts of words."""
        if not (text := _plain(text)):
            return self.ranked()
        words, begun = _WORD.findall(text)[:_MAX_WORDS], ALIAS_SEPARATOR + text
        whole, (names, aliases) = begun + ALIAS_SEPARATOR, self._spellings
        # In any order and with any number: β-catenin is "catenin beta 1", and cyclin D "cyclin D1".
        worded = self._holds_all(words, r" {}\d* ")
        # RAS ends HRAS, also called Ha-Ras, as it begins RASA1. "actin" says nothing of CACTIN.
        partly = _holds(names, begun) | (_holds(names, text + ALIAS_SEPARATOR) & worded)
        tiers = [_holds(names, whole), _holds(aliases, whole), partly, worded]
        tiers += [_holds(aliases, begun), self._holds_all(words and [" ".join(words)], " {}")]
        return self.ranked(*tiers, *(self._holds_all(words, form) for form in (" {}", "{}")))

    def with_words(self, text: str) -> Ints:
        """Those that have every word of the text, whole."""
        words = _WORD.findall(_plain(text))[:_MAX_WORDS] if len(text) <= _MAX_TEXT_LENGTH else []
        return self.ranked(self._holds_all(words, " {} "))

    def suggest(self, text: str) -> Ints:
        """What a text that finds nothing may have meant, by edit distance."""
        # A symbol has one letter for a Greek one: IκBα is IKBA.
        symbol, text, scorer = _plain(text, 1), _plain(text), OSA.normalized_similarity
        spellings, owners, vocabulary = self._every_spelling
        [similarity] = process.cdist([symbol], spellings, scorer=scorer, score_cutoff=_SIMILAR_NAME)
        nearest = owners[(similarity > 0) & (similarity == similarity.max())]
        closest = [
            process.extractOne(word, vocabulary, scorer=scorer, score_cutoff=_SIMILAR_WORD)
            for word in _WORD.findall(text)[:_MAX_WORDS]
        ]
        words = [match[0] for match in closest if match] if all(closest) else []
        return self.ranked(nearest, self.with_words(" ".join(words)))

    def did_you_mean(self, text: str) -> str:
        close = found if len(found := self.find(text)) else self.suggest(text)
        return f" Did you mean {', '.join(map(self.titled, close[:5]))}?" if len(close) else ""

    @cached_property
    def _spellings(self) -> list[pa.Array]:
        """Ids with names, and aliases, each between separators."""
        groups = [self.ids, self.names], [self.aliases]
        return [_joined(*texts, separator=ALIAS_SEPARATOR) for texts in groups]

    @cached_property
    def _words(self) -> pa.Array:
        everything = _joined(self.ids, self.names, self.aliases, self.descriptions, separator=" ")
        return pc.replace_substring_regex(everything, r"[^\pL\pN]+", " ")

    @cached_property
    def _every_spelling(self) -> tuple[list[str], Ints, list[str]]:
        """Every id, name and alias; whose each is; and the distinct words."""
        split = pc.split_pattern(pc.binary_join_element_wise(*self._spellings, ""), ALIAS_SEPARATOR)
        given = pc.not_equal(split.flatten(), "")
        owners = pc.list_parent_indices(split).filter(given).to_numpy()
        vocabulary = pc.unique(pc.split_pattern(self._words, " ").flatten())
        return split.flatten().filter(given).to_pylist(), owners, vocabulary.to_pylist()

    def _holds_all(self, words: list[str], pattern: str) -> Mask:
        """Without words, none does."""
        found = np.full(len(self.ids), bool(words))
        for word in words:
            found &= np.asarray(pc.match_substring_regex(self._words, pattern.format(word)))
        return found

    def ranked(self, *tiers: Mask | Ints) -> Ints:
        """All that are in any tier, by the first that holds them and then by their counts."""
        best_tier = np.full(len(self.ids), len(tiers))
        for number, matches in reversed(list(enumerate(tiers))):
            best_tier[matches] = number
        found = np.flatnonzero(best_tier < len(tiers))
        return found[np.lexsort((-self.counts[found], best_tier[found]))]


def _plain(text: str, letters: int | None = None) -> str:
    """In lower case, and with β as beta, which is how databases write it."""
    text = text.strip().lower()[:_MAX_TEXT_LENGTH]
    return re.sub("[α-ω]", lambda x: unicodedata.name(x[0]).split()[-1].lower()[:letters], text)


def _joined(*texts: Texts, separator: str) -> pa.Array:
    columns = (pa.array(column, pa.string()) for column in texts)
    return pc.utf8_lower(pc.binary_join_element_wise("", *columns, "", separator))


def _holds(texts: pa.Array, part: str) -> Mask:
    # A command's argument may have bytes that are no text.
    return pc.match_substring(texts, part.encode(errors="replace")).to_numpy(zero_copy_only=False)


class ProteinNames(Names):
    """The annotation's proteins under their ids, and after them those that have only a name or a
    sequence, of which a lookup can say that nothing more is known."""

    def __init__(self, model: Model) -> None:
        tables, ids = model.network.side_tables, model.annotation.proteins
        for name in sorted(tables.keys() & {"proteins", "sequences"}):
            given = pd.Index(tables[name]["protein"])
            ids = ids.append(given[positions(ids, given) < 0])
        table, counts = tables.get("proteins"), model.network.partner_counts
        super().__init__("protein", ids, table, aligned_texts(table, "protein", "name", ids))
        self._matcher = model.matcher
        self.partner_counts = self.counts = np.pad(counts, (0, len(ids) - len(counts)))

    def candidates(self, query: str) -> list[int]:
        """Every entry that a query names. An isoform that is not listed means its parent."""
        found = (query,) if query in self._numbers else self._matcher.entries(query)
        if not found and (parent := parent_of(unwrapped(query))):
            found = self._matcher.entries(parent)
        return self.best_connected_first(found)

    def called(self, text: str) -> list[int]:
        """`candidates`, or else those with this as their whole description or another full name."""
        if entries := self.candidates(text):
            return entries
        wanted, found = " ".join(text.lower().split()), self.with_words(text).tolist()
        return [p for p in found if wanted in _full_names(self.descriptions[p].lower())]

    def distinct(self, entries: list[int]) -> dict[int, list[int]]:
        """Each protein's main entry with its others."""
        groups = self._matcher.distinct(tuple(self.ids[entries]))
        return {self._numbers[main]: self.best_connected_first(groups[main]) for main in groups}

    def best_connected_first(self, ids: Iterable[str]) -> list[int]:
        return sorted(map(self._numbers.__getitem__, ids), key=lambda p: -self.partner_counts[p])

    def unknown(self, query: str, offer: str = "") -> NotFoundError:
        message = f"No protein of this model is called {quoted(query)}.{self.did_you_mean(query)}"
        if self._table is None:
            message += " It knows only ids: for names, infer it with a table of proteins."
        return NotFoundError(f"{message} {offer}".strip())


def _full_names(description: str) -> list[str]:
    """UniProt writes "Name (Other name) (EC 1.1.1.1)"."""
    return [description, *re.split(r"\)? \(", description.removesuffix(")"))]
