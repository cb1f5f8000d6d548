"""What a viewer's script shows of a pair."""

from typing import Any

import pandas as pd

from ppi.core.errors import InputError
from ppi.domains.network.structures import spans_in
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.query import LookupQuery
from ppi.formats.viewers import Highlight, viewer_script


def pair_script(
    format: str,
    index: LookupIndex,
    first: LookupQuery,
    facts: dict[str, Any],
    regions: pd.DataFrame,
) -> bytes:
    """The residues in contact if they are known, else the named domains or motif; and a change."""
    parts, placed = [], regions.dropna(subset="start")
    for side, colour in {"a": "blue", "b": "orange"}.items():
        about = facts[f"protein_{side}"]
        name = about.get("name") or about["query"]
        if not (sequence := index.model.network.sequences.get(about.get("protein", ""), "")):
            raise InputError(f"A script needs the sequence of {name}. Infer with `sequences`.")
        spans, meaning = spans_in(facts[f"residues_{side}"]), "the residues in contact"
        if not spans:
            own = placed[(placed["side"] == side) & (placed["domain"] == facts[f"domain_{side}"])]
            if facts[f"domain_{side}"] == facts.get("motif") and len(own):
                own = own[own["start"] == facts["motif_start"]]
            spans, meaning = own[["start", "end"]].to_numpy().tolist(), "the likeliest interface"
        parts.append(
            Highlight(f"interface_{side}", colour, f"{meaning} of {name}", sequence, spans)
        )
    # An insertion is shown by the residue before it.
    spans = [(max(min(c.start + 1, c.stop), 1), max(c.stop, 1)) for c in first.changes]
    parts.append(Highlight("variant", "red", first.typed, parts[0].sequence, spans, True))
    if not any(part.spans for part in parts):
        raise InputError("The model knows no residues of this pair's interface to show.")
    title = ["Open a structure of these proteins, and then this script.", *facts["answer"]]
    return viewer_script(format, title, parts)
