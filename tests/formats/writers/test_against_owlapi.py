"""OWLAPI parses each patched file as the original plus exactly the changes, and would serialize it identically."""

import gzip
import random
import re
from pathlib import Path

import pytest

from ontosub.export import Change
from ontosub.formats import ReadError, Upload, read
from ontosub.ontology import Edge, RemoveAxiom
from tests.formats.writers import owlapi
from tests.formats.writers import tool_ontology as tools
from tests.formats.writers.tool_ontology import ORCID, PROVENANCE, apply_changes, patch_content

CASES_DIRECTORY = tools.DIRECTORY.parent
REAL_FILES = [
    *("Cultural-ON-AP_IT.ttl", "battery-reference.ttl", "gistCore.ttl", "bfo-core.ofn", "symp-edit.owl"),
    *("iasted-cn.owl", "kisao-2.3.12.owl", "olia.owl", "om-2.0.rdf", "pizza.owl", "symp.owl", "wine.rdf"),
    *("oeo-physical.omn", "schemaorg.jsonld", "schemaorg.nt.gz", "stato-1.3.owl", "symp.obo"),
    *("eco-imports/eco-edit.owl", "../paper/ekaw.owl"),
]
SMALL_FILES = [
    *(f"formats/{name}" for syntax, name in tools.FILE_NAMES.items() if syntax != "obographs"),
    *("axiom-annotations.owl", "bom-rdfxml.owl", "doctype-entities.owl", "doctype-entities-owlxml.owl", "latin1.owl"),
    *("no-subclass-axioms.owl", "obo-dangling-parent.obo", "obo-qualifiers-escapes.obo", "rdfs-class-only.owl"),
    *("relative-iris-no-base.owl", "turtle-named-owl.owl", "undeclared-classes.owl", "xml-literal.owl"),
]
EDGE_AXIOM = re.compile(r"(SubClassOf|ClassAssertion)\((.*?)<?([^\s<>()]+)>? <?([^\s<>()]+)>?\)")

NAMESPACE = "http://example.org/z#"
ANNOTATED_ONTOLOGY = f"""Prefix(:=<{NAMESPACE}>)
Ontology(<http://example.org/z>
Declaration(AnnotationProperty(<http://purl.org/dc/terms/contributor>))
Declaration(Class(:New)) Declaration(Class(:Old)) Declaration(Class(:Older))
SubClassOf(Annotation(rdfs:comment "a1") Annotation(<http://purl.org/dc/terms/contributor> "Bo") :A :Old)
SubClassOf(Annotation(rdfs:comment "b1") :B :Old)
SubClassOf(Annotation(rdfs:comment "b2") Annotation(rdfs:label "b3") :B :Older)
SubClassOf(Annotation(rdfs:comment "c1") :C :Old)
SubClassOf(Annotation(rdfs:comment "c2") :C :New)
SubClassOf(Annotation(rdfs:comment "d1") :D :Old)
SubClassOf(Annotation(Annotation(rdfs:label "e2") rdfs:comment "e1") :E :Old)
ClassAssertion(Annotation(rdfs:comment "i1") :Old :i)
)"""
CONVERTED_EXTENSIONS = "owl", "ttl", "nt", "jsonld", "owx", "ofn", "omn"


def generate_changes(ontology, count=30):
    """Return changes with distinct subjects and new parents. A third replace all parents, and half have provenance."""
    rng, changes = random.Random(0), []
    subjects = rng.sample(range(len(ontology.entities)), min(count, len(ontology.entities)))
    for index, subject in enumerate(subjects):
        old_parents = ontology.hierarchy.get_parents(subject).tolist()
        if candidates := [parent for parent in range(ontology.class_count) if parent not in (subject, *old_parents)]:
            replaces = tuple(ontology.entities[parent].iri for parent in old_parents) if index % 3 == 0 else ()
            edge = ontology.edge(subject, rng.choice(candidates))
            changes.append(Change(edge, replaces, **(PROVENANCE if index % 2 else {})))
    return changes


