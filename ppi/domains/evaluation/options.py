"""How an evaluation holds data out and what it reports."""

from typing import Literal

from ppi.core.errors import InputError
from ppi.core.options import Options, option


class EvaluationOptions(Options):
    hold_out: Literal["pairs", "proteins", "none"] = option(
        "pairs", "What training does not see. none: judge against the reference alone."
    )
    folds: int | None = option(
        None, "Hold out each of this many parts in turn. Default: 5.", at_least=2, at_most=100
    )
    test_share: float | None = option(
        None, "Hold out this share once, in place of folds.", above=0, below=1
    )
    negatives_per_positive: float = option(
        10.0,
        "Unlisted pairs are weighted to this many for each held-out interaction.",
        at_least=0.01,
        at_most=1e9,
    )
    without_domains: bool = option(
        False,
        "Test the pairs of proteins without domains too. A method that cannot tell gives them 0.",
    )
    screen_at: tuple[int, ...] = option(
        (500, 5000),
        "Ranks at which to report the precision of a whole screen. 0 alone: run no screen.",
        at_least=0,
        at_most=1_000_000,
    )
    precision_at: tuple[int, ...] = option(
        (10, 100, 1000), "Ranks at which to report precision against the reference.", at_least=1
    )
    seed: int = option(0, "The seed of the split.", at_least=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.folds and self.test_share:
            raise InputError("Give `folds` or `test_share`, not both: a share is held out once.")

    @property
    def turns(self) -> int:
        return 1 if self.test_share else self.folds or 5

    @property
    def share(self) -> float:
        """How much each turn holds out."""
        return self.test_share or 1 / self.turns
