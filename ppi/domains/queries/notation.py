"""Protein variants as people write them: HGVS's protein notation, and its usual short forms."""

import re
from collections.abc import Iterator

from ppi.core.errors import InputError
from ppi.domains.queries.alignment import Change
from ppi.domains.queries.damage import estimated_length
from ppi.domains.queries.lookup.query import LookupQuery
from ppi.domains.queries.lookup.wording import quoted

_NAMES = "Ala Cys Asp Glu Phe Gly His Ile Lys Leu Met Asn Pro Gln Arg Ser Thr Sec Val Trp Tyr Ter"
_LETTERS = dict(zip(_NAMES.upper().split(), "ACDEFGHIKLMNPQRSTUVWY*", strict=True))
_ONE = rf"(?:{'|'.join(_LETTERS)}|[AC-IK-NP-Y*])"
_SPAN = rf"(?P<old>{_ONE})?(?P<first>\d{{1,6}})(?:[-–_](?P<old_last>{_ONE})?(?P<last>\d{{1,6}}))?"
_CHANGE = re.compile(
    rf"(?P<deleted>DEL|Δ)?{_SPAN}(?(deleted)|(?:(?P<frameshift>{_ONE}?FS(?:(?:TER|[*X])[\d?]*)?)"
    rf"|(?P<kind>DELINS|DEL|INS|DUP)(?P<added>[A-Z]*)|(?P<new>STOP|{_ONE}|=)))"
)


def is_change(text: str) -> bool:
    return all(map(_CHANGE.fullmatch, _parts(text)))


def _parts(text: str) -> list[str]:
    return re.split("[+;/]", re.sub(r"^(.*:)?P\.|[\s()\[\]]", "", text.strip().upper()))


def parse_changes(parent: LookupQuery, text: str) -> Iterator[Change]:
    """One variant's changes, which + or ; joins. Reference residues must be the sequence's."""
    for part in _parts(text):
        found = _CHANGE.fullmatch(part)
        if not found or (found["new"] and (found["last"] or not found["old"])):
            raise InputError(
                f"{quoted(text)} is no change of a protein. Write it as R175H, p.Arg175His, R213*, "
                "Q1756fs, F508del or del120-180."
            )
        first, last = int(found["first"]), int(found["last"] or found["first"])
        new = _LETTERS.get(found["new"], found["new"])
        # The residue that a substitution names exists, whatever the model knows of the length.
        check_range(parent, first, last, must_be_known=new in (None, "*", "X", "STOP"))
        old, old_last = (_LETTERS.get(found[key], found[key]) for key in ("old", "old_last"))
        for letter, place in (old, first), (old_last, last):
            if letter and (sequence := parent.sequence) and sequence[place - 1] != letter:
                raise InputError(
                    f"{quoted(text)} does not fit {parent.title}, whose residue "
                    f"{place} is {sequence[place - 1]}, not {letter}. Is it of another isoform?"
                )
        added = len(re.findall(_ONE, found["added"] or ""))
        if found["frameshift"] or new in ("*", "X", "STOP"):
            length = parent.architecture()[0]
            stop = length or estimated_length(parent.index.model, parent.protein)
            yield Change(first - 1, stop, open_ended=not length)
        elif found["kind"] in ("INS", "DUP"):
            is_copy = found["kind"] == "DUP"
            yield Change(last, last, last - first + 1) if is_copy else Change(first, first, added)
        elif not new:
            yield Change(first - 1, last, added * (found["kind"] == "DELINS"))
        elif new not in (old, "="):
            yield Change(first - 1, first, 1, f"{old}{first}{new}")


def check_range(parent: LookupQuery, first: int, last: int, must_be_known: bool = True) -> None:
    """Only residues that the protein is known to have can be missing."""
    (length, regions), title = parent.architecture(), parent.title
    if not 1 <= first <= last:
        raise InputError(f"{first}-{last} is no range. Residues count from 1, the lower first.")
    if length and last > length:
        raise InputError(f"{title} has {length:,} residues, not {last:,}.")
    end = max((region.end for region in regions), default=0)
    if must_be_known and not length and last > end:
        known = f"only that its last domain ends at {end:,}"
        raise InputError(
            f"The model does not know whether {title} has a residue {last:,}: it knows "
            f"{known if end else 'neither its length nor where its domains lie'}. Name a domain, "
            "or update the model with `sequences`."
        )
