from hypothesis import given
from hypothesis import strategies as st

from ontosub.analysis.isolated import IsolationKind, find_isolated
from ontosub.ontology import Edge, Entity, Ontology, build_construct

LARGE_COMPONENT = [(f"m{i}", "m") for i in range(11)]


def build_ontology(edges, classes=(), individuals=(), imported=()):
    names = sorted({*classes, *(name for edge in edges for name in edge)} - {*individuals, "Thing"})
    entities = [Entity(name, "class", name, own=name not in imported) for name in names]
    entities += [Entity(name, "individual", name) for name in individuals]
    axioms = [Edge(s, p, "type" if s in individuals else "subclass").to_axiom() for s, p in edges]
    return Ontology(tuple(entities), tuple(axioms))


def get_kinds(ontology, **options):
    return {ontology.entities[item.entity_id].iri: item.kind for item in find_isolated(ontology, **options)}


def test_a_punned_individual_is_not_untyped():
    classes = build_ontology(LARGE_COMPONENT)
    punned_ontology = Ontology((*classes.entities, Entity("m1", "individual", "m1")), classes.axioms)
    assert get_kinds(punned_ontology) == {"m": IsolationKind.PARENTLESS}


def test_each_isolation_kind_is_detected():
    ontology = build_ontology(
        [*LARGE_COMPONENT, ("b", "a"), ("typed", "m")], classes=["alone"], individuals=["typed", "untyped"]
    )
    assert get_kinds(ontology) == {
        "alone": IsolationKind.ISOLATED,
        "untyped": IsolationKind.UNTYPED,
        "a": IsolationKind.SMALL_COMPONENT,
        "m": IsolationKind.PARENTLESS,
    }


def test_an_edge_to_thing_or_to_itself_is_no_edge():
    assert get_kinds(build_ontology([("a", "Thing"), ("b", "b")])) == {
        "a": IsolationKind.ISOLATED,
        "b": IsolationKind.ISOLATED,
    }


def test_a_restriction_is_no_edge():
    axiom = build_construct("SubClassOf", "a", build_construct("ObjectSomeValuesFrom", "r", "b"))
    assert len(find_isolated(Ontology(build_ontology([], classes="ab").entities, (axiom,)))) == 2


def test_a_root_is_not_listed_and_its_component_is_not_small():
    ontology = build_ontology([*LARGE_COMPONENT, ("c", "a"), ("c", "b")])
    assert get_kinds(ontology, roots=["m", "a", "gone"]) == {"b": IsolationKind.PARENTLESS}


def test_a_cyclic_component_is_found_without_inferred_parents():
    ontology = build_ontology([*LARGE_COMPONENT, ("a", "b"), ("b", "a")])
    [component_root] = find_isolated(ontology, ontology.hierarchy, roots=["m"])
    assert component_root == (0, IsolationKind.SMALL_COMPONENT, (), (1,))


def test_the_only_component_is_not_small():
    assert get_kinds(build_ontology([("b", "a"), ("c", "a")])) == {"a": IsolationKind.PARENTLESS}


def test_inferred_parents_are_reported():
    ontology = build_ontology([], classes="ab")
    results = find_isolated(ontology, ontology.hierarchy.with_edges([1], [0]))
    assert [item.inferred_parent_ids for item in results] == [(), (0,)]


def test_imported_terms_are_listed_on_request():
    ontology = build_ontology([], classes="ab", imported="a")
    assert set(get_kinds(ontology)) == {"b"}
    assert set(get_kinds(ontology, imported=True)) == {"a", "b"}


@given(st.lists(st.tuples(st.sampled_from("abcdefgh"), st.sampled_from("abcdefgh")), max_size=8))
def test_isolated_means_in_no_edge_as_in_the_paper(edges):
    connected_names = {name for subject, parent in edges if subject != parent for name in (subject, parent)}
    results = get_kinds(build_ontology(edges, classes="abcdefgh"))
    assert {name for name, kind in results.items() if kind is IsolationKind.ISOLATED} == set(
        "abcdefgh"
    ) - connected_names
