"""The default method's peak memory on dense and odd networks, as whole processes.

Usage: python -m benchmarks.memory [clique] [giant] [large]
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import PPI, Row, chosen_parts, print_table, time_process

# A description, the interactions as 2 × pairs of proteins, and 2 × rows of protein and domain.
Case = tuple[str, np.ndarray, np.ndarray]


def draw(count: int, shape: int | tuple[int, int], skew: float = 0.0) -> np.ndarray:
    """Of `count` things, the k-th in proportion to 1 / k ** skew."""
    weights = np.arange(1, count + 1) ** -float(skew)
    return np.random.default_rng(count).choice(count, shape, p=weights / weights.sum())


def domains(proteins: int, families: int, skew: float = 0.0) -> np.ndarray:
    """One to three for each protein."""
    owners = np.arange(proteins).repeat(1 + draw(3, proteins))
    return np.array([owners, draw(families, len(owners), skew)])


def clique(size: int = 2000) -> Iterator[Case]:
    """A clique of 2,000 proteins"""
    pairs = np.array(np.triu_indices(size, 1))
    yield "50 families", pairs, domains(size, 50)
    yield "1,000 families", pairs, domains(size, size // 2)
    yield "20,000 families", pairs, domains(size, 10 * size)


def giant(size: int = 2000, own: int = 5000) -> Iterator[Case]:
    """One protein with 5,000 domains among 2,000"""
    pairs, its = draw(size, (2, 5 * size)), [np.zeros(own, dtype=int), np.arange(own)]
    few, many = (np.hstack([domains(size, count), its]) for count in (size // 4, own))
    spokes = np.array([np.zeros(size - 1, dtype=int), np.arange(1, size)])
    yield "10 partners, 500 other families", pairs, few
    yield "10 partners, 5,000 other families", pairs, many
    yield "binds all, 500 other families", np.hstack([pairs, spokes]), few
    yield "binds 500, 5,000 other families", np.hstack([pairs, spokes[:, : size // 4]]), many


def large(size: int = 60_000, interactions: int = 2_000_000) -> Iterator[Case]:
    """60,000 proteins with 2 million interactions"""
    even, hubs = (draw(size, (2, interactions), skew) for skew in (0, 0.6))
    yield "even degrees, 500 families", even, domains(size, size // 120)
    yield "hubs, 8,000 families of uneven size", hubs, domains(size, size * 2 // 15, skew=0.8)
    yield "even degrees, 20,000 families", even, domains(size, size // 3)


def tables(pairs: np.ndarray, owned: np.ndarray) -> tuple[pd.DataFrame, pd.DataFrame]:
    def named(prefix: str, numbers: np.ndarray) -> pd.Series:
        return prefix + pd.Series(numbers + 100_000).astype("str").str[1:]

    interactions = pd.DataFrame(
        {"protein_a": named("P", pairs[0]), "protein_b": named("P", pairs[1])}
    )
    held = pd.DataFrame({"protein": named("P", owned[0]), "domain": named("PF", owned[1])})
    return interactions, held.drop_duplicates()


def measure(cases: Iterator[Case], folder: Path) -> Iterator[Row]:
    files = [folder / "interactions.tsv", folder / "domains.tsv"]
    commands = {
        "infer": ["infer", *files, "--save", "model"],
        "lookup": ["lookup", "model", "P00000"],
        "interfaces": ["interfaces", "model"],
    }
    for title, *arrays in cases:
        for table, file in zip(tables(*arrays), files, strict=True):
            table.to_csv(file, sep="\t", index=False)
        row: Row = {"Network": title}
        for name, words in commands.items():
            out = ["--out", folder / "out.tsv", "--overwrite"]
            timing = time_process(["env", f"PPI_HOME={folder}", PPI, *words, *out])
            row[name] = f"{timing.seconds:.1f} s, {timing.peak_megabytes:,.0f} MB"
        yield row


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in chosen_parts({"clique": clique, "giant": giant, "large": large}).values():
            print_table(part.__doc__, measure(part(), Path(scratch)))