def patch_and_dump(directory, paths):
    """Return the original path, the patched path and the changes for each of `paths`, by its key."""
    results = {}
    for key, path in paths.items():
        upload = tools.create_upload(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())
        changes = generate_changes(read(upload))
        if upload.main.format == "obo":  # OWLAPI ignores [Instance] stanzas.
            changes = [change for change in changes if change.edge.relation == "subclass"]
        before, after = (directory / f"{stage}-{path.name.removesuffix('.gz')}" for stage in ("before", "after"))
        before.write_bytes(upload.main.data)
        after.write_bytes(patch_content(upload, *changes))
        results[key] = before, after, changes
    owlapi.dump_axioms([path for before, after, _ in results.values() for path in (before, after)])
    return results


@pytest.fixture(scope="module")
def small_results(tmp_path_factory):
    return patch_and_dump(tmp_path_factory.mktemp("small"), {name: CASES_DIRECTORY / name for name in SMALL_FILES})


@pytest.fixture(scope="module")
def real_results(tmp_path_factory, data):
    return patch_and_dump(tmp_path_factory.mktemp("real"), {name: data / "formats" / name for name in REAL_FILES})


@pytest.fixture(scope="module")
def replacement_directory(tmp_path_factory):
    """A directory with `ANNOTATED_ONTOLOGY` as OWLAPI serializes it in each syntax, after replacements."""
    directory = tmp_path_factory.mktemp("replacement")
    (source := directory / "source.ofn").write_text(ANNOTATED_ONTOLOGY)
    paths = [directory / f"z.{extension}" for extension in CONVERTED_EXTENSIONS]
    converter = Path(__file__).parents[1] / "parsers" / "Convert.java"
    owlapi.run_java(converter, *(argument for path in paths for argument in (source, path)))
    a, b, c, d, e, i, new, old, older = (NAMESPACE + name for name in (*"ABCDEi", "New", "Old", "Older"))
    changes = [
        *(Change(edge, (old,), "Ann") for edge in (Edge(a, new), Edge(e, new), Edge(i, new, "type"))),
        *(Change(Edge(b, new), (old, older)), RemoveAxiom(Edge(d, old).to_axiom())),
        RemoveAxiom(Edge(c, old).to_axiom(), Edge(c, new).to_axiom()),
    ]
    for path in paths:
        path.write_bytes(patch_content(path.read_bytes(), *changes))
    owlapi.dump_axioms(paths)
    return directory


def get_local_name(iri):
    """Drop the namespace, because OWLAPI has its own base for a relative IRI and ignores an OBO idspace."""
    return re.split("[#/:]", iri)[-1]


def get_edge_key(subject, parent):
    return get_local_name(subject), get_local_name(parent)


def index_annotations(axioms):
    """Return the annotations of each edge in `axioms`, all of which must be is-a axioms."""
    annotations_by_edge = {}
    for axiom in axioms:
        kind, annotations, *iris = EDGE_AXIOM.fullmatch(axiom).groups()
        key = get_edge_key(*(iris if kind == "SubClassOf" else reversed(iris)))
        annotations_by_edge.setdefault(key, set()).update(map(str.strip, annotations.split("Annotation(")[1:]))
    return annotations_by_edge


