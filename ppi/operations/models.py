"""Listing, showing and deleting saved models and classifiers."""

from dataclasses import dataclass, field
from typing import Any

from ppi.operations.context import Context
from ppi.operations.fields import text
from ppi.operations.paging import PageRequest
from ppi.operations.request import Request
from ppi.store.bundle import read_bundle
from ppi.store.shelf import Item


@dataclass(frozen=True)
class ModelPage:
    models: list[Item] = field(default_factory=list)
    next_page_token: str = ""


@dataclass(frozen=True)
class ModelDetails:
    item: Item
    summary: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class ListModelsRequest(PageRequest[ModelPage]):
    """List the saved models and classifiers, by name."""

    def run(self, context: Context) -> ModelPage:
        return ModelPage(*self.page_of(context.store.models))


@dataclass(frozen=True)
class GetModelRequest(Request[ModelDetails]):
    """A saved model or classifier, with the options, inputs and versions that made it."""

    name: str = text("The model's name.")

    def run(self, context: Context) -> ModelDetails:
        models = context.store.models
        with context.store.database.transaction():
            item, file = models.get(self.name), models.file(self.name)
        metadata = read_bundle(file, with_tables=False).metadata
        return ModelDetails(item, dict(metadata.get("summary", metadata)))


@dataclass(frozen=True)
class DeleteModelRequest(Request[Item]):
    """Delete a model or classifier. Jobs that were given it keep it until they end."""

    name: str = text("The model's name.")

    def run(self, context: Context) -> Item:
        return context.store.models.delete(self.name)
