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

class InferRequest(_message.Message):
    __slots__ = ("interactions", "domains", "method", "options", "proteins", "sequences", "domain_names", "reading", "network", "save", "overwrite", "structures", "motifs", "embeddings", "more_structures")
    INTERACTIONS_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    PROTEINS_FIELD_NUMBER: _ClassVar[int]
    SEQUENCES_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_NAMES_FIELD_NUMBER: _ClassVar[int]
    READING_FIELD_NUMBER: _ClassVar[int]
    NETWORK_FIELD_NUMBER: _ClassVar[int]
    SAVE_FIELD_NUMBER: _ClassVar[int]
    OVERWRITE_FIELD_NUMBER: _ClassVar[int]
    WITH_FIELD_NUMBER: _ClassVar[int]
    STRUCTURES_FIELD_NUMBER: _ClassVar[int]
    MOTIFS_FIELD_NUMBER: _ClassVar[int]
    EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    MORE_STRUCTURES_FIELD_NUMBER: _ClassVar[int]
    interactions: _common_pb2.Input
    domains: _common_pb2.Input
    method: str
    options: _struct_pb2.Struct
    proteins: _common_pb2.Input
    sequences: _common_pb2.Input
    domain_names: _common_pb2.Input
    reading: _network_pb2.ReadOptions
    network: _network_pb2.NetworkOptions
    save: str
    overwrite: bool
    structures: _common_pb2.Input
    motifs: _network_inputs_pb2.MotifInputs
    embeddings: _common_pb2.Input
    more_structures: _containers.RepeatedCompositeFieldContainer[_common_pb2.Input]
    def __init__(self, interactions: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., domains: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., method: _Optional[str] = ..., options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., proteins: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., sequences: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., domain_names: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., reading: _Optional[_Union[_network_pb2.ReadOptions, _Mapping]] = ..., network: _Optional[_Union[_network_pb2.NetworkOptions, _Mapping]] = ..., save: _Optional[str] = ..., overwrite: _Optional[bool] = ..., structures: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., motifs: _Optional[_Union[_network_inputs_pb2.MotifInputs, _Mapping]] = ..., embeddings: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., more_structures: _Optional[_Iterable[_Union[_common_pb2.Input, _Mapping]]] = ..., **kwargs) -> None: ...

class InferResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class UpdateRequest(_message.Message):
    __slots__ = ("model", "screen", "structures", "proteins", "sequences", "domain_names", "motifs", "embeddings", "reading", "save", "overwrite")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    SCREEN_FIELD_NUMBER: _ClassVar[int]
    WITH_FIELD_NUMBER: _ClassVar[int]
    STRUCTURES_FIELD_NUMBER: _ClassVar[int]
    PROTEINS_FIELD_NUMBER: _ClassVar[int]
    SEQUENCES_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_NAMES_FIELD_NUMBER: _ClassVar[int]
    MOTIFS_FIELD_NUMBER: _ClassVar[int]
    EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    READING_FIELD_NUMBER: _ClassVar[int]
    SAVE_FIELD_NUMBER: _ClassVar[int]
    OVERWRITE_FIELD_NUMBER: _ClassVar[int]
    model: str
    screen: _containers.RepeatedCompositeFieldContainer[_common_pb2.Input]
    structures: _containers.RepeatedCompositeFieldContainer[_common_pb2.Input]
    proteins: _common_pb2.Input
    sequences: _common_pb2.Input
    domain_names: _common_pb2.Input
    motifs: _network_inputs_pb2.MotifInputs
    embeddings: _common_pb2.Input
    reading: _network_pb2.ReadOptions
    save: str
    overwrite: bool
    def __init__(self, model: _Optional[str] = ..., screen: _Optional[_Iterable[_Union[_common_pb2.Input, _Mapping]]] = ..., structures: _Optional[_Iterable[_Union[_common_pb2.Input, _Mapping]]] = ..., proteins: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., sequences: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., domain_names: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., motifs: _Optional[_Union[_network_inputs_pb2.MotifInputs, _Mapping]] = ..., embeddings: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., reading: _Optional[_Union[_network_pb2.ReadOptions, _Mapping]] = ..., save: _Optional[str] = ..., overwrite: _Optional[bool] = ..., **kwargs) -> None: ...

class UpdateResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class PredictRequest(_message.Message):
    __slots__ = ("model", "pairs", "domains", "embeddings", "proteins")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PAIRS_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    PROTEINS_FIELD_NUMBER: _ClassVar[int]
    model: str
    pairs: _common_pb2.Input
    domains: _common_pb2.Input
    embeddings: _common_pb2.Input
    proteins: _common_pb2.Input
    def __init__(self, model: _Optional[str] = ..., pairs: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., domains: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., embeddings: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., proteins: _Optional[_Union[_common_pb2.Input, _Mapping]] = ...) -> None: ...

class PredictResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class ScreenRequest(_message.Message):
    __slots__ = ("model", "top", "min_probability", "new_only", "among", "against", "domains", "embeddings", "proteins")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    MIN_PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    NEW_ONLY_FIELD_NUMBER: _ClassVar[int]
    AMONG_FIELD_NUMBER: _ClassVar[int]
    AGAINST_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    PROTEINS_FIELD_NUMBER: _ClassVar[int]
    model: str
    top: int
    min_probability: float
    new_only: bool
    among: _common_pb2.Input
    against: _common_pb2.Input
    domains: _common_pb2.Input
    embeddings: _common_pb2.Input
    proteins: _common_pb2.Input
    def __init__(self, model: _Optional[str] = ..., top: _Optional[int] = ..., min_probability: _Optional[float] = ..., new_only: _Optional[bool] = ..., among: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., against: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., domains: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., embeddings: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., proteins: _Optional[_Union[_common_pb2.Input, _Mapping]] = ...) -> None: ...

class ScreenResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class SimulateRequest(_message.Message):
    __slots__ = ("simulation",)
    SIMULATION_FIELD_NUMBER: _ClassVar[int]
    simulation: SimulationOptions
    def __init__(self, simulation: _Optional[_Union[SimulationOptions, _Mapping]] = ...) -> None: ...

class SimulationOptions(_message.Message):
    __slots__ = ("proteins", "families", "planted", "domains_per_protein", "missed", "noise", "stickiness", "strengths", "seed")
    PROTEINS_FIELD_NUMBER: _ClassVar[int]
    FAMILIES_FIELD_NUMBER: _ClassVar[int]
    PLANTED_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_PER_PROTEIN_FIELD_NUMBER: _ClassVar[int]
    MISSED_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    STICKINESS_FIELD_NUMBER: _ClassVar[int]
    STRENGTHS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    proteins: int
    families: int
    planted: int
    domains_per_protein: float
    missed: float
    noise: float
    stickiness: float
    strengths: bool
    seed: int
    def __init__(self, proteins: _Optional[int] = ..., families: _Optional[int] = ..., planted: _Optional[int] = ..., domains_per_protein: _Optional[float] = ..., missed: _Optional[float] = ..., noise: _Optional[float] = ..., stickiness: _Optional[float] = ..., strengths: _Optional[bool] = ..., seed: _Optional[int] = ...) -> None: ...

class SimulateResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class ListMethodsRequest(_message.Message):
    __slots__ = ("family",)
    FAMILY_FIELD_NUMBER: _ClassVar[int]
    family: str
    def __init__(self, family: _Optional[str] = ...) -> None: ...

class ListMethodsResponse(_message.Message):
    __slots__ = ("methods",)
    METHODS_FIELD_NUMBER: _ClassVar[int]
    methods: _containers.RepeatedCompositeFieldContainer[Method]
    def __init__(self, methods: _Optional[_Iterable[_Union[Method, _Mapping]]] = ...) -> None: ...

class Method(_message.Message):
    __slots__ = ("family", "name", "description", "score", "citation", "options")
    FAMILY_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    CITATION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    family: str
    name: str
    description: str
    score: str
    citation: str
    options: _containers.RepeatedCompositeFieldContainer[MethodOption]
    def __init__(self, family: _Optional[str] = ..., name: _Optional[str] = ..., description: _Optional[str] = ..., score: _Optional[str] = ..., citation: _Optional[str] = ..., options: _Optional[_Iterable[_Union[MethodOption, _Mapping]]] = ...) -> None: ...

class MethodOption(_message.Message):
    __slots__ = ("name", "type", "help", "default_value", "range", "choices")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    HELP_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_VALUE_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    name: str
    type: str
    help: str
    default_value: _struct_pb2.Value
    range: str
    choices: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., type: _Optional[str] = ..., help: _Optional[str] = ..., default_value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ..., range: _Optional[str] = ..., choices: _Optional[_Iterable[str]] = ...) -> None: ...

class ListSolversRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListSolversResponse(_message.Message):
    __slots__ = ("solvers",)
    SOLVERS_FIELD_NUMBER: _ClassVar[int]
    solvers: _containers.RepeatedCompositeFieldContainer[Solver]
    def __init__(self, solvers: _Optional[_Iterable[_Union[Solver, _Mapping]]] = ...) -> None: ...

class Solver(_message.Message):
    __slots__ = ("name", "description", "installed")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    INSTALLED_FIELD_NUMBER: _ClassVar[int]
    name: str
    description: str
    installed: bool
    def __init__(self, name: _Optional[str] = ..., description: _Optional[str] = ..., installed: _Optional[bool] = ...) -> None: ...
