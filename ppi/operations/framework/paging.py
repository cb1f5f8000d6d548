"""Lists that come a page at a time."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any

from ppi.core.errors import InputError
from ppi.core.options import option
from ppi.operations.framework.request import Request, Response
from ppi.store.catalogue import Catalogue, Item


class PageRequest(Request[Response], kw_only=True):
    page_size: int = option(100, "How many to return.", at_least=1, at_most=1000)
    page_token: str = option("", "The `next_page_token` of the page before.")

    def pages(self, run: Callable[[Request[Response]], Response]) -> Iterator[Response]:
        """This page and all that follow it."""
        page: Any = run(self)
        yield page
        while page.next_page_token:
            page = run(dataclasses.replace(self, page_token=page.next_page_token))
            yield page

    def page_of(self, catalogue: Catalogue) -> tuple[list[Item], str]:
        items = catalogue.page(self.page_token, self.page_size + 1)
        page = items[: self.page_size]
        return page, page[-1].name if len(items) > len(page) else ""


def position_in(token: str) -> int:
    if not (token.isascii() and token.isdigit() and len(token) < 19):
        raise InputError("The page token did not come from this list.")
    return int(token)
