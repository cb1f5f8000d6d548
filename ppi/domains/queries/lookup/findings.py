"""What a lookup found about each partner, as numbers, and the table that words it."""

import itertools
from dataclasses import dataclass

import numpy as np

from ppi.core.frames import Columns
from ppi.domains.arrays import Floats, Ints, Mask, Texts
from ppi.domains.queries.lookup.protein_names import ProteinNames
from ppi.domains.queries.site_columns import LeadingSites, SiteTexts, percents, site_columns

NEIGHBOURS = "neighbours"
# What a partner's row spells out. `explain` has it all.
PAIRS_NAMED, EXAMPLES_NAMED, SHARED_NAMED = 3, 3, 3
# A cause with a smaller share goes unsaid.
_LEAST_SHARE = 0.005


@dataclass(frozen=True, eq=False)
class Findings:
    """Arrays with a row for each partner."""

    partner: Ints
    probability: Floats
    direct: Floats
    known: Mask
    refuted: Mask
    # The domain pairs that explain most, with -1 for none; only the first, where there are sites.
    domain_a: Ints
    domain_b: Ints
    share: Floats
    # The share of each of the other causes.
    other: Floats
    # How many interactions hold the first domain pair, and both proteins of a few.
    support: Ints
    examples: Ints
    # How many partners the two proteins share, and the most telling.
    shared_count: Ints
    shared: Ints


@dataclass(frozen=True, eq=False)
class Found:
    partners: Findings
    # The names of the columns of `Findings.other`.
    causes: tuple[str, ...]
    # None if the method says nothing about direct contact.
    sites: LeadingSites | None


def partner_columns(
    found: Found, proteins: ProteinNames, texts: SiteTexts, predictable: bool = True
) -> Columns:
    """A row for each partner, with its interface or the domain pair that explains most."""
    rows, partners = found.partners, found.partners.partner.astype(int)
    ours, theirs = rows.domain_a[:, 0], rows.domain_b[:, 0]
    columns = {
        "protein": proteins.ids[partners],
        "name": proteins.names[partners],
        "probability": rows.probability.copy(),
        "known": rows.known.copy(),
        "domain_a": texts.ids[ours],
        "domain_b": texts.ids[theirs],
        "share": rows.share[:, 0].copy(),
        "support": rows.support.astype(int),
        "examples": examples_in_words(rows.support, rows.examples, proteins),
        "explanation": _explanations(found, proteins, texts, predictable),
        "description": proteins.descriptions[partners],
        "direct": rows.direct.astype(float),
        "confidence": np.full(len(partners), np.nan),
        "domain_name_a": texts.names[ours],
        "domain_name_b": texts.names[theirs],
    }
    return columns | site_columns(found.sites, texts) if found.sites else columns


def examples_in_words(support: Ints, examples: Ints, proteins: ProteinNames) -> Texts:
    ends = iter(proteins.labels.take(examples.ravel()).tolist())
    pairs = map("–".join, zip(ends, ends, strict=True))
    rows = zip(*[pairs] * EXAMPLES_NAMED, strict=True)
    worded = ["; ".join(row[:count]) for row, count in zip(rows, support.tolist(), strict=True)]
    return np.array(worded, dtype=object)


def _explanations(
    found: Found, proteins: ProteinNames, texts: SiteTexts, predictable: bool
) -> Texts:
    """For each partner, the causes of its probability, largest first, or why there are none."""
    rows, count = found.partners, len(found.partners.partner)
    shares = rows.other
    said, causes = shares >= _LEAST_SHARE, np.array([f"{c} " for c in found.causes], dtype=object)
    clauses = causes + percents(shares)
    if NEIGHBOURS in found.causes:
        clauses[:, found.causes.index(NEIGHBOURS)] += _naming_shared(rows, proteins)
    # Interfaces have a sentence of their own, and beside them the domains are one cause.
    if found.sites is None:
        share = np.nan_to_num(rows.share)
        pairs = texts.labels[rows.domain_a] + "–" + texts.labels[rows.domain_b]
        clauses = np.hstack([pairs + " " + percents(share), clauses])
        shares, said = np.hstack([share, shares]), np.hstack([rows.domain_a >= 0, said])
    row, order = np.arange(count)[:, None], (-shares).argsort(axis=1, kind="stable")
    ordered = zip(clauses[row, order].tolist(), said[row, order].tolist(), strict=True)
    sentences = ["; ".join(itertools.compress(*row)) for row in ordered]
    lacking = "the partner" if predictable else "the query"
    for place in np.flatnonzero(np.isnan(rows.probability)).tolist():
        sentences[place] = f"no prediction: {lacking} has no domains"
    for place in np.flatnonzero(rows.refuted).tolist():
        sentences[place] = "; ".join(filter(None, [sentences[place], "listed as not interacting"]))
    return np.array([text or "no domain pair explains it" for text in sentences], dtype=object)


def _naming_shared(rows: Findings, proteins: ProteinNames) -> Texts:
    remarks = []
    for names, count in zip(
        proteins.labels[rows.shared].tolist(), rows.shared_count.tolist(), strict=True
    ):
        more = f" and {count - SHARED_NAMED:,} more" if count > SHARED_NAMED else ""
        remarks.append(f" (both bind {', '.join(names[:count])}{more})" if count else "")
    return np.array(remarks, dtype=object)
