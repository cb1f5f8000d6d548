import pandas as pd
import pytest

from ppi.core.errors import InputError
from ppi.formats.choices import choosing
from ppi.formats.expression.labels import read_labelled
from ppi.formats.options import LabelColumns
from ppi.formats.source import File

MATRIX = pd.DataFrame([[1.0, 2, 3, 4], [5, 7, 6, 8]], ["x", "y"], ["S-1", "S-2", "S-3", "S-4"])
LABELS = {"S-1": "ALL", "S-2": "AML", "S-3": "AML", "S-4": "ALL"}
ROWS = "S-4\tALL\nS-2\tAML\nS-3\tAML\nS-1\tALL\n"
SERIES = (
    "!Series_title\tA study\n!Sample_geo_accession\tS-1\tS-2\tS-3\tS-4\n"
    "!Sample_characteristics_ch1\tsex: male\tsex: male\tsex: male\tdisease: ALL\n"
    "!Sample_characteristics_ch1\tdisease: ALL\tdisease: AML\tdisease: AML\tsex: male\n"
)
SPELLINGS = {
    "clean": "sample\tlabel\n" + ROWS,
    "no header": ROWS,
    "unusual names": "Chip\tLeukemia\n" + ROWS,
    "a title": "Labels, by me\n\nSample ID,Class,\n" + ROWS.replace("\t", " , "),
    "a commented header": "#sample\tlabel\n" + ROWS,
    "from R": "label\n" + ROWS.replace("-", "."),
    "other columns": "age;Diagnosis;id\n1;ALL;s-1\n1;AML;s-2\n2;AML;s-3\n3;ALL;s-4\n",
    "repeats and strangers": "sample\tlabel\nS-9\tCML\n" + ROWS + ROWS,
    "cls with numbers": "4 2 1\n# ALL AML\n0 1 1 0\n",
    "cls with numbers, out of order": "4 2 1\n#AML ALL\n1 0 0 1\n",
    "cls with names": "4\t2\t1\n#\tAML\tALL\nALL\tAML\tAML\tALL\n",
    "cls with other codes": "4 2 1\n# ALL AML\nb a a b\n",
    "geo": SERIES,
    "geo with a long description": SERIES.replace("\n", "\n" + "!Series_summary\tx\n" * 700, 1),
}


def read(text, matrix=MATRIX, **columns):
    return read_labelled(matrix, File("labels.txt", text.encode()), LabelColumns(**columns))


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_reads_the_same(spelling):
    # A CLS file has no ids to recognise samples in rows by.
    for matrix in [MATRIX] if spelling.startswith("cls") else [MATRIX, MATRIX.T]:
        labelled = read(SPELLINGS[spelling], matrix)
        assert labelled.labels[labelled.matrix.columns].to_dict() == LABELS


def test_numbers_as_ids_match_by_value_and_never_by_their_digits_alone():
    matrix = MATRIX.set_axis(["1", "10", "S11", "2"], axis=1)
    labelled = read("sample,label\n1.0,a\nS1.1,b\n2.0,a\n", matrix)
    assert labelled.labels.reindex(labelled.matrix.columns).to_dict() == {"1": "a", "2": "a"}


def test_row_numbers_and_ages_are_not_taken_for_ids():
    matrix = MATRIX.set_axis(["1", "2", "3", "4"], axis=1)
    labelled = read(",chip,label\n1,4,a\n2,3,a\n3,2,b\n4,1,b\n", matrix)
    assert labelled.labels[matrix.columns].tolist() == ["b", "b", "a", "a"]
    with pytest.raises(InputError, match=r"'sample' names none.*`columns='sample=age'`"):
        read("sample,age,label\nP1,3,a\nP2,4,a\nP3,9,b\nP4,1,b\n", matrix)


