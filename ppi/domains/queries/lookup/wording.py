"""Pieces of the sentences that lookups give."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal


def quoted(text: str) -> str:
    """A user's text, cut short: it may be a whole sequence."""
    return repr(shortened(text))


def shortened(text: str, length: int = 60) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def some_of(items: Sequence[str], shown: int = 5) -> str:
    rest = f" and {len(items) - shown:,} more" if len(items) > shown else ""
    return ", ".join(items[:shown]) + rest


def listings(groups: Mapping[str, Iterable[str]]) -> list[str]:
    """A note for each title that has any names."""
    distinct = {title: list(dict.fromkeys(map(shortened, own))) for title, own in groups.items()}
    return [f"{title}: {some_of(names)}." for title, names in distinct.items() if names]


def titled(name: str, accession: str) -> str:
    return accession if name == accession else f"{name} ({accession})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def figure(value: float) -> str:
    """Two significant digits, without an exponent, and never rounded to 0 or 1."""
    if 0 < value < 1e-6 or 0.995 <= value < 1:
        return "under 0.000001" if value < 0.5 else "over 0.99"
    return f"{Decimal(f'{value:#.2g}'):f}" if value else "0"
