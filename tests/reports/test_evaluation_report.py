import numpy as np
import pandas as pd
import pytest

import ppi
from tests.examples import DATA
from tests.reports.reading import opening, words

pytestmark = pytest.mark.slow

NETWORK = DATA / "interactions.tsv", DATA / "domains.tsv"
AGAINST_PLANTED = {"reference": DATA / "planted.tsv", "hold_out": "none", "report": "html"}


def test_it_explains_its_methods_and_measures_and_names_its_inputs(drawn):
    result = ppi.evaluate(*NETWORK, method=["association"], test_share=0.2, report="html")
    text = words(result)
    assert "Method association The share of the protein pairs" in text
    assert "calibrated_bins" in text and "interactions.tsv" in text


def test_it_says_whether_a_method_beats_the_baselines(drawn):
    result = ppi.evaluate(*NETWORK, method=["association", "evidence"], **AGAINST_PLANTED)
    table = result.table.set_index("method")
    scores = table["reference_average_precision"]
    rival = scores[table["baseline"]].idxmax()
    figures = f"{scores['evidence']:.3f} against {scores[rival]:.3f}"
    assert f"“evidence” beats the best baseline, “{rival}”, with {figures}" in opening(result)
    commonest = ppi.infer(*NETWORK, method="association").domain_pairs.nlargest(40, "interacting")
    asked = AGAINST_PLANTED | {"reference": commonest[["domain_a", "domain_b"]]}
    text = words(ppi.evaluate(*NETWORK, method=["association"], **asked))
    assert "no method beats the best baseline, “interaction count”" in text


def test_strengths_and_direct_partners_have_their_sections(drawn):
    pairs = pd.read_csv(NETWORK[0], sep="\t").iloc[:, :2]
    strengths = pairs.assign(strength=np.random.default_rng(0).uniform(0.2, 1, len(pairs)))
    result = ppi.evaluate(strengths, NETWORK[1], method=["asnm"], report="html")
    rmse = result.table.set_index("method")["rmse"]["asnm"]
    assert f"asnm {rmse:.3f}" in words(result).partition("How strongly")[2]
    asked = AGAINST_PLANTED | {"direct_reference": pairs[::5]}
    text = words(ppi.evaluate(*NETWORK, method=["association"], **asked))
    assert "interactions in contact" in text.partition("Which partners are direct")[2]


def test_no_two_of_thirteen_curves_look_alike(drawn):
    methods = ["association", "em", "lpbn", "emlp", "asnm", "apm", "lpnm", "dpea", "cosine"]
    few = pd.read_csv(NETWORK[0], sep="\t").head(80)
    ppi.evaluate(few, NETWORK[1], method=methods, **AGAINST_PLANTED)
    lines = drawn[0].axes[0].lines
    assert len({(line.get_color(), line.get_marker()) for line in lines}) == len(lines) == 13
