"""Reading protein sequences, from FASTA or from a table."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from ppi.core.runtime import Runtime
from ppi.core.sequences import check_protein
from ppi.formats.dialects.domain_table import PROTEIN_NAMES
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.header import Header, find_header
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Table

_COLUMNS = {"protein": [*PROTEIN_NAMES, "name"], "sequence": ["(protein|aa)?seq(uence)?"]}
_UNIPROT_TITLE = re.compile(r"(?:sp|tr)\|([^|]+)")
# Spaces, position numbers and alignment gaps, as sequences are copied from web pages.
_DECORATION = re.compile(r"[\s\d.\0-]+")


class _Record(NamedTuple):
    line: int
    protein: str
    sequence: str


def read_sequences(source: Source, *, runtime: Runtime | None = None) -> Read:
    """protein and sequence, in capitals. A UniProt title gives its accession."""
    with open_table(source, runtime, "sequences", _header) as table:
        fasta = any(row.cells[0].startswith(">") for row in table.head)
        header = None if fasta else _header(table)
        if not fasta and header is None:
            raise table.error(
                "Expected FASTA, in which a line such as >P12345 comes before each sequence, "
                "or a table with the columns protein and sequence, which `columns` can name."
            )
        sequences: dict[str, str] = {}
        size = 0
        for record in _from_table(table, header) if header else _from_fasta(table):
            size += len(record.sequence) + 100
            table.check_memory(size)
            _add(table, sequences, record)
        frame = pd.DataFrame({"protein": list(sequences), "sequence": list(sequences.values())})
        return table.result(frame, "fasta" if fasta else "table", "sequence")


def _header(table: Table) -> Header | None:
    return find_header(table, _COLUMNS, list(_COLUMNS))


def _add(table: Table, sequences: dict[str, str], record: _Record) -> None:
    line, protein, sequence = record
    if not sequence.isalpha():
        sequence, _, beyond = (_DECORATION.sub("", part) for part in sequence.partition("*"))
        if beyond.strip("*"):
            table.account.leave_out("residues after a stop (*)", 1, [f"line {line}: {protein}"])
    if sequence and not (sequence.isascii() and sequence.isalpha()):
        wrong = re.findall("[^A-Za-z]", sequence)[0]
        raise table.error(f"The sequence of {protein[:60]} holds {wrong!r}, no amino acid.", line)
    check_protein(protein, sequence.upper(), table.name, line)
    example = [f"line {line}: {protein}"]
    if not sequence:
        table.account.leave_out("no sequence", 1, example)
    elif protein not in sequences:
        sequences[protein] = sequence.upper()
    elif sequences[protein] == sequence.upper():
        table.account.leave_out("listed twice", 1, example)
    else:
        raise table.error(f"{protein[:60]} is listed again with another sequence.", line)


def _from_table(table: Table, header: Header) -> Iterator[_Record]:
    for batch in header.batches(table):
        batch = batch.with_ids("protein")
        columns = (batch.text(key).to_pylist() for key in _COLUMNS)
        yield from map(_Record, batch.lines.tolist(), *columns)


def _from_fasta(table: Table) -> Iterator[_Record]:
    start, protein, parts = 0, "", []  # type: tuple[int, str, list[str]]
    for line, text in table.lines():
        text = text.strip().lstrip("\ufeff")
        if text.startswith(">"):
            if start:
                yield _Record(start, protein, "".join(parts))
            start, protein, parts = line, _protein_of(table, text, line), []
        elif not text or text.startswith((";", "#", "```")):
            continue
        elif start:
            parts.append(text)
        else:
            table.account.leave_out("stands above the first title", 1, [f"line {line}: {text}"])
    if start:
        yield _Record(start, protein, "".join(parts))


def _protein_of(table: Table, title: str, line: int) -> str:
    words = title[1:].split(maxsplit=1)
    if not words:
        raise table.error("The > is followed by no id.", line)
    uniprot = _UNIPROT_TITLE.match(words[0])
    return uniprot[1] if uniprot else words[0]
