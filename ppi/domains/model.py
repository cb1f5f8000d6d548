"""A fitted model: named tables, and a method that predicts and explains from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.domains.annotation import Annotation
from ppi.domains.arrays import Floats, positions
from ppi.domains.domain_pairs import DomainPairs
from ppi.domains.methods.table import METHODS
from ppi.domains.network import Network, NetworkOptions
from ppi.domains.prediction import DomainPairSums, Predictor, Query


@dataclass(eq=False, repr=False)
class Model:
    """These four fields are all there is to store; the rest is derived from them on demand."""

    method: str
    options: dict[str, Any]
    summary: dict[str, Any]
    # Always domain_pairs, domains and interactions; proteins, sequences and domain_names where
    # they were given; and any of the method's own.
    tables: dict[str, pd.DataFrame]

    def __repr__(self) -> str:
        return f"<Model by {self.method}: {len(self.domain_pairs):,} domain pairs>"

    @property
    def domain_pairs(self) -> pd.DataFrame:
        """Every candidate, best `score` first."""
        return self.tables["domain_pairs"]

    @cached_property
    def network(self) -> Network:
        """The network that the model was fitted to."""
        return Network.from_tables(
            self.tables["interactions"],
            self.tables["domains"],
            NetworkOptions(**self.summary["network"]),
            self.tables.get("domain_names"),
        )

    @property
    def annotation(self) -> Annotation:
        return self.network.annotation

    @cached_property
    def domain_pair_ids(self) -> DomainPairs:
        """The rows of `domain_pairs`, by domain id."""
        domains, table = self.annotation.domains, self.domain_pairs
        first, second = positions(domains, table["domain_a"]), positions(domains, table["domain_b"])
        return DomainPairs(first, second, len(domains))

    def sums(self, values: Floats) -> DomainPairSums:
        """Sums over protein pairs of a value for each row of `domain_pairs`."""
        return DomainPairSums(self.annotation, self.domain_pair_ids, values)

    @cached_property
    def predictor(self) -> Predictor:
        build = METHODS[self.method].predictor
        if build is None:
            raise InputError(
                f"The method {self.method} only ranks domain pairs, so its models cannot predict "
                "interactions. Infer a model by another method."
            )
        return build(self)

    def query(self, protein: int) -> Query:
        return Query(self.annotation.domains_of(protein), protein)

    def predict(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """A row for each row of `protein_a` and `protein_b`, in order.

        Where the model cannot tell, `probability` is NaN and `reason` says why. A model with a
        threshold adds `above_threshold`. A numerical one repeats its prediction as `strength`,
        because that is what it is: a strength, given that the proteins interact.
        """
        predictor = self.predictor
        result = pairs[["protein_a", "protein_b"]].astype("str").reset_index(drop=True)
        first, second = (positions(self.annotation.proteins, result[end]) for end in result)
        # The last entry serves the id -1.
        obstacle = np.append(np.where(predictor.covers, 0, 1), 2)
        reason = obstacle[first] * len(_OBSTACLES) + obstacle[second]
        known = reason == 0
        probability = np.full(len(result), np.nan)
        probability[known] = predictor.pairs(first[known], second[known])
        result["probability"] = probability
        if METHODS[self.method].numerical:
            result["strength"] = probability
        if (threshold := self.summary["threshold"]) is not None:
            result["above_threshold"] = pd.arrays.BooleanArray(probability >= threshold, ~known)
        result["reason"] = _REASONS.take(reason)
        return result


_OBSTACLES = ("", "{} has no domains", "{} is not in the model")
_REASONS = pd.array(
    [
        "; ".join(filter(None, [first.format("protein_a"), second.format("protein_b")]))
        for first in _OBSTACLES
        for second in _OBSTACLES
    ],
    dtype="str",
)
