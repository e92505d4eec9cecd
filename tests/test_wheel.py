"""The built package, away from the checkout."""

import subprocess
import sys
import urllib.request
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.browser.server import start_server
from tests.conftest import ROOT


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    directory = tmp_path_factory.mktemp("site")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(directory), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(directory)
    return directory


def test_it_suggests_from_its_own_files(installed):
    script = "import ontosub.cli as cli; print(cli.__file__); cli.main()"
    arguments = ["suggest", "ontosub/web/assets/sample.ttl", "--out", "s.tsv"]
    run = subprocess.run(
        [sys.executable, "-c", script, *arguments], cwd=installed, capture_output=True, text=True, check=True
    )
    assert run.stdout.startswith(str(installed))
    assert "BunkBed" in (installed / "s.tsv").read_text(encoding="utf-8")


def test_it_serves_every_page_that_the_checkout_has(installed):
    pages = [{page.name for page in (root / "pages").glob("*.py")} for root in (ROOT, installed / "ontosub" / "web")]
    assert pages[0] == pages[1]
    with start_server(installed, [sys.executable, "-m", "ontosub", "serve", "--port", "0"]) as app:
        assert app.url.startswith("http://127.0.0.1:")
        assert urllib.request.build_opener(urllib.request.ProxyHandler({})).open(app.url).status == 200
