import shutil
import socket
import stat
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
import trustme
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

import ppi
from ppi.core.addresses import Address
from ppi.core.errors import AuthenticationError, InputError, StateError, UnavailableError
from ppi.service.access import find_token
from ppi.service.contract import RPCS
from ppi.service.server import Server
from ppi.service.settings import Settings
from tests.examples import NETWORK
from tests.service.raw import raw_client

ANY_PORT = Settings(address="127.0.0.1:0")


@pytest.mark.parametrize("token", [None, "", "wrong"])
def test_every_rpc_wants_the_token(server, token):
    with raw_client(server.address, token) as call:
        for name in RPCS:
            with pytest.raises(grpc.RpcError) as failure:
                list(call(name, {}))
            assert failure.value.code() == grpc.StatusCode.UNAUTHENTICATED, name


def test_health_and_reflection_want_none(server):
    with grpc.insecure_channel(str(server.address)) as channel:
        answer = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert answer.status == health_pb2.HealthCheckResponse.SERVING
        services = ProtoReflectionDescriptorDatabase(channel).get_services()
        assert "ppi.v1.InferenceService" in services


@pytest.mark.slow
def test_the_token_is_private_and_goes_unasked_only_to_its_own_server(home, server, tmp_path):
    with Server(ANY_PORT) as own:
        assert stat.S_IMODE((home / "token").stat().st_mode) == 0o600
        with ppi.Client(f"localhost:{own.address.port}") as client:
            assert client.list_models().models == []
        elsewhere = [Address(host, own.address.port) for host in ("lab.example", "127.0.0.2")]
        assert not any(find_token(home, address) for address in [server.address, *elsewhere])
        with ppi.Client(str(server.address)) as client, pytest.raises(AuthenticationError):
            client.list_models()
    with ThreadPoolExecutor(4) as pool:
        assert not any(pool.map(lambda _: find_token(home, own.address), range(400)))
    shutil.copy(home / "token", tmp_path)
    assert find_token(tmp_path, Address("127.0.0.1", 1)) == own.token


@pytest.mark.slow
def test_a_token_that_others_can_read_is_refused(home):
    (home / "token").write_text("x" * 40)
    (home / "token").chmod(0o644)
    with pytest.raises(StateError, match="Others can read"), Server(ANY_PORT):
        pass


@pytest.mark.slow
def test_a_second_server_on_the_store_or_the_port_is_refused(server):
    with pytest.raises(StateError, match="Another server"):
        Server(ANY_PORT, server.workspace.store.home).__enter__()
    with pytest.raises(StateError, match="port is in use"):
        Server(Settings(address=str(server.address))).__enter__()
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        taken = Settings(address=f"localhost:{stranger.getsockname()[1]}")
        with pytest.raises(StateError, match="port is in use"):
            Server(taken).__enter__()


@pytest.mark.parametrize("address", ["0.0.0.0:50051", "[::]:50051", "lab.example:50051"])
def test_an_address_beyond_loopback_needs_tls(address):
    with pytest.raises(InputError, match="TLS"):
        Settings(address=address)


@pytest.mark.slow
def test_tls_serves_only_a_client_that_uses_it(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    both = tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(both)
    with Server(Settings(address="127.0.0.1:0", certificate=str(both), key=str(both))) as secure:
        with ppi.Client(str(secure.address), ca_file=tmp_path / "ca.pem") as client:
            assert client.list_models().models == []
        with ppi.Client(str(secure.address)) as client, pytest.raises(UnavailableError):
            client.list_models()


@pytest.mark.parametrize("form", ["text", "dataset", "upload"])
def test_a_path_in_a_request_is_never_opened(raw, form):
    interactions, domains = ({form: str(path)} for path in NETWORK)
    with pytest.raises(grpc.RpcError) as failure:
        list(raw("Infer", {"interactions": interactions, "domains": domains}))
    assert failure.value.code().name in ("INVALID_ARGUMENT", "NOT_FOUND")


def test_a_name_like_a_path_is_only_a_name(client, server):
    home = server.workspace.store.home
    client.add_dataset("../../escape", NETWORK[1])
    assert not list(home.parent.glob("**/escape"))
    assert client.delete_dataset("../../escape").size_bytes == NETWORK[1].stat().st_size
