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
from ppi.operations.framework.result import Result
from ppi.operations.requests.domains.domain_pairs import DomainPairPage
from ppi.operations.requests.stored.datasets import DatasetPage
from ppi.operations.requests.stored.jobs import Cleared
from ppi.operations.requests.stored.jobs import JobPage
from ppi.operations.requests.stored.listing import MethodList
from ppi.operations.requests.stored.listing import SolverList
from ppi.operations.requests.stored.models import ModelDetails
from ppi.operations.requests.stored.models import ModelPage
from ppi.store.catalogue import Item
from ppi.store.jobs import Job

class ReadOptions(TypedDict, total=False):
    interactions_format: Literal['table', 'mitab', 'biogrid', 'string', 'hippie', 'sif'] | None
    domains_format: Literal['table', 'interproscan', 'hmmer', 'pfam', 'protein2ipr', 'uniprot'] | None
    organism: str | None
    min_score: float | None
    min_count: int | None
    experiments: str | Sequence[str]
    score_column: str | None
    domain_database: Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily'] | None
    max_evalue: float

class NetworkOptions(TypedDict, total=False):
    universe: Literal['network', 'annotated']
    self_pairs: Literal['auto', 'include', 'exclude']
    negatives: Literal['auto', 'unlisted', 'listed']
    strength_cut: float

class TableChoices(TypedDict, total=False):
    columns: str | Sequence[str] | Mapping[str, str | int]
    sheet: str | None

class OptionsOfMethod(TypedDict, total=False):
    use_strengths: bool
    false_negative_rate: float
    false_positive_rate: float
    max_iterations: int | None
    time_limit: float | None
    tolerance: float
    accelerate: bool
    solver: str
    gap: float
    threshold: float | None
    margin: float
    negative_weight: float
    start_floor: float
    leeway: float
    probability_cap: float
    cost: float
    calibration_folds: int
    seed: int
    floor: float
    reliability: float
    samples: int

class EvaluationOptions(TypedDict, total=False):
    hold_out: Literal['pairs', 'proteins', 'none']
    folds: int | None
    test_share: float | None
    negatives_per_positive: float
    without_domains: bool
    screen_at: int | Sequence[int]
    precision_at: int | Sequence[int]
    seed: int

class SimulationOptions(TypedDict, total=False):
    proteins: int
    families: int | None
    planted: int | None
    domains_per_protein: float
    missed: float
    noise: float
    stickiness: float
    strengths: bool
    seed: int

class LabelColumns(TypedDict, total=False):
    label_column: str | None
    groups: str | None
    samples: str | Sequence[str]

class Preparation(TypedDict, total=False):
    log: Literal['auto', 'yes', 'no']
    floor: float | None
    ceiling: float | None
    min_fold: float | None
    min_range: float | None
    max_missing: float
    quantiles: bool
    standardize: Literal['none', 'genes', 'arrays', 'both'] | None
    impute: Literal['mean', 'median'] | None
    counts: Literal['auto', 'yes', 'no']
    level: Literal['auto', 'yes', 'no']

class OptionsOfNormalisation(TypedDict, total=False):
    span: float
    cycles: int
    trim: float
    target: float | None
    rank_tolerance: float

class DesignOptions(TypedDict, total=False):
    covariate: str | Sequence[str]
    contrast: str | None

class OptionsOfSelector(TypedDict, total=False):
    correction: Literal['bh', 'by', 'holm', 'bonferroni']
    penalty: float
    tolerance: float
    drop: float
    single_below: int | None
    entropy_cut: float
    mean_cut: float
    flat: float
    alpha: float
    candidates: int
    subsets: int
    subset_size: int
    accuracy: float | None
    ridge: float
    increment: int
    longest: int
    fold: float
    deviations: float

class OptionsOfReduction(TypedDict, total=False):
    components: int | None
    variance: float
    width: float | None

