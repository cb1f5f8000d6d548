"""How often `expression check` raises a false alarm, and how often it names a planted fault.

python -m benchmarks.checks
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Row, print_table, real_data
from ppi.expression.check import check_samples

RUNS = 20
# A study, the column of its classes, of which each run draws two, and the samples drawn of each.
STUDIES = [
    ("fission_counts", "minute", 6),
    ("fission_counts", "minute", 3),
    ("airway_counts", "label", 4),
    ("golub", "label", 6),
    ("golub", "label", 20),
    ("alon_colon", "label", 6),
    ("alon_colon", "label", 20),
    ("vantveer", "label", 10),
    ("tissues5_ge_su", "label", 3),
    ("alizadeh47", "label", 10),
    ("ubiquitin_lfq", "condition", 3),
]


def faults(matrix: pd.DataFrame, labels: pd.Series, random: np.random.Generator) -> Iterator[tuple]:
    """Each finding, the samples or the column to be named for it, and the faulty study."""
    first, last = matrix.columns[[0, -1]]
    logged, counted = matrix.max().max() < 40, matrix.dtypes.iloc[0].kind == "i"
    counted &= matrix.min().min() == 0 and matrix.max().max() < 1e7

    def shifted(samples: pd.Index, log2: np.ndarray) -> pd.DataFrame:
        part = matrix[samples].add(log2, axis=0) if logged else matrix[samples].mul(2**log2, axis=0)
        return matrix.assign(**part.round() if counted else part)

    yield "swapped", [first, last], matrix.rename(columns={first: last, last: first}), None
    yield "outlying", [first], shifted(matrix.columns[:1], random.normal(0, 1.5, len(matrix))), None
    yield "duplicated", [first, last], matrix.assign(**{last: matrix[first]}), None
    if counted:
        thinned = random.binomial(matrix[first], 0.01)
        yield "shallow", [first], matrix.assign(**{first: thinned}), None
    batch = pd.DataFrame({"batch": np.arange(len(labels)) % 2}, labels.index)
    effect = random.normal(0, 0.5, len(matrix))
    yield "batch", ["batch"], shifted(matrix.columns[1::2], effect), batch


def study_row(data: Path, name: str, column: str, size: int) -> Row:
    whole = pd.read_csv(data / f"expression/{name}.tsv.gz", sep="\t", index_col=0)
    sheet = pd.read_csv(data / f"expression/{name}.labels.tsv", sep="\t", index_col=0, dtype=str)
    whole = whole[sheet.index].reset_index(drop=True)
    random, counts = np.random.default_rng(0), Counter[str]()
    for _ in range(RUNS):
        classes = random.choice(sheet[column].unique(), 2, replace=False)
        drawn = (random.permutation(sheet.index[sheet[column] == each])[:size] for each in classes)
        labels = sheet[column][np.concatenate(list(drawn))]
        matrix = whole[labels.index]
        idle = pd.DataFrame({"day": random.permutation(len(labels)) % 2}, labels.index)
        clean = check_samples(matrix, labels, idle)
        counts["False alarms"] += clean.samples["finding"].any() or len(clean.variation) > 0
        for finding, named, faulty, others in faults(matrix, labels, random):
            checked = check_samples(faulty, labels, others)
            found = checked.samples.query("finding == @finding")["sample"]
            counts[finding] += {*named} <= {*found, *checked.variation["column"]}
    kinds = ("False alarms", "swapped", "outlying", "duplicated", "shallow", "batch")
    return {"Study": name, "Samples a class": size} | {kind: counts.get(kind) for kind in kinds}


if __name__ == "__main__":
    print_table(f"Of {RUNS} runs", (study_row(real_data(), *study) for study in STUDIES))
