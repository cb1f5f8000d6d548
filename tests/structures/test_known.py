"""Tables of protein pairs as `structures`, and `ppi update`."""

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import ppi
from ppi.core.errors import InputError
from ppi.formats.source import File
from tests.examples import DATA, NETWORK
from tests.structures.made import fasta, model, sequences, side_by_side, structure

A, B, C = "SIM002", "SIM011", "SIM021"
PROTEINS = DATA / "proteins.tsv"
SHOWN = ["protein_a", "protein_b", "touch", "evidence", "source", "residues_a", "residues_b"]


def told(*texts):
    files = [File(f"k{n}.tsv", text.replace(" | ", "\t").encode()) for n, text in enumerate(texts)]
    return ppi.infer(*NETWORK, "association", proteins=PROTEINS, structures=files)


@pytest.mark.parametrize(
    ("text", "rows", "left_out"),
    [
        (f"{A} | {B}\n", [[A, B, True, "solved", "k0.tsv", "", ""]], 0),
        (
            f"protein_a | protein_b | touch\nADA1 | {B} | 0\n{A} | NOBODY | 1\n",
            [[A, B, False, "solved", "k0.tsv", "", ""]],
            1,
        ),
        (
            "PROT1 | PROT2 | RANK_MAJOR | RANK_MINOR | TYPE | PDB_ID | CHAIN1 | SEQ_BEGIN1\n"
            f"{A} | {B} | 1 | 0 | Structure | 9xyz | A | 4\n"
            f"{A} | {C} | 1 | 0 | Model | 9abc | A | 4\n"
            f"{B} | {C} | 1 | 0 | Dom_dom_model | 9abc | A | 4\n",
            [[A, B, True, "solved", "9xyz", "", ""]],
            2,
        ),
        (
            f"P1 | P2 | Source | P1_IRES | P2_IRES\n{A} | {B} | PDB | [5,7-9] | []\n"
            f"{A} | {C} | ECLAIR | [1] | [2]\n",
            [[A, B, True, "solved", "PDB", "5,7-9", ""]],
            1,
        ),
        (
            f"Protein1 | Protein2 | AbsPos1 | AbsPos2 | isDecoy\n{A} | {B} | 12 | 40 | false\n"
            f"{A} | {A} | 3 | 9 | false\n{A} | {C} | 3 | 9 | true\n",
            [[A, B, True, "cross-link", "k0.tsv", "12", "40"]],
            2,
        ),
        (
            f"uniprot_ac_1 | uniprot_ac_2 | ipTM | max_ipSAE\n"
            f"{A} | {B} | 0.8 | 0.7\n{A} | {C} |  | \n",
            [[A, B, True, "predicted", "k0.tsv", "", ""]],
            1,
        ),
    ],
    ids=["two columns", "names", "Interactome3D", "INSIDER", "cross-links", "predictions"],
)
def test_each_kind_of_table_of_protein_pairs(text, rows, left_out):
    fitted = told(text)
    assert fitted.tables["protein_contacts"][SHOWN].values.tolist() == rows
    read = fitted.summary["read"]["structures"]
    assert (read["taken"], sum(each["count"] for each in read["left_out"].values())) == (
        1,
        left_out,
    )


def test_domain_pairs_and_protein_pairs_go_together():
    fitted = told("DOM004 | DOM013\n", f"{A} | {B}\n", "domain_a | domain_b\nDOM012 | DOM018\n")
    assert fitted.domain_pairs["in_structure"].sum() == 2
    assert len(fitted.tables["protein_contacts"]) == 1
    assert list(fitted.summary["read"])[-3:] == ["structures", "structures.2", "structures.3"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            f"protein_a | protein_b | iptm\n{A} | {B} | 71\n",
            "line 2: The iptm 71 is not from 0 to 1",
        ),
        (f"protein_a | protein_b | residues_a\n{A} | {B} | R175\n", "no list of residues"),
        (f"protein_a | protein_b | id\nP1 | {B} | {A}\n", "protein_a=id"),
    ],
)
def test_a_bad_table_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        told(text)


