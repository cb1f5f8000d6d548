"""PSI-MITAB 2.5 to 2.8, and IntAct's extensions of it."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.ids import ACCESSION, ISOFORM_OR_CHAIN
from ppi.formats.dialects.non_interactions import GENETIC, NOT_PHYSICAL, PHYSICAL
from ppi.formats.options import ReadOptions
from ppi.formats.tables import Batch, Dialect, Header, Table, find_header
from ppi.formats.tables.cells import as_mask, extract, matches
from ppi.formats.tables.dialect import CELL

# Each column's place in the standard, and its name.
_COLUMNS = {
    **{f"protein_{side}": (at, f"ids?interactor{side}") for at, side in enumerate("ab")},
    **{f"other_{side}": (at, f"altids?interactor{side}") for at, side in enumerate("ab", 2)},
    **{f"taxon_{side}": (at, f"taxidinteractor{side}") for at, side in enumerate("ab", 9)},
    **{f"type_{side}": (at, f"types?interactor{side}") for at, side in enumerate("ab", 20)},
    "method": (6, "interactiondetectionmethods?"),
    "kind": (11, "interactiontypes?"),
    "scores": (14, "confidencevalues?"),
    "expanded": (15, "(complex)?expansion(methods?)?"),
    "negative": (35, "negative"),
}
_NAMES = {key: [name] for key, (_, name) in _COLUMNS.items()}
_INTACT_31_COLUMNS = {"type_a": 21, "type_b": 22, "expanded": 24}
_RECORD = Dialect(
    "MITAB",
    rf"(?=[^:\t]+:|DIP-|-\t)(?={CELL}{{11}})(?:(?:{CELL}{{6}}|{CELL}{{11}})[^\t]*MI:|{CELL}{{9}}taxid:)",
)
_UNIPROT = (
    r'(?:^|\|)\s*(?i:uniprot(?:kb)?|uniprot/swiss-prot|uniprot/trembl|swiss-?prot):"?'
    rf'(?P<found>{ACCESSION}{ISOFORM_OR_CHAIN}*)"?'
)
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
    return _RECORD.recognises(table) or _named(table) is not None


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    header = _header(table)
    columns = {k: at for k, at in header.columns.items() if options.organism or "taxon" not in k}
    columns |= table.columns_of(header.names, {"strength": []})
    patterns, choice = [_SCORE, _BARE_SCORE], table.choices.get("strength")
    if columns.get("strength", -1) == columns.get("scores"):
        del columns["strength"]
        patterns.append(f"^(?:[^|]*:)?{_NUMBER}[^|]*$")
    elif choice and choice not in table.honoured:  # One of the names within that column.
        patterns = [rf'(?i)(?:^|\|)"?{re.escape(choice.name)}"?:{_NUMBER}']
    table.record_columns(header.names, {k: v for k, v in columns.items() if v < len(header.names)})
    table.merge_roles("strength", ["strength"] if "strength" in columns else ["scores"])
    table.merge_roles("filters", [key for key in columns if not re.match("protein|strength", key)])
    for batch in table.batches(columns, header.line):
        batch = batch.drop(pc.starts_with(batch.text("protein_a"), "ID"), "repeats the header")
        if "kind" in batch:
            batch.refuse(pc.equal(batch.text("kind"), ""), "kind", "The MITAB row is cut short.")
        batch = _protein_interactions(batch)
        if "strength" not in batch:
            scores = pc.coalesce(*(batch.extract("scores", form) for form in patterns))
            batch = batch.with_columns(strength=scores)
            if choice and scores.null_count < len(scores):
                table.honoured.add(choice)
        ends = {f"protein_{side}": _accessions(batch, side) for side in "ab"}
        yield batch.with_columns(**ends, expanded=batch.matches("expanded", _EXPANDED))


def _header(table: Table) -> Header:
    """The standard's places, unless a header shows that columns were deleted or moved."""
    named = _named(table)
    width = max((len(row.cells) for row in table.sample), default=0)
    columns = {key: at for key, (at, _) in _COLUMNS.items()}
    columns |= _INTACT_31_COLUMNS if width == 31 else {}
    if named and not (_RECORD.recognises(table) and named.columns.items() <= columns.items()):
        return named
    names = [*(named.names if named else ()), *[""] * width][:width]
    columns |= table.columns_of(names, dict.fromkeys(columns, ()))
    return Header(_RECORD.header(table).line, columns, names)


def _named(table: Table) -> Header | None:
    """A header with MITAB's names, above ids that are written as MITAB writes them."""
    header = find_header(table, _NAMES, ["protein_a", "protein_b"])
    ids = [row.cell(header.columns["protein_a"]) for row in table.sample] if header else []
    return header if 2 * sum(":" in cell for cell in ids) >= len(ids) else None


def _protein_interactions(batch: Batch) -> Batch:
    batch = batch.drop(batch.matches("negative", "(?i)^true$"), "a negative result")
    for pattern, reason in ((GENETIC, "a genetic"), (NOT_PHYSICAL, "not a physical")):
        # A row that merges several reports lists each one's kind.
        if (other := batch.matches("kind", pattern)).any():
            batch = batch.drop(other & ~batch.matches("kind", PHYSICAL), f"{reason} interaction")
    batch = batch.drop(batch.matches("method", _ONLY_PREDICTED), "not a physical interaction")
    others = _is_no_protein(batch, "a") | _is_no_protein(batch, "b")
    return batch.drop(others, "an interactor is not a protein")


def _is_no_protein(batch: Batch, side: str) -> np.ndarray:
    types, ids = batch.text(f"type_{side}"), batch.text(f"protein_{side}")
    other_type = matches(types, r'^(?:psi-mi:)?"?MI:\d') & ~matches(types, _PROTEIN_TYPE)
    return other_type | as_mask(pc.match_substring_regex(ids, _NO_PROTEIN))


def _accessions(batch: Batch, side: str) -> pa.Array:
    """The UniProt accession among the ids or the alternative ids, or else the first id."""
    ids = batch.text(f"protein_{side}")
    # Nearly all are this plain, and matching is several times as quick as extracting.
    involved = pc.invert(pc.match_substring_regex(ids, f"^uniprotkb:{ACCESSION}$"))
    listed, others = ids.filter(involved), batch.text(f"other_{side}").filter(involved)
    found = pc.coalesce(
        extract(listed, _UNIPROT + r"(?:[|(.]|$)"),
        # An alternative id with a remark, such as P2RY12(gene name), is no accession.
        extract(others, _UNIPROT + r"(?:\||$)"),
        extract(listed, _FIRST_ID),
    )
    return pc.replace_with_mask(pc.utf8_slice_codeunits(ids, len("uniprotkb:")), involved, found)
