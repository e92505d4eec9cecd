import pytest

from ontosub.errors import OntoSubError
from ontosub.formats import read
from ontosub.ontology import storage


@pytest.fixture
def ontology(cases):
    return read(cases.parent / "formats" / "parsers" / "all_constructs.ofn")


def test_save_and_load_round_trip(ontology, tmp_path):
    storage.save(ontology, tmp_path / "saved")
    assert storage.load(tmp_path / "saved") == ontology
    assert [path.name for path in tmp_path.iterdir()] == ["saved"]


def test_truncation_and_bit_flips_are_detected(ontology, tmp_path):
    path = tmp_path / "saved"
    storage.save(ontology, path)
    content = path.read_bytes()
    for offset in range(0, len(content), 97):
        for corrupt_content in (
            content[:offset],
            content[:offset] + bytes([content[offset] ^ 1]) + content[offset + 1 :],
        ):
            path.write_bytes(corrupt_content)
            with pytest.raises(OntoSubError, match="corrupt"):
                storage.load(path)


def test_missing_directory_raises_ontosub_error(ontology, tmp_path):
    with pytest.raises(OntoSubError, match="cannot be written"):
        storage.save(ontology, tmp_path / "absent" / "saved")
    with pytest.raises(OntoSubError, match="cannot be read"):
        storage.load(tmp_path / "absent" / "saved")
