"""How a model is saved and asked for. Its science is imported only once one is read or written."""

from __future__ import annotations

import functools
import pkgutil
from typing import TYPE_CHECKING, Any

from ppi.core.runtime import Runtime
from ppi.operations.framework import Context, Kind, Request, Response
from ppi.operations.framework.fields import stored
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


def needs_refit(manifest: Manifest) -> bool:
    is_model = manifest.kind == MODEL.name
    return is_model and _storage("needs_refit", manifest.metadata, manifest.format_version)


def upgraded(bundle: Bundle, runtime: Runtime | None = None) -> Bundle:
    earlier = bundle.metadata, bundle.tables, bundle.format_version
    return Bundle(bundle.kind, *_storage("upgrade", *earlier, runtime or Runtime()))


MODEL: Kind[Model] = Kind(
    "model",
    pack=functools.partial(_storage, "to_parts"),
    unpack=functools.partial(_storage, "from_parts"),
    describe=_describe,
    try_out=functools.partial(_storage, "try_out"),
    upgrade=upgraded,
)


class OnModel(Request[Response]):
    model: str | Model = stored(MODEL, "A saved model's name.")

    def load_model(self, context: Context) -> Model:
        return context.load(MODEL, self.model)
