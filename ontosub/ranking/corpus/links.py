"""Links between entities from axioms other than is-a edges."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import count

import numpy as np

from ontosub.ontology import Construct, Ontology, Term
from ontosub.ontology.axioms import iter_conjuncts, iter_signature
from ontosub.ontology.words import derive_label
from ontosub.ranking.kernels import Matrix, binarize_matrix, build_matrix, transpose_matrix
from ontosub.ranking.key_counter import KeyCounter

_Pairs = list[tuple[int, int]]
_ENUMERATION_KINDS = ("ObjectUnionOf", "ObjectOneOf", "DifferentIndividuals")


class LinkIndex:
    """The restrictions, assertions, logical definitions and enumerations of `ontology`.

    Each matrix is binary and has one row per entity.
    """

    def __init__(self, ontology: Ontology) -> None:
        self._ids = ontology.individual_ids | ontology.class_ids
        self._relation_ids: dict[tuple[str, Term], int] = defaultdict(count().__next__)
        self._triples: list[tuple[int, int, int]] = []
        self._genus_pairs: _Pairs = []
        self._covering_pairs: _Pairs = []
        self._role_pairs: _Pairs = []
        self._disjoint_sets: list[list[int]] = []
        self._enumerations: list[list[int]] = []
        self.is_defined = np.zeros(len(ontology.entities), np.float32)
        """1 for each class that has a logical definition."""
        for axiom in ontology.axioms:
            self._add_axiom(axiom)
        for annotation in ontology.annotations:
            if annotation.is_iri and annotation.value in ontology.class_ids:
                self._add_link(annotation.subject, ("Annotation", annotation.property), annotation.value)

        size = len(ontology.entities)
        self._relation_labels = [ontology.properties.get(str(r)) or derive_label(str(r)) for _, r in self._relation_ids]
        subjects, relations, fillers = np.array(self._triples, np.int64).reshape(-1, 3).T
        self.outgoing = binarize_matrix(build_matrix(subjects, fillers, 1.0, (size, size)))
        """Each entity's fillers, by any relation."""
        self.incoming = transpose_matrix(self.outgoing)
        self.restriction_keys = keys = KeyCounter(relations * size + fillers)
        columns = keys.find_indices(relations * size + fillers)
        self.restrictions = binarize_matrix(build_matrix(subjects, columns, 1.0, (size, len(keys.keys))))
        """One column for each (relation, filler) pair in use."""
        self.genus = _build_adjacency(self._genus_pairs, (size, size))
        """The named classes in each class's logical definition."""
        self.inverse_genus = transpose_matrix(self.genus)
        self.covered_by = _build_adjacency(self._covering_pairs, (size, size))
        """The classes defined as a union or an enumeration of which each entity is an operand."""
        roles = [*((s, 2 * r) for s, r, _ in self._triples), *((f, 2 * r + 1) for _, r, f in self._triples)]
        self.roles = _build_adjacency(self._role_pairs + roles, (size, 2 * len(self._relation_ids)))
        """Two columns for each relation: its subjects and its fillers."""
        self.disjoint = _build_incidence(self._disjoint_sets, size)
        """One column for each disjointness axiom. The classes in one axiom are usually siblings."""
        self.enumerations = _build_incidence(self._enumerations, size)
        """One column for each union, enumeration and list of different individuals."""

    def get_relation_label(self, subject: int, filler: int) -> str:
        """Return the label of a relation that links `subject` to `filler`."""
        return self._relation_labels[self._relation_by_pair[subject, filler]]

    @cached_property
    def _relation_by_pair(self) -> dict[tuple[int, int], int]:
        return {(subject, filler): relation for subject, relation, filler in self._triples}

    def _add_axiom(self, axiom: Construct) -> None:
        match axiom.kind, axiom.args:
            case "SubClassOf", (str(), str()):
                return
            case "SubClassOf", (str(subject), expression):
                self._add_expression(subject, expression)
            case "ClassAssertion", (Construct() as expression, str(subject)):
                self._add_expression(subject, expression)
            case "EquivalentClasses", members:
                for iri in (member for member in members if isinstance(member, str) and member in self._ids):
                    self.is_defined[self._ids[iri]] = 1
                    for expression in members:
                        self._add_expression(iri, expression)
                        self._add_covering(iri, expression)
            case "ObjectPropertyAssertion", (relation, str(subject), str(filler)):
                self._add_link(subject, ("ObjectHasValue", relation), filler)
            case "DataPropertyAssertion", (relation, str(subject), _):
                self._role_pairs += [(i, 2 * self._relation_ids["Data", relation]) for i in self._get_ids(subject)]
            case "DisjointClasses", _:
                self._disjoint_sets.append(self._get_ids(*axiom.args))
            case "DisjointUnion", (str(union), *operands):
                self._disjoint_sets.append(self._get_ids(*operands))
                self._add_covering(union, Construct("ObjectUnionOf", tuple(operands)))
        self._enumerations += [self._get_ids(*members) for members in _iter_enumerations(axiom)]

    def _add_expression(self, subject: str, expression: Term) -> None:
        for conjunct in iter_conjuncts(expression):
            if isinstance(conjunct, str):
                self._genus_pairs += [(s, p) for s in self._get_ids(subject) for p in self._get_ids(conjunct) if s != p]
            elif isinstance(conjunct, Construct) and conjunct.kind not in _ENUMERATION_KINDS:
                relation = conjunct.kind, conjunct.args[isinstance(conjunct.args[0], int)]
                self._role_pairs += [(i, 2 * self._relation_ids[relation]) for i in self._get_ids(subject)]
                for filler in iter_signature(conjunct):
                    self._add_link(subject, relation, filler)

    def _add_covering(self, union: str, expression: Term) -> None:
        if isinstance(expression, Construct) and expression.kind in _ENUMERATION_KINDS:
            self._covering_pairs += [(m, i) for i in self._get_ids(union) for m in self._get_ids(*expression.args)]

    def _add_link(self, subject: str, relation: tuple[str, Term], filler: str) -> None:
        if subject in self._ids and filler in self._ids and subject != filler:
            self._triples.append((self._ids[subject], self._relation_ids[relation], self._ids[filler]))

    def _get_ids(self, *terms: Term) -> list[int]:
        return [self._ids[term] for term in terms if isinstance(term, str) and term in self._ids]


def _iter_enumerations(term: Term) -> Iterator[tuple[Term, ...]]:
    if isinstance(term, Construct):
        if term.kind in _ENUMERATION_KINDS:
            yield term.args
        for arg in term.args:
            yield from _iter_enumerations(arg)


def _build_adjacency(pairs: _Pairs, shape: tuple[int, int]) -> Matrix:
    rows, columns = np.array(pairs, np.int32).reshape(-1, 2).T
    return binarize_matrix(build_matrix(rows, columns, 1.0, shape))


def _build_incidence(groups: list[list[int]], size: int) -> Matrix:
    return _build_adjacency([(member, i) for i, group in enumerate(groups) for member in group], (size, len(groups)))
