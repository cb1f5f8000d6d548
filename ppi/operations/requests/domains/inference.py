"""From a user's files to a model, and from a saved model and more files to a better one."""

from ppi.core.errors import InputError
from ppi.domains.inference import fit_model
from ppi.domains.methods.table import DEFAULT_METHOD
from ppi.operations.framework import Context, Product, Result, SavingRequest, Source
from ppi.operations.framework.fields import option, source
from ppi.operations.framework.provenance import provenance
from ppi.operations.requests.domains import networks
from ppi.operations.requests.domains.model_kind import MODEL, OnModel


class InferRequest(networks.OnNetwork, SavingRequest):
    """Infer which domain pairs interact, from a protein network and each protein's domains.

    The table holds every candidate domain pair, best score first. Save the model to predict and
    look up proteins with it.
    """

    saves = MODEL

    method: str = option(DEFAULT_METHOD, "How to infer.")
    with_: networks.Screens = networks.further_screens()

    def run(self, context: Context) -> Result:
        model = fit_model(networks.network_of(self), self.method, self.options, context.runtime)
        model = model.reporting(read=self.reads(), provenance=provenance(self))
        return Result(model.domain_pairs, model.summary, product=Product(MODEL, model))


class UpdateRequest(OnModel[Result], networks.SideTables, SavingRequest):
    """Add structures, a screen or other tables to a saved model, without its files.

    The model is fitted again, by the same method and options, from what it holds and what is added.
    The table is that of 'ppi infer'.
    """

    saves = MODEL

    screen: tuple[Source, ...] = source(
        "A further screen, among proteins whose domains the model has.", repeated=True
    )
    with_: networks.Screens = networks.further_screens()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.sources():
            raise InputError("Give something to add, such as `structures` or `screen`.")

    def run(self, context: Context) -> Result:
        earlier = self.load_model(context)
        network = networks.network_of(self, earlier.network)
        model = fit_model(network, earlier.method, earlier.options, context.runtime)
        record = provenance(self) | {"earlier": earlier.summary.get("provenance")}
        model = model.reporting(read=self.reads(), provenance=record)
        return Result(model.domain_pairs, model.summary, product=Product(MODEL, model))
