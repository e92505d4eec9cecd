"""The manual's commands and Python examples, run as a reader would run them."""

import re
import shlex
import shutil

import pytest

from ontosub.cli import main
from tests.conftest import ROOT

PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[name].read_text(encoding="utf-8"), re.M | re.S)


def commands(name):
    lines = "".join(blocks(name, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if re.match("ontosub (?!serve)", line)]


@pytest.fixture(autouse=True)
def beside_the_sample(tmp_path, monkeypatch, sample_path):
    monkeypatch.chdir(tmp_path)
    shutil.copy(sample_path, "sample.ttl")


@pytest.mark.parametrize("name", list(filter(commands, PAGES)))
def test_the_commands_succeed(name):
    for command in commands(name):
        assert main(command) == 0, command


@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "python")])
def test_the_python_examples_run(name):
    exec("".join(blocks(name, "python")), {})


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", PAGES[name].read_text(encoding="utf-8"))
    assert [target for target in targets if not (PAGES[name].parent / target).exists()] == []
