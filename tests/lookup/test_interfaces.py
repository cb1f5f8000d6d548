"""Which partners touch and where, by every way of asking."""

import io
import itertools
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
import yaml
from numpy.testing import assert_allclose

import ppi
from ppi.core.errors import InputError, LimitError
from ppi.formats.source import File
from tests.domains.networks import domain_pairs_of, pairs_table, simulated, tables
from tests.lookup import world
from tests.lookup.world import ARCHITECTURE, CYCLIN, EDGES, KINASE, PROTEINS, SEQUENCES

ENDS, DOMAINS = ["protein_a", "protein_b"], ["domain_a", "domain_b"]


def test_every_interaction_is_listed_once_with_its_place():
    table = ppi.interfaces(world.model()).table
    assert " ".join(table.columns[:11]) == (
        "protein_a protein_b direct domain_a domain_b confidence basis start_a end_a start_b end_b"
    )
    assert sorted(table[ENDS].itertuples(index=False)) == sorted(EDGES)
    assert table["direct"].is_monotonic_decreasing and table["known"].all()
    regions = world.tables()["domains"].groupby(["protein", "domain"])
    spans = regions.agg({"start": "min", "end": "max"})
    named = table[table["domain_a"] != ""]
    assert len(named) == len(table) - 1
    for side in "ab":
        expected = spans.loc[
            list(zip(named[f"protein_{side}"], named[f"domain_{side}"], strict=True))
        ]
        assert (named[[f"start_{side}", f"end_{side}"]].to_numpy() == expected.to_numpy()).all()


def test_the_order_of_the_two_proteins_changes_nothing():
    pairs = pairs_table(itertools.combinations(PROTEINS[:30], 2))
    there = ppi.interfaces(world.model(), pairs).table
    back = ppi.interfaces(world.model(), pairs.set_axis(ENDS[::-1], axis=1)[ENDS]).table
    assert_allclose(there[["direct", "confidence"]], back[["direct", "confidence"]], rtol=1e-5)
    assert (np.sort(there[DOMAINS]) == np.sort(back[DOMAINS])).all()


def test_each_domain_pair_has_one_confidence_and_together_they_leave_room_for_none():
    table = ppi.explain_pair(world.model(), "Q00040", "Q00041").table.query(
        "cause == 'domain pair'"
    )
    expected = domain_pairs_of(ARCHITECTURE["Q00040"], ARCHITECTURE["Q00041"])
    assert sorted(map(tuple, np.sort(table[DOMAINS]))) == sorted(expected)
    assert table["confidence"].is_monotonic_decreasing and table["confidence"].sum() < 1


def test_a_tie_is_called_a_tie_a_known_contact_wins_and_a_weak_pair_is_called_weak():
    held = (
        {f"A{n}": "xy" for n in range(4)} | {f"B{n}": "z" for n in range(4)} | {"C": "u", "D": "v"}
    )
    network = tables([(f"A{n}", f"B{n}") for n in range(4)], held)
    asked = pairs_table([("A0", "B0"), ("C", "D")])
    tied, weak = ppi.interfaces(ppi.infer(*network), asked).table.itertuples()
    assert tied.tie and tied.confidence == tied.runner_up_confidence
    assert tied.interface.startswith("A tie: x–z") and " or y–z" in tied.interface
    assert (weak.basis, weak.interface[:24]) == ("none", "No domain pair is likely")
    known = pd.DataFrame({"domain_a": ["z", "u"], "domain_b": ["y", "v"]})
    settled, seen = ppi.interfaces(ppi.infer(*network, structures=known), asked).table.itertuples()
    assert (settled.domain_a, settled.tie, settled.runner_up_a) == ("y", False, "x")
    assert (seen.basis, seen.in_structure) == ("families touch", True)
    assert ppi.interfaces(ppi.infer(*network, structures=known), unsolved=True).table.empty
    with pytest.raises(InputError, match="knows no structures"):
        ppi.interfaces(ppi.infer(*network), unsolved=True)
    assert settled.direct > tied.direct and seen.direct > weak.direct


