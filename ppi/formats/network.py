"""Reading a network's files together, and putting them all in the domain file's ids."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.ids import ACCESSION, ALIAS_SEPARATOR, IdMatcher, parent_of, unwrapped
from ppi.core.runtime import Runtime
from ppi.formats.domains import DomainFile, read_domain_file
from ppi.formats.interactions import read_interactions
from ppi.formats.options import ReadOptions
from ppi.formats.result import Read
from ppi.formats.side_tables import SIDE_TABLES
from ppi.formats.source import Source

_ENDS = ["protein_a", "protein_b"]
# Under this share of matches, ids of different kinds agree only by accident.
_ACCIDENTAL_MATCH_RATE = 0.2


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
    options = options or ReadOptions()
    given = [row for row in SIDE_TABLES if side_sources.get(row.name) is not None]
    reads = {row.name: row.read(side_sources[row.name], runtime) for row in given}
    tables = {name: read.table for name, read in reads.items()}
    files = _read_screens([(interactions, domains), *further], options, tables, runtime)
    is_hmmer = any(file.domains.format == "hmmer" for _, file in files)
    if options.max_evalue != ReadOptions().max_evalue and not is_hmmer:
        raise InputError("`max_evalue` is for HMMER's tables, and no domain file is one.")
    for name in ("proteins", "sequences"):
        found = [table for _, file in files if (table := getattr(file, name)) is not None]
        if found and name not in tables:
            tables[name] = pd.concat(found).drop_duplicates("protein", ignore_index=True)

    annotated = _distinct(*(file.domains.table["protein"] for _, file in files))
    if "proteins" in tables:
        tables["proteins"] = _in_ids_of(tables["proteins"], annotated)
    described = tables.get("proteins")
    screens = [_in_domain_ids(pairs, file.domains, described) for pairs, file in files]
    # A protein without domains has a sequence and an embedding too.
    ends = (screen.interactions[end] for screen in screens for end in _ENDS)
    ours = [*annotated, *_distinct(*ends)]
    matcher = IdMatcher.of_proteins(described, ours)
    for row in given:
        if row.by_protein:
            table = tables[row.name]
            renamed = _match(reads[row.name], table["protein"].tolist(), matcher)
            table = _rename(table, ["protein"], renamed)
            if not table["protein"].isin(ours).any():
                raise InputError(
                    f"None of its proteins is in the network. Its ids look like "
                    f"{_examples(table['protein'])}, and the network's like {_examples(ours)}.",
                    reads[row.name].name,
                )
            tables[row.name] = table.drop_duplicates("protein", ignore_index=True)
    return NetworkTables(screens, tables, reads)


def _read_screens(
    sources: list[tuple[Source, Source]],
    options: ReadOptions,
    side_tables: dict[str, pd.DataFrame],
    runtime: Runtime | None,
) -> list[tuple[Read, DomainFile]]:
    files: list[tuple[Read, DomainFile]] = []
    skipped: list[set[str]] = [set() for _ in sources]
    for number, (interactions, domain_file) in enumerate(sources):
        pairs = read_interactions(
            interactions,
            options,
            runtime=runtime,
            role=_role(number, "interactions"),
            skipped=skipped[number] if len(sources) > 1 else None,
        )
        for earlier, _ in files:
            if pairs.table.equals(earlier.table):
                raise InputError(
                    f"It gives the same interactions as {earlier.name}, which would count twice. "
                    "For two sheets of one workbook, name both, as in "
                    "`sheet='interactions=S1,with.1.interactions=S2'`.",
                    pairs.name,
                )
        files.append((pairs, _read_domains_of(pairs, domain_file, options, side_tables, runtime)))
        options = replace(options, interactions_format=None, domains_format=None)
    for option in sorted(set.intersection(*skipped)):
        raise InputError(f"No screen has the column that `{option}` needs.")
    return files


def _role(screen: int, role: str) -> str:
    """What a request calls this input of the screen of that number."""
    return f"with.{screen}.{role}" if screen else role


def _read_domains_of(
    pairs: Read,
    domains: Source,
    options: ReadOptions,
    side_tables: dict[str, pd.DataFrame],
    runtime: Runtime | None,
) -> DomainFile:
    proteins, names = side_tables.get("proteins"), side_tables.get("domain_names")
    ids = _distinct(*(pairs.table[end] for end in _ENDS))
    return read_domain_file(
        domains, options, runtime, lambda: _spellings(ids, proteins), domain_names=names
    )


def _in_domain_ids(pairs: Read, domains: Read, proteins: pd.DataFrame | None) -> ScreenRead:
    """Interactions between proteins that have no domain stay."""
    ids = _distinct(*(pairs.table[end] for end in _ENDS))
    annotated = _distinct(domains.table["protein"])
    renamed = _match(pairs, ids, IdMatcher.of_proteins(proteins, annotated))
    ids = list(dict.fromkeys(renamed.get(protein, protein) for protein in ids))
    occurrences = _with_inherited_domains(domains, ids, set(annotated))
    reads = {"interactions": pairs, "domains": domains}
    _check_overlap(reads, ids, occurrences, linked=proteins is not None and bool(renamed))
    return ScreenRead(_rename(pairs.table, _ENDS, renamed), occurrences, reads)


def _distinct(*columns: pd.Series) -> list[str]:
    return pd.concat(columns).unique().tolist()


def _spellings(ids: list[str], proteins: pd.DataFrame | None) -> set[str]:
    """Every id under which a domain file might list the network's proteins."""
    found = IdMatcher.of_proteins(proteins).match_all(ids).found
    spellings = {*ids, *map(unwrapped, ids), *found.values()}
    return spellings | set(filter(None, map(parent_of, spellings)))


