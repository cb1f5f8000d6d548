"""The error for an input of which no row can be used, with the column that would match."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

import pandas as pd

from ppi.core.account import EXAMPLES_KEPT
from ppi.core.errors import InputError
from ppi.formats.result import ENDS, Read

_MOST_IDS_TRIED = 300


def nothing_matches(
    read: Read, keys: Sequence[str], is_known: Callable[[str], object], finding: str
) -> InputError:
    """`keys` are the id columns of `read.table`, and `finding` is the message's first sentence."""

    def share(cells: Iterable[str]) -> float:
        ids = list(dict.fromkeys(filter(None, cells)))[:_MOST_IDS_TRIED]
        return sum(bool(is_known(id)) for id in ids) / max(len(ids), 1)

    shares = {key: share(read.table[key].unique()) for key in keys}
    worst, sentences = min(shares.values()), [finding]
    failed = [key for key in keys if shares[key] == worst < 1]
    for key in failed:
        unknown = examples(id for id in read.table[key].unique() if not is_known(id))
        taken = f"Of {read.columns[key][0]}, taken for {key}," if key in read.columns else "Of them"
        sentences.append(f"{taken} {worst:.0%} of the ids are known (not {unknown}).")
    others = {name: share(cells) for name, cells in read.other_cells.items()}
    best = sorted(others, key=lambda name: -others[name])[: len(failed)]
    # In the file's order, which is that of the two ends of a pair.
    if better := [name for name in others if name in best and others[name] > worst]:
        rates = " and ".join(f"{others[name]:.0%} of {name}" for name in better)
        entries = map("{}={}".format, failed, (name.removeprefix("column ") for name in better))
        sentences.append(f"{rates} would match: give `columns='{','.join(entries)}'`.")
    return InputError(" ".join(sentences), read.name)


def require_an_answer(
    pairs: Read, answers: pd.DataFrame, column: str, is_known: Callable[[str], object]
) -> None:
    if answers[column].isna().all():
        count, first = len(answers), answers["reason"].iloc[0]
        finding = f"The model can answer for none of its {count:,} pairs (the first: {first})."
        raise nothing_matches(pairs, ENDS, is_known, finding)


def examples(ids: Iterable[str]) -> str:
    return ", ".join(id[:60] for id in islice(ids, EXAMPLES_KEPT))