def test_a_complexs_members_are_likelier_to_touch_than_a_hubs_partners():
    edges = [*itertools.combinations("ABCD", 2), *(("H", f"P{n}") for n in range(40)), "HA"]
    proteins = sorted({protein for edge in edges for protein in edge})
    model = ppi.infer(*tables(edges, {protein: [f"of_{protein}"] for protein in proteins}))
    direct = ppi.interfaces(model).table.set_index(ENDS)["direct"]
    assert direct["B", "C"] > 3 * max(direct["A", "H"], direct["H", "P1"])


def test_given_pairs_keep_their_order_and_say_why_there_is_no_answer():
    typed = [("nobody", "cdk1"), ("cdk1", "CLN1"), ("cdk1", "CLN1")]
    table = ppi.interfaces(world.model(), pairs_table(typed)).table
    assert list(table[ENDS].itertuples(index=False)) == typed
    assert table["reason"].tolist() == ["protein_a is not in the model", "", ""]
    assert table["direct"].isna().tolist() == [True, False, False]
    assert table.loc[1, ["id_a", "id_b", "start_b"]].tolist() == [KINASE, CYCLIN, 16]
    assert table["domain_a"][0] == ""


def test_pairs_of_which_none_can_be_answered_fail_and_name_the_column_that_would_match():
    table = File("saint.tsv", b"Bait\tPrey\tSymbol\nCDK1\tgi|11\tCLN1\nCDK1\tgi|12\tGEN3\n")
    with pytest.raises(InputError, match=r"none of its 2 pairs.*Of Prey.*protein_b=Symbol"):
        ppi.interfaces(world.model(), table)
    chosen = ppi.interfaces(world.model(), table, columns="protein_b=Symbol").table
    assert chosen["id_b"].tolist() == [CYCLIN, world.TWO_DOMAINS]


def test_the_top_spreads_over_distinct_domain_pairs():
    everything, top = (ppi.interfaces(world.model(), top=n).table for n in (None, 15))
    kinds = everything.assign(pair=list(map("–".join, np.sort(everything[DOMAINS]))))
    best = (kinds["direct"] * kinds["confidence"]).groupby(kinds["pair"]).max().nlargest(15)
    assert sorted(map("–".join, np.sort(top[DOMAINS]))) == sorted(best.index)
    assert_allclose(sorted(top["direct"] * top["confidence"]), sorted(best))
    assert len(ppi.interfaces(world.model(), top=10_000).table) == len(everything)


def test_an_interaction_names_its_screens():
    domains = {"A": "x", "B": "y", "C": "y"}
    model = ppi.infer(*tables(["AB", "AC"], domains), with_=[tables(["BA"], domains)])
    screens = ppi.interfaces(model).table.set_index(ENDS)["screens"]
    assert screens["A", "B"].startswith(f"{screens['A', 'C']}; ")


def test_alphafold_jobs_are_the_same_for_every_program(run_ppi, tmp_path):
    """The fields are those of docs/input.md in google-deepmind/alphafold3, server/README.md in
    google-deepmind/alphafold, docs/prediction.md in jwohlwend/boltz, and ColabFold's notebook."""
    known = pd.DataFrame({"domain_a": ["PF00001"], "domain_b": ["PF00004"]})
    ppi.save_model(ppi.infer(**world.tables(), structures=known), "m")
    pairs, folder = tmp_path / "pairs.tsv", tmp_path / "jobs"
    partners = world.NO_DOMAINS, world.TWO_DOMAINS, world.SCRIPTED
    pairs.write_text("".join(f"{KINASE}\t{partner}\n" for partner in partners))
    done = run_ppi("interfaces", "m", pairs, "--alphafold", folder, "--padding", 5)
    assert "a sequence is not known: 1" in done.stderr
    first, second = sorted(folder.glob("*.json"))
    chains = SEQUENCES[KINASE], SEQUENCES[world.TWO_DOMAINS]
    assert json.loads(first.read_text()) == {
        "name": "0002_CDK1_1-90_GEN3_1-165",
        "modelSeeds": [1],
        "sequences": [
            {"protein": {"id": i, "sequence": s}} for i, s in zip("AB", chains, strict=True)
        ],
        "dialect": "alphafold3",
        "version": 1,
    }
    assert "<" not in second.name
    records = (folder / "colabfold.fasta").read_text().split()
    assert records[:2] == [f">{first.stem}", ":".join(chains)] and len(records) == 4
    assert yaml.safe_load((folder / f"boltz/{first.stem}.yaml").read_text()) == {
        "version": 1,
        "sequences": json.loads(first.read_text())["sequences"],
    }
    for_server, _ = json.loads((folder / "server/from_0002.json").read_text())
    assert for_server == {
        "name": first.stem,
        "modelSeeds": [],
        "sequences": [{"proteinChain": {"sequence": chain, "count": 1}} for chain in chains],
        "dialect": "alphafoldserver",
        "version": 1,
    }
    again = run_ppi("interfaces", "m", pairs, "--alphafold", folder)
    assert again.exit_code and "is not empty" in again.stderr


