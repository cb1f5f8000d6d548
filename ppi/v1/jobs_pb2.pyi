from ppi.v1 import check_pb2 as _check_pb2
from ppi.v1 import clustering_pb2 as _clustering_pb2
from ppi.v1 import common_pb2 as _common_pb2
from ppi.v1 import complexes_pb2 as _complexes_pb2
from ppi.v1 import enrichment_pb2 as _enrichment_pb2
from ppi.v1 import evaluation_pb2 as _evaluation_pb2
from ppi.v1 import expression_pb2 as _expression_pb2
from ppi.v1 import inference_pb2 as _inference_pb2
from ppi.v1 import interfaces_pb2 as _interfaces_pb2
from ppi.v1 import joins_pb2 as _joins_pb2
from ppi.v1 import models_pb2 as _models_pb2
from ppi.v1 import structures_pb2 as _structures_pb2
from ppi.v1 import variants_pb2 as _variants_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class JobSpec(_message.Message):
    __slots__ = ("infer", "update", "predict", "screen", "simulate", "import_model", "normalize", "select_genes", "classify", "apply_classifier", "reduce", "cluster", "distances", "enrich", "add_gene_sets", "enrich_clusters", "enrich_selection", "enrich_partners", "enrich_domains", "link_genes", "evaluate", "interfaces", "variants", "structures", "check_samples", "complex")
    INFER_FIELD_NUMBER: _ClassVar[int]
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    PREDICT_FIELD_NUMBER: _ClassVar[int]
    SCREEN_FIELD_NUMBER: _ClassVar[int]
    SIMULATE_FIELD_NUMBER: _ClassVar[int]
    IMPORT_MODEL_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_FIELD_NUMBER: _ClassVar[int]
    SELECT_GENES_FIELD_NUMBER: _ClassVar[int]
    CLASSIFY_FIELD_NUMBER: _ClassVar[int]
    APPLY_CLASSIFIER_FIELD_NUMBER: _ClassVar[int]
    REDUCE_FIELD_NUMBER: _ClassVar[int]
    CLUSTER_FIELD_NUMBER: _ClassVar[int]
    DISTANCES_FIELD_NUMBER: _ClassVar[int]
    ENRICH_FIELD_NUMBER: _ClassVar[int]
    ADD_GENE_SETS_FIELD_NUMBER: _ClassVar[int]
    ENRICH_CLUSTERS_FIELD_NUMBER: _ClassVar[int]
    ENRICH_SELECTION_FIELD_NUMBER: _ClassVar[int]
    ENRICH_PARTNERS_FIELD_NUMBER: _ClassVar[int]
    ENRICH_DOMAINS_FIELD_NUMBER: _ClassVar[int]
    LINK_GENES_FIELD_NUMBER: _ClassVar[int]
    EVALUATE_FIELD_NUMBER: _ClassVar[int]
    INTERFACES_FIELD_NUMBER: _ClassVar[int]
    VARIANTS_FIELD_NUMBER: _ClassVar[int]
    STRUCTURES_FIELD_NUMBER: _ClassVar[int]
    CHECK_SAMPLES_FIELD_NUMBER: _ClassVar[int]
    COMPLEX_FIELD_NUMBER: _ClassVar[int]
    infer: _inference_pb2.InferRequest
    update: _inference_pb2.UpdateRequest
    predict: _inference_pb2.PredictRequest
    screen: _inference_pb2.ScreenRequest
    simulate: _inference_pb2.SimulateRequest
    import_model: _models_pb2.ImportModelRequest
    normalize: _expression_pb2.NormalizeRequest
    select_genes: _expression_pb2.SelectGenesRequest
    classify: _expression_pb2.ClassifyRequest
    apply_classifier: _expression_pb2.ApplyClassifierRequest
    reduce: _expression_pb2.ReduceRequest
    cluster: _clustering_pb2.ClusterRequest
    distances: _clustering_pb2.DistancesRequest
    enrich: _enrichment_pb2.EnrichRequest
    add_gene_sets: _enrichment_pb2.AddGeneSetsRequest
    enrich_clusters: _joins_pb2.EnrichClustersRequest
    enrich_selection: _joins_pb2.EnrichSelectionRequest
    enrich_partners: _joins_pb2.EnrichPartnersRequest
    enrich_domains: _joins_pb2.EnrichDomainsRequest
    link_genes: _joins_pb2.LinkGenesRequest
    evaluate: _evaluation_pb2.EvaluateRequest
    interfaces: _interfaces_pb2.InterfacesRequest
    variants: _variants_pb2.VariantsRequest
    structures: _structures_pb2.StructuresRequest
    check_samples: _check_pb2.CheckSamplesRequest
    complex: _complexes_pb2.ComplexRequest
    def __init__(self, infer: _Optional[_Union[_inference_pb2.InferRequest, _Mapping]] = ..., update: _Optional[_Union[_inference_pb2.UpdateRequest, _Mapping]] = ..., predict: _Optional[_Union[_inference_pb2.PredictRequest, _Mapping]] = ..., screen: _Optional[_Union[_inference_pb2.ScreenRequest, _Mapping]] = ..., simulate: _Optional[_Union[_inference_pb2.SimulateRequest, _Mapping]] = ..., import_model: _Optional[_Union[_models_pb2.ImportModelRequest, _Mapping]] = ..., normalize: _Optional[_Union[_expression_pb2.NormalizeRequest, _Mapping]] = ..., select_genes: _Optional[_Union[_expression_pb2.SelectGenesRequest, _Mapping]] = ..., classify: _Optional[_Union[_expression_pb2.ClassifyRequest, _Mapping]] = ..., apply_classifier: _Optional[_Union[_expression_pb2.ApplyClassifierRequest, _Mapping]] = ..., reduce: _Optional[_Union[_expression_pb2.ReduceRequest, _Mapping]] = ..., cluster: _Optional[_Union[_clustering_pb2.ClusterRequest, _Mapping]] = ..., distances: _Optional[_Union[_clustering_pb2.DistancesRequest, _Mapping]] = ..., enrich: _Optional[_Union[_enrichment_pb2.EnrichRequest, _Mapping]] = ..., add_gene_sets: _Optional[_Union[_enrichment_pb2.AddGeneSetsRequest, _Mapping]] = ..., enrich_clusters: _Optional[_Union[_joins_pb2.EnrichClustersRequest, _Mapping]] = ..., enrich_selection: _Optional[_Union[_joins_pb2.EnrichSelectionRequest, _Mapping]] = ..., enrich_partners: _Optional[_Union[_joins_pb2.EnrichPartnersRequest, _Mapping]] = ..., enrich_domains: _Optional[_Union[_joins_pb2.EnrichDomainsRequest, _Mapping]] = ..., link_genes: _Optional[_Union[_joins_pb2.LinkGenesRequest, _Mapping]] = ..., evaluate: _Optional[_Union[_evaluation_pb2.EvaluateRequest, _Mapping]] = ..., interfaces: _Optional[_Union[_interfaces_pb2.InterfacesRequest, _Mapping]] = ..., variants: _Optional[_Union[_variants_pb2.VariantsRequest, _Mapping]] = ..., structures: _Optional[_Union[_structures_pb2.StructuresRequest, _Mapping]] = ..., check_samples: _Optional[_Union[_check_pb2.CheckSamplesRequest, _Mapping]] = ..., complex: _Optional[_Union[_complexes_pb2.ComplexRequest, _Mapping]] = ...) -> None: ...

