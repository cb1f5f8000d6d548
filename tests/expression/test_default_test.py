"""The default finds no genes where there are none, whatever the sizes, floors, depths and scale."""

import itertools

import numpy as np
import pandas as pd
import pytest

from ppi.core.errors import InputError
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare_matrix
from ppi.expression.selection.robust import permutation_p_values
from ppi.expression.selection.select import select_genes
from tests.expression.data import first_genes, real_study, significant, simulate


def study(values, sizes):
    matrix = pd.DataFrame(values, [f"g{n}" for n in range(len(values))])
    return matrix, pd.Series(np.repeat(np.arange(len(sizes)), sizes))


def dim_arrays(random, sizes):
    """Many genes are under the background, with now and then a high value."""
    signal = 2 ** (random.normal(4, 3, (500, 1)) + random.standard_t(4, (500, sum(sizes))) / 2)
    return signal + random.normal(0, 30, signal.shape)


def floored_logarithms(random, sizes):
    brightness = np.repeat(np.arange(len(sizes)) == 0, sizes)
    return np.maximum(
        random.normal(7, 1.5, (500, 1)) + random.normal(brightness, 0.4, (500, sum(sizes))), 6.5
    )


def noisy_small_class(random, sizes):
    spread = np.repeat([3] + [1] * (len(sizes) - 1), sizes) * random.uniform(0.2, 0.6, (500, 1))
    return random.normal(8, spread)


def deeper_small_class(random, sizes):
    depth = np.repeat([3] + [1] * (len(sizes) - 1), sizes) * random.uniform(0.8, 1.2, sum(sizes))
    return random.poisson(
        2 ** random.normal(5, 3, (500, 1)) * depth * random.gamma(20, 0.05, (500, sum(sizes)))
    )


@pytest.mark.parametrize("sizes", [(6, 40), (10, 10), (4, 10, 26)])
@pytest.mark.parametrize(
    "draw", [dim_arrays, floored_logarithms, noisy_small_class, deeper_small_class]
)
@pytest.mark.slow
def test_noise_seldom_gives_a_gene(draw, sizes):
    random = np.random.default_rng(0)
    assert sum(bool(significant(*study(draw(random, sizes), sizes))) for _ in range(30)) <= 4


def test_it_finds_nearly_all_that_limma_does_and_nothing_else():
    matrix, labels = simulate(1000, 40, planted=100, shift=1.2)
    ours, limmas = (
        significant(matrix, labels, method=name) for name in ("robust-t", "moderated-t")
    )
    assert ours <= limmas and len(ours) >= 0.95 * len(limmas) > 50


def test_permutation_p_values_are_near_those_of_every_division():
    values = np.random.default_rng(0).lognormal(size=(20, 30))
    values[:5] += np.linspace(0.5, 3, 30)
    sums = np.array(
        [values[list(rows)].sum(axis=0) for rows in itertools.combinations(range(20), 5)]
    )
    exact = 2 * np.minimum((sums >= sums[0]).mean(axis=0), (sums <= sums[0]).mean(axis=0))
    chosen = np.arange(20) < 5
    r = np.corrcoef(chosen, values.T)[0, 1:]
    found = permutation_p_values(values, chosen, r * np.sqrt(18 / (1 - r**2)))
    assert np.abs(np.log2(found / exact)).max() < 1 and exact.min() < 0.002


def test_a_few_tied_reads_are_no_finding():
    counts = np.random.default_rng(0).poisson(500, (15, 6))
    counts[0] = [2, 2, 2, 0, 1, 0]
    selection = select_genes(*study(counts, (3, 3)))
    assert selection.summary["genes"]["left_out"]["too few reads"]["examples"] == ["g0"]
    assert selection.summary["significant"] == 0


def test_estimated_counts_get_a_hint_and_intensities_do_not():
    counts = np.random.default_rng(0).poisson(500, (50, 6)).astype(float)
    counts[::10] += 0.37
    for values, options, hinted in (
        (counts, {}, 1),
        (counts, {"counts": "yes"}, 0),
        (counts + 0.1, {}, 0),
    ):
        notes = prepare_matrix(pd.DataFrame(values), Preparation(**options))[1]["notes"]
        assert sum("`counts='yes'`" in note for note in notes) == hinted


def test_a_library_without_reads_is_set_aside():
    counts = np.random.default_rng(0).poisson(500, (50, 7)) * (np.arange(7) > 0)
    summary = select_genes(*study(counts, (4, 3))).summary
    assert summary["samples"]["left_out"]["no values"]["examples"] == ["0"]


def test_many_genes_that_rise_do_not_make_the_rest_fall():
    matrix, labels = simulate(1000, 20, planted=0)
    matrix.iloc[:250] += 3 * (labels == "class1")
    found = significant(matrix + np.linspace(-2, 2, 20), labels)
    assert len(found & first_genes(250)) > 240 and len(found - first_genes(250)) < 25


def test_levels_stay_in_when_asked():
    matrix, labels = simulate(200, planted=0)
    matrix += 3 * (labels == "class1")
    assert len(significant(matrix, labels)) <= 1
    assert len(significant(matrix, labels, preparation=Preparation(level="no"))) == 200


@pytest.mark.parametrize("factor", [1e-5, 0.1, 1])
def test_small_abundances_are_logged(factor):
    random = np.random.default_rng(0)
    logs = pd.DataFrame(random.normal(0, 2, (300, 1)) + random.normal(0, 0.4, (300, 8)))
    prepared, summary = prepare_matrix(factor * 2**logs, Preparation(level="no"))
    assert np.allclose(prepared, logs + np.log2(factor)) and "log2" in summary["notes"][0]
    assert not prepare_matrix(np.log2(2**logs + 1))[1]["values"]["log"]


def test_a_scale_that_cannot_be_told_is_asked_for():
    matrix, labels = simulate()
    with pytest.raises(InputError, match="log='yes'"):
        select_genes(4 * matrix, labels)
    assert first_genes(6) <= significant(4 * matrix, labels, preparation=Preparation(log="no"))


@pytest.mark.parametrize("name", ["golub", "alon_colon", "vantveer"])
def test_real_classes_and_random_splits_of_one(real_data, name):
    matrix, sheet = real_study(real_data, name)
    labels, random = sheet["label"], np.random.default_rng(0)
    limma = significant(matrix, labels, method="moderated-t", preparation=Preparation(level="yes"))
    assert len(significant(matrix, labels)) >= 0.9 * len(limma)
    largest = labels.index[labels == labels.mode()[0]]
    splits = (
        pd.Series(np.arange(len(largest)) < 6, random.permutation(largest)) for _ in range(10)
    )
    assert sum(bool(significant(matrix, split)) for split in splits) <= 1
