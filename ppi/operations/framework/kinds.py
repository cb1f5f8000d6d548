"""The kinds of thing that can be saved, and a product of one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from ppi.core.errors import InputError, PpiError
from ppi.store.bundle import Bundle
from ppi.store.catalogue import Catalogue
from ppi.store.store import Store

if TYPE_CHECKING:
    import pandas as pd

Value = TypeVar("Value")
Parts = tuple[Mapping[str, Any], Mapping[str, "pd.DataFrame"]]


@dataclass(frozen=True)
class Kind(Generic[Value]):
    """A kind of thing that can be saved, as JSON-able metadata and named tables."""

    name: str
    pack: Callable[[Value], Parts]
    unpack: Callable[[Mapping[str, Any], Mapping[str, pd.DataFrame]], Value]
    # The few facts that a listing shows.
    describe: Callable[[Value], Mapping[str, Any]]
    # Uses the value in every way, to find out now if a stranger's file is not whole.
    try_out: Callable[[Value], object] = lambda value: None
    catalogue: Literal["models", "datasets"] = "models"
    # Brings a bundle of any `format_version` to what `unpack` takes.
    upgrade: Callable[[Bundle], Bundle] = lambda bundle: bundle

    def catalogue_in(self, store: Store) -> Catalogue:
        return store.models if self.catalogue == "models" else store.datasets

    def from_bundle(self, bundle: Bundle, name: str, thorough: bool = False) -> Value:
        if bundle.kind != self.name:
            raise InputError(f"It holds a {bundle.kind}, and a {self.name} is needed.", name)
        try:
            bundle = self.upgrade(bundle)
            value = self.unpack(bundle.metadata, bundle.tables)
            if thorough:
                self.describe(value)
                self.try_out(value)
        except PpiError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"It is not a whole {self.name} ({error!r}).", name) from error
        return value


@dataclass(frozen=True)
class Product(Generic[Value]):
    """A model, classifier or library that a computation made."""

    kind: Kind[Value]
    value: Value

    def bundle(self) -> Bundle:
        return Bundle(self.kind.name, *self.kind.pack(self.value))

    def details(self) -> dict[str, Any]:
        return dict(self.kind.describe(self.value))
