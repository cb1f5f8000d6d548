"""A fitted model: named tables and a method's state, none of which ever changes."""

import copy
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

import msgspec
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.results.notebook import notebook_html
from ppi.domains.model.contacts import Contacts
from ppi.domains.model.names import ProteinMatcher
from ppi.domains.model.pairs import predict_pairs
from ppi.domains.model.prediction import Fitted, Predictor, Query, State
from ppi.domains.network.annotation import Annotation
from ppi.domains.network.network import Network, ScreenChoices, unstacked

Built = TypeVar("Built")
# Indexes and predictors take about this many times the tables from which they are built.
_BYTES_PER_STORED_BYTE = 3
_FIRST_SIDE_TABLES = "proteins", "sequences", "domain_names", "structures", "embeddings", "motifs"
_STRENGTH_NOTE = "This model's probability is a strength, given that the proteins interact."


class Setup(msgspec.Struct, frozen=True):
    """What answers depend on, whatever the method."""

    screens: tuple[ScreenChoices, ...]
    # Whether it predicts a strength, given that two proteins interact.
    numerical: bool = False
    # The probability above which a protein pair is called interacting, if the method sets one.
    threshold: float | None = None
    # Why the fit is not the method's own answer, if it is not.
    stopped_early: str = ""
    # Which of its tables are the network's side tables. Formats 1 and 2 had no others than these.
    side_tables: tuple[str, ...] = _FIRST_SIDE_TABLES

    def network(self, tables: Mapping[str, pd.DataFrame]) -> Network:
        held = {name: table for name, table in tables.items() if name in self.side_tables}
        return Network.from_screens(unstacked(tables, self.screens), held)


def _derived(build: Callable[["Model"], Built]) -> Built:
    """A property that `Model.cached` keeps."""
    return cast(Built, property(lambda model: model.cached(build), doc=build.__doc__))


@dataclass(frozen=True, eq=False)
class Model:
    """What a model hands out is a copy, so nothing that a caller does changes a later answer."""

    method: str
    _options: Mapping[str, Any]
    _summary: Mapping[str, Any]
    _tables: Mapping[str, pd.DataFrame]
    setup: Setup
    # None if the method only ranks domain pairs.
    state: State | None
    # It is built from the tables, unless it is at hand.
    _network: Network | None = None
    _cache: dict[Any, Any] = field(default_factory=dict, init=False)
    _locks: dict[Any, threading.Lock] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        vars(self).update(_options=self.options, _summary=self.summary, _tables=self.tables)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.method, self.options, self.summary, self.tables, self.setup, self.state)

    def __repr__(self) -> str:
        return f"<Model by {self.method}: {len(self.domain_pairs):,} domain pairs>"

    def _repr_html_(self) -> str:
        return notebook_html(self.domain_pairs, self.summary, "domain_pairs")

    @property
    def options(self) -> dict[str, Any]:
        return copy.deepcopy(dict(self._options))

    @property
    def summary(self) -> dict[str, Any]:
        """A report of what was read and done. No answer is computed from it."""
        return copy.deepcopy(dict(self._summary))

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """domain_pairs, domains and interactions; the side tables given; the method's own."""
        # pandas copies the values themselves only when one of the two tables is written to.
        return {name: table.copy(deep=False) for name, table in self._tables.items()}

    @property
    def domain_pairs(self) -> pd.DataFrame:
        """Every candidate, best `score` first."""
        return self._tables["domain_pairs"].copy(deep=False)

    @property
    def predicts(self) -> str | None:
        return None if self.state is None else what_is_predicted(self.setup.numerical)

    @property
    def caveats(self) -> list[str]:
        """Sentences that must go with every answer."""
        cause = self.setup.stopped_early
        return [f"This model stopped early. {cause}"] if cause else []

    @property
    def about(self) -> dict[str, Any]:
        """What a lookup's summary says of the model."""
        notes = [*self.caveats, *([_STRENGTH_NOTE] if self.setup.numerical else [])]
        facts = {"method": self.method, "predicts": self.predicts}
        return facts | {"has_sequences": "sequences" in self._tables, "notes": notes}

    @property
    def nbytes(self) -> int:
        """About what it takes in memory once it has been used."""
        stored = sum(table.memory_usage().sum() for table in self._tables.values())
        return int(stored) * _BYTES_PER_STORED_BYTE

    def predict(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """A row for each row of `protein_a` and `protein_b`, in order and as typed.

        Where the model cannot tell, `probability` is NaN and `reason` says why. A model with a
        threshold adds `above_threshold`. A numerical one repeats its prediction as `strength`,
        because that is what it is: a strength, given that the proteins interact.
        """
        result = predict_pairs(self.matcher, self.predictor, pairs)
        probability = result["probability"]
        if (threshold := self.setup.threshold) is not None:
            result.insert(3, "above_threshold", probability.astype("Float64") >= threshold)
        if self.setup.numerical:
            result.insert(3, "strength", probability)
        return result

    def reporting(self, **more: Any) -> "Model":
        """The same model with more in its summary."""
        return replace(self, _summary=self.summary | more)

    @_derived
    def network(self) -> Network:
        """The network that the model was fitted to."""
        return self._network or self.setup.network(self.tables)

    @_derived
    def fitted(self) -> Fitted:
        return Fitted(self.network, self.tables)

    @property
    def annotation(self) -> Annotation:
        return self.network.annotation

    @_derived
    def predictor(self) -> Predictor:
        if self.state is None:
            raise InputError(
                f"The method {self.method} only ranks domain pairs, so its models cannot predict "
                "interactions. Infer a model by another method."
            )
        return self.state.predictor(self.fitted)

    @_derived
    def contacts(self) -> Contacts | None:
        return None if self.state is None else self.state.contacts(self.fitted)

    @_derived
    def matcher(self) -> ProteinMatcher:
        """Finds proteins by id, name or alias, those that only the protein table has included."""
        return ProteinMatcher(self.network)

    def query(self, protein: int) -> Query:
        return Query(self.annotation.domains_of(protein), protein)

    def cached(self, build: Callable[["Model"], Built]) -> Built:
        """What `build` derives from this model: made once, and gone when the model is. It must not
        hold the model itself, which would then never go."""
        if build not in self._cache:
            with self._locks.setdefault(build, threading.Lock()):
                if build not in self._cache:
                    self._cache[build] = build(self)
        return self._cache[build]


def what_is_predicted(numerical: bool) -> str:
    return "strength, given that the proteins interact" if numerical else "interaction"
