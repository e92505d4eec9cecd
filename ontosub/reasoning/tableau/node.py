"""The label of one node, with dependency-directed backtracking."""

from collections.abc import Iterable, Mapping
from itertools import product

from ontosub.reasoning.tableau.concepts import TOP
from ontosub.reasoning.tableau.rules import Rules

Reason = tuple[int, ...]
"""Concepts in the label, and candidate edges. The edge at index n is encoded as ``~n``, which is negative."""


class Contradiction(Exception):
    """The concepts and edges in `reason` cannot hold together."""

    def __init__(self, *reason: int) -> None:
        self.reason = reason


class Node:
    """A label that is expanded from `core` by `rules`, by the candidate `edges` and by branching."""

    def __init__(self, rules: Rules, edges: Mapping[int, Mapping[int, int]], core: Iterable[int]) -> None:
        self._rules, self._edges = rules, edges
        self.label: dict[int, Reason | None] = dict.fromkeys(sorted(core)) | {TOP: ()}
        """The dependencies of each concept. The core and the choices have None."""
        self.trail = list(self.label)
        self.choices: dict[int, int] = {}
        """The index of each choice in `trail`."""
        self._processed_count = 0
        self._nogoods: dict[int, list[Reason]] = {}
        """For each choice, the sets of concepts and edges with which it led to a contradiction."""

    def add_concept(self, concept: int, reason: Reason) -> None:
        """Add `concept`, which follows from `reason`."""
        if concept not in self.label:
            self.label[concept] = reason
            self.trail.append(concept)

    def choose_concept(self, concept: int) -> None:
        """Branch on `concept` if it is undecided. After a contradiction, `backjump` asserts its complement."""
        self.propagate_rules()
        if concept in self.label or concept ^ 1 in self.label:
            return
        for reason in self._nogoods.get(concept, ()):
            if all(cause < 0 or cause in self.label for cause in reason):
                self.add_concept(concept ^ 1, reason)
                return
        self.choices[concept] = len(self.trail)
        self.label[concept] = None
        self.trail.append(concept)

    def propagate_rules(self) -> None:
        """Apply the deterministic rules that involve no neighbour."""
        rules, label, trail, edges = self._rules, self.label, self.trail, self._edges
        implies, binary_rules, folded_universals = rules.implies, rules.binary_rules, rules.folded_universals
        processed_count = self._processed_count
        while processed_count < len(trail):
            concept = trail[processed_count]
            processed_count += 1
            if concept ^ 1 in label:
                raise Contradiction(concept, concept ^ 1)
            if concept in folded_universals:
                rules.unfold_restriction(concept)
            if concept in implies:
                reason = (concept,)
                for conclusion in implies[concept]:
                    if conclusion not in label:
                        label[conclusion] = reason
                        trail.append(conclusion)
            if concept in binary_rules:
                conclusion_by_premise = binary_rules[concept]
                for premise in conclusion_by_premise.keys() & label.keys():
                    self.add_concept(conclusion_by_premise[premise], (concept, premise))
            if concept in edges:
                for index, parent in edges[concept].items():
                    self.add_concept(parent, (concept, ~index))
        self._processed_count = processed_count

    def expand_label(self) -> None:
        """Apply the deterministic rules and choose a disjunct of each union, until the label is locally complete."""
        unions, label = self._rules.unions, self.label
        self.propagate_rules()
        for concept in self.trail:
            while concept in unions and label.keys().isdisjoint(unions[concept]):
                disjuncts = [disjunct for disjunct in unions[concept] if disjunct ^ 1 not in label]
                if len(disjuncts) > 1:
                    self.choose_concept(disjuncts[0])
                else:
                    reason = (concept, *(disjunct ^ 1 for disjunct in unions[concept] if disjunct ^ 1 in label))
                    if not disjuncts:
                        raise Contradiction(*reason)
                    self.add_concept(disjuncts[0], reason)
                self.propagate_rules()
        if self._rules.value_sets:
            self._check_values()

    def backjump(self, reason: Reason) -> frozenset[int] | None:
        """Negate the latest choice that `reason` depends on. If there is none, return its core concepts and edges."""
        roots, visited, pending = set(), set(reason), list(reason)
        for concept in pending:
            if concept < 0 or (dependencies := self.label[concept]) is None:
                roots.add(concept)
            else:
                pending += [cause for cause in dependencies if cause not in visited]
                visited.update(dependencies)
        if not (involved_choices := roots & self.choices.keys()):
            return frozenset(roots)
        latest_choice = max(involved_choices, key=self.choices.__getitem__)
        self._processed_count = self.choices[latest_choice]
        while len(self.trail) > self._processed_count:
            self.choices.pop(self.trail[-1], None)
            del self.label[self.trail.pop()]
        for choice in involved_choices:
            self._nogoods.setdefault(choice, []).append(tuple(roots - {choice}))
        self.add_concept(latest_choice ^ 1, tuple(roots - {latest_choice}))
        return None

    def get_hints(self) -> list[int]:
        """Return the successful choices, and the complements of the failed ones."""
        return [concept for concept in self.trail if concept in self.choices or concept ^ 1 in self._nogoods]

    def _check_values(self) -> None:
        value_sets = self._rules.value_sets
        positive_ranges = [concept for concept in self.trail if concept in value_sets]
        ranges = positive_ranges and [concept for concept in self.trail if concept & ~1 in value_sets]
        for first, second in product(positive_ranges, ranges):
            values, other_values = value_sets[first], value_sets[second & ~1]
            if values.is_subset(other_values) if second & 1 else not values.intersects(other_values):
                raise Contradiction(first, second)
