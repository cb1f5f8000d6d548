"""The clients of earlier releases, by the protos and the very requests of commit 3e53bd0."""

import io
import json
import zipfile

import grpc
import pandas as pd
import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from ppi.service.contract import RPCS
from ppi.service.server import Server
from ppi.service.settings import Settings
from tests.store.earlier import unpack


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return unpack(2, tmp_path_factory.mktemp("earlier"))


@pytest.fixture(scope="module")
def protos(old):
    return descriptor_pb2.FileDescriptorSet.FromString((old / "client/protos").read_bytes()).file


def test_every_field_keeps_its_number_and_type_or_is_reserved(protos):
    for file in (file for file in protos if file.package == "ppi.v1"):
        assert {rpc.name for service in file.service for rpc in service.method} <= RPCS.keys()
        for before in file.message_type:
            message = descriptor_pool.Default().FindMessageTypeByName(f"ppi.v1.{before.name}")
            message.CopyToProto(now := descriptor_pb2.DescriptorProto())
            kept = {(field.number, field.type, field.label) for field in now.field}
            reserved = {n for span in now.reserved_range for n in range(span.start, span.end)}
            for field in before.field:
                is_kept = (field.number, field.type, field.label) in kept
                assert is_kept or field.number in reserved, (before.name, field.name)


@pytest.mark.slow
def test_every_request_gets_an_answer_that_its_client_reads(old, protos):
    pool = descriptor_pool.DescriptorPool()
    for file in protos:
        pool.Add(file)
    requests = sorted((old / "client").glob("*.request"))
    with (
        Server(Settings(address="127.0.0.1:0", workers=1), old / "home") as server,
        grpc.insecure_channel(str(server.address)) as channel,
    ):
        for job in server.workspace.list_jobs().jobs:  # which would save under the same names
            server.workspace.cancel_job(job.id)
        metadata = [("authorization", f"Bearer {server.token}"), ("ppi-result-format", "bundle")]
        for path in requests:
            rpc = RPCS[path.stem]
            method = pool.FindMethodByName(rpc.method.full_name)
            response = message_factory.GetMessageClass(method.output_type)
            stub = getattr(channel, rpc.shape)(rpc.path, None, response.FromString)
            answer = stub(path.read_bytes(), metadata=metadata)
            if not method.server_streaming:
                assert answer.table.columns and answer.summary.fields, path.stem
                continue
            with zipfile.ZipFile(io.BytesIO(b"".join(r.part.bundle for r in answer))) as bundle:
                manifest = json.loads(bundle.read("manifest.json"))
                # The first release's client takes no other version, and no compression.
                assert (manifest["format_version"], manifest["kind"]) == (1, "result")
                assert {member.compress_type for member in bundle.infolist()} == {0}
                assert len(pd.read_parquet(io.BytesIO(bundle.read("table.parquet"))).columns)
    assert len(requests) == 26
