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

class ClusterRequest(_message.Message):
    __slots__ = ("matrix", "axis", "sample_clusters", "report", "id_map", "sets", "ontology", "annotations", "domains", "annotation", "library", "distance", "distance_options", "most_variable", "preparation", "method", "options", "heat_map", "samples_in_rows", "samples", "more_sets", "labels", "label_column", "gene_list", "genes")
    MATRIX_FIELD_NUMBER: _ClassVar[int]
    AXIS_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_CLUSTERS_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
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
    SAMPLES_IN_ROWS_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    MORE_SETS_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    LABEL_COLUMN_FIELD_NUMBER: _ClassVar[int]
    GENE_LIST_FIELD_NUMBER: _ClassVar[int]
    GENES_FIELD_NUMBER: _ClassVar[int]
    matrix: _common_pb2.Input
    axis: str
    sample_clusters: int
    report: str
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
    samples_in_rows: bool
    samples: _containers.RepeatedScalarFieldContainer[str]
    more_sets: _containers.RepeatedCompositeFieldContainer[_common_pb2.Input]
    labels: _common_pb2.Input
    label_column: str
    gene_list: _common_pb2.Input
    genes: int
    def __init__(self, matrix: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., axis: _Optional[str] = ..., sample_clusters: _Optional[int] = ..., report: _Optional[str] = ..., id_map: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., sets: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., ontology: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., annotations: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., domains: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., annotation: _Optional[_Union[_enrichment_pb2.AnnotationOptions, _Mapping]] = ..., library: _Optional[str] = ..., distance: _Optional[str] = ..., distance_options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., most_variable: _Optional[int] = ..., preparation: _Optional[_Union[_expression_pb2.Preparation, _Mapping]] = ..., method: _Optional[str] = ..., options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., heat_map: _Optional[str] = ..., samples_in_rows: _Optional[bool] = ..., samples: _Optional[_Iterable[str]] = ..., more_sets: _Optional[_Iterable[_Union[_common_pb2.Input, _Mapping]]] = ..., labels: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., label_column: _Optional[str] = ..., gene_list: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., genes: _Optional[int] = ...) -> None: ...

class ClusterResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class DistancesRequest(_message.Message):
    __slots__ = ("matrix", "axis", "top", "distance", "distance_options", "most_variable", "preparation", "samples_in_rows", "samples")
    MATRIX_FIELD_NUMBER: _ClassVar[int]
    AXIS_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_OPTIONS_FIELD_NUMBER: _ClassVar[int]
    MOST_VARIABLE_FIELD_NUMBER: _ClassVar[int]
    PREPARATION_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_IN_ROWS_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    matrix: _common_pb2.Input
    axis: str
    top: int
    distance: str
    distance_options: _struct_pb2.Struct
    most_variable: int
    preparation: _expression_pb2.Preparation
    samples_in_rows: bool
    samples: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, matrix: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., axis: _Optional[str] = ..., top: _Optional[int] = ..., distance: _Optional[str] = ..., distance_options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., most_variable: _Optional[int] = ..., preparation: _Optional[_Union[_expression_pb2.Preparation, _Mapping]] = ..., samples_in_rows: _Optional[bool] = ..., samples: _Optional[_Iterable[str]] = ...) -> None: ...

class DistancesResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...
