"""A workbook's first sheet that holds anything, as a table."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from functools import cached_property, reduce
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from ppi.core.errors import LimitError
from ppi.core.runtime import Runtime
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.delimiters import trimmed
from ppi.formats.tables.table import HEAD_ROWS, Row, Table
from ppi.formats.tables.unpacking import MAX_HELD_BYTES, MIB, check_unpacked_size, damaged

MAX_SHEET_CELLS = 60_000_000
_BATCH_CELLS = 500_000
_CELL_COLUMN = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)\d""")
_CELL_ROW = re.compile(rb"""\sr\s*=\s*["'][A-Za-z]*0*(\d{1,12})""")


class ExcelTable(Table):
    def __init__(self, stream: IO[bytes], name: str, runtime: Runtime) -> None:
        super().__init__(name, runtime)
        try:
            if zipfile.is_zipfile(stream):
                self._check_size(stream)
            stream.seek(0)
            sheet = self._first_sheet(CalamineWorkbook.from_filelike(stream))
        except (LimitError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A panic in calamine is no Exception.
            raise damaged(name, error) from None
        if sheet is None:
            raise self.error("The workbook is empty.")
        self._sheet = sheet

    @cached_property
    def head(self) -> list[Row]:
        if rows := list(islice(self.rows(), HEAD_ROWS)):
            return rows
        raise self.error("The workbook is empty.")

    def rows(self, after: int = 0) -> Iterator[Row]:
        for line, values in enumerate(self._sheet.iter_rows(), 1):
            if line > after and (cells := trimmed([_as_text(value) for value in values])):
                yield Row(line, cells)

    def batches(
        self, columns: Mapping[str, int], after: int = 0, width: int | None = None
    ) -> Iterator[Batch]:
        rows = self.rows(after)
        while some := list(islice(rows, _BATCH_CELLS // self._sheet.width + 1)):
            self.step(some[0].line)
            if len(batch := self.batch_of(some, columns, width)):
                yield batch

    def _first_sheet(self, workbook: CalamineWorkbook) -> CalamineSheet | None:
        sheets = workbook.sheets_metadata
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        for name in names:
            sheet = workbook.get_sheet_by_name(name)
            if sheet.start is not None:
                if len(names) > 1:
                    self.notes.append(f"Of {len(names)} sheets, only {name!r} was read.")
                return sheet
        return None

    def _check_size(self, stream: IO[bytes]) -> None:
        """Calamine holds a sheet as a full grid, so two cells far apart can exhaust memory."""
        packed = stream.seek(0, io.SEEK_END)
        with zipfile.ZipFile(stream) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            check_unpacked_size(self.name, unpacked, packed)
            too_large = unpacked > MAX_HELD_BYTES or any(
                _grid_cells(archive, member) > MAX_SHEET_CELLS for member in archive.infolist()
            )
        if too_large:
            raise LimitError(
                f"{self.name}: A workbook may unpack to {MAX_HELD_BYTES // MIB} MiB, and a sheet "
                f"may span {MAX_SHEET_CELLS:,} cells. Save the table as CSV."
            )


def _grid_cells(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> int:
    """Reading to the end also proves, by its checksum, that a member's stated size is true."""
    columns, height, tail = {b"A"}, 0, b""
    with archive.open(member) as stream:
        while block := stream.read(4 * MIB):
            columns.update(_CELL_COLUMN.findall(tail + block))
            height = max([height, *map(int, set(_CELL_ROW.findall(tail + block)))])
            tail = block[-64:]
    return height * max(_column_number(letters[:8].upper()) for letters in columns)


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _as_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, datetime.date) else str(value)
