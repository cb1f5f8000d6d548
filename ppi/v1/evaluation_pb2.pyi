from google.protobuf import struct_pb2 as _struct_pb2
from ppi.v1 import common_pb2 as _common_pb2
from ppi.v1 import network_pb2 as _network_pb2
from ppi.v1 import network_inputs_pb2 as _network_inputs_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class EvaluateRequest(_message.Message):
    __slots__ = ("interactions", "domains", "method", "options", "reference", "proteins", "domain_names", "report", "evaluation", "reading", "network", "structures", "more_structures", "motifs", "embeddings", "sequences", "direct_reference")
    INTERACTIONS_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    PROTEINS_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_NAMES_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    EVALUATION_FIELD_NUMBER: _ClassVar[int]
    READING_FIELD_NUMBER: _ClassVar[int]
    NETWORK_FIELD_NUMBER: _ClassVar[int]
    WITH_FIELD_NUMBER: _ClassVar[int]
    STRUCTURES_FIELD_NUMBER: _ClassVar[int]
    MORE_STRUCTURES_FIELD_NUMBER: _ClassVar[int]
    MOTIFS_FIELD_NUMBER: _ClassVar[int]
    EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    SEQUENCES_FIELD_NUMBER: _ClassVar[int]
    DIRECT_REFERENCE_FIELD_NUMBER: _ClassVar[int]
    interactions: _common_pb2.Input
    domains: _common_pb2.Input
    method: _containers.RepeatedScalarFieldContainer[str]
    options: _struct_pb2.Struct
    reference: _common_pb2.Input
    proteins: _common_pb2.Input
    domain_names: _common_pb2.Input
    report: str
    evaluation: EvaluationOptions
    reading: _network_pb2.ReadOptions
    network: _network_pb2.NetworkOptions
    structures: _common_pb2.Input
    more_structures: _containers.RepeatedCompositeFieldContainer[_common_pb2.Input]
    motifs: _network_inputs_pb2.MotifInputs
    embeddings: _common_pb2.Input
    sequences: _common_pb2.Input
    direct_reference: _common_pb2.Input
    def __init__(self, interactions: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., domains: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., method: _Optional[_Iterable[str]] = ..., options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., reference: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., proteins: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., domain_names: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., report: _Optional[str] = ..., evaluation: _Optional[_Union[EvaluationOptions, _Mapping]] = ..., reading: _Optional[_Union[_network_pb2.ReadOptions, _Mapping]] = ..., network: _Optional[_Union[_network_pb2.NetworkOptions, _Mapping]] = ..., structures: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., more_structures: _Optional[_Iterable[_Union[_common_pb2.Input, _Mapping]]] = ..., motifs: _Optional[_Union[_network_inputs_pb2.MotifInputs, _Mapping]] = ..., embeddings: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., sequences: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., direct_reference: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., **kwargs) -> None: ...

class EvaluationOptions(_message.Message):
    __slots__ = ("hold_out", "folds", "test_share", "negatives_per_positive", "precision_at", "seed", "without_domains", "screen_at")
    HOLD_OUT_FIELD_NUMBER: _ClassVar[int]
    FOLDS_FIELD_NUMBER: _ClassVar[int]
    TEST_SHARE_FIELD_NUMBER: _ClassVar[int]
    NEGATIVES_PER_POSITIVE_FIELD_NUMBER: _ClassVar[int]
    PRECISION_AT_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    WITHOUT_DOMAINS_FIELD_NUMBER: _ClassVar[int]
    SCREEN_AT_FIELD_NUMBER: _ClassVar[int]
    hold_out: str
    folds: int
    test_share: float
    negatives_per_positive: float
    precision_at: _containers.RepeatedScalarFieldContainer[int]
    seed: int
    without_domains: bool
    screen_at: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, hold_out: _Optional[str] = ..., folds: _Optional[int] = ..., test_share: _Optional[float] = ..., negatives_per_positive: _Optional[float] = ..., precision_at: _Optional[_Iterable[int]] = ..., seed: _Optional[int] = ..., without_domains: _Optional[bool] = ..., screen_at: _Optional[_Iterable[int]] = ...) -> None: ...

class EvaluateResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...
