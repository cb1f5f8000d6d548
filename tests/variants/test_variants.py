"""Which partners a variant loses, and lookups of sequences that are nearly known."""

import io
import itertools
import math
import pickle

import msgspec
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import ppi
from ppi.core.errors import InputError, StateError
from ppi.domains.storage import from_parts, to_parts
from ppi.formats.source import File
from tests.variants import world
from tests.variants.world import SEQUENCES, residues, with_text

ADAPTOR = SEQUENCES["ADAPTOR"]
MUTANT = with_text(ADAPTOR, 150, "W")


def lost(*without, model=None, **options):
    table = ppi.variants(model or world.model(), "ADAPTOR", without=without, **options).table
    return table.set_index("partner")["lost"]


def fasta(**sequences):
    return File("variants.fasta", "".join(f">{k}\n{v}\n" for k, v in sequences.items()).encode())


def parents(**sequences):
    summary = ppi.variants(world.model(), fasta=fasta(**sequences)).summary
    return {facts["variant"]: facts["protein"] for facts in summary["variants"]}


def test_the_partner_that_binds_a_lost_domain_goes_first():
    table = ppi.variants(world.model(), "adaptor", without=["F-box"]).table
    assert list(table.columns[:4]) == ["variant", "protein", "partner", "lost"]
    assert sorted(table["partner"]) == world.PARTNERS
    first = table.iloc[0]
    assert (first["partner"], first["interface_at_stake"]) == ("HUB", "F-box-like–Skp1")
    assert first["lost"] > 0.85 and table["lost"][1] < 0.7
    assert (first["change"], first["missing"]) == ("F-box-like (41–80) missing", 0.1)
    assert lost("WD40").index[-1] == "HUB"


def test_a_sticky_partner_is_not_lost_through_an_interface_that_it_does_not_use():
    # BOUND shares a small complex with BAIT. STICKY has the same domain, and turns up everywhere.
    complex_ = [*itertools.combinations(["BAIT", "BOUND", "C1", "C2"], 2)]
    edges = [*complex_, ("BAIT", "STICKY"), *(("STICKY", f"X{n}") for n in range(300))]
    pairs = pd.DataFrame(edges, columns=["protein_a", "protein_b"])
    domains = pd.DataFrame({"protein": ["BAIT", "BOUND", "STICKY"], "domain": ["x", "y", "y"]})
    table = ppi.variants(ppi.infer(pairs, domains), "BAIT", without=["x"]).table
    bound, sticky = (table.set_index("partner").loc[name] for name in ("BOUND", "STICKY"))
    assert bound["confidence"] == sticky["confidence"] == pytest.approx(bound["at_stake"])
    assert sticky["at_stake"] < bound["at_stake"] / 2 and sticky["lost"] < bound["lost"]


def test_a_domain_its_residues_and_the_sequence_without_them_agree():
    by_name = lost("F-box")
    assert by_name.equals(lost(world.BOX)) and by_name.equals(lost("41-80"))
    assert by_name.equals(lost("41–60", "55..80"))
    assert_allclose(lost(sequence=ADAPTOR[:40] + ADAPTOR[80:]), by_name, atol=0.01)
    assert lost("WD40").equals(lost("201-240", "261-300"))


def test_the_interface_is_the_one_that_other_tables_name():
    table = ppi.variants(world.model(), "ADAPTOR", without=["1-100"]).table
    pairs = table[["protein", "partner"]].set_axis(["protein_a", "protein_b"], axis=1)
    columns = ["direct", "domain_a", "domain_b", "confidence", "interface"]
    assert table[columns].equals(ppi.interfaces(world.model(), pairs).table[columns])


def test_to_lose_more_is_never_safer():
    chances = pd.DataFrame([lost(f"1-{end}") for end in (5, 45, 60, 210, 300, 400)])
    assert (chances.diff()[1:] > 0).all(axis=None) and (chances.iloc[-1] > 0.98).all()
    assert (lost(sequence=ADAPTOR) == 0).all() and lost(sequence=MUTANT).isna().all()


