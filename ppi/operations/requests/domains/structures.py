"""What solved and predicted structures show of a model's proteins."""

from pathlib import Path

import pandas as pd

from ppi.core.account import EXAMPLES_KEPT, Account
from ppi.core.errors import InputError
from ppi.domains.network.structures import CONFIDENT, is_confident, model_score, shows_contact
from ppi.domains.queries.structures.pairs import ChainPairs
from ppi.formats.result import Read
from ppi.operations.framework import Context, Result, Source
from ppi.operations.framework.fields import source
from ppi.operations.framework.sources import to_file
from ppi.operations.requests.domains.model_kind import OnModel

_VERDICTS = {
    "predicted": "{confident:,} of {predicted:,} predicted pairs are confident, with an ipSAE or "
    f"ipTM of at least {CONFIDENT}.",
    "interfaces_named": "The model's named interface was borne out in {borne_out:,} of the "
    "{interfaces_named:,} solved or confident contacts for which it names one.",
}


class StructuresRequest(OnModel[Result]):
    """Say which proteins touch in solved and predicted structures, and where.

    Chains are matched to the model's proteins by sequence. Each pair of chains gets its residues in
    the proteins' own numbering, the domains that meet, and for a prediction ipSAE and ipTM. Give
    the table to 'ppi update' as its structures, and the model learns from it.
    """

    optional_arguments = ("paths",)
    reads_tables = False

    paths: tuple[Source, ...] = source(
        "PDB and mmCIF files; or the folders and zips that AlphaFold 3, its Server, ColabFold and "
        "Boltz write.",
        repeated=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.paths:
            raise InputError("The request needs `paths`: a file, folder or zip of structures.")

    def run(self, context: Context) -> Result:
        from ppi.formats.coordinates.reading import read_complexes

        pairs, account = ChainPairs(self.load_model(context)), Account()
        files = [to_file(value, role) for role, value in self.sources().items()]
        table = pairs.table(read_complexes(files, account, context.runtime), context.runtime)
        name = Path(files[0].name).name + f" and {len(files) - 1:,} more" * (len(files) > 1)
        if not account.taken:
            causes = "".join(
                f" {left.count:,} left out: {reason} (such as {left.examples[0]})."
                for reason, left in account.left_out.items()
            )
            raise InputError(f"No structure could be read.{causes}", name)
        read = Read(table, account, "PDB or mmCIF", name, unit="structure").summary()
        counts = _tally(table)
        notes = [
            f"{remark}: {len(chains):,} ({'; '.join(chains[:EXAMPLES_KEPT])})."
            for remark, chains in pairs.remarks.items()
            if chains
        ]
        notes += [text.format(**counts) for key, text in _VERDICTS.items() if counts[key]]
        return Result(table, {"read": {"paths": read}, **counts, "notes": notes})


def _tally(table: pd.DataFrame) -> dict[str, int]:
    judged = table["borne_out"][shows_contact(table)]
    return {
        "predicted": int(model_score(table).count()),
        "confident": int(is_confident(table).sum()),
        "interfaces_named": int(judged.count()),
        "borne_out": int(judged.sum()),
    }
