"""A pair's answer in sentences."""

import re

import pandas as pd
import pytest

import ppi
from ppi.domains.methods.table import METHODS
from tests.domains.networks import tables
from tests.lookup import world
from tests.variants import world as with_motifs


def answer(model, *pair):
    return " ".join(ppi.explain_pair(model, *pair).summary["answer"])


def figure_after(words, text):
    return float(re.search(rf"{words} (\d+(\.\d+)?)", text)[1])


@pytest.mark.parametrize("method", [method.name for method in METHODS if method.state])
@pytest.mark.parametrize("partner", [world.CYCLIN, "Q00041", world.NO_DOMAINS, world.ONLY_NAMED])
def test_every_method_answers_in_full_sentences_with_its_own_figure(method, partner):
    model = world.model(method)
    summary = ppi.explain_pair(model, "cdk1", partner).summary
    sentences, text = summary["answer"], " ".join(summary["answer"])
    assert all(re.fullmatch(r"[A-Z].*\.", sentence) for sentence in sentences)
    assert not re.search(r"\b(nan|None)\b|\de-\d", text)
    listed = "an" if (world.KINASE, partner) in world.EDGES else "no"
    assert sentences[0].startswith(f"The network lists {listed} interaction of CDK1 (Q00000) with")
    if summary["probability"] is None:
        assert sentences[1].endswith("without domains in this model.")
        return
    words = "strength of" if model.setup.numerical else "probability of|list the pair is"
    if not re.search("over 0.99|under 0.000001", text):
        assert figure_after(f"(?:{words})", text) == float(f"{summary['probability']:.2g}")
    assert ("does not tell whether they touch" in text) == (summary["direct"] is None)
    assert ("threshold" in text) == (model.setup.threshold is not None)


def test_the_default_says_whether_where_and_how_surely_they_touch():
    summary = ppi.explain_pair(with_motifs.model(), "ADAPTOR", "HUB").summary
    text = " ".join(summary["answer"])
    assert figure_after("touch directly is", text) == float(f"{summary['direct']:.2g}")
    assert figure_after("confidence of", text) == float(f"{summary['confidence']:.2g}")
    assert "the F-box-like (PF00001) domain of ADAPTOR with the Skp1 (PF00003) domain of" in text
    assert "These two families touch in other proteins" in text
    by_motif = answer(with_motifs.model(motifs=True), "CLAMP", "LOOSE")
    assert "domain of CLAMP with the motif LIG_CLAMP_1 at residues 101–108 of LOOSE" in by_motif


def test_a_mutant_is_not_said_to_be_listed_itself():
    text = answer(with_motifs.model(), f">short\n{with_motifs.SEQUENCES['ADAPTOR'][100:]}", "HUB")
    assert "of ADAPTOR, of which short is a form, with HUB." in text and "costs this" in text


def test_ties_shared_partners_negatives_and_separate_screens():
    held = {"A": "xy", "B": "z", "C": "u", "D": "u"}
    known = pd.DataFrame({"domain_a": ["x", "y"], "domain_b": ["z", "z"]})
    other = tables(["EF"], {"E": "x", "F": "z"})
    model = ppi.infer(*tables(["AB", "AC", "BC", "CD"], held), structures=known, with_=[other])
    text = answer(model, "A", "B")
    assert re.search("about as likely to touch through the [xy] domain of A with the z", text)
    assert text.endswith("Both bind C.")
    assert answer(model, "A", "F").endswith("since they share no screen.")
    assert "of A with itself" in answer(model, "A", "A")
    labelled = pd.DataFrame({"protein_a": "A", "protein_b": ["B", "C"], "label": [1, 0]})
    refuting = ppi.infer(labelled, tables([], held)[1], "association")
    assert "listed as not interacting" in answer(refuting, "A", "C")
