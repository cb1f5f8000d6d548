"""From a user's files to a model."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ppi.core.options import option
from ppi.domains.inference import fit_model
from ppi.domains.methods.table import DEFAULT_METHOD, METHODS
from ppi.domains.network.screen import NetworkOptions
from ppi.formats.options import ReadOptions
from ppi.formats.side_tables import SIDE_TABLES
from ppi.formats.source import Source
from ppi.operations.framework.context import Context
from ppi.operations.framework.fields import group, method_options, source
from ppi.operations.framework.kinds import Product
from ppi.operations.framework.provenance import provenance
from ppi.operations.framework.request import SavingRequest
from ppi.operations.framework.result import Result
from ppi.operations.requests.domains import networks
from ppi.operations.requests.domains.model_kind import MODEL


class InferRequest(SavingRequest, optional_sources=SIDE_TABLES):
    """Infer which domain pairs interact, from a protein network and each protein's domains.

    The table holds every candidate domain pair, best score first. Save the model to predict and
    look up proteins with it.
    """

    saves = MODEL
    optional_arguments = ("domains",)

    interactions: Source = source(networks.INTERACTIONS_HELP)
    domains: Source | None = source(networks.DOMAINS_HELP, optional=True)
    method: str = option(DEFAULT_METHOD, "How to infer.")
    with_: networks.Screens = source(networks.WITH_HELP, parts=networks.PARTS, repeated=True)
    options: Mapping[str, Any] = method_options(METHODS, chosen_by="method")
    reading: ReadOptions = group(ReadOptions)
    network: NetworkOptions = group(NetworkOptions)

    def __post_init__(self) -> None:
        networks.take_folder(self)
        super().__post_init__()

    def run(self, context: Context) -> Result:
        network, read = networks.network_of(self)
        model = fit_model(network, self.method, self.options, context.runtime)
        model = model.reporting(read=read, provenance=provenance(self))
        return Result(model.domain_pairs, model.summary, product=Product(MODEL, model))
