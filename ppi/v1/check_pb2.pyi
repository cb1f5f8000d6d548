from ppi.v1 import common_pb2 as _common_pb2
from ppi.v1 import expression_pb2 as _expression_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CheckSamplesRequest(_message.Message):
    __slots__ = ("matrix", "labels", "samples_in_rows", "columns", "preparation")
    MATRIX_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_IN_ROWS_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    PREPARATION_FIELD_NUMBER: _ClassVar[int]
    matrix: _common_pb2.Input
    labels: _common_pb2.Input
    samples_in_rows: bool
    columns: _expression_pb2.LabelColumns
    preparation: _expression_pb2.Preparation
    def __init__(self, matrix: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., labels: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., samples_in_rows: _Optional[bool] = ..., columns: _Optional[_Union[_expression_pb2.LabelColumns, _Mapping]] = ..., preparation: _Optional[_Union[_expression_pb2.Preparation, _Mapping]] = ...) -> None: ...

class CheckSamplesResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...