class OptionsOfClassifier(TypedDict, total=False):
    shrinkage: float | None
    neighbours: int
    good: str | None
    sensitivity: float | None
    kernel: Literal['linear', 'polynomial', 'rbf', 'sigmoid']
    cost: float | None
    gamma: float | None
    degree: int

class OptionsOfErrorEstimate(TypedDict, total=False):
    folds: int
    repeats: int
    draws: int

class AnnotationOptions(TypedDict, total=False):
    organism: str | None
    exclude_evidence: str | Sequence[str]
    domain_database: Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily'] | None

class OptionsOfDistance(TypedDict, total=False):
    min_window: int | None
    max_shift: int | None
    null_series: int
    smoothness: float | None
    seed: int

class OptionsOfClusteringMethod(TypedDict, total=False):
    clusters: int | None
    linkage: Literal['average', 'complete', 'single', 'ward']
    height: float | None
    starts: int
    max_iterations: int
    seed: int
    max_spread: float
    min_genes: int
    max_overlap: float

class EnrichmentOptions(TypedDict, total=False):
    test: Literal['enrichment', 'depletion', 'two-sided', 'z', 'gsea', 'camera'] | None
    correction: Literal['bh', 'by', 'holm', 'bonferroni']
    min_size: int | None
    max_size: int | None
    namespaces: str | Sequence[str]
    annotated_only: bool
    max_q: float
    top: int | None
    fold_redundant: bool
    fold_similarity: float
    confidence: float
    correlation: float | None

class GeneTableOptions(TypedDict, total=False):
    gene_q: float
    directions: Literal['apart', 'together']
    permutations: int
    seed: int

class PartnerOptions(TypedDict, total=False):
    top: int
    new_only: bool
    min_probability: float
    order: Literal['direct', 'probability']

class InferKeywords(ReadOptions, NetworkOptions, TableChoices, OptionsOfMethod, total=False):
    options: Mapping[str, Any]
    save: str | None
    overwrite: bool
    proteins: Input | None
    sequences: Input | None
    domain_names: Input | None
    structures: Input | Sequence[Input]
    motifs: tuple[Input, Input] | None
    embeddings: Input | None

class UpdateKeywords(ReadOptions, TableChoices, total=False):
    save: str | None
    overwrite: bool
    proteins: Input | None
    sequences: Input | None
    domain_names: Input | None
    structures: Input | Sequence[Input]
    motifs: tuple[Input, Input] | None
    embeddings: Input | None

class PredictKeywords(TableChoices, total=False):
    ...

class ScreenKeywords(TableChoices, total=False):
    ...

class InterfacesKeywords(TableChoices, total=False):
    ...

class VariantsKeywords(TableChoices, total=False):
    ...

class EvaluateKeywords(EvaluationOptions, ReadOptions, NetworkOptions, TableChoices,
        OptionsOfMethod, total=False):
    options: Mapping[str, Any]
    proteins: Input | None
    sequences: Input | None
    domain_names: Input | None
    structures: Input | Sequence[Input]
    motifs: tuple[Input, Input] | None
    embeddings: Input | None

class SimulateKeywords(SimulationOptions, total=False):
    ...

class CheckSamplesKeywords(LabelColumns, Preparation, TableChoices, total=False):
    ...

class NormalizeKeywords(Preparation, TableChoices, OptionsOfNormalisation, total=False):
    options: Mapping[str, Any]

class SelectGenesKeywords(TableChoices, LabelColumns, DesignOptions, Preparation, OptionsOfSelector,
        total=False):
    options: Mapping[str, Any]
    id_map: Input | None

class ClassifyKeywords(LabelColumns, Preparation, TableChoices, OptionsOfSelector,
        OptionsOfReduction, OptionsOfClassifier, OptionsOfErrorEstimate, total=False):
    select_options: Mapping[str, Any]
    reduce_options: Mapping[str, Any]
    classifier_options: Mapping[str, Any]
    estimate_options: Mapping[str, Any]
    save: str | None
    overwrite: bool