def test_patients_are_groups_unless_told_otherwise():
    text = "sample,label,patient,site\nS-1,a,1,x\nS-2,b,1,y\nS-3,NA,2,y\nS-4,None,,y\n"
    assert read(text).groups.fillna("").tolist() == ["1", "1", "2", ""]
    assert read(text).labels.fillna("").tolist() == ["a", "b", "", "None"]
    assert read(text, groups="Site").groups.tolist() == ["x", "y", "y", "y"]
    assert read(text, groups="none").groups.isna().all()


def test_labels_kept_in_the_matrix_do_not_become_a_gene():
    both = MATRIX.T.assign(relapse=[0, 1, 1, 0])
    labelled = read_labelled(both, both, LabelColumns("relapse"))
    assert labelled.matrix.index.tolist() == ["x", "y"]
    assert labelled.labels.tolist() == ["0", "1", "1", "0"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample\tlabel\n" + ROWS + "S-2\tALL\n", "line 6: The sample 'S-2' is listed twice"),
        (ROWS.replace("S-", "P"), "names none of the matrix's 4 samples"),
        (ROWS.replace("3\tAML", "3\taml"), "'AML' and 'aml' look like one"),
        ("ALL\nAML\nAML\nALL\n", "a column of sample ids"),
        ("id,a,b\nS-1,x,u\nS-2,x,v\nS-3,y,v\n", "`label_column`: a, b"),
        ("3 2 1\n# ALL AML\n0 1 1\n", "3 labels for the matrix's 4 samples"),
        ("4 2 1\n# ALL AML\n0 1 1\n", "declares 4 samples"),
        ("#numeric\n#age\n1 2 3 4\n", "continuous"),
    ],
)
def test_unusable_labels_get_a_message(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("matrix", "labels", "column", "sizes"),
    [
        ("all_aml_train.head300.gct", "all_aml_train.cls", None, {"ALL": 27, "AML": 11}),
        ("data_set_ALL_AML_independent.head300.csv", "actual.csv", None, {"ALL": 20, "AML": 14}),
        (*["GSE285754_series_matrix.txt.gz"] * 2, "ev treatment", {"Yes": 10, "No": 8}),
    ],
)
def test_real_files(real_data, matrix, labels, column, sizes):
    folder = real_data / "formats"
    labelled = read_labelled(folder / matrix, folder / labels, LabelColumns(column))
    assert labelled.labels[labelled.matrix.columns].value_counts().to_dict() == sizes


def test_patient_numbers_kept_in_the_matrix_do_not_become_a_gene():
    both = MATRIX.T.assign(label=list("aabb"), donor=[1, 1, 2, 2])
    assert read_labelled(both, both).matrix.index.tolist() == ["x", "y"]


def wide(names, extra=""):
    """Two proteins, whose values are 10 and 20 times the column's position."""
    rows = [["Protein", *names]]
    rows += [[f"P{n}", *(str(10 * n * at) for at in range(1, len(names) + 1))] for n in (1, 2)]
    return File("m.tsv", ("".join("\t".join(row) + "\n" for row in rows) + extra).encode())


IDS = ["wt_1", "wt_10", "ko_1", "double_ko_1"]
SHEET = "sample,label\n" + "".join(f"{id},{id[:2]}\n" for id in IDS)


@pytest.mark.parametrize(
    "form",
    ["{}", "run_1/{}_Aligned.out.bam", r"D:\raw\{}.raw", "LFQ.intensity.{}", "{0}/{0}_S{1}_L001"],
)
def test_the_samples_are_the_columns_that_the_labels_name(form):
    names = [form.format(id, number) for number, id in enumerate(IDS)]
    with choosing() as seen:
        found = read(SHEET, wide(["Q.value.x", *names, "blank"]))
    assert found.matrix.loc["P1"].to_dict() == dict(zip(names, [20, 30, 40, 50], strict=True))
    assert found.labels[names].tolist() == ["wt", "wt", "ko", "do"]
    assert seen.reads["matrix"].not_read == ["Q.value.x", "blank"]
    assert bool(seen.reads["labels"].notes) == (form != "{}")


