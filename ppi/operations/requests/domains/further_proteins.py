"""What `predict` and `screen` share: proteins that the model does not have."""

from typing import Any

from ppi.core.ids import IdMatcher
from ppi.domains.model.model import Model
from ppi.formats.options import ReadOptions
from ppi.formats.result import Read

DOMAINS_HELP = "The domains of further proteins, which the model does not have."
EMBEDDINGS_HELP = "Further proteins' embeddings, of the same kind as the model's."
PROTEINS_HELP = "Further proteins' names and aliases."


def are_given(request: Any) -> bool:
    return any(x is not None for x in (request.domains, request.embeddings, request.proteins))


def added_to(model: Model, request: Any) -> tuple[Model, dict[str, Read], list[str]]:
    """The model with the request's further proteins, what was read, and notes."""
    if not are_given(request):
        return model, {}, []
    from ppi.domains.queries.further import with_further_proteins
    from ppi.formats.domains import database_of, read_domains
    from ppi.formats.embeddings import read_embeddings
    from ppi.formats.proteins import read_proteins

    reads, domains, embeddings, proteins = {}, None, None, None
    if request.domains is not None:
        # Pfam is the readers' default. To name it would drop a wrong file's rows unexplained.
        database = database_of(model.annotation.domains)
        options = ReadOptions(domain_database=None if database == "pfam" else database)
        clans = model.network.side_tables.get("domain_names")
        file = read_domains(request.domains, options, domain_names=clans)
        reads["domains"], domains, proteins = file, file.table, file.side_tables.get("proteins")
    if request.proteins is not None:
        reads["proteins"] = read_proteins(request.proteins)
        proteins = reads["proteins"].table
    if request.embeddings is not None:
        reads["embeddings"] = read_embeddings(request.embeddings)
        ids = reads["embeddings"].table["protein"]
        annotated = [] if domains is None else domains["protein"].unique().tolist()
        matcher = IdMatcher.of_proteins(proteins, [*annotated, *model.annotation.proteins])
        found = matcher.match_all(ids.tolist()).found
        matched = [found.get(protein, protein) for protein in ids]
        embeddings = reads["embeddings"].table.assign(protein=matched).drop_duplicates("protein")
    wider, notes = with_further_proteins(model, domains, embeddings, proteins)
    return wider, reads, notes
