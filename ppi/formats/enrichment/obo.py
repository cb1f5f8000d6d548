"""Ontologies in the OBO format. Only the few tags that enrichment needs are read.

obonet and fastobo build every stanza in full, which enrichment has no use for.
"""

import re
from collections import defaultdict

import pandas as pd

from ppi.core.runtime import Runtime
from ppi.enrichment.ontology import Ontology
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Table

_TAGS = {"id", "name", "namespace", "is_a", "relationship", "alt_id", "is_obsolete", "replaced_by"}
_HEADER_TAGS = {"format-version", "data-version", "date", "default-namespace"}
_AFTER_ID = re.compile(r"[\s!{].*")
_PART_OF = re.compile(r"(?:part_of|BFO:0000050)\s+([^\s!{]+)")
_Stanza = dict[str, list[str]]


def read_ontology(source: Source, *, runtime: Runtime | None = None) -> tuple[Ontology, Read]:
    """The ontology, and the account of its reading, whose table is the current terms."""
    with open_table(source, runtime, "ontology") as table:
        header, stanzas = _stanzas(table)
        terms, parents = [], []
        former_ids: list[tuple[str, str | None]] = []
        for line, stanza in stanzas.items():
            if not (term := next(iter(_ids(stanza, "id")), "")):
                raise table.error("This term has no id.", line)
            wholes = filter(None, map(_PART_OF.match, stanza.get("relationship", ())))
            parents += [(term, up) for up in (*_ids(stanza, "is_a"), *(at[1] for at in wholes))]
            former_ids += [(former, term) for former in _ids(stanza, "alt_id")]
            if _first(stanza, "is_obsolete").startswith("true"):
                table.account.leave_out("obsolete", 1, [term])
                former_ids += [(term, new) for new in _ids(stanza, "replaced_by")] or [(term, None)]
            else:
                namespace = _first(stanza, "namespace") or _first(header, "default-namespace")
                terms.append((term, re.sub(r"\\(.)", r"\1", _first(stanza, "name")), namespace))
        if not terms:
            raise table.error("It holds no current [Term]. An ontology must be in the OBO format.")
        named = pd.DataFrame(terms, columns=["term", "name", "namespace"], dtype="str")
        ontology = Ontology(
            named.drop_duplicates("term", ignore_index=True),
            pd.DataFrame(parents, columns=["term", "parent"], dtype="str"),
            pd.DataFrame(former_ids, columns=["former", "term"], dtype="str"),
            _first(header, "data-version") or _first(header, "date"),
        )
        return ontology, table.result(ontology.terms, "obo", "term")


def _stanzas(table: Table) -> tuple[_Stanza, dict[int, _Stanza]]:
    """The values of the header's tags, and those of each [Term] by its line."""
    header: _Stanza = defaultdict(list)
    terms: dict[int, _Stanza] = {}
    stanza, tags = header, _HEADER_TAGS
    for line, text in table.lines():
        tag, _, value = text.partition(":")
        if (tag := tag.strip()) in tags:
            stanza[tag].append(value.strip())
        elif tag[:1] == "[":
            stanza, tags = defaultdict(list), _TAGS
            if tag.startswith("[Term]"):
                terms[line] = stanza
                table.check_memory(1000 * len(terms))
    if not (header or terms):
        raise table.error("This is not an ontology in the OBO format, such as go-basic.obo.")
    return header, terms


def _first(stanza: _Stanza, tag: str) -> str:
    return stanza[tag][0] if tag in stanza else ""


def _ids(stanza: _Stanza, tag: str) -> list[str]:
    return [_AFTER_ID.sub("", value) for value in stanza.get(tag, ())]
