"""Comparing methods on a user's own network."""

from typing import ClassVar

from ppi.domains.evaluation.evaluate import evaluate
from ppi.domains.evaluation.options import EvaluationOptions
from ppi.domains.evaluation.structures import References
from ppi.domains.methods.table import DEFAULT_METHOD, METHODS
from ppi.formats.interactions import read_pairs
from ppi.formats.structures import read_domain_pairs
from ppi.operations.framework import Context, Result, Source
from ppi.operations.framework.fields import attachment, group, option, source
from ppi.operations.framework.provenance import provenance
from ppi.operations.framework.request import options_of
from ppi.operations.requests.domains.networks import OnNetwork, Screens, further_screens, network_of


class EvaluateRequest(OnNetwork):
    """Compare methods on held-out pairs or proteins, and against structures.

    The table has a row for each method and for each baseline, with 95% intervals. To judge
    strengths, name a method that fits them, such as blend.
    """

    extra_tables: ClassVar = {
        "curves": "Points of the ROC and precision-recall curves on held-out interactions.",
        "calibration": "Expected and observed interactions in ten bins.",
        "errors": "The distribution of the errors in held-out strengths.",
        "reference_curves": "Points of the same curves against the reference.",
        "reference_calibration": "The mean chance of contact and the confirmed share, in bins.",
    }

    method: tuple[str, ...] = option((DEFAULT_METHOD, "em", "association"), "What to compare.")
    reference: Source | None = source(
        "Domain pairs known to interact: a table, or 3did's flat file.", optional=True
    )
    direct_reference: Source | None = source(
        "Protein pairs known to touch, to test which partners are direct.", optional=True
    )
    with_: Screens = further_screens()
    report: str | None = attachment("A self-contained report with tables and curves.", "html")
    evaluation: EvaluationOptions = group(EvaluationOptions)

    def run(self, context: Context) -> Result:
        contacts = direct = None
        if self.reference is not None:
            contacts = read_domain_pairs(self.reference).table
        if self.direct_reference is not None:
            direct = read_pairs(self.direct_reference, "direct_reference").table
        methods = {name: options_of(METHODS[name], self.options) for name in self.method}
        known = None if contacts is None and direct is None else References(contacts, direct)
        evaluation = evaluate(network_of(self), methods, self.evaluation, known, context.runtime)
        evaluation.summary.update(read=self.reads(), provenance=provenance(self))
        files = {}
        if self.report:
            from ppi.reports.evaluation import evaluation_report

            files["report"] = evaluation_report(evaluation)
        return Result(evaluation.table, evaluation.summary, evaluation.tables, files)
