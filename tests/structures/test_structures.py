"""`ppi structures`, on structures whose contacts were planted."""

import gzip
import shutil

import gemmi
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy.spatial.distance import cdist

import ppi
from ppi.core.errors import InputError
from ppi.formats.source import File
from tests.examples import NETWORK
from tests.structures.made import (
    as_cif,
    job_files,
    model,
    sequences,
    side_by_side,
    structure,
    write_files,
)

PREDICTORS = ("alphafold3", "server", "colabfold", "boltz")
A, B, C = "SIM002", "SIM011", "SIM021"
TAG = "MGSSHHHHHHSSGLVPRGSH"


def read(*made):
    files = [
        File(f"s{number}.pdb", each.make_pdb_string().encode()) for number, each in enumerate(made)
    ]
    return ppi.structures(model(), files)


def pair(length=60):
    return {"A": sequences()[A][:length], "B": sequences()[B][:length]}


def test_fragments_with_tags_gaps_and_mutations_get_the_proteins_own_numbers():
    ours, theirs = sequences()[A][100:220], sequences()[B][40:130]
    ours = TAG + ours[:6] + "-" * 12 + ours[18:60] + ("A" if ours[60] != "A" else "G") + ours[61:]
    meeting = side_by_side(22, 3, 3) + side_by_side(79, 50, 3) + side_by_side(2, 70, 4)
    [row] = read(structure({"A": ours, "B": theirs + TAG}, meeting, 501)).table.itertuples()
    assert (row.protein_a, row.protein_b, row.touch, row.source) == (A, B, 1, "s0")
    assert (row.residues_a, row.residues_b) == ("103-105,160-162", "44-46,91-93")
    assert np.isnan([row.ipsae, row.iptm]).all()


def test_a_peptide_is_found_and_a_homolog_keeps_its_own_name():
    homolog = "".join(
        "W" if place % 6 == 5 and place > 30 else letter
        for place, letter in enumerate(sequences()[A][:150])
    )
    result = read(structure({"A": homolog, "B": sequences()[B][20:31]}, side_by_side(4, 2), 11))
    [row] = result.table.itertuples()
    assert (row.protein_a, row.residues_a) == ("s0 chain A", "15-20")
    assert (row.protein_b, row.residues_b) == (B, "23-28")
    assert "no protein of the model" in result.summary["notes"][0]


def test_a_peptide_is_found_wherever_it_starts():
    chains = ({"A": pair()["A"], "B": sequences()[B][start : start + 9]} for start in range(8))
    table = read(*(structure(each, side_by_side(4, 0)) for each in chains)).table
    assert list(table["residues_b"]) == [f"{start}-{start + 5}" for start in range(1, 9)]


def test_the_domains_that_meet_are_set_against_those_that_the_model_named():
    guess = ppi.interfaces(model()).table.query("protein_a != protein_b").iloc[0]
    chains = {"A": sequences()[guess.protein_a], "B": sequences()[guess.protein_b]}
    right = structure(chains, side_by_side(guess.start_a, guess.start_b))
    wrong = structure(chains, side_by_side(guess.start_a, len(chains["B"]) - 10))
    result = read(right, wrong)
    assert list(result.table["domain_a"]) == [guess.domain_a] * 2
    assert list(result.table["domain_b"]) == [guess.domain_b, ""]
    assert list(result.table["borne_out"]) == [True, False]
    assert list(result.table["expected_direct"]) == pytest.approx([guess.direct] * 2)
    assert "borne out in 1 of the 2" in result.summary["notes"][-1]


def test_chains_that_do_not_meet_get_0_unless_their_copies_do():
    chains = pair() | {"C": sequences()[C][:60], "D": sequences()[B][:60]}
    table = read(structure(chains, side_by_side(0, 0) + side_by_side(20, 0, 2, "AC"))).table
    found = {(row.protein_a, row.protein_b): row.touch for row in table.itertuples()}
    assert len(table) == 4 and found == {(A, B): 1, (A, C): 0, (B, C): 0, (B, B): 0}


def test_the_biological_assembly_is_taken_and_not_the_crystal():
    made = structure(
        pair() | {"C": sequences()[C][:60]}, side_by_side(0, 0) + side_by_side(20, 0, 6, "AC")
    )
    remarks = ["BIOMOLECULE: 1", "APPLY THE FOLLOWING TO CHAINS: A, B"]
    remarks += [
        f"  BIOMT{k + 1}   1" + "".join(f"{v:10.6f}" for v in np.eye(3)[k]) + f"{0:15.5f}"
        for k in range(3)
    ]
    text = "".join(f"REMARK 350 {line}\n" for line in remarks) + made.make_pdb_string()
    table = ppi.structures(model(), File("1abc.pdb.gz", gzip.compress(text.encode()))).table
    assert table[["protein_a", "protein_b", "source"]].values.tolist() == [[A, B, "1abc"]]


