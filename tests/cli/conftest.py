import pytest

from ontosub.cli import main
from tests.export.zoo import ZOO, format_sheet


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    """The current directory, with zoo.ttl and a sheet that accepts one edge and rejects another."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "zoo.ttl").write_text(ZOO, newline="")
    sheet = format_sheet(":Dog :Pet accepted", ":Fish :Mammal rejected", ":Cat :Pet ", header="subject parent verdict")
    (tmp_path / "review.tsv").write_text(sheet)
    return tmp_path


@pytest.fixture
def run_command(capsys):
    """Return a function that runs a command line, asserts its exit status, and returns its standard error."""

    def run_and_check_status(command, expected_status=0):
        status, error_output = main(command.split()), capsys.readouterr().err
        assert status == expected_status, error_output
        return error_output

    return run_and_check_status


@pytest.fixture
def run_refused_command(run_command, working_directory):
    """Return a function like `run_command` that expects status 1, and that no file changes."""

    def read_files():
        return {path: path.read_bytes() for path in working_directory.rglob("*") if path.is_file()}

    def run_and_compare_files(command):
        files_before = read_files()
        error_output = run_command(command, expected_status=1)
        assert read_files() == files_before
        return error_output

    return run_and_compare_files
