"""What typed text stands for: a protein, a list of domains, or a sequence."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from ppi.core.errors import InputError
from ppi.core.ids import unwrapped
from ppi.core.sequences import check_protein
from ppi.domains.queries.alignment import in_words
from ppi.domains.queries.damage import POINT_MUTATION, is_point
from ppi.domains.queries.lookup.domain_names import as_accession
from ppi.domains.queries.lookup.index import LookupIndex, Region
from ppi.domains.queries.lookup.query import (
    LookupQuery,
    bare,
    known_protein,
    query_of_domains,
    query_of_protein,
)
from ppi.domains.queries.lookup.wording import shortened, some_of
from ppi.domains.queries.parents import Parent, Parents

if TYPE_CHECKING:
    from pyhmmer.plan7 import OptimizedProfileBlock

# No gene's name is as long.
_SHORTEST_SEQUENCE = 25
# A sequence comes whole, in tens, or in lines, which are longer than any word.
_BLOCK, _SHORTEST_LINE = 10, 30
# Finds a sequence's domains. It is called only for a sequence that the model does not have.
Scanner: TypeAlias = Callable[[str], list[Region]]

# Spaces, position numbers, gaps and the stop, as sequences are copied from web pages.
_DECORATION = re.compile(r"[\s\d*.-]+")
_LONGEST_NAME = 40
# HMMER's own limit. Titin has 36,000.
_MAX_SEQUENCE_LENGTH = 100_000
# So few residues in a row cost a protein no domain.
_SLIGHT_CHANGE = 10


def query_of_text(index: LookupIndex, text: str, scanner: Scanner) -> LookupQuery:
    """Words are tried on proteins before they are on domains."""
    text, proteins = text.strip(), index.proteins
    if text.startswith(">"):
        return query_of_sequence(index, text, scanner)
    if proteins.candidates(text):
        return query_of_protein(index, text)
    pieces = re.split("[,\n]", text)
    terms = index.domains.terms_in(pieces)
    domains = [term for term in terms if index.domains.knows(term)]
    # Of several words the last may be cut short, as in "cyclin B".
    matches = proteins.find if " " in text else proteins.with_words
    if not _is_domain_list(text, terms, domains) and len(matches(text)):
        meant = [index.domains.titled(d) for term in domains for d in index.domains.meanings(term)]
        offer = f"If you meant the domain {some_of(meant)}, ask for it by its accession."
        return query_of_protein(index, text, offer if meant and domains == terms else "")
    if domains:
        return query_of_domains(index, pieces)
    if reads_as_sequence(text):
        return query_of_sequence(index, text, scanner)
    raise proteins.unknown(text)


def _is_domain_list(text: str, terms: list[str], domains: list[str]) -> bool:
    """Whether it cannot be words: it has an accession or a name like SH3_1, or is a clear list."""
    listed = len(terms) > 1 and domains == terms and re.search("[,;+\n]", text)
    return bool(listed) or any(as_accession(term) or "_" in term for term in domains)


def reads_as_sequence(text: str) -> bool:
    if text.lstrip().startswith(">"):
        return True
    residues = _DECORATION.sub("", text)
    # O is pyrrolysine, which no protein has twice and long words do.
    if len(residues) < _SHORTEST_SEQUENCE or not residues.isalpha() or text.lower().count("o") > 1:
        return False
    lengths = [len(block) for block in re.findall(r"[^\s\d]+", text)]
    return set(lengths[:-1]) <= {_BLOCK} or min(lengths[:-1]) >= _SHORTEST_LINE or "\n" in text


def query_of_sequence(
    index: LookupIndex, text: str, scanner: Scanner, title: str = ""
) -> LookupQuery:
    """The protein with just or nearly this sequence, or else a new one with its domains.

    The text is the residues, with or without a FASTA title above them.
    """
    title, sequence = parse_sequence(text, title)
    proteins = index.proteins
    if owners := proteins.best_connected_first(index.model.cached(Parents).with_sequence(sequence)):
        chosen = next((p for p in proteins.candidates(title) if p in owners), owners[0])
        twins = some_of([proteins.titled(protein) for protein in owners if protein != chosen])
        note = (
            f"This answers for {proteins.titled(chosen)}, whose sequence is also that of {twins}."
        )
        return known_protein(index, title, chosen).noting(twins and note, found_by="sequence")
    check_length(sequence)
    named = [known_protein(index, title, p) for p in proteins.distinct(proteins.candidates(title))]
    if len(named) == 1 and not named[0].sequence:
        return named[0].noting(
            f"This answers for {named[0].title}, which the title names. The model has "
            "no sequence of it to compare yours with. To have yours scanned, give it another title."
        )
    near = _aligned(index, title, sequence)
    return near or _scanned(index, title, scanner(sequence), len(sequence))


def check_length(sequence: str) -> None:
    if len(sequence) > _MAX_SEQUENCE_LENGTH:
        raise InputError(f"A sequence may have {_MAX_SEQUENCE_LENGTH:,} residues at most.")


def query_of_variant(index: LookupIndex, title: str, parents: Sequence[Parent]) -> LookupQuery:
    """A variant of the nearest of these: of equals, the best connected, with a note."""
    proteins, best = index.proteins, max((p.identical, -p.length) for p in parents)
    changes = {p.protein: p.changes for p in parents if (p.identical, -p.length) == best}
    chosen, *twins = proteins.best_connected_first(changes)
    others = some_of([proteins.titled(twin) for twin in twins])
    note = f"{title} was aligned to {proteins.titled(chosen)}, and is as near to {others}."
    asked, own = known_protein(index, title, chosen), changes[proteins.ids[chosen]]
    return asked.noting(others and note, found_by="alignment", changes=own, change=in_words(own))


def named_by(index: LookupIndex, title: str) -> list[str]:
    """The ids that CDC28_K40R, TCF4-2 or NKX2-1.b may mean: those of the longest name in it."""
    title = title[:_LONGEST_NAME]
    ends = [len(title), *(cut.start() for cut in re.finditer(r"[\W_Δ]", title))]
    for end in sorted(filter(None, ends), reverse=True):
        if found := index.proteins.candidates(title[:end]):
            return index.proteins.ids[found].tolist()
    return []


def _aligned(index: LookupIndex, title: str, sequence: str) -> LookupQuery | None:
    if not (parents := index.model.cached(Parents).near(sequence, named_by(index, title))):
        return None
    asked = query_of_variant(index, title, parents)
    if index.model.contacts is not None:
        outcome = "Its chances are that protein's, less the share that is lost."
        if is_point(asked.changes):
            outcome = f"This answers for that protein. {POINT_MUTATION}"
    elif max((change.stop - change.start for change in asked.changes), default=0) <= _SLIGHT_CHANGE:
        outcome = "This answers for that protein."
    else:
        # The published methods cannot weigh a loss, but can predict from the domains that remain.
        return None
    return asked.noting(f"{title} differs from {asked.title} thus: {asked.change}. {outcome}")


def _scanned(index: LookupIndex, title: str, hits: list[Region], length: int) -> LookupQuery:
    names = index.domains
    regions, domains, absent = [], [], []
    for hit in hits:
        found = names.in_model(hit.domain) or names.in_model(hit.name)
        domains += found
        absent += [] if found else [hit.domain]
        own = [Region(names.ids[d], names.names[d] or hit.name, *hit[2:]) for d in found]
        regions += own or [hit]
    spans = [f"{hit.name} at {hit.start}–{hit.end}" for hit in hits]
    outcome = some_of(spans, 10) or "no domain, so nothing can be predicted for it"
    notes = [f"{title} is not in the model. Scanning it found {outcome}."]
    if absent:
        notes.append(names.absent(list(dict.fromkeys(absent))))
    return LookupQuery(index, title, "scan", bare(domains), -1, regions, length, notes)


def parse_sequence(text: str, title: str) -> tuple[str, str]:
    text = text.strip()
    if text.startswith(">"):
        heading, _, text = text[1:].partition("\n")
        title = unwrapped((heading.split() or [""])[0])
    if ">" in text:
        raise InputError("Give one sequence here. Several can be looked up from a FASTA file.")
    # Nothing after a stop is translated.
    sequence = _DECORATION.sub("", text.partition("*")[0])
    if wrong := re.search("[^A-Za-z]", sequence):
        raise InputError(f"The sequence holds {wrong[0]!r}, which is no amino acid.")
    if not sequence:
        raise InputError("The sequence is empty. A FASTA title needs a line of its own.")
    title = shortened(title) or shortened(sequence.upper(), 10)
    check_protein(title, sequence.upper())
    return title, sequence.upper()


def scan(sequence: str, profiles: "OptimizedProfileBlock") -> list[Region]:
    """The profile HMMs' hits over their gathering cut-offs, from the start to the end.

    Related families hit the same residues, and Pfam keeps the best of them. So a hit gives way if
    better ones took most of the residues that it matched; a domain nested in another's loop stays.
    """
    from pyhmmer.easel import TextSequence
    from pyhmmer.plan7 import Pipeline

    digital = TextSequence(name="query", sequence=sequence).digitize(profiles.alphabet)
    hits = Pipeline(profiles.alphabet, bit_cutoffs="gathering").scan_seq(digital, profiles)
    found = [domain for hit in hits.included for domain in hit.domains.included]
    regions, taken = [], set[int]()
    for domain in sorted(found, key=lambda domain: domain.pvalue):
        hit, alignment = domain.hit, domain.alignment
        # An alignment writes insertions in lower case.
        residues = enumerate(alignment.target_sequence.replace("-", ""), alignment.target_from)
        matched = {position for position, letter in residues if letter.isupper()}
        if 2 * len(matched & taken) <= len(matched):
            taken |= matched
            accession = as_accession(hit.accession or "") or hit.accession or hit.name
            regions.append(Region(accession, hit.name, alignment.target_from, alignment.target_to))
    return sorted(regions, key=lambda region: region.start)
