"""What a server and its clients agree on: the RPCs of proto/, limits, and errors as statuses."""

import importlib
import pkgutil
from typing import Any

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode
from grpc_status import rpc_status

import ppi.v1
from ppi.core.errors import PpiError, UnavailableError, error_for
from ppi.operations.table import REQUEST_TYPES

# The metadata by which a caller asks for results as one bundle instead of Table messages.
BUNDLE_METADATA = ("ppi-result-format", "bundle")
# A quick request of up to this size is answered without a job.
MAX_QUICK_BYTES = 256 * 1024
# Computations stream, but a lookup of many sequences is one message.
MAX_RESPONSE_BYTES = 2**28
# How often a client makes sure, during a call, that the server is still there.
KEEPALIVE_SECONDS = 20
# The other reasons are the names of their codes, or else INTERNAL.
_CODE_NAMES = {
    "INVALID_INPUT": "INVALID_ARGUMENT",
    "LIMIT_EXCEEDED": "RESOURCE_EXHAUSTED",
    "STORAGE_FAILED": "RESOURCE_EXHAUSTED",
}
# A status travels twice in metadata that stops at 8 KB, once with each byte escaped as three.
_MAX_MESSAGE_BYTES = 1500


class Rpc:
    def __init__(self, method: MethodDescriptor) -> None:
        self.method, self.operation = method, REQUEST_TYPES.get(f"{method.name}Request")
        self.path = f"/{method.containing_service.full_name}/{method.name}"
        self.request: Any = GetMessageClass(method.input_type)
        self.response: Any = GetMessageClass(method.output_type)
        # As grpc names it: unary_unary, unary_stream and so on.
        streams = (method.client_streaming, method.server_streaming)
        self.shape = "_".join("stream" if streaming else "unary" for streaming in streams)


SERVICES = [
    service
    for module in pkgutil.iter_modules(ppi.v1.__path__, "ppi.v1.")
    for service in importlib.import_module(module.name).DESCRIPTOR.services_by_name.values()
]
RPCS = {method.name: Rpc(method) for service in SERVICES for method in service.methods}


def status_of(error: PpiError) -> Any:
    code = getattr(StatusCode, _CODE_NAMES.get(error.reason, error.reason), StatusCode.INTERNAL)
    message = str(error).encode(errors="replace")[:_MAX_MESSAGE_BYTES].decode(errors="ignore")
    status = status_pb2.Status(code=code.value[0], message=message)
    status.details.add().Pack(error_details_pb2.ErrorInfo(reason=error.reason, domain="ppi"))
    return rpc_status.to_status(status)


def error_of(failure: Any, address: str) -> PpiError:
    """The error that a failed call stands for."""
    info = error_details_pb2.ErrorInfo()
    if (status := rpc_status.from_call(failure)) and any(d.Unpack(info) for d in status.details):
        return error_for(info.reason, status.message)
    # Without a reason, it came from gRPC itself.
    if failure.code() == StatusCode.UNAVAILABLE:
        return UnavailableError(
            f"No server answers at {address}. Is `ppi serve` running? ({failure.details()})"
        )
    name = failure.code().name
    reason = next((reason for reason, code in _CODE_NAMES.items() if code == name), name)
    return error_for(reason, f"{address}: {failure.details()}")
