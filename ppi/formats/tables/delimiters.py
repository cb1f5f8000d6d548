"""Which character parts a text's cells, and splitting lines at it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ppi.formats.tables.batch import PADDING
from ppi.formats.tables.table import Row

# How many lines one quoted cell may span.
_MAX_CELL_LINES = 200
_QUOTED = re.compile(r'"[^"]*"')
_DECIMAL_COMMA = re.compile(r"(?<!\S)[+-]?\d+,\d+([eE][+-]?\d+)?(?!\S)")


def guess_delimiter(lines: Sequence[str]) -> str:
    """The delimiter that cuts most lines into the same number of cells."""
    filled = [line for line in lines if line.strip(PADDING + ",;")]
    data = [line for line in filled if not line.startswith(("#", "!", "```"))] or filled
    data = [_QUOTED.sub("q", line[:100_000]) if '"' in line else line[:100_000] for line in data]
    with_tabs = sum("\t" in line.strip() for line in data)
    if 2 * with_tabs > len(data) or (data and "\t" in data[-1].strip()):
        return "\t"
    candidates = ";, "
    if all("," not in _DECIMAL_COMMA.sub("", line) for line in data if "," in line):
        candidates = "; ,"
    agreements = {delimiter: _agreement(data, delimiter) for delimiter in candidates}
    best = max(agreements, key=agreements.__getitem__)
    return best if agreements[best][0] else "\t"


def _agreement(lines: Sequence[str], delimiter: str) -> tuple[bool, int]:
    """Whether it parts most of the last lines, below any title; and how many lines agree."""
    if delimiter != " " and delimiter not in "".join(lines):
        return False, 0
    if delimiter == " ":
        widths = [len(line.split()) for line in lines]
    else:
        widths = [line.count(delimiter) + 1 for line in lines]
    lower = widths[len(widths) // 2 :]
    usual = Counter(width for width in widths if width > 1).most_common(1)
    return 2 * sum(width > 1 for width in lower) > len(lower), usual[0][1] if usual else 0


def split_rows(lines: Sequence[str], first_line: int, delimiter: str) -> Iterator[Row]:
    """The rows that are not empty. A quoted cell may hold delimiters and line breaks."""
    opening_quote = re.compile(f'{re.escape(delimiter)} *"')
    index = 0
    while index < len(lines):
        line, spanned = lines[index], 1
        cells = _split_plainly(line, delimiter)
        if '"' in line and opening_quote.search(delimiter + line):
            cells, spanned = _split_quoted(lines, index, delimiter) or (cells, 1)
        if cells := trimmed(cells):
            yield Row(first_line + index, cells)
        index += spanned


def trimmed(cells: Sequence[str]) -> list[str]:
    bare = [cell.strip(PADDING) for cell in cells]
    while bare and not bare[-1]:
        bare.pop()
    return bare


def _split_plainly(line: str, delimiter: str) -> list[str]:
    return line.split(None if delimiter == " " else delimiter)


def _split_quoted(lines: Sequence[str], index: int, delimiter: str) -> tuple[list[str], int] | None:
    """A record's cells and its number of lines, or None if its quotes are just characters."""
    following = range(index, min(index + _MAX_CELL_LINES, len(lines)))
    padding = re.compile(f'(?<=") +(?={re.escape(delimiter)}|$)')
    for unpad in (str, lambda line: padding.sub("", line)):
        text = (unpad(lines[number]) + "\n" for number in following)
        reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
        with suppress(csv.Error):
            cells = next(reader)
            break
    else:
        return None
    spanned = lines[index : index + reader.line_num]
    # Two stray quotes must not swallow the whole rows between them.
    if len(spanned) > 1 and all(
        len(_split_plainly(line, delimiter)) >= len(cells) for line in spanned if line
    ):
        return None
    return cells, len(spanned)
