"""An organism's UniProt entries, and what other databases add to them, as tidy tables."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from ppi.core.account import Account
from ppi.core.ids import ACCESSION, ALIAS_SEPARATOR, IdMatcher
from ppi.formats import ENDS, File, Read
from ppi.formats.domains import read_domains
from ppi.formats.options import DomainDatabase, ReadOptions
from ppi.formats.tables import open_table, read_named

_COLUMNS = {
    "protein": ["entry"],
    "entry_name": ["entryname"],
    "reviewed": ["reviewed"],
    "partners": ["interactswith"],
    "string": ["string"],
    "name": ["genenamesprimary"],
    "locus": ["genenamesorderedlocus"],
    "orf": ["genenamesorf"],
    "length": ["length"],
    "sequence": ["sequence"],
}
_ISOFORM = re.compile(rf">\w+\|({ACCESSION})\S* Isoform of ({ACCESSION})\b")
# The sources of STRING's aliases that are trusted. The rest include structures and descriptions,
# which many proteins share.
_TRUSTED = re.compile(
    r"(?P<accession>UniProt_AC\b|Ensembl_UniProt$)"
    r"|(?P<locus>UniProt_GN_(?:OrderedLocusNames|ORFNames)\b)"
    r"|(?P<name>UniProt_GN_Name\b|Ensembl_HGNC_symbol\b)"
)
_ALIAS_COLUMNS = ["id", "alias", "kind"]


class Proteome:
    def __init__(self, export: File, database: DomainDatabase) -> None:
        self._database = database
        self._entries = read_named(export, "entries", _COLUMNS, len(_COLUMNS)).frame()
        read = read_domains(export, ReadOptions(domain_database=database))
        self.domains, self.proteins = read.table, read.side_tables["proteins"]
        self.sequences = read.side_tables["sequences"]
        # For every entry, the one that stands for its gene.
        self._chosen = {protein: protein for protein in self._entries["protein"]}

    @property
    def species_code(self) -> str:
        """What ends the entries' names: YEAST in CYB2_YEAST."""
        return self._entries["entry_name"].str.extract(r"_([A-Z0-9]+)$")[0].fillna("").mode()[0]

    def keep_one_a_gene(self, isoform_of: Mapping[str, str]) -> Account:
        """The accessions of a gene's other entries become aliases of the one that is kept."""
        canonical = {
            isoform: protein
            for isoform, protein in isoform_of.items()
            if protein in self._chosen and protein not in isoform_of
        }
        namesakes = self._namesakes(self._entries[~self._entries["protein"].isin(canonical)])
        for protein in self._chosen:
            gene = canonical.get(protein, protein)
            self._chosen[protein] = namesakes.get(gene, gene)
        chosen = self.proteins["protein"].map(self._chosen)
        kept = chosen == self.proteins["protein"]
        others = self.proteins["protein"][~kept]
        further = others.groupby(chosen[~kept]).agg(ALIAS_SEPARATOR.join).to_dict()
        self.proteins = self.proteins[kept].reset_index(drop=True)
        self.proteins["aliases"] = [
            ALIAS_SEPARATOR.join(filter(None, [aliases, further.get(protein)]))
            for protein, aliases in self.proteins[["protein", "aliases"]].itertuples(index=False)
        ]
        self.sequences = self.sequences[~self.sequences["protein"].isin(others)]
        self.domains = self.domains[~self.domains["protein"].isin(others)]
        account = Account(len(self.proteins))
        examples = (f"{other}, for {self._chosen[other]}" for other in others)
        account.leave_out("another entry stands for its gene", len(others), examples)
        return account

    def _namesakes(self, entries: pd.DataFrame) -> dict[str, str]:
        """For each unreviewed entry, the reviewed or else longest one of its name and locus."""
        first_word = {key: entries[key].str.extract(r"([^\s;]+)")[0] for key in ("locus", "orf")}
        ranked = entries[["protein", "name"]].assign(
            locus=first_word["locus"].fillna(first_word["orf"]).fillna(""),
            reviewed=entries["reviewed"] == "reviewed",
            length=pd.to_numeric(entries["length"]),
        )
        ranked = ranked[(ranked["name"] != "") | (ranked["locus"] != "")].sort_values(
            ["reviewed", "length", "protein"], ascending=[False, False, True]
        )
        ranked["best"] = ranked.groupby(["name", "locus"])["protein"].transform("first")
        return ranked[~ranked["reviewed"]].set_index("protein")["best"].to_dict()

    def domains_with_positions(self, regions: pd.DataFrame) -> pd.DataFrame:
        """These regions of the chosen database, and without positions what only UniProt lists."""
        found = regions.rename(columns={self._database: "domain"}).dropna(subset="domain")
        found = found[["protein", "domain", "start", "end"]].drop_duplicates()
        found = found.astype({"protein": "str", "domain": "str", "start": "Int64", "end": "Int64"})
        if self._database == "interpro":
            found = _without_overlaps(found)
        merged = found.merge(self.domains, on=["protein", "domain"], how="outer")
        return merged.sort_values(["protein", "start"], ignore_index=True)

    def uniprot_interactions(self) -> tuple[pd.DataFrame, Account]:
        """Those under "Interacts with". An isoform or a chain counts as its entry."""
        pairs = [
            (protein, protein if partner == "Itself" else partner)
            for protein, partners in self._entries[["protein", "partners"]].itertuples(index=False)
            for partner in re.findall(rf"\b{ACCESSION}\b|Itself", partners)
        ]
        return _among(pd.DataFrame(pairs, columns=ENDS, dtype="str"), self._chosen, Account())

    def string_interactions(
        self, links: Read, aliases: pd.DataFrame | None
    ) -> tuple[pd.DataFrame, Account]:
        """By accession. Each id takes the first kind of evidence that points to one protein."""
        ids = pd.concat([links.table[end] for end in ENDS]).unique().tolist()
        entries, proteins, chosen = self._entries, self.proteins, self._chosen
        aliases = pd.DataFrame(columns=_ALIAS_COLUMNS) if aliases is None else aliases
        accessions, loci, names = (
            aliases[aliases["kind"] == kind] for kind in ("accession", "locus", "name")
        )
        linked = entries.assign(id=entries["string"].str.findall(r"\d+\.([^;\s]+)")).explode("id")
        linked["protein"] = linked["protein"].map(chosen)
        evidence = [linked[linked["reviewed"] == "reviewed"], linked]
        evidence.append(accessions.assign(protein=accessions["alias"].map(chosen)))
        reviewed = proteins["protein"].isin(entries["protein"][entries["reviewed"] == "reviewed"])
        matchers = IdMatcher.of_proteins(proteins), IdMatcher.of_proteins(proteins[reviewed])
        own = pd.DataFrame({"id": ids, "alias": ids})  # In a microbe the id is the locus.
        for rows in (own, loci, names):
            evidence += [rows.assign(protein=rows["alias"].map(each.match)) for each in matchers]
        found: dict[str, str] = {}
        for rows in reversed(evidence):
            pairs = rows[["id", "protein"]].dropna().drop_duplicates()
            found.update(pairs.drop_duplicates("id", keep=False).itertuples(index=False))
        return _among(links.table, found, links.account)


