"""The check of samples, on simulated counts with one planted fault each."""

import numpy as np
import pandas as pd
import pytest

import ppi


def study(seed=0, size=6, genes=1500, batch=0.0):
    random = np.random.default_rng(seed)
    labels = pd.DataFrame({"label": np.repeat(["ctrl", "drug"], size), "day": ["x", "y"] * size})
    labels.insert(0, "sample", [f"s{at}" for at in range(2 * size)])
    effect = random.normal(0, 1.5, genes) * (random.random(genes) < 0.2)
    logs = random.normal(7, 2, (genes, 1)) + random.normal(0, 0.25, (genes, 2 * size))
    logs += np.outer(effect, labels["label"] == "drug") + random.normal(0, 0.4, 2 * size)
    logs += np.outer(random.normal(0, batch, genes), labels["day"] == "y")
    matrix = pd.DataFrame(random.poisson(2**logs), columns=labels["sample"].tolist())
    return matrix.add_prefix("g", axis=0), labels


def findings(*inputs, **options):
    table = ppi.check_samples(*inputs, **options).table
    assert list(table)[:2] == ["sample", "finding"]
    assert (table["finding"] == "").is_monotonic_increasing
    return dict(table.loc[table["finding"] != "", ["sample", "finding"]].to_numpy())


@pytest.mark.slow
@pytest.mark.parametrize("size", [2, 3, 6, 20])
def test_clean_studies_seldom_raise_an_alarm(size):
    runs = [ppi.check_samples(*study(seed, size, 600)).summary["found"] for seed in range(10)]
    assert sum(found.startswith("no sample is") for found in runs) >= 9


@pytest.mark.parametrize("size", [3, 6])
def test_a_swapped_pair_is_named_with_the_class_that_each_looks_like(size):
    matrix, labels = study(size=size)
    labels.loc[[0, size], "label"] = ["drug", "ctrl"]
    assert findings(matrix, labels) == {"s0": "swapped", f"s{size}": "swapped"}
    assert ppi.check_samples(matrix, labels).table["detail"][0].endswith("looks like ctrl")


def test_a_swap_shows_in_a_few_markers_beside_a_far_larger_batch():
    random, (_, labels) = np.random.default_rng(0), study(size=10)
    values = random.normal(0, 0.2, (900, 20)) + np.outer(random.normal(size=900), [0, 1] * 10)
    values[:3, 10:] += 4
    matrix = pd.DataFrame(values + 8, columns=labels["sample"].tolist()).add_prefix("g", axis=0)
    assert findings(matrix.rename(columns={"s0": "s10", "s10": "s0"}), labels) == {
        "s0": "swapped",
        "s10": "swapped",
    }


def test_without_a_label_column_a_strong_column_shows_the_swap():
    matrix, labels = study()
    labels = labels.rename(columns={"label": "minute"})
    found = findings(matrix.rename(columns={"s1": "s7", "s7": "s1"}), labels)
    assert found == {"s1": "swapped", "s7": "swapped"}


@pytest.mark.parametrize("labelled", [True, False])
def test_an_outlier_a_shallow_library_an_empty_one_and_a_copy_are_told_apart(labelled):
    (matrix, labels), random = study(), np.random.default_rng(1)
    matrix["s1"] = random.poisson(matrix["s1"] * 2 ** random.normal(0, 1.2, len(matrix)))
    matrix["s2"] = random.binomial(matrix["s2"], 0.01)
    matrix["s3"] = 0
    matrix["s7"] = 2 * matrix["s6"]
    assert findings(matrix, labels if labelled else None) == {
        "s1": "outlying",
        "s2": "shallow",
        "s3": "shallow",
        "s6": "duplicated",
        "s7": "duplicated",
    }


def test_a_sample_of_intensities_is_shallow_beside_its_own_class():
    matrix, labels = study()
    logs = np.log2(matrix + 1.5)
    logs.iloc[:1000, :6] = logs.iloc[500:, 8] = np.nan
    assert findings(logs, labels, log="no", max_missing=1) == {"s8": "shallow"}


def test_a_batch_is_named_with_its_share_and_an_idle_column_is_not():
    matrix, labels = study(batch=0.4)
    labels["idle"], labels["age"] = list("ppqqrr") * 2, np.arange(12) * 5 % 12 % 7 + 20.5
    found = ppi.check_samples(matrix, labels)
    (column, share, _), *more = found.tables["variation"].to_numpy()
    assert (column, more) == ("day", []) and "'day' explains" in found.summary["found"]
    assert "'day' explains" in found.summary["notes"][0]
    # The variances of the batch, the classes, the samples and the counting.
    assert share == pytest.approx(0.04 / (0.04 + 0.11 + 0.06 + 0.01), abs=0.05)


def test_too_few_samples_or_genes_are_not_called_sound():
    matrix, _ = study()
    for small in (matrix.iloc[:, :3], matrix[:12]):
        assert "too few" in ppi.check_samples(small).summary["found"]


def test_a_server_gives_the_same(client):
    matrix, labels = study(batch=0.4)
    here, there = (each.check_samples(matrix, labels) for each in (ppi, client))
    pd.testing.assert_frame_equal(there.table, here.table)
    assert there.tables["variation"]["column"].tolist() == ["day"]


def test_the_fission_yeast_counts_hold_one_swap(real_data):
    files = (real_data / f"expression/fission_counts.{end}" for end in ("tsv.gz", "labels.tsv"))
    assert findings(*files) == {"GSM1368286": "swapped", "GSM1368289": "swapped"}