class SubmitJobsRequest(_message.Message):
    __slots__ = ("jobs", "request_id")
    JOBS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    jobs: _containers.RepeatedCompositeFieldContainer[JobSpec]
    request_id: str
    def __init__(self, jobs: _Optional[_Iterable[_Union[JobSpec, _Mapping]]] = ..., request_id: _Optional[str] = ...) -> None: ...

class SubmitJobsResponse(_message.Message):
    __slots__ = ("jobs",)
    JOBS_FIELD_NUMBER: _ClassVar[int]
    jobs: _containers.RepeatedCompositeFieldContainer[_common_pb2.Job]
    def __init__(self, jobs: _Optional[_Iterable[_Union[_common_pb2.Job, _Mapping]]] = ...) -> None: ...

class GetJobRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class GetJobResponse(_message.Message):
    __slots__ = ("job",)
    JOB_FIELD_NUMBER: _ClassVar[int]
    job: _common_pb2.Job
    def __init__(self, job: _Optional[_Union[_common_pb2.Job, _Mapping]] = ...) -> None: ...

class WatchJobRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class WatchJobResponse(_message.Message):
    __slots__ = ("job",)
    JOB_FIELD_NUMBER: _ClassVar[int]
    job: _common_pb2.Job
    def __init__(self, job: _Optional[_Union[_common_pb2.Job, _Mapping]] = ...) -> None: ...

class ListJobsRequest(_message.Message):
    __slots__ = ("page_size", "page_token", "state")
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    state: _common_pb2.JobState
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., state: _Optional[_Union[_common_pb2.JobState, str]] = ...) -> None: ...

class ListJobsResponse(_message.Message):
    __slots__ = ("jobs", "next_page_token")
    JOBS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    jobs: _containers.RepeatedCompositeFieldContainer[_common_pb2.Job]
    next_page_token: str
    def __init__(self, jobs: _Optional[_Iterable[_Union[_common_pb2.Job, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class CancelJobRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class CancelJobResponse(_message.Message):
    __slots__ = ("job",)
    JOB_FIELD_NUMBER: _ClassVar[int]
    job: _common_pb2.Job
    def __init__(self, job: _Optional[_Union[_common_pb2.Job, _Mapping]] = ...) -> None: ...

class GetJobResultRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class GetJobResultResponse(_message.Message):
    __slots__ = ("part",)
    PART_FIELD_NUMBER: _ClassVar[int]
    part: _common_pb2.ResultPart
    def __init__(self, part: _Optional[_Union[_common_pb2.ResultPart, _Mapping]] = ...) -> None: ...

class ClearJobsRequest(_message.Message):
    __slots__ = ("older_than_days",)
    OLDER_THAN_DAYS_FIELD_NUMBER: _ClassVar[int]
    older_than_days: float
    def __init__(self, older_than_days: _Optional[float] = ...) -> None: ...

class ClearJobsResponse(_message.Message):
    __slots__ = ("jobs", "freed_bytes")
    JOBS_FIELD_NUMBER: _ClassVar[int]
    FREED_BYTES_FIELD_NUMBER: _ClassVar[int]
    jobs: int
    freed_bytes: int
    def __init__(self, jobs: _Optional[int] = ..., freed_bytes: _Optional[int] = ...) -> None: ...
