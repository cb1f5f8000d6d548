from typing import Literal

import numpy as np
import pytest

from ppi.core.errors import InputError
from ppi.core.options import Options, option


class Example(Options):
    rate: float = option(0.5, "A rate.", above=0, at_most=1)
    count: int | None = option(None, "A count.", at_least=1)
    side: Literal["left", "right"] = option("left", "A side.")
    names: tuple[str, ...] = option((), "Names.")
    scale: float = option(1.0, "Any size.", above=0)


def test_values_take_the_declared_type():
    parsed = Example.parse({"rate": np.float32(1), "count": 3.0, "names": "one"})
    assert (parsed.rate, parsed.count, parsed.names) == (1.0, 3, ("one",))
    assert type(parsed.count) is int


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"rate": 0}, "above 0 and at most 1"),
        ({"rate": float("nan")}, "rate"),
        ({"scale": float("inf")}, "scale"),
        ({"rate": None}, "`rate` cannot be None"),
        ({"count": 2.5}, "`count` cannot be 2.5"),
        ({"count": 10**30}, "count"),
        ({"side": "rihgt"}, "Did you mean 'right'"),
        ({"rat": 1}, "Did you mean 'rate'"),
    ],
)
def test_a_bad_value_is_named(values, words):
    with pytest.raises(InputError, match=words):
        Example.parse(values)
