import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppi.core.errors import InputError
from ppi.service.tables import slices_of, to_frame, to_message
from ppi.v1.common_pb2 import Column, Table

ROWS = st.tuples(
    st.none() | st.text(),
    st.floats(),
    st.integers(-(2**63), 2**63 - 1),
    st.none() | st.booleans(),
    st.none() | st.integers(0, 99),
)
TYPES = {"text": "str", "number": float, "count": int, "flag": "boolean", "place": "Int64"}


@given(st.lists(ROWS, min_size=1))
def test_a_table_comes_back_as_it_went(rows):
    columns = zip(TYPES.items(), zip(*rows, strict=True), strict=True)
    frame = pd.DataFrame({name: pd.array(list(values), kind) for (name, kind), values in columns})
    back = to_frame(Table.FromString(to_message(frame).SerializeToString()))
    pd.testing.assert_frame_equal(back.astype(TYPES), frame.astype(TYPES), check_exact=True)


def test_slices_fit_a_message_however_uneven_the_rows():
    frame = pd.DataFrame({"genes": ["x"] * 1000 + ["y" * 100_000] * 100, "p": np.arange(1100.0)})
    slices = list(slices_of(frame))
    pd.testing.assert_frame_equal(pd.concat(slices), frame)
    assert max(part["genes"].str.len().sum() for part in slices) < 2 * 2**20


@pytest.mark.parametrize(
    "columns",
    [
        [Column(name="a", texts=["x"]), Column(name="b", texts=["x", "y"])],
        [Column(name="a", texts=["x"], numbers=[1])],
        [Column(name="a", texts=["x"], missing=[1])],
    ],
)
def test_a_malformed_table_is_refused(columns):
    with pytest.raises(InputError):
        to_frame(Table(columns=columns))
