# Generated from the request types by `make api`. Do not edit.
# ruff: noqa
# fmt: off
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict, Unpack, overload

from ppi.core.runtime import Runtime
from ppi.operations.framework.inputs import Input
from ppi.domains.model.model import Model
from ppi.enrichment.library import Library
from ppi.expression.trained import TrainedClassifier
from ppi.operations.framework.request import Request
from ppi.operations.framework.result import Result
from ppi.operations.workspace import calls
from ppi.operations.workspace.base import Workspace

__all__ = ['batch', 'add_dataset', 'add_gene_sets', 'apply_classifier', 'cancel_job',
        'check_samples', 'classify', 'clear_jobs', 'cluster', 'delete_dataset', 'delete_model',
        'distances', 'download', 'enrich', 'enrich_clusters', 'enrich_domains', 'enrich_partners',
        'enrich_selection', 'evaluate', 'example', 'explain_pair', 'export_model', 'get_job',
        'get_model', 'import_model', 'infer', 'interfaces', 'job_result', 'link_genes',
        'list_datasets', 'list_domain_pairs', 'list_jobs', 'list_methods', 'list_models',
        'list_solvers', 'lookup', 'lookup_domain', 'normalize', 'predict', 'reduce', 'run',
        'screen', 'search_proteins', 'select_genes', 'simulate', 'structures', 'submit', 'update',
        'variants', 'wait_for_job', 'watch_job']
NAMES: list[str]
INFER_HELP: str

_local: Workspace
add_dataset = _local.add_dataset
add_gene_sets = _local.add_gene_sets
apply_classifier = _local.apply_classifier
cancel_job = _local.cancel_job
check_samples = _local.check_samples
classify = _local.classify
clear_jobs = _local.clear_jobs
cluster = _local.cluster
delete_dataset = _local.delete_dataset
delete_model = _local.delete_model
distances = _local.distances
download = _local.download
enrich = _local.enrich
enrich_clusters = _local.enrich_clusters
enrich_domains = _local.enrich_domains
enrich_partners = _local.enrich_partners
enrich_selection = _local.enrich_selection
evaluate = _local.evaluate
example = _local.example
explain_pair = _local.explain_pair
export_model = _local.export_model
get_job = _local.get_job
get_model = _local.get_model
import_model = _local.import_model
interfaces = _local.interfaces
job_result = _local.job_result
link_genes = _local.link_genes
list_datasets = _local.list_datasets
list_domain_pairs = _local.list_domain_pairs
list_jobs = _local.list_jobs
list_methods = _local.list_methods
list_models = _local.list_models
list_solvers = _local.list_solvers
lookup = _local.lookup
lookup_domain = _local.lookup_domain
normalize = _local.normalize
predict = _local.predict
reduce = _local.reduce
run = _local.run
screen = _local.screen
search_proteins = _local.search_proteins
select_genes = _local.select_genes
simulate = _local.simulate
structures = _local.structures
submit = _local.submit
update = _local.update
variants = _local.variants
wait_for_job = _local.wait_for_job
watch_job = _local.watch_job

def infer(interactions: Input, domains: Input | None = None, method: str = 'evidence',
        with_: tuple[Input, Input] | Sequence[tuple[Input, Input]] = (), *,
        runtime: Runtime | None = None, **options: Unpack[calls.InferKeywords]) -> Model:
    """Infer which domain pairs interact, from a network and each protein's domains.

    Returns the `Model`, whose `domain_pairs` holds every candidate, best score first."""

