"""Listing, showing and deleting what is saved under a name."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ppi.operations.framework import Context, PageRequest, Request
from ppi.operations.framework.fields import option, text
from ppi.store.bundle import read_manifest
from ppi.store.catalogue import Item


@dataclass(frozen=True)
class ModelPage:
    models: list[Item] = field(default_factory=list)
    next_page_token: str = ""


@dataclass(frozen=True)
class ModelDetails:
    item: Item
    summary: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class DatasetPage:
    datasets: list[Item] = field(default_factory=list)
    next_page_token: str = ""


class ListModelsRequest(PageRequest[ModelPage]):
    """List the saved models and classifiers, by name."""

    def run(self, context: Context) -> ModelPage:
        return ModelPage(*self.page_of(context.store.models))


class GetModelRequest(Request[ModelDetails]):
    """A saved model or classifier, with the options, inputs and versions that made it."""

    name: str = text("The model's name.")

    def run(self, context: Context) -> ModelDetails:
        store, find = context.store, partial(context.store.models.file, self.name)
        with store.database.transaction(reading=True), store.files.using(find) as file:
            item, metadata = store.models.get(self.name), read_manifest(file).metadata
        return ModelDetails(item, dict(metadata.get("summary", metadata)))


class DeleteModelRequest(Request[Item]):
    """Delete a model or classifier. Jobs that were given it keep it until they end."""

    name: str = text("The model's name.")

    def run(self, context: Context) -> Item:
        return context.store.models.delete(self.name)


class ListDatasetsRequest(PageRequest[DatasetPage]):
    """List the stored data sets and gene-set libraries, by name."""

    def run(self, context: Context) -> DatasetPage:
        return DatasetPage(*self.page_of(context.store.datasets))


class DeleteDatasetRequest(Request[Item]):
    """Delete a data set or gene-set library. Jobs that were given it keep it until they end."""

    name: str = text("The data set's name.")
    temporary: bool = option(False, "Whether it is an upload that was given no name.")

    def run(self, context: Context) -> Item:
        store = context.store
        return (store.uploads if self.temporary else store.datasets).delete(self.name)