def read_string_aliases(aliases: File) -> pd.DataFrame:
    """id, alias, and its kind: accession, locus or name."""
    rows = []
    with open_table(aliases) as table:
        # By lines, since STRING quotes nothing and some aliases hold a quotation mark.
        for _, text in table.lines():
            cells = text.split("\t")
            if len(cells) == 3 and (source := _TRUSTED.search(cells[2])):
                rows.append((*cells[:2], source.lastgroup))
        if not rows:
            raise table.error("It holds no alias from UniProt.")
    frame = pd.DataFrame(rows, columns=_ALIAS_COLUMNS)
    return frame.assign(id=frame["id"].str.replace(r"^\d+\.", "", regex=True))


def read_isoforms(additional: File) -> dict[str, str]:
    """From a reference proteome's additional sequences: the entry that each is an isoform of."""
    with open_table(additional) as table:
        titles = [found.groups() for _, text in table.lines() if (found := _ISOFORM.match(text))]
        if not titles:
            raise table.error("It names no isoforms.")
    return {isoform: protein for isoform, protein in titles if isoform != protein}


def _without_overlaps(regions: pd.DataFrame) -> pd.DataFrame:
    """Several signatures of one InterPro entry find the same region, each with its own ends."""
    keys = ["protein", "domain"]
    regions = regions.sort_values([*keys, "start"])
    regions["reach"] = regions.groupby(keys)["end"].cummax()
    begins = (regions["start"] > regions.groupby(keys)["reach"].shift()).fillna(True)
    merged = regions.groupby(begins.cumsum().to_numpy())
    return merged.agg({"protein": "first", "domain": "first", "start": "min", "end": "max"})


def _among(
    pairs: pd.DataFrame, accessions: dict[str, str], account: Account
) -> tuple[pd.DataFrame, Account]:
    """Each pair of known proteins once, by accession, with its highest strength."""
    ends = pd.DataFrame({end: pairs[end].map(accessions) for end in ENDS})
    unknown = ends.isna().any(axis=1)
    examples = (" ".join(pair) for pair in pairs.loc[unknown, ENDS].itertuples(index=False))
    account.leave_out("a protein is not among the UniProt entries", unknown.sum(), examples)
    # Two genes of one protein, such as a histone, interacting is no evidence of a homodimer.
    twins = (ends["protein_a"] == ends["protein_b"]) & (pairs["protein_a"] != pairs["protein_b"])
    account.leave_out("both genes make the same protein", twins.sum())
    pairs = pairs[~unknown & ~twins].copy()
    pairs[ENDS] = np.sort(ends[~unknown & ~twins].to_numpy(dtype=str), axis=1)
    distinct = pairs.groupby(ENDS, as_index=False).max()
    account.leave_out("the same pair again, or in the other direction", len(pairs) - len(distinct))
    account.taken = len(distinct)
    return distinct, account
