"""The error for an input of which no row can be used, with the column that would match."""

import re
from collections.abc import Callable, Iterable, Sequence

from ppi.core.account import EXAMPLES_KEPT
from ppi.core.errors import InputError
from ppi.formats.result import Read

_MOST_IDS_TRIED = 300


def nothing_matches(
    read: Read, keys: Sequence[str], is_known: Callable[[str], object], finding: str
) -> InputError:
    """`keys` are the id columns of `read.table`, and `finding` is the message's first sentence."""
    sentences = [finding]
    ids = {key: _first_distinct(read.table[key]) for key in keys}
    shares = {key: _known_share(ids[key], is_known) for key in keys}
    worst = min(shares.values())
    failed = [key for key in keys if shares[key] == worst]
    for key in failed:
        taken = f" were taken from {read.columns[key][0]}, and" if key in read.columns else ""
        unknown = ", ".join([id for id in ids[key] if not is_known(id)][:EXAMPLES_KEPT])
        examples = f" (unknown: {unknown[:120]})" if unknown else ""
        sentences.append(f"The ids for {key}{taken} match by {worst:.0%}{examples}.")
    others = {
        name: _known_share(_first_distinct(cells), is_known)
        for name, cells in read.other_cells.items()
    }
    best = sorted(others, key=lambda name: -others[name])[: len(failed)]
    # In the file's order, which is that of the two ends of a pair.
    better = [name for name in others if name in best and others[name] > worst]
    if better:
        rates = " and ".join(f"{name} would match by {others[name]:.0%}" for name in better)
        chosen = (re.sub(r"^column (\d+)$", r"\1", name) for name in better)
        entries = ",".join(f"{key}={name}" for key, name in zip(failed, chosen, strict=False))
        sentences.append(f"In the first rows, {rates}: give `columns='{entries}'`.")
    return InputError(" ".join(sentences), read.name)


def _first_distinct(ids: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(ids))[:_MOST_IDS_TRIED]


def _known_share(ids: Sequence[str], is_known: Callable[[str], object]) -> float:
    return sum(bool(is_known(id)) for id in ids) / max(len(ids), 1)