def test_the_table_of_structures_reads_back(tmp_path):
    made = structure({"A": sequences()[A][:60], "B": sequences()[B][:60]}, side_by_side(9, 19))
    table = ppi.structures(model(), File("1abc.pdb", made.make_pdb_string().encode())).table
    for name in ("t.tsv", "t.csv", "t.parquet"):
        ppi.write_table(table, tmp_path / name)
        updated = ppi.update(model(), structures=tmp_path / name)
        rows = updated.tables["protein_contacts"][SHOWN].values.tolist()
        assert rows == [[A, B, True, "solved", "1abc", "10-15", "20-25"]]


@pytest.mark.parametrize("method", ["evidence", "em"])
def test_an_update_gives_what_one_inference_from_all_the_files_would(tmp_path, method):
    listed = pd.read_csv(NETWORK[0], sep="\t")
    halves = tmp_path / "one.tsv", tmp_path / "two.tsv"
    for start, path in enumerate(halves):
        ppi.write_table(listed[start::2], path)
    known = [File("a.tsv", b"DOM004\tDOM013\n"), File("b.tsv", f"{A}\t{B}\n".encode())]
    more = {"proteins": PROTEINS, "sequences": fasta()}
    whole = ppi.infer(
        halves[0], NETWORK[1], method, with_=[(halves[1], NETWORK[1])], structures=known, **more
    )
    ppi.infer(halves[0], NETWORK[1], method, structures=known[0], save="first")
    for screen in ({"screen": halves[1]}, {"with_": [(halves[1], NETWORK[1])]}):
        ppi.update("first", structures=known[1], save="second", overwrite=True, **screen, **more)
        assert_frame_equal(ppi.load_model("second").domain_pairs, whole.domain_pairs)
        assert_frame_equal(ppi.lookup("second", "ADA1").table, ppi.lookup(whole, "ADA1").table)


def test_a_screen_takes_the_domains_of_its_own_organism():
    listed, domains = (pd.read_csv(path, sep="\t") for path in NETWORK)
    other = [table.replace("SIM", "ALT", regex=True) for table in (listed, domains)]
    pooled = ppi.infer(listed, domains, "association", with_=[(other[0][:400], other[1])])
    assert ppi.update(pooled, screen=other[0][400:]).summary["interactions"] == 2 * len(listed)


def test_added_names_join_the_earlier_ones_and_nothing_is_an_error():
    renamed = pd.DataFrame({"protein": [A], "name": ["NEW1"]})
    ppi.update(model(), proteins=renamed.assign(length=900), save="named")
    names = ppi.load_model("named").tables["proteins"]
    assert len(names) == len(model().tables["proteins"])
    assert list(names.loc[names["protein"] == A, "name"]) == ["NEW1"]
    with pytest.raises(InputError, match="something to add"):
        ppi.update(model())


@pytest.mark.parametrize(
    ("residues", "domain"),
    [
        # Ccs1's residues that meet Sod1 in 1JK9: 6 in a linker, 12 in the fold and 7 in the tail.
        ("69,71,77,81,83,87,103,105,135-140,145,186-188,214-220", "Sod_Cu"),
        ("190-210", ""),
        ("1-20", "HMA"),
    ],
)
def test_the_interface_is_the_stretch_with_most_residues(residues, domain):
    domains = pd.DataFrame(
        [("CCS1", "HMA", 11, 67), ("CCS1", "Sod_Cu", 97, 194), ("SOD1", "Sod_Cu", 12, 150)],
        columns=["protein", "domain", "start", "end"],
    )
    pair = pd.DataFrame({"protein_a": ["CCS1"], "protein_b": ["SOD1"]})
    solved = pair.assign(residues_a=residues, residues_b="50-56")
    [row] = ppi.interfaces(ppi.infer(pair, domains, structures=solved), pair).table.itertuples()
    assert (row.domain_a, row.domain_b, row.basis) == (domain, "Sod_Cu", "solved")
