"""Reading what is known of protein pairs: solved in a structure, predicted, or cross-linked."""

from pathlib import PurePath

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ppi.formats.coordinates.jobs import NO_SCORES
from ppi.formats.result import ENDS, Read
from ppi.formats.tables import Batch, Table, find_id_columns, named_id_columns

_SIDES = {"a": "[a1]", "b": "[b2]"}
_COLUMNS = {
    **{
        f"protein_{side}": [f"(protein|prot|p|uniprot|accession|interactor|gene)(id|ac)?{mark}"]
        for side, mark in _SIDES.items()
    },
    "touch": ["touch(es)?|(in)?contact|direct|label"],
    "source": ["pdb(id|code)?", "source|modelentityid"],
    "kind": ["type"],
    **{f"residues_{side}": [f"residues{mark}|p{mark}ires"] for side, mark in _SIDES.items()},
    **{
        f"link_{side}": [f"((abs|seq)pos|residue|position|site){mark}"]
        for side, mark in _SIDES.items()
    },
    "decoy": ["(is)?decoy"],
    "ipsae": ["(max)?ipsae"],
    "iptm": ["iptm"],
}
_OTHER_SCORES = ".*(pdockq|plddt|iptm|ipsae|(model|ranking)(confidence|score)).*|[im]?(ptm|pae)"
_RESIDUES = r"^\[?(\d{1,6}(-\d{1,6})?[,; ]*)*\]?$"
# Interactome3D's homology models, and INSIDER's models and predictions.
_MODELLED = "(?i)^(model|dom_dom_model|eclair|i3d)$"


def has_protein_contacts(table: Table) -> bool:
    return named_id_columns(table, _COLUMNS) is not None


def protein_contacts(table: Table) -> Read:
    """The rows as `solved_pairs` gives them."""
    rows = find_id_columns(table, _COLUMNS).gather(table, *ENDS)
    is_settled = rows.select("touch", "ipsae", "iptm").columns or "iptm" in table.choices
    if table.has_columns(_OTHER_SCORES) and not is_settled:
        raise table.error(
            "It has a predictor's scores, but neither ipSAE nor ipTM. Name the nearest, as in "
            "`columns='iptm=NAME'`. If its pairs are solved structures, give `columns='iptm=none'`."
        )
    is_linked = "link_a" in rows or table.has_columns("linkpos1|crosslink(type|er)")
    format = "cross-links" if is_linked else "table"
    if table.has_columns("prot1", "type") or table.has_columns("p1ires"):
        format = "Interactome3D" if "kind" in rows else "Interactome INSIDER"
        modelled = rows.matches("kind" if "kind" in rows else "source", _MODELLED)
        rows = rows.drop(modelled, "a model without a score, and no solved structure")
    if "decoy" in rows:
        rows = rows.drop(rows.yes_or_no("decoy"), "a decoy")
    if is_linked:
        within = pc.equal(*map(rows.text, ENDS))
        rows = rows.drop(within, "a link that may lie within one molecule")
    pairs = solved_pairs(rows.select(*ENDS).frame(), table.name)
    for score in (name for name in ("ipsae", "iptm") if name in rows):
        pairs[score] = rows.numbers(score)
        rows.refuse(abs(pairs[score] - 0.5) > 0.5, score, f"The {score} {{}} is not from 0 to 1.")
    for side in _SIDES:
        pairs[f"residues_{side}"] = _residues(rows, f"{'link' if is_linked else 'residues'}_{side}")
    stated = rows.text("source").to_pandas()
    predicted = pairs[["ipsae", "iptm"]].notna().any(axis=1)
    if "touch" not in rows:
        # In a table of predictions alone, a row without a score is a job that failed.
        failed = ~predicted & ("ipsae" in rows or "iptm" in rows)
        table.account.leave_out(NO_SCORES, failed.sum())
        pairs = pairs[~failed]
    pairs = pairs.assign(
        touch=pd.Series(rows.yes_or_no("touch")) if "touch" in rows else True,
        evidence=predicted.map({True: "predicted", False: "cross-link" if is_linked else "solved"}),
        source=stated.where(stated != "", pairs["source"]),
    )
    return table.result(pairs.reset_index(drop=True), format)


def solved_pairs(ends: pd.DataFrame, file: str) -> pd.DataFrame:
    """The tidy table, from two columns of proteins.

    `evidence` is solved, predicted or cross-link. `touch` is false for two chains that do not meet.
    Residues are written as 5,7-9. What is not known is empty.
    """
    return ends.set_axis(ENDS, axis=1).assign(
        touch=True,
        evidence="solved",
        source=PurePath(file).name,
        residues_a="",
        residues_b="",
        ipsae=np.nan,
        iptm=np.nan,
    )


def _residues(rows: Batch, key: str) -> pd.Series:
    rows.refuse(~rows.matches(key, _RESIDUES), key, "'{}' is no list of residues, such as 5,7-9.")
    return rows.text(key).to_pandas().str.strip("[],; ").str.replace("[,; ]+", ",", regex=True)
