"""The columns of a table that mark a row as negative, failed or not physical."""

import numpy as np
import pyarrow as pa

from ppi.formats.tables import Batch
from ppi.formats.tables.cells import NO, YES, matches

COLUMNS = {
    "outcome": [".*(result|outcome)|status|call|class|(is)?(positive|detected|hit)|y"],
    "mode": ["mode"],
    "kind": [
        "(interaction|edge|link|relation|network|evidence|experimentalsystem)(types?|category)",
        "(shared)?interaction|networkgroup|relation(ship)?|type|kind|category",
    ],
    "negative": ["(is)?negative"],
    "failed": ["(is)?(failed|autoactivator)|(is|potential)?contaminant"],
    "predicted": ["(is)?(predicted|genetic)"],
    "physical": ["(is)?physical"],
}
# PSI-MI's terms, by id and by name.
GENETIC = (
    r"(?i)MI:(?:0208|0254|079[4-9]|080[0-2]|093[0-5]|236[89]|23[7-9]\d|24\d\d)|genetic|synthetic"
    "|suppressi|epistasis|phenotypic|dosage"
)
NOT_PHYSICAL = (
    r"(?i)MI:(?:0403|2364|2286|1110)|co.?locali[sz]|proximity|functional.association|predict"
)
PHYSICAL = r"(?i)MI:(?:091[45]|0407)|(?:^|[|;,] ?)(?:physical|direct.inter|binding)"
RNA_METHOD = r"(?i)^(?:affinity capture|protein)-RNA$"
# OmniPath's, GeneMANIA's and STRING's words for other edges.
_OTHER_EDGE = (
    r"(?i)^(?:pathway|functional|regulat\w+|expression)$|transcriptional|co.?(?:express|occur"
    r"|citation)|text.?mining|neighbou?rhood|shared.protein|protein.[dr]na|[dr]na.protein|mirna"
    r"|lncrna|small.molecule|(?:drug|tf).target|no[nt].?physical|controls-expression"
)
_NEGATIVE = r"(?i)^(?:neg|(?:\w+.)?negative|false|no|no[nt]?.?(?:interact|bind|detect)\w*|decoy)$"
_POSITIVE = rf"(?i){YES}|^(?:\w+ positive|interact(?:s|ing|ion|or)|\++|detected|observed)$"
_FAILED = (
    r"(?i)fail|auto.?activ|inconclusive|invalid|contamina|false.positive|not.(?:tested|done)"
    r"|untested|^n\.?[dt]\.?$|retracted|rejected"
)
_MISSING = r"(?i)^(?:|-|n/?a|nan|null|none|#n/a|\?)$"
_NOT_PHYSICAL_REASON = "not a physical interaction"
# For each column, the cells that leave a row out, and why.
_LEFT_OUT = {
    **dict.fromkeys(("label", "outcome", "kind"), (_FAILED, "the test failed")),
    "method": (RNA_METHOD, "a protein with an RNA"),
    "negative": (_POSITIVE, "a negative result"),
    "failed": (_POSITIVE, "the test failed"),
    "predicted": (_POSITIVE, _NOT_PHYSICAL_REASON),
    "physical": (NO, _NOT_PHYSICAL_REASON),
}


def without_non_interactions(rows: Batch, is_cytoscapes: bool) -> Batch:
    """With a `label` of 0 for tested negatives. These must be all the table's rows."""
    for key, (cells, reason) in _LEFT_OUT.items():
        rows = rows.drop(rows.matches(key, cells), reason) if key in rows else rows
    if "mode" in rows and (binds := rows.matches("mode", "^binding$")).any():
        rows = rows.keep(binds, "another mode than binding")  # as in STRING's actions
    for key in rows.select("kind", "mode").columns:
        kinds = rows.text(key)
        other = matches(kinds, f"{GENETIC}|{NOT_PHYSICAL}|{_OTHER_EDGE}")
        # To Cytoscape pd is protein-DNA, but to a laboratory it is a pull-down.
        if is_cytoscapes or matches(kinds, "^pp$").any():
            other |= matches(kinds, "^p[dr]$")
        rows = rows.drop(other & ~matches(kinds, PHYSICAL), _NOT_PHYSICAL_REASON)
    if "label" in rows:
        return _with_labels(rows)
    for key in () if "label" in rows.table.choices else rows.select("outcome", "kind").columns:
        yes, no, missing = _signs(rows.text(key))
        # Among other numbers or letters, 0 is a category. Of an edge's kind, -1 is its sign.
        if not (yes | no | missing).all() or (key == "kind" and rows.matches(key, "^-1").any()):
            no = rows.matches(key, _NEGATIVE)
        if no.any() or (key == "outcome" and (yes | missing).all() and yes.any()):
            rows.table.note(f"Column {rows.table.name_of(key)} says which pairs interact.")
            rows = rows.with_columns(label=(~no).astype(np.int64))
            return rows.keep(yes | no if yes.any() else ~missing, f"the {key} is unclear")
    return rows


def _with_labels(rows: Batch) -> Batch:
    yes, no, missing = _signs(rows.text("label"))
    if missing.all():  # as Gephi leaves its column of captions
        return rows.with_columns(label=np.full(len(rows), np.nan))
    option = rows.table.columns_option("label=none")
    cause = f"The label is '{{}}', but must be 1 or 0. To read no labels, give {option}."
    rows.refuse(~(yes | no | missing), "label", cause)
    return rows.with_columns(label=yes.astype(np.int64)).drop(missing, "the label is missing")


def _signs(cells: pa.Array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which cells are positive, negative and missing. A dash is negative beside a plus."""
    minus = matches(cells, "^[-−]$") & matches(cells, r"^\++$").any()
    no = matches(cells, f"{NO}|{_NEGATIVE}") | minus
    return matches(cells, _POSITIVE), no, matches(cells, _MISSING) & ~no
