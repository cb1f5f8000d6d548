"""Which columns are taken for labels, patients and covariates, and what is asked."""

import numpy as np
import pandas as pd
import pytest

from ppi.core.errors import InputError
from ppi.formats.expression.labels import read_labelled
from ppi.formats.expression.matrix import read_matrix
from ppi.formats.options import LabelColumns
from ppi.formats.source import File

SAMPLES = [f"s{number}" for number in range(24)]
MATRIX = pd.DataFrame(np.arange(48.0).reshape(2, 24), ["x", "y"], SAMPLES)
LABELS = ["ill"] * 12 + ["well"] * 12
PATIENTS = [f"P{number // 3}" for number in range(24)]
SEXES = ["f", "m"] * 12


def read(columns, covariates=(), **options):
    sheet = pd.DataFrame({"sample": SAMPLES, **columns}).to_csv(index=False)
    labels = File("labels.csv", sheet.encode())
    return read_labelled(MATRIX, labels, LabelColumns(**options), covariates=covariates)


def series(**fields):
    lines = ["!Series_title\tA study", "\t".join(["!Sample_geo_accession", *SAMPLES])]
    for name, cells in fields.items():
        if name not in ("title", "source_name"):
            name, cells = "characteristics", [f"{name}: {cell}" for cell in cells]
        lines.append("\t".join([f"!Sample_{name}_ch1", *cells]))
    return read_labelled(MATRIX, File("series.txt", "\n".join(lines).encode()))


@pytest.mark.parametrize(
    "name",
    [
        *("patient:ch1", "Patient ID:ch1", "donor.ch1", "participant", "case_id", "mouse"),
        *("Characteristics[individual]", "Factor Value[subject]", "Characteristics.individual."),
    ],
)
def test_patients_are_known_under_their_many_names(name):
    assert read({"label": LABELS, name: PATIENTS}).groups.tolist() == PATIENTS


def test_patients_are_known_in_a_series_and_in_its_export():
    assert series(diagnosis=LABELS, **{"participant id": PATIENTS}).groups.tolist() == PATIENTS
    exported = read({"label": LABELS, "characteristics_ch1.2": [f"donor: {p}" for p in PATIENTS]})
    assert exported.groups.nunique() == 8


@pytest.mark.parametrize(
    "cells", [PATIENTS, [f"u{n // 6}" for n in range(24)], [*PATIENTS[:15], *SAMPLES[15:]]]
)
def test_an_unknown_column_that_groups_as_patients_would_is_asked_about(cells):
    columns = {"label": LABELS, "litter": cells}
    with pytest.raises(InputError, match="groups='litter'"):
        read(columns)
    assert read(columns, groups="litter").groups.tolist() == cells
    assert read(columns, groups="none").groups.isna().all()


@pytest.mark.slow
def test_other_columns_are_not_asked_about():
    for seed in range(30):
        ages = np.random.default_rng(seed).integers(30, 80, 24)
        others = {"sex": SEXES, "age": ages, "case": LABELS, "batch": list("abcd") * 6}
        assert read({"label": LABELS, **others}).groups.isna().all()


def test_letter_case_makes_no_new_patient():
    typed = [*PATIENTS[:-1], PATIENTS[-1].lower()]
    assert read({"label": LABELS, "patient": typed}).groups.tolist() == PATIENTS


def test_two_kinds_of_patient_are_asked_about():
    with pytest.raises(InputError, match="patients: donor, mouse"):
        read({"label": LABELS, "donor": list("abcd") * 6, "mouse": PATIENTS})


def test_the_labels_of_a_series_are_never_a_guess():
    with pytest.raises(InputError, match="source_name, gender"):
        series(source_name=LABELS, gender=SEXES)
    with pytest.raises(InputError, match="title, sex"):
        series(title=[f"{label} {n}" for n, label in enumerate(LABELS)], sex=SEXES)
    assert series(source_name=[x[0] for x in LABELS], diagnosis=LABELS).labels.tolist() == LABELS


def test_covariates_are_neither_labels_nor_patients():
    found = read({"state": LABELS, "Sex:ch1": SEXES, "patient": PATIENTS}, ["sex", "patient"])
    assert found.covariates.to_dict("list") == {"sex": SEXES, "patient": PATIENTS}
    assert found.labels.tolist() == LABELS and found.groups.isna().all()


def test_statistics_beside_the_counts_are_no_samples():
    table = "gene,a,b,baseMean,log2FoldChange,lfcSE,stat,pvalue,padj,logFC,adj.P.Val,FDR\n"
    table += "".join(f"g{n},5,9,7,0.8,0.3,2,0.1,0.2,1,0.5,0.5\n" for n in range(3))
    assert read_matrix(File("counts.csv", table.encode())).table.columns.tolist() == ["a", "b"]
