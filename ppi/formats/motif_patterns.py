"""Checking that a motif's regular expression can be searched for, in bounded time."""

import math
import re

import pyarrow as pa
import pyarrow.compute as pc

# The ways in which a pattern can match at one residue, times its longest match. This bounds the
# work of a matcher that backtracks. ELM's costliest class takes about 17,000.
MAX_PATTERN_STEPS = 50_000
_MAX_PATTERN_LENGTH = 500
_TOKEN = re.compile(
    r"(?P<residue>[A-Z.^$]|\[\^?[A-Z]+\])|(?P<open>\((?:\?:)?)|(?P<close>\))|(?P<branch>\|)"
    r"|(?P<repeat>\?|\{(?P<least>[0-9]{1,3})(?:,(?P<most>[0-9]{1,3}))?\})|."
)


def pattern_fault(pattern: str) -> str | None:
    """Why a pattern cannot be used. What passes means the same to Python's `re` and to RE2."""
    if len(pattern) > _MAX_PATTERN_LENGTH:
        return f"is longer than the limit of {_MAX_PATTERN_LENGTH} characters"
    tokens = list(_TOKEN.finditer(pattern))
    for token, before in zip(tokens, [None, *tokens], strict=False):
        if token.lastgroup is None or (token["repeat"] and before and before["repeat"]):
            return (
                f"holds {token[0]!r} at {token.start() + 1}. Use capital letters, ., [ ], [^ ], "
                "( | ), ^, $ and repeats with both bounds, such as {0,5}"
            )
    try:
        re.compile(pattern)
    except re.error as error:
        return f"is no regular expression: {error}"
    if math.prod(_span(tokens[::-1])) > MAX_PATTERN_STEPS:
        return "can match in too many ways to be searched for. Narrow its repeats"
    try:
        [matches_nothing] = pc.match_substring_regex([""], pattern).to_pylist()
    except pa.ArrowInvalid:
        return "is too large to be searched for. Its repeats may multiply to 1,000 at most"
    return "matches without any residue" if matches_nothing else None


def _span(unread: list[re.Match[str]]) -> tuple[int, int]:
    """In how many ways the tokens up to the end of their group can match at one place, and how
    many residues at most. They are taken from the list's end."""
    ways, length = 1, 0
    while unread and not (token := unread.pop())["close"]:
        if token["branch"]:
            other_ways, other_length = _span(unread)
            return ways + other_ways, max(length, other_length)
        own_ways, own_length = _span(unread) if token["open"] else (1, 1)
        if unread and unread[-1]["repeat"]:
            repeat = unread.pop()
            least, most = int(repeat["least"] or 0), int(repeat["most"] or repeat["least"] or 1)
            own_ways = sum(own_ways**count for count in range(least, most + 1))
            own_length *= most
        ways, length = min(ways * own_ways, MAX_PATTERN_STEPS + 1), length + own_length
    return ways, max(length, 1)
