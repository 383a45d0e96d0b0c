import shutil

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from tests.support.cluster import Cluster
from tests.support.command import Command
from tests.support.installed import require

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_real_data(tmp_path, monkeypatch):
    """A test that forgets to name a data folder still cannot reach the user's, their index or crontab."""
    monkeypatch.setenv("DSEARCH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("DSEARCH_CRONTAB", str(tmp_path / "crontab"))
    for part in ("", "_USER", "_PASSWORD", "_CA"):
        monkeypatch.delenv(f"DSEARCH_INDEX{part}", raising=False)


@pytest.fixture
def cluster():
    with Cluster() as cluster:
        yield cluster


@pytest.fixture(params=["whoosh", "opensearch"])
def new_index(request):
    """Gives the address of an unused index, of each kind in turn."""
    return request.getfixturevalue("cluster").new_index if request.param == "opensearch" else lambda: "whoosh"


@pytest.fixture
def dsearch(tmp_path):
    return Command(tmp_path / "home")


@pytest.fixture(scope="module")
def browser():
    require(shutil.which("chromium"), "Chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
