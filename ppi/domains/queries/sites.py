"""A model's direct contacts, and what the sides of its sites are called."""

from typing import Any

import numpy as np

from ppi.core.errors import InputError
from ppi.domains.arrays import Floats, Ints
from ppi.domains.model.contacts import Contacts
from ppi.domains.model.model import Model
from ppi.domains.model.motifs import MATCHES, motif_classes
from ppi.domains.network.names import domain_names
from ppi.domains.queries.site_columns import SiteTexts
from ppi.domains.queries.spans import Spans


def contacts_of(model: Model) -> Contacts:
    if model.contacts is None:
        raise InputError(
            f"The method {model.method} says nothing about direct contact. Infer a model by the "
            "default method."
        )
    return model.contacts


def direct_of(model: Model, first: Ints, second: Ints, probability: Floats | None = None) -> Floats:
    """The chance that two proteins touch, for pairs that the predictor covers."""
    contacts, places = contacts_of(model), model.network.find(first, second)
    direct = np.where(places >= 0, contacts.listed_direct[places], np.nan)
    if (unlisted := np.isnan(direct)).any():
        ends = first[unlisted], second[unlisted]
        predicted = model.predictor.pairs(*ends) if probability is None else probability[unlisted]
        direct[unlisted] = contacts.unlisted_direct(*ends, predicted)
    return direct


def site_texts(model: Model) -> SiteTexts:
    """For `Model.beside`."""
    classes, has_motifs = motif_classes(model.network), MATCHES in model.tables
    domains, names = model.annotation.domains.to_numpy(object), domain_names(model.network)
    motifs = np.array([*classes["motif"], ""], dtype=object)
    spans = model.cached(Spans).matches if has_motifs else np.zeros((0, 2), dtype=int)
    return SiteTexts(
        ids=np.append(domains, motifs),
        names=np.append(names, np.array([*classes["description"], ""], dtype=object)),
        labels=np.append(np.where(names == "", domains, names), motifs),
        has_motifs=has_motifs,
        spans=np.vstack([spans, [0, 0]]),
    )


def spread(values: Any, places: Ints, count: int) -> Any:
    """A column with these values in these places, and elsewhere "", NaN or 0 by its type."""
    column = np.full(count, {"O": "", "f": np.nan}.get(values.dtype.kind, 0), dtype=values.dtype)
    column[places] = values
    return column
