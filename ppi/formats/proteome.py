"""An organism's UniProt entries, and what other databases add to them, as tidy tables."""

import re

import numpy as np
import pandas as pd

from ppi.core.account import Account
from ppi.core.errors import InputError
from ppi.core.ids import ACCESSION, IdMatcher
from ppi.core.runtime import Runtime
from ppi.formats.domains import read_domain_file, read_domains
from ppi.formats.interactions import read_interactions
from ppi.formats.options import DomainDatabase, ReadOptions
from ppi.formats.source import File
from ppi.formats.tables.header import find_header, missing_columns
from ppi.formats.tables.opening import open_table

_ENDS = ["protein_a", "protein_b"]
_COLUMNS = {
    "protein": ["entry"],
    "entry_name": ["entryname"],
    "reviewed": ["reviewed"],
    "partners": ["interactswith"],
    "string": ["string"],
}


class Proteome:
    def __init__(self, export: File, database: DomainDatabase, runtime: Runtime) -> None:
        self._runtime = runtime
        with open_table(export, runtime) as table:
            header = find_header(table, _COLUMNS, list(_COLUMNS))
            if header is None:
                raise missing_columns(table, "the columns that UniProt was asked for")
            self._entries = table.result(table.gather(header.batches(table)), "uniprot").table
        file = read_domain_file(export, ReadOptions(domain_database=database), runtime)
        if file.proteins is None or file.sequences is None or "length" not in file.proteins:
            raise InputError("UniProt sent no names, lengths or sequences.", export.name)
        self.proteins, self.sequences = file.proteins, file.sequences
        self.domains = file.domains.table

    @property
    def species_code(self) -> str:
        """What ends the entries' names: YEAST in CYB2_YEAST."""
        return self._entries["entry_name"].str.extract(r"_([A-Z0-9]+)$")[0].fillna("").mode()[0]

    def domains_with_positions(self, pfam_regions: File) -> pd.DataFrame:
        """Pfam's regions of these proteins, and without positions what only UniProt lists."""
        regions = read_domains(pfam_regions, runtime=self._runtime).table
        lengths = regions["protein"].map(self.proteins.set_index("protein")["length"])
        # A region past the end is from another version of the sequence.
        regions = regions[(regions["end"] <= lengths).fillna(False)]
        merged = regions.merge(self.domains, on=["protein", "domain"], how="outer")
        return merged.sort_values(["protein", "start"], ignore_index=True)

    def uniprot_interactions(self) -> tuple[pd.DataFrame, Account]:
        """Those under "Interacts with". An isoform or a chain counts as its entry."""
        pairs = [
            (protein, protein if partner == "Itself" else partner)
            for protein, partners in self._entries[["protein", "partners"]].itertuples(index=False)
            for partner in re.findall(rf"\b{ACCESSION}\b|Itself", partners)
        ]
        known = {protein: protein for protein in self._entries["protein"]}
        return _among(pd.DataFrame(pairs, columns=_ENDS, dtype="str"), known, Account())

    def string_interactions(self, links: File, min_score: float) -> tuple[pd.DataFrame, Account]:
        """Scored by experimental evidence alone."""
        options = ReadOptions("string", score_column="experimental", min_score=min_score)
        read = read_interactions(links, options, runtime=self._runtime)
        ids = pd.concat([read.table[end] for end in _ENDS]).unique().tolist()
        return _among(read.table, self._accessions(ids), read.account)

    def _accessions(self, string_ids: list[str]) -> dict[str, str]:
        """By UniProt's links to STRING, else by name; in each, reviewed entries come first."""
        reviewed = (self._entries["reviewed"] == "reviewed").to_numpy()
        links = self._entries[["protein"]].assign(
            aliases=self._entries["string"].str.replace(r"(^|;)\s*\d+\.", "|", regex=True)
        )
        links["aliases"] = links["aliases"].str.rstrip(";")
        named_reviewed = self.proteins["protein"].isin(links["protein"][reviewed])
        found: dict[str, str] = {}
        for table in (links[reviewed], links, self.proteins[named_reviewed], self.proteins):
            missing = [string_id for string_id in string_ids if string_id not in found]
            found |= IdMatcher.of_proteins(table).match_all(missing).found
        return found


def _among(
    pairs: pd.DataFrame, accessions: dict[str, str], account: Account
) -> tuple[pd.DataFrame, Account]:
    """Each pair of known proteins once, by accession, with its highest strength."""
    ends = pd.DataFrame({end: pairs[end].map(accessions) for end in _ENDS})
    unknown = ends.isna().any(axis=1)
    examples = (" ".join(pair) for pair in pairs.loc[unknown, _ENDS].itertuples(index=False))
    account.leave_out("a protein is not among the UniProt entries", unknown.sum(), examples)
    # Two genes of one protein, such as a histone, interacting is no evidence of a homodimer.
    twins = (ends["protein_a"] == ends["protein_b"]) & (pairs["protein_a"] != pairs["protein_b"])
    account.leave_out("both genes make the same protein", twins.sum())
    pairs = pairs[~unknown & ~twins].copy()
    pairs[_ENDS] = np.sort(ends[~unknown & ~twins].to_numpy(dtype=str), axis=1)
    distinct = pairs.groupby(_ENDS, as_index=False).max()
    account.leave_out("the same pair again, or in the other direction", len(pairs) - len(distinct))
    account.taken = len(distinct)
    return distinct, account
