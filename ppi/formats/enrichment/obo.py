"""Ontologies in the OBO format. Only the few tags that enrichment needs are read.

obonet and fastobo build every stanza in full, which enrichment has no use for.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from ppi.enrichment.ontology import Ontology
from ppi.formats.source import Source
from ppi.formats.tables import Table, open_table

_PART_OF, _COMMENT = re.compile(r"(?:part_of|BFO:0000050)\s+(.*)"), re.compile(r"[\s!{].*")


def read_ontology(source: Source) -> Ontology:
    with open_table(source, "ontology") as table:
        (_, header), terms, parents, former = next(stanzas := _stanzas(table)), [], [], []
        for line, tags in (stanza for stanza in stanzas if "[Term]" in stanza[1]):
            if not (id := "".join(_ids(tags["id"][:1]))):
                raise table.error("This term has no id.", line)
            wholes = (found[1] for found in map(_PART_OF.match, tags["relationship"]) if found)
            parents += [(id, parent) for parent in _ids([*tags["is_a"], *wholes])]
            former += [(old, id) for old in _ids(tags["alt_id"])]
            if _ids(tags["is_obsolete"]) == ["true"]:
                former += [(id, new) for new in _ids(tags["replaced_by"]) or [pd.NA]]
                table.account.leave_out("obsolete", 1, [id])
            else:
                namespace = [*tags["namespace"], *header["default-namespace"], ""][0]
                terms.append((id, re.sub(r"\\(.)", r"\1", "".join(tags["name"][:1])), namespace))
            table.check_memory(200 * (len(terms) + len(parents) + len(former)))
        if not terms:
            raise table.error("It holds no current [Term]. An ontology must be in the OBO format.")
        ontology = Ontology(
            _frame(terms, "term", "name", "namespace").drop_duplicates("term", ignore_index=True),
            _frame(parents, "term", "parent"),
            _frame(former, "former", "term"),
            [*header["data-version"], *header["date"], ""][0],
        )
        table.result(ontology.terms, "obo", "term")
        return ontology


def _stanzas(table: Table) -> Iterator[tuple[int, dict[str, list[str]]]]:
    """The header and each stanza: its line, and its tags' values. Its [Term] counts as a tag."""
    start, tags = 0, defaultdict[str, list[str]](list)
    for line, text in table.lines():
        tag, _, value = text.strip().partition(":")
        if tag.startswith("["):
            yield start, tags
            start, tags, tag = line, defaultdict(list), tag[:6]
        tags[tag].append(value.strip())
    yield start, tags


def _ids(values: list[str]) -> list[str]:
    """Without the comment after each."""
    return [_COMMENT.sub("", value) for value in values]


def _frame(rows: list, *columns: str) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(columns), dtype="str")
