import pytest
from msgspec import structs

from ontosub.analysis.evaluation_split import SplitError, read_split, split_edges
from ontosub.formats import read
from ontosub.ontology import Edge, Entity, Ontology, build_construct
from tests.embeddings.synthetic import build_existential, build_food_ontology, build_ontology, build_subsumption


def write_split(directory, split, **options):
    for part in ("train", "valid", "test"):
        lines = "".join(f"{edge.subject}\t{edge.parent}\n" for edge in getattr(split, part))
        (directory / f"{part}.tsv").write_text(lines + "\n", **options)


@pytest.mark.parametrize("relation", ["subclass", "type"])
def test_split_is_70_10_20_and_round_trips(relation, tmp_path):
    food = build_food_ontology(relation)
    split = split_edges(food)
    assert [len(part) for part in structs.astuple(split)] == [42, 6, 12, 18]
    assert len({*split.train, *split.valid, *split.test}) == 60
    assert split == split_edges(food) != split_edges(food, seed=1)
    write_split(tmp_path, split, encoding="utf-8-sig", newline="\r\n")
    for source in (food, food.without_edges(split.hidden)):
        assert read_split(tmp_path, source) == structs.replace(split, hidden=tuple(sorted(split.hidden)))


@pytest.mark.parametrize("kind", ["EquivalentClasses", "SubClassOf"])
def test_genus_edges_are_hidden_but_not_scored(kind):
    definitions = [
        build_construct(kind, a, build_construct("ObjectIntersectionOf", "G", build_existential("r", a)))
        for a in "abcdefghij"
    ]
    split = split_edges(build_ontology("Gabcdefghij", definitions + [build_subsumption(a, "G") for a in "abcdefghij"]))
    assert (len(split.hidden), split.valid, split.test) == (3, (), ())


@pytest.mark.parametrize(
    ("parent", "member", "scored"), [("x:Lysine", "x:Lysine_{}", 0), ("x:ID_0000500", "x:ID_000010{}", 2)]
)
def test_membership_is_trivial_if_the_iri_contains_the_class_name(parent, member, scored):
    members = [Entity(member.format(i), "individual", "some") for i in range(10)]
    axioms = tuple(Edge(entity.iri, parent, "type").to_axiom() for entity in members)
    split = split_edges(Ontology((Entity(parent, "class", "kind"), *members), axioms), relation="type")
    assert len(split.test) == scored


def test_hidden_edge_does_not_leak_through_an_axiom_annotation(tmp_path):
    header = "@prefix : <x:> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
    header += "@prefix r: <http://www.w3.org/2000/01/rdf-schema#> ."
    header += ":a a owl:Class . :b a owl:Class .\n"
    edge = """:a r:subClassOf :b . [] a owl:Axiom ; owl:annotatedSource :a ;
        owl:annotatedProperty r:subClassOf ; owl:annotatedTarget :b ; r:comment "a is a b" ."""
    (tmp_path / "with.ttl").write_text(header + edge)
    (tmp_path / "without.ttl").write_text(header)
    full, expected = read(tmp_path / "with.ttl"), read(tmp_path / "without.ttl")
    training_ontology = full.without_edges(split_edges(full).hidden)
    assert len(full.hierarchy) == 1
    assert (training_ontology.entities, training_ontology.axioms, training_ontology.annotations) == (
        expected.entities,
        expected.axioms,
        expected.annotations,
    )


def test_invalid_split_directory_raises_an_error(tmp_path):
    split = split_edges(build_food_ontology())
    with pytest.raises(SplitError, match=r"train\.tsv"):
        read_split(tmp_path, build_food_ontology())
    write_split(tmp_path, split)
    with pytest.raises(SplitError, match="another ontology"):
        read_split(tmp_path, build_ontology("ab"))
    write_split(tmp_path, structs.replace(split, test=split.train))
    with pytest.raises(SplitError, match="also in"):
        read_split(tmp_path, build_food_ontology())
    (tmp_path / "test.tsv").write_text("a\tb\na,b\n")
    with pytest.raises(SplitError, match="line 2"):
        read_split(tmp_path, build_food_ontology())
