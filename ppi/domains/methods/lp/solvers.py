"""The solvers that a user can name. Importing this imports none of them."""

from dataclasses import dataclass

from ppi_solvers.backends.table import all_backends


@dataclass(frozen=True)
class SolverInfo:
    name: str
    installed: bool
    description: str


def list_solvers() -> list[SolverInfo]:
    """The four that are always listed, then whatever else PuLP finds on this machine."""
    return [SolverInfo(row.name, row.installed(), row.description) for row in all_backends()]
