"""A model as JSON and named tables, and the upgrade of those that earlier releases stored."""

from collections.abc import Mapping
from typing import Any

import msgspec
import pandas as pd

from ppi.core.errors import InputError
from ppi.domains.inference import fit_model
from ppi.domains.methods.table import METHODS
from ppi.domains.model.model import Model, ScreenChoices, Setup
from ppi.domains.network.network import Network
from ppi.domains.network.screen import NetworkOptions

Parts = tuple[Mapping[str, Any], Mapping[str, pd.DataFrame]]


def to_parts(model: Model) -> Parts:
    typed = msgspec.to_builtins({"setup": model.setup, "state": model.state})
    reports = {"method": model.method, "options": model.options, "summary": model.summary}
    return reports | typed, model.tables


def from_parts(metadata: Mapping[str, Any], tables: Mapping[str, pd.DataFrame]) -> Model:
    method, state = METHODS[metadata["method"]], None
    if method.state:
        defaults = {field.name: field.default for field in msgspec.structs.fields(method.state)}
        if metadata["state"]["version"] > defaults["version"]:
            raise InputError("This model was fitted by a later release. Upgrade ppi.")
        state = msgspec.convert(metadata["state"], method.state)
    setup = msgspec.convert(metadata["setup"], Setup)
    return Model(method.name, metadata["options"], metadata["summary"], tables, setup, state)


def try_out(model: Model) -> None:
    """Use a stranger's model in every way, to find out now if it is not whole."""
    METHODS[model.method].parse(model.options)
    pairs = model.domain_pair_ids
    if len(pairs) and min(pairs.first.min(), pairs.second.min()) < 0:
        raise ValueError("a domain pair names a domain that no protein has")
    if model.state:
        model.predict(model.tables["interactions"].head(100))


def from_first_format(metadata: Mapping[str, Any], tables: Mapping[str, pd.DataFrame]) -> Parts:
    """Format version 1 kept everything in the summary. Its tables stay as they were stored."""
    method, summary = METHODS[metadata["method"]], metadata["summary"]
    screen = ScreenChoices("", NetworkOptions(**summary["network"]))
    cause = "" if summary["converged"] else next(iter(summary["notes"]), "It did not converge.")
    setup = Setup((screen,), method.numerical, summary["threshold"], cause)
    state: Any = {"version": 1}
    if method.name == "svm":
        state |= {"intercept": summary["intercept"], **summary["calibration"]}
    elif method.name in ("evidence", "blend"):
        network = Network.from_stored(tables, [(screen.name, screen.options)])
        refitted = fit_model(network, method.name, metadata["options"])
        state, tables = refitted.state, {**refitted.tables, **tables}
    return {**metadata, **msgspec.to_builtins({"setup": setup, "state": state})}, tables
