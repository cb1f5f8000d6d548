"""InterPro's Matches API, which says where the domains of a known sequence lie."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from ppi.core.errors import NotFoundError, UnavailableError
from ppi.sources.cache import Cache, Download, Origin
from ppi.sources.fetching import Fetcher

URL = "https://www.ebi.ac.uk/interpro/matches/api/matches"
SEQUENCES_A_CALL = 100
# After so many failed calls in a row, the service is taken to be down.
_MOST_FAILURES = 3
# A neural network's guesses, which come under the accessions of Pfam and the other databases.
_PREDICTED = "InterPro-N"


class Region(NamedTuple):
    """An unbroken stretch that matches a Pfam family, a signature of an InterPro entry, or both."""

    protein: str
    pfam: str | None
    interpro: str | None
    start: int
    end: int


class Matches(NamedTuple):
    regions: list[Region]
    origins: list[Origin]
    # How many proteins InterPro gave no answer for, and the last error.
    unanswered: int
    error: str


class _Library(msgspec.Struct):
    library: str
    version: str | None = None


class _Entry(msgspec.Struct):
    accession: str


class _Signature(msgspec.Struct):
    accession: str
    release: _Library = msgspec.field(name="signatureLibraryRelease")
    entry: _Entry | None = None

    @property
    def is_pfam(self) -> bool:
        return self.release.library.casefold() == "pfam"


class _Location(msgspec.Struct):
    start: int
    end: int
    # Several where another domain is inserted in this one.
    fragments: list["_Location"] = msgspec.field(name="location-fragments", default_factory=list)


class _Match(msgspec.Struct):
    signature: _Signature
    locations: list[_Location]
    source: str | None = None


class _Result(msgspec.Struct):
    md5: str
    matches: list[_Match]


class _Answer(msgspec.Struct):
    results: list[_Result]


def find_matches(sequences: Mapping[str, str], fetcher: Fetcher, cache: Cache) -> Matches:
    """One call at a time, each cached by itself, so that a later run asks only what is missing."""
    proteins = defaultdict(list)
    for protein, sequence in sequences.items():
        digest = hashlib.md5(sequence.encode(), usedforsecurity=False).hexdigest().upper()
        proteins[digest].append(protein)
    digests = sorted(proteins)
    starts = range(0, len(digests), SEQUENCES_A_CALL)
    # Joined by commas: what is cached under ids with spaces between them has no fragments.
    calls = [",".join(digests[at : at + SEQUENCES_A_CALL]) for at in starts]
    address = fetcher.address(URL)
    answers: dict[str, Download | None] = {call: cache.kept(address, call) for call in calls}
    waiting, failures, error = [call for call in calls if not answers[call]], 0, ""
    done, total = 0, len(waiting)
    for call in 2 * waiting:  # Those that fail get a second turn after the others.
        if answers[call] or failures == _MOST_FAILURES:
            continue
        fetcher.runtime.step("Asking InterPro for the domains' positions", done, total)
        try:
            fetch = partial(_ask, fetcher, call.split(","))
            answers[call] = cache.get(address, "InterPro", fetch, call)
            done, failures = done + 1, 0
        except (NotFoundError, UnavailableError) as failure:
            failures, error = failures + 1, str(failure)
    found, origins = [], {}
    for download in filter(None, answers.values()):
        origins[download.origin.release] = download.origin
        for digest, *region in msgspec.json.decode(download.path.read_bytes()):
            found += [Region(protein, *region) for protein in proteins[digest]]
    named = [origin for release, origin in origins.items() if release != "unknown"]
    lost = sum(
        len(proteins[each]) for call in calls if not answers[call] for each in call.split(",")
    )
    return Matches(found, named or list(origins.values()), lost, error)


def _ask(fetcher: Fetcher, asked: list[str], path: Path) -> str:
    """Keep the regions alone, a small part of the answer. Returns the release of Pfam."""
    content = fetcher.get(URL, {"md5": asked}).content
    try:
        results = msgspec.json.decode(content, type=_Answer).results
    except msgspec.DecodeError as error:
        raise UnavailableError(f"The answer of {URL} has an unknown form: {error}.") from None
    if {result.md5.upper() for result in results} != set(asked):
        raise UnavailableError(f"{URL} did not answer for every sequence. Try again later.")
    rows, release = [], "unknown"
    for result in results:
        for match in result.matches:
            signature = match.signature
            pfam = signature.accession if signature.is_pfam else None
            entry = signature.entry and signature.entry.accession
            if match.source != _PREDICTED and (pfam or entry):
                parts = (part for at in match.locations for part in at.fragments or [at])
                rows += [(result.md5.upper(), pfam, entry, at.start, at.end) for at in parts]
                release = f"with Pfam {signature.release.version}" if pfam else release
    path.write_bytes(msgspec.json.encode(rows))
    return release
