"""Reading a network's files together, and putting them all in the domain file's ids."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.ids import IdMatcher, parent_of, unwrapped
from ppi.core.runtime import Runtime
from ppi.formats.domains import DomainFile, read_domain_file
from ppi.formats.interactions import read_interactions
from ppi.formats.linking import ENDS, Linker, distinct, in_ids_of, matched, renamed
from ppi.formats.options import ReadOptions
from ppi.formats.result import Read
from ppi.formats.side_tables import SIDE_TABLES
from ppi.formats.source import Source
from ppi.formats.unmatched import examples, nothing_matches


@dataclass(frozen=True)
class ScreenRead:
    """One screen's tidy tables, and the reads that they came from."""

    interactions: pd.DataFrame
    domains: pd.DataFrame
    reads: dict[str, Read]


@dataclass(frozen=True)
class NetworkTables:
    """Tidy tables that share their ids, and the read of each side table that was given."""

    screens: list[ScreenRead]
    side_tables: dict[str, pd.DataFrame]
    reads: dict[str, Read]

    def summary(self) -> dict[str, Any]:
        reads = {
            _role(number, role): read
            for number, screen in enumerate(self.screens)
            for role, read in screen.reads.items()
        }
        return {role: read.summary() for role, read in (reads | self.reads).items()}


def read_network(
    interactions: Source,
    domains: Source,
    *,
    further: Sequence[tuple[Source, Source]] = (),
    options: ReadOptions | None = None,
    runtime: Runtime | None = None,
    **side_sources: Any,
) -> NetworkTables:
    """The options hold for every screen that can honour them, but the formats are the first
    screen's. The keywords are the names of `SIDE_TABLES`."""
    given = [row for row in SIDE_TABLES if side_sources.get(row.name) is not None]
    reads = {row.name: row.read(side_sources[row.name], runtime) for row in given}
    tables = {name: read.table for name, read in reads.items()}
    sources = [(interactions, domains), *further]
    files = _read_screens(sources, options or ReadOptions(), tables, runtime)
    for name in ("proteins", "sequences"):
        found = [table for _, file in files if (table := getattr(file, name)) is not None]
        if found and name not in tables:
            tables[name] = pd.concat(found).drop_duplicates("protein", ignore_index=True)
    pairs, annotations = [pairs for pairs, _ in files], [file.domains for _, file in files]
    annotated = distinct(*(read.table["protein"] for read in annotations))
    if "proteins" in tables:
        tables["proteins"] = in_ids_of(tables["proteins"], annotated)
    linker = Linker(pairs, annotated, tables.get("proteins"), tables.get("sequences"))
    screens = [
        ScreenRead(*linker.linked(listed, own), {"interactions": listed, "domains": own})
        for listed, own in zip(pairs, annotations, strict=True)
    ]
    # A protein without domains has a sequence and an embedding too.
    ours = [*annotated, *distinct(*(s.interactions[end] for s in screens for end in ENDS))]
    matcher = IdMatcher.of_proteins(tables.get("proteins"), ours)
    for name in (row.name for row in given if row.by_protein):
        table = tables[name]
        table = renamed(
            table, ["protein"], matched(reads[name], matcher.match_all(table["protein"].tolist()))
        )
        _check_in_network(reads[name], table, ["protein"], "proteins", ours)
        tables[name] = table.drop_duplicates("protein", ignore_index=True)
    if "structures" in reads:
        ours = distinct(*(screen.domains["domain"] for screen in screens))
        _check_in_network(
            reads["structures"], tables["structures"], ["domain_a", "domain_b"], "domains", ours
        )
    return NetworkTables(screens, tables, reads)


def _read_screens(
    sources: list[tuple[Source, Source]],
    options: ReadOptions,
    side_tables: dict[str, pd.DataFrame],
    runtime: Runtime | None,
) -> list[tuple[Read, DomainFile]]:
    files, skipped = [], [set[str]() for _ in sources]
    proteins, names = side_tables.get("proteins"), side_tables.get("domain_names")
    for number, (interactions, domains) in enumerate(sources):
        role, unfit = _role(number, "interactions"), skipped[number] if sources[1:] else None
        pairs = read_interactions(interactions, options, runtime=runtime, role=role, skipped=unfit)
        needed = partial(_spellings, pairs.table, proteins)
        files.append((pairs, read_domain_file(domains, options, runtime, needed, names)))
        options = replace(options, interactions_format=None, domains_format=None)
    for option in sorted(set.intersection(*skipped)):
        raise InputError(f"No screen has the column that `{option}` needs.")
    is_hmmer = any(file.domains.format == "hmmer" for _, file in files)
    if options.max_evalue != ReadOptions().max_evalue and not is_hmmer:
        raise InputError("`max_evalue` is for HMMER's tables, and no domain file is one.")
    return files


def _role(screen: int, role: str) -> str:
    """What a request calls this input of the screen of that number."""
    return f"with.{screen}.{role}" if screen else role


def _spellings(pairs: pd.DataFrame, proteins: pd.DataFrame | None) -> set[str]:
    """Every id under which a domain file might list the network's proteins."""
    ids, matcher = distinct(*(pairs[end] for end in ENDS)), IdMatcher.of_proteins(proteins)
    spellings = {found for id in ids for found in (id, unwrapped(id), *matcher.candidates(id))}
    return spellings | set(filter(None, map(parent_of, spellings)))


def _check_in_network(
    read: Read, table: pd.DataFrame, keys: list[str], kind: str, ours: list[str]
) -> None:
    if not table[keys].isin(ours).any(axis=None):
        finding = f"None of its {kind} is in the network, whose ids look like {examples(ours)}."
        raise nothing_matches(read, keys, set(ours).__contains__, finding)
