"""Who touches whom in a complex or a pull-down."""

from typing import Any, ClassVar

import pandas as pd

from ppi.core.errors import InputError
from ppi.domains.queries.complexes.preys import prey_calls
from ppi.domains.queries.complexes.probabilities import LIKELY
from ppi.domains.queries.complexes.subunits import subunit_pairs
from ppi.domains.queries.interfaces import has_own_structure
from ppi.domains.queries.sites import contacts_of
from ppi.formats import Read, Source
from ppi.formats.complexes import read_purified
from ppi.formats.pulldowns import GIVEN
from ppi.formats.unmatched import nothing_matches
from ppi.operations.framework import Context, Result
from ppi.operations.framework.fields import FOLDER, attachment, option, source
from ppi.operations.requests.domains.interfaces import MAX_ALPHAFOLD_JOBS, PADDING, alphafold_jobs
from ppi.operations.requests.domains.lookup_costs import SITE, UNBOUNDED, Costs, read_if_small
from ppi.operations.requests.domains.model_kind import OnModel

_LEADING = (
    *("bait", "prey", "direct", "bridge", "domain_a", "domain_b", "confidence"),
    *("bait_name", "prey_name", "bridge_name", "call", "bridge_direct", "bridge_interface"),
)


class ComplexRequest(OnModel[Result]):
    """Say who touches whom in a complex or a pull-down.

    For a list of subunits, each pair gets its chance of contact, given that they form one complex,
    and 'wired' marks the likeliest way in which they hang together. For a table of baits and preys,
    each prey that passes the table's cut is called direct, or bridged by another prey.
    """

    optional_arguments = ("members",)
    extra_tables: ClassVar = {
        "wiring": "The likeliest contacts alone. For Cytoscape, give a .graphml or .sif file."
    }

    members: Source | None = source(
        "A list of subunits, a table of complexes, or a pull-down.", optional=True
    )
    names: tuple[str, ...] = option((), "The subunits or the preys themselves, in place of a file.")
    bait: str | None = option(None, "The bait of a list of preys, or one of a table's baits.")
    cut: float | None = option(
        None, "The score that a prey must reach. By default the usual one, such as a BFDR of 0.05."
    )
    alphafold: str | None = attachment(
        "The jobs that would settle most, for AlphaFold 3, its Server, ColabFold and Boltz.", FOLDER
    )
    jobs: int = option(20, "How many such jobs to write.", at_least=1, at_most=MAX_ALPHAFOLD_JOBS)
    report: str | None = attachment("A self-contained report with a picture of the wiring.", "html")

    def is_quick(self) -> bool:
        return True

    def estimated_bytes(self, context: Context) -> int:
        model = self.load_model(context)
        rows = read_if_small(lambda source: self._read(), self._source())
        if rows is None:
            return UNBOUNDED
        pairs = 2 * len(rows) if "prey" in rows else len(rows) ** 2 // 2
        scored = len(rows) * (len(rows) + len(model.annotation.proteins))
        return pairs * model.cached(Costs).of_a_pair + scored * SITE

    def run(self, context: Context) -> Result:
        model, runtime = self.load_model(context), context.runtime
        contacts_of(model)
        read = self._read()
        if "prey" in read.table:
            calls, pairs, notes = prey_calls(model, read.table, self.bait, runtime)
            table = _with_given_columns(calls, read)
        else:
            pairs, notes = subunit_pairs(model, read.table, runtime)
            table = pairs
        if table["direct"].isna().all():
            finding = f"The model can answer for none of its pairs ({table['reason'].iloc[0]})."
            keys = [key for key in ("protein", "bait", "prey") if key in read.table]
            raise nothing_matches(read, keys, model.matcher.match, finding)
        wiring = pairs[pairs["wired"] | (pairs["direct"] >= LIKELY)].reset_index(drop=True)
        summary: dict[str, Any] = model.about | {"notes": model.caveats + notes}
        summary |= {"read": {"members": read.summary()}, "pairs": len(table)}
        files = {}
        if self.alphafold:
            doubtful = _most_in_doubt(pairs).head(self.jobs).reset_index(drop=True)
            files["alphafold"] = alphafold_jobs(model, doubtful, PADDING, summary["notes"])
        if self.report:
            from ppi.reports.complexes import complex_report

            files["report"] = complex_report(table, wiring, summary)
        return Result(table, summary, {"wiring": wiring}, files)

    def _source(self) -> Source:
        if (self.members is None) == (not self.names):
            raise InputError("Give either a file of `members`, or their `names`.")
        # As a table, since a bare list would be split at spaces, or read as having a header.
        named = pd.DataFrame({"prey" if self.bait else "protein": self.names})
        return named if self.members is None else self.members

    def _read(self) -> Read:
        return read_purified(self._source(), self.bait is not None, self.cut)


def _with_given_columns(calls: pd.DataFrame, read: Read) -> pd.DataFrame:
    """The user's columns follow the answer's. One that is named as one of ours gains _given."""
    given = read.table.filter(regex=f"^{GIVEN}").rename(columns=lambda n: n.removeprefix(GIVEN))
    repeats = [end for end in ("bait", "prey") if end in given and read.columns[end] == [end]]
    table = calls[[*_LEADING, *calls.columns.drop(list(_LEADING))]]
    given = given.drop(columns=repeats).rename(columns=lambda n: n + "_given" * (n in table))
    return table.join(given).reset_index(drop=True)


def _most_in_doubt(pairs: pd.DataFrame) -> pd.DataFrame:
    """The pairs that have no structure or prediction yet, each once, the nearest to even first."""
    doubt = (pairs["direct"] - 0.5).abs().dropna().sort_values(kind="stable")
    pairs = pairs.loc[doubt.index][~has_own_structure(pairs)[doubt.index]]
    return pairs[~pairs[["id_a", "id_b"]].apply(frozenset, axis=1).duplicated()]
