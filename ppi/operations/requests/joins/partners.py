"""The gene sets that stand out among a protein's partners."""

from typing import ClassVar

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.domains.model.model import Model
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.partners import MAX_PARTNERS, PartnerOptions, rank_partners
from ppi.domains.queries.lookup.query import query_of_protein
from ppi.enrichment.analysis import GeneLists
from ppi.enrichment.library import Library
from ppi.enrichment.set_tests import degree_strata
from ppi.formats.source import File
from ppi.operations.framework import Context, Result
from ppi.operations.framework.fields import option, text
from ppi.operations.requests.domains.model_kind import OnModel
from ppi.operations.requests.genes.enrichment import Enriching, ToTest
from ppi.operations.requests.genes.gene_sets import GeneSetChoice


class EnrichPartnersRequest(OnModel[Result], Enriching, GeneSetChoice):
    """Test a protein's known and predicted partners against proteins of like degree.

    The table is that of `enrich`.
    """

    extra_tables: ClassVar = {"ranking": "The partners that were tested."}

    protein: str = text("An accession, gene name or alias.")
    partners: int = option(
        50, "How many partners to take, in the order of a lookup.", at_least=1, at_most=MAX_PARTNERS
    )
    new_only: bool = option(False, "Leave known partners out of the list and of the universe.")
    min_probability: float = option(
        0.0, "Take no predicted partner under this.", at_least=0, at_most=1
    )
    any_degree: bool = option(
        False, "Compare with all proteins, and not with those that have as many known partners."
    )

    def to_test(self, context: Context, library: Library, id_map: pd.DataFrame | None) -> ToTest:
        model = self.load_model(context)
        index = LookupIndex(model)
        asked = query_of_protein(index, self.protein)
        wanted = PartnerOptions(self.partners, self.new_only, self.min_probability)
        ranking = rank_partners(asked, wanted)
        if not len(ranking):
            raise InputError(" ".join([f"{self.protein} has no partners to test.", *asked.notes]))
        proteins = model.annotation.proteins
        figures = {name: getattr(ranking, name) for name in ("probability", "known", "direct")}
        partners = pd.DataFrame({"protein": proteins[ranking.partners], **figures})
        possible = _possible_partners(model, asked.query.protein, self.new_only)
        degrees = index.proteins.partner_counts[: len(proteins)][possible]
        strata = None if self.any_degree else degree_strata(degrees)
        lists = GeneLists(partners["protein"].to_frame("gene"), proteins[possible].tolist(), strata)
        summary = {
            "subject": asked.describe(),
            "partners": len(partners),
            "about": {
                "List": f"The first {len(partners):,} partners of {self.protein}",
                "Model": self.model.name if isinstance(self.model, File) else model.method,
            },
            "notes": model.caveats,
        }
        return ToTest(lists, summary, {"ranking": partners}, proteins=model.tables.get("proteins"))


def _possible_partners(model: Model, protein: int | None, new_only: bool) -> np.ndarray:
    """A mask of the proteins that a ranking of this one's partners could have held."""
    listed = model.network.listed
    first, second = listed.first[listed.positive], listed.second[listed.positive]
    possible = model.predictor.covers.copy()
    if new_only:
        possible[second[first == protein]] = possible[first[second == protein]] = False
    else:
        possible[first] = possible[second] = True
    if protein is not None and not model.network.self_pairing[protein]:
        possible[protein] = False
    return possible & model.network.sharing_a_screen(protein)
