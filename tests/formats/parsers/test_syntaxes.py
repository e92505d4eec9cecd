"""Edge cases of each syntax that files converted by OWLAPI do not cover."""

import json
from urllib.parse import urljoin

import pyoxigraph
import pytest

from ontosub.formats import ReadError
from ontosub.formats.parsers.iris import resolve_iri
from ontosub.formats.parsers.obo_ids import OboIdMap
from tests.formats.parsers.snippets import (
    EX,
    OBO,
    build_ofn,
    build_omn,
    build_owlxml,
    build_rdfxml,
    build_turtle,
    format_axioms,
    get_local_names,
    get_model,
    read_snippet,
)

ABBREVIATED_RDFXML = build_rdfxml("""
<owl:Class rdf:ID="A" rdfs:label="a" xml:lang="de">
  <rdfs:comment>Eins</rdfs:comment><rdfs:comment xml:lang="">one <![CDATA[<b>]]></rdfs:comment>
  <rdfs:subClassOf rdf:parseType="Resource">
    <owl:onProperty><owl:ObjectProperty rdf:about="#r"/></owl:onProperty>
    <owl:minCardinality rdf:datatype="http://www.w3.org/2001/XMLSchema#int">2</owl:minCardinality>
  </rdfs:subClassOf>
  <rdfs:subClassOf rdf:resource="#B" rdfs:label="b"/>
  <rdfs:subClassOf xml:base="http://example.org/a/b" rdf:resource="../C"/>
  <rdfs:subClassOf rdf:nodeID="shared"/>
  <owl:unionOf rdf:parseType="Collection"><owl:Class rdf:about="#B"/><rdf:Description rdf:about="#D"/></owl:unionOf>
</owl:Class>
<owl:Axiom><owl:annotatedTarget>
  <owl:Class rdf:nodeID="shared"><owl:complementOf rdf:resource="#D"/></owl:Class>
</owl:annotatedTarget></owl:Axiom>
<rdf:Description rdf:about="#i" rdf:type="#A"/><B rdf:about="#j"/>""")


def test_abbreviated_rdfxml_agrees_with_oxigraph():
    quads = pyoxigraph.parse(
        ABBREVIATED_RDFXML.replace(' xml:lang=""', "").replace("<![CDATA[<b>]]>", "&lt;b>"),
        pyoxigraph.RdfFormat.RDF_XML,
    )
    expected = read_snippet(pyoxigraph.serialize(quads, format=pyoxigraph.RdfFormat.N_TRIPLES))
    assert get_model(read_snippet(ABBREVIATED_RDFXML.replace(' xml:lang=""', ""))) == get_model(expected)
    assert len(expected.axioms) == 7
    assert {(annotation.value, annotation.language) for annotation in read_snippet(ABBREVIATED_RDFXML).annotations} >= {
        ("Eins", "de"),
        ("one <b>", ""),
    }


@pytest.mark.parametrize("user", ["Jo Smith", "андрей", "王"])
def test_xml_namespace_may_contain_spaces_and_non_ascii(user):
    text = build_rdfxml('<A rdf:ID="i"><note>x</note></A>' + '<owl:Class xmlns:x="a b"/>' * 9000)
    text = text.replace("example.org/", f"example.org/{user}/")
    assert f"http://example.org/{user}/tools#A" in read_snippet(text).class_ids
    with pytest.raises(ReadError, match="cut off"):
        read_snippet(text[:-12])


@pytest.mark.parametrize("attribute", ["", ' rdf:parseType="Literal"'])
def test_label_markup_is_stripped(attribute):
    markup = "<b>big</b> <i>saw</i>"
    annotation = f'<AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>#A</IRI><Literal>{markup}</Literal>'
    for text in (
        build_rdfxml(f'<owl:Class rdf:ID="A"><rdfs:label{attribute}>{markup}</rdfs:label></owl:Class>'),
        build_owlxml(
            f'<Declaration><Class IRI="#A"/></Declaration><AnnotationAssertion>{annotation}</AnnotationAssertion>'
        ),
    ):
        assert get_local_names(read_snippet(text), label="big saw") == {"A"}


def test_single_node_needs_no_rdf_root():
    text = build_rdfxml('<rdfs:subClassOf rdf:resource="#B"/>').replace("<rdf:RDF", '<owl:Class rdf:about="#A"')
    assert format_axioms(read_snippet(text.replace("</rdf:RDF", "</owl:Class"))) == {"SubClassOf(A B)"}


def test_xml_elements_are_parsed_across_block_boundaries():
    numbers = range(3000)
    rdfxml_body = "".join(
        f'<owl:Class rdf:ID="C{n}"><rdfs:subClassOf rdf:resource="#C{n + 1}"/></owl:Class>' for n in numbers
    )
    owlxml_body = "".join(f'<SubClassOf><Class IRI="#C{n}"/><Class IRI="#C{n + 1}"/></SubClassOf>' for n in numbers)
    assert (
        format_axioms(read_snippet(build_rdfxml(rdfxml_body)))
        == format_axioms(read_snippet(build_owlxml(owlxml_body)))
        == {f"SubClassOf(C{n} C{n + 1})" for n in numbers}
    )


def test_incomplete_rdf_is_dropped_and_counted():
    ontology = read_snippet(
        build_turtle(
            ":A rdfs:subClassOf :B, 'text', [ owl:onProperty :r ], [ owl:unionOf _:ring ] ."
            "_:ring rdf:first :B ; rdf:rest _:ring ."
        )
    )
    assert format_axioms(ontology) == {"SubClassOf(A B)"} and "(3)" in ontology.warnings[0]


