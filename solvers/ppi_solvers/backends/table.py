"""The back ends by name. Listing them imports no solver but PuLP."""

import shutil
from dataclasses import dataclass
from functools import partial

_PULP_PREFIX = "pulp-"


@dataclass(frozen=True)
class Backend:
    """`module` has `solve(form, deadline, *arguments) -> Solution`, for a `StandardForm`."""

    name: str
    description: str
    module: str
    arguments: tuple[str, ...] = ()
    # The program that it needs on the PATH, and the packages that have it.
    program: str = ""
    packages: str = ""
    # It is then handed `expired()` for the deadline. Others run in a process that can be killed.
    interruptible: bool = False

    def installed(self) -> bool:
        """PuLP may find a program that is not on the PATH, such as the CBC of its own extra."""
        return not self.program or bool(shutil.which(self.program) or _pulp_finds(*self.arguments))


_through_pulp = partial(Backend, module="ppi_solvers.backends.pulp")
BACKENDS = (
    Backend("highs", "HiGHS, in this process", "ppi_solvers.backends.highs", interruptible=True),
    Backend("scipy", "scipy.optimize.linprog", "ppi_solvers.backends.scipy"),
    _through_pulp(
        "cbc",
        "COIN-OR CBC, through PuLP",
        arguments=("COIN_CMD",),
        program="cbc",
        packages="Debian: coinor-cbc; conda: coincbc",
    ),
    _through_pulp(
        "glpk",
        "GNU GLPK, through PuLP",
        arguments=("GLPK_CMD",),
        program="glpsol",
        packages="Debian: glpk-utils; conda: glpk",
    ),
)


def all_backends() -> list[Backend]:
    """The table, then whatever else PuLP finds on this machine."""
    import pulp

    # PuLP's own copy of CBC is deprecated, and warns of it when it is looked for.
    taken = {"PULP_CBC_CMD", *(name for backend in BACKENDS for name in backend.arguments)}
    backends = list(BACKENDS)
    for found in dict.fromkeys(pulp.listSolvers()):
        if found not in taken and _pulp_finds(found):
            name = _PULP_PREFIX + found.lower().replace("_", "-")
            backends.append(_through_pulp(name, f"{found}, through PuLP", arguments=(found,)))
    return backends


def find_backend(name: str) -> Backend | None:
    candidates = all_backends() if name.startswith(_PULP_PREFIX) else BACKENDS
    return next((backend for backend in candidates if backend.name == name), None)


def _pulp_finds(pulp_name: str) -> bool:
    import pulp

    return bool(pulp.getSolver(pulp_name, msg=False).available())