def ipsae_by_definition(pae, border):
    best = 0
    for own, other in [(slice(border), slice(border, None)), (slice(border, None), slice(border))]:
        for row in pae[own, other]:
            if good := [error for error in row if error < 10]:
                scale = max(1, 1.24 * (max(len(good), 26) - 15) ** (1 / 3) - 1.8)
                best = max(best, np.mean([1 / (1 + (error / scale) ** 2) for error in good]))
    return best


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("predictor", PREDICTORS)
def test_each_predictor_gives_one_row_with_its_scores(tmp_path, predictor, zipped):
    pae = np.random.default_rng(1).uniform(0, 16, (120, 120)).round(2)
    files = job_files(predictor, "0001_a_b", structure(pair(), side_by_side(9, 19)), pae, 0.71)
    path = write_files(tmp_path / "out", files)
    result = ppi.structures(model(), shutil.make_archive(path, "zip", path) if zipped else path)
    [row] = result.table.itertuples()
    assert (row.protein_a, row.residues_a, row.protein_b, row.residues_b) == (
        A,
        "10-15",
        B,
        "20-25",
    )
    assert (row.ipsae, row.iptm) == pytest.approx((ipsae_by_definition(pae, 60), 0.71), rel=1e-5)
    assert row.source.endswith(" 0001_a_b") and not result.summary["read"]["paths"]["left_out"]


def test_each_pair_of_several_chains_gets_its_own_iptm(tmp_path):
    made, pae = structure(pair() | {"C": sequences()[C][:60]}), np.full((180, 180), 30.0)
    files = job_files("alphafold3", "j", made, pae, 0.9)
    by_pair = "[[null, 0.1, 0.2], [0.1, NaN, 0.3], [0.2, 0.3, 1]]"
    files["j/j_summary_confidences.json"] = f'{{"iptm": 0.9, "chain_pair_iptm": {by_pair}}}'
    table = ppi.structures(model(), write_files(tmp_path, files)).table
    assert list(table["iptm"]) == [0.1, 0.2, 0.3] and list(table["ipsae"]) == [0, 0, 0]


@pytest.mark.parametrize("predictor", PREDICTORS)
def test_unfinished_and_damaged_jobs_are_counted_and_never_pass_for_solved(tmp_path, predictor):
    made, pae = structure(pair(), side_by_side(0, 0)), np.ones((120, 120))
    job = {name: job_files(predictor, name, made, pae, 0.8) for name in ("good", "bare", "cut")}
    files = job["good"] | {name: content[:900] for name, content in job["cut"].items()}
    files |= {name: text for name, text in job["bare"].items() if name.endswith((".cif", ".pdb"))}
    files |= job_files(predictor, "other", made, np.ones((7, 7)), 0.8)
    files |= {"broken.zip": "PK", "ranked_0.pdb": made.make_pdb_string()}
    files["renamed.cif"] = as_cif(made) + "\n_ma_qa_metric.id 1\n"
    result = ppi.structures(model(), write_files(tmp_path, files))
    counts = {
        why: left["count"] for why, left in result.summary["read"]["paths"]["left_out"].items()
    }
    assert len(result.table) == 1 and result.table["source"][0].endswith(" good")
    assert sorted(counts.values()) == [1, 2, 3] and counts["damaged"] == 3


def test_a_prediction_counts_as_confident_where_a_model_would_believe_it(tmp_path):
    made, pae = structure(pair(), side_by_side(0, 0)), np.full((120, 120), 30.0)
    result = ppi.structures(model(), write_files(tmp_path, job_files("boltz", "j", made, pae, 0.7)))
    told = ppi.update(model(), structures=result.table)
    before, after = (ppi.explain_pair(each, A, B).summary["direct"] for each in (model(), told))
    assert result.table["ipsae"][0] == 0 and after > before and result.summary["confident"] == 1


@pytest.mark.parametrize(("header", "rows"), [("", 1), ("EXPDTA    ELECTRON MICROSCOPY\n", 2)])
def test_a_renamed_prediction_is_known_by_its_plddt(header, rows):
    made = structure(pair(), side_by_side(0, 0))
    solved = File("1abc.pdb", made.make_pdb_string().encode())
    for place, site in enumerate(made[0].all()):
        site.atom.b_iso = 50 + place % 40
    renamed = File("best.pdb", (header + made.make_pdb_string()).encode())
    assert len(ppi.structures(model(), [solved, renamed]).table) == rows


