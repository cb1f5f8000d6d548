"""What a user can choose about an enrichment analysis."""

from dataclasses import dataclass
from typing import Literal

from ppi.core.errors import InputError
from ppi.core.multiple_testing import Correction
from ppi.core.options import Options, option

# The mean of fewer scores than this is too far from normal for a z test.
_FEWEST_SCORES = 10


@dataclass(frozen=True)
class EnrichmentOptions(Options):
    test: Literal["enrichment", "depletion", "two-sided", "z"] = option(
        "enrichment",
        "Fisher's exact test, for more overlap than chance, less, or either; or a z test of each "
        "set's mean score.",
    )
    correction: Correction = option("bh", "The correction for multiple testing that gives q.")
    min_size: int | None = option(
        None,
        f"Test only sets with this many genes in the universe; 1, or {_FEWEST_SCORES} for z.",
        at_least=1,
    )
    max_size: int | None = option(
        None, "Test only sets with at most this many genes in the universe.", at_least=1
    )
    namespaces: tuple[str, ...] = option(
        (), "Test only terms of these GO namespaces, such as BP or biological_process."
    )
    annotated_only: bool = option(False, "Leave genes that are in no set out of the universe.")
    max_q: float = option(1.0, "List only sets with a q value up to this.", above=0, at_most=1)
    top: int | None = option(None, "List at most this many sets for each list.", at_least=1)
    fold_redundant: bool = option(
        False, "Fold each term into a better one of its namespace that holds much the same genes."
    )
    fold_similarity: float = option(
        0.5, "Jaccard index of the query's genes from which terms fold.", above=0, at_most=1
    )
    confidence: float = option(
        0.95,
        "Level of the odds ratio's interval in a two-sided test.",
        at_least=0.5,
        at_most=0.9999,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_size is not None and self.max_size < self.smallest_set:
            raise InputError(f"max_size is {self.max_size}, below min_size, {self.smallest_set}.")

    @property
    def smallest_set(self) -> int:
        return self.min_size or (_FEWEST_SCORES if self.test == "z" else 1)
