"""From a saved model and what has been learnt since to a better model."""

from __future__ import annotations

from ppi.core.errors import InputError
from ppi.domains.inference import fit_model
from ppi.domains.model.model import Model
from ppi.formats.options import ReadOptions
from ppi.formats.side_tables import SIDE_TABLES
from ppi.formats.source import Source
from ppi.operations.framework.context import Context
from ppi.operations.framework.fields import group, source, stored
from ppi.operations.framework.kinds import Product
from ppi.operations.framework.provenance import provenance
from ppi.operations.framework.request import SavingRequest
from ppi.operations.framework.result import Result
from ppi.operations.requests.domains import networks
from ppi.operations.requests.domains.model_kind import MODEL


class UpdateRequest(SavingRequest, optional_sources=SIDE_TABLES):
    """Add structures, a screen or other tables to a saved model, without its files.

    The model is fitted again, by the same method and options, from what it holds and what is added.
    The table is that of 'ppi infer'.
    """

    saves = MODEL

    model: str | Model = stored(MODEL, "A saved model's name.")
    screen: tuple[Source, ...] = source(
        "A further screen, among proteins whose domains the model has.", repeated=True
    )
    with_: networks.Screens = source(networks.WITH_HELP, parts=networks.PARTS, repeated=True)
    reading: ReadOptions = group(ReadOptions)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.sources():
            raise InputError("Give something to add, such as `structures` or `screen`.")

    def run(self, context: Context) -> Result:
        earlier = context.load(MODEL, self.model)
        network, read = networks.network_of(self, earlier.network)
        model = fit_model(network, earlier.method, earlier.options, context.runtime)
        record = provenance(self) | {"earlier": earlier.summary.get("provenance")}
        model = model.reporting(read=read, provenance=record)
        return Result(model.domain_pairs, model.summary, product=Product(MODEL, model))
