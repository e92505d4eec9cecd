"""The EL++ normal forms of an ontology (Baader, Brandt and Lutz, 2005), over integer ids."""

from collections import defaultdict
from itertools import combinations, count, pairwise
from typing import Literal

from ontosub.embeddings.projection import group_axioms, iter_inclusions
from ontosub.ontology import Construct, Ontology, Term
from ontosub.ontology.axioms import iter_conjuncts

type Form = Literal["C ⊑ D", "C ⊓ D ⊑ E", "C ⊑ ∃R.D", "∃R.C ⊑ D", "C ⊓ D ⊑ ⊥"]

_MAX_DISJOINT_CLASSES = 50
"""A longer disjointness axiom gives only its consecutive pairs, since all pairs are quadratically many."""


class NormalForms:
    """The EL axioms of `ontology` in normal form. A nested expression gets a fresh class, and an individual a nominal.

    Attributes:
        rows: For each form, the ids of its classes and its role, in the order in which the form writes them.
        class_ids: The id of each IRI and of each expression that has a fresh class.
        role_ids: The id of each object property.
    """

    def __init__(self, ontology: Ontology) -> None:
        self.rows: dict[Form, list[tuple[int, ...]]] = defaultdict(list)
        self.class_ids: dict[Term, int] = defaultdict(count().__next__)
        self.role_ids: dict[Term, int] = defaultdict(count().__next__)
        self.entity_class_ids = [self.class_ids[entity.iri] for entity in ontology.entities]
        axioms = group_axioms(ontology)
        inclusions = [*iter_inclusions(axioms), *((member, type_) for type_, member in axioms["ClassAssertion"])]
        for role, subject, target in axioms["ObjectPropertyAssertion"]:
            inclusions.append((subject, Construct("ObjectSomeValuesFrom", (role, target))))
        for subclass, superclass in inclusions:
            if subclass != superclass and _is_el(subclass):
                self._add_superclasses(self._name_subclass(subclass), superclass)
        for operands in axioms["DisjointClasses"]:
            ids = [self._name_subclass(operand) for operand in operands if _is_el(operand)]
            self.rows["C ⊓ D ⊑ ⊥"] += combinations(ids, 2) if len(ids) <= _MAX_DISJOINT_CLASSES else pairwise(ids)

    def _name_subclass(self, expression: Term) -> int:
        """Return the id of a class that includes the EL `expression`, adding the rows that define it."""
        if not isinstance(expression, Construct) or expression in self.class_ids:
            return self.class_ids[expression]
        first, *others = expression.args
        if expression.kind == "ObjectIntersectionOf":
            rest = others[0] if len(others) == 1 else Construct(expression.kind, tuple(others))
            row = self._name_subclass(first), self._name_subclass(rest)
            self.rows["C ⊓ D ⊑ E"].append((*row, self.class_ids[expression]))
        else:
            row = self.role_ids[first], self._name_subclass(others[0])
            self.rows["∃R.C ⊑ D"].append((*row, self.class_ids[expression]))
        return self.class_ids[expression]

    def _add_superclasses(self, subclass_id: int, expression: Term) -> None:
        """Add the rows that put the class `subclass_id` under each EL conjunct of `expression`."""
        for conjunct in filter(_is_el, iter_conjuncts(expression)):
            if not isinstance(conjunct, Construct):
                self.rows["C ⊑ D"].append((subclass_id, self.class_ids[conjunct]))
                continue
            role, filler = conjunct.args
            if isinstance(filler, Construct):
                self._add_superclasses(self._name_subclass(filler), filler)
            self.rows["C ⊑ ∃R.D"].append((subclass_id, self.role_ids[role], self.class_ids[filler]))


def _is_el(term: Term) -> bool:
    if not isinstance(term, Construct):
        return True
    is_supported = term.kind in ("ObjectIntersectionOf", "ObjectSomeValuesFrom", "ObjectHasValue")
    return is_supported and len(term.args) > 1 and all(map(_is_el, term.args))