class ApplyClassifierKeywords(LabelColumns, TableChoices, total=False):
    ...

class ReduceKeywords(LabelColumns, Preparation, TableChoices, OptionsOfReduction, total=False):
    options: Mapping[str, Any]

class ClusterKeywords(TableChoices, AnnotationOptions, Preparation, OptionsOfDistance,
        OptionsOfClusteringMethod, total=False):
    id_map: Input | None
    sets: Input | Sequence[Input]
    ontology: Input | None
    annotations: Input | None
    domains: Input | None
    library: str | Library | None
    distance: str
    distance_options: Mapping[str, Any]
    most_variable: int | None
    samples: str | Sequence[str]
    samples_in_rows: bool
    method: str
    options: Mapping[str, Any]
    heat_map: Literal['png', 'svg'] | None

class DistancesKeywords(Preparation, TableChoices, OptionsOfDistance, total=False):
    distance: str
    distance_options: Mapping[str, Any]
    most_variable: int | None
    samples: str | Sequence[str]
    samples_in_rows: bool

class EnrichKeywords(AnnotationOptions, TableChoices, EnrichmentOptions, GeneTableOptions,
        total=False):
    sets: Input | Sequence[Input]
    ontology: Input | None
    annotations: Input | None
    domains: Input | None
    library: str | Library | None
    id_map: Input | None
    plot: Literal['png', 'svg'] | None
    report: Literal['html'] | None

class AddGeneSetsKeywords(AnnotationOptions, TableChoices, total=False):
    save: str | None
    overwrite: bool
    sets: Input | Sequence[Input]
    ontology: Input | None
    annotations: Input | None
    domains: Input | None

class EnrichClustersKeywords(TableChoices, AnnotationOptions, Preparation, EnrichmentOptions,
        OptionsOfDistance, OptionsOfClusteringMethod, total=False):
    id_map: Input | None
    sets: Input | Sequence[Input]
    ontology: Input | None
    annotations: Input | None
    domains: Input | None
    library: str | Library | None
    distance: str
    distance_options: Mapping[str, Any]
    most_variable: int | None
    samples: str | Sequence[str]
    samples_in_rows: bool
    method: str
    options: Mapping[str, Any]
    heat_map: Literal['png', 'svg'] | None
    plot: Literal['png', 'svg'] | None
    report: Literal['html'] | None

class EnrichSelectionKeywords(AnnotationOptions, TableChoices, LabelColumns, DesignOptions,
        Preparation, EnrichmentOptions, OptionsOfSelector, total=False):
    sets: Input | Sequence[Input]
    ontology: Input | None
    annotations: Input | None
    domains: Input | None
    library: str | Library | None
    method: str
    options: Mapping[str, Any]
    genes: int | None
    gene_q: float
    seed: int
    id_map: Input | None
    plot: Literal['png', 'svg'] | None
    report: Literal['html'] | None

class EnrichPartnersKeywords(AnnotationOptions, TableChoices, EnrichmentOptions, total=False):
    sets: Input | Sequence[Input]
    ontology: Input | None
    annotations: Input | None
    domains: Input | None
    library: str | Library | None
    id_map: Input | None
    plot: Literal['png', 'svg'] | None
    report: Literal['html'] | None

class EnrichDomainsKeywords(TableChoices, EnrichmentOptions, GeneTableOptions, total=False):
    id_map: Input | None
    plot: Literal['png', 'svg'] | None
    report: Literal['html'] | None

class LinkGenesKeywords(TableChoices, LabelColumns, DesignOptions, Preparation, OptionsOfSelector,
        total=False):
    id_map: Input | None
    method: str
    options: Mapping[str, Any]
    genes: int | None
    gene_q: float
    seed: int

class ImportModelKeywords(TypedDict, total=False):
    save: str | None
    overwrite: bool

class LookupKeywords(PartnerOptions, total=False):
    ...

class ListModelsKeywords(TypedDict, total=False):
    page_size: int
    page_token: str

