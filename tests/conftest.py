import pytest
from hypothesis import HealthCheck, settings

from tests.command import Command

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_real_data(tmp_path, monkeypatch):
    """A test that forgets to name a data folder still cannot reach the user's, nor the crontab."""
    monkeypatch.setenv("DSEARCH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("DSEARCH_CRONTAB", str(tmp_path / "crontab"))


@pytest.fixture
def dsearch(tmp_path):
    return Command(tmp_path / "home")