def assert_exact_changes(before, after, changes):
    old, new = ({re.sub(r"/(before|after)-", "/", a) for a in owlapi.read_axioms(path)} for path in (before, after))
    names = {name for change in changes for name in get_edge_key(change.edge.subject, change.edge.parent)}
    for declaration in [axiom for axiom in new - old if axiom.startswith("Declaration(")]:
        assert get_local_name(declaration.rstrip(">)")) in {"contributor", "date", *names}
        new.remove(declaration)
    # OWLAPI adds this annotation for every OBO stanza, so also for a new one.
    new -= {axiom for axiom in new - old if "oboInOwl#id>" in axiom and axiom.startswith("AnnotationAssertion(")}
    added_edges, removed_edges = index_annotations(new - old), index_annotations(old - new)
    assert changes
    assert len(new - old) == len(changes)
    assert added_edges.keys() == {get_edge_key(c.edge.subject, c.edge.parent) for c in changes}
    assert removed_edges.keys() == {get_edge_key(c.edge.subject, parent) for c in changes for parent in c.replaces}
    for change in changes:
        subject = change.edge.subject
        inherited_annotations = {
            annotation for parent in change.replaces for annotation in removed_edges[get_edge_key(subject, parent)]
        }
        annotations = added_edges[get_edge_key(subject, change.edge.parent)]
        assert annotations >= inherited_annotations
        provenance = sorted(annotations - inherited_annotations, key=lambda annotation: ORCID not in annotation)
        assert len(provenance) == (2 if change.contributor else 0)
        if provenance:
            assert re.search(f"terms[/:]contributor> .{ORCID}", provenance[0])
            assert re.search('terms[/:]date> "2024-02-01"', provenance[1])


@pytest.mark.parametrize("name", SMALL_FILES)
def test_small_file_gains_exactly_the_changes(small_results, name):
    assert_exact_changes(*small_results[name])


@pytest.mark.parametrize("name", REAL_FILES)
def test_real_file_gains_exactly_the_changes(real_results, name):
    assert_exact_changes(*real_results[name])


@pytest.mark.parametrize("extension", CONVERTED_EXTENSIONS)
def test_replacement_is_one_axiom_with_all_annotations(replacement_directory, extension):
    axioms = filter(EDGE_AXIOM.fullmatch, owlapi.read_axioms(replacement_directory / f"z.{extension}"))
    assert sorted((*sorted(re.findall(r"z#(\w+)", a)), *sorted(re.findall(r'"(\w+)"', a))) for a in axioms) == [
        ("A", "New", "Ann", "Bo", "a1"),
        ("B", "New", "b1", "b2", "b3"),
        ("C", "New", "c1", "c2"),
        ("E", "New", "Ann", "e1", "e2"),
        ("New", "i", "Ann", "i1"),
    ]


def test_every_parsable_case_can_be_patched():
    patched_count = 0
    for path in sorted(CASES_DIRECTORY.glob("*.*")):
        try:
            upload = Upload.from_path(path)
            changes = generate_changes(read(upload))
        except ReadError:
            continue
        result = apply_changes(upload, *changes)
        assert tools.parse_edges(result.download[1]) >= {change.edge for change in changes}
        assert result.failures == []
        patched_count += bool(changes)
    assert patched_count >= 20


def test_saving_with_owlapi_moves_no_patched_line(tmp_path):
    """The next commit from Protégé therefore has no unrelated differences."""
    syntaxes = "rdfxml", "turtle", "owlxml", "functional", "manchester"
    changes = [
        Edge(tools.SAW, tools.CUTTING_TOOL),
        Edge(tools.BLADE, tools.SAW),
        Edge(tools.PART, tools.TOOL),
        Edge(tools.CUTTING_TOOL, tools.TOOL),
        Change(Edge(tools.HAMMER, tools.SAW), replaces=(tools.HAND_TOOL,)),
        Edge(tools.MY_DRILL, tools.CUTTING_TOOL, "type"),
    ]
    paths = {s: (tmp_path / tools.FILE_NAMES[s], tmp_path / f"patched-{tools.FILE_NAMES[s]}") for s in syntaxes}
    for syntax, (original, patched_path) in paths.items():
        original.write_bytes(tools.read_base_text(syntax).encode())
        patched_path.write_bytes(patch_content(original.read_bytes(), *changes))
    owlapi.dump_axioms([path for pair in paths.values() for path in pair], save=True)
    for original, patched_path in paths.values():
        assert patch_content(owlapi.read_saved_bytes(original), *changes) == owlapi.read_saved_bytes(patched_path)
