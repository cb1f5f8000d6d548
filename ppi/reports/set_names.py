"""A gene set's name and id, out of the two first cells of its GMT row."""

import re

import pandas as pd

_ADDRESS = re.compile(r"(?i)(https?|ftp)://|www\.")
_ACCESSION = re.compile(r"[A-Za-z]+(-[A-Z]+)?[:_-]?\d[\d._]*")
_PLACEHOLDERS = {"", "na", "n/a", "none", "null", "-"}


def named_sets(table: pd.DataFrame) -> pd.DataFrame:
    """An enrichment table with the columns set, which is for reading, and id."""
    pairs = list(map(_name_and_id, table["term"], table["name"]))
    return table.assign(set=[name for name, _ in pairs], id=[id for _, id in pairs])


def _name_and_id(term: str, description: str) -> tuple[str, str]:
    """The id is empty where a set has only a name.

    GO has the id first. Reactome has it second. MSigDB has an address second, as has WikiPathways,
    whose first cell is name%source%id%species.
    """
    if len(parts := term.split("%")) >= 3:
        return parts[0], parts[2]
    if len(description) < 2 or description.lower() in _PLACEHOLDERS or _ADDRESS.match(description):
        return term, ""
    if _ACCESSION.fullmatch(description) and not _ACCESSION.fullmatch(term):
        return term, description
    return description, term
