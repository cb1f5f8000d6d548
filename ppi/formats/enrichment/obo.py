"""Ontologies in the OBO format. Only the few tags that enrichment needs are read.

obonet and fastobo build every stanza in full, which enrichment has no use for.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.enrichment.ontology import Ontology
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.batch import Batch, as_mask
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Table

_TERM_TAGS = [
    "id",
    "name",
    "namespace",
    "is_a",
    "relationship",
    "alt_id",
    "is_obsolete",
    "replaced_by",
]
_HEADER_TAGS = ["data-version", "date", "default-namespace"]
_TERM = "[Term]"
_LINES_AT_ONCE = 50_000


def read_ontology(source: Source, *, runtime: Runtime | None = None) -> tuple[Ontology, Read]:
    """The ontology, and the account of its reading, whose table is the current terms."""
    with open_table(source, runtime, "ontology") as table:
        stanzas = _Stanzas(table.gather(_tagged_lines(table)))
        ids = _first_word(stanzas.single("id"))
        obsolete = stanzas.single("is_obsolete").str.startswith("true")
        if obsolete.all():
            raise table.error("It holds no current [Term]. An ontology must be in the OBO format.")
        for line in stanzas.first_lines[ids == ""][:1]:
            raise table.error("This term has no id.", int(line))
        table.account.leave_out("obsolete", obsolete.sum(), ids[obsolete])
        terms = pd.DataFrame(
            {
                "term": ids,
                "name": stanzas.single("name").str.replace(r"\\(.)", r"\1", regex=True),
                "namespace": stanzas.single("namespace", stanzas.header("default-namespace")),
            }
        )[~obsolete]
        relations = stanzas.every("relationship")
        part_of = relations[relations.str.match(r"(part_of|BFO:0000050)\s")]
        parents = pd.concat(
            [stanzas.every("is_a"), part_of.str.replace(r"^\S+\s+", "", regex=True)]
        )
        alternatives = _first_word(stanzas.every("alt_id"))
        successors = _first_word(stanzas.every("replaced_by")).to_frame("term")
        former_ids = [
            pd.DataFrame({"former": alternatives.array, "term": ids.array[alternatives.index]}),
            ids[obsolete].to_frame("former").join(successors),
        ]
        ontology = Ontology(
            terms.drop_duplicates("term", ignore_index=True),
            pd.DataFrame({"term": ids.array[parents.index], "parent": _first_word(parents).array}),
            pd.concat(former_ids, ignore_index=True),
            stanzas.header("data-version") or stanzas.header("date"),
        )
        return ontology, table.result(ontology.terms, "obo")


def _tagged_lines(table: Table) -> Iterator[Batch]:
    """The lines that open a stanza or have a wanted tag, split at their first colon."""
    wanted, lines = pa.array(_TERM_TAGS + _HEADER_TAGS), table.lines()
    for line, text in lines:
        texts = [text, *(text for _, text in islice(lines, _LINES_AT_ONCE))]
        parts = pc.split_pattern(pa.array(texts, pa.string()), ":", max_splits=1)
        cells, offsets = pc.ascii_trim_whitespace(parts.values), parts.offsets.to_numpy()
        tags = cells.take(offsets[:-1])
        kept = np.flatnonzero(as_mask(pc.or_(pc.is_in(tags, wanted), pc.starts_with(tags, "["))))
        columns = {"tag": tags.take(kept), "value": cells.take(offsets[1:][kept] - 1)}
        if not len(kept) and line <= table.head[0].line:
            raise table.error("This is not an ontology in the OBO format, such as go-basic.obo.")
        yield Batch(table, line + kept, columns)


class _Stanzas:
    """The [Term] stanzas' values by tag, indexed by the stanzas' numbers."""

    def __init__(self, lines: Batch) -> None:
        self._tags, self._values = lines.columns["tag"], lines.columns["value"]
        opens, opens_term = (as_mask(pc.starts_with(self._tags, mark)) for mark in ("[", _TERM))
        self.first_lines = lines.lines[opens_term]
        self._in_term = np.append(False, opens_term[opens])[np.cumsum(opens)]
        self._stanza = np.cumsum(opens_term) - 1

    def header(self, tag: str) -> str:
        values = self._values.filter(pc.equal(self._tags, tag))
        return values[0].as_py() if len(values) else ""

    def every(self, tag: str) -> pd.Series:
        rows = np.flatnonzero(as_mask(pc.equal(self._tags, tag)) & self._in_term)
        return self._values.take(rows).to_pandas().set_axis(self._stanza[rows])

    def single(self, tag: str, default: str = "") -> pd.Series:
        values = self.every(tag)
        return (
            values[~values.index.duplicated()].reindex(range(len(self.first_lines))).fillna(default)
        )


def _first_word(values: pd.Series) -> pd.Series:
    """An id without the comment after it."""
    words = pc.replace_substring_regex(pa.array(values, pa.string()), r"[\s!{].*", "")
    return words.to_pandas().set_axis(values.index)
