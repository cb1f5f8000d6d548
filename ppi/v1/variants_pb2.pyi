from ppi.v1 import common_pb2 as _common_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class VariantsRequest(_message.Message):
    __slots__ = ("model", "protein", "without", "sequence", "fasta", "change", "changes")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PROTEIN_FIELD_NUMBER: _ClassVar[int]
    WITHOUT_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    FASTA_FIELD_NUMBER: _ClassVar[int]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    model: str
    protein: str
    without: _containers.RepeatedScalarFieldContainer[str]
    sequence: str
    fasta: _common_pb2.Input
    change: _containers.RepeatedScalarFieldContainer[str]
    changes: _common_pb2.Input
    def __init__(self, model: _Optional[str] = ..., protein: _Optional[str] = ..., without: _Optional[_Iterable[str]] = ..., sequence: _Optional[str] = ..., fasta: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., change: _Optional[_Iterable[str]] = ..., changes: _Optional[_Union[_common_pb2.Input, _Mapping]] = ...) -> None: ...

class VariantsResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...
