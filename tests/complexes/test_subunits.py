"""`ppi complex` for lists of subunits."""

import json
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import ppi
from ppi.core.errors import InputError, LimitError
from tests.formats.samples import file
from tests.lookup import world

SIX = world.PROTEINS[10:16]
subunits = st.lists(st.sampled_from(world.PROTEINS[:70]), min_size=2, max_size=12, unique=True)


def by_pair(table):
    return table.set_index(table[["id_a", "id_b"]].apply(sorted, axis=1).str.join(" "))


def told(**columns):
    pair = {"protein_a": [SIX[0]], "protein_b": [SIX[1]]}
    model = ppi.update(world.model(), structures=pd.DataFrame(pair | columns))
    return by_pair(ppi.complex(model, names=SIX).table).loc[" ".join(SIX[:2])]


@given(subunits)
def test_every_pair_is_answered_and_the_wiring_is_the_likeliest_tree(names):
    table = ppi.complex(world.model(), names=names).table
    assert " ".join(list(table)[:6]) == "protein_a protein_b direct domain_a domain_b confidence"
    assert set(by_pair(table).index) == set(map(" ".join, combinations(sorted(names), 2)))
    assert (
        table["direct"].between(0, 1, "neither").all() and table["direct"].is_monotonic_decreasing
    )
    graph = nx.from_pandas_edgelist(table, "protein_a", "protein_b", "direct")
    wired = nx.from_pandas_edgelist(table[table["wired"]], "protein_a", "protein_b", "direct")
    assert nx.is_tree(wired) and set(wired) == set(names)
    best = nx.maximum_spanning_tree(graph, "direct")
    assert wired.size("direct") == pytest.approx(best.size("direct"))
    # A connected complex has n − 1 contacts or more.
    assert table["direct"].sum() >= 0.99 * (len(names) - 1)


@given(subunits)
def test_the_order_of_the_list_changes_nothing(names):
    one, other = (
        by_pair(ppi.complex(world.model(), names=each).table)["direct"].to_dict()
        for each in (names, names[::-1])
    )
    assert one == pytest.approx(other)


def test_solved_pairs_are_obeyed_and_predictions_only_move_the_chance():
    plain = by_pair(ppi.complex(world.model(), names=SIX).table).loc[" ".join(SIX[:2])]
    solved, apart = told(touch=[1], source=["9xyz"]), told(touch=[0])
    assert (solved["direct"], solved["wired"], solved["source"]) == (1, True, "solved: 9xyz")
    assert (apart["direct"], apart["wired"]) == (0, False)
    assert 0 < told(iptm=[0.1])["direct"] < plain["direct"] < told(iptm=[0.9])["direct"] < 1


def test_the_third_of_three_must_hold_two_that_do_not_meet():
    apart = pd.DataFrame({"protein_a": [SIX[0]], "protein_b": [SIX[1]], "touch": [0]})
    table = ppi.complex(ppi.update(world.model(), structures=apart), names=SIX[:3]).table
    assert table["wired"].tolist() == [True, True, False] and (table["direct"][:2] > 0.9).all()


def test_a_protein_that_the_model_lacks_stays_with_the_reason():
    result = ppi.complex(world.model(), names=["YAL010W", "NOBODY", SIX[1], SIX[0]])
    answered, *others = result.table.itertuples()
    assert (answered.id_a, answered.id_b, answered.wired) == (*SIX[:2], True)
    assert len(others) == 2 and all(np.isnan(row.direct) and row.reason for row in others)
    notes = " ".join(result.summary["notes"])
    assert "another name: YAL010W as GEN10." in notes
    assert "cannot answer for: NOBODY" in notes and f"in the list already: {SIX[0]}" in notes


def test_each_complex_of_a_table_is_wired_as_if_alone():
    members = pd.DataFrame({"complex": list("aaabbbb"), "protein": [*SIX[:3], *SIX[2:]]})
    table = ppi.complex(world.model(), members).table
    for name, own in members.groupby("complex"):
        rows = table[table["complex"] == name].drop(columns="complex").reset_index(drop=True)
        assert_frame_equal(rows, ppi.complex(world.model(), names=list(own["protein"])).table)


def test_the_jobs_are_for_the_open_pairs_nearest_to_even(run_ppi, tmp_path):
    nearest = ppi.complex(world.model(), names=SIX).table.sort_values(
        "direct", key=lambda direct: abs(direct - 0.5)
    )
    ppi.update(world.model(), structures=nearest[["protein_a", "protein_b"]][:1], save="m")
    (tmp_path / "six.txt").write_text("\n".join(SIX))
    jobs, wiring = tmp_path / "jobs", tmp_path / "wiring.graphml"
    run = run_ppi("complex", "m", tmp_path / "six.txt", "--alphafold", jobs, "--jobs", 2)
    assert run.exit_code == 0, run.stderr
    table = ppi.complex("m", names=SIX).table
    doubtful = table.loc[(table["direct"] - 0.5).abs().nsmallest(2).index]
    written = [json.loads(path.read_text())["sequences"] for path in jobs.glob("*.json")]
    assert len(written) == 2
    for a, b in zip(doubtful["id_a"], doubtful["id_b"], strict=True):
        assert any(
            first["protein"]["sequence"] in world.SEQUENCES[a]
            and second["protein"]["sequence"] in world.SEQUENCES[b]
            for first, second in written
        )
    run_ppi("complex", "m", tmp_path / "six.txt", "--wiring", wiring)
    assert nx.is_connected(graph := nx.read_graphml(wiring)) and set(graph) == set(SIX)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"names": [f"P{n}" for n in range(201)]}, LimitError, "201 proteins.* 200 at most"),
        (
            {"members": file("\n".join(f"P{n}" for n in range(2001))), "bait": "CDK1"},
            LimitError,
            "2,001 preys.* 2,000 at most",
        ),
        ({"names": ["CDK1", world.KINASE]}, InputError, "two different proteins"),
        ({"names": ["NOBODY", "NOTHING"]}, InputError, "can answer for none"),
        ({}, InputError, "either a file"),
        ({"names": SIX, "cut": 0.5}, InputError, "pull-down"),
    ],
)
def test_what_cannot_be_wired_is_refused(options, error, words):
    with pytest.raises(error, match=words):
        ppi.complex(world.model(), **options)


def test_a_table_with_too_many_pairs_is_refused():
    members = pd.DataFrame(
        [(f"c{n}", f"P{p}") for n in range(51) for p in range(200)], columns=["complex", "protein"]
    )
    with pytest.raises(LimitError, match="1,014,900 pairs"):
        ppi.complex(world.model(), members)


def test_a_server_gives_the_same_answers(client):
    client.infer(**world.tables(), save="wired")
    for options in ({"names": SIX}, {"names": SIX, "bait": "CDK1"}):
        there, here = client.complex("wired", **options), ppi.complex(world.model(), **options)
        assert_frame_equal(there.table, here.table)
        assert_frame_equal(there.tables["wiring"], here.tables["wiring"])
