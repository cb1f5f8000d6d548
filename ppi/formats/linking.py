"""Putting a screen's proteins in the ids of its domain file, through names and aliases."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import pandas as pd

from ppi.core.ids import ACCESSION, ALIAS_SEPARATOR, IdMatcher, Matches, parent_of
from ppi.formats.result import ENDS, Read
from ppi.formats.unmatched import examples, nothing_matches

# Under this share of matches, ids of different kinds agree only by accident.
_ACCIDENTAL_MATCH_RATE = 0.2


class Linker:
    """Links any of a network's screens. `annotated` are the proteins of all its domain files."""

    def __init__(
        self,
        screens: Sequence[pd.DataFrame],
        annotated: Sequence[str],
        proteins: pd.DataFrame | None,
        sequences: pd.DataFrame | None,
    ) -> None:
        self._screens, self._annotated = screens, set(annotated)
        self._proteins, self._sequences = proteins, sequences

    def linked(self, pairs: Read, domains: Read) -> tuple[pd.DataFrame, pd.DataFrame]:
        """A screen's interactions, also those of proteins without a domain, and its domains."""
        annotated = distinct(domains.table["protein"])
        matcher = IdMatcher.of_proteins(self._proteins, annotated)
        matches = matcher.match_all(distinct(*(pairs.table[end] for end in ENDS)))
        self.settle(matches, domains.table)
        table = renamed(pairs.table, ENDS, changes := matched(pairs, matches))
        ids = distinct(*(table[end] for end in ENDS))
        occurrences = _with_inherited_domains(domains, ids, set(annotated))
        is_linked = self._proteins is not None and bool(changes)
        _check_overlap(pairs, table, domains.name, occurrences, matcher, is_linked)
        # As a protein of its own, such a name would hide the ones that it may mean.
        unclear = pairs.table[ENDS].isin(list(matches.ambiguous)).any(axis=1)
        shown = map(" ".join, pairs.table.loc[unclear, ENDS].to_numpy()[:3])
        pairs.account.leave_out("an id fits several proteins", unclear.sum(), shown)
        pairs.account.taken -= int(unclear.sum())
        return table[~unclear].reset_index(drop=True), occurrences

    def settle(self, matches: Matches, domains: pd.DataFrame) -> None:
        """A name with several records of one protein stands for the main one, as in a lookup."""
        if not matches.ambiguous:
            return
        from ppi.domains.model.names import Entry, distinct_proteins

        wanted = {protein for found in matches.ambiguous.values() for protein in found}

        def by_protein(table: pd.DataFrame | None, key: str) -> dict[str, set[str]]:
            rows = None if table is None else table[table["protein"].isin(wanted)]
            return {} if rows is None else rows.groupby("protein")[key].agg(set).to_dict()

        names, held = by_protein(self._proteins, "name"), by_protein(domains, "domain")
        sequences = by_protein(self._sequences, "sequence")
        entries = {
            protein: Entry(
                protein,
                "".join(names.get(protein, ())),
                self._partners[protein],
                frozenset(held.get(protein, ())),
                sequence="".join(sequences.get(protein, ())),
            )
            # One that only another screen's domain file has is of another organism.
            for protein in wanted - (self._annotated - held.keys())
        }
        for name, found in list(matches.ambiguous.items()):
            if len(main := distinct_proteins(filter(None, map(entries.get, found)))) == 1:
                [matches.found[name]] = main
                del matches.ambiguous[name]

    @cached_property
    def _partners(self) -> Counter[str]:
        return Counter(id for table in self._screens for end in ENDS for id in table[end].tolist())


def distinct(*columns: pd.Series) -> list[str]:
    return pd.concat(columns).unique().tolist()


def in_ids_of(proteins: pd.DataFrame, annotated: list[str]) -> pd.DataFrame:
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


def matched(read: Read, matches: Matches) -> dict[str, str]:
    """The ids that must change, which the read's notes then mention."""
    changes = {query: found for query, found in matches.found.items() if query != found}
    unclear = [f"{id} may be {' or '.join(found[:3])}" for id, found in matches.ambiguous.items()]
    _note(read, "Ids matched by another name", [f"{old} is {new}" for old, new in changes.items()])
    _note(read, "Ids left unmatched as ambiguous", unclear)
    return changes


def renamed(table: pd.DataFrame, columns: list[str], changes: dict[str, str]) -> pd.DataFrame:
    columns = columns if changes else []
    return table.assign(**{key: table[key].map(changes).fillna(table[key]) for key in columns})


def _note(read: Read, finding: str, cases: Sequence[str]) -> None:
    if cases:
        read.notes.append(f"{finding}: {len(cases):,} ({examples(cases)}).")


def _with_inherited_domains(read: Read, ids: list[str], annotated: set[str]) -> pd.DataFrame:
    """An isoform or a chain that has no domains of its own gets its parent's."""
    heirs = [id for id in ids if id not in annotated and parent_of(id) in annotated]
    _note(read, "Isoforms and chains given their parent's domains", heirs)
    links = pd.DataFrame({"heir": heirs, "protein": map(parent_of, heirs)}, dtype="str")
    inherited = links.merge(read.table, on="protein").drop(columns="protein")
    return pd.concat([read.table, inherited.rename(columns={"heir": "protein"})], ignore_index=True)


def _check_overlap(
    pairs: Read,
    linked: pd.DataFrame,
    file: str,
    domains: pd.DataFrame,
    matcher: IdMatcher,
    is_linked: bool,
) -> None:
    """`is_linked` says that a protein table has joined two kinds of id, so few matches are real."""
    annotated = dict.fromkeys(distinct(domains["protein"]))
    ids = distinct(*(linked[end] for end in ENDS))
    unmatched = [protein for protein in ids if protein not in annotated]
    if (rate := 1 - len(unmatched) / len(ids)) >= 0.5:
        return
    finding = (
        f"{len(ids) - len(unmatched):,} of its {len(ids):,} proteins ({rate:.0%}) are in {file}. "
        f"Its ids look like {examples(unmatched)}, and those of {file} like {examples(annotated)}."
    )
    kinds = {
        pd.Series(list(each)).str.match(f"{ACCESSION}(-|$)").mean() > 0.5
        for each in (unmatched, annotated)
    }
    # A pull-down's baits may match where none of its preys do.
    is_usable = linked[ENDS].isin(list(annotated)).any().all()
    if not is_usable or (rate < _ACCIDENTAL_MATCH_RATE and len(kinds) == 2 and not is_linked):
        advice = "Give `proteins`, a table whose names or aliases link the two kinds of id."
        if all(kinds):
            advice = "Both are UniProt accessions, so check that they are of the same organism."
        opening = "Too few proteins in common" if rate else "No protein in common"
        raise nothing_matches(pairs, ENDS, matcher.match, f"{opening}: {finding} {advice}")
    pairs.notes.append(f"Only {finding}")
