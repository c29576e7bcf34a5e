import pytest

from tests.harness.video import MediaServer


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with MediaServer(tmp_path_factory.mktemp("recorder")) as server:
        yield server
