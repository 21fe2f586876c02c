import pytest

from tests.support.servers import Threaded


@pytest.fixture(scope="package")
def host(tmp_path_factory):
    """An account on one server for all these tests, each of which makes its own campaigns."""
    server = Threaded(tmp_path_factory.mktemp("handouts"), command_rate=0)
    yield server.account()
    server.stop()


@pytest.fixture
def gm(host):
    return host.found("space")


@pytest.fixture
def ada(gm):
    return gm.invite("Ada")


@pytest.fixture
def bo(gm):
    return gm.invite("Bo")
