"""Our errors as gRPC statuses with a reason, and back."""

from typing import Any

import grpc
from google.rpc import error_details_pb2, status_pb2
from grpc_status import rpc_status

from ppi.core import errors
from ppi.core.errors import PpiError

_CODES = {
    errors.InputError.reason: grpc.StatusCode.INVALID_ARGUMENT,
    errors.NotFoundError.reason: grpc.StatusCode.NOT_FOUND,
    errors.AlreadyExistsError.reason: grpc.StatusCode.ALREADY_EXISTS,
    errors.LimitError.reason: grpc.StatusCode.RESOURCE_EXHAUSTED,
    errors.StorageError.reason: grpc.StatusCode.RESOURCE_EXHAUSTED,
    errors.StateError.reason: grpc.StatusCode.FAILED_PRECONDITION,
    errors.UnavailableError.reason: grpc.StatusCode.UNAVAILABLE,
    errors.AuthenticationError.reason: grpc.StatusCode.UNAUTHENTICATED,
    errors.CancelledError.reason: grpc.StatusCode.CANCELLED,
    errors.DeadlineError.reason: grpc.StatusCode.DEADLINE_EXCEEDED,
}
# A status travels twice in metadata that stops at 8 KB, once with each byte escaped as three.
_MAX_MESSAGE_BYTES = 1500


def status_of(error: PpiError) -> Any:
    code = _CODES.get(error.reason, grpc.StatusCode.INTERNAL)
    message = str(error).encode(errors="replace")[:_MAX_MESSAGE_BYTES].decode(errors="ignore")
    status = status_pb2.Status(code=code.value[0], message=message)
    status.details.add().Pack(error_details_pb2.ErrorInfo(reason=error.reason, domain="ppi"))
    return rpc_status.to_status(status)


def error_of(failure: Any, address: str) -> PpiError:
    """The error that a failed call stands for."""
    info = error_details_pb2.ErrorInfo()
    if (status := rpc_status.from_call(failure)) and any(d.Unpack(info) for d in status.details):
        return errors.error_for(info.reason, status.message)
    # Without a reason, it came from gRPC itself.
    if failure.code() == grpc.StatusCode.UNAVAILABLE:
        return errors.UnavailableError(
            f"No server answers at {address}. Is `ppi serve` running? ({failure.details()})"
        )
    reason = next((reason for reason, code in _CODES.items() if code == failure.code()), "")
    return errors.error_for(reason, f"{address}: {failure.details()}")
