"""One request to the page: what it asks, of which model, where it leads, and its response."""

import io
import re
import zipfile
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

import pandas as pd
from starlette.datastructures import QueryParams
from starlette.responses import Response

from ppi.core.errors import InputError, PpiError
from ppi.domains.methods.table import DEFAULT_METHOD
from ppi.domains.queries.lookup.partners import MAX_PARTNERS
from ppi.formats.alphafold import COLABFOLD_FILE
from ppi.formats.writing import write_stream
from ppi.operations.framework.result import Result
from ppi.operations.requests.domains.model_kind import MODEL
from ppi.operations.requests.stored.catalogues import ListModelsRequest
from ppi.operations.workspace.base import Workspace
from ppi.store.catalogue import Item
from ppi.web.rendering import render
from ppi.web.tables import in_order

_USUAL_ROWS, _GROWTH = 50, 5
# Commas and the like part names, and so do spaces, except in one such as cyclin B1.
_NAME = re.compile(r"(?:[A-Za-z][a-z]{4,} (?:[A-Z]\d?|\d)(?![^\s,;+/|])|[^\s,;+/|]+)")
# What says which list is shown, and in what order.
_OF_A_LIST = ("q", "bait", "new", "known", "without", "residues", "top", "sort", "side_sort")
_STATUSES = {
    "NOT_FOUND": 404,
    "INVALID_INPUT": 400,
    "LIMIT_EXCEEDED": 400,
    "FAILED_PRECONDITION": 409,
}


class ViewRequest:
    """The whole state of a view is in its URL, so that the URL can be shared."""

    def __init__(self, workspace: Workspace, home: str, view: str, parameters: QueryParams) -> None:
        self.workspace, self.home, self.view, self.parameters = workspace, home, view, parameters
        self.ending = view.partition(".")[2]
        self.query = parameters.get("q", "").strip()
        self.words = [word for word in _NAME.findall(self.query) if word not in ("and", "with")]
        self.partner = parameters.get("with", "").strip()
        self.bait = parameters.get("bait", "").strip() or None
        self.sort = parameters.get("sort", "")
        self.new_only = parameters.get("new") == "1"
        self.known_only = parameters.get("known") == "1" and not self.new_only

    @cached_property
    def saved(self) -> list[Item]:
        """Models and classifiers."""
        pages = ListModelsRequest().pages(self.workspace.run)
        return [item for page in pages for item in page.models]

    @cached_property
    def models(self) -> list[Item]:
        return [item for item in self.saved if item.kind == MODEL.name]

    @cached_property
    def model(self) -> str:
        """The one that was chosen, else the default, else ""."""
        if chosen := self.parameters.get("model"):
            return chosen
        return min(self.models, key=_as_a_default).name if self.models else ""

    @property
    def model_item(self) -> Item | None:
        return next((item for item in self.models if item.name == self.model), None)

    @property
    def top(self) -> int:
        given = self.parameters.get("top") or str(_USUAL_ROWS)
        if not (given.isdecimal() and len(given) < 9 and 1 <= int(given) <= MAX_PARTNERS):
            raise InputError(f"The page shows between 1 and {MAX_PARTNERS:,} rows.")
        return int(given)

    @property
    def next_top(self) -> int:
        return min(self.top * _GROWTH, MAX_PARTNERS)

    @property
    def rows_needed(self) -> int:
        """Any row of a list may come first in another order."""
        return MAX_PARTNERS if self.sort or self.parameters.get("side_sort") else self.top

    def shown(self, table: pd.DataFrame, sorted_by: str = "sort") -> pd.DataFrame:
        """The first rows, in the order that a parameter asks for."""
        return in_order(table, self.parameters.get(sorted_by)).head(self.top)

    def url(self, view: str = "", **parameters: Any) -> str:
        """Of another question to the same model."""
        values = {name: v for name, v in {"model": self.model, **parameters}.items() if v}
        return f"{self.home}/{view}?{urlencode(values, doseq=True)}"

    def url_of_proteins(self, protein: str, partner: str = "", **parameters: Any) -> str:
        return self.url(q=protein, **{"with": partner}, **parameters)

    def varied(self, view: str | None = None, **changes: Any) -> str:
        """Of this list, with some changes."""
        kept = {name: self.parameters.getlist(name) for name in _OF_A_LIST}
        return self.url(self.view if view is None else view, **kept | changes)

    def with_partner(self, protein: str, view: str = "", **changes: Any) -> str:
        return self.varied(view, **{"with": protein}, **changes)

    def show(self, template: str, error: PpiError | None = None, **values: Any) -> Response:
        status = 200 if error is None else _STATUSES.get(error.reason, 500)
        return render(template, status, request=self, error=error, **values)

    def download(self, table: pd.DataFrame, title: str) -> Response:
        write_stream(table.reset_index(drop=True), content := io.BytesIO(), self.ending)
        return self._as_file(content, title)

    def download_jobs(self, result: Result, title: str) -> Response:
        """At an address that ends in .zip the jobs, with any notes. Without it, what they hold."""
        content, notes = io.BytesIO(result.files["alphafold"]), result.summary["notes"]
        with zipfile.ZipFile(content, "a") as archive:
            if not self.ending:
                jobs = re.findall(">(.*)", archive.read(COLABFOLD_FILE).decode())
                return self.show("alphafold.html", jobs=jobs, notes=notes)
            if notes:
                archive.writestr("READ_THIS_FIRST.txt", "\n".join([*notes, ""]))
        return self._as_file(content, f"alphafold_{title}")

    def _as_file(self, content: io.BytesIO, title: str) -> Response:
        name = re.sub(r"[^A-Za-z0-9]+", "_", title)[:60]
        headers = {"Content-Disposition": f'attachment; filename="{name}.{self.ending}"'}
        return Response(content.getvalue(), headers=headers, media_type="application/octet-stream")


def _as_a_default(item: Item) -> tuple[Any, ...]:
    """Least is best. Someone's trial must not change what everyone else is answered from."""
    facts = item.details
    is_trial = "stopped_early" in facts, facts.get("method") != DEFAULT_METHOD
    return *is_trial, -(facts.get("interactions") or 0), item.create_time
