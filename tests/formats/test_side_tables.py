"""Structures, motifs and embeddings."""

import gzip
import re
import sys

import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from ppi.core.errors import InputError, StateError
from ppi.formats.choices import choosing
from ppi.formats.embeddings import read_embeddings
from ppi.formats.motifs import read_motifs
from ppi.formats.source import File
from ppi.formats.structures import read_structures
from tests.formats import samples

CLASSES = """\
#ELM_Classes_Download_Version: 1.4
"Accession"\t"ELMIdentifier"\t"FunctionalSiteName"\t"Description"\t"Regex"\t"Probability"
"ELME1"\t"LIG_AB_1"\t"A ligand"\t"Long words."\t"P..P.{0,2}[KR]"\t"0.002"
"ELME2"\t"DOC_C_1"\t"A dock"\t"More words."\t"(^M|[^P])L$"\t"1e-05"
"ELME3"\t"MOD_D_1"\t"A site"\t"Words."\t"([ST])P"\t"0.01"
"""
BINDERS = """\
"ELM identifier"\t"Interaction Domain Id"\t"Interaction Domain Description"
"LIG_Ab_1"\t"PF00018"\t"Two
lines"
"LIG_AB_1"\t"PF14604.3"\t"SH3_9"
"DOC_C_1"\t"PF00134"\t"Cyclin"
"MOD_D_1"\t"SM00220"\t"Kinase"
"old_LIG"\t"PF00244"\t"Gone"
"""
VECTORS = [("P1", 0.5, -1.0, 2.0), ("NA", 0.25, 0.0, 3.0)]


def file(text):
    return File("input", text.encode())


def rows(read):
    return list(read.table.itertuples(index=False, name=None))


def left_out(read):
    return {reason: omission.count for reason, omission in read.account.left_out.items()}


def test_3did_marks_the_pairs_that_are_seen_between_chains():
    read = read_structures(File("3did_flat.gz", gzip.compress(samples.THREE_DID.encode())))
    assert rows(read) == [("PF00069", "PF00134", True), ("PF00017", "PF00018", False)]


def test_a_contact_counts_once_in_either_order():
    text = "domain_a,domain_b,interchain\nPF00002.4,PF00001,0\nPF00001,PF00002,1\nPF3,PF3,0\n"
    read = read_structures(file(text))
    assert rows(read) == [("PF00001", "PF00002", True), ("PF3", "PF3", False)]
    assert left_out(read) == {"listed twice": 1}
    assert rows(read_structures(file("PF00002\tPF00001\n"))) == [("PF00001", "PF00002", True)]


def test_each_motif_is_joined_to_its_pfam_domains():
    with choosing() as seen:
        read = read_motifs(file(CLASSES), file(BINDERS))
    assert rows(read) == [
        ("LIG_AB_1", "A ligand", "P..P.{0,2}[KR]", 0.002, "PF00018"),
        ("LIG_AB_1", "A ligand", "P..P.{0,2}[KR]", 0.002, "PF14604"),
        ("DOC_C_1", "A dock", "(^M|[^P])L$", 1e-5, "PF00134"),
    ]
    assert left_out(read) == {"no Pfam domain is listed as binding it": 1}
    assert left_out(seen.reads["motif_binders"]) == {
        "the domain is not Pfam's": 1,
        "its class is not among the motifs": 1,
    }


def test_swapped_motif_files_are_refused():
    with pytest.raises(InputError, match="Expected motif binders, with columns"):
        read_motifs(file(BINDERS), file(CLASSES))


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("(A+)+W", r"holds '\+' at 3"),
        ("A{2,}", "holds '{'"),
        ("(?=A)K", "no regular expression|holds"),
        ("(A|A){40}W", "too many ways"),
        (".{0,30}.{0,30}.{0,30}W", "too many ways"),
        ("((A{999}){999}){999}", "too many ways"),
        ("(AK", "no regular expression"),
        ("K{0,2}", "without any residue"),
        ("", "without any residue"),
        ("K" * 501, "longer than the limit"),
    ],
)
def test_a_pattern_that_is_wrong_or_could_hang_is_refused(pattern, cause):
    with pytest.raises(InputError, match=f"line 5.*({cause})"):
        read_motifs(file(CLASSES.replace("([ST])P", pattern)), file(BINDERS))


@pytest.mark.parametrize(
    "text",
    [
        "protein\te0\te1\te2\nP1\t0.5\t-1\t2\nNA\t.25\t0\t3\n",
        "P1 0.5 -1 2\nNA .25 0 3\nP1 0.5 -1 2\n",
        ",0,1,2\nP1,0.5,-1,2\nNA,.25,0,3\nP3,,,\n",
        "who,0,1,2\nP1,0.5,-1,2\nNA,.25,0,3\n",
        "V1\tV2\tV3\nP1\t0.5\t-1\t2\nNA\t.25\t0\t3\n",
        "My vectors\n\nEntry;x;y;z\nP1;0,5;-1;2\nNA;0,25;0;3\n",
        ",d10,d2,Protein ID,d1,length\n0,2,-1,P1,0.5,70\n1,3,0,NA,.25,80\n",
    ],
)
def test_a_table_of_vectors_as_people_save_it(text):
    read = read_embeddings(file(text))
    assert rows(read) == VECTORS
    assert read.table.dtypes.astype(str).to_dict() == {"protein": "str"} | dict.fromkeys(
        "012", "float32"
    )


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("e0,e1,e2,ORF\n0.5,-1,2,P1\n.25,0,3,NA\n", "protein=ORF"),
        ("0.5,-1,2,P1\n.25,0,3,NA\n", "protein=4"),
    ],
)
def test_the_column_of_proteins_can_be_named(text, choice):
    with choosing([choice]):
        assert rows(read_embeddings(file(text))) == VECTORS


