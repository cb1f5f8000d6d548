"""Pieces of the sentences that lookups give."""

from collections.abc import Sequence


def quoted(text: str) -> str:
    """A user's text, cut short: it may be a whole sequence."""
    return repr(shortened(text))


def shortened(text: str, length: int = 60) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def some_of(items: Sequence[str], shown: int = 5) -> str:
    rest = f" and {len(items) - shown:,} more" if len(items) > shown else ""
    return ", ".join(items[:shown]) + rest


def titled(name: str, accession: str) -> str:
    return accession if name == accession else f"{name} ({accession})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
