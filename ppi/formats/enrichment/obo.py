"""Ontologies in the OBO format. Only the few tags that enrichment needs are read.

obonet and fastobo build every stanza in full, which enrichment has no use for.
"""

import pandas as pd

from ppi.core.runtime import Runtime
from ppi.enrichment.ontology import Ontology
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Table

_TAGS = ("id", "name", "namespace", "is_a", "relationship", "alt_id", "is_obsolete", "replaced_by")
_HEADER_TAGS = ("format-version", "data-version", "date", "default-namespace")


def read_ontology(source: Source, *, runtime: Runtime | None = None) -> tuple[Ontology, Read]:
    """The ontology, and the account of its reading, whose table is the current terms."""
    with open_table(source, runtime, "ontology") as table:
        header, lines, values = _tagged_values(table)

        def single(tag: str, default: str = "") -> pd.Series:
            return values[tag][~values[tag].index.duplicated()].reindex(lines).fillna(default)

        ids, obsolete = _first_word(single("id")), single("is_obsolete").str.startswith("true")
        if obsolete.all():
            raise table.error("It holds no current [Term]. An ontology must be in the OBO format.")
        for line in ids.index[ids == ""][:1]:
            raise table.error("This term has no id.", int(line))
        table.account.leave_out("obsolete", obsolete.sum(), ids[obsolete])
        names = single("name").str.replace(r"\\(.)", r"\1", regex=True)
        namespaces = single("namespace", header.get("default-namespace", ""))
        terms = pd.DataFrame({"term": ids, "name": names, "namespace": namespaces})[~obsolete]
        wholes = values["relationship"].str.extract(r"^(?:part_of|BFO:0000050)\s+(.*)")[0].dropna()
        parents = _first_word(pd.concat([values["is_a"], wholes])).to_frame("parent")
        former_ids = [
            _first_word(values["alt_id"]).to_frame("former").join(ids.rename("term")),
            ids[obsolete]
            .to_frame("former")
            .join(_first_word(values["replaced_by"]).rename("term")),
        ]
        ontology = Ontology(
            terms.drop_duplicates("term", ignore_index=True),
            parents.join(ids.rename("term"))[["term", "parent"]].reset_index(drop=True),
            pd.concat(former_ids, ignore_index=True),
            header.get("data-version") or header.get("date", ""),
        )
        return ontology, table.result(ontology.terms, "obo", "term")


def _tagged_values(table: Table) -> tuple[dict[str, str], list[int], dict[str, pd.Series]]:
    """The header's tags, the line of each [Term], and each tag's values by their term's line."""
    header, lines, term = {}, [], 0
    found: dict[str, tuple[list[str], list[int]]] = {tag: ([], []) for tag in _TAGS}
    for line, text in table.lines():
        tag, _, value = text.lstrip().partition(":")
        if term and tag in found:
            found[tag][0].append(value.strip())
            found[tag][1].append(term)
        elif tag[:1] == "[":
            if term := line * tag.startswith("[Term]"):
                lines.append(line)
                table.check_memory(1000 * len(lines))
        elif not lines and tag in _HEADER_TAGS:
            header[tag] = value.strip()
    if not (header or lines):
        raise table.error("This is not an ontology in the OBO format, such as go-basic.obo.")
    return header, lines, {tag: pd.Series(*found[tag], dtype="str") for tag in _TAGS}


def _first_word(values: pd.Series) -> pd.Series:
    """An id without the comment after it."""
    return values.str.replace(r"[\s!{].*", "", regex=True)
