"""Translating ids, such as probes, through a table whose columns hold a gene's different ids."""

import re
from collections.abc import Collection, Sequence
from itertools import product
from typing import Any

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.ids import ALIAS_SEPARATOR, IdMatcher, Matches, without_repeat_mark

# How array annotations list the genes of a probe that binds several.
_SEVERAL_GENES = re.compile(r"\s*(?:///|;)\s*")
# A column that matches far fewer ids than the best one does so by accident.
_USEFUL_SHARE = 0.1
# The likeliest first.
_SYMBOL_NAMES = (r".*symbols?", r"(external)?genenames?.*|name", r"genes?")


def translate(
    ids: Collection[str], table: pd.DataFrame, target: IdMatcher, of: str
) -> tuple[Matches, dict[str, Any]]:
    """Look `ids` up in the column that holds them, and read off the columns that `target` knows.

    A match is an id that the target knows or, failing that, the gene's name. An id that the table
    lacks stands for itself if the target knows it. `of` names the target. The summary names the
    columns.
    """
    columns: dict[str, list[str]] = {str(name): table[name].tolist() for name in table}
    spellings = {without_repeat_mark(given).casefold() for given in ids}
    folded = {name: ALIAS_SEPARATOR.join(cells).casefold() for name, cells in columns.items()}
    held = {
        name: len(spellings.intersection(folded[name].split(ALIAS_SEPARATOR))) for name in columns
    }
    source = max(held, key=held.__getitem__)
    targets = _target_columns(columns, source, target, of)
    others = (name for name in columns if name != source and held[name])
    elsewhere = [pair for name in others for pair in _row_spellings(columns[name])]
    rows = IdMatcher((), names=_row_spellings(columns[source]), aliases=elsewhere)
    matches = Matches()
    for given in ids:
        bare = without_repeat_mark(given)
        found = rows.candidates(bare)
        genes: dict[str, str] = {}  # each gene's first spelling
        for row in found:
            for gene in _genes_of([columns[name][int(row)] for name in targets], target):
                genes.setdefault(target.match(gene) or gene, gene)
        if len(genes) > 1:
            matches.ambiguous[given] = tuple(genes.values())
        elif genes or (not found and target.match(bare)):
            matches.found[given] = next(iter(genes.values()), bare)
        else:
            matches.unknown.append(given)
    return matches, {"from": source, "to": targets}


def symbol_column(names: Sequence[str]) -> str | None:
    """The column of a map whose name says that it holds gene symbols."""
    for pattern, name in product(_SYMBOL_NAMES, names):
        if re.fullmatch(pattern, re.sub(r"[\W_]", "", name), re.I):
            return name
    return None


def symbols_of(table: pd.DataFrame, column: str) -> dict[str, str]:
    """The symbol of each id in a column, if the map has symbols."""
    name = symbol_column(list(table))
    pairs = zip(table[column].tolist(), table[name].tolist(), strict=True) if name else ()
    return {known: symbol for known, symbol in pairs if symbol}


def names_as_id_map(proteins: pd.DataFrame, target: IdMatcher) -> pd.DataFrame | None:
    """A protein table's names and aliases, if the target knows its proteins better by those."""
    by_id, by_name = (
        len(target.match_all(proteins[key].tolist()).found) for key in ("protein", "name")
    )
    return proteins[["protein", "name", "aliases"]] if not by_id or 2 * by_id < by_name else None


def _target_columns(
    columns: dict[str, list[str]], source: str, target: IdMatcher, of: str
) -> list[str]:
    """The columns that the target knows, best first."""
    hits = {
        name: len({_known_id(cell, target) for cell in set(cells)} - {None})
        for name, cells in columns.items()
    }
    hits |= {name: 0 for name, cells in columns.items() if len(cells) > 3 and numbers_rows(cells)}
    ranked = sorted(hits, key=lambda name: -hits[name])
    if not hits[ranked[0]]:
        examples = ", ".join(
            f"{name} ({next(filter(None, cells), '')[:30]})" for name, cells in columns.items()
        )
        raise InputError(f"No column of the id map holds ids of {of}. It has: {examples}.")
    others = [name for name in ranked[1:] if name != source]
    return [ranked[0], *(name for name in others if hits[name] >= _USEFUL_SHARE * hits[ranked[0]])]


def numbers_rows(cells: list[str]) -> bool:
    """0, 1, 2 or 1, 2, 3 and so on, many of which would pass for Entrez ids."""
    counting = [str(number) for number in range(len(cells) + 1)]
    return len(cells) > 1 and cells in (counting[:-1], counting[1:])


def _genes_of(cells: list[str], target: IdMatcher) -> list[str]:
    """The gene or genes of one row, from the first of its cells that settles the matter."""
    for cell in cells:
        if len(several := list(filter(None, _SEVERAL_GENES.split(cell)))) > 1:
            return several
        if known := _known_id(cell, target):
            return [known]
    return [cell.split(ALIAS_SEPARATOR)[0] for cell in cells if cell][:1]


def _known_id(cell: str, target: IdMatcher) -> str | None:
    """The first of a cell's synonyms that the target knows, if they all mean the same to it."""
    synonyms = cell.rstrip(";").split(ALIAS_SEPARATOR)
    meanings = {target.match(synonym): synonym for synonym in reversed(synonyms) if synonym}
    meanings.pop(None, None)
    return next(iter(meanings.values())) if len(meanings) == 1 else None


def _row_spellings(cells: list[str]) -> list[tuple[str, str]]:
    return [
        (str(row), spelling)
        for row, cell in enumerate(cells)
        for spelling in cell.split(ALIAS_SEPARATOR)
    ]
