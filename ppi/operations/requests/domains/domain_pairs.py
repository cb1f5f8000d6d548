"""Paging through a saved model's domain pairs."""

from dataclasses import dataclass

import pandas as pd

from ppi.core.errors import StateError
from ppi.operations.framework import Context, PageRequest
from ppi.operations.framework.fields import option
from ppi.operations.framework.paging import position_in
from ppi.operations.requests.domains.model_kind import OnModel
from ppi.store.files import StoredFile

MAX_PAGE_SIZE = 10_000


@dataclass(frozen=True)
class DomainPairPage:
    table: pd.DataFrame
    next_page_token: str = ""
    total_size: int = 0


class ListDomainPairsRequest(OnModel[DomainPairPage], PageRequest[DomainPairPage], kw_only=True):
    """A page of a model's domain pairs, best score first."""

    page_size: int = option(1000, "How many to return.", at_least=1, at_most=MAX_PAGE_SIZE)

    def run(self, context: Context) -> DomainPairPage:
        pairs = self.load_model(context).domain_pairs
        edition = self.model.content.name[:8] if isinstance(self.model, StoredFile) else ""
        offset, _, token_edition = self.page_token.partition("-")
        start = position_in(offset) if self.page_token else 0
        if self.page_token and token_edition != edition:
            raise StateError("The model was replaced after the first page. Start again.")
        end = start + self.page_size
        page = pairs.iloc[start:end].reset_index(drop=True)
        return DomainPairPage(page, f"{end}-{edition}" if end < len(pairs) else "", len(pairs))