def test_rdfs_property_kind_is_inferred_from_range():
    ontology = read_snippet(
        build_turtle(":size a rdf:Property ; rdfs:domain :A ; rdfs:range xsd:int . :holds rdfs:range :A .")
    )
    assert format_axioms(ontology) == {
        "DataPropertyDomain(size A)",
        "DataPropertyRange(size int)",
        "ObjectPropertyRange(holds A)",
    }


def test_reified_axiom_is_not_asserted():
    annotation = (
        "[] a owl:Axiom ; owl:annotatedSource :A ; owl:annotatedProperty rdfs:subClassOf ; owl:annotatedTarget :B ."
    )
    assert format_axioms(read_snippet(build_turtle(f":A a owl:Class . {annotation}"))) == set()


@pytest.mark.parametrize(
    "text",
    [
        build_turtle(f'<{EX}Coping Saw|%> a owl:Class ; rdfs:label "saw"@en_US, "x"@e .'),
        build_ofn(
            f'Declaration(Class(<{EX}Coping Saw|%>)) AnnotationAssertion(rdfs:label <{EX}Coping Saw|%> "saw"@en_US)'
        ),
        build_omn(f'Class: <{EX}Coping Saw|%> Annotations: rdfs:label "saw"@en_US, rdfs:label "x"@e'),
        json.dumps(
            {
                "@id": f"{EX}Coping Saw|%",
                "@type": "http://www.w3.org/2002/07/owl#Class",
                "http://www.w3.org/2000/01/rdf-schema#label": {"@value": "saw", "@language": "en_US"},
            }
        ),
    ],
    ids=["turtle", "functional", "manchester", "jsonld"],
)
def test_malformed_iris_and_language_tags_are_kept(text):
    assert get_local_names(read_snippet(text), label="saw") == {"Coping Saw|%"}


def test_manchester_precedence_and_unprefixed_names():
    text = build_omn("""DataProperty: size  # a comment
        Class: A SubClassOf: B or C that r some not D and inverse r only {i}, size some integer[>1,<= 5]
        Class: r some A SubClassOf: B""")
    assert format_axioms(read_snippet(text)) == {
        "SubClassOf(A ObjectUnionOf(B ObjectIntersectionOf(C ObjectAllValuesFrom(ObjectInverseOf(r) ObjectOneOf(i)) "
        "ObjectSomeValuesFrom(r ObjectComplementOf(D)))))",
        'SubClassOf(A DataSomeValuesFrom(size DatatypeRestriction(integer maxInclusive "5"^^integer '
        'minExclusive "1"^^integer)))',
        "SubClassOf(ObjectSomeValuesFrom(r A) B)",
    }
    assert get_local_names(read_snippet(text), kind="class") == set("ABCD")


def test_obo_irregular_whitespace_and_legacy_tags():
    ontology = read_snippet(
        "! no header\n [Term] ! first\n name : 2-{[(x)oxy]methyl}ol  \n\tid:EX:1\nis_a:EX:2!no space\n"
        'exact_synonym: "old style" []\ndef: No quotes. [EX:ref]\n\n[Term]\nid: EX:1\nis_a: http://example.org/tools#B\n'
        "[Instance]\nid: EX:7\ninstance_of: EX:1\nrelationship: RO:1 EX:8\n[Annotation]\nanything\n"
    )
    term = ontology.entities[ontology.class_ids[OBO + "EX_1"]]
    assert (term.label, term.synonyms, term.definition) == ("2-{[(x)oxy]methyl}ol", ("old style",), "No quotes.")
    assert format_axioms(ontology) == {
        "SubClassOf(EX_1 EX_2)",
        "SubClassOf(EX_1 B)",
        "ClassAssertion(EX_1 EX_7)",
        "ObjectPropertyAssertion(RO_1 EX_7 EX_8)",
    }


@pytest.mark.parametrize(
    "name",
    [
        "GO:1",
        "GO:a_b",
        "GO:a/b(%)",
        "SHOP_TL:1",
        "SHOP_TL:a_1",
        "EX:a_b",
        "local",
        "http://example.com/a_b",
        "NCBITaxon:9606",
    ],
)
def test_obo_id_round_trips_through_its_iri(name):
    ids = OboIdMap("ontology: ex\nidspace: EX http://example.org/EX_\n")
    assert ids.contract_iri(ids[name]) == name


def test_obo_graphs_incomplete_definition_is_dropped():
    graph = {
        "logicalDefinitionAxioms": [{"definedClassId": "EX:1", "genusIds": ["EX:2"], "restrictions": [None]}],
        "equivalentNodesSets": [{"nodeIds": ["EX:3", "EX:2"]}],
        "domainRangeAxioms": [{"predicateId": "RO:1", "domainClassIds": ["EX:1"]}],
        "propertyChainAxioms": [{"predicateId": "RO:1", "chainPredicateIds": ["RO:2", "RO:1"]}],
        "meta": None,
        "edges": [{"sub": "RO:1", "pred": "subPropertyOf", "obj": "RO:2"}],
    }
    ontology = read_snippet(json.dumps({"graphs": [graph]}))
    assert "incomplete (1)" in ontology.warnings[0]
    assert format_axioms(ontology) == {
        "EquivalentClasses(EX_2 EX_3)",
        "ObjectPropertyDomain(RO_1 EX_1)",
        "SubObjectPropertyOf(ObjectPropertyChain(RO_2 RO_1) RO_1)",
        "SubObjectPropertyOf(RO_1 RO_2)",
    }


@pytest.mark.parametrize(
    "reference", ["", "#s", "g", "./g", "g/", "/g", "//g", "?y", "g?y#s", ".", "../..", "../../../g"]
)
def test_reference_resolution_matches_urljoin(reference):
    assert resolve_iri("http://a/b/c/d;p?q", reference) == urljoin("http://a/b/c/d;p?q", reference)
