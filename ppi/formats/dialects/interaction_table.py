"""A plain table of interactions: two proteins, and perhaps a strength, counts or a label."""

import re
from collections.abc import Iterator

from ppi.formats.dialects import non_interactions
from ppi.formats.options import ReadOptions
from ppi.formats.pulldowns import passing, pulldown_header
from ppi.formats.tables import Batch, Dialect, Row, Table, find_header, find_id_columns
from ppi.formats.tables.cells import YES
from ppi.formats.tables.header import named_id_columns
from ppi.formats.tables.names import ColumnNames, plain_name

_TAIL = "(id|ids|ac|acc|accession|name|symbol|orf|gene|uniprot|protein){0,2}"


def _protein_names(side: str, role: str, end: str, hybrid: str) -> list[str]:
    """Accessions come before gene names where a table has both."""
    return [
        f"protein{side}",
        f"(uniprot(kb|id|ac|acc|accession)?|stringid|itemid){side}",
        f"(ids?)?(protein|prot|interactor|node|partner|id|accession|entry|orf){_TAIL}{side}{_TAIL}",
        f"{role}(id|ac|acc|accession|uniprot|protein)",
        role,
        f"{role}{_TAIL}",
        f"(gene|symbol|name|ensembl|entrez|locus|item|entity|preferredname){_TAIL}{side}{_TAIL}",
        end,
        f"({end})(node)?{_TAIL}",
        f"({hybrid}){_TAIL}",
    ]


_PAIR_COLUMNS = {
    "protein_a": _protein_names("[a1]", "bait", "source|from", "db|bd"),
    "protein_b": _protein_names("[b2]", "prey", "target|to", "ad"),
}
# Beside a prey or an interactor, the target is the bait, as OpenCell calls it.
_PREY = f"(prey|interactor){_TAIL}"
_EVIDENCE_COLUMNS = {
    "strength": [
        "strength",
        "combinedscore",
        "score",
        "(confidence|interaction|mi|saint|mist|string(db)?)score|pint(eraction)?|mist",
        "avgp",
        "weight|confidence|probability",
    ],
    "observed": ["observed", "hits|hitcount|isthits?"],
    "trials": ["trials"],
    "label": ["label", "interacts|interacting"],
    "method": ["(interaction)?(detection)?methods?", "experiments?|experimentalsystem|assay"],
    "expanded": ["expanded"],
    "taxon_a": ["(taxid|taxon|taxonid|organism|species)[a1]?"],
    "taxon_b": ["(taxid|taxon|taxonid|organism|species)[b2]"],
}
_LOWER_IS_BETTER = re.compile(r".*(fdr|[pqe]val(ue)?s?)|adjp|padj|pep")
# Cytoscape calls an edge "A (pp) B".
_EDGE_NAME = {
    "protein_a": r"^(?P<found>.+?) \([^()]*\) .",
    "protein_b": r" \([^()]*\) (?P<found>.+)",
}
_NETWORKX = Dialect("edge list", r"\S+\s+\S+\s+\{.*\}$")
_NETWORKX_WEIGHT = r"'(?:weight|strength|score|confidence)': (?:np\.\w+\()?(?P<found>[^ ,)}]+)"


def recognises(table: Table) -> bool:
    return named_id_columns(table, _pair_columns(table)) is not None or _is_cytoscapes(table)


def read(table: Table, options: ReadOptions, **other_names: list[str]) -> Iterator[Batch]:
    kinds = non_interactions.COLUMNS
    if table.is_told("kind", "none"):
        kinds = {key: [] for key in kinds}  # That takes every row, whatever its other columns say.
    batches = read_columns(table, _EVIDENCE_COLUMNS | kinds | other_names, options)
    strength, kind = (table.name_of(key) for key in ("strength", "kind"))
    if _LOWER_IS_BETTER.fullmatch(plain_name(strength)):
        raise table.error(
            f"{strength} cannot be the strength, since the lower it is, the better the pair. "
            "Keep the rows that pass your cut on it, and give those."
        )
    if strength and not any(table.header_names):
        table.note(
            f"Its {strength} was taken for the strength, where higher is stronger. If it holds "
            f"p values or anything else, give {table.columns_option('strength=none')}."
        )
    # It takes all their cells to judge these columns.
    judged = {"label", "outcome", "kind", "mode", "observed", "score"}
    for rows in [table.gather(batches)] if judged & table.columns_read.keys() else batches:
        if "score" in rows:
            rows = passing(rows, None)
            table.merge_roles("cut", ["score", "change"])
        if "expanded" in rows:
            rows = rows.with_columns(expanded=rows.matches("expanded", YES))
        is_cytoscapes = plain_name(kind).endswith("interaction")
        yield non_interactions.without_non_interactions(rows, is_cytoscapes)


def read_columns(
    table: Table, others: ColumnNames, options: ReadOptions | None = None
) -> Iterator[Batch]:
    """The two proteins of every row, and those of the other columns that the table has."""
    if _NETWORKX.recognises(table):
        return _networkx_edges(table)
    header = None
    if _is_cytoscapes(table) and not named_id_columns(table, _pair_columns(table)):
        header = find_header(table, {"edge": ["sharedname", "name"], **others}, ["edge"])
    header = header or find_id_columns(table, {**_pair_columns(table), **others}, ["strength"])
    if options and (options.min_score is None or "strength" not in header.columns):
        header.columns.update(_cut_columns(table))
    return (_with_ends(batch).without_totals("protein_a") for batch in header.batches(table))


def _cut_columns(table: Table) -> dict[str, int]:
    """A pull-down lists its background too, which only its own score tells from its hits."""
    header = None if table.is_told("cut", "none") else pulldown_header(table, has_bait=False)
    if header is None or "score" not in header.columns:
        return {}
    return {key: at for key, at in header.columns.items() if key in ("score", "change")}


def _pair_columns(table: Table) -> ColumnNames:
    if not table.has_columns(f"target{_TAIL}", _PREY) or table.has_columns(f"bait{_TAIL}"):
        return _PAIR_COLUMNS
    return {"protein_a": [f"target{_TAIL}"], "protein_b": [_PREY]}


def _is_cytoscapes(table: Table) -> bool:
    return table.has_columns("(shared)?name", "(shared)?interaction")


def _with_ends(batch: Batch) -> Batch:
    if "edge" not in batch:
        return batch
    ends = {key: batch.extract("edge", pattern) for key, pattern in _EDGE_NAME.items()}
    batch.refuse(ends["protein_a"].is_null(), "edge", "'{}' is no edge, such as A (pp) B.")
    return batch.with_columns(**ends)


def _networkx_edges(table: Table) -> Iterator[Batch]:
    """As write_edgelist gives them, each with a dictionary of its attributes."""
    after = _NETWORKX.header(table).line
    if not all(row.cell(2).startswith("{") for row in table.sample_below(after)):
        table.delimiter = " "
    edges = (Row(line, [*cells[:2], " ".join(cells[2:])]) for line, cells, _ in table.rows(after))
    table.record_columns([], columns := {"protein_a": 0, "protein_b": 1, "strength": 2})
    rows = table.batch_of(edges, columns)
    yield rows.with_columns(strength=rows.extract("strength", _NETWORKX_WEIGHT))
