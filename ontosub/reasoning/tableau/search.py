"""Model search with global caching: nodes with the same core are expanded once.

A *context* represents all nodes with one core. It does not depend on its predecessor, so it returns *demands*: the
concepts that its model needs there. The predecessor satisfies each demand, or adds the demand's complement to the core.
A context is assumed satisfiable until it is refuted, which gives cyclic definitions their models.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from ontosub.reasoning.tableau.concepts import TOP, Witness
from ontosub.reasoning.tableau.neighbours import (
    PARENT,
    SELF,
    Neighbour,
    apply_at_most_rules,
    assert_at_parent,
    assert_at_self,
    find_neighbours,
)
from ontosub.reasoning.tableau.node import Contradiction, Node
from ontosub.reasoning.tableau.rules import Rules

STEPS_PER_SECOND = 3_000_000
"""The approximate speed of one core. It converts a limit in seconds to one that is independent of load."""

STEPS_PER_QUERY = 300_000
_STEPS_PER_LINKED_INDIVIDUAL = 5_000  # The first query may model all connected individuals.
_MAX_RECURSION_DEPTH = 60

Hints = dict[frozenset[int], list[int]]
"""The choices that led to a model of each core. Tableaus with similar edges search less if they share them."""


class StepLimitError(Exception):
    """A query exceeded its own step limit or the remaining budget."""


class Budget:
    """`seconds` worth of steps for many queries. `report` receives the fraction spent, and may raise to cancel."""

    def __init__(self, seconds: float, report: Callable[[float], None] = lambda spent: None) -> None:
        self.remaining = self._last_reported_steps = self._total_steps = int(seconds * STEPS_PER_SECOND)
        self._report = report

    def spend_steps(self, steps: int, reserve: int) -> None:
        """Subtract `steps`, and raise `StepLimitError` if fewer than `reserve` remain."""
        self.remaining -= steps
        if self._last_reported_steps - self.remaining > STEPS_PER_SECOND // 10:
            self._last_reported_steps = self.remaining
            self._report(1 - max(self.remaining, 0) / self._total_steps)
        if self.remaining < reserve:
            raise StepLimitError


@dataclass(slots=True, eq=False)
class Context:
    """All nodes with the same `core`."""

    core: frozenset[int]
    demands: tuple[int, ...] = ()
    """These grow monotonically, so the search terminates."""
    refutation: frozenset[int] | None = None
    node: Node = field(init=False)
    neighbours: list[tuple[list[Witness], Context]] = field(init=False)
    """With `node`, its model. Below the root, both are kept only if the ontology has nominals."""


@dataclass(slots=True)
class _Query:
    root: Context
    reserve: int
    pending: dict[Context, None] = field(default_factory=dict)
    new_cores: list[frozenset[int]] = field(default_factory=list)
    dependents: dict[Context, dict[Context, None]] = field(default_factory=lambda: defaultdict(dict))
    """The contexts that depend on each one, and are expanded again if it changes."""


class Tableau:
    """Satisfiability under `rules` and `edges`, which maps indexes to (subject, parent) concepts.

    Refutations are sound. Models are too, unless they involve `Rules.incomplete_constructs`.
    """

    root: Context
    """The root of the model that `find_refutation` found last."""

    def __init__(
        self,
        rules: Rules,
        budget: Budget,
        edges: Mapping[int, tuple[int, int]] | None = None,
        hints: Hints | None = None,
    ) -> None:
        self.rules, self.budget = rules, budget
        self.edges: dict[int, int] = {}
        """The subject of each edge."""
        self._edges_from: dict[int, dict[int, int]] = {}
        for index, (subject, parent) in (edges or {}).items():
            self.add_edge(index, subject, parent)
        self._hints = {} if hints is None else hints
        self._retracted_edges: set[int] = set()
        self._contexts: dict[frozenset[int], Context] = {}

    def find_refutation(self, *concepts: int) -> list[int] | None:
        """Return the indexes of the edges in a refutation of `concepts`, or None if they have a model."""
        incoming_atoms = (self.rules.incoming.get(concept, TOP) for concept in concepts)
        root = self.root = Context(frozenset([*concepts, *incoming_atoms]))
        step_limit = STEPS_PER_QUERY + _STEPS_PER_LINKED_INDIVIDUAL * len(self.rules.incoming)
        query = _Query(root, max(self.budget.remaining - step_limit, 0), {root: None})
        try:
            self.budget.spend_steps(0, reserve=1)
            while query.pending:
                self._expand_context(query.pending.popitem()[0], query, 0)
        except BaseException:
            for core in query.new_cores:  # Unfinished contexts must not be cached as satisfiable.
                del self._contexts[core]
            raise
        return None if root.refutation is None else sorted(~cause for cause in root.refutation if cause < 0)

    def is_trivial_subclass(self, concept: int) -> bool:
        """Return whether the only rule for `concept` is one named parent, whose models it then shares."""
        rules, conclusions = self.rules, self.rules.implies.get(concept, ())
        has_no_other_rules = (
            concept not in rules.binary_rules and concept ^ 1 not in rules.sources and not self._edges_from.get(concept)
        )
        return has_no_other_rules and len(conclusions) == 1 and conclusions[0] in rules.names

    def add_edge(self, index: int, subject: int, parent: int) -> None:
        """Add an edge at `index`. After the first query it must be an entailed one, since models are cached."""
        self.edges[index] = subject
        self._edges_from.setdefault(subject, {})[index] = parent

    def retract_edge(self, index: int) -> None:
        """Remove the edge at `index`. Cached models remain valid."""
        del self._edges_from[self.edges.pop(index)][index]
        self._retracted_edges.add(~index)

    def _expand_context(self, context: Context, query: _Query, depth: int) -> None:
        if context.refutation is not None:
            return
        node = Node(self.rules, self._edges_from, context.core)
        hints = iter(self._hints.get(context.core, ()))
        while context.refutation is None:
            try:
                for hint in hints:
                    node.choose_concept(hint)
                if self._expand_node(node, context, query, depth):
                    break
            except Contradiction as contradiction:
                self.budget.spend_steps(len(node.trail), query.reserve)
                context.refutation = node.backjump(contradiction.reason)
        if node.choices and context.refutation is None:
            neighbour_tables = self.rules.assertions, self.rules.merges
            self._hints[context.core] = [
                choice for choice in node.get_hints() if not any(choice & ~1 in table for table in neighbour_tables)
            ]
        if context is query.root:
            return
        demands = tuple(dict.fromkeys((*context.demands, *self._iter_demands(node, context.core))))
        if context.refutation is not None or demands != context.demands:
            context.demands = demands
            query.pending |= query.dependents.pop(context, {})

    def _expand_node(self, node: Node, context: Context, query: _Query, depth: int) -> bool:
        """Apply one round of rules to `node`, and return whether its label is unchanged by its neighbours."""
        rules = self.rules
        node.expand_label()
        label_size = len(node.trail)
        successors = []
        neighbours = find_neighbours(rules, node)
        step_count = 20 + label_size + sum(10 + len(neighbour.core) for neighbour in neighbours)
        self.budget.spend_steps(step_count, query.reserve)
        for neighbour in neighbours:
            if SELF in neighbour.witnesses:
                assert_at_self(rules, node, neighbour)
            if PARENT in neighbour.witnesses:
                assert_at_parent(rules, node, neighbour)
            elif SELF not in neighbour.witnesses:
                successor, demands = self._resolve_neighbour(neighbour, node, context, query, depth)
                successors.append((neighbour.witnesses, successor))
                for demand in demands:
                    node.choose_concept(demand)
        if rules.nominals or context is query.root:
            context.node, context.neighbours = node, successors
        # Number restrictions come last, one choice at a time, so that a bad choice fails early.
        if len(node.trail) == label_size:
            apply_at_most_rules(rules, node, neighbours)
        return len(node.trail) == label_size

    def _resolve_neighbour(
        self, neighbour: Neighbour, node: Node, predecessor: Context, query: _Query, depth: int
    ) -> tuple[Context, list[int]]:
        """Return the context of `neighbour`, and its demands that the label of `node` does not yet satisfy."""
        rules, core = self.rules, neighbour.core
        while True:
            context = self._get_context(frozenset(core), query, depth)
            if context.refutation is not None:
                causes = (core.get(cause, (cause,)) for cause in context.refutation)
                raise Contradiction(*neighbour.reason, *(cause for reason in causes for cause in reason))
            query.dependents[context][predecessor] = None
            self.budget.spend_steps(len(context.demands), query.reserve)
            required = {
                demand: rules.get_assertion(neighbour.witnesses[0], demand)
                if demand in rules.parent_roles
                else rules.assertions[demand][1]
                for demand in context.demands
            }
            negations = {demand ^ 1: (goal ^ 1,) for demand, goal in required.items() if goal ^ 1 in node.label}
            if not negations:
                return context, [concept for concept in required.values() if concept not in node.label]
            core = core | negations

    def _get_context(self, core: frozenset[int], query: _Query, depth: int) -> Context:
        context = self._contexts.get(core)
        if context is None or (context.refutation and not self._retracted_edges.isdisjoint(context.refutation)):
            query.new_cores.append(core)
            context = self._contexts[core] = Context(core)
            if depth < _MAX_RECURSION_DEPTH:
                self._expand_context(context, query, depth + 1)
            else:
                query.pending[context] = None
        return context

    def _iter_demands(self, node: Node, core: frozenset[int]) -> Iterable[int]:
        assertions, parent_roles = self.rules.assertions, self.rules.parent_roles
        for concept in node.trail:
            is_demand = concept in parent_roles or (concept in assertions and assertions[concept][0] == PARENT)
            if is_demand and concept not in core:
                yield concept
