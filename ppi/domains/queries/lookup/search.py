"""Finding things by any part of their names and descriptions, misspelt or not."""

import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ppi.core.ids import ALIAS_SEPARATOR
from ppi.domains.arrays import Ints, Mask, Texts

_MAX_TEXT_LENGTH = 200
_MAX_WORDS = 12
_WORD = re.compile(r"[^\W_]+")
# Similarities from 0 to 1: two slips in a name of five letters, and one in a word of four.
_SIMILAR_NAME, _SIMILAR_WORD = 0.59, 0.7


class TextSearch:
    """Results are places in the given lists. Of equal matches, the greater weight wins."""

    def __init__(
        self, ids: Texts, names: Texts, aliases: Iterable[str], descriptions: Texts, weights: Ints
    ) -> None:
        ids, names, aliases, descriptions = (
            pc.utf8_lower(pa.array(texts, pa.string()))
            for texts in (ids, names, aliases, descriptions)
        )
        self._spellings = [
            pc.binary_join_element_wise("", *texts, "", ALIAS_SEPARATOR)
            for texts in ([ids, names], [aliases])
        ]
        everything = pc.binary_join_element_wise("", ids, names, aliases, descriptions, "", " ")
        self._words = pc.replace_substring_regex(everything, r"[^\pL\pN]+", " ")
        self._weights = weights

    def find(self, text: str) -> Ints:
        """Whole names first, then their beginnings, then all the words anywhere."""
        if not (text := text.strip().lower()[:_MAX_TEXT_LENGTH]):
            return self._ranked([])
        words, begun = _WORD.findall(text)[:_MAX_WORDS], ALIAS_SEPARATOR + text
        whole = begun + ALIAS_SEPARATOR
        tiers = [_holds(texts, part) for part in (whole, begun) for texts in self._spellings]
        if words:
            # Before the beginnings of aliases: "actin" is not after "actinin-4".
            tiers.insert(-1, _holds(self._words, f" {' '.join(words)} "))
            tiers += [self._holds_all(words, start) for start in (" ", "")]
        return self._ranked(tiers)

    def with_words(self, text: str) -> Ints:
        """Those that have every word of the text, whole."""
        words = _WORD.findall(text.lower()) if len(text) <= _MAX_TEXT_LENGTH else []
        whole = [f"{word} " for word in words[:_MAX_WORDS]]
        return self._ranked([self._holds_all(whole, " ")] if words else [])

    def suggest(self, text: str) -> Ints:
        """What a text that finds nothing may have meant."""
        text = text.strip().lower()[:_MAX_TEXT_LENGTH]
        spellings, owners = self._every_spelling
        similarity = process.cdist(
            [text], spellings, scorer=OSA.normalized_similarity, score_cutoff=_SIMILAR_NAME
        )[0]
        tiers = [np.zeros(len(self._weights), dtype=bool)]
        tiers[0][owners[(similarity > 0) & (similarity == similarity.max())]] = True
        closest = [
            process.extractOne(
                word, self._vocabulary, scorer=OSA.normalized_similarity, score_cutoff=_SIMILAR_WORD
            )
            for word in _WORD.findall(text)[:_MAX_WORDS]
        ]
        if closest and all(closest):
            tiers.append(self._holds_all([f"{match[0]} " for match in closest if match], " "))
        return self._ranked(tiers)

    def find_or_suggest(self, text: str) -> Ints:
        found = self.find(text)
        return found if len(found) else self.suggest(text)

    @cached_property
    def _every_spelling(self) -> tuple[list[str], Ints]:
        joined = pc.binary_join_element_wise(*self._spellings, "")
        split = pc.split_pattern(joined, ALIAS_SEPARATOR)
        given = pc.not_equal(split.flatten(), "")
        owners = pc.list_parent_indices(split).filter(given).to_numpy()
        return split.flatten().filter(given).to_pylist(), owners

    @cached_property
    def _vocabulary(self) -> list[str]:
        return pc.unique(pc.split_pattern(self._words, " ").flatten()).to_pylist()

    def _holds_all(self, words: list[str], start: str) -> Mask:
        return np.logical_and.reduce([_holds(self._words, start + word) for word in words])

    def _ranked(self, tiers: list[Mask]) -> Ints:
        best_tier = np.full(len(self._weights), len(tiers))
        for number, matches in reversed(list(enumerate(tiers))):
            best_tier[matches] = number
        found = np.flatnonzero(best_tier < len(tiers))
        return found[np.lexsort((-self._weights[found], best_tier[found]))]


def _holds(texts: pa.Array, part: str) -> Mask:
    # A command's argument may have bytes that are no text.
    found = pc.match_substring(texts, part.encode(errors="replace"))
    return found.fill_null(False).to_numpy(zero_copy_only=False)
