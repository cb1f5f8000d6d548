"""What a user can choose about an enrichment analysis."""

from dataclasses import replace
from typing import Literal, Self

from ppi.core.errors import InputError
from ppi.core.multiple_testing import Correction
from ppi.core.options import Options, option

TestName = Literal["enrichment", "depletion", "two-sided", "z", "gsea", "camera"]
RANKING_TESTS = ("z", "gsea")
SCORE_TESTS = (*RANKING_TESTS, "camera")

# The mean of under 10 scores is too far from normal. GSEA's limits are its authors'.
_SMALLEST_SET = {"z": 10, "camera": 10, "gsea": 15}
_LARGEST_SET = 500


class EnrichmentOptions(Options):
    test: TestName | None = option(
        None,
        "Fisher's exact test of a list, for more overlap than chance, less, or either; z or gsea "
        "for a ranking; camera for a matrix. By default enrichment, or camera from a matrix.",
    )
    correction: Correction = option("bh", "The correction for multiple testing that gives q.")
    min_size: int | None = option(
        None,
        "Test only sets with this many genes in the universe; 1, 10 for z and camera, 15 for gsea.",
        at_least=1,
    )
    max_size: int | None = option(
        None,
        "Test only sets with at most this many genes in the universe; 500 for an ontology, gsea "
        "and partners.",
        at_least=1,
    )
    namespaces: tuple[str, ...] = option(
        (), "Test only terms of these GO namespaces, such as BP or biological_process."
    )
    annotated_only: bool = option(False, "Leave genes that are in no set out of the universe.")
    max_q: float = option(1.0, "List only sets with a q value up to this.", above=0, at_most=1)
    top: int | None = option(None, "List at most this many sets for each list.", at_least=1)
    fold_redundant: bool | None = option(
        None, "Fold each set whose genes better sets account for. By default, in an ontology."
    )
    fold_similarity: float = option(
        0.5,
        "The share of a set's genes that better sets must hold for it to fold.",
        above=0,
        at_most=1,
    )
    confidence: float = option(
        0.95,
        "Level of the odds ratio's interval in a two-sided test.",
        at_least=0.5,
        at_most=0.9999,
    )
    correlation: float | None = option(
        None,
        "For camera and z, the correlation between the genes of a set. By default camera measures "
        "each set's own, and z tells it from how far the typical set strays.",
        at_least=0,
        at_most=1,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.largest_set is not None and self.largest_set < self.smallest_set:
            raise InputError(
                f"`max_size` is {self.largest_set}, below `min_size`, {self.smallest_set}."
            )

    @property
    def smallest_set(self) -> int:
        return self.min_size or _SMALLEST_SET.get(self.test or "enrichment", 1)

    @property
    def largest_set(self) -> int | None:
        return self.max_size or (_LARGEST_SET if self.test == "gsea" else None)

    def settled(self, from_matrix: bool, nested: bool, stratified: bool) -> Self:
        """With the defaults that depend on the inputs.

        An ontology's terms are nested, so that most of them repeat one another. Terms such as
        "membrane" hold a share of any list, and of any protein's partners, and say little of it.
        """
        bounded = (nested or stratified) and self.smallest_set <= _LARGEST_SET
        return replace(
            self,
            test="camera" if from_matrix else self.test or "enrichment",
            max_size=self.max_size or (_LARGEST_SET if bounded else None),
            fold_redundant=nested if self.fold_redundant is None else self.fold_redundant,
        )


class GeneTableOptions(Options):
    """For genes that come with statistics: a table of results, or a ranking."""

    gene_q: float = option(
        0.05,
        "Of a table of results, list the genes with an adjusted p up to this.",
        above=0,
        at_most=1,
    )
    directions: Literal["apart", "together"] = option(
        "apart", "Whether a table's genes that went up and down are two lists or one."
    )
    permutations: int = option(
        1000,
        "For gsea, the random sets of each size. Smaller p values are extrapolated from them.",
        at_least=100,
        at_most=1_000_000,
    )
    seed: int = option(0, "Seed of gsea's random sets.", at_least=0)
