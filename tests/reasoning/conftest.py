import shutil

import pytest

from ontosub.formats import read
from tests.reasoning.oracle import Oracle


@pytest.fixture(scope="session")
def oracle():
    if not shutil.which("javac"):
        pytest.skip("needs a JDK, to ask HermiT")
    hermit = Oracle()
    yield hermit
    hermit.close()


@pytest.fixture(scope="session")
def pizza(data):
    return read(data / "formats" / "pizza.owl")
