"""`ppi complex` for baits and their preys."""

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ppi
from ppi.core.errors import InputError, PpiError
from tests.formats.samples import file, tsv
from tests.lookup import world

BAIT, NEAR, FAR, OTHER = world.PROTEINS[20:24]
SAINT = tsv(
    [
        ["Bait", "Prey", "PreyGene", "Spec", "SaintScore", "BFDR", "call"],
        ["GEN20", NEAR, "GEN21", "4|5", 1, 0, "seen"],
        ["GEN20", FAR, "GEN22", "3|2", 0.9, 0.05, "007"],
        ["GEN20", OTHER, "GEN23", "1|0", 0.1, 0.6, ""],
        ["GEN20", "P99999", "NOBODY", "9|9", 1, 0, ""],
        ["GEN20", BAIT, "GEN20", "80|90", 1, 0, ""],
        ["FLAG-GEN21_HeLa", OTHER, "GEN23", "7|7", 1, 0.01, ""],
    ]
)


def test_each_prey_that_passes_is_kept_with_the_users_columns():
    result = ppi.complex(world.model(), file(SAINT))
    table = result.table.set_index(["bait", "prey"], drop=False)
    assert " ".join(list(table)[:7]) == "bait prey direct bridge domain_a domain_b confidence"
    assert list(table)[-5:] == ["PreyGene", "Spec", "SaintScore", "BFDR", "call_given"]
    assert len(table) == 5 and ("GEN20", OTHER) not in table.index
    assert table.loc["GEN20", FAR].tolist()[-4:] == ["3|2", 0.9, 0.05, "007"]
    assert table.loc["GEN20", BAIT]["call"] == "bait"
    assert table.loc["FLAG-GEN21_HeLa", OTHER]["bait_id"] == NEAR
    lacking = table.loc["GEN20", "P99999"]
    assert pd.isna(lacking["direct"]) and not lacking["call"] and "the prey" in lacking["reason"]
    assert "FLAG-GEN21_HeLa for GEN21" in " ".join(result.summary["notes"])


def test_a_prey_that_was_solved_apart_from_the_bait_hangs_on_the_one_that_it_touches():
    solved = pd.DataFrame(
        [(BAIT, NEAR, 1), (NEAR, FAR, 1), (BAIT, FAR, 0)],
        columns=["protein_a", "protein_b", "touch"],
    )
    result = ppi.complex(ppi.update(world.model(), structures=solved), names=[FAR, NEAR], bait=BAIT)
    assert result.table[["prey", "direct", "call", "bridge", "bridge_name"]].values.tolist() == [
        [NEAR, 1, "direct", "", ""],
        [FAR, 0, "bridged", NEAR, "GEN21"],
    ]
    edges = result.tables["wiring"][["id_a", "id_b"]].values.tolist()
    assert edges == [[BAIT, NEAR], [NEAR, FAR]]


@given(st.lists(st.sampled_from(world.PROTEINS[1:70]), min_size=1, max_size=20, unique=True))
def test_every_prey_hangs_on_the_bait_by_way_of_its_bridges(preys):
    table = ppi.complex(world.model(), names=preys, bait=world.KINASE).table
    assert ((table["call"] == "bridged") == (table["bridge"] != "")).all()
    tree = nx.Graph(zip(table["prey"], table["bridge"].replace("", world.KINASE), strict=True))
    assert nx.is_tree(tree) and set(tree) == {world.KINASE, *preys}
    bridged = table[table["call"] == "bridged"]
    assert (bridged["direct"] < bridged["bridge_direct"].clip(upper=0.5)).all()


@pytest.mark.parametrize(("bait", "preys"), [("gen20", 4), (BAIT, 4), ("GEN21", 1)])
def test_one_bait_is_chosen_by_its_label_or_by_any_name(bait, preys):
    table = ppi.complex(world.model(), file(SAINT), bait=bait).table
    assert len(table) == preys and table["bait"].nunique() == 1


def test_a_lone_label_that_is_no_protein_is_taken_for_the_named_bait():
    table = ppi.complex(world.model(), file(f"bait,prey\nIP1,{NEAR}\n"), bait="GEN20").table
    assert table[["bait", "bait_id", "call"]].values.tolist() == [["IP1", BAIT, "direct"]]


def test_preys_are_found_by_name_where_their_ids_are_of_another_kind():
    text = "Bait,Prey,PreyGene\nGEN20,13027640,GEN21\nGEN20,4506341,GEN22\n"
    assert set(ppi.complex(world.model(), file(text)).table["prey_id"]) == {NEAR, FAR}


def test_a_bait_must_be_named_and_be_in_the_table():
    with pytest.raises(InputError, match="Name its `bait`"):
        ppi.complex(world.model(), file(f"prey\n{NEAR}\n"))
    with pytest.raises(PpiError, match="GEN20"):
        ppi.complex(world.model(), file(SAINT), bait="GEN30")
