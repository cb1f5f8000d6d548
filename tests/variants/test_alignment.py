"""Alignments against the edits that made the variant."""

import numpy as np
import pytest

from ppi.domains.queries.alignment import align, in_words
from tests.variants.world import residues, with_text

PARENT = residues(300, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("variant", "words"),
    [
        (PARENT, "none"),
        (with_text(PARENT, 40, "W"), f"{PARENT[39]}40W"),
        (with_text(PARENT, 2, "W")[:-1] + "W", f"{PARENT[1]}2W; {PARENT[-1]}300W"),
        (PARENT[:120], "121–300 missing"),
        (PARENT[:120] + "W" * 25, "121–300 replaced by 25 residues"),
        ("W" * 240 + PARENT[:100], "240 residues added at the start; 101–300 missing"),
        (PARENT[:50] + "W" + PARENT[50:], "1 residue added after 50"),
        (PARENT[:50] + "W" * 30 + PARENT[80:], "51–80 replaced by 30 residues"),
        ("WWW", "1–300 replaced by 3 residues"),
    ],
    ids=range(9),
)
def test_what_differs_is_said(variant, words):
    assert in_words(align(PARENT, variant)) == words


@pytest.mark.parametrize("seed", range(40))
def test_the_changes_are_those_that_were_made(seed):
    random = np.random.default_rng(seed)
    parent = variant = residues(600, random)
    removed = 0
    for start in (480, 330, 180, 30):
        cut, added = random.integers(0, 90), random.integers(0, 60) * random.integers(2)
        variant, removed = variant[:start] + "W" * added + variant[start + cut :], removed + cut
    changes = align(parent, variant)
    assert sum(change.stop - change.start for change in changes) == removed
    assert 600 - removed + sum(change.added for change in changes) == len(variant)


@pytest.mark.parametrize("seed", range(40))
def test_what_is_called_unchanged_is_the_same_in_both_even_in_repeats(seed):
    random = np.random.default_rng(seed)
    parent = "".join(random.choice(["QQQQQ", "GPPGAP", "HTGEKP", "A", "ST"], 60))
    variant = "".join(part for part in parent.split("HTG") if random.random() < 0.8) + "QQQQQQ"
    ours = theirs = 0
    for change in align(parent, variant):
        same = change.start - ours
        assert same >= 0 and parent[ours : change.start] == variant[theirs : theirs + same]
        ours, theirs = change.stop, theirs + same + change.added
    assert parent[ours:] == variant[theirs:]


def test_mutations_in_tandem_repeats_stay_in_their_copies():
    parent = PARENT[:76] * 5
    variant = with_text(with_text(parent, 48, "W"), 300, "W")
    assert in_words(align(parent, variant)) == f"{parent[47]}48W; {parent[299]}300W"
