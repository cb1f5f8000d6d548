import pytest

from tests.service.raw import raw_client


@pytest.fixture
def raw(server):
    with raw_client(server.address, server.token) as call:
        yield call
