"""The table of inference methods."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ppi.core.methods import Method, MethodTable
from ppi.core.runtime import Runtime
from ppi.domains.methods import counting, programs, svm
from ppi.domains.methods.blend import method as blend
from ppi.domains.methods.dpea import method as dpea
from ppi.domains.methods.em import method as em
from ppi.domains.methods.evidence import method as evidence
from ppi.domains.methods.fit import Fit
from ppi.domains.model.prediction import NoisyOr, State
from ppi.domains.network.problem import Problem

DEFAULT_METHOD = "evidence"


@dataclass(frozen=True, kw_only=True)
class InferenceMethod(Method[Callable[[Problem, Any, Runtime], Fit]]):
    # Whether it fits the strengths of the listed pairs, rather than which pairs interact.
    numerical: bool = False
    # Whether it must leave out the interactions of a protein without domains.
    needs_domains: bool = True
    # The type of its fits' state. None for a method that only ranks domain pairs.
    state: type[State] | None = NoisyOr


METHODS = MethodTable(
    "method",
    InferenceMethod.of("evidence", evidence.fit, state=evidence.EvidenceState, needs_domains=False),
    InferenceMethod.of("association", counting.association),
    InferenceMethod.of("em", em.fit),
    InferenceMethod.of("lpbn", programs.lpbn),
    InferenceMethod.of("lpem", programs.lpem),
    InferenceMethod.of("emlp", programs.emlp),
    InferenceMethod.of("svm", svm.fit, state=svm.CalibratedMargin),
    InferenceMethod.of("blend", blend.fit, numerical=True, state=blend.BlendState),
    InferenceMethod.of("asnm", counting.asnm, numerical=True),
    InferenceMethod.of("lpnm", programs.lpnm, numerical=True),
    InferenceMethod.of("apm", counting.apm, numerical=True),
    InferenceMethod.of("dpea", dpea.fit),
    InferenceMethod.of("parsimony", programs.parsimony, state=None),
    InferenceMethod.of("cosine", counting.cosine, state=None),
)
