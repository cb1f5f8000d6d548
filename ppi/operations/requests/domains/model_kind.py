"""How a model is saved. Its science is imported only once a model is read or written."""

from __future__ import annotations

import functools
import pkgutil
from typing import TYPE_CHECKING, Any

from ppi.core.runtime import Runtime
from ppi.operations.framework.kinds import Kind
from ppi.store.bundle import Bundle, Manifest

if TYPE_CHECKING:
    from ppi.domains.model.model import Model


def _storage(function: str, *arguments: Any) -> Any:
    return pkgutil.resolve_name(f"ppi.domains.storage:{function}")(*arguments)


def _describe(model: Model) -> dict[str, Any]:
    summary, cause = model.summary, model.setup.stopped_early
    counts = {name: summary.get(name) for name in ("proteins", "interactions")}
    stop = {"stopped_early": cause} if cause else {}
    return {"method": model.method, **counts, "domain_pairs": len(model.domain_pairs), **stop}


def needs_refit(stored: Manifest) -> bool:
    is_model = stored.kind == MODEL.name
    return is_model and _storage("needs_refit", stored.metadata, stored.format_version)


def upgraded(stored: Bundle, runtime: Runtime | None = None) -> Bundle:
    earlier = stored.metadata, stored.tables, stored.format_version
    return Bundle(stored.kind, *_storage("upgrade", *earlier, runtime or Runtime()))


MODEL: Kind[Model] = Kind(
    "model",
    pack=functools.partial(_storage, "to_parts"),
    unpack=functools.partial(_storage, "from_parts"),
    describe=_describe,
    try_out=functools.partial(_storage, "try_out"),
    upgrade=upgraded,
)
