"""The import contracts in pyproject.toml."""

from importlinter.cli import lint_imports

from tests.conftest import ROOT


def test_import_contracts_hold():
    assert lint_imports(str(ROOT / "pyproject.toml"), no_cache=True) == 0
