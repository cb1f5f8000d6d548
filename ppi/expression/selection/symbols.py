"""Gene symbols for a selection, through a table of ids."""

from dataclasses import replace

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.ids import unwrapped, without_repeat_mark
from ppi.enrichment.id_map import symbol_column
from ppi.expression.selection.select import Selection
from ppi.expression.study import some


def with_symbols(selection: Selection, id_map: pd.DataFrame) -> Selection:
    """A gene that the map gives several symbols has them all, and one with none stays listed."""
    keys = _keys(pd.Series(selection.measured, selection.measured))
    matched = {name: keys.isin(_keys(cells)).sum() for name, cells in id_map.items()}
    key = max(matched, key=matched.__getitem__)
    if not matched[key]:
        raise InputError(
            f"No column of the id map has the matrix's ids, such as {some(selection.measured)}."
        )
    column = _symbol_column([str(name) for name in id_map if name != key])
    links = pd.DataFrame({"key": _keys(id_map[key]), "symbol": id_map[column]})
    links = links[links["symbol"] != ""].drop_duplicates()
    several = links["key"].duplicated(keep=False)
    joined = links[several].groupby("key")["symbol"].agg(" /// ".join)
    symbols = keys.map(pd.concat([links[~several].set_index("key")["symbol"], joined])).fillna("")
    lacking = symbols.index[symbols == ""]
    note = f"The id map has none for {len(lacking):,} genes ({some(lacking)}). They stay listed."
    table, ranked = (
        each.assign(symbol=symbols[each["gene"]].to_numpy())
        for each in (selection.table, selection.ranked)
    )
    about = {"symbols": {"from": key, "to": column, "notes": [note] if len(lacking) else []}}
    return replace(selection, table=table, ranked=ranked, summary=selection.summary | about)


def _keys(ids: pd.Series) -> pd.Series:
    return ids.map(lambda each: unwrapped(without_repeat_mark(str(each))).casefold())


def _symbol_column(names: list[str]) -> str:
    if found := symbol_column(names):
        return found
    if len(names) != 1:
        raise InputError(
            f"Call the id map's column of gene symbols 'symbol'. It has: {', '.join(names[:20])}."
        )
    return names[0]
