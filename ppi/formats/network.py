"""Reading a network's files together, and putting them all in the domain file's ids."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from ppi.core.account import Account
from ppi.core.errors import InputError
from ppi.core.ids import IdMatcher, parent_of, unwrapped
from ppi.domains.network.network import Network
from ppi.domains.network.screen import ScreenTables
from ppi.formats import ENDS, Read, ReadOptions, Source
from ppi.formats.domain_names import read_domain_names
from ppi.formats.domains import read_domains
from ppi.formats.embeddings import read_embeddings
from ppi.formats.interactions import read_interactions
from ppi.formats.linking import Linker, distinct, in_ids_of, matched, renamed
from ppi.formats.motifs import read_motifs
from ppi.formats.protein_contacts import solved_pairs
from ppi.formats.proteins import read_proteins
from ppi.formats.sequences import read_sequences
from ppi.formats.structures import read_structures
from ppi.formats.unmatched import examples, nothing_matches

_READERS: dict[str, Callable[[Any], Read]] = {
    "proteins": read_proteins,
    "sequences": read_sequences,
    "domain_names": read_domain_names,
    "motifs": lambda files: read_motifs(*files),
    "embeddings": read_embeddings,
}
# These side tables' column `protein` is put in the network's ids.
_BY_PROTEIN = ("sequences", "embeddings")
# An update's rows replace the earlier ones of the same key, or without a key all of them.
_KEYS = {"proteins": "protein", "sequences": "protein", "domain_names": "domain"}


class NetworkTables(NamedTuple):
    """Tidy tables that share their ids, with screens named by their files."""

    screens: list[ScreenTables]
    side_tables: dict[str, pd.DataFrame]


def read_network(
    sources: Sequence[tuple[Source, Source | None]],
    options: ReadOptions | None = None,
    earlier: Network | None = None,
    structures: Sequence[Source] = (),
    **side_sources: Any,
) -> NetworkTables:
    """From each screen's interactions and domains. The keywords are the other side tables.

    The options hold for every screen that can honour them, but the formats are the first screen's.
    What is read adds to an `earlier` network, whose domains a screen may borrow.
    """
    held = earlier.screen_tables() if earlier else []
    tables = dict(earlier.side_tables if earlier else {})
    reads = {name: _READERS[name](s) for name, s in side_sources.items() if s is not None}
    for name in (name for name in reads if name not in _BY_PROTEIN):
        _add(tables, name, reads[name].table)
    files = _read_screens(sources, options or ReadOptions(), tables, held)
    for name in ("proteins", "sequences"):  # which a domain file may hold too
        found = [own.side_tables[name] for _, own in files if name in own.side_tables]
        if found and name not in reads:
            _add(tables, name, pd.concat(found).drop_duplicates("protein", ignore_index=True))
    domains = [*(screen.domains for screen in held), *(own.table for _, own in files)]
    annotated = distinct(*(table["protein"] for table in domains))
    if "proteins" in tables:
        tables["proteins"] = in_ids_of(tables["proteins"], annotated)
    listed = [*(screen.interactions for screen in held), *(pairs.table for pairs, _ in files)]
    sequences = reads["sequences"].table if "sequences" in reads else tables.get("sequences")
    linker = Linker(listed, annotated, tables.get("proteins"), sequences)
    screens = [ScreenTables(*linker.linked(pairs, own), pairs.name) for pairs, own in files]
    # A protein without domains has a sequence and an embedding too.
    ours = [*annotated, *distinct(*(s.interactions[end] for s in held + screens for end in ENDS))]
    matcher = IdMatcher.of_proteins(tables.get("proteins"), ours)
    for name, read in ((name, reads[name]) for name in _BY_PROTEIN if name in reads):
        changes = matched(read, matcher.match_all(read.table["protein"].tolist()))
        table = renamed(read.table, ["protein"], changes)
        _check_in_network(read, table, ["protein"], "proteins", ours)
        _add(tables, name, table.drop_duplicates("protein", ignore_index=True))
    for read in map(read_structures, structures):
        _add_contacts(tables, read, pd.concat(domains), ours, linker, matcher)
    return NetworkTables(screens, tables)


def _add(tables: dict[str, pd.DataFrame], name: str, table: pd.DataFrame) -> None:
    if (key := _KEYS.get(name)) and name in tables:
        kept = tables[name][~tables[name][key].isin(table[key])]
        table = pd.concat([kept, table], ignore_index=True)
        table = table.fillna(dict.fromkeys(table.select_dtypes("str"), ""))
    tables[name] = table


def _add_contacts(
    tables: dict[str, pd.DataFrame],
    read: Read,
    domains: pd.DataFrame,
    proteins: list[str],
    linker: Linker,
    matcher: IdMatcher,
) -> None:
    """Domain pairs go to the side table structures, and protein pairs to protein_contacts."""
    table, name, ends = read.table, "protein_contacts", ["domain_a", "domain_b"]
    if "protein_a" not in table:
        families = distinct(domains["domain"])
        # Two columns without telling names are whatever the network has them as.
        if table[ends].isin(families).any(axis=None) or not any(map(matcher.match, table[ends[0]])):
            _check_in_network(read, table, ends, "domains", families)
            name = "structures"
        else:
            table = solved_pairs(table[ends], read.name)
            read.notes.append("Its ids are the network's proteins, so its rows are protein pairs.")
    if name == "protein_contacts":
        found = matcher.match_all(distinct(*(table[end] for end in ENDS)))
        linker.settle(found, domains)
        table = renamed(table, ENDS, matched(read, found))
        known = table[ENDS].isin(proteins).all(axis=1)
        if not known.any():
            finding = f"No pair is of two of the network's proteins, such as {examples(proteins)}."
            raise nothing_matches(replace(read, table=table), ENDS, matcher.match, finding)
        shown = map(" ".join, table.loc[~known, ENDS].to_numpy()[:3])
        read.account.leave_out("a protein is not in the network", (~known).sum(), shown)
        read.account.taken, table = int(known.sum()), table[known]
    tables[name] = pd.concat([tables.get(name), table]).drop_duplicates(ignore_index=True)


def _read_screens(
    sources: Sequence[tuple[Source, Source | None]],
    options: ReadOptions,
    side_tables: dict[str, pd.DataFrame],
    held: list[ScreenTables],
) -> list[tuple[Read, Read]]:
    """Each screen's interactions and domains."""
    files, skipped = [], [set[str]() for _ in sources]
    proteins, names = side_tables.get("proteins"), side_tables.get("domain_names")
    for (interactions, domains), unfit in zip(sources, skipped, strict=True):
        pairs = read_interactions(interactions, options, skipped=unfit if sources[1:] else None)
        needed = partial(_spellings, pairs.table, proteins)
        if domains is None:
            # Of a model of several organisms, the domains of this screen's own.
            ids = needed()
            nearest = max(held, key=lambda screen: screen.domains["protein"].isin(ids).sum())
            own = Read(nearest.domains, Account(), "table", "the model")
        else:
            own = read_domains(domains, options, needed=needed, domain_names=names)
        files.append((pairs, own))
        options = replace(options, interactions_format=None, domains_format=None)
    for option in sorted(set.intersection(*skipped or [set()])):
        raise InputError(f"No screen has the column that `{option}` needs.")
    is_hmmer = any(own.format == "hmmer" for _, own in files)
    if options.max_evalue != ReadOptions().max_evalue and not is_hmmer:
        raise InputError("`max_evalue` is for HMMER's tables, and no domain file is one.")
    return files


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
