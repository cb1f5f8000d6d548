"""Which partners touch, and through which domains."""

from typing import Any

import pandas as pd

from ppi.core.errors import InputError, LimitError
from ppi.domains.model.model import Model
from ppi.domains.queries.interfaces import (
    fragments_of,
    given_interfaces,
    has_own_structure,
    listed_interfaces,
    worth_testing,
)
from ppi.formats.alphafold import alphafold_zip
from ppi.formats.interactions import read_pairs
from ppi.formats.unmatched import require_an_answer
from ppi.operations.framework import Context, Result, Source
from ppi.operations.framework.fields import FOLDER, attachment, option, source
from ppi.operations.requests.domains.lookup_costs import UNBOUNDED, Costs, read_if_small
from ppi.operations.requests.domains.model_kind import OnModel

MAX_ALPHAFOLD_JOBS, PADDING = 5000, 20
_JOB_BYTES = 200_000


class InterfacesRequest(OnModel[Result]):
    """Say which protein pairs touch, and through which domains.

    'direct' is the chance that two proteins touch, and 'confidence' the chance that, if they do,
    the named domain pair is their interface. Without pairs, the table holds every interaction of
    the network, the likeliest to be direct first.
    """

    optional_arguments = ("pairs",)

    pairs: Source | None = source("Protein pairs, listed or not, by id or name.", optional=True)
    top: int | None = option(
        None, "Keep this many worth testing, spread over distinct domain pairs.", at_least=1
    )
    unsolved: bool = option(
        False, "Leave out the pairs that were solved or predicted, and families known to touch."
    )
    alphafold: str | None = attachment(
        "Each row's two fragments, as jobs for AlphaFold 3, its Server, ColabFold and Boltz.",
        FOLDER,
    )
    padding: int = option(
        PADDING, "The fewest residues to add at each end of a domain.", at_least=0
    )

    def is_quick(self) -> bool:
        return self.pairs is not None

    def estimated_bytes(self, context: Context) -> int:
        model = self.load_model(context)
        listed = model.network.listed
        pairs = listed if self.pairs is None else read_if_small(read_pairs, self.pairs)
        if pairs is None:
            return UNBOUNDED
        jobs = min(len(pairs), self.top or len(pairs)) if self.alphafold else 0
        return len(pairs) * model.cached(Costs).of_a_pair + jobs * _JOB_BYTES

    def run(self, context: Context) -> Result:
        model, runtime = self.load_model(context), context.runtime
        summary: dict[str, Any] = {"method": model.method, "notes": model.caveats}
        if self.unsolved and not model.tables.keys() & {"structures", "protein_contacts"}:
            raise InputError(
                "The model knows no structures, so `unsolved` cannot tell which interfaces are "
                "solved. Update it with `structures`."
            )
        if self.pairs is None:
            table = listed_interfaces(model, runtime)
        else:
            pairs = read_pairs(self.pairs)
            table = given_interfaces(model, pairs.table, runtime)
            require_an_answer(pairs, table, "direct", model.matcher.match)
        if self.unsolved:
            solved = table["in_structure"] | has_own_structure(table)
            table = table[~solved].reset_index(drop=True)
        if self.top:
            table = worth_testing(table, self.top)
        files = {}
        if self.alphafold:
            files["alphafold"] = alphafold_jobs(model, table, self.padding, summary["notes"])
        return Result(table, summary | {"pairs": len(table)}, files=files)


def alphafold_jobs(model: Model, table: pd.DataFrame, padding: int, notes: list[str]) -> bytes:
    if len(table) > MAX_ALPHAFOLD_JOBS:
        raise LimitError(
            f"These are {len(table):,} pairs, and `alphafold` writes {MAX_ALPHAFOLD_JOBS:,} "
            "jobs at most. Choose some with `top`."
        )
    fragments, remarks = fragments_of(model, table, padding)
    if len(table) and not len(fragments):
        raise InputError(f"No job can be written. {remarks[0]}")
    notes += remarks
    return alphafold_zip(fragments)
