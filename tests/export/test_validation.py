import pytest
from msgspec import structs

import ontosub
from ontosub import Change, Upload, export_changes, validate_changes
from ontosub.cli import main
from ontosub.export import ClashError
from tests.export.zoo import HEADER, ZOO, create_edge, create_upload, format_sheet, parse_changes

EXPORT_FORMATS = ["ontology", "diff", "robot", "kgcl"]


@pytest.mark.parametrize("export_format", EXPORT_FORMATS)
@pytest.mark.parametrize("rows", [["Dog Plant"], ["Animal Cat"], ["Dog Pet", "Pet Dog"]])
def test_clash_is_refused_by_default(rows, export_format):
    changes = parse_changes(*rows, "Cat Fish")
    with pytest.raises(ClashError) as caught:
        export_changes(create_upload(), changes, export_format)
    [clash] = caught.value.validation.check.clashes
    assert set(clash.edges) == {create_edge(*row.split()) for row in rows}
    export = export_changes(create_upload(), changes, export_format, refuse_clashes=False)
    assert len(export.validation.added) == len(rows) + 1


def test_patch_raises_on_clash():
    with pytest.raises(ontosub.OntoSubError, match='"dog" under "plant"'):
        ontosub.patch(create_upload(), [Change(create_edge("Dog", "Plant"))])


@pytest.mark.parametrize("rows", [["Dog Plant Animal"], ["Mammal Cat Animal", "Cat Animal Mammal"]])
@pytest.mark.parametrize("export_format", EXPORT_FORMATS)
def test_removal_prevents_clash_except_in_robot_template(rows, export_format):
    assert validate_changes(create_upload(), parse_changes(*rows), export_format).check.ok == (export_format != "robot")


@pytest.mark.parametrize("export_format", EXPORT_FORMATS)
def test_removal_of_imported_edge_is_not_assumed(export_format):
    module = "<http://example.org/base> a owl:Ontology . :Dog rdfs:subClassOf :Animal ."
    upload = Upload.from_files(
        {
            "zoo.ttl": (ZOO + "<http://example.org/zoo> owl:imports <http://example.org/base> .\n").encode(),
            "imports/base.ttl": (HEADER + module).encode(),
        }
    )
    validation = validate_changes(upload, parse_changes("Dog Plant Animal"), export_format)
    assert (validation.check.ok, validation.removed) == (False, [])
    assert "not remove" in " ".join(validation.notes)


def test_new_equivalence_of_defined_classes_is_clash():
    definitions = "".join(
        f":Owner{name} owl:equivalentClass [ owl:onProperty :owns ; owl:someValuesFrom :{name} ] .\n"
        for name in ("Dog", "Pet")
    )
    upload = create_upload(f":owns a owl:ObjectProperty .\n{definitions}:OwnerPet rdfs:subClassOf :OwnerDog .\n")
    assert not validate_changes(upload, parse_changes("Dog Pet")).check.ok


def test_incomplete_check_is_reported_in_python_and_on_command_line(tmp_path, monkeypatch, capsys):
    def check_incompletely(*args, **kwargs):
        return structs.replace(ontosub.check_together(*args, **kwargs), complete=False, gaps=("Timed out.",))

    monkeypatch.setattr("ontosub.export.source.check_together", check_incompletely)
    with pytest.warns(UserWarning, match="unchecked.*Timed out"):
        export = ontosub.patch(create_upload(), [Change(create_edge("Dog", "Pet"))])
    assert "unchecked" in export.notes[-1]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "zoo.ttl").write_text(ZOO)
    (tmp_path / "edges.tsv").write_text(format_sheet(":Dog :Pet"))
    assert main(["apply", "zoo.ttl", "edges.tsv", "--out", "new.ttl"]) == 0
    assert export.notes[-1] in capsys.readouterr().err
