from datetime import date

import pytest

from ontosub import AddAxiom, Change, RemoveAxiom, Upload, export_changes, patch, validate_changes
from ontosub.export import ExportError
from ontosub.ontology import Construct, Edge
from tests.conftest import ROOT
from tests.export.zoo import NAMESPACE, ZOO, create_edge, create_upload, get_parent_names, parse_changes

DEFINED_CLASS = ":PetMammal owl:equivalentClass [ owl:intersectionOf (:Pet :Mammal) ] . :Cat rdfs:subClassOf :Pet .\n"
EXCLUSION = ":Fish <http://purl.obolibrary.org/obo/mondo#excluded_subClassOf> :Mammal .\n"


@pytest.mark.parametrize(
    ("row", "reason", "expected_text"),
    [
        ("Dog Wolf", "gone", f"no class {NAMESPACE}Wolf"),
        ("rex Dog", "gone", "no individual"),
        ("Beast Animal", "obsolete", "is obsolete"),
        ("Dog Beast", "obsolete", "is obsolete"),
        ("Dog Animal", "present", '"dog" under "animal"'),
        ("Cat Animal", "implied", "already entails"),
        ("tom Mammal", "implied", "already entails"),
        ("Cat PetMammal", "implied", "already entails"),
        ("Cat Cat", "implied", "already entails"),
        ("Fish Mammal", "excluded", "excluded_subClassOf"),
    ],
)
def test_inapplicable_addition_is_skipped_with_reason(row, reason, expected_text):
    validation = validate_changes(create_upload(DEFINED_CLASS + EXCLUSION), parse_changes(row))
    [skipped_edge] = validation.skipped
    assert (validation.changes, skipped_edge.reason) == ([], reason)
    assert expected_text in skipped_edge.message


@pytest.mark.parametrize(
    ("rows", "expected_parents", "expected_note"),
    [
        (["Cat Animal", "Cat Pet Mammal"], {"Animal", "Pet"}, 'Removing "cat" under "mammal"'),
        (["Cat Animal Mammal"], {"Animal"}, 'Removing "cat" under "mammal"'),
        (["Cat Wolf Mammal"], {"Mammal"}, "the edge that replaces it is not added"),
        (["Cat Mammal", "Cat Pet Mammal"], {"Mammal", "Pet"}, "another accepts it"),
        (["Cat Mammal Mammal"], {"Mammal"}, "another accepts it"),
        (["Cat Pet Fish"], {"Mammal", "Pet"}, 'the file does not state "cat" under "fish"'),
        (["Cat Pet", "Cat Dog", "Dog Pet"], {"Mammal", "Pet", "Dog"}, "follows from other accepted edges"),
    ],
)
def test_no_accepted_edge_is_lost(rows, expected_parents, expected_note):
    export = export_changes(create_upload(), parse_changes(*rows))
    assert get_parent_names(export.download[1], "Cat") == expected_parents
    assert expected_note in " ".join(export.notes)


@pytest.mark.parametrize(
    ("extra_statements", "expected_parents"),
    [(":Dog rdfs:subClassOf :Mammal .\n", {"Mammal"}), (":Dog rdfs:subClassOf :Cat .\n", {"Cat"})],
    ids=["present", "entailed"],
)
def test_replacement_removes_old_parent_when_new_edge_is_unnecessary(extra_statements, expected_parents):
    export = export_changes(create_upload(extra_statements), parse_changes("Dog Mammal Animal"))
    assert get_parent_names(export.download[1], "Dog") == expected_parents


def test_cumulative_sheet_replaces_edge_of_earlier_row():
    changes = parse_changes("Dog Animal", "Dog Mammal Animal")
    assert get_parent_names(export_changes(create_upload(), changes).download[1], "Dog") == {"Mammal"}


def test_removal_needs_no_replacement():
    export = export_changes(create_upload(), [RemoveAxiom(create_edge("Fish", "Animal").to_axiom())])
    assert get_parent_names(export.download[1], "Fish") == set()


def test_obsolete_parent_is_replaced():
    export = export_changes(create_upload(":Pet rdfs:subClassOf :Beast .\n"), parse_changes("Pet Animal Beast"))
    assert get_parent_names(export.download[1], "Pet") == {"Animal"}


def test_duplicate_additions_keep_earliest_provenance():
    axiom = create_edge("Dog", "Pet").to_axiom()
    expected = AddAxiom(axiom, "Zoe", date(2024, 1, 1))
    changes = [AddAxiom(axiom), AddAxiom(axiom, "Ann", date(2024, 2, 1)), expected]
    assert validate_changes(create_upload(), changes).changes == [expected]


def test_obsolete_term_message_names_live_successor():
    upload = Upload.from_path(ROOT / "tests/faults/replacement-chain/wsh.ttl")
    prefix = "http://purl.obolibrary.org/obo/WSH_0000"
    changes = [AddAxiom(Edge(prefix + "013", prefix + number).to_axiom()) for number in ("801", "803", "804")]
    causes = [
        skipped_edge.cause.partition("is obsolete")[2] for skipped_edge in validate_changes(upload, changes).skipped
    ]
    assert causes == [
        f', replaced by "saw" ({prefix}010)',
        f', replaced by "drill" ({prefix}020)',
        f'; consider "clamp" ({prefix}040)',
    ]


def test_change_under_merged_id_follows_term():
    obo = "[Term]\nid: EX:1\n\n"
    obo += "[Term]\nid: EX:2\nalt_id: EX:8\nis_a: EX:1\n\n[Term]\nid: EX:3\nalt_id: EX:9\nis_a: EX:1\n"
    prefix = "http://purl.obolibrary.org/obo/EX_"
    change = Change(Edge(prefix + "9", prefix + "8"), (prefix + "1",))
    _, data = patch(Upload.from_files({"ex.obo": obo.encode()}), [change]).download
    assert data.decode() == obo.replace("EX:9\nis_a: EX:1", "EX:9\nis_a: EX:2")


def test_unsupported_axiom_is_refused():
    with pytest.raises(ExportError, match="DisjointClasses"):
        export_changes(create_upload(), [AddAxiom(Construct("DisjointClasses", ("urn:a", "urn:b")))])


def test_no_changes_give_original_bytes():
    assert export_changes(create_upload(), []).download == ("zoo.ttl", ZOO.encode())
