# Generated from the request types by `make api`. Do not edit.
# ruff: noqa
# fmt: off
from collections.abc import Mapping, Sequence
from typing import Any, Literal, overload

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

class Calls:
    def infer(self, interactions: Input, domains: Input | None = None, method: str = 'evidence',
            with_: tuple[Input, Input] | Sequence[tuple[Input, Input]] = (), *,
            options: Mapping[str, Any] = {}, save: str | None = None, overwrite: bool = False,
            proteins: Input | None = None, sequences: Input | None = None,
            domain_names: Input | None = None, structures: Input | Sequence[Input] = (),
            motifs: tuple[Input, Input] | None = None, embeddings: Input | None = None,
            interactions_format: Literal['table', 'mitab', 'biogrid', 'string', 'hippie',
            'sif'] | None = None, domains_format: Literal['table', 'interproscan', 'hmmer', 'pfam',
            'protein2ipr', 'uniprot'] | None = None, organism: str | None = None,
            min_score: float | None = None, min_count: int | None = None,
            experiments: str | Sequence[str] = (), score_column: str | None = None,
            domain_database: Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther',
            'prosite', 'smart', 'superfamily'] | None = None, max_evalue: float = 0.01,
            universe: Literal['network', 'annotated'] = 'network', self_pairs: Literal['auto',
            'include', 'exclude'] = 'auto', negatives: Literal['auto', 'unlisted',
            'listed'] = 'auto', strength_cut: float = 0.0,
            columns: str | Sequence[str] | Mapping[str, str | int] = (), sheet: str | None = None,
            use_strengths: bool = True, false_negative_rate: float = 0.8,
            false_positive_rate: float = 0.00025, max_iterations: int | None = ...,
            time_limit: float | None = ..., tolerance: float = ..., accelerate: bool = True,
            solver: str = 'highs', gap: float = 0.0002, threshold: float | None = None,
            margin: float = 0.01, negative_weight: float = 1.0, start_floor: float = 0.0001,
            leeway: float = 0.05, probability_cap: float = 0.999, cost: float = 1.0,
            calibration_folds: int = 3, seed: int = 0, floor: float = 0.001,
            reliability: float = 0.5, samples: int = 100, runtime: Runtime | None = None) -> Result:
        """Infer which domain pairs interact, from a protein network and each protein's domains.

        The table holds every candidate domain pair, best score first. Save the model to predict and
        look up proteins with it."""
    def update(self, model: str | Model, screen: Input | Sequence[Input] = (), with_: tuple[Input,
            Input] | Sequence[tuple[Input, Input]] = (), *, save: str | None = None,
            overwrite: bool = False, proteins: Input | None = None, sequences: Input | None = None,
            domain_names: Input | None = None, structures: Input | Sequence[Input] = (),
            motifs: tuple[Input, Input] | None = None, embeddings: Input | None = None,
            interactions_format: Literal['table', 'mitab', 'biogrid', 'string', 'hippie',
            'sif'] | None = None, domains_format: Literal['table', 'interproscan', 'hmmer', 'pfam',
            'protein2ipr', 'uniprot'] | None = None, organism: str | None = None,
            min_score: float | None = None, min_count: int | None = None,
            experiments: str | Sequence[str] = (), score_column: str | None = None,
            domain_database: Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther',
            'prosite', 'smart', 'superfamily'] | None = None, max_evalue: float = 0.01,
            columns: str | Sequence[str] | Mapping[str, str | int] = (), sheet: str | None = None,
            runtime: Runtime | None = None) -> Result:
        """Add structures, a screen or other tables to a saved model, without its files.

        The model is fitted again, by the same method and options, from what it holds and what is added.
        The table is that of 'ppi infer'."""
    def predict(self, model: str | Model, pairs: Input, domains: Input | None = None,
            embeddings: Input | None = None, proteins: Input | None = None, *,
            columns: str | Sequence[str] | Mapping[str, str | int] = (), sheet: str | None = None,
            runtime: Runtime | None = None) -> Result:
        """Predict protein pairs, in the input's order.

        Where the model cannot tell, the probability is empty and `reason` says why. It also says where
        an isoform was answered for by its parent."""
    def screen(self, model: str | Model, top: int = 10000, min_probability: float = 0.0,
            new_only: bool = False, among: Input | None = None, against: Input | None = None,
            domains: Input | None = None, embeddings: Input | None = None,
            proteins: Input | None = None, *, columns: str | Sequence[str] | Mapping[str,
            str | int] = (), sheet: str | None = None, runtime: Runtime | None = None) -> Result:
        """Score every protein against every other, and keep the likeliest pairs."""
    def interfaces(self, model: str | Model, pairs: Input | None = None, top: int | None = None,
            unsolved: bool = False, alphafold: Literal['zip'] | None = None, padding: int = 20, *,
            columns: str | Sequence[str] | Mapping[str, str | int] = (), sheet: str | None = None,
            runtime: Runtime | None = None) -> Result:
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
            changes: Input | None = None, *, columns: str | Sequence[str] | Mapping[str,
            str | int] = (), sheet: str | None = None, runtime: Runtime | None = None) -> Result:
        """Give the chance that an isoform or a mutant loses each known partner of its protein.

        Name a protein and its `change` or what it is `without`, or give sequences, each of which is
        aligned to the protein that it is nearest to. 'lost' is the chance, which a point mutation does
        not get, and 'at_interface' says whether the change lies where the partner binds."""
    def evaluate(self, interactions: Input, domains: Input | None = None,
            method: str | Sequence[str] = ('evidence', 'em', 'association'),
            reference: Input | None = None, direct_reference: Input | None = None,
            with_: tuple[Input, Input] | Sequence[tuple[Input, Input]] = (),
            report: Literal['html'] | None = None, *, options: Mapping[str, Any] = {},
            proteins: Input | None = None, sequences: Input | None = None,
            domain_names: Input | None = None, structures: Input | Sequence[Input] = (),
            motifs: tuple[Input, Input] | None = None, embeddings: Input | None = None,
            hold_out: Literal['pairs', 'proteins', 'none'] = 'pairs', folds: int | None = None,
            test_share: float | None = None, negatives_per_positive: float = 10.0,
            without_domains: bool = False, screen_at: int | Sequence[int] = (500, 5000),
            precision_at: int | Sequence[int] = (10, 100, 1000), seed: int = 0,
            interactions_format: Literal['table', 'mitab', 'biogrid', 'string', 'hippie',
            'sif'] | None = None, domains_format: Literal['table', 'interproscan', 'hmmer', 'pfam',
            'protein2ipr', 'uniprot'] | None = None, organism: str | None = None,
            min_score: float | None = None, min_count: int | None = None,
            experiments: str | Sequence[str] = (), score_column: str | None = None,
            domain_database: Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther',
            'prosite', 'smart', 'superfamily'] | None = None, max_evalue: float = 0.01,
            universe: Literal['network', 'annotated'] = 'network', self_pairs: Literal['auto',
            'include', 'exclude'] = 'auto', negatives: Literal['auto', 'unlisted',
            'listed'] = 'auto', strength_cut: float = 0.0,
            columns: str | Sequence[str] | Mapping[str, str | int] = (), sheet: str | None = None,
            use_strengths: bool = True, false_negative_rate: float = 0.8,
            false_positive_rate: float = 0.00025, max_iterations: int | None = ...,
            time_limit: float | None = ..., tolerance: float = ..., accelerate: bool = True,
            solver: str = 'highs', gap: float = 0.0002, threshold: float | None = None,
            margin: float = 0.01, negative_weight: float = 1.0, start_floor: float = 0.0001,
            leeway: float = 0.05, probability_cap: float = 0.999, cost: float = 1.0,
            calibration_folds: int = 3, floor: float = 0.001, reliability: float = 0.5,
            samples: int = 100, runtime: Runtime | None = None) -> Result:
        """Compare methods on held-out pairs or proteins, and against structures.

        The table has a row for each method and for each baseline, with 95% intervals. To judge
        strengths, name a method that fits them, such as blend."""
    def simulate(self, *, proteins: int = 1000, families: int | None = None,
            planted: int | None = None, domains_per_protein: float = 1.8, missed: float = 0.3,
            noise: float = 0.2, stickiness: float = 0.0, strengths: bool = False, seed: int = 0,
            runtime: Runtime | None = None) -> Result:
        """Make a protein network from planted domain pairs. The table holds its interactions."""
    def check_samples(self, matrix: Input, labels: Input | None = None,
            samples_in_rows: bool = False, *, label_column: str | None = None,
            groups: str | None = None, samples: str | Sequence[str] = (), log: Literal['auto',
            'yes', 'no'] = 'auto', floor: float | None = None, ceiling: float | None = None,
            min_fold: float | None = None, min_range: float | None = None, max_missing: float = 0.5,
            quantiles: bool = False, standardize: Literal['none', 'genes', 'arrays',
            'both'] | None = None, impute: Literal['mean', 'median'] | None = None,
            counts: Literal['auto', 'yes', 'no'] = 'auto', level: Literal['auto', 'yes',
            'no'] = 'auto', columns: str | Sequence[str] | Mapping[str, str | int] = (),
            sheet: str | None = None, runtime: Runtime | None = None) -> Result:
        """Name the samples that are swapped, outlying, shallow or duplicated.

        The table has a row for each sample, those with a finding first. The summary also names the
        columns of the labels that explain variation beyond the classes, such as a batch."""
    def normalize(self, matrix: Input, method: str = 'quantile', samples_in_rows: bool = False,
            samples: str | Sequence[str] = (), report: Literal['html'] | None = None, *,
            options: Mapping[str, Any] = {}, log: Literal['auto', 'yes', 'no'] = 'auto',
            floor: float | None = None, ceiling: float | None = None, min_fold: float | None = None,
            min_range: float | None = None, max_missing: float = 0.5, quantiles: bool = False,
            standardize: Literal['none', 'genes', 'arrays', 'both'] | None = None,
            impute: Literal['mean', 'median'] | None = None, counts: Literal['auto', 'yes',
            'no'] = 'auto', level: Literal['auto', 'yes', 'no'] = 'auto',
            columns: str | Sequence[str] | Mapping[str, str | int] = (), sheet: str | None = None,
            span: float = ..., cycles: int = 3, trim: float = 0.02, target: float | None = None,
            rank_tolerance: float = 0.005, runtime: Runtime | None = None) -> Result:
        """Make arrays comparable. The table is the matrix, on its own scale unless log is yes."""
    def select_genes(self, matrix: Input, labels: Input, method: str = 'robust-t',
            genes: int | None = None, fold_change: float | None = None, seed: int = 0,
            volcano: Literal['png', 'svg'] | None = None, report: Literal['html'] | None = None, *,
            options: Mapping[str, Any] = {}, id_map: Input | None = None,
            columns: str | Sequence[str] | Mapping[str, str | int] = (), sheet: str | None = None,
            label_column: str | None = None, groups: str | None = None,
            samples: str | Sequence[str] = (), covariate: str | Sequence[str] = (),
            contrast: str | Sequence[str] = (), trend: str | None = None,
            interaction: str | None = None, categorical: str | Sequence[str] = (),
            numeric: str | Sequence[str] = (), log: Literal['auto', 'yes', 'no'] = 'auto',
            floor: float | None = None, ceiling: float | None = None, min_fold: float | None = None,
            min_range: float | None = None, max_missing: float = 0.5, quantiles: bool = False,
            standardize: Literal['none', 'genes', 'arrays', 'both'] | None = None,
            impute: Literal['mean', 'median'] | None = None, counts: Literal['auto', 'yes',
            'no'] = 'auto', level: Literal['auto', 'yes', 'no'] = 'auto', correction: Literal['bh',
            'by', 'holm', 'bonferroni'] = 'bh', penalty: float = 1.0, tolerance: float = 1e-05,
            drop: float = 0.1, single_below: int | None = ..., entropy_cut: float = 0.5,
            mean_cut: float = 0.2, flat: float = 0.005, alpha: float = 0.05, candidates: int = 300,
            subsets: int = 4000, subset_size: int = 10, accuracy: float | None = None,
            ridge: float = 0.1, increment: int = 5, longest: int = 230, fold: float = 2.0,
            deviations: float = 5.0, runtime: Runtime | None = None) -> Result:
        """Rank genes by how well they tell the classes apart.

        The tests pair or average the samples of one patient. With an id map, genes get their symbols.
        To learn how well a list classifies, use classify: cross-validating genes that were chosen
        here, from all samples, gives an error that is far too low."""
    def classify(self, matrix: Input, labels: Input, select: str = 'robust-t',
            genes: int | None = None, reduce: str | None = None, classifier: str = 'dlda',
            estimate: str = 'cv', test: Input | None = None, test_labels: Input | None = None,
            split: str | None = None, sizes: int | Sequence[int] = (), bias: bool = False,
            permutations: int = 0, seed: int = 0, report: Literal['html'] | None = None, *,
            select_options: Mapping[str, Any] = {}, reduce_options: Mapping[str, Any] = {},
            classifier_options: Mapping[str, Any] = {}, estimate_options: Mapping[str, Any] = {},
            save: str | None = None, overwrite: bool = False, label_column: str | None = None,
            groups: str | None = None, samples: str | Sequence[str] = (), log: Literal['auto',
            'yes', 'no'] = 'auto', floor: float | None = None, ceiling: float | None = None,
            min_fold: float | None = None, min_range: float | None = None, max_missing: float = 0.5,
            quantiles: bool = False, standardize: Literal['none', 'genes', 'arrays',
            'both'] | None = None, impute: Literal['mean', 'median'] | None = None,
            counts: Literal['auto', 'yes', 'no'] = 'auto', level: Literal['auto', 'yes',
            'no'] = 'auto', columns: str | Sequence[str] | Mapping[str, str | int] = (),
            sheet: str | None = None, correction: Literal['bh', 'by', 'holm', 'bonferroni'] = 'bh',
            penalty: float = 1.0, tolerance: float = 1e-05, drop: float = 0.1,
            single_below: int | None = ..., entropy_cut: float = 0.5, mean_cut: float = 0.2,
            flat: float = 0.005, alpha: float = 0.05, candidates: int = 300, subsets: int = 4000,
            subset_size: int = 10, accuracy: float | None = None, ridge: float = 0.1,
            increment: int = 5, longest: int = 230, fold: float = 2.0, deviations: float = 5.0,
            components: int | None = None, variance: float = 0.85, width: float | None = None,
            shrinkage: float | None = None, neighbours: int = 3, good: str | None = None,
            sensitivity: float | None = None, kernel: Literal['linear', 'polynomial', 'rbf',
            'sigmoid'] = 'linear', cost: float | None = None, gamma: float | None = None,
            degree: int = 3, folds: int = 10, repeats: int = 1, draws: int = 50,
            runtime: Runtime | None = None) -> Result:
        """Train a classifier, and estimate its error on samples that it has not seen.

        Preparation, gene selection, reduction and tuning are done again inside every fold. The table
        holds each sample's call from when it was held out, or with a test set, the calls for that."""
    def apply_classifier(self, classifier: str | TrainedClassifier, matrix: Input,
            labels: Input | None = None, max_absent: float = 0.0, call_unlike: bool = False, *,
            label_column: str | None = None, groups: str | None = None,
            samples: str | Sequence[str] = (), columns: str | Sequence[str] | Mapping[str,
            str | int] = (), sheet: str | None = None, runtime: Runtime | None = None) -> Result:
        """Call new samples with a saved classifier, and give each class's probability.

        The values must be on the training scale. A sample unlike all training samples gets no call."""
    def reduce(self, matrix: Input, method: str = 'pca', labels: Input | None = None,
            samples_in_rows: bool = False, report: Literal['html'] | None = None, *,
            options: Mapping[str, Any] = {}, label_column: str | None = None,
            groups: str | None = None, samples: str | Sequence[str] = (), log: Literal['auto',
            'yes', 'no'] = 'auto', floor: float | None = None, ceiling: float | None = None,
            min_fold: float | None = None, min_range: float | None = None, max_missing: float = 0.5,
            quantiles: bool = False, standardize: Literal['none', 'genes', 'arrays',
            'both'] | None = None, impute: Literal['mean', 'median'] | None = None,
            counts: Literal['auto', 'yes', 'no'] = 'auto', level: Literal['auto', 'yes',
            'no'] = 'auto', columns: str | Sequence[str] | Mapping[str, str | int] = (),
            sheet: str | None = None, components: int | None = None, variance: float = 0.85,
            width: float | None = None, runtime: Runtime | None = None) -> Result:
        """Project the samples on their leading components. The table has a row for each sample."""
    def cluster(self, matrix: Input, labels: Input | None = None, label_column: str | None = None,
            gene_list: Input | None = None, genes: int | None = None, axis: Literal['genes',
            'samples', 'both'] = 'genes', sample_clusters: int | None = None,
            report: Literal['html'] | None = None, *, id_map: Input | None = None,
            sets: Input | Sequence[Input] = (), ontology: Input | None = None,
            annotations: Input | None = None, domains: Input | None = None,
            library: str | Library | None = None, distance: str = 'pearson',
            distance_options: Mapping[str, Any] = {}, most_variable: int | None = None,
            samples: str | Sequence[str] = (), samples_in_rows: bool = False,
            method: str = 'hierarchical', options: Mapping[str, Any] = {}, heat_map: Literal['png',
            'svg'] | None = None, columns: str | Sequence[str] | Mapping[str, str | int] = (),
            sheet: str | None = None, organism: str | None = None,
            exclude_evidence: str | Sequence[str] = (), domain_database: Literal['pfam', 'interpro',
            'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily'] | None = None,
            log: Literal['auto', 'yes', 'no'] = 'auto', floor: float | None = None,
            ceiling: float | None = None, min_fold: float | None = None,
            min_range: float | None = None, max_missing: float = 0.5, quantiles: bool = False,
            standardize: Literal['none', 'genes', 'arrays', 'both'] | None = None,
            impute: Literal['mean', 'median'] | None = None, counts: Literal['auto', 'yes',
            'no'] = 'auto', level: Literal['auto', 'yes', 'no'] = 'auto',
            min_window: int | None = None, max_shift: int | None = None, null_series: int = 600,
            smoothness: float | None = None, seed: int = 0, clusters: int | None = None,
            linkage: Literal['average', 'complete', 'single', 'ward'] = 'average',
            height: float | None = None, starts: int = 10, max_iterations: int = 300,
            max_spread: float = 0.6, min_genes: int = 5, max_overlap: float = 0.5,
            runtime: Runtime | None = None) -> Result:
        """Cluster a matrix's genes, its samples or both.

        The table gives each gene's cluster and its place in the heat map. Raw intensities are taken to
        log2 first. With gene sets, the summary says how well the clusters agree with them."""
    def distances(self, matrix: Input, axis: Literal['genes', 'samples'] = 'genes',
            top: int | None = None, *, distance: str = 'pearson', distance_options: Mapping[str,
            Any] = {}, most_variable: int | None = None, samples: str | Sequence[str] = (),
            samples_in_rows: bool = False, log: Literal['auto', 'yes', 'no'] = 'auto',
            floor: float | None = None, ceiling: float | None = None, min_fold: float | None = None,
            min_range: float | None = None, max_missing: float = 0.5, quantiles: bool = False,
            standardize: Literal['none', 'genes', 'arrays', 'both'] | None = None,
            impute: Literal['mean', 'median'] | None = None, counts: Literal['auto', 'yes',
            'no'] = 'auto', level: Literal['auto', 'yes', 'no'] = 'auto',
            columns: str | Sequence[str] | Mapping[str, str | int] = (), sheet: str | None = None,
            min_window: int | None = None, max_shift: int | None = None, null_series: int = 600,
            smoothness: float | None = None, seed: int = 0,
            runtime: Runtime | None = None) -> Result:
        """Measure the distance between every two genes, or samples, or list only the closest pairs.

        For CLARITY, the closest pairs come with their shift, window, correlation and p value."""
    def enrich(self, genes: Input, background: Input | None = None, running_sum: Literal['png',
            'svg'] | None = None, *, sets: Input | Sequence[Input] = (),
            ontology: Input | None = None, annotations: Input | None = None,
            domains: Input | None = None, library: str | Library | None = None,
            id_map: Input | None = None, plot: Literal['png', 'svg'] | None = None,
            report: Literal['html'] | None = None, organism: str | None = None,
            exclude_evidence: str | Sequence[str] = (), domain_database: Literal['pfam', 'interpro',
            'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily'] | None = None,
            columns: str | Sequence[str] | Mapping[str, str | int] = (), sheet: str | None = None,
            test: Literal['enrichment', 'depletion', 'two-sided', 'z', 'gsea',
            'camera'] | None = None, correction: Literal['bh', 'by', 'holm', 'bonferroni'] = 'bh',
            min_size: int | None = None, max_size: int | None = None,
            namespaces: str | Sequence[str] = (), annotated_only: bool = False, max_q: float = 1.0,
            top: int | None = None, fold_redundant: bool | None = None,
            fold_similarity: float = 0.5, confidence: float = 0.95,
            correlation: float | None = None, gene_q: float = 0.05, directions: Literal['apart',
            'together'] = 'apart', permutations: int = 1000, seed: int = 0,
            runtime: Runtime | None = None) -> Result:
        """Find the gene sets that stand out in a gene list, a table of results or a ranking.

        Give sets, an ontology with its annotations, or the name of a library that was saved with
        `ppi datasets add`. The table holds each list's sets, smallest p first."""
    def add_gene_sets(self, *, save: str | None = None, overwrite: bool = False,
            sets: Input | Sequence[Input] = (), ontology: Input | None = None,
            annotations: Input | None = None, domains: Input | None = None,
            organism: str | None = None, exclude_evidence: str | Sequence[str] = (),
            domain_database: Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther',
            'prosite', 'smart', 'superfamily'] | None = None,
            columns: str | Sequence[str] | Mapping[str, str | int] = (), sheet: str | None = None,
            runtime: Runtime | None = None) -> Result:
        """Read gene sets once, to query them by name. The table lists the sets and their sizes."""
    def enrich_clusters(self, matrix: Input, *, id_map: Input | None = None,
            sets: Input | Sequence[Input] = (), ontology: Input | None = None,
            annotations: Input | None = None, domains: Input | None = None,
            library: str | Library | None = None, distance: str = 'pearson',
            distance_options: Mapping[str, Any] = {}, most_variable: int | None = None,
            samples: str | Sequence[str] = (), samples_in_rows: bool = False,
            method: str = 'hierarchical', options: Mapping[str, Any] = {}, heat_map: Literal['png',
            'svg'] | None = None, plot: Literal['png', 'svg'] | None = None,
            report: Literal['html'] | None = None, columns: str | Sequence[str] | Mapping[str,
            str | int] = (), sheet: str | None = None, organism: str | None = None,
            exclude_evidence: str | Sequence[str] = (), domain_database: Literal['pfam', 'interpro',
            'cdd', 'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily'] | None = None,
            log: Literal['auto', 'yes', 'no'] = 'auto', floor: float | None = None,
            ceiling: float | None = None, min_fold: float | None = None,
            min_range: float | None = None, max_missing: float = 0.5, quantiles: bool = False,
            standardize: Literal['none', 'genes', 'arrays', 'both'] | None = None,
            impute: Literal['mean', 'median'] | None = None, counts: Literal['auto', 'yes',
            'no'] = 'auto', level: Literal['auto', 'yes', 'no'] = 'auto',
            test: Literal['enrichment', 'depletion', 'two-sided', 'z', 'gsea',
            'camera'] | None = None, correction: Literal['bh', 'by', 'holm', 'bonferroni'] = 'bh',
            min_size: int | None = None, max_size: int | None = None,
            namespaces: str | Sequence[str] = (), annotated_only: bool = False, max_q: float = 1.0,
            top: int | None = None, fold_redundant: bool | None = None,
            fold_similarity: float = 0.5, confidence: float = 0.95,
            correlation: float | None = None, min_window: int | None = None,
            max_shift: int | None = None, null_series: int = 600, smoothness: float | None = None,
            seed: int = 0, clusters: int | None = None, linkage: Literal['average', 'complete',
            'single', 'ward'] = 'average', height: float | None = None, starts: int = 10,
            max_iterations: int = 300, max_spread: float = 0.6, min_genes: int = 5,
            max_overlap: float = 0.5, runtime: Runtime | None = None) -> Result:
        """Cluster a matrix's genes, and test every cluster against the genes that were clustered.

        The table is that of `enrich`, with each cluster's number in the column list."""
    def enrich_selection(self, matrix: Input, labels: Input, *, sets: Input | Sequence[Input] = (),
            ontology: Input | None = None, annotations: Input | None = None,
            domains: Input | None = None, library: str | Library | None = None,
            method: str = 'robust-t', options: Mapping[str, Any] = {}, genes: int | None = None,
            gene_q: float = 0.05, seed: int = 0, id_map: Input | None = None, plot: Literal['png',
            'svg'] | None = None, report: Literal['html'] | None = None,
            organism: str | None = None, exclude_evidence: str | Sequence[str] = (),
            domain_database: Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther',
            'prosite', 'smart', 'superfamily'] | None = None,
            columns: str | Sequence[str] | Mapping[str, str | int] = (), sheet: str | None = None,
            label_column: str | None = None, groups: str | None = None,
            samples: str | Sequence[str] = (), covariate: str | Sequence[str] = (),
            contrast: str | Sequence[str] = (), trend: str | None = None,
            interaction: str | None = None, categorical: str | Sequence[str] = (),
            numeric: str | Sequence[str] = (), log: Literal['auto', 'yes', 'no'] = 'auto',
            floor: float | None = None, ceiling: float | None = None, min_fold: float | None = None,
            min_range: float | None = None, max_missing: float = 0.5, quantiles: bool = False,
            standardize: Literal['none', 'genes', 'arrays', 'both'] | None = None,
            impute: Literal['mean', 'median'] | None = None, counts: Literal['auto', 'yes',
            'no'] = 'auto', level: Literal['auto', 'yes', 'no'] = 'auto',
            test: Literal['enrichment', 'depletion', 'two-sided', 'z', 'gsea',
            'camera'] | None = None, correction: Literal['bh', 'by', 'holm', 'bonferroni'] = 'bh',
            min_size: int | None = None, max_size: int | None = None,
            namespaces: str | Sequence[str] = (), annotated_only: bool = False, max_q: float = 1.0,
            top: int | None = None, fold_redundant: bool | None = None,
            fold_similarity: float = 0.5, confidence: float = 0.95,
            correlation: float | None = None, penalty: float = 1.0, tolerance: float = 1e-05,
            drop: float = 0.1, single_below: int | None = ..., entropy_cut: float = 0.5,
            mean_cut: float = 0.2, flat: float = 0.005, alpha: float = 0.05, candidates: int = 300,
            subsets: int = 4000, subset_size: int = 10, accuracy: float | None = None,
            ridge: float = 0.1, increment: int = 5, longest: int = 230, fold: float = 2.0,
            deviations: float = 5.0, runtime: Runtime | None = None) -> Result:
        """Find the gene sets that differ between the classes of an expression matrix.

        The test is CAMERA, which allows for co-expression. With `genes` or another `method` it is
        Fisher's, of the selected genes against those measured. The table is that of `enrich`."""
    def enrich_partners(self, model: str | Model, protein: str, partners: int = 50,
            new_only: bool = False, min_probability: float = 0.0, any_degree: bool = False, *,
            sets: Input | Sequence[Input] = (), ontology: Input | None = None,
            annotations: Input | None = None, domains: Input | None = None,
            library: str | Library | None = None, id_map: Input | None = None, plot: Literal['png',
            'svg'] | None = None, report: Literal['html'] | None = None,
            organism: str | None = None, exclude_evidence: str | Sequence[str] = (),
            domain_database: Literal['pfam', 'interpro', 'cdd', 'gene3d', 'ncbifam', 'panther',
            'prosite', 'smart', 'superfamily'] | None = None,
            columns: str | Sequence[str] | Mapping[str, str | int] = (), sheet: str | None = None,
            test: Literal['enrichment', 'depletion', 'two-sided', 'z', 'gsea',
            'camera'] | None = None, correction: Literal['bh', 'by', 'holm', 'bonferroni'] = 'bh',
            min_size: int | None = None, max_size: int | None = None,
            namespaces: str | Sequence[str] = (), annotated_only: bool = False, max_q: float = 1.0,
            top: int | None = None, fold_redundant: bool | None = None,
            fold_similarity: float = 0.5, confidence: float = 0.95,
            correlation: float | None = None, runtime: Runtime | None = None) -> Result:
        """Test a protein's known and predicted partners against proteins of like degree.

        The table is that of `enrich`."""
    def enrich_domains(self, genes: Input, domains: Input, background: Input | None = None,
            domain_names: Input | None = None, domain_database: Literal['pfam', 'interpro', 'cdd',
            'gene3d', 'ncbifam', 'panther', 'prosite', 'smart', 'superfamily'] | None = None, *,
            id_map: Input | None = None, plot: Literal['png', 'svg'] | None = None,
            report: Literal['html'] | None = None, columns: str | Sequence[str] | Mapping[str,
            str | int] = (), sheet: str | None = None, test: Literal['enrichment', 'depletion',
            'two-sided', 'z', 'gsea', 'camera'] | None = None, correction: Literal['bh', 'by',
            'holm', 'bonferroni'] = 'bh', min_size: int | None = None, max_size: int | None = None,
            namespaces: str | Sequence[str] = (), annotated_only: bool = False, max_q: float = 1.0,
            top: int | None = None, fold_redundant: bool | None = None,
            fold_similarity: float = 0.5, confidence: float = 0.95,
            correlation: float | None = None, gene_q: float = 0.05, directions: Literal['apart',
            'together'] = 'apart', permutations: int = 1000, seed: int = 0,
            runtime: Runtime | None = None) -> Result:
        """Find the domains that a list's proteins have more often than chance would give them.

        The table is that of `enrich`, with a domain for each term."""
    def link_genes(self, model: str | Model, matrix: Input, labels: Input | None = None,
            gene_list: Input | None = None, top: int = 1000, min_probability: float = 0.0, *,
            id_map: Input | None = None, method: str = 'robust-t', options: Mapping[str, Any] = {},
            genes: int | None = None, gene_q: float = 0.05, seed: int = 0,
            columns: str | Sequence[str] | Mapping[str, str | int] = (), sheet: str | None = None,
            label_column: str | None = None, groups: str | None = None,
            samples: str | Sequence[str] = (), covariate: str | Sequence[str] = (),
            contrast: str | Sequence[str] = (), trend: str | None = None,
            interaction: str | None = None, categorical: str | Sequence[str] = (),
            numeric: str | Sequence[str] = (), log: Literal['auto', 'yes', 'no'] = 'auto',
            floor: float | None = None, ceiling: float | None = None, min_fold: float | None = None,
            min_range: float | None = None, max_missing: float = 0.5, quantiles: bool = False,
            standardize: Literal['none', 'genes', 'arrays', 'both'] | None = None,
            impute: Literal['mean', 'median'] | None = None, counts: Literal['auto', 'yes',
            'no'] = 'auto', level: Literal['auto', 'yes', 'no'] = 'auto', correction: Literal['bh',
            'by', 'holm', 'bonferroni'] = 'bh', penalty: float = 1.0, tolerance: float = 1e-05,
            drop: float = 0.1, single_below: int | None = ..., entropy_cut: float = 0.5,
            mean_cut: float = 0.2, flat: float = 0.005, alpha: float = 0.05, candidates: int = 300,
            subsets: int = 4000, subset_size: int = 10, accuracy: float | None = None,
            ridge: float = 0.1, increment: int = 5, longest: int = 230, fold: float = 2.0,
            deviations: float = 5.0, runtime: Runtime | None = None) -> Result:
        """List the known and predicted interactions among selected genes, with their co-expression.

        Give labels, to select the genes here, or a gene list. Known pairs come first."""
    def import_model(self, file: Input, *, save: str | None = None, overwrite: bool = False,
            runtime: Runtime | None = None) -> Result:
        """Check an exported model or classifier, and save it. It holds only data: nothing is run."""
    def lookup(self, model: str | Model, query: str | None = None,
            domains: str | Sequence[str] = (), sequence: str | None = None,
            fasta: Input | None = None, hmms: Input | None = None, details: bool = False, *,
            top: int = 50, new_only: bool = False, min_probability: float = 0.0,
            order: Literal['direct', 'probability'] = 'direct',
            runtime: Runtime | None = None) -> Result:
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
    def list_models(self, *, page_size: int = 100, page_token: str = '',
            runtime: Runtime | None = None) -> ModelPage:
        """List the saved models and classifiers, by name."""
    def get_model(self, name: str, *, runtime: Runtime | None = None) -> ModelDetails:
        """A saved model or classifier, with the options, inputs and versions that made it."""
    def list_domain_pairs(self, model: str | Model, *, page_size: int = 1000, page_token: str = '',
            runtime: Runtime | None = None) -> DomainPairPage:
        """A page of a model's domain pairs, best score first."""
    def delete_model(self, name: str, *, runtime: Runtime | None = None) -> Item:
        """Delete a model or classifier. Jobs that were given it keep it until they end."""
    def list_datasets(self, *, page_size: int = 100, page_token: str = '',
            runtime: Runtime | None = None) -> DatasetPage:
        """List the stored data sets and gene-set libraries, by name."""
    def delete_dataset(self, name: str, temporary: bool = False, *,
            runtime: Runtime | None = None) -> Item:
        """Delete a data set or gene-set library. Jobs that were given it keep it until they end."""
    def list_jobs(self, state: Literal['queued', 'running', 'done', 'failed',
            'cancelled'] | None = None, *, page_size: int = 100, page_token: str = '',
            runtime: Runtime | None = None) -> JobPage:
        """List jobs, newest first."""
    def get_job(self, id: str, *, runtime: Runtime | None = None) -> Job:
        """One job as it stands."""
    def cancel_job(self, id: str, *, runtime: Runtime | None = None) -> Job:
        """Stop a queued or running job. One that has ended stays as it is."""
    def clear_jobs(self, older_than_days: float = 30.0, *,
            runtime: Runtime | None = None) -> Cleared:
        """Delete ended jobs with their results, and abandoned uploads. Saved models stay."""
