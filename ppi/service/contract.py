"""The RPCs that proto/ declares, found by name."""

import importlib
import pkgutil
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass

import ppi.v1
from ppi.operations.table import OPERATIONS, Operation

# The metadata by which a caller asks for results as one bundle instead of Table messages.
BUNDLE_METADATA = ("ppi-result-format", "bundle")
# The prefix of an RPC that answers a stream of another RPC's requests.
STREAM_PREFIX = "Stream"
# A quick request of up to this size is answered without a job.
MAX_QUICK_BYTES = 256 * 1024
# Computations stream, but a lookup of many sequences is one message.
MAX_RESPONSE_BYTES = 2**28
# How often a client makes sure, during a call, that the server is still there.
KEEPALIVE_SECONDS = 20


@dataclass(frozen=True)
class Rpc:
    method: MethodDescriptor

    @cached_property
    def path(self) -> str:
        return f"/{self.method.containing_service.full_name}/{self.method.name}"

    @cached_property
    def request(self) -> Any:
        return GetMessageClass(self.method.input_type)

    @cached_property
    def response(self) -> Any:
        return GetMessageClass(self.method.output_type)

    @cached_property
    def operation(self) -> Operation | None:
        stem = self.method.name.removeprefix(STREAM_PREFIX)
        return next((row for row in OPERATIONS.values() if row.stem == stem), None)

    @cached_property
    def shape(self) -> str:
        """As grpc names it: unary_unary, unary_stream and so on."""
        streams = (self.method.client_streaming, self.method.server_streaming)
        return "_".join("stream" if streaming else "unary" for streaming in streams)


SERVICES = [
    service
    for module in pkgutil.iter_modules(ppi.v1.__path__, "ppi.v1.")
    for service in importlib.import_module(module.name).DESCRIPTOR.services_by_name.values()
]
RPCS = {method.name: Rpc(method) for service in SERVICES for method in service.methods}
