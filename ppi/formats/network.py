"""Reading a network's files together, and putting them all in the domain file's ids."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.ids import ACCESSION, ALIAS_SEPARATOR, IdMatcher, parent_of, unwrapped
from ppi.core.runtime import Runtime
from ppi.formats.domain_names import read_domain_names
from ppi.formats.domains import read_domain_file
from ppi.formats.interactions import read_interactions
from ppi.formats.options import ReadOptions
from ppi.formats.proteins import read_proteins
from ppi.formats.result import Read
from ppi.formats.sequences import read_sequences
from ppi.formats.source import Source

_ENDS = ["protein_a", "protein_b"]
# Under this share of matches, ids of different kinds agree only by accident.
_ACCIDENTAL_MATCH_RATE = 0.2


@dataclass(frozen=True)
class NetworkTables:
    """Tidy tables that share their ids, and the read of each input that was given."""

    interactions: pd.DataFrame
    domains: pd.DataFrame
    proteins: pd.DataFrame | None
    sequences: pd.DataFrame | None
    domain_names: pd.DataFrame | None
    reads: dict[str, Read]

    def summary(self) -> dict[str, Any]:
        return {role: read.summary() for role, read in self.reads.items()}


def read_network(
    interactions: Source,
    domains: Source,
    *,
    proteins: Source | None = None,
    sequences: Source | None = None,
    domain_names: Source | None = None,
    options: ReadOptions | None = None,
    runtime: Runtime | None = None,
) -> NetworkTables:
    """Interactions between proteins that have no domain stay, for the caller to count."""
    options = options or ReadOptions()
    reads = {"interactions": read_interactions(interactions, options, runtime=runtime)}
    for role, source, reader in (
        ("proteins", proteins, read_proteins),
        ("sequences", sequences, read_sequences),
        ("domain_names", domain_names, read_domain_names),
    ):
        if source is not None:
            reads[role] = reader(source, runtime=runtime)
    tables = {role: read.table for role, read in reads.items()}
    ids = _distinct(*(tables["interactions"][end] for end in _ENDS))
    file = read_domain_file(
        domains, options, runtime, lambda: _spellings(ids, tables.get("proteins"))
    )
    reads["domains"] = file.domains

    annotated = _distinct(file.domains.table["protein"])
    described = _in_ids_of(tables.get("proteins", file.proteins), annotated)
    matcher = IdMatcher.of_proteins(described, annotated)
    renamed = _match(reads["interactions"], ids, matcher)
    ids = list(dict.fromkeys(renamed.get(protein, protein) for protein in ids))
    edges = _rename(tables["interactions"], _ENDS, renamed)
    occurrences = _with_inherited_domains(file.domains, ids, set(annotated))
    _check_overlap(reads, ids, occurrences, linked=described is not None and bool(renamed))

    known_sequences = file.sequences
    if "sequences" in reads:
        renamed = _match(reads["sequences"], tables["sequences"]["protein"].tolist(), matcher)
        known_sequences = _rename(tables["sequences"], ["protein"], renamed)
        known_sequences = known_sequences.drop_duplicates("protein", ignore_index=True)
    return NetworkTables(
        edges, occurrences, described, known_sequences, tables.get("domain_names"), reads
    )


def _distinct(*columns: pd.Series) -> list[str]:
    return pd.concat(columns).unique().tolist()


def _spellings(ids: list[str], proteins: pd.DataFrame | None) -> set[str]:
    """Every id under which a domain file might list the network's proteins."""
    found = IdMatcher.of_proteins(proteins).match_all(ids).found
    spellings = {*ids, *map(unwrapped, ids), *found.values()}
    return spellings | set(filter(None, map(parent_of, spellings)))


def _in_ids_of(proteins: pd.DataFrame | None, annotated: list[str]) -> pd.DataFrame | None:
    """The protein table under the domain file's ids, with its own ids as further aliases."""
    if proteins is None:
        return None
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
        advice = "Give a protein table (proteins) whose names or aliases link the two kinds of id."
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
