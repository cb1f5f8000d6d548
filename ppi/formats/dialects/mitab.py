"""PSI-MITAB 2.5 to 2.8, and IntAct's extensions of it."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.ids import ACCESSION, ISOFORM_OR_CHAIN
from ppi.formats.dialects.dialect import line_above_data, mostly
from ppi.formats.dialects.verdicts import GENETIC, NOT_PHYSICAL, PHYSICAL
from ppi.formats.options import ReadOptions
from ppi.formats.tables.batch import Batch, as_mask
from ppi.formats.tables.cells import extract, matches
from ppi.formats.tables.header import Header, columns_of, find_header, has_columns
from ppi.formats.tables.table import Row, Table

_COLUMNS = {"protein_a": 0, "protein_b": 1, "other_a": 2, "other_b": 3, "method": 6}
_COLUMNS |= {"taxon_a": 9, "taxon_b": 10, "kind": 11, "scores": 14}
_STANDARD_COLUMNS = {"expansion": 15, "type_a": 20, "type_b": 21, "negative": 35}
_INTACT_31_COLUMNS = {"type_a": 21, "type_b": 22, "expansion": 24}
_NAMES = {
    **{f"protein_{side}": [f"ids?interactor{side}"] for side in "ab"},
    **{f"other_{side}": [f"altids?interactor{side}"] for side in "ab"},
    **{f"type_{side}": [f"types?interactor{side}"] for side in "ab"},
    **{f"taxon_{side}": [f"taxidinteractor{side}"] for side in "ab"},
    "kind": ["interactiontypes?"],
    "scores": ["confidencevalues?"],
    "method": ["interactiondetectionmethods?"],
    "expansion": ["(complex)?expansion(methods?)?"],
    "negative": ["negative"],
}

_UNIPROT = (
    r'(?:^|\|)\s*(?i:uniprot(?:kb)?|uniprot/swiss-prot|uniprot/trembl|swiss-?prot):"?'
    rf'(?P<found>{ACCESSION}{ISOFORM_OR_CHAIN}*)"?'
)
# An alternative id with a remark, such as P2RY12(gene name), is no accession.
_ALTERNATIVE_UNIPROT = _UNIPROT + r"(?:\||$)"
_FIRST_ID = r'^(?:[^:|]*:)?"?(?P<found>[^"|(]*)'
_NO_PROTEIN = r'(?i)^(?:(?:chebi|chembl[^:]*|pubchem[^:]*|complex[^:]*|rnacentral):|intact:"?CPX-)'
_PROTEIN_TYPE = "MI:032[679]"  # protein, peptide, unknown
# Detection methods: prediction, interologs and text mining.
_ONLY_PREDICTED = r"^(?:[^|]*MI:(?:006[34]|0087|0110)[^|]*\|?)+$"
_EXPANDED = "(?i)MI:106[0-2]|spoke|matrix|bipartite"
_NUMBER = r'"?(?P<found>[+-]?\d*[.,]?\d+(?:[eE][+-]?\d+)?)'
# The scores that are known to run from 0 to 1. HIPPIE's stands there without a name.
_SCORE = rf"(?i)(?:miscore|mentha-score|mint-score|hippie[^:|]*):{_NUMBER}"
_BARE_SCORE = r"^(?P<found>0?[.,]\d+|[01](?:[.,]0+)?)$"


def recognises(table: Table) -> bool:
    return mostly(table, _is_record) or _named(table) is not None


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    header = _header(table)
    columns = {k: at for k, at in header.columns.items() if options.organism or "taxon" not in k}
    columns |= columns_of(table, header.names, {"strength": []})
    patterns = [_SCORE, _BARE_SCORE]
    choice = table.choice("strength")
    if columns.get("strength", -1) == columns.get("scores"):
        del columns["strength"]
        patterns.append(f"^(?:[^|]*:)?{_NUMBER}[^|]*$")
    elif choice and choice not in table.honoured:  # One of the names within that column.
        patterns = [rf'(?i)(?:^|\|)"?{re.escape(choice.name)}"?:{_NUMBER}']
    for batch in table.batches(columns, header.line):
        batch = batch.drop(pc.starts_with(batch.text("protein_a"), "ID"), "repeats the header")
        if "kind" in batch:
            batch.refuse(pc.equal(batch.text("kind"), ""), "kind", "The MITAB row is cut short.")
        absent = _NAMES.keys() - batch.columns.keys() - {"taxon_a", "taxon_b"}
        batch = batch.with_columns(**dict.fromkeys(absent, pa.repeat("", len(batch))))
        batch = _protein_interactions(batch)
        if "strength" not in batch:
            scores = pc.coalesce(*(extract(batch.text("scores"), form) for form in patterns))
            batch = batch.with_columns(strength=scores)
            if choice and scores.null_count < len(scores):
                table.honoured.add(choice)
        yield batch.with_columns(
            protein_a=_accessions(batch, "a"),
            protein_b=_accessions(batch, "b"),
            expanded=matches(batch.text("expansion"), _EXPANDED),
        )


def _header(table: Table) -> Header:
    """The standard's positions, unless a header shows that columns were deleted or moved."""
    named = _named(table)
    names = named.names if named else [""] * max((len(r.cells) for r in table.sample), default=0)
    columns = _COLUMNS | (_INTACT_31_COLUMNS if len(names) == 31 else _STANDARD_COLUMNS)
    moved = named and any(columns.get(key, at) != at for key, at in named.columns.items())
    if named and (moved or not mostly(table, _is_record)):
        return named
    after = line_above_data(table, _is_record, "MITAB")
    return Header(after, columns | columns_of(table, names, dict.fromkeys(columns, ())), names)


