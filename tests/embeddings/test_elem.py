import torch

from ontosub.embeddings.ball_model import BallModel
from ontosub.embeddings.gradient_descent import minimize_loss
from ontosub.embeddings.normal_forms import NormalForms
from ontosub.ontology import build_construct
from ontosub.progress import ignore_progress
from tests.embeddings.synthetic import build_existential, build_ontology, build_subsumption

DEFINITION = build_construct("ObjectIntersectionOf", "Male", build_existential("hasChild", "Person"))
FAMILY = build_ontology(
    ["Father", "Female", "Male", "Person"],
    [
        build_subsumption("Male", "Person"),
        build_subsumption("Female", "Person"),
        build_subsumption("Person", build_construct("ObjectUnionOf", "Male", "Female")),
        build_construct("DisjointClasses", "Male", "Female"),
        build_construct("EquivalentClasses", "Father", DEFINITION),
        build_construct("ClassAssertion", "Father", "john"),
    ],
    ["john"],
)


def test_axioms_normalize_with_fresh_classes_and_without_non_el_axioms():
    forms = NormalForms(FAMILY)
    father, female, male, person, john = forms.entity_class_ids
    parent, intersection = forms.class_ids[build_existential("hasChild", "Person")], forms.class_ids[DEFINITION]
    assert {form: set(rows) for form, rows in forms.rows.items()} == {
        "C ⊑ D": {(male, person), (female, person), (father, male), (intersection, father), (john, father)},
        "C ⊓ D ⊑ E": {(male, parent, intersection)},
        "C ⊑ ∃R.D": {(father, 0, person)},
        "∃R.C ⊑ D": {(0, person, parent)},
        "C ⊓ D ⊑ ⊥": {(female, male)},
    }


def test_trained_balls_nest_for_subsumption_and_separate_for_disjointness():
    axioms = [
        build_subsumption("Male", "Person"),
        build_subsumption("Female", "Person"),
        build_construct("DisjointClasses", "Male", "Female"),
    ]
    forms = NormalForms(build_ontology(["Female", "Male", "Person"], axioms))
    model = BallModel(forms, 4, torch.Generator().manual_seed(0))
    minimize_loss([model.centers, model.radii], model.compute_loss, len(axioms), ignore_progress)
    female, male, person = range(3)
    distances, radii = torch.cdist(model.centers, model.centers), model.radii[:, 0].abs()
    assert distances[male, person] + radii[male] <= radii[person]
    assert distances[female, person] + radii[female] <= radii[person]
    assert distances[male, female] >= radii[male] + radii[female]