@pytest.mark.parametrize(("along_side_chain", "rows"), [(-5, 1), (5, 2)])
def test_plddt_for_each_atom_falls_where_a_b_factor_rises(along_side_chain, rows):
    made = structure(pair(), side_by_side(0, 0))
    solved = File("1abc.pdb", made.make_pdb_string().encode())
    for residue in (residue for chain in made[0] for residue in chain):
        residue[0].b_iso = 70
        for name, steps in [("N", 0), ("C", 0), ("CB", 1), ("CG", 2)]:
            atom = residue[0].clone()
            atom.name, atom.b_iso = name, 70 + steps * along_side_chain
            residue.add_atom(atom)
    saved = File("best.pdb", made.make_pdb_string().encode())
    assert len(ppi.structures(model(), [solved, saved]).table) == rows


def test_what_cannot_be_answered_is_said(tmp_path):
    with pytest.raises(InputError, match=r"No structure could be read.*damaged"):
        ppi.structures(model(), NETWORK[0])
    with pytest.raises(InputError, match="no such file"):
        ppi.structures(model(), tmp_path / "absent")
    with pytest.raises(InputError, match="no sequences"):
        ppi.structures(ppi.infer(*NETWORK, "association"), tmp_path)
    alone = read(structure({"A": sequences()[A]}))
    assert alone.table.empty and "fewer than two" in alone.summary["notes"][0]


def test_a_server_takes_a_folder_and_a_file(tmp_path, server, remote, run_ppi):
    made = structure(pair(), side_by_side(0, 0))
    folder = write_files(
        tmp_path / "run.2", job_files("boltz", "j", made, np.ones((120, 120)), 0.8)
    )
    (tmp_path / "1abc.cif").write_text(as_cif(made))
    ppi.save_model(model(), "folded")
    ppi.export_model("folded", tmp_path / "m.ppi")
    server.workspace.import_model(tmp_path / "m.ppi", save="folded")
    here, there = (
        run_ppi("structures", "folded", folder, tmp_path / "1abc.cif", *flags).stdout
        for flags in ([], remote)
    )
    assert here == there and "Boltz j" in there and "\t1abc\t" in there


def test_the_real_files(real_data):
    yeast, folder = real_data / "yeast", real_data / "coordinates"
    network = yeast / "ito.tsv.gz", yeast / "domain_regions.tsv.gz"
    fitted = ppi.infer(*network, "association", sequences=yeast / "proteins.fasta.gz")
    result = ppi.structures(fitted, folder)
    assert result.summary["read"]["paths"]["taken"] == len(list(folder.iterdir()))
    table = result.table.drop_duplicates("source").set_index("source")
    assert table["ipsae"]["AlphaFold Server aurka_0_tpx2_0"] == pytest.approx(0.866498, abs=1e-6)
    expected = {
        "1JK9": ("P40202", "P00445"),
        "2HRK": ("P46655", "P46672"),
        "2PCC": ("P00431", "P00044"),
        "1Y64": ("P41832", "1Y64 chain B"),
    }
    ends = table.loc[list(expected), ["protein_a", "protein_b"]]
    assert_frame_equal(ends, pd.DataFrame(expected.values(), ends.index, ends.columns))
    whole = fitted.tables["sequences"].set_index("protein")["sequence"]
    for entry, proteins in expected.items():
        for side, protein, letters in zip("ab", proteins, contacts(folder, entry), strict=True):
            spans = (span.partition("-") for span in table[f"residues_{side}"][entry].split(","))
            numbers = [n for low, _, high in spans for n in range(int(low), int(high or low) + 1)]
            if protein in whole:
                found = [whole[protein][number - 1] for number in numbers]
                # A construct may differ from UniProt's sequence in a residue or two.
                assert len(found) == len(letters) and np.not_equal(found, letters).sum() <= 2, entry


def contacts(folder, entry):
    """The amino acids of each chain within 5 Å of the other, by all distances between atoms."""
    lines = gzip.decompress((folder / f"{entry}.pdb.gz").read_bytes()).decode().splitlines()
    atoms = [line for line in lines if line.startswith("ATOM") and line[12:16].strip()[0] != "H"]
    sides = [[line for line in atoms if line[21] == chain] for chain in "AB"]
    points = [[[float(a[k : k + 8]) for k in (30, 38, 46)] for a in side] for side in sides]
    close = cdist(*points) <= 5
    for side, near in zip(sides, (close.any(axis=1), close.any(axis=0)), strict=True):
        residues = {
            int(a[22:26]): a[17:20] for a, is_near in zip(side, near, strict=True) if is_near
        }
        yield [gemmi.find_tabulated_residue(name).one_letter_code for name in residues.values()]
