import signal

import pytest
from hypothesis import HealthCheck, settings

from gpengine.plugins.declaration import LATEST_VERSIONS, LOADED_CLASSES

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A background job ignores these, and so would the processes that tests send them to.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(autouse=True)
def no_plugins():
    yield
    LATEST_VERSIONS.clear()
    LOADED_CLASSES.clear()


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Each test works in an empty folder, and has its own list of recent sessions."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / ".state"))
    monkeypatch.chdir(tmp_path)
