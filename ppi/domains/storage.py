"""A model as JSON and named tables, and the upgrade of those that earlier releases stored."""

from collections.abc import Mapping
from typing import Any

import msgspec
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.domains.inference import fit_model
from ppi.domains.methods.table import METHODS
from ppi.domains.model.model import Model, Setup

Metadata = Mapping[str, Any]
Tables = Mapping[str, pd.DataFrame]
Parts = tuple[Metadata, Tables]

_REFITTED_NOTE = (
    "An earlier release stored this model, and it was fitted again from its own tables. The table "
    "earlier_domain_pairs holds that release's result."
)


def to_parts(model: Model) -> Parts:
    typed = msgspec.to_builtins({"setup": model.setup, "state": model.state})
    reports = {"method": model.method, "options": model.options, "summary": model.summary}
    return reports | typed, model.tables


def from_parts(metadata: Metadata, tables: Tables) -> Model:
    if _versions_behind(metadata) < 0:
        raise InputError("This model was fitted by a later release. Upgrade ppi.")
    method, setup = METHODS[metadata["method"]], msgspec.convert(metadata["setup"], Setup)
    state = msgspec.convert(metadata["state"], method.state) if method.state else None
    return Model(method.name, metadata["options"], metadata["summary"], tables, setup, state)


def try_out(model: Model) -> None:
    """Use an imported model in every way, to find out now if it is not whole."""
    METHODS[model.method].parse(model.options)
    pairs = model.fitted.domain_pairs
    if len(pairs) and min(pairs.first.min(), pairs.second.min()) < 0:
        raise ValueError("a domain pair names a domain that no protein has")
    if model.state:
        model.predict(model.tables["interactions"].head(100))


def needs_refit(metadata: Metadata, version: int) -> bool:
    """Whether the state that was stored in this format is not one that the method still has."""
    if version == 1:
        return metadata["method"] in ("evidence", "blend")
    return _versions_behind(metadata) > 0


def upgrade(metadata: Metadata, tables: Tables, version: int, runtime: Runtime) -> Parts:
    """What `from_parts` takes, from what was stored in this format."""
    refit = needs_refit(metadata, version)
    if version == 1:
        metadata = _from_first_format(metadata)
    if not refit:
        return metadata, tables
    network = msgspec.convert(metadata["setup"], Setup).network(tables)
    model = fit_model(network, metadata["method"], metadata["options"], runtime)
    summary = metadata["summary"] | model.summary
    # The stored tables have no repeated rows left to count.
    summary["listed_pairs"] = metadata["summary"]["listed_pairs"]
    summary["notes"].append(_REFITTED_NOTE)
    fresh, fresh_tables = to_parts(model)
    earlier = {"earlier_domain_pairs": tables["domain_pairs"]}
    return {**fresh, "summary": summary}, {**fresh_tables, **earlier}


def _versions_behind(metadata: Metadata) -> int:
    if (state := METHODS[metadata["method"]].state) is None:
        return 0
    defaults = {field.name: field.default for field in msgspec.structs.fields(state)}
    return defaults["version"] - metadata["state"]["version"]


def _from_first_format(metadata: Metadata) -> Metadata:
    """Format 1 kept the setup and the state in the summary."""
    method, summary = METHODS[metadata["method"]], metadata["summary"]
    cause = "" if summary["converged"] else next(iter(summary["notes"]), "It did not converge.")
    setup = {
        "screens": [{"name": "", "options": summary["network"]}],
        "numerical": method.numerical,
        "threshold": summary["threshold"],
        "stopped_early": cause,
    }
    state = {"version": 1}
    if method.name == "svm":
        state |= {"intercept": summary["intercept"], **summary["calibration"]}
    return {**metadata, "setup": setup, "state": state}