class ListDomainPairsKeywords(TypedDict, total=False):
    page_size: int
    page_token: str

class ListDatasetsKeywords(TypedDict, total=False):
    page_size: int
    page_token: str

class ListJobsKeywords(TypedDict, total=False):
    page_size: int
    page_token: str

class Calls:
    def infer(self, interactions: Input, domains: Input | None = None, method: str = 'evidence',
            with_: tuple[Input, Input] | Sequence[tuple[Input, Input]] = (), *,
            runtime: Runtime | None = None, **options: Unpack[InferKeywords]) -> Result:
        """Infer which domain pairs interact, from a protein network and each protein's domains.

        The table holds every candidate domain pair, best score first. Save the model to predict and
        look up proteins with it."""
    def update(self, model: str | Model, screen: Input | Sequence[Input] = (), with_: tuple[Input,
            Input] | Sequence[tuple[Input, Input]] = (), *, runtime: Runtime | None = None,
            **options: Unpack[UpdateKeywords]) -> Result:
        """Add structures, a screen or other tables to a saved model, without its files.

        The model is fitted again, by the same method and options, from what it holds and what is added.
        The table is that of 'ppi infer'."""
    def predict(self, model: str | Model, pairs: Input, domains: Input | None = None,
            embeddings: Input | None = None, proteins: Input | None = None, *,
            runtime: Runtime | None = None, **options: Unpack[PredictKeywords]) -> Result:
        """Predict protein pairs, in the input's order.

        Where the model cannot tell, the probability is empty and `reason` says why. It also says where
        an isoform was answered for by its parent."""
    def screen(self, model: str | Model, top: int = 10000, min_probability: float = 0.0,
            new_only: bool = False, among: Input | None = None, against: Input | None = None,
            domains: Input | None = None, embeddings: Input | None = None,
            proteins: Input | None = None, *, runtime: Runtime | None = None,
            **options: Unpack[ScreenKeywords]) -> Result:
        """Score every protein against every other, and keep the likeliest pairs."""
    def interfaces(self, model: str | Model, pairs: Input | None = None, top: int | None = None,
            unsolved: bool = False, alphafold: Literal['zip'] | None = None, padding: int = 20, *,
            runtime: Runtime | None = None, **options: Unpack[InterfacesKeywords]) -> Result:
        """Say which protein pairs touch, and through which domains.

        'direct' is the chance that two proteins touch, and 'confidence' the chance that, if they do,
        the named domain pair is their interface. Without pairs, the table holds every interaction of
        the network, the likeliest to be direct first."""
    def structures(self, model: str | Model, paths: Input | Sequence[Input] = (), *,
            runtime: Runtime | None = None) -> Result:
        """Say which proteins touch in solved and predicted structures, and where.

        Chains are matched to the model's proteins by sequence. Each pair of chains gets its residues in
        the proteins' own numbering, the domains that meet, and for a prediction ipSAE and ipTM. Give
        the table to 'ppi update' as its structures, and the model learns from it."""
    def variants(self, model: str | Model, protein: str | None = None,
            without: str | Sequence[str] = (), sequence: str | None = None,
            fasta: Input | None = None, change: str | Sequence[str] = (),
            changes: Input | None = None, *, runtime: Runtime | None = None,
            **options: Unpack[VariantsKeywords]) -> Result:
        """Give the chance that an isoform or a mutant loses each known partner of its protein.

        Name a protein and its `change` or what it is `without`, or give sequences, each of which is
        aligned to the protein that it is nearest to. 'lost' is the chance, which a point mutation does
        not get, and 'at_interface' says whether the change lies where the partner binds."""
    def evaluate(self, interactions: Input, domains: Input | None = None,
            method: str | Sequence[str] = ('evidence', 'em', 'association'),
            reference: Input | None = None, direct_reference: Input | None = None,
            with_: tuple[Input, Input] | Sequence[tuple[Input, Input]] = (),
            report: Literal['html'] | None = None, *, runtime: Runtime | None = None,
            **options: Unpack[EvaluateKeywords]) -> Result:
        """Compare methods on held-out pairs or proteins, and against structures.

        The table has a row for each method and for each baseline, with 95% intervals. To judge
        strengths, name a method that fits them, such as blend."""
    def simulate(self, *, runtime: Runtime | None = None,
            **options: Unpack[SimulateKeywords]) -> Result:
        """Make a protein network from planted domain pairs. The table holds its interactions."""
    def check_samples(self, matrix: Input, labels: Input | None = None,
            samples_in_rows: bool = False, *, runtime: Runtime | None = None,
            **options: Unpack[CheckSamplesKeywords]) -> Result:
        """Name the samples that are swapped, outlying, shallow or duplicated.

        The table has a row for each sample, those with a finding first. The summary also names the
        columns of the labels that explain variation beyond the classes, such as a batch."""
    def normalize(self, matrix: Input, method: str = 'quantile', samples_in_rows: bool = False,
            samples: str | Sequence[str] = (), report: Literal['html'] | None = None, *,
            runtime: Runtime | None = None, **options: Unpack[NormalizeKeywords]) -> Result:
        """Make arrays comparable. The table is the matrix, on its own scale unless log is yes."""
    def select_genes(self, matrix: Input, labels: Input, method: str = 'robust-t',
            genes: int | None = None, fold_change: float | None = None, seed: int = 0,
            volcano: Literal['png', 'svg'] | None = None, report: Literal['html'] | None = None, *,
            runtime: Runtime | None = None, **options: Unpack[SelectGenesKeywords]) -> Result:
        """Rank genes by how well they tell the classes apart.

        The tests pair or average the samples of one patient. With an id map, genes get their symbols.
        To learn how well a list classifies, use classify: cross-validating genes that were chosen
        here, from all samples, gives an error that is far too low."""
    def classify(self, matrix: Input, labels: Input, select: str = 'robust-t',
            genes: int | None = None, reduce: str | None = None, classifier: str = 'dlda',
            estimate: str = 'cv', test: Input | None = None, test_labels: Input | None = None,
            split: str | None = None, sizes: int | Sequence[int] = (), bias: bool = False,
            permutations: int = 0, seed: int = 0, report: Literal['html'] | None = None, *,
            runtime: Runtime | None = None, **options: Unpack[ClassifyKeywords]) -> Result:
        """Train a classifier, and estimate its error on samples that it has not seen.

        Preparation, gene selection, reduction and tuning are done again inside every fold. The table
        holds each sample's call from when it was held out, or with a test set, the calls for that."""
    def apply_classifier(self, classifier: str | TrainedClassifier, matrix: Input,
            labels: Input | None = None, max_absent: float = 0.0, call_unlike: bool = False, *,
            runtime: Runtime | None = None, **options: Unpack[ApplyClassifierKeywords]) -> Result:
        """Call new samples with a saved classifier, and give each class's probability.

        The values must be on the training scale. A sample unlike all training samples gets no call."""
    def reduce(self, matrix: Input, method: str = 'pca', labels: Input | None = None,
            samples_in_rows: bool = False, report: Literal['html'] | None = None, *,
            runtime: Runtime | None = None, **options: Unpack[ReduceKeywords]) -> Result:
        """Project the samples on their leading components. The table has a row for each sample."""
    def cluster(self, matrix: Input, axis: Literal['genes', 'samples', 'both'] = 'genes',
            sample_clusters: int | None = None, report: Literal['html'] | None = None, *,
            runtime: Runtime | None = None, **options: Unpack[ClusterKeywords]) -> Result:
        """Cluster a matrix's genes, its samples or both.

        The table gives each gene's cluster and its place in the heat map. Raw intensities are taken to
        log2 first. With gene sets, the summary says how well the clusters agree with them."""
    def distances(self, matrix: Input, axis: Literal['genes', 'samples'] = 'genes',
            top: int | None = None, *, runtime: Runtime | None = None,
            **options: Unpack[DistancesKeywords]) -> Result:
        """Measure the distance between every two genes, or samples, or list only the closest pairs.

        For CLARITY, the closest pairs come with their shift, window, correlation and p value."""
    def enrich(self, genes: Input, background: Input | None = None, *,
            runtime: Runtime | None = None, **options: Unpack[EnrichKeywords]) -> Result:
        """Find the gene sets that stand out in a gene list, a table of results or a ranking.

        Give sets, an ontology with its annotations, or the name of a library that was saved with
        `ppi datasets add`. The table holds each list's sets, smallest p first."""
    def add_gene_sets(self, *, runtime: Runtime | None = None,
            **options: Unpack[AddGeneSetsKeywords]) -> Result:
        """Read gene sets once, to query them by name. The table lists the sets and their sizes."""
    def enrich_clusters(self, matrix: Input, *, runtime: Runtime | None = None,
            **options: Unpack[EnrichClustersKeywords]) -> Result:
        """Cluster a matrix's genes, and test every cluster against the genes that were clustered.

        The table is that of `enrich`, with each cluster's number in the column list."""
    def enrich_selection(self, matrix: Input, labels: Input, *, runtime: Runtime | None = None,
            **options: Unpack[EnrichSelectionKeywords]) -> Result:
        """Find the gene sets that differ between the classes of an expression matrix.

        The test is CAMERA, which allows for co-expression. With `genes` or another `method` it is
        Fisher's, of the selected genes against those measured. The table is that of `enrich`."""
    def enrich_partners(self, model: str | Model, protein: str, partners: int = 50,
            new_only: bool = False, min_probability: float = 0.0, any_degree: bool = False, *,
            runtime: Runtime | None = None, **options: Unpack[EnrichPartnersKeywords]) -> Result:
        """Test a protein's known and predicted partners against proteins of like degree.

        The table is that of `enrich`."""
    def enrich_domains(self, genes: Input, domains: Input, background: Input | None = None,
            domain_names: Input | None = None, domain_database: Literal['pfam', 'interpro', 'cdd',
            'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily'] | None = None, *,
            runtime: Runtime | None = None, **options: Unpack[EnrichDomainsKeywords]) -> Result:
        """Find the domains that a list's proteins have more often than chance would give them.

        The table is that of `enrich`, with a domain for each term."""
    def link_genes(self, model: str | Model, matrix: Input, labels: Input | None = None,
            gene_list: Input | None = None, top: int = 1000, min_probability: float = 0.0, *,
            runtime: Runtime | None = None, **options: Unpack[LinkGenesKeywords]) -> Result:
        """List the known and predicted interactions among selected genes, with their co-expression.

        Give labels, to select the genes here, or a gene list. Known pairs come first."""
    def import_model(self, file: Input, *, runtime: Runtime | None = None,
            **options: Unpack[ImportModelKeywords]) -> Result:
        """Check an exported model or classifier, and save it. It holds only data: nothing is run."""
    def lookup(self, model: str | Model, query: str | None = None,
            domains: str | Sequence[str] = (), sequence: str | None = None,
            fasta: Input | None = None, hmms: Input | None = None, details: bool = False, *,
            runtime: Runtime | None = None, **options: Unpack[LookupKeywords]) -> Result:
        """Rank the partners of a protein, given by name, by its domains or by its sequence.

        The partners likeliest to touch come first, known or new. 'direct' is that chance, and
        'confidence' the chance that, if they touch, it is through the named domain pair ('domain_a' is
        the query's). 'probability' is the chance that a screen would list the pair. What the model
        cannot tell is empty."""
    def explain_pair(self, model: str | Model, protein_a: str, protein_b: str,
            hmms: Input | None = None, max_interactions: int = 100, change: str | None = None,
            script: Literal['cxc', 'pml'] | None = None, *,
            runtime: Runtime | None = None) -> Result:
        """Explain one protein pair: whether it is direct, its interface, and the causes.

        The table has a row for each domain pair, the likeliest interface first, and then for each other
        share of the probability. In the summary, 'answer' says it all in sentences, and 'direct_above'
        is the share of the network's interactions that are less likely to be direct."""
    def lookup_domain(self, model: str | Model, domain: str, top: int = 50, *,
            runtime: Runtime | None = None) -> Result:
        """Rank the domains that one domain may bind, best score first."""
    def search_proteins(self, model: str | Model, text: str, top: int = 20, *,
            runtime: Runtime | None = None) -> Result:
        """Search the ids, names, aliases and descriptions of a model's proteins and domains.

        Whole names come first, then their beginnings, then words anywhere. If nothing matches, the
        closest spellings are given. In the summary, 'named' has the proteins that are called just so."""
    def example(self, folder: str = 'data', overwrite: bool = False, *,
            runtime: Runtime | None = None) -> Result:
        """Write the simulated example files that the manual uses."""
    def download(self, organism: str, folder: str | None = None, network: Literal['string',
            'uniprot'] = 'string', min_score: float = 0.4, string_version: str = '12.5',
            domain_database: Literal['pfam', 'interpro'] = 'pfam', interpro_names: bool = False,
            go: bool = False, hmms: bool = False, refresh: bool = False, mirror: str | None = None,
            overwrite: bool = False, structures: bool = True, motifs: bool = False,
            embeddings: bool = False, *, runtime: Runtime | None = None) -> Result:
        """Fetch an organism's interactions, domains, sequences and contacts from public databases.

        The files go into a folder, ready for `ppi infer FOLDER`. The table, which is also saved there
        as sources.tsv, gives each file's database, release and licence. Expect some minutes: InterPro
        is asked about 100 proteins at a time. A run that is stopped goes on where it was."""
    def list_methods(self, family: str | None = None, *,
            runtime: Runtime | None = None) -> MethodList:
        """List the methods of every family, with their options."""
    def list_solvers(self, *, runtime: Runtime | None = None) -> SolverList:
        """List the LP solvers, and whether each is installed."""
    def list_models(self, *, runtime: Runtime | None = None,
            **options: Unpack[ListModelsKeywords]) -> ModelPage:
        """List the saved models and classifiers, by name."""
    def get_model(self, name: str, *, runtime: Runtime | None = None) -> ModelDetails:
        """A saved model or classifier, with the options, inputs and versions that made it."""
    def list_domain_pairs(self, model: str | Model, *, runtime: Runtime | None = None,
            **options: Unpack[ListDomainPairsKeywords]) -> DomainPairPage:
        """A page of a model's domain pairs, best score first."""
    def delete_model(self, name: str, *, runtime: Runtime | None = None) -> Item:
        """Delete a model or classifier. Jobs that were given it keep it until they end."""
    def list_datasets(self, *, runtime: Runtime | None = None,
            **options: Unpack[ListDatasetsKeywords]) -> DatasetPage:
        """List the stored data sets and gene-set libraries, by name."""
    def delete_dataset(self, name: str, temporary: bool = False, *,
            runtime: Runtime | None = None) -> Item:
        """Delete a data set or gene-set library. Jobs that were given it keep it until they end."""
    def list_jobs(self, state: Literal['queued', 'running', 'done', 'failed',
            'cancelled'] | None = None, *, runtime: Runtime | None = None,
            **options: Unpack[ListJobsKeywords]) -> JobPage:
        """List jobs, newest first."""
    def get_job(self, id: str, *, runtime: Runtime | None = None) -> Job:
        """One job as it stands."""
    def cancel_job(self, id: str, *, runtime: Runtime | None = None) -> Job:
        """Stop a queued or running job. One that has ended stays as it is."""
    def clear_jobs(self, older_than_days: float = 30.0, *,
            runtime: Runtime | None = None) -> Cleared:
        """Delete ended jobs with their results, and abandoned uploads. Saved models stay."""
