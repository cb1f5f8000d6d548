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
    __slots__ = ("model", "query", "domains", "sequence", "fasta", "hmms", "details", "partners", "typed")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    FASTA_FIELD_NUMBER: _ClassVar[int]
    HMMS_FIELD_NUMBER: _ClassVar[int]
    DETAILS_FIELD_NUMBER: _ClassVar[int]
    PARTNERS_FIELD_NUMBER: _ClassVar[int]
    TYPED_FIELD_NUMBER: _ClassVar[int]
    model: str
    query: str
    domains: _containers.RepeatedScalarFieldContainer[str]
    sequence: str
    fasta: _common_pb2.Input
    hmms: _common_pb2.Input
    details: bool
    partners: PartnerOptions
    typed: bool
    def __init__(self, model: _Optional[str] = ..., query: _Optional[str] = ..., domains: _Optional[_Iterable[str]] = ..., sequence: _Optional[str] = ..., fasta: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., hmms: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., details: _Optional[bool] = ..., partners: _Optional[_Union[PartnerOptions, _Mapping]] = ..., typed: _Optional[bool] = ...) -> None: ...

class LookupResponse(_message.Message):
    __slots__ = ("table", "summary", "tables", "rows", "facts")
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
    ROWS_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    table: _common_pb2.Table
    summary: _struct_pb2.Struct
    tables: _containers.MessageMap[str, _common_pb2.Table]
    rows: _containers.RepeatedCompositeFieldContainer[Partner]
    facts: LookupFacts
    def __init__(self, table: _Optional[_Union[_common_pb2.Table, _Mapping]] = ..., summary: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., tables: _Optional[_Mapping[str, _common_pb2.Table]] = ..., rows: _Optional[_Iterable[_Union[Partner, _Mapping]]] = ..., facts: _Optional[_Union[LookupFacts, _Mapping]] = ...) -> None: ...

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
    __slots__ = ("model", "protein_a", "protein_b", "hmms", "max_interactions", "change", "script", "typed")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PROTEIN_A_FIELD_NUMBER: _ClassVar[int]
    PROTEIN_B_FIELD_NUMBER: _ClassVar[int]
    HMMS_FIELD_NUMBER: _ClassVar[int]
    MAX_INTERACTIONS_FIELD_NUMBER: _ClassVar[int]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    SCRIPT_FIELD_NUMBER: _ClassVar[int]
    TYPED_FIELD_NUMBER: _ClassVar[int]
    model: str
    protein_a: str
    protein_b: str
    hmms: _common_pb2.Input
    max_interactions: int
    change: str
    script: str
    typed: bool
    def __init__(self, model: _Optional[str] = ..., protein_a: _Optional[str] = ..., protein_b: _Optional[str] = ..., hmms: _Optional[_Union[_common_pb2.Input, _Mapping]] = ..., max_interactions: _Optional[int] = ..., change: _Optional[str] = ..., script: _Optional[str] = ..., typed: _Optional[bool] = ...) -> None: ...

class ExplainPairResponse(_message.Message):
    __slots__ = ("table", "summary", "tables", "files", "rows", "facts")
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
    ROWS_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    table: _common_pb2.Table
    summary: _struct_pb2.Struct
    tables: _containers.MessageMap[str, _common_pb2.Table]
    files: _containers.ScalarMap[str, bytes]
    rows: _containers.RepeatedCompositeFieldContainer[Cause]
    facts: PairFacts
    def __init__(self, table: _Optional[_Union[_common_pb2.Table, _Mapping]] = ..., summary: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., tables: _Optional[_Mapping[str, _common_pb2.Table]] = ..., files: _Optional[_Mapping[str, bytes]] = ..., rows: _Optional[_Iterable[_Union[Cause, _Mapping]]] = ..., facts: _Optional[_Union[PairFacts, _Mapping]] = ...) -> None: ...

class LookupDomainRequest(_message.Message):
    __slots__ = ("model", "domain", "top", "typed")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    TYPED_FIELD_NUMBER: _ClassVar[int]
    model: str
    domain: str
    top: int
    typed: bool
    def __init__(self, model: _Optional[str] = ..., domain: _Optional[str] = ..., top: _Optional[int] = ..., typed: _Optional[bool] = ...) -> None: ...

class LookupDomainResponse(_message.Message):
    __slots__ = ("table", "summary", "tables", "rows", "facts")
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
    ROWS_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    table: _common_pb2.Table
    summary: _struct_pb2.Struct
    tables: _containers.MessageMap[str, _common_pb2.Table]
    rows: _containers.RepeatedCompositeFieldContainer[DomainPartner]
    facts: DomainFacts
    def __init__(self, table: _Optional[_Union[_common_pb2.Table, _Mapping]] = ..., summary: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., tables: _Optional[_Mapping[str, _common_pb2.Table]] = ..., rows: _Optional[_Iterable[_Union[DomainPartner, _Mapping]]] = ..., facts: _Optional[_Union[DomainFacts, _Mapping]] = ...) -> None: ...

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

