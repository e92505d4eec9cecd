import pytest

from tests.formats.parsers.snippets import EX, OBO, build_turtle, read_snippet


def parse_entity(statements, **options):
    return read_snippet(build_turtle(f":HandSaw2 a owl:Class ; {statements} ."), **options).entities[0]


@pytest.mark.parametrize(("language", "label"), [("en", "saw"), ("DE", "Säge"), ("pt-BR", "serrote"), ("fr", "saw")])
def test_label_prefers_requested_language_then_english(language, label):
    entity = parse_entity('rdfs:label "Säge"@de, "saw"@en-GB, "serra"@pt, "serrote"@pt-BR, "锯"@zh', language=language)
    assert entity.label == label
    assert "锯" not in entity.synonyms


def test_missing_label_is_derived_from_iri():
    assert parse_entity('rdfs:label " ", :Other').label == "Hand Saw2"


def test_synonyms_are_ordered_by_scope():
    entity = parse_entity(
        'rdfs:label "saw" ; skos:prefLabel "saw", "Saw tool" ; oio:hasBroadSynonym "cutter" ;'
        'oio:hasNarrowSynonym "n" ;'
        'oio:hasRelatedSynonym "r" ; obo:IAO_0000118 "i" ; skos:altLabel "a", "Säge"@de ; oio:hasExactSynonym "x"'
    )
    assert entity.synonyms == ("Saw tool", "x", "a", "i", "n", "r", "cutter")


def test_synonyms_in_label_language_are_kept():
    assert parse_entity('rdfs:label "锯"@zh ; skos:altLabel "锯子"@zh').synonyms == ("锯子",)


def test_unicode_and_whitespace_are_normalized():
    entity = parse_entity('rdfs:label " Sa\u0308ge\\n blatt" ; skos:definition "A\xa0tool."')
    assert (entity.label, entity.definition) == ("Säge blatt", "A tool.")


def test_definition_takes_precedence_over_comment():
    assert parse_entity('rdfs:comment "A note."@en ; obo:IAO_0000115 "A tool."').definition == "A tool."
    assert parse_entity('rdfs:comment "A note."@en ; skos:definition "Ein Werkzeug."@de').definition == "A note."


def test_custom_properties_are_recognized_by_local_name():
    entity = parse_entity(
        ':Preferred_Name "saw" ; :hasSynonym "cutter" ; :definition "A tool." ; rdfs:comment "A note."'
    )
    assert (entity.label, entity.synonyms, entity.definition) == ("saw", ("cutter",), "A tool.")


def test_deprecated_terms_map_to_replacements():
    ontology = read_snippet(
        build_turtle(
            ':A a owl:Class ; oio:hasAlternativeId "EX:9" . :B a owl:DeprecatedClass ; obo:IAO_0100001 "EX:1", :A .'
            ':C rdfs:subClassOf oio:ObsoleteClass . :i a :A ; owl:deprecated " TRUE " .'
        )
    )
    assert [parse_entity.iri for parse_entity in ontology.entities] == [EX + "A"]
    assert ontology.deprecated[EX + "B"] == (EX + "A", OBO + "EX_1")
    assert ontology.deprecated[OBO + "EX_9"] == (EX + "A",)
