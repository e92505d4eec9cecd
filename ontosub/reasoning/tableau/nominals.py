"""Nominals: all occurrences of an individual in a model denote one element.

`Tableau` gives each occurrence its own node. Its model is valid if all occurrences of an individual agree, and no
number restriction distinguishes them. Otherwise *constraints* are added and the search is repeated. A constraint is an
inclusion between two concepts: a tautology about singletons, or one case of "this individual is in that concept, or in
its complement".
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain, starmap
from math import inf

from ontosub.reasoning.tableau.concepts import MAX_ENUMERATION_SIZE
from ontosub.reasoning.tableau.rules import Rules
from ontosub.reasoning.tableau.search import STEPS_PER_QUERY, Budget, Context, Hints, StepLimitError, Tableau

_CONSTRAINT_BASE = 1 << 32
"""Constraint ids exceed all edge indexes, and `constraint ^ 1` is the opposite case."""
_MAX_REFINEMENT_ROUNDS = 50
_ABOX_TIME_LIMIT = 0.2
_MIN_ABOX_RUNS = 30


class NominalStepLimitError(StepLimitError):
    """A model was found, but reconciling its occurrences of individuals ran out of steps."""


class NominalTableau(Tableau):
    """A tableau that treats each individual as a singleton."""

    def __init__(
        self, rules: Rules, budget: Budget, edges: Mapping[int, tuple[int, int]], hints: Hints | None = None
    ) -> None:
        super().__init__(rules, budget, edges, hints)
        self._edge_pairs = dict(edges)
        self._constrained_tableaus: dict[frozenset[int], tuple[Tableau, list[Context]]] = {}
        """For each set of constraints, a tableau and its models of `_consistent_individuals`."""
        self._consistent_individuals: list[int] = []
        self._reserved_steps = 0
        self._nominal_free_contexts: set[Context] = set()
        """The contexts from which no individual is reachable."""

    @classmethod
    def is_applicable(cls, rules: Rules, budget: Budget) -> bool:
        """Return whether `rules` have nominals, and assertions that are consistent and cheap relative to `budget`."""
        if rules.nominals and rules.abox_steps is None:
            rules.abox_steps, probe_budget = inf, Budget(_ABOX_TIME_LIMIT)
            initial_steps = probe_budget.remaining
            try:
                if cls(rules, probe_budget, {}).find_refutation(min(rules.nominals)) is None:
                    rules.abox_steps = initial_steps - probe_budget.remaining
            except StepLimitError:
                with suppress(StepLimitError):
                    tableau = Tableau(rules, Budget(_ABOX_TIME_LIMIT / 10))
                    rules.has_expensive_nominals = all(
                        tableau.find_refutation(individual) is None for individual in sorted(rules.individuals)
                    )
        return _MIN_ABOX_RUNS * (rules.abox_steps or inf) < budget.remaining

    def find_refutation(self, *concepts: int) -> list[int] | None:
        """Return the indexes of the edges in a refutation of `concepts`, or None if they have a model."""
        self._reserved_steps = max(self.budget.remaining - 2 * STEPS_PER_QUERY, 0)
        if (conflict := super().find_refutation(*concepts)) is not None:
            return conflict
        contexts = self._collect_contexts([self.root])
        if not any(map(self._get_individuals, contexts)):
            self._nominal_free_contexts.update(contexts)
            return None
        root = self.root
        if frozenset() not in self._constrained_tableaus:
            # An inconsistent individual is reported separately, and must not make every class unsatisfiable.
            individuals = sorted(self.rules.individuals)
            roots = {individual: self.root for individual in individuals if not self._is_base_refuted(individual)}
            self._consistent_individuals, self._constrained_tableaus[frozenset()] = (
                list(roots),
                (self, list(roots.values())),
            )
        try:
            causes = self._reconcile_model(concepts, frozenset(), root, 0)
        except StepLimitError:
            raise NominalStepLimitError if self.budget.remaining > 0 else StepLimitError from None
        return None if causes is None else sorted(cause for cause in causes if cause < _CONSTRAINT_BASE)

    def retract_edge(self, index: int) -> None:
        """Remove the edge at `index`."""
        super().retract_edge(index)
        del self._edge_pairs[index]
        self._constrained_tableaus.clear()

    def _is_base_refuted(self, concept: int) -> bool:
        return super().find_refutation(concept) is not None

    def _reconcile_model(
        self, concepts: tuple[int, ...], constraints: frozenset[int], root: Context, round_count: int
    ) -> set[int] | None:
        """Refine the model `root` under `constraints` to a valid one, or return the ids in a conflict."""
        contexts = self._collect_contexts([root, *self._constrained_tableaus[constraints][1]])
        inclusions = chain.from_iterable(map(self._iter_counting_gcis, contexts))
        tautologies = set(starmap(_encode_constraint, inclusions)) - constraints
        cases = set() if tautologies else self._find_disagreements(contexts)
        if not tautologies and not cases:
            self.root = root
            return None
        conflict = self._refute_constrained(concepts, constraints | tautologies | cases, round_count + 1)
        while conflict is not None and (failed_cases := conflict & cases):
            last_case = max(failed_cases)
            alternative = self._refute_constrained(
                concepts, constraints | failed_cases - {last_case} | {last_case ^ 1}, round_count + 1
            )
            if alternative and last_case ^ 1 in alternative:
                alternative = (conflict | alternative) - {last_case, last_case ^ 1}
            conflict = alternative
        return conflict

    def _refute_constrained(
        self, concepts: tuple[int, ...], constraints: frozenset[int], round_count: int
    ) -> set[int] | None:
        if round_count > _MAX_REFINEMENT_ROUNDS:
            raise StepLimitError
        if constraints not in self._constrained_tableaus:
            self.budget.spend_steps(len(self._edge_pairs) + len(constraints), self._reserved_steps)
            constraint_edges = {key: divmod(key - _CONSTRAINT_BASE, _CONSTRAINT_BASE) for key in sorted(constraints)}
            tableau, roots = Tableau(self.rules, self.budget, self._edge_pairs | constraint_edges, self._hints), []
            for individual in self._consistent_individuals:
                if (conflict := tableau.find_refutation(individual)) is not None:
                    return set(conflict)
                roots.append(tableau.root)
            self._constrained_tableaus[constraints] = tableau, roots
        tableau = self._constrained_tableaus[constraints][0]
        conflict = tableau.find_refutation(*concepts)
        if conflict is not None:
            return set(conflict)
        return self._reconcile_model(concepts, constraints, tableau.root, round_count)

    def _collect_contexts(self, contexts: list[Context]) -> list[Context]:
        visited = set(contexts)
        for context in contexts:
            self.budget.spend_steps(10 + len(context.neighbours), self._reserved_steps)
            for _, successor in context.neighbours:
                if successor not in visited and successor not in self._nominal_free_contexts:
                    visited.add(successor)
                    contexts.append(successor)
        return contexts

    def _get_individuals(self, context: Context) -> list[int]:
        label = context.node.label.keys()
        return sorted(label & self.rules.individuals | label & self.rules.fresh_nominals)

    def _find_disagreements(self, contexts: list[Context]) -> set[int]:
        """Return a constraint for each relevant concept on which two occurrences of an individual differ."""
        rules, occurrences, constraints = self.rules, defaultdict(list), set()
        for context in contexts:
            for individual in self._get_individuals(context):
                occurrences[individual].append(set(context.node.label))
        restrictions = rules.at_least, rules.at_most, rules.universals, rules.self_roles
        shared_tables = *restrictions, rules.individuals, rules.fresh_nominals
        local_tables = rules.parent_roles, rules.assertions, rules.merges
        for individual, labels in occurrences.items():
            all_concepts = set.union(*labels)
            for concept in all_concepts - set.intersection(*labels):
                if concept ^ 1 in all_concepts:
                    is_relevant = not concept & 1 and not any(concept in table for table in local_tables)
                else:
                    co_premises = rules.binary_rules.get(concept, ())
                    is_relevant = any(concept in table for table in shared_tables) or not all_concepts.isdisjoint(
                        co_premises
                    )
                if is_relevant:
                    constraints.add(_encode_constraint(individual, concept))
        return constraints

    def _iter_counting_gcis(self, context: Context) -> Iterator[tuple[int, int]]:
        """Yield the inclusions that make the number restrictions at `context` count each individual once."""
        rules = self.rules
        for witnesses, successor in context.neighbours:
            for restriction, _ in witnesses:
                count, role, _ = rules.at_least[restriction]
                if count > 1:
                    for individual in self._get_individuals(successor):
                        yield restriction, rules.build_min(role, individual, 2) ^ 1
        if not (individuals := self._get_individuals(context)):
            return
        # The NN-rule of Horrocks and Sattler: name the predecessors of a nominal that has an at-most restriction.
        label = context.node.label
        parent_roles = (rules.parent_roles[concept] for concept in label if concept in rules.parent_roles)
        in_roles = {role for parent_role in parent_roles for role in rules.roles.get_superroles(parent_role)}
        for at_most in sorted(label.keys() & rules.at_most.keys()):
            (max_count, role, filler), named_marker = rules.at_most[at_most], rules.get_atom(("named", at_most))
            is_singleton = filler in rules.individuals or filler in rules.fresh_nominals
            is_applicable = role in in_roles and max_count <= MAX_ENUMERATION_SIZE and not is_singleton
            if is_applicable and named_marker not in label:
                fresh_nominals = [rules.get_atom(("fresh", individuals[0], at_most, i)) for i in range(max_count)]
                rules.fresh_nominals.update(fresh_nominals)
                closure = rules.build_min(role, rules.build_and([filler, rules.build_or(fresh_nominals) ^ 1])) ^ 1
                yield individuals[0], rules.build_or([at_most ^ 1, closure])
                yield individuals[0], named_marker


def _encode_constraint(subject: int, concept: int) -> int:
    return (subject + 1) * _CONSTRAINT_BASE + concept