class Query(_message.Message):
    __slots__ = ("query", "found_by", "protein", "name", "description", "domains", "change", "known_partners", "length")
    QUERY_FIELD_NUMBER: _ClassVar[int]
    FOUND_BY_FIELD_NUMBER: _ClassVar[int]
    PROTEIN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    KNOWN_PARTNERS_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    query: str
    found_by: str
    protein: str
    name: str
    description: str
    domains: _containers.RepeatedScalarFieldContainer[str]
    change: str
    known_partners: int
    length: int
    def __init__(self, query: _Optional[str] = ..., found_by: _Optional[str] = ..., protein: _Optional[str] = ..., name: _Optional[str] = ..., description: _Optional[str] = ..., domains: _Optional[_Iterable[str]] = ..., change: _Optional[str] = ..., known_partners: _Optional[int] = ..., length: _Optional[int] = ...) -> None: ...

class LookupFacts(_message.Message):
    __slots__ = ("method", "predicts", "has_sequences", "notes", "queries")
    METHOD_FIELD_NUMBER: _ClassVar[int]
    PREDICTS_FIELD_NUMBER: _ClassVar[int]
    HAS_SEQUENCES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    QUERIES_FIELD_NUMBER: _ClassVar[int]
    method: str
    predicts: str
    has_sequences: bool
    notes: _containers.RepeatedScalarFieldContainer[str]
    queries: _containers.RepeatedCompositeFieldContainer[Query]
    def __init__(self, method: _Optional[str] = ..., predicts: _Optional[str] = ..., has_sequences: _Optional[bool] = ..., notes: _Optional[_Iterable[str]] = ..., queries: _Optional[_Iterable[_Union[Query, _Mapping]]] = ...) -> None: ...

class PairFacts(_message.Message):
    __slots__ = ("method", "predicts", "has_sequences", "notes", "answer", "protein_a", "protein_b", "known", "probability", "explanation", "direct", "domain_a", "domain_b", "confidence", "basis", "tie", "interface", "source", "lost", "motif", "motif_side", "motif_start", "motif_end", "motif_confidence", "direct_above", "residues_a", "residues_b", "at_interface")
    METHOD_FIELD_NUMBER: _ClassVar[int]
    PREDICTS_FIELD_NUMBER: _ClassVar[int]
    HAS_SEQUENCES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    PROTEIN_A_FIELD_NUMBER: _ClassVar[int]
    PROTEIN_B_FIELD_NUMBER: _ClassVar[int]
    KNOWN_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    EXPLANATION_FIELD_NUMBER: _ClassVar[int]
    DIRECT_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_A_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_B_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    BASIS_FIELD_NUMBER: _ClassVar[int]
    TIE_FIELD_NUMBER: _ClassVar[int]
    INTERFACE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    LOST_FIELD_NUMBER: _ClassVar[int]
    MOTIF_FIELD_NUMBER: _ClassVar[int]
    MOTIF_SIDE_FIELD_NUMBER: _ClassVar[int]
    MOTIF_START_FIELD_NUMBER: _ClassVar[int]
    MOTIF_END_FIELD_NUMBER: _ClassVar[int]
    MOTIF_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    DIRECT_ABOVE_FIELD_NUMBER: _ClassVar[int]
    RESIDUES_A_FIELD_NUMBER: _ClassVar[int]
    RESIDUES_B_FIELD_NUMBER: _ClassVar[int]
    AT_INTERFACE_FIELD_NUMBER: _ClassVar[int]
    method: str
    predicts: str
    has_sequences: bool
    notes: _containers.RepeatedScalarFieldContainer[str]
    answer: _containers.RepeatedScalarFieldContainer[str]
    protein_a: Query
    protein_b: Query
    known: bool
    probability: float
    explanation: str
    direct: float
    domain_a: str
    domain_b: str
    confidence: float
    basis: str
    tie: bool
    interface: str
    source: str
    lost: float
    motif: str
    motif_side: str
    motif_start: int
    motif_end: int
    motif_confidence: float
    direct_above: float
    residues_a: str
    residues_b: str
    at_interface: str
    def __init__(self, method: _Optional[str] = ..., predicts: _Optional[str] = ..., has_sequences: _Optional[bool] = ..., notes: _Optional[_Iterable[str]] = ..., answer: _Optional[_Iterable[str]] = ..., protein_a: _Optional[_Union[Query, _Mapping]] = ..., protein_b: _Optional[_Union[Query, _Mapping]] = ..., known: _Optional[bool] = ..., probability: _Optional[float] = ..., explanation: _Optional[str] = ..., direct: _Optional[float] = ..., domain_a: _Optional[str] = ..., domain_b: _Optional[str] = ..., confidence: _Optional[float] = ..., basis: _Optional[str] = ..., tie: _Optional[bool] = ..., interface: _Optional[str] = ..., source: _Optional[str] = ..., lost: _Optional[float] = ..., motif: _Optional[str] = ..., motif_side: _Optional[str] = ..., motif_start: _Optional[int] = ..., motif_end: _Optional[int] = ..., motif_confidence: _Optional[float] = ..., direct_above: _Optional[float] = ..., residues_a: _Optional[str] = ..., residues_b: _Optional[str] = ..., at_interface: _Optional[str] = ...) -> None: ...

