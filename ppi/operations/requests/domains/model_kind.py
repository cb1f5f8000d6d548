"""How a model is saved."""

from __future__ import annotations

import functools
import pkgutil
from typing import TYPE_CHECKING, Any

from ppi.operations.framework.kinds import Kind
from ppi.store.bundle import Bundle

if TYPE_CHECKING:
    from ppi.domains.model.model import Model


def _call(name: str, *arguments: Any) -> Any:
    return pkgutil.resolve_name(name)(*arguments)


def _describe(model: Model) -> dict[str, Any]:
    summary, cause = model.summary, model.setup.stopped_early
    counts = {name: summary.get(name) for name in ("proteins", "interactions")}
    stop = {"stopped_early": cause} if cause else {}
    return {"method": model.method, **counts, "domain_pairs": len(model.domain_pairs), **stop}


def _upgrade(bundle: Bundle) -> Bundle:
    from ppi.domains.storage import from_first_format

    if bundle.format_version > 1:
        return bundle
    return Bundle(bundle.kind, *from_first_format(bundle.metadata, bundle.tables))


MODEL: Kind[Model] = Kind(
    "model",
    pack=functools.partial(_call, "ppi.domains.storage:to_parts"),
    unpack=functools.partial(_call, "ppi.domains.storage:from_parts"),
    describe=_describe,
    try_out=functools.partial(_call, "ppi.domains.storage:try_out"),
    upgrade=_upgrade,
)
