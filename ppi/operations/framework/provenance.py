"""The options, input checksums and versions that made a result."""

import hashlib
import platform
import sys
from pathlib import Path
from typing import Any

from ppi.core.version import __version__
from ppi.formats.source import File
from ppi.operations.framework.request import Request
from ppi.operations.framework.sources import to_file
from ppi.store.files import sha256_of

_LIBRARIES = ("numpy", "scipy", "pandas", "pyarrow", "sklearn", "highspy", "pulp", "piqp", "numba")


def provenance(request: Request[Any]) -> dict[str, Any]:
    """Call it once the work is done, so that the libraries that did it are loaded."""
    files = {role: to_file(value, role) for role, value in request.sources().items()}
    # Without their folders: models are passed on to other people.
    inputs = {role: {"name": Path(f.name).name, "sha256": checksum(f)} for role, f in files.items()}
    versions = {"ppi": __version__, "python": platform.python_version()} | _versions()
    return {"request": request.flat_options(), "inputs": inputs, "versions": versions}


def checksum(file: File) -> str | None:
    """SHA-256, or None for a pipe, which cannot be read twice."""
    if not isinstance(file.content, Path):
        return hashlib.sha256(file.content).hexdigest()
    return sha256_of(file.content) if file.content.is_file() else None


def _versions() -> dict[str, str]:
    loaded = {name: getattr(sys.modules.get(name), "__version__", None) for name in _LIBRARIES}
    if highspy := sys.modules.get("highspy"):
        parts = ("MAJOR", "MINOR", "PATCH")
        loaded["highspy"] = ".".join(str(getattr(highspy, f"HIGHS_VERSION_{p}")) for p in parts)
    return {name: version for name, version in loaded.items() if version}
