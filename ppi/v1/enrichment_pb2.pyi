from ppi.v1 import common_pb2 as _common_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class EnrichRequest(_message.Message):
    __slots__ = ("genes", "background", "sets", "ontology", "annotations", "domains", "annotation", "library", "id_map", "enrichment", "plot", "report", "more_sets", "gene_table", "running_sum")
    GENES_FIELD_NUMBER: _ClassVar[int]
    BACKGROUND_FIELD_NUMBER: _ClassVar[int]
    SETS_FIELD_NUMBER: _ClassVar[int]
    ONTOLOGY_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    ANNOTATION_FIELD_NUMBER: _ClassVar[int]
    LIBRARY_FIELD_NUMBER: _ClassVar[int]
    ID_MAP_FIELD_NUMBER: _ClassVar[int]
    ENRICHMENT_FIELD_NUMBER: _ClassVar[int]
    PLOT_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    MORE_SETS_FIELD_NUMBER: _ClassVar[int]
    GENE_TABLE_FIELD_NUMBER: _ClassVar[int]
    RUNNING_SUM_FIELD_NUMBER: _ClassVar[int]
    genes: _common_pb2.Input
    background: _common_pb2.Input
    sets: _common_pb2.Input
    ontology: _common_pb2.Input
    annotations: _common_pb2.Input
    domains: _common_pb2.Input
    annotation: AnnotationOptions
    library: str
    id_map: _common_pb2.Input
    enrichment: EnrichmentOptions
    plot: str
    report: str
    more_sets: _containers.RepeatedCompositeFieldContainer[_common_pb2.Input]
    gene_table: GeneTableOptions
    running_sum: str
    def __init__(self, genes: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., background: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., sets: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., ontology: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., annotations: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., domains: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., annotation: _Optional[_Union[AnnotationOptions, _Mapping]] = ..., library: _Optional[str] = ..., id_map: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., enrichment: _Optional[_Union[EnrichmentOptions, _Mapping]] = ..., plot: _Optional[str] = ..., report: _Optional[str] = ..., more_sets: _Optional[_Iterable[_Union[_common_pb2.Input, _Mapping]]] = ..., gene_table: _Optional[_Union[GeneTableOptions, _Mapping]] = ..., running_sum: _Optional[str] = ...) -> None: ...

class EnrichResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class AddGeneSetsRequest(_message.Message):
    __slots__ = ("save", "overwrite", "sets", "ontology", "annotations", "domains", "annotation", "more_sets")
    SAVE_FIELD_NUMBER: _ClassVar[int]
    OVERWRITE_FIELD_NUMBER: _ClassVar[int]
    SETS_FIELD_NUMBER: _ClassVar[int]
    ONTOLOGY_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    ANNOTATION_FIELD_NUMBER: _ClassVar[int]
    MORE_SETS_FIELD_NUMBER: _ClassVar[int]
    save: str
    overwrite: bool
    sets: _common_pb2.Input
    ontology: _common_pb2.Input
    annotations: _common_pb2.Input
    domains: _common_pb2.Input
    annotation: AnnotationOptions
    more_sets: _containers.RepeatedCompositeFieldContainer[_common_pb2.Input]
    def __init__(self, save: _Optional[str] = ..., overwrite: _Optional[bool] = ..., sets: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., ontology: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., annotations: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., domains: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., annotation: _Optional[_Union[AnnotationOptions, _Mapping]] = ..., more_sets: _Optional[_Iterable[_Union[_common_pb2.Input, _Mapping]]] = ...) -> None: ...

class AddGeneSetsResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class EnrichmentOptions(_message.Message):
    __slots__ = ("test", "correction", "min_size", "max_size", "namespaces", "annotated_only", "max_q", "top", "fold_redundant", "fold_similarity", "confidence", "correlation")
    TEST_FIELD_NUMBER: _ClassVar[int]
    CORRECTION_FIELD_NUMBER: _ClassVar[int]
    MIN_SIZE_FIELD_NUMBER: _ClassVar[int]
    MAX_SIZE_FIELD_NUMBER: _ClassVar[int]
    NAMESPACES_FIELD_NUMBER: _ClassVar[int]
    ANNOTATED_ONLY_FIELD_NUMBER: _ClassVar[int]
    MAX_Q_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    FOLD_REDUNDANT_FIELD_NUMBER: _ClassVar[int]
    FOLD_SIMILARITY_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    CORRELATION_FIELD_NUMBER: _ClassVar[int]
    test: str
    correction: str
    min_size: int
    max_size: int
    namespaces: _containers.RepeatedScalarFieldContainer[str]
    annotated_only: bool
    max_q: float
    top: int
    fold_redundant: bool
    fold_similarity: float
    confidence: float
    correlation: float
    def __init__(self, test: _Optional[str] = ..., correction: _Optional[str] = ..., min_size: _Optional[int] = ..., max_size: _Optional[int] = ..., namespaces: _Optional[_Iterable[str]] = ..., annotated_only: _Optional[bool] = ..., max_q: _Optional[float] = ..., top: _Optional[int] = ..., fold_redundant: _Optional[bool] = ..., fold_similarity: _Optional[float] = ..., confidence: _Optional[float] = ..., correlation: _Optional[float] = ...) -> None: ...

class GeneTableOptions(_message.Message):
    __slots__ = ("gene_q", "directions", "permutations", "seed")
    GENE_Q_FIELD_NUMBER: _ClassVar[int]
    DIRECTIONS_FIELD_NUMBER: _ClassVar[int]
    PERMUTATIONS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    gene_q: float
    directions: str
    permutations: int
    seed: int
    def __init__(self, gene_q: _Optional[float] = ..., directions: _Optional[str] = ..., permutations: _Optional[int] = ..., seed: _Optional[int] = ...) -> None: ...

class AnnotationOptions(_message.Message):
    __slots__ = ("organism", "exclude_evidence", "domain_database")
    ORGANISM_FIELD_NUMBER: _ClassVar[int]
    EXCLUDE_EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_DATABASE_FIELD_NUMBER: _ClassVar[int]
    organism: str
    exclude_evidence: _containers.RepeatedScalarFieldContainer[str]
    domain_database: str
    def __init__(self, organism: _Optional[str] = ..., exclude_evidence: _Optional[_Iterable[str]] = ..., domain_database: _Optional[str] = ...) -> None: ...
