"""What a summary has to tell a person, wherever in it that stands."""

import re
from collections.abc import Iterator

from ppi.core.results.layout import Summary

# A name from a file must not move a terminal's cursor, or turn the text around.
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def readings(summary: Summary) -> list[str]:
    """A line for each input, on how it was read."""
    return list(dict.fromkeys(part["reading"] for _, part in _parts(summary) if "reading" in part))


def notes(summary: Summary) -> list[str]:
    """Every count of rows that were left out and every note, the result's own notes last."""
    found = []
    for subject, part in _parts(summary):
        prefix = f"{subject}: " if subject else ""
        for reason, omission in part["left_out"].items() if "taken" in part else ():
            example = f" (such as {omission['examples'][0]})" if omission["examples"] else ""
            found.append(f"{prefix}left out {omission['count']:,}: {reason}{example}")
        found += [f"{prefix}{note}" for note in part.get("notes") or ()]
    return list(dict.fromkeys(found))


def _parts(summary: Summary, subject: str = "") -> Iterator[tuple[str, Summary]]:
    for name, value in summary.items():
        if name not in ("left_out", "provenance", "options"):
            for part in value if isinstance(value, list) else [value]:
                if isinstance(part, dict):
                    yield from _parts(part, name.replace("_", " "))
    yield summary.get("file") or subject, summary
