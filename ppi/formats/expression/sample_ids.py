"""Which of a matrix's columns a sample's id, or a pattern of the user's, stands for."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import combinations
from unicodedata import normalize

from ppi.formats.tables import Table
from ppi.formats.tables.names import listing

_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0+")
_WORDS_AND_NUMBERS = re.compile(r"\d+|[^\W\d_]+")
_LONGEST_NAME = 40  # in words and numbers


def id_key(name: str) -> tuple[str, ...]:
    """The same for `S-1`, `s.1` and `S1`, and for `7`, `7.0` and R's `X7`."""
    name = re.sub(r"^x(?=\d)", "", normalize("NFKC", name).casefold())
    whole = _WHOLE_NUMBER.fullmatch(name)
    return (whole[1],) if whole else tuple(_WORDS_AND_NUMBERS.findall(name))


def known_share(ids: Sequence[str], known: Collection[str]) -> float:
    keys = set(map(id_key, known))
    return sum(id_key(name) in keys for name in ids) / len(ids) if keys and ids else 0


def same_names(ids: Iterable[str], names: Iterable[str]) -> dict[str, str]:
    """For each id the name that is the same, or that alone differs only in its spelling."""
    given, wanted = set(ids) - {""}, set(names)
    by_id, by_name = _by_key(given - wanted), _by_key(wanted - given)
    respelt = {id: by_name[key] for key, id in by_id.items() if key in by_name}
    return {id: id for id in given & wanted} | respelt


def decorated_names(ids: Iterable[str], names: Iterable[str]) -> dict[str, list[str]]:
    """For each id the names that hold it, as `out/a1.bam` and `LFQ intensity a1` hold `a1`.

    Where an id is in several names, the decoration that most ids share decides, if there is one.
    """
    by_key = _by_key(set(ids))
    fits: dict[str, dict[str, object]] = defaultdict(dict)
    for name in names:
        words = id_key(name)[-_LONGEST_NAME:]
        spans = [(a, b) for a, b in combinations(range(len(words) + 1), 2) if words[a:b] in by_key]
        for a, b in spans:
            # KO_1 is not meant where double_KO_1 is a sample too.
            if not any(c <= a and b <= d and d - c > b - a for c, d in spans):
                fits[by_key[words[a:b]]][name] = words[:a], words[b:]
    shared = Counter(each for found in fits.values() for each in found.values())
    most = {id: max(map(shared.__getitem__, found.values())) for id, found in fits.items()}
    return {id: [n for n, each in fits[id].items() if shared[each] == most[id]] for id in fits}


def chosen_names(table: Table, patterns: Sequence[str], names: Sequence[str]) -> list[str]:
    """Those that `samples` gives: by name, with * and ?, or as a number or a range of numbers."""
    chosen: set[str] = set()
    for entry in patterns:
        for pattern in [entry] if entry in names else map(str.strip, entry.split(",")):
            found = list(same_names([pattern], names).values()) if "*" not in pattern else []
            if not found and (span := re.fullmatch(r"([1-9]\d{0,8})(?:-(\d{1,9}))?", pattern)):
                found = list(names[int(span[1]) - 1 : int(span[2] or span[1])])
            found = found or [
                name for name in names if fnmatchcase(_dotted(name), _dotted(pattern))
            ]
            if not found:
                raise table.error(f"In `samples`, {pattern!r} fits none of: {listing(names)}.")
            chosen.update(found)
    return [name for name in names if name in chosen]


def _dotted(name: str) -> str:
    """So that `LFQ intensity *` also fits R's `LFQ.intensity.a1`."""
    return re.sub(r"[^\w*?]", ".", name.casefold())


def _by_key(names: set[str]) -> dict[tuple[str, ...], str]:
    """Without the names that could be taken for one another."""
    keys = {name: id_key(name) for name in names}
    counts = Counter(keys.values())
    return {key: name for name, key in keys.items() if key and counts[key] == 1}
