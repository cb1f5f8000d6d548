"""Comparing methods on a user's own network."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

from ppi.core.options import option
from ppi.domains.evaluation.evaluate import evaluate
from ppi.domains.evaluation.options import EvaluationOptions
from ppi.domains.evaluation.references import References
from ppi.domains.methods.table import DEFAULT_METHOD, METHODS
from ppi.domains.network.screen import NetworkOptions
from ppi.formats.interactions import read_pairs
from ppi.formats.options import ReadOptions
from ppi.formats.side_tables import SIDE_TABLES
from ppi.formats.source import Source
from ppi.formats.structures import read_domain_pairs
from ppi.operations.framework.context import Context
from ppi.operations.framework.fields import (
    attachment,
    group,
    method_options,
    source,
)
from ppi.operations.framework.provenance import provenance
from ppi.operations.framework.request import Request, options_of
from ppi.operations.framework.result import Result
from ppi.operations.requests.domains import networks

_REFERENCES = "reference", "direct_reference"


class EvaluateRequest(Request[Result], optional_sources=SIDE_TABLES):
    """Compare methods on held-out pairs or proteins, and against structures.

    The table has a row for each method and for each baseline, with 95% intervals. To judge
    strengths, name a method that fits them, such as blend.
    """

    optional_arguments = ("domains",)
    extra_tables: ClassVar[Mapping[str, str]] = {
        "curves": "Points of the ROC and precision-recall curves on held-out interactions.",
        "calibration": "Expected and observed interactions in ten bins.",
        "errors": "The distribution of the errors in held-out strengths.",
        "reference_curves": "Points of the same curves against the reference.",
        "reference_calibration": "The mean chance of contact and the confirmed share, in bins.",
    }

    interactions: Source = source(networks.INTERACTIONS_HELP)
    domains: Source | None = source(networks.DOMAINS_HELP, optional=True)
    method: tuple[str, ...] = option((DEFAULT_METHOD, "em", "association"), "What to compare.")
    reference: Source | None = source(
        "Domain pairs known to interact: a table, or 3did's flat file.", optional=True
    )
    direct_reference: Source | None = source(
        "Protein pairs known to touch, to test which partners are direct.", optional=True
    )
    with_: networks.Screens = source(networks.WITH_HELP, parts=networks.PARTS, repeated=True)
    report: str | None = attachment("A self-contained report with tables and curves.", "html")
    options: Mapping[str, Any] = method_options(METHODS, chosen_by="method")
    evaluation: EvaluationOptions = group(EvaluationOptions)
    reading: ReadOptions = group(ReadOptions)
    network: NetworkOptions = group(NetworkOptions)

    def __post_init__(self) -> None:
        networks.take_folder(self)
        super().__post_init__()

    def run(self, context: Context) -> Result:
        runtime, reads = context.runtime, {}
        if self.reference is not None:
            reads["reference"] = read_domain_pairs(self.reference)
        if self.direct_reference is not None:
            reads["direct_reference"] = read_pairs(self.direct_reference)
        network, read = networks.network_of(self)
        methods = {name: options_of(METHODS[name], self.options) for name in self.method}
        known = (reads[role].table if role in reads else None for role in _REFERENCES)
        references = References(*known) if reads else None
        evaluation = evaluate(network, methods, self.evaluation, references, runtime)
        read |= {role: reference.summary() for role, reference in reads.items()}
        evaluation.summary.update(read=read, provenance=provenance(self))
        files = {}
        if self.report:
            from ppi.reports.evaluation import evaluation_report

            files["report"] = evaluation_report(evaluation)
        return Result(evaluation.table, evaluation.summary, evaluation.tables, files)
