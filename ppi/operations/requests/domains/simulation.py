"""Example data whose truth is known."""

from typing import ClassVar

from ppi.domains.simulation import SimulationOptions, simulate
from ppi.operations.framework import Context, Request, Result
from ppi.operations.framework.fields import group


class SimulateRequest(Request[Result]):
    """Make a protein network from planted domain pairs. The table holds its interactions."""

    extra_tables: ClassVar = {
        "domains": "Each protein's domains.",
        "truth": "The planted domain pairs.",
    }

    simulation: SimulationOptions = group(SimulationOptions)

    def run(self, context: Context) -> Result:
        made = simulate(self.simulation, context.runtime)
        summary = {
            "interactions": len(made.interactions),
            "planted": len(made.planted),
            "options": self.simulation.as_dict(),
        }
        return Result(made.interactions, summary, {"domains": made.domains, "truth": made.planted})