def _in_ids_of(proteins: pd.DataFrame, annotated: list[str]) -> pd.DataFrame:
    """The protein table under the domain file's ids, with its own ids as further aliases."""
    own, wanted = set(proteins["protein"].tolist()), set(annotated)
    # Where the two share their ids, a stray one is another protein, not another spelling.
    if 2 * len(own & wanted) >= min(len(own), len(wanted)):
        return proteins
    found = IdMatcher.of_proteins(proteins).match_all(annotated).found
    by_row = pd.Series(list(found), index=list(found.values()), dtype="str")
    new = proteins["protein"].map(by_row[~by_row.index.duplicated(keep=False)])
    moved = new.notna() & (new != proteins["protein"])
    aliases = (proteins["protein"] + ALIAS_SEPARATOR + proteins["aliases"]).str.rstrip("|")
    return proteins.assign(
        protein=proteins["protein"].mask(moved, new),
        aliases=proteins["aliases"].mask(moved, aliases),
    )


def _match(read: Read, ids: list[str], matcher: IdMatcher) -> dict[str, str]:
    """The ids that must change, which the read's notes then mention."""
    matches = matcher.match_all(ids)
    renamed = {query: found for query, found in matches.found.items() if query != found}
    if renamed:
        examples = _examples(f"{query} is {found}" for query, found in renamed.items())
        read.notes.append(f"Ids matched by another name: {len(renamed):,} ({examples}).")
    if matches.ambiguous:
        examples = _examples(
            f"{query} may be {' or '.join(found[:3])}" for query, found in matches.ambiguous.items()
        )
        read.notes.append(
            f"Ids left unmatched as ambiguous: {len(matches.ambiguous):,} ({examples})."
        )
    return renamed


def _rename(table: pd.DataFrame, columns: list[str], renamed: dict[str, str]) -> pd.DataFrame:
    if not renamed:
        return table
    return table.assign(**{key: table[key].map(renamed).fillna(table[key]) for key in columns})


def _with_inherited_domains(read: Read, ids: list[str], annotated: set[str]) -> pd.DataFrame:
    """An isoform or a chain that has no domains of its own gets its parent's."""
    parents = {protein: parent_of(protein) for protein in ids if protein not in annotated}
    heirs = {child: parent for child, parent in parents.items() if parent in annotated}
    if not heirs:
        return read.table
    read.notes.append(
        f"Isoforms and chains given their parent's domains: {len(heirs):,} ({_examples(heirs)})."
    )
    links = pd.DataFrame({"heir": list(heirs), "protein": list(heirs.values())})
    inherited = links.merge(read.table, on="protein").drop(columns="protein")
    return pd.concat([read.table, inherited.rename(columns={"heir": "protein"})], ignore_index=True)


def _check_overlap(
    reads: dict[str, Read], ids: list[str], domains: pd.DataFrame, linked: bool
) -> None:
    """`linked` says that a protein table has joined two kinds of id, so few matches are real."""
    annotated = dict.fromkeys(_distinct(domains["protein"]))
    unmatched = [protein for protein in ids if protein not in annotated]
    rate = 1 - len(unmatched) / len(ids)
    if rate >= 0.5:
        return
    network, domain_file = reads["interactions"], reads["domains"]
    finding = (
        f"{len(ids) - len(unmatched):,} of its {len(ids):,} proteins ({rate:.0%}) are in "
        f"{domain_file.name}. Its ids look like {_examples(unmatched)}, and those of "
        f"{domain_file.name} like {_examples(annotated)}."
    )
    other_kind = _are_accessions(unmatched) != _are_accessions(list(annotated))
    if rate == 0 or (rate < _ACCIDENTAL_MATCH_RATE and other_kind and not linked):
        advice = "Give `proteins`, a table whose names or aliases link the two kinds of id."
        if not other_kind and _are_accessions(unmatched):
            advice = "Both are UniProt accessions, so check that they are of the same organism."
        opening = "Too few proteins in common" if rate else "No protein in common"
        raise InputError(f"{opening}: {finding} {advice}", network.name)
    network.notes.append(f"Only {finding}")


def _are_accessions(ids: list[str]) -> bool:
    accession = re.compile(f"{ACCESSION}(-|$)")
    return 2 * sum(bool(accession.match(protein)) for protein in ids) > len(ids)


def _examples(items: Iterable[str]) -> str:
    return ", ".join(item[:60] for item, _ in zip(items, range(3), strict=False))
