# Generated from the request types by `make api`. Do not edit.
# ruff: noqa
# fmt: off
from typing import Any, Literal, Optional, Union, overload
from ppi.domains.model.model import Model
from ppi.operations.framework.inputs import Input
from collections.abc import Mapping
from collections.abc import Sequence
from ppi.core.runtime import Runtime
from ppi.domains.model.model import Model
from ppi.enrichment.library import Library
from ppi.expression.trained import TrainedClassifier
from ppi.operations.framework.request import Request
from ppi.operations.workspace.base import Workspace
from typing import Any

__all__ = ['batch', 'add_dataset', 'add_gene_sets', 'apply_classifier', 'cancel_job',
'check_samples', 'classify', 'clear_jobs', 'cluster', 'complex', 'delete_dataset', 'delete_model',
'distances', 'download', 'enrich', 'enrich_clusters', 'enrich_domains', 'enrich_partners',
'enrich_selection', 'evaluate', 'example', 'explain_pair', 'export_model', 'get_job', 'get_model',
'import_model', 'infer', 'interfaces', 'job_result', 'link_genes', 'list_datasets',
'list_domain_pairs', 'list_jobs', 'list_methods', 'list_models', 'list_solvers', 'lookup',
'lookup_domain', 'normalize', 'predict', 'reduce', 'run', 'screen', 'search_proteins',
'select_genes', 'simulate', 'structures', 'submit', 'update', 'variants', 'wait_for_job',
'watch_job']
NAMES: list[str]
FITS: dict[str, str]
_local: Workspace
add_dataset = _local.add_dataset
add_gene_sets = _local.add_gene_sets
apply_classifier = _local.apply_classifier
cancel_job = _local.cancel_job
check_samples = _local.check_samples
classify = _local.classify
clear_jobs = _local.clear_jobs
cluster = _local.cluster
complex = _local.complex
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
variants = _local.variants
wait_for_job = _local.wait_for_job
watch_job = _local.watch_job
def infer(interactions: 'Input',
        domains: 'Input | None' = None,
        method: str = 'evidence',
        with_: 'tuple[Input, Input] | Sequence[tuple[Input, Input]]' = (),
        *,
        save: str | None = None,
        overwrite: bool = False,
        proteins: 'Input | None' = None,
        sequences: 'Input | None' = None,
        domain_names: 'Input | None' = None,
        structures: 'Input | Sequence[Input]' = (),
        motifs: 'tuple[Input, Input] | None' = None,
        embeddings: 'Input | None' = None,
        options: Mapping[str, Any] | None = None,
        interactions_format: Optional[Literal['table', 'mitab', 'biogrid', 'string', 'hippie', 'sif']] = None,
        domains_format: Optional[Literal['table', 'interproscan', 'hmmer', 'pfam', 'protein2ipr', 'uniprot']] = None,
        organism: str | None = None,
        min_score: float | None = None,
        min_count: int | None = None,
        experiments: str | Sequence[str] = (),
        score_column: str | None = None,
        domain_database: Optional[Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily']] = None,
        max_evalue: float = 0.01,
        columns: str | Sequence[str] | Mapping[str, str | int] = (),
        sheet: str | None = None,
        universe: Literal['network', 'annotated'] = 'network',
        self_pairs: Literal['auto', 'include', 'exclude'] = 'auto',
        negatives: Literal['auto', 'unlisted', 'listed'] = 'auto',
        strength_cut: float = 0.0,
        use_strengths: bool = True,
        false_negative_rate: float = 0.8,
        false_positive_rate: float = 0.00025,
        max_iterations: int | None = ...,
        time_limit: float | None = ...,
        tolerance: float = ...,
        accelerate: bool = True,
        solver: str = 'highs',
        gap: float = 0.0002,
        threshold: float | None = None,
        margin: float = 0.01,
        negative_weight: float = 1.0,
        start_floor: float = 0.0001,
        leeway: float = 0.05,
        probability_cap: float = 0.999,
        cost: float = 1.0,
        calibration_folds: int = 3,
        seed: int = 0,
        floor: float = 0.001,
        reliability: float = 0.5,
        samples: int = 100,
        runtime: Runtime | None = None) -> Model:
    """Infer which domain pairs interact, from a network and each protein's domains.

    Returns the `Model`, whose `domain_pairs` holds every candidate, best score first."""
def update(model: 'str | Model',
        screen: 'Input | Sequence[Input]' = (),
        with_: 'tuple[Input, Input] | Sequence[tuple[Input, Input]]' = (),
        *,
        save: str | None = None,
        overwrite: bool = False,
        proteins: 'Input | None' = None,
        sequences: 'Input | None' = None,
        domain_names: 'Input | None' = None,
        structures: 'Input | Sequence[Input]' = (),
        motifs: 'tuple[Input, Input] | None' = None,
        embeddings: 'Input | None' = None,
        interactions_format: Optional[Literal['table', 'mitab', 'biogrid', 'string', 'hippie', 'sif']] = None,
        domains_format: Optional[Literal['table', 'interproscan', 'hmmer', 'pfam', 'protein2ipr', 'uniprot']] = None,
        organism: str | None = None,
        min_score: float | None = None,
        min_count: int | None = None,
        experiments: str | Sequence[str] = (),
        score_column: str | None = None,
        domain_database: Optional[Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily']] = None,
        max_evalue: float = 0.01,
        columns: str | Sequence[str] | Mapping[str, str | int] = (),
        sheet: str | None = None,
        runtime: Runtime | None = None) -> Model:
    """Add structures, a screen or other tables to a model. Returns the new `Model`."""
@overload
def batch(operation: "Literal['add_gene_sets']",
        each: Mapping[str, Sequence[Any]],
        *,
        save: str | None = ...,
        overwrite: bool = ...,
        sets: 'Input | Sequence[Input]' = ...,
        ontology: 'Input | None' = ...,
        annotations: 'Input | None' = ...,
        domains: 'Input | None' = ...,
        organism: str | None = ...,
        exclude_evidence: str | Sequence[str] = ...,
        domain_database: Optional[Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily']] = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['apply_classifier']",
        each: Mapping[str, Sequence[Any]],
        *,
        classifier: str | TrainedClassifier = ...,
        matrix: 'Input' = ...,
        labels: 'Input | None' = ...,
        max_absent: float = ...,
        call_unlike: bool = ...,
        label_column: str | None = ...,
        groups: str | None = ...,
        samples: str | Sequence[str] = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['check_samples']",
        each: Mapping[str, Sequence[Any]],
        *,
        matrix: 'Input' = ...,
        labels: 'Input | None' = ...,
        samples_in_rows: bool = ...,
        log: Literal['auto', 'yes', 'no'] = ...,
        floor: float | None = ...,
        ceiling: float | None = ...,
        min_fold: float | None = ...,
        min_range: float | None = ...,
        max_missing: float = ...,
        quantiles: bool = ...,
        standardize: Optional[Literal['none', 'genes', 'arrays', 'both']] = ...,
        impute: Optional[Literal['mean', 'median']] = ...,
        counts: Literal['auto', 'yes', 'no'] = ...,
        level: Literal['auto', 'yes', 'no'] = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...,
        label_column: str | None = ...,
        groups: str | None = ...,
        samples: str | Sequence[str] = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['classify']",
        each: Mapping[str, Sequence[Any]],
        *,
        matrix: 'Input' = ...,
        labels: 'Input' = ...,
        select: str = ...,
        genes: int | None = ...,
        reduce: str | None = ...,
        classifier: str = ...,
        estimate: str = ...,
        test: 'Input | None' = ...,
        test_labels: 'Input | None' = ...,
        split: str | None = ...,
        sizes: int | Sequence[int] = ...,
        bias: bool = ...,
        permutations: int = ...,
        seed: int = ...,
        report: Optional[Literal['html']] = ...,
        save: str | None = ...,
        overwrite: bool = ...,
        id_map: 'Input | None' = ...,
        select_options: Mapping[str, Any] | None = ...,
        reduce_options: Mapping[str, Any] | None = ...,
        classifier_options: Mapping[str, Any] | None = ...,
        estimate_options: Mapping[str, Any] | None = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...,
        label_column: str | None = ...,
        groups: str | None = ...,
        samples: str | Sequence[str] = ...,
        log: Literal['auto', 'yes', 'no'] = ...,
        floor: float | None = ...,
        ceiling: float | None = ...,
        min_fold: float | None = ...,
        min_range: float | None = ...,
        max_missing: float = ...,
        quantiles: bool = ...,
        standardize: Optional[Literal['none', 'genes', 'arrays', 'both']] = ...,
        impute: Optional[Literal['mean', 'median']] = ...,
        counts: Literal['auto', 'yes', 'no'] = ...,
        level: Literal['auto', 'yes', 'no'] = ...,
        correction: Literal['bh', 'by', 'holm', 'bonferroni'] = ...,
        penalty: float = ...,
        tolerance: float = ...,
        drop: float = ...,
        single_below: int | None = ...,
        entropy_cut: float = ...,
        mean_cut: float = ...,
        flat: float = ...,
        alpha: float = ...,
        candidates: int = ...,
        subsets: int = ...,
        subset_size: int = ...,
        accuracy: float | None = ...,
        ridge: float = ...,
        increment: int = ...,
        longest: int = ...,
        fold: float = ...,
        deviations: float = ...,
        components: int | None = ...,
        variance: float = ...,
        width: float | None = ...,
        shrinkage: float | None = ...,
        neighbours: int = ...,
        good: str | None = ...,
        sensitivity: float | None = ...,
        kernel: Literal['linear', 'polynomial', 'rbf', 'sigmoid'] = ...,
        cost: float | None = ...,
        gamma: float | None = ...,
        degree: int = ...,
        folds: int = ...,
        repeats: int = ...,
        draws: int = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['cluster']",
        each: Mapping[str, Sequence[Any]],
        *,
        matrix: 'Input' = ...,
        labels: 'Input | None' = ...,
        label_column: str | None = ...,
        gene_list: 'Input | None' = ...,
        genes: int | None = ...,
        axis: Literal['genes', 'samples', 'both'] = ...,
        sample_clusters: int | None = ...,
        report: Optional[Literal['html']] = ...,
        id_map: 'Input | None' = ...,
        sets: 'Input | Sequence[Input]' = ...,
        ontology: 'Input | None' = ...,
        annotations: 'Input | None' = ...,
        domains: 'Input | None' = ...,
        library: str | Library | None = ...,
        samples_in_rows: bool = ...,
        distance: str = ...,
        distance_options: Mapping[str, Any] | None = ...,
        most_variable: int | None = ...,
        samples: str | Sequence[str] = ...,
        method: str = ...,
        options: Mapping[str, Any] | None = ...,
        heat_map: Optional[Literal['png', 'svg']] = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...,
        organism: str | None = ...,
        exclude_evidence: str | Sequence[str] = ...,
        domain_database: Optional[Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily']] = ...,
        log: Literal['auto', 'yes', 'no'] = ...,
        floor: float | None = ...,
        ceiling: float | None = ...,
        min_fold: float | None = ...,
        min_range: float | None = ...,
        max_missing: float = ...,
        quantiles: bool = ...,
        standardize: Optional[Literal['none', 'genes', 'arrays', 'both']] = ...,
        impute: Optional[Literal['mean', 'median']] = ...,
        counts: Literal['auto', 'yes', 'no'] = ...,
        level: Literal['auto', 'yes', 'no'] = ...,
        min_window: int | None = ...,
        max_shift: int | None = ...,
        null_series: int = ...,
        smoothness: float | None = ...,
        seed: int = ...,
        clusters: int | None = ...,
        linkage: Literal['average', 'complete', 'single', 'ward'] = ...,
        height: float | None = ...,
        starts: int = ...,
        max_iterations: int = ...,
        max_spread: float = ...,
        min_genes: int = ...,
        max_overlap: float = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['complex']",
        each: Mapping[str, Sequence[Any]],
        *,
        model: 'str | Model' = ...,
        members: 'Input | None' = ...,
        names: str | Sequence[str] = ...,
        bait: str | None = ...,
        cut: float | None = ...,
        alphafold: Optional[Literal['zip']] = ...,
        jobs: int = ...,
        report: Optional[Literal['html']] = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['distances']",
        each: Mapping[str, Sequence[Any]],
        *,
        matrix: 'Input' = ...,
        axis: Literal['genes', 'samples'] = ...,
        top: int | None = ...,
        samples_in_rows: bool = ...,
        distance: str = ...,
        distance_options: Mapping[str, Any] | None = ...,
        most_variable: int | None = ...,
        samples: str | Sequence[str] = ...,
        log: Literal['auto', 'yes', 'no'] = ...,
        floor: float | None = ...,
        ceiling: float | None = ...,
        min_fold: float | None = ...,
        min_range: float | None = ...,
        max_missing: float = ...,
        quantiles: bool = ...,
        standardize: Optional[Literal['none', 'genes', 'arrays', 'both']] = ...,
        impute: Optional[Literal['mean', 'median']] = ...,
        counts: Literal['auto', 'yes', 'no'] = ...,
        level: Literal['auto', 'yes', 'no'] = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...,
        min_window: int | None = ...,
        max_shift: int | None = ...,
        null_series: int = ...,
        smoothness: float | None = ...,
        seed: int = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['enrich']",
        each: Mapping[str, Sequence[Any]],
        *,
        genes: 'Input' = ...,
        background: 'Input | None' = ...,
        running_sum: Optional[Literal['png', 'svg']] = ...,
        sets: 'Input | Sequence[Input]' = ...,
        ontology: 'Input | None' = ...,
        annotations: 'Input | None' = ...,
        domains: 'Input | None' = ...,
        library: str | Library | None = ...,
        id_map: 'Input | None' = ...,
        plot: Optional[Literal['png', 'svg']] = ...,
        report: Optional[Literal['html']] = ...,
        organism: str | None = ...,
        exclude_evidence: str | Sequence[str] = ...,
        domain_database: Optional[Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily']] = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...,
        test: Optional[Literal['enrichment', 'depletion', 'two-sided', 'z', 'gsea', 'camera']] = ...,
        correction: Literal['bh', 'by', 'holm', 'bonferroni'] = ...,
        min_size: int | None = ...,
        max_size: int | None = ...,
        namespaces: str | Sequence[str] = ...,
        annotated_only: bool = ...,
        max_q: float = ...,
        top: int | None = ...,
        fold_redundant: bool | None = ...,
        fold_similarity: float = ...,
        confidence: float = ...,
        correlation: float | None = ...,
        gene_q: float = ...,
        directions: Literal['apart', 'together'] = ...,
        permutations: int = ...,
        seed: int = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['enrich_clusters']",
        each: Mapping[str, Sequence[Any]],
        *,
        matrix: 'Input' = ...,
        id_map: 'Input | None' = ...,
        sets: 'Input | Sequence[Input]' = ...,
        ontology: 'Input | None' = ...,
        annotations: 'Input | None' = ...,
        domains: 'Input | None' = ...,
        library: str | Library | None = ...,
        samples_in_rows: bool = ...,
        distance: str = ...,
        distance_options: Mapping[str, Any] | None = ...,
        most_variable: int | None = ...,
        samples: str | Sequence[str] = ...,
        method: str = ...,
        options: Mapping[str, Any] | None = ...,
        heat_map: Optional[Literal['png', 'svg']] = ...,
        plot: Optional[Literal['png', 'svg']] = ...,
        report: Optional[Literal['html']] = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...,
        organism: str | None = ...,
        exclude_evidence: str | Sequence[str] = ...,
        domain_database: Optional[Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily']] = ...,
        log: Literal['auto', 'yes', 'no'] = ...,
        floor: float | None = ...,
        ceiling: float | None = ...,
        min_fold: float | None = ...,
        min_range: float | None = ...,
        max_missing: float = ...,
        quantiles: bool = ...,
        standardize: Optional[Literal['none', 'genes', 'arrays', 'both']] = ...,
        impute: Optional[Literal['mean', 'median']] = ...,
        counts: Literal['auto', 'yes', 'no'] = ...,
        level: Literal['auto', 'yes', 'no'] = ...,
        test: Optional[Literal['enrichment', 'depletion', 'two-sided', 'z', 'gsea', 'camera']] = ...,
        correction: Literal['bh', 'by', 'holm', 'bonferroni'] = ...,
        min_size: int | None = ...,
        max_size: int | None = ...,
        namespaces: str | Sequence[str] = ...,
        annotated_only: bool = ...,
        max_q: float = ...,
        top: int | None = ...,
        fold_redundant: bool | None = ...,
        fold_similarity: float = ...,
        confidence: float = ...,
        correlation: float | None = ...,
        min_window: int | None = ...,
        max_shift: int | None = ...,
        null_series: int = ...,
        smoothness: float | None = ...,
        seed: int = ...,
        clusters: int | None = ...,
        linkage: Literal['average', 'complete', 'single', 'ward'] = ...,
        height: float | None = ...,
        starts: int = ...,
        max_iterations: int = ...,
        max_spread: float = ...,
        min_genes: int = ...,
        max_overlap: float = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['enrich_domains']",
        each: Mapping[str, Sequence[Any]],
        *,
        genes: 'Input' = ...,
        domains: 'Input' = ...,
        background: 'Input | None' = ...,
        domain_names: 'Input | None' = ...,
        domain_database: Optional[Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily']] = ...,
        id_map: 'Input | None' = ...,
        plot: Optional[Literal['png', 'svg']] = ...,
        report: Optional[Literal['html']] = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...,
        test: Optional[Literal['enrichment', 'depletion', 'two-sided', 'z', 'gsea', 'camera']] = ...,
        correction: Literal['bh', 'by', 'holm', 'bonferroni'] = ...,
        min_size: int | None = ...,
        max_size: int | None = ...,
        namespaces: str | Sequence[str] = ...,
        annotated_only: bool = ...,
        max_q: float = ...,
        top: int | None = ...,
        fold_redundant: bool | None = ...,
        fold_similarity: float = ...,
        confidence: float = ...,
        correlation: float | None = ...,
        gene_q: float = ...,
        directions: Literal['apart', 'together'] = ...,
        permutations: int = ...,
        seed: int = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['enrich_partners']",
        each: Mapping[str, Sequence[Any]],
        *,
        model: 'str | Model' = ...,
        protein: str = ...,
        partners: int = ...,
        new_only: bool = ...,
        min_probability: float = ...,
        any_degree: bool = ...,
        sets: 'Input | Sequence[Input]' = ...,
        ontology: 'Input | None' = ...,
        annotations: 'Input | None' = ...,
        domains: 'Input | None' = ...,
        library: str | Library | None = ...,
        id_map: 'Input | None' = ...,
        plot: Optional[Literal['png', 'svg']] = ...,
        report: Optional[Literal['html']] = ...,
        organism: str | None = ...,
        exclude_evidence: str | Sequence[str] = ...,
        domain_database: Optional[Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily']] = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...,
        test: Optional[Literal['enrichment', 'depletion', 'two-sided', 'z', 'gsea', 'camera']] = ...,
        correction: Literal['bh', 'by', 'holm', 'bonferroni'] = ...,
        min_size: int | None = ...,
        max_size: int | None = ...,
        namespaces: str | Sequence[str] = ...,
        annotated_only: bool = ...,
        max_q: float = ...,
        top: int | None = ...,
        fold_redundant: bool | None = ...,
        fold_similarity: float = ...,
        confidence: float = ...,
        correlation: float | None = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['enrich_selection']",
        each: Mapping[str, Sequence[Any]],
        *,
        matrix: 'Input' = ...,
        labels: 'Input' = ...,
        sets: 'Input | Sequence[Input]' = ...,
        ontology: 'Input | None' = ...,
        annotations: 'Input | None' = ...,
        domains: 'Input | None' = ...,
        library: str | Library | None = ...,
        id_map: 'Input | None' = ...,
        options: Mapping[str, Any] | None = ...,
        method: str = ...,
        genes: int | None = ...,
        gene_q: float = ...,
        seed: int = ...,
        plot: Optional[Literal['png', 'svg']] = ...,
        report: Optional[Literal['html']] = ...,
        organism: str | None = ...,
        exclude_evidence: str | Sequence[str] = ...,
        domain_database: Optional[Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily']] = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...,
        label_column: str | None = ...,
        groups: str | None = ...,
        samples: str | Sequence[str] = ...,
        covariate: str | Sequence[str] = ...,
        contrast: str | Sequence[str] = ...,
        trend: str | None = ...,
        interaction: str | None = ...,
        categorical: str | Sequence[str] = ...,
        numeric: str | Sequence[str] = ...,
        log: Literal['auto', 'yes', 'no'] = ...,
        floor: float | None = ...,
        ceiling: float | None = ...,
        min_fold: float | None = ...,
        min_range: float | None = ...,
        max_missing: float = ...,
        quantiles: bool = ...,
        standardize: Optional[Literal['none', 'genes', 'arrays', 'both']] = ...,
        impute: Optional[Literal['mean', 'median']] = ...,
        counts: Literal['auto', 'yes', 'no'] = ...,
        level: Literal['auto', 'yes', 'no'] = ...,
        test: Optional[Literal['enrichment', 'depletion', 'two-sided', 'z', 'gsea', 'camera']] = ...,
        correction: Literal['bh', 'by', 'holm', 'bonferroni'] = ...,
        min_size: int | None = ...,
        max_size: int | None = ...,
        namespaces: str | Sequence[str] = ...,
        annotated_only: bool = ...,
        max_q: float = ...,
        top: int | None = ...,
        fold_redundant: bool | None = ...,
        fold_similarity: float = ...,
        confidence: float = ...,
        correlation: float | None = ...,
        penalty: float = ...,
        tolerance: float = ...,
        drop: float = ...,
        single_below: int | None = ...,
        entropy_cut: float = ...,
        mean_cut: float = ...,
        flat: float = ...,
        alpha: float = ...,
        candidates: int = ...,
        subsets: int = ...,
        subset_size: int = ...,
        accuracy: float | None = ...,
        ridge: float = ...,
        increment: int = ...,
        longest: int = ...,
        fold: float = ...,
        deviations: float = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['evaluate']",
        each: Mapping[str, Sequence[Any]],
        *,
        interactions: 'Input' = ...,
        domains: 'Input | None' = ...,
        method: str | Sequence[str] = ...,
        reference: 'Input | None' = ...,
        direct_reference: 'Input | None' = ...,
        with_: 'tuple[Input, Input] | Sequence[tuple[Input, Input]]' = ...,
        report: Optional[Literal['html']] = ...,
        proteins: 'Input | None' = ...,
        sequences: 'Input | None' = ...,
        domain_names: 'Input | None' = ...,
        structures: 'Input | Sequence[Input]' = ...,
        motifs: 'tuple[Input, Input] | None' = ...,
        embeddings: 'Input | None' = ...,
        options: Mapping[str, Any] | None = ...,
        interactions_format: Optional[Literal['table', 'mitab', 'biogrid', 'string', 'hippie', 'sif']] = ...,
        domains_format: Optional[Literal['table', 'interproscan', 'hmmer', 'pfam', 'protein2ipr', 'uniprot']] = ...,
        organism: str | None = ...,
        min_score: float | None = ...,
        min_count: int | None = ...,
        experiments: str | Sequence[str] = ...,
        score_column: str | None = ...,
        domain_database: Optional[Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily']] = ...,
        max_evalue: float = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...,
        universe: Literal['network', 'annotated'] = ...,
        self_pairs: Literal['auto', 'include', 'exclude'] = ...,
        negatives: Literal['auto', 'unlisted', 'listed'] = ...,
        strength_cut: float = ...,
        hold_out: Literal['pairs', 'proteins', 'none'] = ...,
        folds: int | None = ...,
        test_share: float | None = ...,
        negatives_per_positive: float = ...,
        without_domains: bool = ...,
        screen_at: int | Sequence[int] = ...,
        precision_at: int | Sequence[int] = ...,
        seed: int = ...,
        use_strengths: bool = ...,
        false_negative_rate: float = ...,
        false_positive_rate: float = ...,
        max_iterations: int | None = ...,
        time_limit: float | None = ...,
        tolerance: float = ...,
        accelerate: bool = ...,
        solver: str = ...,
        gap: float = ...,
        threshold: float | None = ...,
        margin: float = ...,
        negative_weight: float = ...,
        start_floor: float = ...,
        leeway: float = ...,
        probability_cap: float = ...,
        cost: float = ...,
        calibration_folds: int = ...,
        floor: float = ...,
        reliability: float = ...,
        samples: int = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['import_model']",
        each: Mapping[str, Sequence[Any]],
        *,
        file: 'Input' = ...,
        save: str | None = ...,
        overwrite: bool = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['infer']",
        each: Mapping[str, Sequence[Any]],
        *,
        interactions: 'Input' = ...,
        domains: 'Input | None' = ...,
        method: str = ...,
        with_: 'tuple[Input, Input] | Sequence[tuple[Input, Input]]' = ...,
        save: str | None = ...,
        overwrite: bool = ...,
        proteins: 'Input | None' = ...,
        sequences: 'Input | None' = ...,
        domain_names: 'Input | None' = ...,
        structures: 'Input | Sequence[Input]' = ...,
        motifs: 'tuple[Input, Input] | None' = ...,
        embeddings: 'Input | None' = ...,
        options: Mapping[str, Any] | None = ...,
        interactions_format: Optional[Literal['table', 'mitab', 'biogrid', 'string', 'hippie', 'sif']] = ...,
        domains_format: Optional[Literal['table', 'interproscan', 'hmmer', 'pfam', 'protein2ipr', 'uniprot']] = ...,
        organism: str | None = ...,
        min_score: float | None = ...,
        min_count: int | None = ...,
        experiments: str | Sequence[str] = ...,
        score_column: str | None = ...,
        domain_database: Optional[Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily']] = ...,
        max_evalue: float = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...,
        universe: Literal['network', 'annotated'] = ...,
        self_pairs: Literal['auto', 'include', 'exclude'] = ...,
        negatives: Literal['auto', 'unlisted', 'listed'] = ...,
        strength_cut: float = ...,
        use_strengths: bool = ...,
        false_negative_rate: float = ...,
        false_positive_rate: float = ...,
        max_iterations: int | None = ...,
        time_limit: float | None = ...,
        tolerance: float = ...,
        accelerate: bool = ...,
        solver: str = ...,
        gap: float = ...,
        threshold: float | None = ...,
        margin: float = ...,
        negative_weight: float = ...,
        start_floor: float = ...,
        leeway: float = ...,
        probability_cap: float = ...,
        cost: float = ...,
        calibration_folds: int = ...,
        seed: int = ...,
        floor: float = ...,
        reliability: float = ...,
        samples: int = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['interfaces']",
        each: Mapping[str, Sequence[Any]],
        *,
        model: 'str | Model' = ...,
        pairs: 'Input | None' = ...,
        top: int | None = ...,
        unsolved: bool = ...,
        alphafold: Optional[Literal['zip']] = ...,
        padding: int = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['link_genes']",
        each: Mapping[str, Sequence[Any]],
        *,
        model: 'str | Model' = ...,
        matrix: 'Input' = ...,
        labels: 'Input | None' = ...,
        gene_list: 'Input | None' = ...,
        top: int = ...,
        min_probability: float = ...,
        id_map: 'Input | None' = ...,
        options: Mapping[str, Any] | None = ...,
        method: str = ...,
        genes: int | None = ...,
        gene_q: float = ...,
        seed: int = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...,
        label_column: str | None = ...,
        groups: str | None = ...,
        samples: str | Sequence[str] = ...,
        covariate: str | Sequence[str] = ...,
        contrast: str | Sequence[str] = ...,
        trend: str | None = ...,
        interaction: str | None = ...,
        categorical: str | Sequence[str] = ...,
        numeric: str | Sequence[str] = ...,
        log: Literal['auto', 'yes', 'no'] = ...,
        floor: float | None = ...,
        ceiling: float | None = ...,
        min_fold: float | None = ...,
        min_range: float | None = ...,
        max_missing: float = ...,
        quantiles: bool = ...,
        standardize: Optional[Literal['none', 'genes', 'arrays', 'both']] = ...,
        impute: Optional[Literal['mean', 'median']] = ...,
        counts: Literal['auto', 'yes', 'no'] = ...,
        level: Literal['auto', 'yes', 'no'] = ...,
        correction: Literal['bh', 'by', 'holm', 'bonferroni'] = ...,
        penalty: float = ...,
        tolerance: float = ...,
        drop: float = ...,
        single_below: int | None = ...,
        entropy_cut: float = ...,
        mean_cut: float = ...,
        flat: float = ...,
        alpha: float = ...,
        candidates: int = ...,
        subsets: int = ...,
        subset_size: int = ...,
        accuracy: float | None = ...,
        ridge: float = ...,
        increment: int = ...,
        longest: int = ...,
        fold: float = ...,
        deviations: float = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['normalize']",
        each: Mapping[str, Sequence[Any]],
        *,
        matrix: 'Input' = ...,
        method: str = ...,
        samples: str | Sequence[str] = ...,
        report: Optional[Literal['html']] = ...,
        samples_in_rows: bool = ...,
        options: Mapping[str, Any] | None = ...,
        log: Literal['auto', 'yes', 'no'] = ...,
        floor: float | None = ...,
        ceiling: float | None = ...,
        min_fold: float | None = ...,
        min_range: float | None = ...,
        max_missing: float = ...,
        quantiles: bool = ...,
        standardize: Optional[Literal['none', 'genes', 'arrays', 'both']] = ...,
        impute: Optional[Literal['mean', 'median']] = ...,
        counts: Literal['auto', 'yes', 'no'] = ...,
        level: Literal['auto', 'yes', 'no'] = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...,
        span: float = ...,
        cycles: int = ...,
        trim: float = ...,
        target: float | None = ...,
        rank_tolerance: float = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['predict']",
        each: Mapping[str, Sequence[Any]],
        *,
        model: 'str | Model' = ...,
        pairs: 'Input' = ...,
        domains: 'Input | None' = ...,
        embeddings: 'Input | None' = ...,
        proteins: 'Input | None' = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['reduce']",
        each: Mapping[str, Sequence[Any]],
        *,
        matrix: 'Input' = ...,
        method: str = ...,
        labels: 'Input | None' = ...,
        report: Optional[Literal['html']] = ...,
        samples_in_rows: bool = ...,
        options: Mapping[str, Any] | None = ...,
        log: Literal['auto', 'yes', 'no'] = ...,
        floor: float | None = ...,
        ceiling: float | None = ...,
        min_fold: float | None = ...,
        min_range: float | None = ...,
        max_missing: float = ...,
        quantiles: bool = ...,
        standardize: Optional[Literal['none', 'genes', 'arrays', 'both']] = ...,
        impute: Optional[Literal['mean', 'median']] = ...,
        counts: Literal['auto', 'yes', 'no'] = ...,
        level: Literal['auto', 'yes', 'no'] = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...,
        label_column: str | None = ...,
        groups: str | None = ...,
        samples: str | Sequence[str] = ...,
        components: int | None = ...,
        variance: float = ...,
        width: float | None = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['screen']",
        each: Mapping[str, Sequence[Any]],
        *,
        model: 'str | Model' = ...,
        top: int = ...,
        min_probability: float = ...,
        new_only: bool = ...,
        among: 'Input | None' = ...,
        against: 'Input | None' = ...,
        domains: 'Input | None' = ...,
        embeddings: 'Input | None' = ...,
        proteins: 'Input | None' = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['select_genes']",
        each: Mapping[str, Sequence[Any]],
        *,
        matrix: 'Input' = ...,
        labels: 'Input' = ...,
        method: str = ...,
        genes: int | None = ...,
        fold_change: float | None = ...,
        seed: int = ...,
        volcano: Optional[Literal['png', 'svg']] = ...,
        report: Optional[Literal['html']] = ...,
        id_map: 'Input | None' = ...,
        options: Mapping[str, Any] | None = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...,
        label_column: str | None = ...,
        groups: str | None = ...,
        samples: str | Sequence[str] = ...,
        covariate: str | Sequence[str] = ...,
        contrast: str | Sequence[str] = ...,
        trend: str | None = ...,
        interaction: str | None = ...,
        categorical: str | Sequence[str] = ...,
        numeric: str | Sequence[str] = ...,
        log: Literal['auto', 'yes', 'no'] = ...,
        floor: float | None = ...,
        ceiling: float | None = ...,
        min_fold: float | None = ...,
        min_range: float | None = ...,
        max_missing: float = ...,
        quantiles: bool = ...,
        standardize: Optional[Literal['none', 'genes', 'arrays', 'both']] = ...,
        impute: Optional[Literal['mean', 'median']] = ...,
        counts: Literal['auto', 'yes', 'no'] = ...,
        level: Literal['auto', 'yes', 'no'] = ...,
        correction: Literal['bh', 'by', 'holm', 'bonferroni'] = ...,
        penalty: float = ...,
        tolerance: float = ...,
        drop: float = ...,
        single_below: int | None = ...,
        entropy_cut: float = ...,
        mean_cut: float = ...,
        flat: float = ...,
        alpha: float = ...,
        candidates: int = ...,
        subsets: int = ...,
        subset_size: int = ...,
        accuracy: float | None = ...,
        ridge: float = ...,
        increment: int = ...,
        longest: int = ...,
        fold: float = ...,
        deviations: float = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['simulate']",
        each: Mapping[str, Sequence[Any]],
        *,
        proteins: int = ...,
        families: int | None = ...,
        planted: int | None = ...,
        domains_per_protein: float = ...,
        missed: float = ...,
        noise: float = ...,
        stickiness: float = ...,
        strengths: bool = ...,
        seed: int = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['structures']",
        each: Mapping[str, Sequence[Any]],
        *,
        model: 'str | Model' = ...,
        paths: 'Input | Sequence[Input]' = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['update']",
        each: Mapping[str, Sequence[Any]],
        *,
        model: 'str | Model' = ...,
        screen: 'Input | Sequence[Input]' = ...,
        with_: 'tuple[Input, Input] | Sequence[tuple[Input, Input]]' = ...,
        save: str | None = ...,
        overwrite: bool = ...,
        proteins: 'Input | None' = ...,
        sequences: 'Input | None' = ...,
        domain_names: 'Input | None' = ...,
        structures: 'Input | Sequence[Input]' = ...,
        motifs: 'tuple[Input, Input] | None' = ...,
        embeddings: 'Input | None' = ...,
        interactions_format: Optional[Literal['table', 'mitab', 'biogrid', 'string', 'hippie', 'sif']] = ...,
        domains_format: Optional[Literal['table', 'interproscan', 'hmmer', 'pfam', 'protein2ipr', 'uniprot']] = ...,
        organism: str | None = ...,
        min_score: float | None = ...,
        min_count: int | None = ...,
        experiments: str | Sequence[str] = ...,
        score_column: str | None = ...,
        domain_database: Optional[Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily']] = ...,
        max_evalue: float = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
@overload
def batch(operation: "Literal['variants']",
        each: Mapping[str, Sequence[Any]],
        *,
        model: 'str | Model' = ...,
        protein: str | None = ...,
        without: str | Sequence[str] = ...,
        sequence: str | None = ...,
        fasta: 'Input | None' = ...,
        change: str | Sequence[str] = ...,
        changes: 'Input | None' = ...,
        columns: str | Sequence[str] | Mapping[str, str | int] = ...,
        sheet: str | None = ...) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch."""
