"""Motifs as interfaces."""

import io
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import ppi
from benchmarks.networks import one_screen
from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.domains.methods.evidence.contacts.motif_fitting import find_matches, masked_sequences
from ppi.domains.storage import from_parts, to_parts
from ppi.formats.motifs import read_motifs
from tests.variants import world
from tests.variants.world import CLAMP_FOLD, SEQUENCES, with_text


def interface(first, second, model=None):
    pair = pd.DataFrame({"protein_a": [first], "protein_b": [second]})
    return ppi.interfaces(model or world.model(motifs=True), pair).table.iloc[0]


def test_a_rare_match_is_the_interface_from_either_side():
    row, mirrored = interface("ADAPTOR", "CLAMP"), interface("CLAMP", "ADAPTOR")
    assert row[["domain_a", "start_a", "end_a"]].tolist() == ["LIG_CLAMP_1", 351, 358]
    assert row[["domain_b", "start_b", "end_b", "basis"]].tolist() == [CLAMP_FOLD, 11, 250, "motif"]
    assert mirrored[["domain_b", "start_b", "motif_side"]].tolist() == ["LIG_CLAMP_1", 351, "b"]
    assert 0.25 < row["confidence"] == mirrored["confidence"] < 0.8
    assert row["interface"].startswith("LIG_CLAMP_1 at 351-358–Clamp (")


def test_a_protein_without_domains_gets_an_interface():
    assert interface("LOOSE", "CLAMP", world.model())["domain_a"] == ""
    assert interface("LOOSE", "CLAMP")[["start_a", "end_a"]].tolist() == [101, 108]


def test_a_match_needs_to_lie_outside_domains_and_to_meet_its_binder():
    assert interface("BURIED", "CLAMP")["motif"] == interface("LOOSE", "HUB")["motif"] == ""


def test_matches_that_chance_explains_have_little_confidence():
    table = ppi.interfaces(world.model(motifs=True)).table
    common = table[table["motif"] == "LIG_COMMON_1"]
    assert len(common) > 10 and common["motif_confidence"].max() < 0.02
    assert set(table["motif"]) == {"", "LIG_COMMON_1", "LIG_CLAMP_1"}


def test_a_binder_is_told_from_its_paralogs_by_its_other_partners():
    given = world.inputs(motifs=True)
    carriers = world.OTHERS[20:25]
    given["sequences"].iloc[:, 1] = [
        with_text(text, 301, world.PIP) if name in carriers else text
        for name, text in SEQUENCES.items()
    ]
    given["domains"].loc[given["domains"]["protein"].isin(world.OTHERS[40:]), "domain"] = CLAMP_FOLD
    more = pd.DataFrame({"protein_a": carriers, "protein_b": "CLAMP"})
    model = ppi.infer(**given | {"interactions": pd.concat([given["interactions"], more])})
    confidence = (interface("LOOSE", name, model)["confidence"] for name in ("CLAMP", "O59"))
    assert next(confidence) > next(confidence) + 0.15


def test_motifs_change_neither_direct_nor_the_order_of_domain_pairs():
    plain, found = (ppi.interfaces(world.model(motifs=given)).table for given in (False, True))
    assert "motif" not in plain and found["direct"].equals(plain["direct"])
    same = found["basis"] != "motif"
    assert found[same][["domain_a", "domain_b"]].equals(plain[same][["domain_a", "domain_b"]])
    assert found[found["motif"] == ""][plain.columns].equals(plain[found["motif"] == ""])


def test_every_table_names_the_same_motif():
    model, row = from_parts(*to_parts(world.model(motifs=True))), interface("ADAPTOR", "CLAMP")
    looked_up = ppi.lookup(model, "ADAPTOR", details=True).table.set_index("protein").loc["CLAMP"]
    explained = ppi.explain_pair(model, "ADAPTOR", "CLAMP")
    varied = ppi.variants(model, "ADAPTOR", without=["355-400"]).table.iloc[0]
    for answer in (looked_up, explained.summary, varied):
        assert all(answer[name] == row[name] for name in ("domain_a", "confidence", "interface"))
    first = explained.table.iloc[0]
    assert first[["cause", "share", "motif_start", "motif_end"]].tolist() == ["motif", 0, 351, 358]
    assert_allclose(explained.table["share"].sum(), 1)
    regions = explained.tables["regions"].query("kind == 'motif'")
    assert regions[["side", "start", "end"]].to_numpy().tolist() == [["a", 351, 358]]


def test_a_new_protein_with_the_binding_domain_binds_the_motif():
    table = ppi.lookup(world.model(motifs=True), domains=["Clamp"], top=99).table
    assert set(table["protein"][table["motif"] != ""]) == {"ADAPTOR", "LOOSE"}


@pytest.mark.parametrize(
    ("position", "letter", "broken"), [(357, "A", 1), (354, "M", 0), (352, "K", 0)]
)
def test_a_mutation_destroys_a_motif_unless_its_pattern_allows_it(position, letter, broken):
    mutant = with_text(SEQUENCES["ADAPTOR"], position, letter)
    row = ppi.variants(world.model(motifs=True), sequence=mutant).table.query("partner == 'CLAMP'")
    assert_allclose(row["at_stake"], row["confidence"] if broken else np.nan)
    assert row["at_interface"].tolist() == ["likely motif"]


