"""Which partners a lookup gives."""

from typing import Literal

from ppi.core.options import Options, option

MAX_PARTNERS = 100_000


class PartnerOptions(Options):
    top: int = option(50, "How many partners to give.", at_least=1, at_most=MAX_PARTNERS)
    new_only: bool = option(False, "Leave out the partners that are already known.")
    min_probability: float = option(
        0.0, "Give no new partner under this probability.", at_least=0, at_most=1
    )
    order: Literal["direct", "probability"] = option(
        "direct",
        "direct: the likeliest to touch first, known or new, where the method can tell. "
        "probability: known partners and then new ones, each by probability.",
    )
