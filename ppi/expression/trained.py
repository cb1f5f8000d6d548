"""A trained classifier: applying it to new samples, and its stored form as tables and JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from scipy.special import softmax

from ppi.core.errors import InputError
from ppi.expression.arrays import ratio, sample_rows, spaced
from ppi.expression.levels import Reference
from ppi.expression.scale import scale_by_size
from ppi.expression.study import NamedStudy, Study, sample_hashes, some
from ppi.expression.training import Fit, Pipeline
from ppi.expression.transforms import ArrayTransform, ValueTransform

_TIMES_TYPICAL = 2.0
_TIMES_FURTHEST = 1.5
# A sample may overshoot its class by about this share of the way from the others.
_OVERSHOOT = 0.5
_FEWEST_STEADY = 0.5
_FINGERPRINT_GENES = 200
_UNTRUSTED = "Their calls are not to be trusted."
_UNCALLED = "They were not called; `call_unlike=True` calls them all the same."
_GENE_TABLES = ("genes", "steady_genes", "fingerprint_genes")


@dataclass(frozen=True)
class Neighbourhood:
    """Where training samples lie: within `radius` of a class's centre, or of a blend of `centres`.

    A distance is the mean absolute difference over the genes.
    """

    centres: np.ndarray
    radius: float

    @classmethod
    def around(cls, study: Study) -> "Neighbourhood":
        counts, means = study.class_means()
        centres = np.where(counts > 0, means, np.average(means, axis=0, weights=counts))
        # Each training sample is measured from the mean of the others, as a new one will be.
        sizes = study.class_sizes[study.classes]
        distances = _mean_absolute(study.values - centres[study.classes]) * sizes / (sizes - 1)
        radius = max(_TIMES_TYPICAL * np.median(distances), _TIMES_FURTHEST * distances.max())
        # Few samples show little of a class's variety, and few genes give an unsteady distance.
        samples, genes = study.values.shape
        return cls(centres, float(radius * (1 + 2 / samples) * (1 + 2 / genes)))

    def excludes(self, values: np.ndarray) -> np.ndarray:
        middle = self.centres.mean(axis=0)
        weights = np.nan_to_num(values - middle) @ np.linalg.pinv(self.centres - middle, 1e-9)
        weights = np.maximum(weights + 1 / len(self.centres), -_OVERSHOOT)
        blends = weights / weights.sum(axis=1, keepdims=True) @ self.centres
        distances = [_mean_absolute(values - place) for place in (blends, *self.centres)]
        return np.min(distances, axis=0) > self.radius


def _mean_absolute(differences: np.ndarray) -> np.ndarray:
    return ratio(np.nansum(np.abs(differences), axis=1), np.isfinite(differences).sum(axis=1))


@dataclass(frozen=True)
class Model:
    """From the raw values of the genes that it needs to a class. `chosen` indexes those genes."""

    value_transform: ValueTransform
    array_transform: ArrayTransform
    chosen: np.ndarray
    caller: Pipeline


@dataclass(frozen=True)
class Safeguards:
    """What a classifier knows of its training samples, beside its rule.

    `sharpness` is the inverse temperature of its probabilities. `chosen` is where training samples
    lie in the chosen genes, and `steady` where they lie in those of `reference`.
    """

    sharpness: float
    chosen: Neighbourhood
    reference: Reference | None = None
    steady: Neighbourhood | None = None


@dataclass(frozen=True)
class TrainedClassifier:
    """`genes` are those that the model reads, and `summary` says how it was made and how it did.

    `fingerprints` are hashes of the training samples' values in `fingerprint_genes`. A classifier
    that was saved without `safeguards` calls every sample as it comes, with no probabilities.
    """

    genes: pd.Index
    steady_genes: pd.Index
    fingerprint_genes: pd.Index
    fingerprints: np.ndarray
    model: Model
    safeguards: Safeguards | None
    summary: Mapping[str, Any]

    @classmethod
    def of(
        cls, fit: Fit, named: NamedStudy, sharpness: float, summary: Mapping[str, Any]
    ) -> "TrainedClassifier":
        study, genes, prepared, chosen = named.study, named.genes, fit.prepared, fit.chosen
        transform, by_array = prepared.value_transform, prepared.array_transform
        near = Neighbourhood.around(replace(study, values=prepared.values[:, chosen]))
        guards, steady_genes = Safeguards(sharpness, near), genes[:0]
        if (reference := prepared.reference) is not None:
            steady_genes = genes[reference.genes]
            levelled = transform.apply(study.values[:, reference.genes], prepared.levels)
            reference = replace(reference, genes=np.arange(len(steady_genes)))
            steady = Neighbourhood.around(replace(study, values=levelled))
            guards = Safeguards(sharpness, near, reference, steady)
        needed = genes[prepared.kept]
        if by_array.quantiles is None and not by_array.standardize:
            needed, chosen = needed[chosen], np.arange(len(chosen))
        model = Model(transform, by_array, chosen, fit.pipelines[0])
        few = spaced(len(genes), _FINGERPRINT_GENES)
        hashes = sample_hashes(pd.DataFrame(study.values[:, few].T))
        return cls(needed, steady_genes, genes[few], hashes, model, guards, summary)

    def was_trained_on(self, matrix: pd.DataFrame) -> np.ndarray:
        """Which samples have the values of a training sample, whatever their names."""
        return np.isin(sample_hashes(matrix.reindex(self.fingerprint_genes)), self.fingerprints)

    def predict(
        self, matrix: pd.DataFrame, max_absent: float = 0, call_unlike: bool = False
    ) -> tuple[pd.DataFrame, dict[str, Any]]:
        """The table of sample, predicted and probabilities, and a summary. Genes are matched by id.

        Up to a share `max_absent` of the chosen genes may be absent, and count as missing values.
        A sample that is unlike the training samples gets no call, unless `call_unlike`.
        """
        scale = scale_by_size(sample_rows(matrix))
        absent = self.genes[~self.genes.isin(matrix.index)]
        if len(absent) > max_absent * len(self.genes):
            advice = (
                f"Its own ids ({some(matrix.index)}) must be of the same kind."
                if len(absent) == len(self.genes)
                else "Raise `max_absent` to treat them as missing values."
            )
            raise InputError(
                f"The matrix lacks {len(absent)} of the classifier's {len(self.genes)} genes "
                f"({some(absent)}). {advice}"
            )
        transform, pipeline, guards = self.model.value_transform, self.model.caller, self.safeguards
        if {transform.scale, scale} == {"intensities", "logarithms"} and not transform.small:
            raise InputError(
                f"The classifier was trained on {transform.scale}, but these values look like "
                f"{scale}. Give them on the scale of the training matrix."
            )
        values, unlike, notes = self._chosen_values(matrix)
        missing = np.isnan(values)
        if (empty := missing.all(axis=1)).any():
            raise InputError(f"No chosen gene has a value in {some(matrix.columns[empty])}.")
        if missing.any():
            notes.append(f"{missing.sum():,} missing values were imputed as in training.")
        table = pd.DataFrame({"sample": matrix.columns, "predicted": pipeline.predict(values)})
        if guards is not None:
            scores = guards.sharpness * pipeline.scores(values)
            table = table.join(probability_columns(scores, pipeline.class_names))
        if (outliers := matrix.columns[unlike]).size:
            notes.append(
                f"{len(outliers):,} samples ({some(outliers)}) are far from every training sample, "
                "as those of another tissue, platform or normalisation would be. "
                + (_UNTRUSTED if call_unlike else _UNCALLED)
            )
            if unlike.all() and not call_unlike:
                raise InputError(notes[-1])
            table.loc[unlike & (not call_unlike), table.columns[1:]] = np.nan
        facts = {"absent_genes": absent.tolist(), "imputed": int(missing.sum())}
        return table, facts | {"unlike": outliers.tolist(), "notes": notes}

    def _chosen_values(self, matrix: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, list[str]]:
        """The chosen genes' prepared values, a mask of the outlying samples, and notes."""
        model, guards, levels, notes = self.model, self.safeguards, None, []
        unlike = np.zeros(matrix.shape[1], dtype=bool)
        if guards is not None and guards.reference is not None and guards.steady is not None:
            steady = model.value_transform.measured(sample_rows(matrix.reindex(self.steady_genes)))
            # The chosen genes may be among the steady ones, but cannot give a level by themselves.
            measured = np.isfinite(steady).mean(axis=1) >= _FEWEST_STEADY
            levels = guards.reference.levels(steady) * measured
            unlike = measured & guards.steady.excludes(model.value_transform.apply(steady, levels))
            if not measured.all():
                notes.append(
                    f"{np.sum(~measured):,} samples have too few other genes to measure their "
                    "level by, so they were taken as they are. Whole arrays give safer calls."
                )
        values = model.value_transform.apply(sample_rows(matrix.reindex(self.genes)), levels)
        values = model.array_transform.apply_in_place(values)[:, model.chosen]
        return values, unlike if guards is None else unlike | guards.chosen.excludes(values), notes

    def to_parts(self) -> tuple[dict[str, Any], dict[str, pd.DataFrame]]:
        """Each array becomes a table of one column; the JSON holds its name and shape."""
        tables = {name: pd.DataFrame({"gene": getattr(self, name)}) for name in _GENE_TABLES}
        tables["fingerprints"] = pd.DataFrame({"hash": self.fingerprints})

        def set_aside(array: np.ndarray) -> dict[str, Any]:
            name = f"array{len(tables)}"
            tables[name] = pd.DataFrame({"value": array.ravel()})
            return {"table": name, "shape": list(array.shape)}

        parts = {"model": self.model, "safeguards": self.safeguards}
        stored = msgspec.to_builtins(parts, enc_hook=set_aside)
        return stored | {"summary": dict(self.summary)}, tables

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
            guards = msgspec.convert(metadata.get("safeguards"), Safeguards | None, dec_hook=fetch)
            named = {"steady_genes": tables["genes"][:0], **tables}  # The first format had none.
            genes, steady, few = (
                pd.Index(named[n]["gene"].astype(str).unique()) for n in _GENE_TABLES
            )
            hashes = tables["fingerprints"]["hash"].to_numpy(str)
            classifier = cls(genes, steady, few, hashes, model, guards, dict(metadata["summary"]))
            with np.errstate(all="ignore"):
                values, *_ = classifier._chosen_values(pd.DataFrame(1.0, genes.union(steady), [0]))
                if model.caller.scores(values).shape != (1, len(model.caller.class_names)):
                    raise ValueError("its rule and its class names disagree")
            return classifier
        except (LookupError, TypeError, ValueError, OverflowError, msgspec.MsgspecError) as error:
            raise InputError(f"This is not a whole classifier: {error}.") from error


def probability_columns(scores: np.ndarray, class_names: Any) -> pd.DataFrame:
    return pd.DataFrame(softmax(scores, axis=1), columns=class_names).add_prefix("probability_")