@overload
def batch(operation: Literal['infer'], each: Mapping[str, Sequence[Any]], *,
        interactions: Input = ..., domains: Input | None = ..., method: str = ...,
        with_: tuple[Input, Input] | Sequence[tuple[Input, Input]] = ...,
        **options: Unpack[calls.InferKeywords]) -> list[Request[Result]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: Literal['update'], each: Mapping[str, Sequence[Any]], *,
        model: str | Model = ..., screen: Input | Sequence[Input] = ..., with_: tuple[Input,
        Input] | Sequence[tuple[Input, Input]] = ...,
        **options: Unpack[calls.UpdateKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['predict'], each: Mapping[str, Sequence[Any]], *,
        model: str | Model = ..., pairs: Input = ..., domains: Input | None = ...,
        embeddings: Input | None = ..., proteins: Input | None = ...,
        **options: Unpack[calls.PredictKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['screen'], each: Mapping[str, Sequence[Any]], *,
        model: str | Model = ..., top: int = ..., min_probability: float = ...,
        new_only: bool = ..., among: Input | None = ..., against: Input | None = ...,
        domains: Input | None = ..., embeddings: Input | None = ..., proteins: Input | None = ...,
        **options: Unpack[calls.ScreenKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['interfaces'], each: Mapping[str, Sequence[Any]], *,
        model: str | Model = ..., pairs: Input | None = ..., top: int | None = ...,
        unsolved: bool = ..., alphafold: Literal['zip'] | None = ..., padding: int = ...,
        **options: Unpack[calls.InterfacesKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['structures'], each: Mapping[str, Sequence[Any]], *,
        model: str | Model = ..., paths: Input | Sequence[Input] = ...) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['variants'], each: Mapping[str, Sequence[Any]], *,
        model: str | Model = ..., protein: str | None = ..., without: str | Sequence[str] = ...,
        sequence: str | None = ..., fasta: Input | None = ..., change: str | Sequence[str] = ...,
        changes: Input | None = ...,
        **options: Unpack[calls.VariantsKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['evaluate'], each: Mapping[str, Sequence[Any]], *,
        interactions: Input = ..., domains: Input | None = ..., method: str | Sequence[str] = ...,
        reference: Input | None = ..., direct_reference: Input | None = ..., with_: tuple[Input,
        Input] | Sequence[tuple[Input, Input]] = ..., report: Literal['html'] | None = ...,
        **options: Unpack[calls.EvaluateKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['simulate'], each: Mapping[str, Sequence[Any]],
        **options: Unpack[calls.SimulateKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['check_samples'], each: Mapping[str, Sequence[Any]], *,
        matrix: Input = ..., labels: Input | None = ..., samples_in_rows: bool = ...,
        **options: Unpack[calls.CheckSamplesKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['normalize'], each: Mapping[str, Sequence[Any]], *,
        matrix: Input = ..., method: str = ..., samples_in_rows: bool = ...,
        samples: str | Sequence[str] = ..., report: Literal['html'] | None = ...,
        **options: Unpack[calls.NormalizeKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['select_genes'], each: Mapping[str, Sequence[Any]], *,
        matrix: Input = ..., labels: Input = ..., method: str = ..., genes: int | None = ...,
        fold_change: float | None = ..., seed: int = ..., volcano: Literal['png',
        'svg'] | None = ..., report: Literal['html'] | None = ...,
        **options: Unpack[calls.SelectGenesKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['classify'], each: Mapping[str, Sequence[Any]], *, matrix: Input = ...,
        labels: Input = ..., select: str = ..., genes: int | None = ..., reduce: str | None = ...,
        classifier: str = ..., estimate: str = ..., test: Input | None = ...,
        test_labels: Input | None = ..., split: str | None = ..., sizes: int | Sequence[int] = ...,
        bias: bool = ..., permutations: int = ..., seed: int = ...,
        report: Literal['html'] | None = ...,
        **options: Unpack[calls.ClassifyKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['apply_classifier'], each: Mapping[str, Sequence[Any]], *,
        classifier: str | TrainedClassifier = ..., matrix: Input = ..., labels: Input | None = ...,
        max_absent: float = ..., call_unlike: bool = ...,
        **options: Unpack[calls.ApplyClassifierKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['reduce'], each: Mapping[str, Sequence[Any]], *, matrix: Input = ...,
        method: str = ..., labels: Input | None = ..., samples_in_rows: bool = ...,
        report: Literal['html'] | None = ...,
        **options: Unpack[calls.ReduceKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['cluster'], each: Mapping[str, Sequence[Any]], *, matrix: Input = ...,
        axis: Literal['genes', 'samples', 'both'] = ..., sample_clusters: int | None = ...,
        report: Literal['html'] | None = ...,
        **options: Unpack[calls.ClusterKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['distances'], each: Mapping[str, Sequence[Any]], *,
        matrix: Input = ..., axis: Literal['genes', 'samples'] = ..., top: int | None = ...,
        **options: Unpack[calls.DistancesKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['enrich'], each: Mapping[str, Sequence[Any]], *, genes: Input = ...,
        background: Input | None = ...,
        **options: Unpack[calls.EnrichKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['add_gene_sets'], each: Mapping[str, Sequence[Any]],
        **options: Unpack[calls.AddGeneSetsKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['enrich_clusters'], each: Mapping[str, Sequence[Any]], *,
        matrix: Input = ...,
        **options: Unpack[calls.EnrichClustersKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['enrich_selection'], each: Mapping[str, Sequence[Any]], *,
        matrix: Input = ..., labels: Input = ...,
        **options: Unpack[calls.EnrichSelectionKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['enrich_partners'], each: Mapping[str, Sequence[Any]], *,
        model: str | Model = ..., protein: str = ..., partners: int = ..., new_only: bool = ...,
        min_probability: float = ..., any_degree: bool = ...,
        **options: Unpack[calls.EnrichPartnersKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['enrich_domains'], each: Mapping[str, Sequence[Any]], *,
        genes: Input = ..., domains: Input = ..., background: Input | None = ...,
        domain_names: Input | None = ..., domain_database: Literal['pfam', 'interpro', 'cdd',
        'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily'] | None = ...,
        **options: Unpack[calls.EnrichDomainsKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['link_genes'], each: Mapping[str, Sequence[Any]], *,
        model: str | Model = ..., matrix: Input = ..., labels: Input | None = ...,
        gene_list: Input | None = ..., top: int = ..., min_probability: float = ...,
        **options: Unpack[calls.LinkGenesKeywords]) -> list[Request[Result]]: ...
@overload
def batch(operation: Literal['import_model'], each: Mapping[str, Sequence[Any]], *,
        file: Input = ..., **options: Unpack[calls.ImportModelKeywords]) -> list[Request[Result]]: ...
