from ppi.v1 import common_pb2 as _common_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ComplexRequest(_message.Message):
    __slots__ = ("model", "members", "names", "bait", "cut", "alphafold", "jobs", "report")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    MEMBERS_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    BAIT_FIELD_NUMBER: _ClassVar[int]
    CUT_FIELD_NUMBER: _ClassVar[int]
    ALPHAFOLD_FIELD_NUMBER: _ClassVar[int]
    JOBS_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    model: str
    members: _common_pb2.Input
    names: _containers.RepeatedScalarFieldContainer[str]
    bait: str
    cut: float
    alphafold: str
    jobs: int
    report: str
    def __init__(self, model: _Optional[str] = ..., members: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., names: _Optional[_Iterable[str]] = ..., bait: _Optional[str] = ..., cut: _Optional[float] = ..., alphafold: _Optional[str] = ..., jobs: _Optional[int] = ..., report: _Optional[str] = ...) -> None: ...

class ComplexResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...
