"""Expression: `python -m benchmarks.expression PART...`.

The parts are speed, commands, errors, chance, true, null and large.
`speed` needs Rscript with limma and preprocessCore, and `true` with edgeR. `large` writes 700 MB to
a temporary folder.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import expression_large, expression_tests
from benchmarks.harness import PPI, print_table, real_data, time_call, time_process
from ppi.expression.arrays import standardized
from ppi.expression.classify import classify_matrix
from ppi.expression.estimators import GeneSelector
from ppi.expression.normalization import normalize_matrix
from ppi.expression.selection.ranking import DEFAULT_GENES
from ppi.expression.selection.table import SELECTORS
from ppi.expression.training import Recipe
from ppi.formats.expression.labels import Labelled, read_labelled

Rows = Iterator[dict[str, Any]]
STUDIES = {
    "leukemia": "golub",
    "colon": "alon_colon",
    "lymphoma": "alizadeh47",
    "van 't Veer": "vantveer",
}
DRAWS = 10


@cache
def study(name: str) -> Labelled:
    folder = real_data() / "expression"
    return read_labelled(folder / f"{name}.tsv.gz", folder / f"{name}.labels.tsv")


def r_seconds(matrix: pd.DataFrame, call: str, repeats: int) -> float:
    """The quickest of some calls on `x`, timed inside R."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "x.tsv")
        matrix.to_csv(path, sep="\t", index=False)
        script = (
            f"x <- as.matrix(read.delim('{path}')); storage.mode(x) <- 'double';"
            f"cat(min(replicate({repeats}, system.time({call})[['elapsed']])))"
        )
        return float(subprocess.check_output(["Rscript", "-e", script]))


def compared(work: str, peer: str, theirs: float, ours: float) -> dict[str, Any]:
    return {"Work": work, "Peer": peer, "Peer (s)": theirs, "ppi (s)": ours, "Ratio": theirs / ours}


def normalization_speed() -> Rows:
    raw = study("golub").matrix
    logs = np.log2(raw.clip(lower=1))
    loess = "limma::normalizeCyclicLoess(x, span=0.7, iterations=3, method='{}')"
    for method, matrix, call, repeats in (
        ("quantile", raw, "preprocessCore::normalize.quantiles(x)", 10),
        ("loess", logs, loess.format("fast"), 2),
        ("loess-pairs", logs.iloc[:, :12], loess.format("pairs"), 2),
    ):
        ours = time_call(partial(normalize_matrix, matrix, method), repeats).seconds
        work = f"{method}, {matrix.shape[1]} arrays"
        yield compared(work, call.split("::")[0], r_seconds(matrix, call, repeats), ours)


def elimination_speed() -> Rows:
    from sklearn.feature_selection import RFE
    from sklearn.svm import SVC

    golub = study("golub")
    values, labels = standardized(golub.matrix.to_numpy().T), golub.labels[golub.matrix.columns]
    for tolerance in (1e-3, 1e-9):
        selector = GeneSelector("svm-rfe", values.shape[1], {"drop": 0, "tolerance": tolerance})
        peer = RFE(SVC(kernel="linear", tol=tolerance), n_features_to_select=1)
        ours = time_call(partial(selector.fit, values, labels), 3).seconds
        theirs = time_call(partial(peer.fit, values, labels)).seconds
        alike = np.count_nonzero(np.argsort(peer.ranking_) == selector.selected_)
        work = f"svm-rfe, tolerance {tolerance:g}: {alike:,} of {values.shape[1]:,} ranks equal"
        yield compared(work, "scikit-learn", theirs, ours)


def selector_speed() -> Rows:
    golub = study("golub")
    values, labels = golub.matrix.to_numpy().T, golub.labels[golub.matrix.columns]
    for name in SELECTORS.names:
        once = time_call(partial(GeneSelector(name).fit, values, labels), 2)
        folds = time_call(partial(classify_matrix, golub.matrix, labels, Recipe(name)))
        yield {"Selector": name, "One selection (s)": once.seconds, "10-fold (s)": folds.seconds}


def command_speed() -> Rows:
    for name in ("golub", "vantveer"):
        matrix, labels = (
            real_data() / f"expression/{name}.{end}" for end in ("tsv.gz", "labels.tsv")
        )
        for command, *files in (
            ("normalize", matrix),
            ("reduce", matrix),
            ("select", matrix, labels),
            ("classify", matrix, labels),
        ):
            run = time_process([PPI, "expression", command, *files])
            yield {"Study": name, "Command": command, "s": run.seconds, "MB": run.peak_megabytes}


def error(matrix: pd.DataFrame, labels: pd.Series, name: str, **options: Any) -> dict[str, Any]:
    return classify_matrix(matrix, labels, Recipe(name), **options).summary


def external_errors() -> Rows:
    chance = {}
    for name in SELECTORS.names:
        row = {"Selector": f"`{name}`"}
        for title, data in ((title, study(file)) for title, file in STUDIES.items()):
            summary = error(
                data.matrix, data.labels, name, estimate_options={"repeats": 3}, groups=data.groups
            )
            count = f" ({summary['selected']})" if summary["selected"] != DEFAULT_GENES else ""
            row[title] = f"{100 * summary['error']:.1f}{count}"
            chance[title] = f"{100 * summary['chance_error']:.1f}"
        yield row
    yield {"Selector": "always the largest class", **chance}


def chance_errors() -> Rows:
    colon = study("alon_colon")
    matrix, labels = colon.matrix, colon.labels[colon.matrix.columns]
    random = np.random.default_rng(0)
    halves = pd.Series(np.arange(len(labels)) % 2, labels.index)
    cases = {
        "colon, labels permuted (chance 35.5)": [
            (matrix, labels.set_axis(random.permutation(labels.index))) for _ in range(DRAWS)
        ],
        "noise of its size (chance 50)": [
            (pd.DataFrame(random.normal(size=matrix.shape), columns=labels.index), halves)
            for _ in range(DRAWS)
        ],
    }
    for name in SELECTORS.names:
        means = {
            title: 100 * float(np.mean([error(*draw, name)["error"] for draw in draws]))
            for title, draws in cases.items()
        }
        yield {"Selector": name, **means}


PARTS = {
    "speed": {
        "Normalising Golub's 7,129 genes": normalization_speed,
        "SVM-RFE on Golub, a gene a step": elimination_speed,
        "Every selector on Golub": selector_speed,
    },
    "commands": {"Whole commands, imports included": command_speed},
    "errors": {"External error (%), 10 folds drawn 3 times": external_errors},
    "chance": {f"External error (%) with nothing to find, mean of {DRAWS}": chance_errors},
    "true": {
        "Genes at q ≤ 0.05 between the true classes": partial(
            expression_tests.true_findings, study
        ),
        "The same in counts": lambda: expression_tests.against_voom(
            study, real_data() / "expression"
        ),
        "The same in a draw of unequal classes (and by limma)": partial(
            expression_tests.unequal_findings, study
        ),
    },
    "null": {
        "Of 100 random splits, those with any gene (and by limma)": partial(
            expression_tests.false_findings, study
        )
    },
    "large": {"50,000 genes by 1,000 samples": expression_large.measure},
}


def main() -> None:
    for part in sys.argv[1:] or ["speed"]:
        if part not in PARTS:
            sys.exit(f"Choose from: {', '.join(PARTS)}.")
        for title, rows in PARTS[part].items():
            print_table(title, rows())


if __name__ == "__main__":
    main()
