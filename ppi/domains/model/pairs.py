"""Predictions for protein pairs as they were typed, with a reason wherever there can be none."""

from enum import IntEnum

import numpy as np
import pandas as pd

from ppi.core.ids import parent_of, unwrapped
from ppi.domains.arrays import Floats, Ints, Mask, positions
from ppi.domains.model.names import ProteinMatcher
from ppi.domains.model.prediction import Predictor
from ppi.domains.network.network import Network


class _Remark(IntEnum):
    NONE = 0
    NO_DOMAINS = 1
    UNKNOWN = 2
    AMBIGUOUS = 3
    UNSEEN_DOMAIN = 4
    # From here on, another protein's answer is given.
    PARENT = 5
    MAIN_ENTRY = 6


_WORDINGS = (
    "",
    "{} has no domains",
    "{} is not in the model",
    "{} is a name of several proteins",
    "{} has a domain that no protein of the network has",
    "{} was answered for by its parent",
    "{} was answered for by its gene's entry with the most partners",
)
# For each remark on the first protein with each on the second, and last one on the two together.
REASONS = [
    "; ".join(filter(None, [first.format("protein_a"), second.format("protein_b")]))
    for first in _WORDINGS
    for second in _WORDINGS
] + ["the two proteins share no screen"]


def predict_pairs(
    matcher: ProteinMatcher, predictor: Predictor, pairs: pd.DataFrame
) -> pd.DataFrame:
    """protein_a, protein_b, probability, reason, name_a and name_b."""
    result = pairs[["protein_a", "protein_b"]].astype("str").reset_index(drop=True)
    ids, answered, reasons = identify_pairs(matcher, predictor.covers, result)
    probability = np.full(len(result), np.nan)
    probability[answered] = predictor.pairs(*ids[:, answered])
    unseen = has_unseen_domain(matcher.network)[ids] & (probability == 0)
    untold = unseen.any(axis=0)
    names = pd.array([*matcher.network.protein_names, ""], dtype="str")
    reasons = np.where(untold, _joined(unseen * _Remark.UNSEEN_DOMAIN), reasons)
    return result.assign(
        probability=np.where(untold, np.nan, probability),
        reason=pd.array(REASONS, dtype="str").take(reasons),
        name_a=names.take(ids[0]),
        name_b=names.take(ids[1]),
    )


def has_unseen_domain(network: Network) -> Mask:
    """For each protein. A prediction of 0 for such a protein says only that nothing is known."""
    incidence = network.annotation.incidence
    seen: Floats = network.universe @ incidence
    return incidence @ (seen == 0) > 0


def identify_proteins(matcher: ProteinMatcher, covers: Mask, typed: pd.Series) -> tuple[Ints, Mask]:
    """Each protein's id, or -1 where there is no answer, and whether another stands in for it."""
    ids, remarks = _identify(matcher, covers, typed)
    return np.where(_is_answered(remarks), ids, -1), remarks >= _Remark.PARENT


def _identify(matcher: ProteinMatcher, covers: Mask, typed: pd.Series) -> tuple[Ints, Ints]:
    """Each protein's id or -1, and what there is to remark on it."""
    proteins = matcher.network.annotation.proteins
    ids = positions(proteins, typed)
    remarks = np.full(len(ids), _Remark.NONE)
    if (missed := ids < 0).any():
        spelling_of, spellings = pd.factorize(typed[missed].fillna(""))
        meanings, remarked = zip(*(_meaning(matcher, text) for text in spellings), strict=True)
        ids[missed] = positions(proteins, list(meanings))[spelling_of]
        remarks[missed] = np.array(remarked)[spelling_of]
    remarks[_is_answered(remarks) & ~((ids >= 0) & covers[ids])] = _Remark.NO_DOMAINS
    return ids, remarks


def identify_pairs(
    matcher: ProteinMatcher, covers: Mask, pairs: pd.DataFrame
) -> tuple[Ints, Mask, Ints]:
    """2 × pairs of ids, whether each pair has an answer, and its place in `REASONS`.

    A pair with an answer has a reason only if a parent stands in for an isoform or a chain, or a
    main entry for a gene.
    """
    ends = (pairs[end].astype("str") for end in ("protein_a", "protein_b"))
    ids, remarks = np.stack([_identify(matcher, covers, typed) for typed in ends], axis=1)
    answered = _is_answered(remarks).all(axis=0)
    remarks[_is_answered(remarks) & ~answered] = _Remark.NONE
    apart = answered & ~matcher.network.share_a_screen(*ids)
    return ids, answered & ~apart, np.where(apart, len(REASONS) - 1, _joined(remarks))


def _is_answered(remarks: Ints) -> Mask:
    return (remarks == _Remark.NONE) | (remarks >= _Remark.PARENT)


def _joined(remarks: Ints) -> Ints:
    return remarks[0] * len(_Remark) + remarks[1]


def _meaning(matcher: ProteinMatcher, typed: str) -> tuple[str | None, _Remark]:
    found = matcher.candidates(typed)
    remark = _Remark.MAIN_ENTRY if len(matcher.entries(typed)) > 1 else _Remark.NONE
    if not found and (parent := parent_of(unwrapped(typed.strip()))):
        found, remark = matcher.candidates(parent), _Remark.PARENT
    if len(found) == 1:
        return found[0], remark
    return None, _Remark.AMBIGUOUS if found else _Remark.UNKNOWN