def test_overwriting_removes_the_earlier_jobs_and_nothing_of_the_users(run_ppi, tmp_path):
    ppi.save_model(world.model(), "m")
    folder = tmp_path / "jobs"
    run_ppi("interfaces", "m", "--top", 5, "--alphafold", folder)
    server = json.loads((folder / "server/from_0001.json").read_text())
    (folder / "server/from_0004.json").write_text(json.dumps(server[3:], indent=2) + "\n")
    earlier = sorted(folder.glob("*.json"))
    edited, copied = earlier[3], earlier[4]
    (folder / copied.stem).mkdir()
    own = {
        edited: edited.read_text().replace("[\n    1\n  ]", "[1, 2, 3]"),
        folder / "favourite.json": copied.read_text(),
        folder / f"{copied.stem}_scores_rank_001.json": "{}",
        folder / copied.stem / copied.name: copied.read_text(),
    }
    for path, text in own.items():
        path.write_text(text)
    done = run_ppi("interfaces", "m", "--top", 2, "--alphafold", folder, "--overwrite")
    titles = (folder / "colabfold.fasta").read_text().split()[::2]
    assert done.exit_code == 0 and len(earlier) == 5 and len(titles) == 2
    jobs = {folder / form.format(t[1:]) for t in titles for form in ("{}.json", "boltz/{}.yaml")}
    rest = {folder / "server/from_0001.json", folder / "colabfold.fasta"}
    assert set(folder.rglob("*.*")) == {*own, *jobs, *rest}
    assert all(path.read_text() == text for path, text in own.items())


def test_jobs_say_what_would_spoil_them():
    copies = [("A", "x", 5, 30), ("B", "x", 90, 140), ("C", "x", 5, 30)]
    sequences = {"A": "M" * 20 + "X" + "K" * 19, "B": "MK" * 25, "C": "MUO" * 15}
    model = ppi.infer(
        pairs_table([("A", "B"), ("C", "C")]),
        pd.DataFrame(copies, columns=["protein", "domain", "start", "end"]),
        sequences=pd.DataFrame(sequences.items(), columns=["protein", "sequence"]),
    )
    result = ppi.interfaces(model, alphafold="zip")
    jobs, (odd, beyond) = (
        zipfile.ZipFile(io.BytesIO(result.files["alphafold"])),
        result.summary["notes"],
    )
    [job] = json.loads(jobs.read(next(n for n in jobs.namelist() if "server" in n)))
    assert job["sequences"][0]["proteinChain"]["sequence"] == "MCK" * 15
    assert "usual 20: X in A." in odd and "sequence of B, so" in beyond
    assert not ppi.interfaces(model, pairs_table(["CC"]), alphafold="zip").summary["notes"]


def test_a_protein_is_not_cut_to_the_few_blades_that_were_found_of_its_propeller():
    copies = [("A", "WD40", 101, 138), ("A", "WD40", 141, 178), ("B", "F-box", 51, 88)]
    domains = pd.DataFrame(copies, columns=["protein", "domain", "start", "end"])
    model = ppi.infer(
        pairs_table([("A", "B")]),
        domains,
        with_=[(pairs_table([("B", "A")]), domains)],
        sequences=pd.DataFrame({"protein": ["A", "B"], "sequence": ["S" * 400, "S" * 300]}),
        structures=pd.DataFrame({"domain_a": ["WD40"], "domain_b": ["F-box"]}),
    )
    jobs = zipfile.ZipFile(io.BytesIO(ppi.interfaces(model, alphafold="zip").files["alphafold"]))
    assert jobs.namelist()[0] == "0001_A_1-400_B_31-108.json"


