from google.protobuf import struct_pb2 as _struct_pb2
from ppi.v1 import common_pb2 as _common_pb2
from ppi.v1 import enrichment_pb2 as _enrichment_pb2
from ppi.v1 import expression_pb2 as _expression_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class EnrichClustersRequest(_message.Message):
    __slots__ = ("matrix", "id_map", "sets", "ontology", "annotations", "domains", "annotation", "library", "distance", "distance_options", "most_variable", "preparation", "method", "options", "heat_map", "enrichment", "plot", "report", "samples_in_rows", "more_sets", "samples")
    MATRIX_FIELD_NUMBER: _ClassVar[int]
    ID_MAP_FIELD_NUMBER: _ClassVar[int]
    SETS_FIELD_NUMBER: _ClassVar[int]
    ONTOLOGY_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    ANNOTATION_FIELD_NUMBER: _ClassVar[int]
    LIBRARY_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_OPTIONS_FIELD_NUMBER: _ClassVar[int]
    MOST_VARIABLE_FIELD_NUMBER: _ClassVar[int]
    PREPARATION_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    HEAT_MAP_FIELD_NUMBER: _ClassVar[int]
    ENRICHMENT_FIELD_NUMBER: _ClassVar[int]
    PLOT_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_IN_ROWS_FIELD_NUMBER: _ClassVar[int]
    MORE_SETS_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    matrix: _common_pb2.Input
    id_map: _common_pb2.Input
    sets: _common_pb2.Input
    ontology: _common_pb2.Input
    annotations: _common_pb2.Input
    domains: _common_pb2.Input
    annotation: _enrichment_pb2.AnnotationOptions
    library: str
    distance: str
    distance_options: _struct_pb2.Struct
    most_variable: int
    preparation: _expression_pb2.Preparation
    method: str
    options: _struct_pb2.Struct
    heat_map: str
    enrichment: _enrichment_pb2.EnrichmentOptions
    plot: str
    report: str
    samples_in_rows: bool
    more_sets: _containers.RepeatedCompositeFieldContainer[_common_pb2.Input]
    samples: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, matrix: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., id_map: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., sets: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., ontology: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., annotations: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., domains: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., annotation: _Optional[_Union[_enrichment_pb2.AnnotationOptions, _Mapping]] = ..., library: _Optional[str] = ..., distance: _Optional[str] = ..., distance_options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., most_variable: _Optional[int] = ..., preparation: _Optional[_Union[_expression_pb2.Preparation, _Mapping]] = ..., method: _Optional[str] = ..., options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., heat_map: _Optional[str] = ..., enrichment: _Optional[_Union[_enrichment_pb2.EnrichmentOptions, _Mapping]] = ..., plot: _Optional[str] = ..., report: _Optional[str] = ..., samples_in_rows: _Optional[bool] = ..., more_sets: _Optional[_Iterable[_Union[_common_pb2.Input, _Mapping]]] = ..., samples: _Optional[_Iterable[str]] = ...) -> None: ...

class EnrichClustersResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class EnrichSelectionRequest(_message.Message):
    __slots__ = ("matrix", "labels", "sets", "ontology", "annotations", "domains", "annotation", "library", "method", "options", "genes", "gene_q", "seed", "columns", "preparation", "id_map", "enrichment", "plot", "report", "more_sets", "design")
    MATRIX_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    SETS_FIELD_NUMBER: _ClassVar[int]
    ONTOLOGY_FIELD_NUMBER: _ClassVar[int]
    ANNOTATIONS_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    ANNOTATION_FIELD_NUMBER: _ClassVar[int]
    LIBRARY_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    GENES_FIELD_NUMBER: _ClassVar[int]
    GENE_Q_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    PREPARATION_FIELD_NUMBER: _ClassVar[int]
    ID_MAP_FIELD_NUMBER: _ClassVar[int]
    ENRICHMENT_FIELD_NUMBER: _ClassVar[int]
    PLOT_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    MORE_SETS_FIELD_NUMBER: _ClassVar[int]
    DESIGN_FIELD_NUMBER: _ClassVar[int]
    matrix: _common_pb2.Input
    labels: _common_pb2.Input
    sets: _common_pb2.Input
    ontology: _common_pb2.Input
    annotations: _common_pb2.Input
    domains: _common_pb2.Input
    annotation: _enrichment_pb2.AnnotationOptions
    library: str
    method: str
    options: _struct_pb2.Struct
    genes: int
    gene_q: float
    seed: int
    columns: _expression_pb2.LabelColumns
    preparation: _expression_pb2.Preparation
    id_map: _common_pb2.Input
    enrichment: _enrichment_pb2.EnrichmentOptions
    plot: str
    report: str
    more_sets: _containers.RepeatedCompositeFieldContainer[_common_pb2.Input]
    design: _expression_pb2.Design
    def __init__(self, matrix: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., labels: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., sets: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., ontology: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., annotations: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., domains: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., annotation: _Optional[_Union[_enrichment_pb2.AnnotationOptions, _Mapping]] = ..., library: _Optional[str] = ..., method: _Optional[str] = ..., options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., genes: _Optional[int] = ..., gene_q: _Optional[float] = ..., seed: _Optional[int] = ..., columns: _Optional[_Union[_expression_pb2.LabelColumns, _Mapping]] = ..., preparation: _Optional[_Union[_expression_pb2.Preparation, _Mapping]] = ..., id_map: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., enrichment: _Optional[_Union[_enrichment_pb2.EnrichmentOptions, _Mapping]] = ..., plot: _Optional[str] = ..., report: _Optional[str] = ..., more_sets: _Optional[_Iterable[_Union[_common_pb2.Input, _Mapping]]] = ..., design: _Optional[_Union[_expression_pb2.Design, _Mapping]] = ...) -> None: ...

class EnrichSelectionResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class EnrichPartnersRequest(_message.Message):
    __slots__ = ("model", "protein", "partners", "new_only", "min_probability", "sets", "ontology", "annotations", "domains", "annotation", "library", "id_map", "enrichment", "plot", "report", "more_sets", "any_degree")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PROTEIN_FIELD_NUMBER: _ClassVar[int]
    PARTNERS_FIELD_NUMBER: _ClassVar[int]
    NEW_ONLY_FIELD_NUMBER: _ClassVar[int]
    MIN_PROBABILITY_FIELD_NUMBER: _ClassVar[int]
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
    ANY_DEGREE_FIELD_NUMBER: _ClassVar[int]
    model: str
    protein: str
    partners: int
    new_only: bool
    min_probability: float
    sets: _common_pb2.Input
    ontology: _common_pb2.Input
    annotations: _common_pb2.Input
    domains: _common_pb2.Input
    annotation: _enrichment_pb2.AnnotationOptions
    library: str
    id_map: _common_pb2.Input
    enrichment: _enrichment_pb2.EnrichmentOptions
    plot: str
    report: str
    more_sets: _containers.RepeatedCompositeFieldContainer[_common_pb2.Input]
    any_degree: bool
    def __init__(self, model: _Optional[str] = ..., protein: _Optional[str] = ..., partners: _Optional[int] = ..., new_only: _Optional[bool] = ..., min_probability: _Optional[float] = ..., sets: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., ontology: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., annotations: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., domains: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., annotation: _Optional[_Union[_enrichment_pb2.AnnotationOptions, _Mapping]] = ..., library: _Optional[str] = ..., id_map: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., enrichment: _Optional[_Union[_enrichment_pb2.EnrichmentOptions, _Mapping]] = ..., plot: _Optional[str] = ..., report: _Optional[str] = ..., more_sets: _Optional[_Iterable[_Union[_common_pb2.Input, _Mapping]]] = ..., any_degree: _Optional[bool] = ...) -> None: ...

class EnrichPartnersResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class EnrichDomainsRequest(_message.Message):
    __slots__ = ("genes", "domains", "background", "domain_names", "domain_database", "id_map", "enrichment", "plot", "report", "gene_table")
    GENES_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    BACKGROUND_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_NAMES_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_DATABASE_FIELD_NUMBER: _ClassVar[int]
    ID_MAP_FIELD_NUMBER: _ClassVar[int]
    ENRICHMENT_FIELD_NUMBER: _ClassVar[int]
    PLOT_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    GENE_TABLE_FIELD_NUMBER: _ClassVar[int]
    genes: _common_pb2.Input
    domains: _common_pb2.Input
    background: _common_pb2.Input
    domain_names: _common_pb2.Input
    domain_database: str
    id_map: _common_pb2.Input
    enrichment: _enrichment_pb2.EnrichmentOptions
    plot: str
    report: str
    gene_table: _enrichment_pb2.GeneTableOptions
    def __init__(self, genes: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., domains: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., background: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., domain_names: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., domain_database: _Optional[str] = ..., id_map: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., enrichment: _Optional[_Union[_enrichment_pb2.EnrichmentOptions, _Mapping]] = ..., plot: _Optional[str] = ..., report: _Optional[str] = ..., gene_table: _Optional[_Union[_enrichment_pb2.GeneTableOptions, _Mapping]] = ...) -> None: ...

class EnrichDomainsResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class LinkGenesRequest(_message.Message):
    __slots__ = ("model", "matrix", "labels", "gene_list", "top", "min_probability", "id_map", "method", "options", "genes", "gene_q", "seed", "columns", "preparation", "design")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    MATRIX_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    GENE_LIST_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    MIN_PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    ID_MAP_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    GENES_FIELD_NUMBER: _ClassVar[int]
    GENE_Q_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    PREPARATION_FIELD_NUMBER: _ClassVar[int]
    DESIGN_FIELD_NUMBER: _ClassVar[int]
    model: str
    matrix: _common_pb2.Input
    labels: _common_pb2.Input
    gene_list: _common_pb2.Input
    top: int
    min_probability: float
    id_map: _common_pb2.Input
    method: str
    options: _struct_pb2.Struct
    genes: int
    gene_q: float
    seed: int
    columns: _expression_pb2.LabelColumns
    preparation: _expression_pb2.Preparation
    design: _expression_pb2.Design
    def __init__(self, model: _Optional[str] = ..., matrix: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., labels: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., gene_list: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., top: _Optional[int] = ..., min_probability: _Optional[float] = ..., id_map: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., method: _Optional[str] = ..., options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., genes: _Optional[int] = ..., gene_q: _Optional[float] = ..., seed: _Optional[int] = ..., columns: _Optional[_Union[_expression_pb2.LabelColumns, _Mapping]] = ..., preparation: _Optional[_Union[_expression_pb2.Preparation, _Mapping]] = ..., design: _Optional[_Union[_expression_pb2.Design, _Mapping]] = ...) -> None: ...

class LinkGenesResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...