def test_a_motif_moves_with_its_protein_but_one_at_the_end_bears_no_tag():
    def at_stake(model, sequence):
        row = ppi.variants(model, "LOOSE", sequence=sequence).table.iloc[0]
        return row["at_stake"] / row["confidence"]

    model, loose = world.model(motifs=True), SEQUENCES["LOOSE"]
    assert at_stake(model, "W" * 30 + loose[:20] + loose[70:]) == 0
    assert at_stake(model, loose[:103] + "WWW" + loose[103:]) == 1
    assert at_stake(model, loose[:90] + loose[120:]) == 1
    classes = world.CLASSES.assign(pattern=f"{loose[-6:]}$")
    model = ppi.infer(**world.inputs() | {"motifs": (classes, world.BINDERS)})
    assert [at_stake(model, tagged) for tagged in ("W" * 6 + loose, loose + "W" * 6)] == [0, 1]


def test_alphafold_gets_the_motif_with_its_flanks():
    pair = pd.DataFrame({"protein_a": ["LOOSE"], "protein_b": ["CLAMP"]})
    given, loose = world.inputs(motifs=True), "GS" * 50 + world.PIP + "GS" * 50
    given["sequences"] = given["sequences"].replace(SEQUENCES["LOOSE"], loose)
    result = ppi.interfaces(ppi.infer(**given), pair, alphafold="zip", padding=5)
    text = zipfile.ZipFile(io.BytesIO(result.files["alphafold"])).read("colabfold.fasta").decode()
    assert text.split()[1].startswith(f"{loose[95:113]}:")


def test_what_a_model_lacks_for_motifs_is_said():
    for lacking, note in {"sequences": "needs `sequences`", "positions": "no positions"}.items():
        model = world.model(motifs=True, **{lacking: False})
        assert any(note in sentence for sentence in model.summary["notes"])
        assert len(ppi.lookup(model, "CLAMP", details=True).table)


@pytest.mark.parametrize(
    "change",
    [
        {"motifs": (world.CLASSES, world.BINDERS.assign(domain="PF09999"))},
        {"motifs": (world.CLASSES.assign(pattern="WWWWWW"), world.BINDERS)},
    ],
    ids=["no binder", "no match"],
)
def test_motifs_that_find_nothing_change_nothing(change):
    model = ppi.infer(**world.inputs(motifs=True) | change)
    plain = ppi.interfaces(world.model()).table
    assert ppi.interfaces(model).table[plain.columns].equals(plain)


@pytest.mark.parametrize("seed", range(5))
def test_matches_are_those_of_a_search_at_every_residue(seed):
    random = np.random.default_rng(seed)
    sequences = {f"P{n:02}": "".join(random.choice(list("AKLP"), 40)) for n in range(30)}
    starts = random.integers(1, 45, 40)
    domains = pd.DataFrame({"protein": random.choice(list(sequences), 40), "domain": "D"})
    domains = domains.assign(start=starts, end=starts + random.integers(0, 12, 40))
    network = one_screen(
        pd.DataFrame({"protein_a": list(sequences), "protein_b": "P00"}),
        domains,
        sequences=pd.DataFrame(sequences.items(), columns=["protein", "sequence"]),
    )
    patterns, expected = dict(enumerate(["P..P", "[^P]K.", "^.[AK]", "L.$"])), []
    for protein, (name, sequence) in enumerate(sequences.items()):
        spans = domains.loc[domains["protein"] == name, ["start", "end"]].to_numpy()
        for motif, pattern in patterns.items():
            taken = {place for start, end in spans for place in range(start - 1, end)}
            for place in range(40):
                found = re.compile(pattern).match(sequence, place)
                if found and taken.isdisjoint(range(*found.span())):
                    taken.update(range(*found.span()))
                    expected.append([protein, motif, place + 1, found.end()])
    found = find_matches(masked_sequences(network), patterns, Runtime())
    assert found.to_numpy().tolist() == expected


def test_a_split_or_renamed_class_takes_what_binds_all_its_relatives():
    sites = {
        "LIG_RING_1": "Ring box",
        "LIG_RING_2": "Ring box",
        "LIG_RING_new_3": "Ring box",
        "LIG_RING_apart_4": "Another surface",
        "DOC_DOCK_a_1": "Dock",
        "DEG_RING_1": "Ring box",
        "LIG_REPEAT_1": "Repeat ligand",
    }
    classes = pd.DataFrame(sites.items(), columns=["motif", "description"])
    binders = [
        *(("LIG_RING_1", "PF00001"), ("LIG_RING_1", "PF00002"), ("LIG_RING_2", "PF00001")),
        *(("DOC_DOCK_1", "PF00003"), ("LIG_REPEAT_1", "SM00028")),
    ]
    read = read_motifs(
        classes.assign(pattern="WW", probability=0.01),
        pd.DataFrame(binders, columns=["motif", "domain"]),
    )
    assert set(read.table[["motif", "domain"]].itertuples(index=False, name=None)) == {
        *binders[:3],
        *(("LIG_RING_new_3", "PF00001"), ("DOC_DOCK_a_1", "PF00003"), ("LIG_REPEAT_1", "PF00515")),
    }


def with_pattern(pattern, probability=1e-5):
    classes = world.CLASSES[:1].assign(pattern=pattern, probability=probability)
    return ppi.infer(**world.inputs(), motifs=(classes, world.BINDERS[:1]))


@pytest.mark.parametrize("pattern", ["(.{40}){40}", "((A{11}){10}){10}", "(K(A{0,2})?){501}"])
def test_a_pattern_that_the_matcher_cannot_take_is_refused_as_it_is_read(pattern):
    with pytest.raises(InputError, match=r"The pattern .* to be searched for"):
        with_pattern(pattern)


@pytest.mark.parametrize("probability", [1e-320, 1e-40, 1])
def test_any_probability_of_a_motif_gives_a_confidence(probability):
    summary = ppi.explain_pair(
        with_pattern(world.PIP_PATTERN, probability), "LOOSE", "CLAMP"
    ).summary
    assert summary["motif_start"] == 101 and 0 < summary["motif_confidence"] < 1
