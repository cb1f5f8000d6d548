"""What typed text stands for: a protein, a list of domains, or a sequence."""

import re

from ppi.domains.queries.lookup.domain_names import as_accession
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.query import LookupQuery, query_of_domains, query_of_protein
from ppi.domains.queries.lookup.sequences import Scanner, query_of_sequence
from ppi.domains.queries.lookup.wording import some_of

# No gene's name is as long.
_SHORTEST_SEQUENCE = 25
# A sequence comes whole, in tens, or in lines, which are longer than any word.
_BLOCK, _SHORTEST_LINE = 10, 30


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
    residues = re.sub(r"[\s\d*.-]+", "", text)
    # O is pyrrolysine, which no protein has twice and long words do.
    if len(residues) < _SHORTEST_SEQUENCE or not residues.isalpha() or text.lower().count("o") > 1:
        return False
    lengths = [len(block) for block in re.findall(r"[^\s\d]+", text)]
    return set(lengths[:-1]) <= {_BLOCK} or min(lengths[:-1]) >= _SHORTEST_LINE or "\n" in text
