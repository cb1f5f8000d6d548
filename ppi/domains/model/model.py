"""A fitted model: named tables and a method's state, none of which ever changes."""

import copy
import threading
import weakref
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import msgspec
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.results.notebook import notebook_html
from ppi.domains.model.contacts import Contacts
from ppi.domains.model.names import ProteinMatcher, Proteins
from ppi.domains.model.pairs import predict_pairs
from ppi.domains.model.prediction import Fitted, Predictor, Query, State
from ppi.domains.network.annotation import Annotation
from ppi.domains.network.domain_pairs import DomainPairs
from ppi.domains.network.network import Network, ScreenChoices

Built = TypeVar("Built")
# Indexes and predictors take about this many times the tables from which they are built.
_BYTES_PER_STORED_BYTE = 3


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
    side_tables: tuple[str, ...] = (
        "proteins",
        "sequences",
        "domain_names",
        "structures",
        "embeddings",
        "motifs",
    )


class Model:
    """What a model hands out is a copy, so nothing that a caller does changes a later answer."""

    __slots__ = ("__weakref__", "_fields")
    _fields: tuple[str, dict[str, Any], dict[str, Any], dict[str, pd.DataFrame], Setup, Any]

    def __init__(
        self,
        method: str,
        options: Mapping[str, Any],
        summary: Mapping[str, Any],
        tables: Mapping[str, pd.DataFrame],
        setup: Setup,
        state: State | None,
    ) -> None:
        reports = copy.deepcopy((dict(options), dict(summary)))
        object.__setattr__(self, "_fields", (method, *reports, _copies(tables), setup, state))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A model cannot be changed.")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._fields

    def __repr__(self) -> str:
        return f"<Model by {self.method}: {len(self.domain_pairs):,} domain pairs>"

    def _repr_html_(self) -> str:
        return notebook_html(self.domain_pairs, self.summary, "domain_pairs")

    @property
    def method(self) -> str:
        return self._fields[0]

    @property
    def options(self) -> dict[str, Any]:
        return copy.deepcopy(self._fields[1])

    @property
    def summary(self) -> dict[str, Any]:
        """A report of what was read and done. No answer is computed from it."""
        return copy.deepcopy(self._fields[2])

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """domain_pairs, domains and interactions; the side tables given; the method's own."""
        return _copies(self._fields[3])

    @property
    def domain_pairs(self) -> pd.DataFrame:
        """Every candidate, best `score` first."""
        return self._fields[3]["domain_pairs"].copy(deep=False)

    @property
    def setup(self) -> Setup:
        return self._fields[4]

    @property
    def state(self) -> State | None:
        """None if the method only ranks domain pairs."""
        return self._fields[5]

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
        notes, has_sequences = self.caveats, "sequences" in self._fields[3]
        if self.setup.numerical:
            notes.append(
                "This model's probability is a strength, given that the proteins interact."
            )
        facts = {"method": self.method, "predicts": self.predicts}
        return facts | {"has_sequences": has_sequences, "notes": notes}

    @property
    def nbytes(self) -> int:
        """About what it takes in memory once it has been used."""
        stored = sum(table.memory_usage().sum() for table in self._fields[3].values())
        return int(stored) * _BYTES_PER_STORED_BYTE

    def predict(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """A row for each row of `protein_a` and `protein_b`, in order and as typed.

        Where the model cannot tell, `probability` is NaN and `reason` says why. A model with a
        threshold adds `above_threshold`. A numerical one repeats its prediction as `strength`,
        because that is what it is: a strength, given that the proteins interact.
        """
        result = predict_pairs(self.network, self.predictor, pairs, lambda: self.matcher)
        result, remarks = result.iloc[:, :3], result.iloc[:, 3:]
        probability = result["probability"]
        if self.setup.numerical:
            result["strength"] = probability
        if (threshold := self.setup.threshold) is not None:
            result["above_threshold"] = (probability >= threshold).astype("boolean")
            result.loc[probability.isna(), "above_threshold"] = pd.NA
        return result.join(remarks)

    def reporting(self, **more: Any) -> "Model":
        """The same model with more in its summary."""
        method, options, summary, *rest = self._fields
        reported = Model(method, options, summary | more, *rest)  # type: ignore[arg-type]
        _CACHES[reported] = _derived_from(self)
        return reported

    @property
    def fitted(self) -> Fitted:
        return self.cached(_fitted)

    @property
    def network(self) -> Network:
        """The network that the model was fitted to."""
        return self.cached(network_of)

    @property
    def annotation(self) -> Annotation:
        return self.network.annotation

    @property
    def domain_pair_ids(self) -> DomainPairs:
        """The rows of `domain_pairs`, by domain id."""
        return self.fitted.domain_pairs

    @property
    def predictor(self) -> Predictor:
        return self.cached(_predictor)

    @property
    def contacts(self) -> Contacts | None:
        return self.cached(_contacts)

    @property
    def proteins(self) -> Proteins:
        return self.cached(_proteins)

    @property
    def matcher(self) -> ProteinMatcher:
        """Finds proteins by id, name or alias, those that only the protein table has included."""
        return self.cached(_matcher)

    def query(self, protein: int) -> Query:
        return Query(self.annotation.domains_of(protein), protein)

    def cached(self, build: Callable[["Model"], Built], built: Built | None = None) -> Built:
        """What `build` derives from this model: made once, or given as `built`, and gone when the
        model is. It must not hold the model itself, which would then never go."""
        values, locks = _derived_from(self)
        if build not in values:
            with locks.setdefault(build, threading.Lock()):
                if build not in values:
                    values[build] = build(self) if built is None else built
        return values[build]


_Derived = tuple[dict[Any, Any], dict[Any, threading.Lock]]
_CACHES: weakref.WeakKeyDictionary[Model, _Derived] = weakref.WeakKeyDictionary()


def _derived_from(model: Model) -> _Derived:
    return _CACHES.setdefault(model, ({}, {}))


def _copies(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    # pandas copies the values themselves only when one of the two tables is written to.
    return {name: table.copy(deep=False) for name, table in tables.items()}


def what_is_predicted(numerical: bool) -> str:
    return "strength, given that the proteins interact" if numerical else "interaction"


def network_of(model: Model) -> Network:
    return Network.from_stored(model.tables, model.setup.screens, model.setup.side_tables)


def _fitted(model: Model) -> Fitted:
    return Fitted(model.network, model.tables)


def _predictor(model: Model) -> Predictor:
    if model.state is None:
        raise InputError(
            f"The method {model.method} only ranks domain pairs, so its models cannot predict "
            "interactions. Infer a model by another method."
        )
    return model.state.predictor(model.fitted)


def _contacts(model: Model) -> Contacts | None:
    return None if model.state is None else model.state.contacts(model.fitted)


def _proteins(model: Model) -> Proteins:
    return Proteins.of(model.network)


def _matcher(model: Model) -> ProteinMatcher:
    ids = model.annotation.proteins.tolist()
    return ProteinMatcher(model.proteins, model.tables.get("proteins"), ids)