def test_each_sequence_finds_its_parent():
    assert parents(
        point=MUTANT,
        tagged=residues(700) + SEQUENCES["O3"][1:] + "HHHHHH",
        truncated=SEQUENCES["O4"][:60],
        frameshift=SEQUENCES["O5"][:150] + residues(60),
        paralog=SEQUENCES["HUB2"][:200],
        stranger=residues(300),
        relative="".join("W" if n % 8 == 0 and n > 40 else c for n, c in enumerate(ADAPTOR)),
        shared_domain=residues(80) + SEQUENCES["CLAMP"][80:320] + residues(80),
    ) == {
        "point": "ADAPTOR",
        "tagged": "O3",
        "truncated": "O4",
        "frameshift": "O5",
        "paralog": "HUB2",
    }


def test_a_title_settles_what_the_sequence_cannot():
    early = SEQUENCES["O6"][:8] + residues(30)
    found = parents(HUB_as2=SEQUENCES["HUB2"], O6_fs=early, O7_mislabelled=MUTANT)
    assert found == {"HUB_as2": "HUB", "O6_fs": "O6", "O7_mislabelled": "ADAPTOR"}


def test_equally_near_paralogs_and_strangers_are_named():
    given = fasta(shared=SEQUENCES["HUB"][30:70], odd=residues(99))
    summary = ppi.variants(world.model(), fasta=given).summary
    assert summary["unmatched"] == ["odd"]
    assert any("HUB," in note and "HUB2" in note for note in summary["notes"])


def test_a_stop_ends_the_sequence():
    stopped = with_text(ADAPTOR, 31, "*")
    assert lost(sequence=stopped).equals(lost("31-400"))
    assert lost(fasta=fasta(stopped=stopped)).equals(lost("31-400"))


@pytest.mark.parametrize("positions", [True, False])
@pytest.mark.parametrize("sequences", [True, False])
def test_a_domain_needs_neither_positions_nor_sequences(positions, sequences):
    chances = lost("F-box", model=world.model(positions=positions, sequences=sequences))
    assert chances.index[0] == "HUB" and chances.between(0, 1).all()


def test_residues_need_a_length_or_positions():
    assert lost("41-80", model=world.model(sequences=False)).index[0] == "HUB"
    result = ppi.variants(world.model(positions=False), "ADAPTOR", without=["41-80"])
    assert result.table["lost"].nunique() == 1 and "positions" in result.summary["notes"][-1]
    with pytest.raises(InputError, match="neither"):
        lost("41-80", model=world.model(positions=False, sequences=False))


@pytest.mark.parametrize("residues", ["500-600", "290-310", "301"])
def test_without_a_length_no_residue_beyond_the_last_domain_is_assumed(residues):
    with pytest.raises(InputError, match="only that its last domain ends at 300"):
        lost(residues, model=world.model(sequences=False))


def test_a_length_from_the_table_of_proteins_bounds_a_range_and_an_estimate_says_so():
    lengths = pd.DataFrame({"protein": ["ADAPTOR"], "name": ["ADA"], "length": [400]})
    model = ppi.infer(**world.inputs(sequences=False), proteins=lengths)
    result = ppi.variants(model, "ADA", without=["301-400"])
    assert result.table["missing"].eq(0.25).all() and not result.summary["notes"]
    with pytest.raises(InputError, match="has 400 residues, not 600"):
        lost("500-600", model=model)
    estimated = ppi.variants(world.model(sequences=False), "ADAPTOR", without=["1-300"])
    assert "missing is an estimate" in estimated.summary["notes"][0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"protein": "ADAPTOR", "without": ["Skp1"]}, "which has F-box-like .*, WD40"),
        ({"protein": "ADAPTOR", "without": ["390-401"]}, "has 400 residues"),
        ({"protein": "ADAPTOR", "without": ["80-41"]}, "no range"),
        ({"protein": "ADAPTOR", "without": ["0-41"]}, "no range"),
        ({"protein": "ADAPTOR", "without": [" "]}, "empty"),
        ({"protein": "ADAPTOR"}, "exactly one"),
        ({"without": ["WD40"]}, "needs the protein"),
        ({"sequence": "W" * 50}, "No protein of the model has nearly"),
        ({"sequence": "ACGT" * 50}, "DNA"),
        ({"sequence": "MK" * 60_000}, "100,000 residues"),
    ],
    ids=range(10),
)
def test_bad_requests(options, message):
    with pytest.raises(InputError, match=message):
        ppi.variants(world.model(), **options)


