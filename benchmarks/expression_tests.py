"""How often the tests of genes find what is not there, and how much they find of what is."""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare_matrix
from ppi.expression.selection.select import USUAL_Q, select_genes
from ppi.formats.expression.labels import Labelled

Studies = Callable[[str], Labelled]
Rows = Iterator[dict[str, Any]]

# Each study's largest class. The default test's constants were set on the first three.
ONE_CLASS = {
    "leukemia": ("golub", "ALL"),
    "colon": ("alon_colon", "tumor"),
    "van 't Veer": ("vantveer", "NODM"),
    "lymphoma": ("alizadeh96", "DLBCL"),
}
UNEQUAL = ((4, 12), (6, 35))
METHODS = ("robust-t", "moderated-t")
RUNS, DRAWS = 100, 40
_VOOM = """
suppressMessages(library(edgeR)); files <- commandArgs(TRUE)
counts <- as.matrix(read.delim(files[1], row.names = 1))
design <- model.matrix(as.formula(files[3]), read.delim(files[2]))
y <- calcNormFactors(DGEList(counts[filterByExpr(counts, design), ]))
fit <- eBayes(lmFit(voom(y, design), design))
writeLines(rownames(topTable(fit, ncol(design), Inf, p.value = 0.05)))
"""


def found(matrix: pd.DataFrame, labels: pd.Series, method: str, **design: Any) -> set[str]:
    """Every method gets values without their levels, as the default does."""
    table = select_genes(
        matrix, labels, method, preparation=Preparation(level="yes"), **design
    ).table
    return set(table["gene"][table["q_value"] <= USUAL_Q])


def _counts(matrix: pd.DataFrame, labels: pd.Series) -> np.ndarray:
    return np.array([len(found(matrix[labels.index], labels, each)) for each in METHODS])


def false_findings(study: Studies) -> Rows:
    """To make a class twice as variable, its log2 departures from the gene's mean are doubled."""
    for title, (name, label) in ONE_CLASS.items():
        data = study(name)
        samples = data.labels.index[data.labels == label]
        logs, row = prepare_matrix(data.matrix[samples])[0], {"One class of": title}
        for sizes, doubled in product(UNEQUAL, (False, True)):
            random, runs = np.random.default_rng(sizes), np.zeros(2, dtype=int)
            classes = np.repeat([0, 1], sizes)[: len(samples)]
            for _ in range(RUNS):
                labels = pd.Series(classes, random.permutation(samples)[: len(classes)])
                matrix = (logs if doubled else data.matrix)[labels.index]
                if doubled:
                    matrix += matrix.sub(matrix.mean(axis=1), axis=0) * (classes == 0)
                runs += _counts(matrix, labels) > 0
            row["{} and {}".format(*sizes) + ", doubled" * doubled] = "{} ({})".format(*runs)
        yield row


def unequal_findings(study: Studies) -> Rows:
    """The two classes take turns to be the small one, and the other gives what samples it has."""
    for title, (name, _) in (ONE_CLASS | {"lymphoma": ("alizadeh47", "")}).items():
        data, row = study(name), {"Study": title}
        classes = [each for _, each in data.labels.groupby(data.labels)]
        for sizes in UNEQUAL:
            random, genes = np.random.default_rng(sizes), np.zeros(2)
            for draw in range(DRAWS):
                drawn = zip(classes[:: (-1) ** draw], sizes, strict=True)
                labels = pd.concat(c.sample(min(n, len(c)), random_state=random) for c, n in drawn)
                genes += _counts(data.matrix, labels) / DRAWS
            row["{} and {}".format(*sizes)] = "{:.1f} ({:.1f})".format(*genes)
        yield row


def true_findings(study: Studies) -> Rows:
    for name in ("golub", "alon_colon", "vantveer", "alizadeh47", "alizadeh96", "tissues5_ge_su"):
        data = study(name)
        row = {"Study": name}
        for method in METHODS:
            row[method] = len(found(data.matrix, data.labels, method, groups=data.groups))
            row[f"{method}, no patients"] = len(found(data.matrix, data.labels, method))
        yield row


def _beside_voom(counts: pd.DataFrame, sheet: pd.DataFrame, formula: str) -> dict[str, int]:
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "counts.tsv"), Path(folder, "labels.tsv")
        counts.to_csv(files[0], sep="\t")
        sheet.loc[counts.columns].to_csv(files[1], sep="\t")
        script = Path(folder, "voom.R")
        script.write_text(_VOOM)
        voom = set(subprocess.check_output(["Rscript", script, *files, formula], text=True).split())
    ours = found(counts, sheet["label"], "robust-t", groups=sheet.get("group"))
    return {"limma-voom": len(voom), "ppi": len(ours), "Both": len(voom & ours)}


def against_voom(study: Studies, folder: Path) -> Rows:
    data = study("airway_counts")
    sheet = pd.DataFrame({"label": data.labels, "group": data.groups})
    yield {"Study": "airway, paired", **_beside_voom(data.matrix, sheet, "~ group + label")}
    counts, sheet = (
        pd.read_csv(folder / f"fission_counts.{end}", sep="\t", index_col=0)
        for end in ("tsv.gz", "labels.tsv")
    )
    for minute, share in product((30, 180), (1, 0.01, 0.0003)):
        chosen = sheet[sheet["minute"].isin([0, minute])].rename(columns={"minute": "label"})
        cut = counts[chosen.index]
        cut.iloc[:, 0] = np.random.default_rng(0).binomial(cut.iloc[:, 0], share)
        title = f"fission, 0 against {minute} minutes, one library at {share:.2%}"
        yield {"Study": title, **_beside_voom(cut, chosen, "~ factor(label)")}
