"""The report on complexes or pull-downs: for each, a finding, its picture and its contacts."""

import pandas as pd

from ppi.core.results.layout import Summary
from ppi.domains.queries.complexes.probabilities import LIKELY
from ppi.domains.queries.lookup.wording import counted, listings
from ppi.reports.page import REMARK, Block, Sections, meanings, render_page
from ppi.reports.wiring import HOW_TO_READ, draw_complex, draw_pulldown

_MOST_DRAWN = 50
_OF_PAIRS, _OF_PREYS = ["direct", "wired", "source"], ["call", "direct", "bridge", "bridge_direct"]


def complex_report(table: pd.DataFrame, wiring: pd.DataFrame, summary: Summary) -> bytes:
    by = "bait" if "prey" in table else "complex"
    table, wiring = (t if by in t else t.assign(complex="") for t in (table, wiring))
    groups = list(table.groupby(by, sort=False))
    findings: dict[str, Block] = {}
    columns = meanings("complex", _OF_PREYS if by == "bait" else _OF_PAIRS)
    sections: Sections = {"What was found": [findings, *summary["notes"]]}
    sections["How to read it"] = [HOW_TO_READ[by], columns]
    for name, own in groups[:_MOST_DRAWN]:
        title = f"The {by} {name}".strip()
        blocks = _preys(own) if by == "bait" else _pairs(own, wiring[wiring[by] == name])
        findings[title], *sections[title] = blocks
    if rest := len(groups[_MOST_DRAWN:]):
        findings[f"{rest:,} more"] = "They are in the result's table, and are not drawn."
    return render_page("Who touches whom", sections, summary)


def _pairs(pairs: pd.DataFrame, wiring: pd.DataFrame) -> list[Block]:
    first, second = (_named(wiring, f"name_{side}", f"protein_{side}") for side in "ab")
    listed = wiring.assign(pair=first + " – " + second, **{REMARK: wiring["interface"]})
    direct, likeliest = pairs["direct"].dropna(), listings({"The likeliest": listed["pair"]})
    finding = f"Expect about {direct.sum():,.0f} of {counted(len(direct), 'pair')} to touch."
    table = listed[["pair", *_OF_PAIRS, REMARK]].loc[:, lambda shown: (shown != "").any()]
    return [" ".join([finding, *likeliest]), draw_complex(pairs, wiring), table]


def _preys(rows: pd.DataFrame) -> list[Block]:
    preys = rows.assign(**{end: _named(rows, f"{end}_name", end) for end in ("prey", "bridge")})
    names, calls, is_likely = preys["prey"], preys["call"], preys["direct"] >= LIKELY
    groups = {
        "Likelier than not to touch it": names[is_likely],
        "Called direct for want of a better bridge": names[(calls == "direct") & ~is_likely],
        "Bridged by another prey": names[calls == "bridged"],
        "Without an answer": names[calls == ""],
    }
    on_bridge = "With its bridge. " + preys["bridge_interface"]
    on_bait = preys["interface"].mask(calls == "", preys["reason"])
    preys[REMARK] = on_bait.mask(preys["bridge"] != "", on_bridge)
    listed = preys.loc[calls != "bait", ["prey", *_OF_PREYS, REMARK]]
    return [" ".join(listings(groups)), draw_pulldown(rows), listed]


def _named(table: pd.DataFrame, name: str, identifier: str) -> pd.Series:
    return table[name].where(table[name] != "", table[identifier])
