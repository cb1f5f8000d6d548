"""How often the tests of genes find what is not there, and how much they find of what is."""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ppi.expression.options import Preparation
from ppi.expression.selection.select import USUAL_Q, select_genes
from ppi.formats.expression.labels import Labelled

Studies = Callable[[str], Labelled]
Rows = Iterator[dict[str, Any]]

ONE_CLASS = {
    "leukemia": ("golub", "ALL"),
    "colon": ("alon_colon", "tumor"),
    "van 't Veer": ("vantveer", "NODM"),
    "lymphoma": ("alizadeh96", "DLBCL"),
}
SIZES = ((20, 20), (6, 40), (4, 10, 26), (3, 3))
RUNS = 100
_VOOM = """
suppressMessages(library(edgeR)); files <- commandArgs(TRUE)
counts <- as.matrix(read.delim(files[1], row.names = 1))
design <- model.matrix(~ group + label, read.delim(files[2]))
y <- calcNormFactors(DGEList(counts[filterByExpr(counts, design), ]))
fit <- eBayes(lmFit(voom(y, design), design))
writeLines(rownames(topTable(fit, ncol(design), Inf, p.value = 0.05)))
"""


def found(matrix: pd.DataFrame, labels: pd.Series, method: str, **design: Any) -> set[str]:
    """Every method gets values without their levels, as the default does."""
    levelled = Preparation(level="auto" if method == "robust-t" else "yes")
    table = select_genes(matrix, labels, method, preparation=levelled, **design).table
    return set(table["gene"][table["q_value"] <= USUAL_Q])


def false_findings(study: Studies) -> Rows:
    for title, (name, label) in ONE_CLASS.items():
        data = study(name)
        samples = data.labels.index[data.labels == label]
        row = {"One class of": title}
        for sizes in SIZES:
            random, runs = np.random.default_rng(sizes), np.zeros(2, dtype=int)
            classes = np.repeat(np.arange(len(sizes)), sizes)[: len(samples)]
            for _ in range(RUNS):
                labels = pd.Series(classes, random.permutation(samples)[: len(classes)])
                matrix = data.matrix[labels.index]
                runs += [bool(found(matrix, labels, each)) for each in ("robust-t", "moderated-t")]
            row[" and ".join(map(str, sizes))] = "{} ({})".format(*runs)
        yield row


def true_findings(study: Studies) -> Rows:
    for name in ("golub", "alon_colon", "vantveer", "alizadeh47", "alizadeh96", "tissues5_ge_su"):
        data = study(name)
        row = {"Study": name}
        for method in ("robust-t", "moderated-t"):
            row[method] = len(found(data.matrix, data.labels, method, groups=data.groups))
            row[f"{method}, no patients"] = len(found(data.matrix, data.labels, method))
        yield row


def against_voom(study: Studies) -> Rows:
    data = study("airway_counts")
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "counts.tsv"), Path(folder, "labels.tsv")
        data.matrix.to_csv(files[0], sep="\t")
        data.sheet.loc[data.matrix.columns].to_csv(files[1], sep="\t")
        script = Path(folder, "voom.R")
        script.write_text(_VOOM)
        voom = set(subprocess.check_output(["Rscript", script, *files], text=True).split())
    ours = found(data.matrix, data.labels, "robust-t", groups=data.groups)
    yield {"limma-voom": len(voom), "ppi": len(ours), "Both": len(voom & ours)}