FOLD, LINKER = "LKVAEIF" * 10, "GSPQ" * 20


@pytest.mark.parametrize(
    ("sequence", "domains", "kept"),
    [
        # A family that covers the start of a long fold, as in an importin.
        (FOLD * 5, [("x", 11, 60)], (1, 350)),
        # Six of a window's 41 residues are hydrophobic where it reaches 10 residues into this fold.
        (FOLD * 2 + LINKER + FOLD, [("x", 11, 60)], (1, 150)),
        (FOLD + LINKER + FOLD + LINKER, [("x", 151, 220)], (131, 240)),
        # No cut inside another domain, however like a linker it is.
        (FOLD + LINKER + FOLD, [("x", 11, 60), ("y", 71, 150)], (1, 220)),
    ],
    ids=range(4),
)
def test_a_fragment_ends_only_in_a_linker(sequence, domains, kept):
    copies = [("A", *domain) for domain in domains] + [("B", "z", 1, 70)]
    model = ppi.infer(
        pairs_table(["AB"]),
        pd.DataFrame(copies, columns=["protein", "domain", "start", "end"]),
        sequences=pd.DataFrame({"protein": ["A", "B"], "sequence": [sequence, FOLD]}),
        structures=pd.DataFrame({"domain_a": ["x"], "domain_b": ["z"]}),
    )
    jobs = zipfile.ZipFile(io.BytesIO(ppi.interfaces(model, alphafold="zip").files["alphafold"]))
    title, chains = jobs.read("colabfold.fasta").decode().split()
    assert title == ">0001_A_{}-{}_B_1-70".format(*kept)
    assert chains == f"{sequence[kept[0] - 1 : kept[1]]}:{FOLD}"


def test_a_server_gives_the_same_table_and_jobs(client):
    client.infer(**world.tables(), save="interfaces", overwrite=True)
    served = client.interfaces("interfaces", top=5, alphafold="zip")
    local = ppi.interfaces(world.model(), top=5, alphafold="zip")
    pd.testing.assert_frame_equal(served.table, local.table, check_dtype=False)
    archives = [zipfile.ZipFile(io.BytesIO(r.files["alphafold"])) for r in (served, local)]
    assert len({archive.read("colabfold.fasta") for archive in archives}) == 1


def test_what_cannot_be_done_names_its_cause():
    with pytest.raises(InputError, match="em says nothing about direct contact"):
        ppi.interfaces(world.model("em"))
    with pytest.raises(InputError, match="no sequences"):
        ppi.interfaces(ppi.infer(*simulated()), alphafold="zip")
    with pytest.raises(InputError, match="No job can be written"):
        ppi.interfaces(world.model(), pairs_table([(KINASE, world.NO_DOMAINS)]), alphafold="zip")
    with pytest.raises(LimitError, match="`top`"):
        ppi.interfaces(world.model(), pairs_table([(KINASE, CYCLIN)] * 5001), alphafold="zip")


def test_textbook_interfaces_are_right_or_called_a_tie(real_data):
    """On these proteins' own interactions in mentha, which are quick to fit."""
    right = {
        ("P38398", "Q99728"): ("PF00097", "PF14835"),  # BRCA1 with BARD1, RING to RING
        ("Q13158", "Q14790"): ("PF01335", "PF01335"),  # FADD with CASP8, DED to DED
        ("P84022", "Q13485"): ("PF03166", "PF03166"),  # SMAD3 with SMAD4, MH2 to MH2
        ("P04637", "Q00987"): ("PF08563", "PF02201"),  # p53's TAD with MDM2
    }
    network = pd.read_csv(real_data / "human/mentha.tsv.gz", sep="\t")
    near = network[network[ENDS].isin(np.ravel(list(right))).any(axis=1)]
    structures = real_data / "structures/contacts.tsv.gz"
    model = ppi.infer(near, real_data / "human/domains.tsv.gz", structures=structures)
    for pair, domains in right.items():
        table = ppi.explain_pair(model, *pair).table
        named = table[table["tie"] | (table.index == 0)]
        assert domains in list(named[DOMAINS].itertuples(index=False))
