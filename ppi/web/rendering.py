"""From a template and its values to a response. Every value is escaped."""

import re
import shlex
from typing import Any

import jinja2
import numpy as np
from starlette.responses import HTMLResponse

from ppi.core.ids import ACCESSION, ISOFORM_OR_CHAIN
from ppi.core.results.view import rounded
from ppi.domains.methods.table import DEFAULT_METHOD
from ppi.domains.network.structures import spans_in
from ppi.domains.queries.lookup.wording import counted, figure
from ppi.domains.queries.sites import LIKELY, percents
from ppi.reports.wiring import HOW_TO_READ

_LONGEST_DESCRIPTION = 2000
_ENTRIES = {
    f"({ACCESSION}){ISOFORM_OR_CHAIN}*": "https://www.uniprot.org/uniprotkb/{}/entry",
    r"(PF\d{5})": "https://www.ebi.ac.uk/interpro/entry/pfam/{}/",
    r"(IPR\d{6})": "https://www.ebi.ac.uk/interpro/entry/InterPro/{}/",
}


def _entry_url(identifier: str) -> str:
    """The UniProt or InterPro page of an accession, or "" for another id."""
    for pattern, url in _ENTRIES.items():
        if found := re.fullmatch(pattern, identifier):
            return url.format(found[1])
    return ""


def _around_accessions(sentence: str) -> list[str]:
    """Text and accessions by turns."""
    return re.split(rf"\b(PF\d{{5}}|IPR\d{{6}}|{ACCESSION}{ISOFORM_OR_CHAIN}*)\b", sentence)


def _main_name(description: str) -> str:
    """Without the other names that UniProt puts after it, each in brackets."""
    return re.sub(r"( \((?:[^()]|\([^()]*\))*\))+$", "", description[:_LONGEST_DESCRIPTION])


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("ppi.web"), autoescape=True, lstrip_blocks=True
)
_TEMPLATES.globals |= {
    "LIKELY": LIKELY,
    "DEFAULT_METHOD": DEFAULT_METHOD,
    "HOW_TO_READ": HOW_TO_READ,
}
_TEMPLATES.tests["refuted"] = lambda row: "listed as not interacting" in (row["explanation"] or "")
_TEMPLATES.filters |= {
    "entry_url": _entry_url,
    "around_accessions": _around_accessions,
    "main_name": _main_name,
    "chance": lambda value: "unknown" if value is None else figure(value),
    "score": rounded,
    "percent": lambda share: percents(np.array(share)),
    "counted": counted,
    "spans": spans_in,
    "shell_quoted": shlex.quote,
    "thousands": "{:,}".format,
}


def render(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(template).render(values), status)
