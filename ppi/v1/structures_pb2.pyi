from ppi.v1 import common_pb2 as _common_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class StructuresRequest(_message.Message):
    __slots__ = ("model", "paths")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PATHS_FIELD_NUMBER: _ClassVar[int]
    model: str
    paths: _containers.RepeatedCompositeFieldContainer[_common_pb2.Input]
    def __init__(self, model: _Optional[str] = ..., paths: _Optional[_Iterable[_Union[_common_pb2.Input, _Mapping]]] = ...) -> None: ...

class StructuresResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...
