"""Reading protein sequences, from FASTA or from a table."""

import re
from collections.abc import Iterator

import pandas as pd

from ppi.core.sequences import check_protein
from ppi.formats import Read, Source
from ppi.formats.proteins import PROTEIN_NAMES
from ppi.formats.tables import Table, find_id_columns, named_id_columns, open_table

_COLUMNS = {"protein": [*PROTEIN_NAMES, "name"], "sequence": ["(protein|aa)?seq(uence)?"]}
_TITLE = re.compile(r">\s*(?:(?:sp|tr)\|([^|\s]+)|(\S+))")
# Spaces, position numbers and alignment gaps, as sequences are copied from web pages.
_DECORATION = re.compile(r"[\s\d.\0-]+")

# A line, a protein and its sequence.
_Record = tuple[int, str, str]


def read_sequences(source: Source) -> Read:
    """protein and sequence, in capitals. A UniProt title gives its accession."""
    with open_table(source, "sequences", lambda t: named_id_columns(t, _COLUMNS)) as table:
        is_fasta = any(row.cells[0].startswith(">") for row in table.head)
        if not is_fasta and all(len(row.cells) < 2 for row in table.sample):
            raise table.error(
                "Expected FASTA, in which a line such as >P12345 comes before each sequence, "
                "or a table with the columns protein and sequence."
            )
        sequences: dict[str, str] = {}
        size = 0
        for line, protein, text in _from_fasta(table) if is_fasta else _from_table(table):
            table.check_memory(size := size + len(text) + 100)
            sequence = _residues(table, line, protein, text)
            if not sequence or sequences.get(protein) == sequence:
                reason = "listed twice" if sequence else "no sequence"
                table.account.leave_out(reason, 1, [f"line {line}: {protein}"])
            elif sequences.setdefault(protein, sequence) != sequence:
                raise table.error(f"{protein[:60]} is listed again with another sequence.", line)
        frame = pd.DataFrame({"protein": list(sequences), "sequence": list(sequences.values())})
        return table.result(frame, "fasta" if is_fasta else "table", "sequence")


def _residues(table: Table, line: int, protein: str, sequence: str) -> str:
    if not (sequence.isascii() and sequence.isalpha()):
        sequence, _, beyond = (_DECORATION.sub("", part) for part in sequence.partition("*"))
        if beyond.strip("*"):
            table.account.leave_out("residues after a stop (*)", 1, [f"line {line}: {protein}"])
        if wrong := re.search("[^A-Za-z]", sequence):
            cause = f"The sequence of {protein[:60]} holds {wrong[0]!r}, no amino acid."
            raise table.error(cause, line)
    check_protein(protein, sequence := sequence.upper(), table.name, line)
    return sequence


def _from_table(table: Table) -> Iterator[_Record]:
    rows = find_id_columns(table, _COLUMNS).gather(table, "protein")
    return zip(rows.lines.tolist(), rows.strings("protein"), rows.strings("sequence"), strict=True)


def _from_fasta(table: Table) -> Iterator[_Record]:
    start, protein, parts = 0, "", list[str]()
    for line, text in table.lines():
        text = text.strip().lstrip("\ufeff")
        if text.startswith(">"):
            if start:
                yield start, protein, "".join(parts)
            if not (title := _TITLE.match(text)):
                raise table.error("The > is followed by no id.", line)
            start, protein, parts = line, title[1] or title[2], []
        elif not text or text.startswith((";", "#", "```")):
            continue
        elif start:
            parts.append(text)
        else:
            table.account.leave_out("stands above the first title", 1, [f"line {line}: {text}"])
    if start:
        yield start, protein, "".join(parts)
