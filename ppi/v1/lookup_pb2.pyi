from google.protobuf import struct_pb2 as _struct_pb2
from ppi.v1 import common_pb2 as _common_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class PartnerOptions(_message.Message):
    __slots__ = ("top", "new_only", "min_probability", "order")
    TOP_FIELD_NUMBER: _ClassVar[int]
    NEW_ONLY_FIELD_NUMBER: _ClassVar[int]
    MIN_PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    top: int
    new_only: bool
    min_probability: float
    order: str
    def __init__(self, top: _Optional[int] = ..., new_only: _Optional[bool] = ..., min_probability: _Optional[float] = ..., order: _Optional[str] = ...) -> None: ...

class LookupRequest(_message.Message):
    __slots__ = ("model", "query", "domains", "sequence", "fasta", "hmms", "details", "partners")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    FASTA_FIELD_NUMBER: _ClassVar[int]
    HMMS_FIELD_NUMBER: _ClassVar[int]
    DETAILS_FIELD_NUMBER: _ClassVar[int]
    PARTNERS_FIELD_NUMBER: _ClassVar[int]
    model: str
    query: str
    domains: _containers.RepeatedScalarFieldContainer[str]
    sequence: str
    fasta: _common_pb2.Input
    hmms: _common_pb2.Input
    details: bool
    partners: PartnerOptions
    def __init__(self, model: _Optional[str] = ..., query: _Optional[str] = ..., domains: _Optional[_Iterable[str]] = ..., sequence: _Optional[str] = ..., fasta: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., hmms: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., details: _Optional[bool] = ..., partners: _Optional[_Union[PartnerOptions, _Mapping]] = ...) -> None: ...

class LookupResponse(_message.Message):
    __slots__ = ("table", "summary", "tables")
    class TablesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _common_pb2.Table
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_common_pb2.Table, _Mapping]] = ...) -> None: ...
    TABLE_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    TABLES_FIELD_NUMBER: _ClassVar[int]
    table: _common_pb2.Table
    summary: _struct_pb2.Struct
    tables: _containers.MessageMap[str, _common_pb2.Table]
    def __init__(self, table: _Optional[_Union[_common_pb2.Table, _Mapping]] = ..., summary: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., tables: _Optional[_Mapping[str, _common_pb2.Table]] = ...) -> None: ...

class StreamLookupRequest(_message.Message):
    __slots__ = ("request",)
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    request: LookupRequest
    def __init__(self, request: _Optional[_Union[LookupRequest, _Mapping]] = ...) -> None: ...

class StreamLookupResponse(_message.Message):
    __slots__ = ("response", "error_reason", "error_message")
    RESPONSE_FIELD_NUMBER: _ClassVar[int]
    ERROR_REASON_FIELD_NUMBER: _ClassVar[int]
    ERROR_MESSAGE_FIELD_NUMBER: _ClassVar[int]
    response: LookupResponse
    error_reason: str
    error_message: str
    def __init__(self, response: _Optional[_Union[LookupResponse, _Mapping]] = ..., error_reason: _Optional[str] = ..., error_message: _Optional[str] = ...) -> None: ...

class ExplainPairRequest(_message.Message):
    __slots__ = ("model", "protein_a", "protein_b", "hmms", "max_interactions", "change", "script")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PROTEIN_A_FIELD_NUMBER: _ClassVar[int]
    PROTEIN_B_FIELD_NUMBER: _ClassVar[int]
    HMMS_FIELD_NUMBER: _ClassVar[int]
    MAX_INTERACTIONS_FIELD_NUMBER: _ClassVar[int]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    SCRIPT_FIELD_NUMBER: _ClassVar[int]
    model: str
    protein_a: str
    protein_b: str
    hmms: _common_pb2.Input
    max_interactions: int
    change: str
    script: str
    def __init__(self, model: _Optional[str] = ..., protein_a: _Optional[str] = ..., protein_b: _Optional[str] = ..., hmms: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., max_interactions: _Optional[int] = ..., change: _Optional[str] = ..., script: _Optional[str] = ...) -> None: ...

class ExplainPairResponse(_message.Message):
    __slots__ = ("table", "summary", "tables", "files")
    class TablesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _common_pb2.Table
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_common_pb2.Table, _Mapping]] = ...) -> None: ...
    class FilesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: bytes
        def __init__(self, key: _Optional[str] = ..., value: _Optional[bytes] = ...) -> None: ...
    TABLE_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    TABLES_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    table: _common_pb2.Table
    summary: _struct_pb2.Struct
    tables: _containers.MessageMap[str, _common_pb2.Table]
    files: _containers.ScalarMap[str, bytes]
    def __init__(self, table: _Optional[_Union[_common_pb2.Table, _Mapping]] = ..., summary: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., tables: _Optional[_Mapping[str, _common_pb2.Table]] = ..., files: _Optional[_Mapping[str, bytes]] = ...) -> None: ...

class LookupDomainRequest(_message.Message):
    __slots__ = ("model", "domain", "top")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    model: str
    domain: str
    top: int
    def __init__(self, model: _Optional[str] = ..., domain: _Optional[str] = ..., top: _Optional[int] = ...) -> None: ...

class LookupDomainResponse(_message.Message):
    __slots__ = ("table", "summary", "tables")
    class TablesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _common_pb2.Table
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_common_pb2.Table, _Mapping]] = ...) -> None: ...
    TABLE_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    TABLES_FIELD_NUMBER: _ClassVar[int]
    table: _common_pb2.Table
    summary: _struct_pb2.Struct
    tables: _containers.MessageMap[str, _common_pb2.Table]
    def __init__(self, table: _Optional[_Union[_common_pb2.Table, _Mapping]] = ..., summary: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., tables: _Optional[_Mapping[str, _common_pb2.Table]] = ...) -> None: ...

class SearchProteinsRequest(_message.Message):
    __slots__ = ("model", "text", "top")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    model: str
    text: str
    top: int
    def __init__(self, model: _Optional[str] = ..., text: _Optional[str] = ..., top: _Optional[int] = ...) -> None: ...

class SearchProteinsResponse(_message.Message):
    __slots__ = ("table", "summary", "tables")
    class TablesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _common_pb2.Table
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_common_pb2.Table, _Mapping]] = ...) -> None: ...
    TABLE_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    TABLES_FIELD_NUMBER: _ClassVar[int]
    table: _common_pb2.Table
    summary: _struct_pb2.Struct
    tables: _containers.MessageMap[str, _common_pb2.Table]
    def __init__(self, table: _Optional[_Union[_common_pb2.Table, _Mapping]] = ..., summary: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., tables: _Optional[_Mapping[str, _common_pb2.Table]] = ...) -> None: ...
