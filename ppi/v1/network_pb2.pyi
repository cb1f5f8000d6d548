from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class ReadOptions(_message.Message):
    __slots__ = ("interactions_format", "domains_format", "organism", "min_score", "min_count", "experiments", "score_column", "domain_database", "max_evalue")
    INTERACTIONS_FORMAT_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FORMAT_FIELD_NUMBER: _ClassVar[int]
    ORGANISM_FIELD_NUMBER: _ClassVar[int]
    MIN_SCORE_FIELD_NUMBER: _ClassVar[int]
    MIN_COUNT_FIELD_NUMBER: _ClassVar[int]
    EXPERIMENTS_FIELD_NUMBER: _ClassVar[int]
    SCORE_COLUMN_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_DATABASE_FIELD_NUMBER: _ClassVar[int]
    MAX_EVALUE_FIELD_NUMBER: _ClassVar[int]
    interactions_format: str
    domains_format: str
    organism: str
    min_score: float
    min_count: int
    experiments: _containers.RepeatedScalarFieldContainer[str]
    score_column: str
    domain_database: str
    max_evalue: float
    def __init__(self, interactions_format: _Optional[str] = ..., domains_format: _Optional[str] = ..., organism: _Optional[str] = ..., min_score: _Optional[float] = ..., min_count: _Optional[int] = ..., experiments: _Optional[_Iterable[str]] = ..., score_column: _Optional[str] = ..., domain_database: _Optional[str] = ..., max_evalue: _Optional[float] = ...) -> None: ...

class NetworkOptions(_message.Message):
    __slots__ = ("universe", "self_pairs", "negatives", "strength_cut")
    UNIVERSE_FIELD_NUMBER: _ClassVar[int]
    SELF_PAIRS_FIELD_NUMBER: _ClassVar[int]
    NEGATIVES_FIELD_NUMBER: _ClassVar[int]
    STRENGTH_CUT_FIELD_NUMBER: _ClassVar[int]
    universe: str
    self_pairs: str
    negatives: str
    strength_cut: float
    def __init__(self, universe: _Optional[str] = ..., self_pairs: _Optional[str] = ..., negatives: _Optional[str] = ..., strength_cut: _Optional[float] = ...) -> None: ...
