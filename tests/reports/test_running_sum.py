import numpy as np
import pandas as pd
import pytest

import ppi

GENES = [f"G{number}" for number in range(120)]
SETS = pd.DataFrame({"set": np.repeat(list("abcdef"), 20), "gene": GENES})
SCORES = np.random.default_rng(0).normal(size=120) + np.repeat([2, -3, 0, 0, 0, 0], 20)
RANKING = pd.DataFrame({"gene": GENES, "score": SCORES})


def test_each_curve_peaks_at_its_set_s_score(drawn):
    table = ppi.enrich(RANKING, sets=SETS, test="gsea", running_sum="png").table
    assert [axes.get_title("left")[0] for axes in drawn[0].axes[:2]] == ["b", "a"]
    for axes, es in zip(drawn[0].axes, table["es"][:4], strict=True):
        assert max(axes.lines[-1].get_ydata(), key=abs) == pytest.approx(es)
        assert len(axes.collections[0].get_segments()) == 20


def test_the_report_has_it_and_no_other_test_does(drawn):
    assert (
        b"running sum" in ppi.enrich(RANKING, sets=SETS, test="gsea", report="html").files["report"]
    )
    assert ppi.enrich(RANKING, sets=SETS, test="gsea", max_q=1e-99, running_sum="svg").table.empty
    with pytest.raises(ppi.PpiError, match="goes with"):
        ppi.enrich(RANKING, sets=SETS, test="z", running_sum="png")
