"""Obeying the columns that plainly say that a row is negative, failed or not physical.

What a column means is settled by all its cells together, so the order of the rows cannot matter.
"""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import NO, YES, matches
from ppi.formats.tables.header import plain_name

# PSI-MI's terms, by id and by name.
GENETIC = (
    r"(?i)MI:(?:0208|0254|079[4-9]|080[0-2]|093[0-5]|236[89]|23[7-9]\d|24\d\d)|genetic|synthetic"
    "|suppressi|epistasis|phenotypic|dosage"
)
NOT_PHYSICAL = (
    r"(?i)MI:(?:0403|2364|2286|1110)|co.?locali[sz]|proximity|functional.association|predict"
)
PHYSICAL = "MI:(?:091[45]|0407)"
RNA_METHOD = r"(?i)^(?:affinity capture|protein)-RNA$"
# Cytoscape's, OmniPath's, GeneMANIA's and STRING's words for other edges.
_OTHER_EDGE = (
    r"(?i)^(?:p[dr]|pathway|functional|regulat\w+|expression)$|transcriptional|co.?(?:express|occur"
    r"|citation)|text.?mining|neighbou?rhood|shared.protein|protein.[dr]na|[dr]na.protein|mirna"
    r"|lncrna|small.molecule|(?:drug|tf).target|no[nt].?physical|controls-expression"
)
_NEGATIVE = (
    r"(?i)^(?:neg(?:ative)?|false|no|not?.(?:interact|bind|growth|detect|observ)\w*|non.?interact\w*"
    r"|non.?bind\w*|(?:true|test|tested).negative|negative.(?:result|control|interaction)|decoy)$"
)
_POSITIVE = r"(?i)^(?:\w+ )?positive$|^interact(?:s|ing|ion|or)$|^(?:\++|detected|observed)$"
_FAILED = (
    r"(?i)fail|auto.?activ|^aa$|inconclusive|invalid|contamina|false.positive|not.(?:tested|done)"
    r"|untested|undetermined|^n\.?[dt]\.?$|retracted|rejected|^error$"
)
_MISSING = r"(?i)^(?:|-|n/?a|nan|null|none|#n/a|\?)$"

_KIND = (
    "(shared)?interaction|(interaction|edge|link|relation(ship)?|network|association|evidence"
    "|experimentalsystem)?(types?|kind|class|category)|mode|relation(ship)?|networkgroup"
)
_RESULT = (
    ".*(result|outcome|verdict)|(final|test|retest|y2h|screen|assay|interaction)*(status|call)"
    "|(is|has)?(positive|detected|interact(ion|or|ed|ing)|hit|bind(s|er|ing))|growth|(ground)?truth|y"
)
_TRUE_LEAVES_OUT = {
    "(is)?negative": "a negative result",
    "(is|test)?failed|(is)?autoactivat(or|ion|ing)|(is|potential)?contaminant": "the test failed",
    "(is)?(genetic|predicted)": "not a physical interaction",
}
_PHYSICAL_FLAG = "(is)?physical"
_ANY = re.compile("|".join([_KIND, _RESULT, *_TRUE_LEAVES_OUT, _PHYSICAL_FLAG]))


def is_verdict(name: str) -> bool:
    return bool(_ANY.fullmatch(plain_name(name)))


def obeyed(rows: Batch, names: Sequence[str]) -> Batch:
    """Without the rows that these columns rule out, and with a `label` if some are negative.

    The column called `names[n]` is under the key `n`. A column of labels has the last word.
    """
    settled = "label" in rows or rows.table.choice("label")
    for key, name in ((str(number), name) for number, name in enumerate(names)):
        plain = plain_name(name)
        for pattern, reason in _TRUE_LEAVES_OUT.items():
            if re.fullmatch(pattern, plain):
                rows = rows.drop(matches(rows.text(key), rf"{YES}|^\+$"), reason)
        if re.fullmatch(_PHYSICAL_FLAG, plain):
            rows = rows.drop(matches(rows.text(key), NO), "not a physical interaction")
        if is_kind := bool(re.fullmatch(_KIND, plain)):
            rows = physical(rows, key)
        if plain == "mode" and matches(rows.text(key), "^binding$").any():  # as in STRING's actions
            rows = rows.keep(matches(rows.text(key), "^binding$"), "another mode than binding")
        if is_kind or re.fullmatch(_RESULT, plain):
            rows = _without_failures(rows, key)
            rows = rows if settled else _labelled(rows, key, name, is_kind)
    return rows


def physical(rows: Batch, key: str) -> Batch:
    """A row that lists several kinds stays if one of them is physical."""
    cells = rows.text(key)
    other = matches(cells, f"{GENETIC}|{NOT_PHYSICAL}|{_OTHER_EDGE}")
    also = matches(cells, rf"(?i){PHYSICAL}|(?:^|[|;,] ?)(?:physical|direct.inter|binding)")
    return rows.drop(other & ~also, "not a physical interaction")


def _without_failures(rows: Batch, key: str) -> Batch:
    return rows.drop(matches(rows.text(key), _FAILED), "the test failed")


def with_labels(rows: Batch, name: str) -> Batch:
    """Two unknown words are likelier two classes than captions, so they get an error."""
    cells = rows.text("label")
    captions = len(pc.unique(cells)) > 2 and not np.logical_or(*_signs(cells, True)).any()
    if captions and not rows.table.choice("label"):
        rows.table.note(f"Column {name} holds no 1 or 0, and was not read.")
        return rows.select(*(key for key in rows.columns if key != "label"))
    rows = _without_failures(rows, "label")
    yes, no = _signs(rows.text("label"), True)
    missing = matches(rows.text("label"), _MISSING) & ~no
    rows.refuse(~(yes | no | missing), "label", f"Column {name} holds '{{}}', but must be 1 or 0.")
    return rows.with_columns(label=yes.astype(np.int64)).drop(missing, "the label is missing")


def _signs(cells: pa.Array, coded: bool) -> tuple[np.ndarray, np.ndarray]:
    """Which cells are positive, and which negative: in words, or also `coded` as 0, N or -."""
    yes, no = matches(cells, f"{YES}|{_POSITIVE}"), matches(cells, _NEGATIVE)
    if coded:
        no |= matches(cells, NO) | (matches(cells, "^[-−]$") & matches(cells, r"^\++$").any())
    return yes, no


def _labelled(rows: Batch, key: str, name: str, is_kind: bool) -> Batch:
    cells = rows.text(key)
    missing, (yes, no) = matches(cells, _MISSING), _signs(cells, coded=True)
    # Among other numbers or letters, 0 and N are categories. Of an edge's type, -1 is its sign.
    signed = is_kind and plain_name(name) != "class" and matches(cells, "^-1").any()
    if signed or not (yes | no | missing).all():
        yes, no = _signs(cells, coded=False)
    if not no.any():
        if len(kinds := pc.unique(cells.filter(~yes & ~missing))) > 1:
            listing = ", ".join(map(repr, sorted(kinds.to_pylist())[:8]))
            rows.table.note(f"Every row was taken whose {name} is {listing} or the like.")
        return rows.drop(missing & yes.any() & (not is_kind), f"the {name} is unclear")
    known = yes | no if yes.any() else np.ones(len(rows), bool)
    if "label" in rows:
        cause = (
            f"{name} is '{{}}', but another column disagrees. Choose one: `columns='label=NAME'`."
        )
        rows.refuse(known & (no == rows.numbers("label")), key, cause)
    rows.table.note(f"Column {name} says which rows are negative.")
    return rows.with_columns(label=(~no).astype(np.int64)).keep(known, f"the {name} is unclear")