def test_without_a_header_the_first_vector_is_kept():
    assert rows(read_embeddings(file("P1,1,2\nP2,3,4\n"))) == [("P1", 1, 2), ("P2", 3, 4)]


def test_each_side_table_finds_its_sheet(tmp_path):
    path = tmp_path / "supplement.xlsx"
    sheets = {
        "classes": {"motif": ["M1"], "pattern": ["P..P"], "probability": [0.01]},
        "binders": {"motif": ["M1"], "domain": ["PF00018"]},
        "contacts": {"domain_a": ["PF00001"], "domain_b": ["PF00002"]},
    }
    with pd.ExcelWriter(path) as book:
        for name, columns in sheets.items():
            pd.DataFrame(columns).to_excel(book, sheet_name=name, index=False)
    assert rows(read_motifs(path, path)) == [("M1", "", "P..P", 0.01, "PF00018")]
    assert rows(read_structures(path)) == [("PF00001", "PF00002", True)]


def test_a_frame_of_vectors_may_have_its_ids_as_index():
    frame = pd.DataFrame([row[1:] for row in VECTORS], index=["P1", "NA"])
    assert rows(read_embeddings(frame)) == VECTORS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("protein,e0,e1\nP1,1,2\nP2,1,\n", "line 3.*P2 has a missing"),
        ("protein,e0,e1\nP1,1,2\nP2,1,1e99\n", "line 3.*infinite"),
        ("protein,e0,e1\nP1,1,2\nP1,1,3\n", "line 3.*P1 has two different"),
        ("e0,e1,e2\n1,2,3\n", "Expected the column protein"),
        ("0.5,2,3\n1.5,2,4\n", "Expected the column protein"),
        ("protein\nP1\n", "Expected the column protein"),
    ],
)
def test_a_bad_table_of_vectors_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_embeddings(file(text))


@pytest.fixture
def hdf5(tmp_path):
    with h5py.File(tmp_path / "per-protein.h5", "w") as store:
        for protein, *vector in VECTORS:
            store[protein] = np.array(vector, np.float16)
    return tmp_path / "per-protein.h5"


def test_uniprots_hdf5_packed_or_not(hdf5):
    assert rows(read_embeddings(hdf5)) == sorted(VECTORS)
    assert rows(read_embeddings(File("h5.gz", gzip.compress(hdf5.read_bytes())))) == sorted(VECTORS)
    with pytest.raises(InputError, match="damaged"):
        read_embeddings(File("cut", hdf5.read_bytes()[:900]))


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (np.zeros((7, 3)), r"shape \(7, 3\)"),
        (np.zeros(4), r"shape \(4,\). Give vectors of one length"),
        (np.array([b"a", b"b", b"c"]), "damaged"),
        (h5py.ExternalLink("other.h5", "P1"), "that the file itself holds"),
    ],
)
def test_hdf5_that_is_not_one_vector_a_protein(hdf5, entry, cause):
    with h5py.File(hdf5, "a") as store:
        store["P2"] = entry
    with pytest.raises(InputError, match=cause):
        read_embeddings(hdf5)


def test_embeddings_per_residue_are_refused(tmp_path):
    with h5py.File(tmp_path / "per-residue.h5", "w") as store:
        store["P1"] = np.zeros((7, 3))
    with pytest.raises(InputError, match="not per residue"):
        read_embeddings(tmp_path / "per-residue.h5")


def test_hdf5_is_named_where_another_table_is_wanted(hdf5):
    with pytest.raises(InputError, match="This is HDF5, not a table"):
        read_structures(hdf5)


def test_hdf5_names_the_extra_that_it_needs(hdf5, monkeypatch):
    monkeypatch.setitem(sys.modules, "h5py", None)
    with pytest.raises(StateError, match="'embeddings' extra"):
        read_embeddings(hdf5)


def test_real_side_tables(real_data):
    for name, reader in [
        ("structures/contacts", read_structures),
        ("yeast/embeddings", read_embeddings),
    ]:
        path = real_data / f"{name}.tsv.gz"
        found, expected = reader(path).table, pd.read_csv(path, sep="\t")
        assert len(found) == len(expected)
        assert np.allclose(found.iloc[:, -1], expected.iloc[:, -1])
    folder = real_data / "motifs"
    motifs = read_motifs(folder / "elm_classes.tsv.gz", folder / "elm_interaction_domains.tsv.gz")
    assert "PF00018" in set(motifs.table.query("motif == 'LIG_SH3_1'")["domain"])
    sequence = "MSRPLPPLPKQTRLDSFFKKSPEDEL"
    for pattern in motifs.table["pattern"]:
        by_re2 = pc.match_substring_regex(pa.scalar(sequence), pattern).as_py()
        assert by_re2 == bool(re.search(pattern, sequence))
