"""Scripts for ChimeraX and PyMOL that colour stretches of proteins in the structures that are open.

Residues are found by the sequence around them, since chains' names and numbers differ from one
structure to the next. So nothing but capital letters ever stands in a command.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# So many residues in a row are all but certain to stand only once in a structure.
_FLANK = 7
_STARTS = {
    "cxc": ["hide atoms", "cartoon", "color lightgray"],
    "pml": ["hide everything", "show cartoon", "color gray80"],
}


class Highlight(NamedTuple):
    # A selection's name in the script, and a colour's that both programs know.
    name: str
    colour: str
    meaning: str
    sequence: str
    # First and last residues, counted from 1.
    spans: Sequence[tuple[int, int]]
    as_spheres: bool = False


def viewer_script(format: str, title: Sequence[str], highlights: Sequence[Highlight]) -> bytes:
    """`format` is cxc for ChimeraX, or pml for PyMOL."""
    lines = [*map(_comment, title), *_STARTS[format]]
    for part in highlights:
        if not (pieces := list(_pieces(part.sequence, part.spans))):
            continue
        lines += ["", _comment(f"In {part.colour}: {part.meaning}")]
        if format == "cxc":
            pattern = "|".join(f"(?<={left}){own}(?={right})" for left, own, right in pieces)
            lines += [f'select sequence "{pattern}"', f"color sel {part.colour}"]
            lines += ["show sel atoms", "style sel sphere"] * part.as_spheres
        else:
            lines.append(f"select {part.name}, none")
            lines += [
                f"select {part.name}, {part.name} or "
                f"(pepseq {left}{own}{right} and not pepseq {left}{right})"
                for left, own, right in pieces
            ]
            lines.append(f"color {part.colour}, {part.name}")
            lines += [f"show spheres, {part.name}"] * part.as_spheres
    return "\n".join([*lines, "select clear" if format == "cxc" else "deselect", ""]).encode()


def _pieces(sequence: str, spans: Sequence[tuple[int, int]]) -> Iterator[tuple[str, str, str]]:
    """Each residue once with its left flank and once with its right one, so that a mutation or a
    gap on one side of it in the structure does not hide it."""
    for first, last in spans:
        for at in range(first - 1, min(last, len(sequence))):
            if at >= _FLANK:
                yield sequence[at - _FLANK : at], sequence[at], ""
            if at + _FLANK < len(sequence):
                yield "", sequence[at], sequence[at + 1 : at + 1 + _FLANK]


def _comment(text: str) -> str:
    """Users' names must not end a comment, as a line break would, and in PyMOL a semicolon."""
    return "# " + re.sub(r"[^\w .,:()%+*/-]", " ", text.replace("–", "-"), flags=re.ASCII)
