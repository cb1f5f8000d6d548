"""A model that also answers for proteins that it never saw, by their domains and embeddings."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ppi.core.account import EXAMPLES_KEPT
from ppi.core.errors import InputError
from ppi.core.ids import IdMatcher
from ppi.domains.arrays import Mask, positions
from ppi.domains.model.model import Model
from ppi.domains.network.annotation import Annotation
from ppi.domains.network.network import Network
from ppi.domains.network.screen import Screen

# So many unknown domains are from another database, and so many names are no coincidence.
_TOO_MANY_FOR_COINCIDENCE = 20


def with_further_proteins(
    model: Model,
    domains: pd.DataFrame | None = None,
    embeddings: pd.DataFrame | None = None,
    proteins: pd.DataFrame | None = None,
) -> tuple[Model, list[str]]:
    """The wider model, and notes. Nothing is fitted again, and no answer for two of the model's
    screened proteins changes. The further proteins belong to every screen, and none screened them.
    """
    network, notes = model.network, list[str]()
    annotation, side_tables = network.annotation, dict(network.side_tables)
    screened, occurrences = network.screened, annotation.occurrences
    if given := [table["protein"] for table in (domains, embeddings) if table is not None]:
        notes += _namesakes(model, pd.concat(given).unique().tolist())
    if domains is not None:
        fixed = annotation.proteins[screened | annotation.annotated]
        occurrences = _with_rows(occurrences, domains, fixed, "domains", notes)
        notes += _unknown_domains(annotation, domains[~domains["protein"].isin(fixed)])
    if embeddings is not None:
        own = _embeddings_like(model, embeddings)
        fixed = annotation.proteins[screened].union(own["protein"])
        side_tables["embeddings"] = _with_rows(own, embeddings, fixed, "embeddings", notes)
    if proteins is not None:
        both = pd.concat([side_tables.get("proteins"), proteins])
        side_tables["proteins"] = both.drop_duplicates("protein", ignore_index=True)
    named = [annotation.proteins.to_series()]
    named += [] if embeddings is None else [embeddings["protein"]]
    wider = Annotation.from_tables(occurrences, (), side_tables.get("domain_names"), named)
    added = positions(annotation.proteins, wider.proteins) < 0
    screens = tuple(_widened(screen, wider, added) for screen in network.screens)
    tables = model.tables | side_tables | {"domains": occurrences}
    reports, network = (model.options, model.summary), Network(screens, side_tables)
    return Model(model.method, *reports, tables, model.setup, model.state, network), notes


def _namesakes(model: Model, ids: list[str]) -> list[str]:
    """Under another spelling, the model's own proteins would lose all that the network knows."""
    own = model.annotation.proteins
    new = pd.Index(ids).difference(own, sort=False).tolist()
    found = IdMatcher.of_proteins(model.tables.get("proteins"), own).match_all(new).found
    same = [f"{typed} is {protein}" for typed, protein in found.items() if protein in own]
    if not same:
        return []
    finding = (
        f"{len(same):,} of the further proteins' {len(new):,} ids are names of proteins that the "
        f"model has ({', '.join(same[:EXAMPLES_KEPT])})."
    )
    if len(same) >= max(_TOO_MANY_FOR_COINCIDENCE, len(new) / 2):
        raise InputError(
            f"{finding} If they are those proteins, list them by the model's ids. If they are "
            "another organism's, list them by ids of their own, such as accessions."
        )
    return [f"{finding} They are taken for other proteins, which were not screened."]


def _unknown_domains(annotation: Annotation, given: pd.DataFrame) -> list[str]:
    known = given["domain"].isin(annotation.domains)
    if not known.any() and given["domain"].nunique() >= _TOO_MANY_FOR_COINCIDENCE:
        raise InputError(
            f"None of these domains is in the model: they look like {given['domain'].iloc[0]}, "
            f"and the model's like {annotation.domains[0]}. Use the same domain database."
        )
    unknown = given["protein"][~known.groupby(given["protein"]).transform("any")].unique()
    if not len(unknown):
        return []
    return [
        f"The model has none of the domains of {len(unknown):,} of the further proteins, such as "
        f"{unknown[0]}, so their domains say little about their partners."
    ]


def _with_rows(
    own: pd.DataFrame, given: pd.DataFrame, fixed: pd.Index, what: str, notes: list[str]
) -> pd.DataFrame:
    ignored = given["protein"].isin(fixed)
    if count := given.loc[ignored, "protein"].nunique():
        notes.append(
            f"The model has {count:,} of the proteins whose {what} were given, such as "
            f"{given.loc[ignored, 'protein'].iloc[0]}. They keep the {what} that they have there."
        )
    return pd.concat([own, given[~ignored]], ignore_index=True)


def _embeddings_like(model: Model, given: pd.DataFrame) -> pd.DataFrame:
    own = model.network.side_tables.get("embeddings")
    if own is None:
        raise InputError(
            "The model was inferred without embeddings, so it has none to compare these with. "
            "Infer it again with embeddings of the same kind for its own proteins."
        )
    if given.shape[1] != own.shape[1]:
        raise InputError(
            f"These embeddings have {given.shape[1] - 1:,} dimensions, and the model's have "
            f"{own.shape[1] - 1:,}. Both must come from the same language model."
        )
    return own


def _widened(screen: Screen, wider: Annotation, added: Mask) -> Screen:
    members, further = added.copy(), added.copy()
    members[~added], further[~added] = screen.members, ~screen.universe
    ids = np.flatnonzero(~added)
    listed = replace(
        screen.listed, first=ids[screen.listed.first], second=ids[screen.listed.second]
    )
    return replace(screen, annotation=wider, members=members, listed=listed, further=further)
