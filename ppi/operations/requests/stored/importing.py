"""Taking in a model or classifier that was exported elsewhere."""

from typing import Any

import pandas as pd

from ppi.core.errors import InputError
from ppi.operations.framework import Context, Kind, Product, Result, SavingRequest, Source
from ppi.operations.framework.fields import source
from ppi.operations.framework.sources import to_file
from ppi.operations.requests.domains.model_kind import MODEL
from ppi.store.bundle import read_bundle


class ImportModelRequest(SavingRequest):
    """Check an exported model or classifier, and save it. It holds only data: nothing is run.

    The table has one row: its name, its kind and the details that a listing gives.
    """

    saves = MODEL
    reads_tables = False

    file: Source = source("A file written by `ppi models export`.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.save is None:
            raise InputError("Say under which name to save the imported model.")

    def run(self, context: Context) -> Result:
        file = to_file(self.file, "file")
        context.runtime.step(f"Checking {file.name}")
        bundle = read_bundle(file)
        kind: Kind[Any] = MODEL
        if bundle.kind != MODEL.name:
            from ppi.operations.requests.genes.classification import CLASSIFIER

            kind = CLASSIFIER if bundle.kind == CLASSIFIER.name else MODEL
        product = Product(kind, kind.from_bundle(bundle, file.name, thorough=True))
        row = {"name": self.save, "kind": kind.name, **product.details()}
        return Result(pd.DataFrame([row]), row, product=product)
