"""Solved complexes, and the pull-downs of the Hippo pathway."""

import pandas as pd
from sklearn.metrics import average_precision_score, brier_score_loss

import ppi


def test_solved_yeast_complexes_are_wired_better_than_pair_by_pair(real_data):
    yeast, structures = real_data / "yeast", real_data / "structures"
    domains = yeast / "domains.tsv.gz"
    model = ppi.infer(
        yeast / "dip.tsv.gz",
        domains,
        with_=[(yeast / f"{name}.tsv.gz", domains) for name in ("krogan_scores", "y2h_counts")],
        sequences=yeast / "proteins.fasta.gz",
        structures=structures / "contacts_until_2013.tsv.gz",
    )
    truth = pd.read_csv(structures / "complexes_yeast.tsv.gz", sep="\t")
    members = truth.melt("complex", ["protein_a", "protein_b"], value_name="protein")
    table = ppi.complex(model, members[["complex", "protein"]]).table.dropna(subset="direct")
    turned = truth.rename(columns={"protein_a": "protein_b", "protein_b": "protein_a"})
    judged = table.merge(pd.concat([truth, turned]), on=["complex", "protein_a", "protein_b"])
    alone = ppi.interfaces(model, judged[["protein_a", "protein_b"]]).table["direct"]
    assert len(judged) > 0.99 * len(truth)
    assert average_precision_score(judged["touch"], judged["direct"]) > 0.54
    assert average_precision_score(judged["touch"], alone) < 0.5
    assert brier_score_loss(judged["touch"], judged["direct"]) < 0.105


def test_nine_in_ten_preys_of_each_bait_are_called(real_data):
    human = real_data / "human"
    model = ppi.infer(
        human / "mentha.tsv.gz", human / "domains.tsv.gz", proteins=human / "proteins.tsv.gz"
    )
    table = ppi.complex(model, human / "pulldowns_saint.txt.gz").table
    given = pd.read_csv(human / "pulldowns_saint.txt.gz", sep="\t").query("BFDR <= 0.05")
    called = table[table["call"] != ""].groupby("bait").size()
    assert (called / given.groupby("Bait").size() >= 0.9).all()
    stk3 = table[table["bait"] == "STK3"].set_index("prey_name")
    assert set(stk3.loc[["SAV1", "RASSF5", "STK4"], "call"]) == {"direct"}
    assert set(stk3.loc[["STRN", "STRN4", "MOB4", "STRIP1"], "call"]) == {"bridged"}
