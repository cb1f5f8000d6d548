"""Listing and deleting data sets and gene-set libraries."""

from dataclasses import dataclass, field

from ppi.core.options import option
from ppi.operations.framework.context import Context
from ppi.operations.framework.fields import text
from ppi.operations.framework.paging import PageRequest
from ppi.operations.framework.request import Request
from ppi.store.catalogue import Item


@dataclass(frozen=True)
class DatasetPage:
    datasets: list[Item] = field(default_factory=list)
    next_page_token: str = ""


@dataclass(frozen=True)
class ListDatasetsRequest(PageRequest[DatasetPage]):
    """List the stored data sets and gene-set libraries, by name."""

    def run(self, context: Context) -> DatasetPage:
        return DatasetPage(*self.page_of(context.store.datasets))


@dataclass(frozen=True)
class DeleteDatasetRequest(Request[Item]):
    """Delete a data set or gene-set library. Jobs that were given it keep it until they end."""

    name: str = text("The data set's name.")
    temporary: bool = option(False, "Whether it is an upload that was given no name.")

    def run(self, context: Context) -> Item:
        store = context.store
        return (store.uploads if self.temporary else store.datasets).delete(self.name)