def test_rs_x_before_a_number_is_no_part_of_the_id():
    found = read("sample,label\n1-a,x\nb,y\n", wide(["X1.a", "b"]))
    assert found.labels.to_dict() == {"X1.a": "x", "b": "y"}


def test_several_measures_of_each_sample_are_asked_about():
    matrix = wide([f"{id} {measure}" for id in IDS for measure in ("reads", "TPM")])
    with pytest.raises(InputError, match=r"fits several.*`samples='\* reads'`"):
        read(SHEET, matrix)
    found = read(SHEET, matrix, samples=("* TPM",))
    assert found.matrix.loc["P1"].tolist() == [20, 40, 60, 80] and found.labels.notna().all()
    with pytest.raises(InputError, match=r"Both '.*' and '.*' fit"):
        read("sample,label\na,x\nb,y\n", wide(["a_b", "c"]))


def test_samples_may_keep_columns_that_have_no_label():
    found = read("sample,label\na,x\nb,y\n", wide(["a", "b", "c"]), samples=("*",))
    assert found.matrix.columns.tolist() == ["a", "b", "c"]


@pytest.mark.parametrize("labels", [None, File("labels.csv", SHEET.encode())])
def test_maxquant_gives_its_lfq_intensities_without_decoys_and_contaminants(labels):
    blocks = [f"{measure} {id}" for measure in ("Intensity", "LFQ intensity") for id in IDS]
    rows = [["Protein IDs", "Peptide counts (all)", "Intensity", *blocks, "Reverse", "Contaminant"]]
    for id, flags in {"A;B": ",", "C": "+,", "D": ",+", "CON__E": ","}.items():
        rows.append([id, "3;2", "99", *"12345678", *flags.split(",")])
    with choosing() as seen:
        found = read_labelled(File("p.txt", "\n".join(map("\t".join, rows)).encode()), labels)
    assert found.matrix.to_dict("split") == {
        "index": ["A;B"],
        "columns": blocks[4:],
        "data": [[5, 6, 7, 8]],
    }
    assert seen.reads["matrix"].reading().startswith("p.txt: MaxQuant's protein groups, 1 gene")


def test_fragpipe_gives_its_intensities():
    measures = ("Spectral Count", "Intensity", "Unique Intensity")
    names = ["Protein Length", "Protein Probability", *(f"{s} {m}" for s in "ab" for m in measures)]
    found = read_labelled(wide(names), None).matrix
    assert found.loc["P1"].to_dict() == {"a Intensity": 40, "b Intensity": 70}


def test_a_split_column_parts_the_samples_and_lends_its_labels():
    text = "sample,label,set\nS-1,a,Train\nS-2,b,train\nS-3,a,test\nS-4,b,later\n"
    whole = read_labelled(MATRIX, File("labels.csv", text.encode()), split_column="set")
    train, test, split = whole.train_and_test()
    assert (list(train.matrix), list(test.matrix)) == (["S-1", "S-2"], ["S-3"])
    assert split["left_out"]["neither train nor test"]["examples"] == ["S-4"]
    respelt = read_labelled(MATRIX.rename(columns={"S-4": "s.4"}), None)
    assert respelt.labelled_by(whole).labels["s.4"] == "b"


def test_real_maxquant(real_data):
    folder = real_data / "expression"
    whole = pd.read_csv(folder / "ubiquitin_lfq.tsv.gz", sep="\t", index_col=0)
    unflagged = whole[whole.iloc[:, -3:].isna().all(axis=1)].filter(like="LFQ")
    for labels in (None, folder / "ubiquitin_lfq.labels.tsv"):
        found = read_labelled(folder / "ubiquitin_lfq.tsv.gz", labels).matrix
        assert found.to_dict("split") == unflagged.to_dict("split")
