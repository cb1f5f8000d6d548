"""Pieces of the sentences that lookups give."""

from collections.abc import Sequence

from ppi.domains.arrays import Mask

ASK_FOR_MORE = "Ask for more with `top`, or for new ones with `new_only=True`."
_QUOTED_LENGTH = 60


def quoted(text: str) -> str:
    """A user's text, cut short: it may be a whole sequence."""
    return repr(shortened(text))


def shortened(text: str, length: int = _QUOTED_LENGTH) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def some_of(items: Sequence[str], shown: int = 5) -> str:
    rest = f" and {len(items) - shown:,} more" if len(items) > shown else ""
    return ", ".join(items[:shown]) + rest


def on_ranking(label: str, known: Mask, known_partners: int) -> list[str]:
    """Notes on a list of partners that is empty, or that has room for known ones alone."""
    if not len(known):
        return [f"The model finds no such partner for {label}."]
    if known_partners > len(known) and known.all():
        listed = f"These are {len(known):,} of the {known_partners:,} known partners of {label}."
        return [f"{listed} {ASK_FOR_MORE}"]
    return []
