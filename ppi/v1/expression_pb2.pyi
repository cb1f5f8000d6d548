from google.protobuf import struct_pb2 as _struct_pb2
from ppi.v1 import common_pb2 as _common_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Preparation(_message.Message):
    __slots__ = ("log", "floor", "ceiling", "min_fold", "min_range", "max_missing", "quantiles", "standardize", "impute", "counts", "level")
    LOG_FIELD_NUMBER: _ClassVar[int]
    FLOOR_FIELD_NUMBER: _ClassVar[int]
    CEILING_FIELD_NUMBER: _ClassVar[int]
    MIN_FOLD_FIELD_NUMBER: _ClassVar[int]
    MIN_RANGE_FIELD_NUMBER: _ClassVar[int]
    MAX_MISSING_FIELD_NUMBER: _ClassVar[int]
    QUANTILES_FIELD_NUMBER: _ClassVar[int]
    STANDARDIZE_FIELD_NUMBER: _ClassVar[int]
    IMPUTE_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    log: str
    floor: float
    ceiling: float
    min_fold: float
    min_range: float
    max_missing: float
    quantiles: bool
    standardize: str
    impute: str
    counts: str
    level: str
    def __init__(self, log: _Optional[str] = ..., floor: _Optional[float] = ..., ceiling: _Optional[float] = ..., min_fold: _Optional[float] = ..., min_range: _Optional[float] = ..., max_missing: _Optional[float] = ..., quantiles: _Optional[bool] = ..., standardize: _Optional[str] = ..., impute: _Optional[str] = ..., counts: _Optional[str] = ..., level: _Optional[str] = ...) -> None: ...

class LabelColumns(_message.Message):
    __slots__ = ("label_column", "groups", "samples")
    LABEL_COLUMN_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    label_column: str
    groups: str
    samples: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, label_column: _Optional[str] = ..., groups: _Optional[str] = ..., samples: _Optional[_Iterable[str]] = ...) -> None: ...

class Design(_message.Message):
    __slots__ = ("covariate", "contrast", "more_contrast", "trend", "interaction", "categorical", "numeric")
    COVARIATE_FIELD_NUMBER: _ClassVar[int]
    CONTRAST_FIELD_NUMBER: _ClassVar[int]
    MORE_CONTRAST_FIELD_NUMBER: _ClassVar[int]
    TREND_FIELD_NUMBER: _ClassVar[int]
    INTERACTION_FIELD_NUMBER: _ClassVar[int]
    CATEGORICAL_FIELD_NUMBER: _ClassVar[int]
    NUMERIC_FIELD_NUMBER: _ClassVar[int]
    covariate: _containers.RepeatedScalarFieldContainer[str]
    contrast: str
    more_contrast: _containers.RepeatedScalarFieldContainer[str]
    trend: str
    interaction: str
    categorical: _containers.RepeatedScalarFieldContainer[str]
    numeric: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, covariate: _Optional[_Iterable[str]] = ..., contrast: _Optional[str] = ..., more_contrast: _Optional[_Iterable[str]] = ..., trend: _Optional[str] = ..., interaction: _Optional[str] = ..., categorical: _Optional[_Iterable[str]] = ..., numeric: _Optional[_Iterable[str]] = ...) -> None: ...

class NormalizeRequest(_message.Message):
    __slots__ = ("matrix", "method", "options", "preparation", "samples_in_rows", "report", "samples")
    MATRIX_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    PREPARATION_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_IN_ROWS_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    matrix: _common_pb2.Input
    method: str
    options: _struct_pb2.Struct
    preparation: Preparation
    samples_in_rows: bool
    report: str
    samples: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, matrix: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., method: _Optional[str] = ..., options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., preparation: _Optional[_Union[Preparation, _Mapping]] = ..., samples_in_rows: _Optional[bool] = ..., report: _Optional[str] = ..., samples: _Optional[_Iterable[str]] = ...) -> None: ...

class NormalizeResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class SelectGenesRequest(_message.Message):
    __slots__ = ("matrix", "labels", "method", "options", "genes", "columns", "preparation", "seed", "report", "design", "id_map", "fold_change", "volcano")
    MATRIX_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    GENES_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    PREPARATION_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    DESIGN_FIELD_NUMBER: _ClassVar[int]
    ID_MAP_FIELD_NUMBER: _ClassVar[int]
    FOLD_CHANGE_FIELD_NUMBER: _ClassVar[int]
    VOLCANO_FIELD_NUMBER: _ClassVar[int]
    matrix: _common_pb2.Input
    labels: _common_pb2.Input
    method: str
    options: _struct_pb2.Struct
    genes: int
    columns: LabelColumns
    preparation: Preparation
    seed: int
    report: str
    design: Design
    id_map: _common_pb2.Input
    fold_change: float
    volcano: str
    def __init__(self, matrix: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., labels: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., method: _Optional[str] = ..., options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., genes: _Optional[int] = ..., columns: _Optional[_Union[LabelColumns, _Mapping]] = ..., preparation: _Optional[_Union[Preparation, _Mapping]] = ..., seed: _Optional[int] = ..., report: _Optional[str] = ..., design: _Optional[_Union[Design, _Mapping]] = ..., id_map: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., fold_change: _Optional[float] = ..., volcano: _Optional[str] = ...) -> None: ...

class SelectGenesResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class ClassifyRequest(_message.Message):
    __slots__ = ("matrix", "labels", "select", "select_options", "genes", "reduce", "reduce_options", "classifier", "classifier_options", "estimate", "estimate_options", "test", "test_labels", "split", "sizes", "bias", "permutations", "columns", "preparation", "seed", "report", "save", "overwrite", "id_map")
    MATRIX_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    SELECT_FIELD_NUMBER: _ClassVar[int]
    SELECT_OPTIONS_FIELD_NUMBER: _ClassVar[int]
    GENES_FIELD_NUMBER: _ClassVar[int]
    REDUCE_FIELD_NUMBER: _ClassVar[int]
    REDUCE_OPTIONS_FIELD_NUMBER: _ClassVar[int]
    CLASSIFIER_FIELD_NUMBER: _ClassVar[int]
    CLASSIFIER_OPTIONS_FIELD_NUMBER: _ClassVar[int]
    ESTIMATE_FIELD_NUMBER: _ClassVar[int]
    ESTIMATE_OPTIONS_FIELD_NUMBER: _ClassVar[int]
    TEST_FIELD_NUMBER: _ClassVar[int]
    TEST_LABELS_FIELD_NUMBER: _ClassVar[int]
    SPLIT_FIELD_NUMBER: _ClassVar[int]
    SIZES_FIELD_NUMBER: _ClassVar[int]
    BIAS_FIELD_NUMBER: _ClassVar[int]
    PERMUTATIONS_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    PREPARATION_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    SAVE_FIELD_NUMBER: _ClassVar[int]
    OVERWRITE_FIELD_NUMBER: _ClassVar[int]
    ID_MAP_FIELD_NUMBER: _ClassVar[int]
    matrix: _common_pb2.Input
    labels: _common_pb2.Input
    select: str
    select_options: _struct_pb2.Struct
    genes: int
    reduce: str
    reduce_options: _struct_pb2.Struct
    classifier: str
    classifier_options: _struct_pb2.Struct
    estimate: str
    estimate_options: _struct_pb2.Struct
    test: _common_pb2.Input
    test_labels: _common_pb2.Input
    split: str
    sizes: _containers.RepeatedScalarFieldContainer[int]
    bias: bool
    permutations: int
    columns: LabelColumns
    preparation: Preparation
    seed: int
    report: str
    save: str
    overwrite: bool
    id_map: _common_pb2.Input
    def __init__(self, matrix: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., labels: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., select: _Optional[str] = ..., select_options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., genes: _Optional[int] = ..., reduce: _Optional[str] = ..., reduce_options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., classifier: _Optional[str] = ..., classifier_options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., estimate: _Optional[str] = ..., estimate_options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., test: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., test_labels: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., split: _Optional[str] = ..., sizes: _Optional[_Iterable[int]] = ..., bias: _Optional[bool] = ..., permutations: _Optional[int] = ..., columns: _Optional[_Union[LabelColumns, _Mapping]] = ..., preparation: _Optional[_Union[Preparation, _Mapping]] = ..., seed: _Optional[int] = ..., report: _Optional[str] = ..., save: _Optional[str] = ..., overwrite: _Optional[bool] = ..., id_map: _Optional[_Union[_common_pb2.Input, _Mapping]] = ...) -> None: ...

class ClassifyResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class ApplyClassifierRequest(_message.Message):
    __slots__ = ("classifier", "matrix", "labels", "max_absent", "columns", "call_unlike")
    CLASSIFIER_FIELD_NUMBER: _ClassVar[int]
    MATRIX_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    MAX_ABSENT_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    CALL_UNLIKE_FIELD_NUMBER: _ClassVar[int]
    classifier: str
    matrix: _common_pb2.Input
    labels: _common_pb2.Input
    max_absent: float
    columns: LabelColumns
    call_unlike: bool
    def __init__(self, classifier: _Optional[str] = ..., matrix: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., labels: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., max_absent: _Optional[float] = ..., columns: _Optional[_Union[LabelColumns, _Mapping]] = ..., call_unlike: _Optional[bool] = ...) -> None: ...

class ApplyClassifierResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class ReduceRequest(_message.Message):
    __slots__ = ("matrix", "method", "options", "labels", "columns", "preparation", "samples_in_rows", "report")
    MATRIX_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    PREPARATION_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_IN_ROWS_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    matrix: _common_pb2.Input
    method: str
    options: _struct_pb2.Struct
    labels: _common_pb2.Input
    columns: LabelColumns
    preparation: Preparation
    samples_in_rows: bool
    report: str
    def __init__(self, matrix: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., method: _Optional[str] = ..., options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., labels: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., columns: _Optional[_Union[LabelColumns, _Mapping]] = ..., preparation: _Optional[_Union[Preparation, _Mapping]] = ..., samples_in_rows: _Optional[bool] = ..., report: _Optional[str] = ...) -> None: ...

class ReduceResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...