class DomainFacts(_message.Message):
    __slots__ = ("method", "predicts", "has_sequences", "notes", "domain", "name", "description", "proteins", "partners", "score")
    METHOD_FIELD_NUMBER: _ClassVar[int]
    PREDICTS_FIELD_NUMBER: _ClassVar[int]
    HAS_SEQUENCES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    PROTEINS_FIELD_NUMBER: _ClassVar[int]
    PARTNERS_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    method: str
    predicts: str
    has_sequences: bool
    notes: _containers.RepeatedScalarFieldContainer[str]
    domain: str
    name: str
    description: str
    proteins: int
    partners: int
    score: str
    def __init__(self, method: _Optional[str] = ..., predicts: _Optional[str] = ..., has_sequences: _Optional[bool] = ..., notes: _Optional[_Iterable[str]] = ..., domain: _Optional[str] = ..., name: _Optional[str] = ..., description: _Optional[str] = ..., proteins: _Optional[int] = ..., partners: _Optional[int] = ..., score: _Optional[str] = ...) -> None: ...

class Partner(_message.Message):
    __slots__ = ("protein", "name", "description", "known", "probability", "strength", "above_threshold", "explanation", "direct", "domain_a", "domain_b", "domain_name_a", "domain_name_b", "confidence", "basis", "start_a", "start_b", "end_a", "end_b", "in_structure", "tie", "runner_up_a", "runner_up_b", "runner_up_confidence", "interface", "source", "motif", "motif_side", "motif_start", "motif_end", "motif_confidence", "screens", "share", "support", "examples", "lost", "query")
    PROTEIN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    KNOWN_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    STRENGTH_FIELD_NUMBER: _ClassVar[int]
    ABOVE_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    EXPLANATION_FIELD_NUMBER: _ClassVar[int]
    DIRECT_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_A_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_B_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_NAME_A_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_NAME_B_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    BASIS_FIELD_NUMBER: _ClassVar[int]
    START_A_FIELD_NUMBER: _ClassVar[int]
    START_B_FIELD_NUMBER: _ClassVar[int]
    END_A_FIELD_NUMBER: _ClassVar[int]
    END_B_FIELD_NUMBER: _ClassVar[int]
    IN_STRUCTURE_FIELD_NUMBER: _ClassVar[int]
    TIE_FIELD_NUMBER: _ClassVar[int]
    RUNNER_UP_A_FIELD_NUMBER: _ClassVar[int]
    RUNNER_UP_B_FIELD_NUMBER: _ClassVar[int]
    RUNNER_UP_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    INTERFACE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    MOTIF_FIELD_NUMBER: _ClassVar[int]
    MOTIF_SIDE_FIELD_NUMBER: _ClassVar[int]
    MOTIF_START_FIELD_NUMBER: _ClassVar[int]
    MOTIF_END_FIELD_NUMBER: _ClassVar[int]
    MOTIF_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    SCREENS_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    SUPPORT_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    LOST_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    protein: str
    name: str
    description: str
    known: bool
    probability: float
    strength: float
    above_threshold: bool
    explanation: str
    direct: float
    domain_a: str
    domain_b: str
    domain_name_a: str
    domain_name_b: str
    confidence: float
    basis: str
    start_a: int
    start_b: int
    end_a: int
    end_b: int
    in_structure: bool
    tie: bool
    runner_up_a: str
    runner_up_b: str
    runner_up_confidence: float
    interface: str
    source: str
    motif: str
    motif_side: str
    motif_start: int
    motif_end: int
    motif_confidence: float
    screens: str
    share: float
    support: int
    examples: str
    lost: float
    query: str
    def __init__(self, protein: _Optional[str] = ..., name: _Optional[str] = ..., description: _Optional[str] = ..., known: _Optional[bool] = ..., probability: _Optional[float] = ..., strength: _Optional[float] = ..., above_threshold: _Optional[bool] = ..., explanation: _Optional[str] = ..., direct: _Optional[float] = ..., domain_a: _Optional[str] = ..., domain_b: _Optional[str] = ..., domain_name_a: _Optional[str] = ..., domain_name_b: _Optional[str] = ..., confidence: _Optional[float] = ..., basis: _Optional[str] = ..., start_a: _Optional[int] = ..., start_b: _Optional[int] = ..., end_a: _Optional[int] = ..., end_b: _Optional[int] = ..., in_structure: _Optional[bool] = ..., tie: _Optional[bool] = ..., runner_up_a: _Optional[str] = ..., runner_up_b: _Optional[str] = ..., runner_up_confidence: _Optional[float] = ..., interface: _Optional[str] = ..., source: _Optional[str] = ..., motif: _Optional[str] = ..., motif_side: _Optional[str] = ..., motif_start: _Optional[int] = ..., motif_end: _Optional[int] = ..., motif_confidence: _Optional[float] = ..., screens: _Optional[str] = ..., share: _Optional[float] = ..., support: _Optional[int] = ..., examples: _Optional[str] = ..., lost: _Optional[float] = ..., query: _Optional[str] = ...) -> None: ...

