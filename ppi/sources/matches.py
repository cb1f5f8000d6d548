"""InterPro's Matches API, which says where the domains of a known sequence lie."""

import hashlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
import pandas as pd

from ppi.core.errors import NotFoundError, UnavailableError
from ppi.sources.cache import Cache, Download, Origin
from ppi.sources.fetching import Fetcher

URL = "https://www.ebi.ac.uk/interpro/matches/api/matches"
SEQUENCES_A_CALL = 100
# After so many failed calls in a row, the service is taken to be down.
_MOST_FAILURES = 3
# A neural network's guesses, which come under the accessions of Pfam and the other databases.
_PREDICTED = "InterPro-N"
# A sequence's MD5, and an unbroken stretch of it that matches a Pfam family, a signature of an
# InterPro entry, or both.
_Region = tuple[str, str | None, str | None, int, int]


class Matches(NamedTuple):
    regions: pd.DataFrame  # protein, pfam, interpro, start and end
    origins: list[Origin]
    # How many proteins InterPro gave no answer for, and the last error.
    unanswered: int
    error: str


def find_matches(sequences: Mapping[str, str], fetcher: Fetcher, cache: Cache) -> Matches:
    """One call at a time, each cached by itself, so that a later run asks only what is missing."""
    proteins = pd.DataFrame({"protein": list(sequences), "md5": map(_md5, sequences.values())})
    digests = sorted(set(proteins["md5"]))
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
    downloads = list(filter(None, answers.values()))
    rows = [row for each in downloads for row in msgspec.json.decode(each.path.read_bytes())]
    regions = pd.DataFrame(rows, columns=["md5", "pfam", "interpro", "start", "end"])
    origins = {each.origin.release: each.origin for each in downloads}
    named = [origin for release, origin in origins.items() if release != "unknown"]
    lost = proteins["md5"].isin([d for call in calls if not answers[call] for d in call.split(",")])
    return Matches(proteins.merge(regions), named or [*origins.values()], int(lost.sum()), error)


def _md5(sequence: str) -> str:
    return hashlib.md5(sequence.encode(), usedforsecurity=False).hexdigest().upper()


def _ask(fetcher: Fetcher, asked: list[str], path: Path) -> str:
    """Keep the regions alone, a small part of the answer. Returns the release of Pfam."""
    answer = fetcher.get(URL, {"md5": asked})
    try:
        matches = {each["md5"].upper(): each["matches"] for each in answer.json()["results"]}
        regions, release = _regions(matches)
    except (ValueError, LookupError, TypeError, AttributeError, msgspec.DecodeError) as error:
        raise UnavailableError(f"The answer of {URL} has an unknown form: {error!r}.") from None
    if matches.keys() != set(asked):
        raise UnavailableError(f"{URL} did not answer for every sequence. Try again later.")
    path.write_bytes(msgspec.json.encode(regions))
    return release


def _regions(matches: Mapping[str, list[dict]]) -> tuple[list[_Region], str]:
    rows, release = [], "unknown"
    for md5, match in ((key, each) for key in matches for each in matches[key]):
        signature = match["signature"]
        library = signature["signatureLibraryRelease"]
        pfam = signature["accession"] if library["library"].casefold() == "pfam" else None
        entry = (signature.get("entry") or {}).get("accession")
        if match.get("source") != _PREDICTED and (pfam or entry):
            # A location has several fragments where another domain is inserted in this one.
            parts = (p for at in match["locations"] for p in at.get("location-fragments") or [at])
            rows += [(md5, pfam, entry, part["start"], part["end"]) for part in parts]
            release = f"with Pfam {library.get('version')}" if pfam else release
    return msgspec.convert(rows, list[_Region]), release
