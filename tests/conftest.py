from pathlib import Path

import pytest
from hypothesis import settings

import ontosub

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def data():
    """The directory of real ontologies, which are other people's work and not part of a clone."""
    directory = ROOT.parent / "shared" / "data"
    if not directory.is_dir():
        pytest.skip("needs the real ontologies in ../shared/data")
    return directory


@pytest.fixture(scope="session")
def cases():
    return ROOT / "tests" / "cases"


@pytest.fixture(scope="session")
def sample_path():
    return ROOT / "assets" / "sample.ttl"


@pytest.fixture(autouse=True)
def isolated_home_directory(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("ONTOSUB_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="session")
def sample_run(sample_path):
    return ontosub.run(ontosub.read(sample_path))
