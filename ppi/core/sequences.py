"""The check that a sequence is a protein's."""

from ppi.core.errors import InputError

# A shorter peptide may well have only the letters of nucleotides.
_SHORTEST_DNA = 25
# The rest may be ambiguity codes, such as R and Y.
_NUCLEOTIDE_SHARE = 0.95


def check_protein(
    title: str, sequence: str, file: str | None = None, line: int | None = None
) -> None:
    """Refuses a sequence in capitals whose start is nearly all A, C, G, T, U and N."""
    start = sequence[:300].replace("U", "T")
    counts = [start.count(base) for base in "ACGT"]
    share = (sum(counts) + start.count("N")) / max(len(start), 1)
    # Proteins of low complexity, such as runs of glycine and alanine, lack one of the four.
    if len(start) >= _SHORTEST_DNA and all(counts) and share >= _NUCLEOTIDE_SHARE:
        cause = f"{title[:60]!r} looks like DNA or RNA. Give the protein's sequence."
        raise InputError(cause, file, line)