def _named(table: Table) -> Header | None:
    """A header with MITAB's names, above ids that are written as MITAB writes them."""
    if not has_columns(table, *_NAMES["protein_a"], *_NAMES["protein_b"]):
        return None
    header = find_header(table, _NAMES, ["protein_a", "protein_b"])
    prefixed = header and mostly(table, lambda row: ":" in row.cell(header.columns["protein_a"]))
    return header if prefixed else None


def _is_record(row: Row) -> bool:
    described = "MI:" in row.cell(6) + row.cell(11) or row.cell(9).startswith("taxid:")
    return len(row.cells) >= 12 and described and bool(re.match(r"[^:]+:|DIP-|-$", row.cells[0]))


def _protein_interactions(batch: Batch) -> Batch:
    batch = batch.drop(matches(batch.text("negative"), "(?i)^true$"), "a negative result")
    if matches(batch.text("kind"), f"{GENETIC}|{NOT_PHYSICAL}").any():
        for pattern, reason in ((GENETIC, "a genetic"), (NOT_PHYSICAL, "not a physical")):
            kinds = batch.text("kind")  # A row that merges several reports lists each one's.
            other = matches(kinds, pattern) & ~matches(kinds, PHYSICAL)
            batch = batch.drop(other, f"{reason} interaction")
    batch = batch.drop(matches(batch.text("method"), _ONLY_PREDICTED), "not a physical interaction")
    return batch.drop(
        _is_no_protein(batch, "a") | _is_no_protein(batch, "b"), "an interactor is not a protein"
    )


def _is_no_protein(batch: Batch, side: str) -> np.ndarray:
    types = batch.text(f"type_{side}")
    other_type = matches(types, r'^(?:psi-mi:)?"?MI:\d') & ~matches(types, _PROTEIN_TYPE)
    ids = batch.text(f"protein_{side}")
    # Most are UniProt's, and what is left has few distinct cells to try.
    return other_type | matches(pc.if_else(pc.starts_with(ids, "uniprotkb:"), "", ids), _NO_PROTEIN)


def _accessions(batch: Batch, side: str) -> pa.Array:
    """The UniProt accession among the ids or the alternative ids, or else the first id."""
    ids = batch.text(f"protein_{side}")
    # Nearly all are this plain, and matching is several times as quick as extracting.
    involved = pc.invert(pc.match_substring_regex(ids, f"^uniprotkb:{ACCESSION}$"))
    plain = pc.utf8_slice_codeunits(ids, len("uniprotkb:"))
    if not len(listed := ids.filter(involved)):
        return plain
    others = batch.take(np.flatnonzero(as_mask(involved))).text(f"other_{side}")
    found = pc.coalesce(
        extract(listed, _UNIPROT + r"(?:[|(.]|$)"),
        extract(others, _ALTERNATIVE_UNIPROT),
        extract(listed, _FIRST_ID),
    )
    return pc.replace_with_mask(plain, involved, found)
