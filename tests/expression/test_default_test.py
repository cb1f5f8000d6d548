"""The default finds no genes where there are none, whatever the sizes, floors, depths and scale."""

import numpy as np
import pandas as pd
import pytest

from ppi.core.errors import InputError
from ppi.expression.classify import classify_matrix
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare_matrix
from ppi.expression.selection.select import select_genes
from tests.expression.data import first_genes, real_study, significant, simulate

LEVELLED = Preparation(level="yes")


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
    runs = (study(draw(random, sizes), sizes) for _ in range(30))
    assert sum(bool(significant(*run, preparation=LEVELLED)) for run in runs) <= 4


def test_between_equal_classes_it_is_limmas_test():
    matrix, labels = simulate(1000, 40, planted=100, shift=1.2)
    ours, limmas = (
        select_genes(matrix, labels, name).table for name in ("robust-t", "moderated-t")
    )
    pd.testing.assert_frame_equal(ours.drop(columns="score"), limmas.drop(columns="score"))


@pytest.mark.parametrize("sizes", [(4, 12), (6, 35)])
def test_between_unequal_classes_it_finds_most_of_what_limma_does(sizes):
    random = np.random.default_rng(0)
    values = random.normal(8, np.sqrt(1 / random.chisquare(6, (2000, 1))), (2000, sum(sizes)))
    values[:200, : sizes[0]] += random.choice([-1, 1], (200, 1))
    ours, limmas = (
        significant(*study(values, sizes), method=m) for m in ("robust-t", "moderated-t")
    )
    assert len(ours & first_genes(200)) >= 0.9 * len(limmas & first_genes(200)) > 90
    assert len(ours - first_genes(200)) <= 0.1 * len(ours)


def test_null_p_values_are_uniform_where_limmas_are_not():
    values = np.random.default_rng(0).lognormal(0, 1, (20_000, 40))
    ours, limmas = (
        select_genes(
            *study(values, (5, 35)), m, preparation=Preparation(log="no", level="no")
        ).table
        for m in ("robust-t", "moderated-t")
    )
    assert 8 <= (ours["p_value"] < 0.001).sum() <= 35 < 100 < (limmas["p_value"] < 0.001).sum()
    assert ours["p_value"].is_monotonic_increasing


@pytest.mark.parametrize("share", [0.01, 0.001])
def test_a_shallow_library_costs_no_more_than_leaving_it_out(share):
    random = np.random.default_rng(0)
    means = 2 ** random.normal(7, 1.5, (1500, 1)) * np.ones(8)
    means[:300, 4:] *= random.choice([0.5, 2], (300, 1))
    means[:, 1] *= share
    matrix, labels = study(random.poisson(means * random.gamma(30, 1 / 30, means.shape)), (4, 4))
    found, without = significant(matrix, labels), significant(matrix, labels.drop(1))
    assert len(found & first_genes(300)) >= 0.95 * len(without & first_genes(300)) > 200
    assert len(found - first_genes(300)) <= 0.1 * len(found)


def test_a_few_tied_reads_are_no_finding():
    counts = np.random.default_rng(0).poisson(500, (15, 6))
    counts[0] = [2, 2, 2, 0, 1, 0]
    selection = select_genes(*study(counts, (3, 3)))
    assert selection.summary["genes"]["left_out"]["too few reads"]["examples"] == ["g0"]
    assert selection.summary["significant"] == 0


def test_a_library_without_reads_is_set_aside():
    counts = np.random.default_rng(0).poisson(500, (50, 7)) * (np.arange(7) > 0)
    summary = select_genes(*study(counts, (4, 3))).summary
    assert summary["samples"]["left_out"]["no values"]["examples"] == ["0"]


def test_many_genes_that_rise_do_not_make_the_rest_fall():
    matrix, labels = simulate(1000, 20, planted=0)
    matrix.iloc[:250] += 3 * (labels == "class1")
    found = significant(matrix + np.linspace(-2, 2, 20), labels)
    assert len(found & first_genes(250)) > 240 and len(found - first_genes(250)) < 25


@pytest.mark.parametrize("work", [select_genes, classify_matrix])
def test_a_panel_whose_level_follows_the_classes_is_asked_about(work):
    matrix, labels = simulate(90, 20, planted=0)
    matrix.iloc[:75] += 2 * (labels == "class1")
    with pytest.raises(InputError, match=r"times as high in class1 as in class0.*level='no'"):
        work(matrix, labels)


def test_either_answer_about_the_level_is_followed():
    matrix, labels = simulate(200, planted=0)
    matrix += 3 * (labels == "class1")
    assert len(significant(matrix, labels, preparation=LEVELLED)) <= 1
    assert len(significant(matrix, labels, preparation=Preparation(level="no"))) == 200


def test_depth_and_batches_need_no_question():
    random = np.random.default_rng(0)
    depths = np.repeat([4, 1], 5)
    assert not significant(*study(random.poisson(random.gamma(1, 200, (2000, 1)) * depths), (5, 5)))
    matrix, labels = simulate(90, 40, planted=0)
    batch = pd.DataFrame({"batch": (labels == "class1") ^ (np.arange(40) < 8)})
    assert not significant(matrix + 3 * batch["batch"], labels, covariates=batch)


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
        select_genes(6 * matrix, labels)
    assert first_genes(6) <= significant(6 * matrix, labels, preparation=Preparation(log="no"))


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
