"""A trained classifier: applying it to new samples, and its form as tables and JSON."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.expression.arrays import sample_rows
from ppi.expression.copies import Fingerprints
from ppi.expression.preparation import apparent_scale
from ppi.expression.study import some
from ppi.expression.training import Model


@dataclass(frozen=True)
class TrainedClassifier:
    """`genes` are those that the model reads, and `summary` says how it was made and how it did."""

    model: Model
    genes: pd.Index
    fingerprints: Fingerprints
    summary: Mapping[str, Any]

    def predict(
        self, matrix: pd.DataFrame, max_absent: float = 0
    ) -> tuple[pd.DataFrame, dict[str, Any]]:
        """The table of sample and predicted, and a summary. Genes are matched by id.

        Up to a share `max_absent` of the chosen genes may be absent, and count as missing values.
        """
        given = sample_rows(matrix)
        rows = matrix.index.get_indexer(self.genes)
        absent = self.genes[rows < 0]
        if len(absent) > max_absent * len(self.genes):
            advice = (
                f"Its own ids ({some(matrix.index)}) must be of the same kind."
                if len(absent) == len(self.genes)
                else "Raise max_absent to treat them as missing values."
            )
            raise InputError(
                f"The matrix lacks {len(absent)} of the classifier's {len(self.genes)} genes "
                f"({some(absent)}). {advice}"
            )
        self._check_scale(given)
        values = self.model.chosen_values(np.where(rows < 0, np.nan, given[:, rows]))
        missing = np.isnan(values)
        if (empty := missing.all(axis=1)).any():
            raise InputError(f"No chosen gene has a value in {some(matrix.columns[empty])}.")
        called = self.model.caller.predict(values)
        table = pd.DataFrame({"sample": matrix.columns, "predicted": called})
        return table, {"absent_genes": absent.tolist(), "imputed": int(missing.sum())}

    def _check_scale(self, values: np.ndarray) -> None:
        trained, given = self.model.value_transform.scale, apparent_scale(values)
        if {trained, given} == {"intensities", "logarithms"}:
            raise InputError(
                f"The classifier was trained on {trained}, but these values look like {given}. "
                "Give them on the scale of the training matrix."
            )

    def to_parts(self) -> tuple[dict[str, Any], dict[str, pd.DataFrame]]:
        """Each array becomes a table of one column; the JSON holds its name and shape."""
        tables = {
            "genes": pd.DataFrame({"gene": self.genes}),
            "fingerprint_genes": pd.DataFrame({"gene": self.fingerprints.genes}),
            "fingerprints": pd.DataFrame({"hash": self.fingerprints.hashes}),
        }

        def set_aside(array: np.ndarray) -> dict[str, Any]:
            name = f"array{len(tables)}"
            tables[name] = pd.DataFrame({"value": array.ravel()})
            return {"table": name, "shape": list(array.shape)}

        model = msgspec.to_builtins(self.model, enc_hook=set_aside)
        return {"model": model, "summary": dict(self.summary)}, tables

    @classmethod
    def from_parts(
        cls, metadata: Mapping[str, Any], tables: Mapping[str, pd.DataFrame]
    ) -> "TrainedClassifier":
        """The parts are not trusted: they only fill the fields of `Model`, which is then tried."""

        def fetch(kind: type, place: Mapping[str, Any]) -> np.ndarray:
            array = tables[place["table"]]["value"].to_numpy().reshape(place["shape"])
            if array.dtype.kind not in "if" or not array.size or not np.isfinite(array).all():
                raise ValueError("an array is empty, or holds more than finite numbers")
            return array

        try:
            model = msgspec.convert(metadata["model"], Model, dec_hook=fetch)
            genes = pd.Index(tables["genes"]["gene"].astype(str))
            with np.errstate(all="ignore"):
                called = model.predict(np.ones((2, len(genes))))
            if called.shape != (2,) or model.chosen.ndim != 1:
                raise ValueError("its arrays do not fit together")
            if model.caller.rule.class_count != len(model.caller.class_names):
                raise ValueError("its rule and its class names disagree")
            fingerprints = Fingerprints(
                pd.Index(tables["fingerprint_genes"]["gene"].astype(str)).unique(),
                tables["fingerprints"]["hash"].to_numpy(str),
            )
            return cls(model, genes, fingerprints, dict(metadata["summary"]))
        except (LookupError, TypeError, ValueError, OverflowError, msgspec.MsgspecError) as error:
            raise InputError(f"This is not a whole classifier: {error}.") from error