class Cause(_message.Message):
    __slots__ = ("cause", "share", "support", "name_a", "name_b", "score", "domain_a", "domain_b", "confidence", "basis", "tie", "motif", "motif_side", "motif_start", "motif_end", "motif_confidence")
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    SUPPORT_FIELD_NUMBER: _ClassVar[int]
    NAME_A_FIELD_NUMBER: _ClassVar[int]
    NAME_B_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_A_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_B_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    BASIS_FIELD_NUMBER: _ClassVar[int]
    TIE_FIELD_NUMBER: _ClassVar[int]
    MOTIF_FIELD_NUMBER: _ClassVar[int]
    MOTIF_SIDE_FIELD_NUMBER: _ClassVar[int]
    MOTIF_START_FIELD_NUMBER: _ClassVar[int]
    MOTIF_END_FIELD_NUMBER: _ClassVar[int]
    MOTIF_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    cause: str
    share: float
    support: int
    name_a: str
    name_b: str
    score: float
    domain_a: str
    domain_b: str
    confidence: float
    basis: str
    tie: bool
    motif: str
    motif_side: str
    motif_start: int
    motif_end: int
    motif_confidence: float
    def __init__(self, cause: _Optional[str] = ..., share: _Optional[float] = ..., support: _Optional[int] = ..., name_a: _Optional[str] = ..., name_b: _Optional[str] = ..., score: _Optional[float] = ..., domain_a: _Optional[str] = ..., domain_b: _Optional[str] = ..., confidence: _Optional[float] = ..., basis: _Optional[str] = ..., tie: _Optional[bool] = ..., motif: _Optional[str] = ..., motif_side: _Optional[str] = ..., motif_start: _Optional[int] = ..., motif_end: _Optional[int] = ..., motif_confidence: _Optional[float] = ...) -> None: ...

class DomainPartner(_message.Message):
    __slots__ = ("domain", "name", "description", "probability", "score", "interacting", "pairs", "group", "score_low", "score_high", "evidence", "q_value", "expected", "effect", "in_structure", "examples")
    class FromEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    INTERACTING_FIELD_NUMBER: _ClassVar[int]
    PAIRS_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    SCORE_LOW_FIELD_NUMBER: _ClassVar[int]
    SCORE_HIGH_FIELD_NUMBER: _ClassVar[int]
    FROM_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    Q_VALUE_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_FIELD_NUMBER: _ClassVar[int]
    EFFECT_FIELD_NUMBER: _ClassVar[int]
    IN_STRUCTURE_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    domain: str
    name: str
    description: str
    probability: float
    score: float
    interacting: int
    pairs: int
    group: int
    score_low: float
    score_high: float
    evidence: float
    q_value: float
    expected: float
    effect: float
    in_structure: bool
    examples: str
    def __init__(self, domain: _Optional[str] = ..., name: _Optional[str] = ..., description: _Optional[str] = ..., probability: _Optional[float] = ..., score: _Optional[float] = ..., interacting: _Optional[int] = ..., pairs: _Optional[int] = ..., group: _Optional[int] = ..., score_low: _Optional[float] = ..., score_high: _Optional[float] = ..., evidence: _Optional[float] = ..., q_value: _Optional[float] = ..., expected: _Optional[float] = ..., effect: _Optional[float] = ..., in_structure: _Optional[bool] = ..., examples: _Optional[str] = ..., **kwargs) -> None: ...
