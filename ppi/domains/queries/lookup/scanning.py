"""Finding the domains of a new sequence with profile HMMs, as Pfam does."""

from typing import TYPE_CHECKING

from ppi.domains.queries.lookup.domain_names import as_accession
from ppi.domains.queries.lookup.index import Region

if TYPE_CHECKING:
    from pyhmmer.plan7 import OptimizedProfileBlock


def scan(sequence: str, profiles: "OptimizedProfileBlock") -> list[Region]:
    """The hits over each family's gathering cut-offs, from the sequence's start to its end.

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