def test_models_that_cannot_answer_say_why():
    with pytest.raises(InputError, match="no sequences"):
        lost(sequence=MUTANT, model=world.model(sequences=False))
    with pytest.raises(InputError, match="default method"):
        lost("WD40", model=world.model("em"))


def test_a_protein_without_partners_has_no_rows():
    given = world.inputs()
    given["sequences"].loc[999] = "ALONE", residues(100)
    result = ppi.variants(ppi.infer(**given), "ALONE", without=["1-9"])
    assert result.table.empty and "no known partner" in result.summary["notes"][-1]


def test_a_stored_model_answers_by_its_own_rates():
    metadata, tables = to_parts(world.model())
    metadata = msgspec.json.decode(msgspec.json.encode(metadata))
    assert lost("WD40", model=pickle.loads(pickle.dumps(from_parts(metadata, tables)))).equals(
        lost("WD40")
    )
    metadata["state"]["weights"]["losses"] |= {"any_change": math.log(2), "all_residues": 0}
    assert_allclose(lost("100-150", model=from_parts(metadata, tables)), 0.5)


def test_the_command_and_the_server_answer_as_python_does(client, run_ppi, tmp_path):
    expected = ppi.variants(world.model(), "ADAPTOR", without=["F-box", "390-400"]).table
    ppi.infer(**world.inputs(), save="m")
    output = run_ppi("variants", "m", "ADAPTOR", "--without", "F-box", "--without", "390-400")
    assert_allclose(pd.read_csv(io.StringIO(output.stdout), sep="\t")["lost"], expected["lost"])
    client.infer(**world.inputs(), save="of_variants", overwrite=True)
    assert client.variants("of_variants", "ADAPTOR", without=["F-box", "390-400"]).table.equals(
        expected
    )
    given = fasta(a=MUTANT, b=ADAPTOR[90:])
    remote = client.variants("of_variants", fasta=given).table
    assert remote.equals(ppi.variants(world.model(), fasta=given).table)


def test_a_mutant_keeps_its_partners_in_a_lookup_without_hmms():
    result, parent = (ppi.lookup(world.model(), query, top=99) for query in (MUTANT, "ADAPTOR"))
    facts = result.summary["queries"][0]
    assert (facts["protein"], facts["change"]) == ("ADAPTOR", f"{ADAPTOR[149]}150W")
    assert facts["change"] in result.summary["notes"][0]
    ours, theirs = (r.table.set_index("protein").sort_index() for r in (result, parent))
    assert ours["known"].equals(theirs["known"]) and "lost" not in theirs
    assert_allclose(ours["direct"], theirs["direct"])
    assert ours["lost"].isna().all() and "none was measured" in result.summary["notes"][0]


def test_an_isoform_is_looked_up_less_what_it_loses():
    isoform = ADAPTOR[100:]
    ours, theirs = (ppi.explain_pair(world.model(), a, "HUB").summary for a in (isoform, "ADAPTOR"))
    assert_allclose(ours["lost"], lost("1-100")["HUB"])
    for name in ("direct", "probability"):
        assert_allclose(ours[name], theirs[name] * (1 - ours["lost"]))


def test_a_published_method_answers_for_a_mutant_and_scans_an_isoform():
    model = world.model("em")
    assert ppi.lookup(model, MUTANT).table.equals(ppi.lookup(model, "ADAPTOR").table)
    with pytest.raises(StateError, match="HMMs"):
        ppi.lookup(model, ADAPTOR[100:])
