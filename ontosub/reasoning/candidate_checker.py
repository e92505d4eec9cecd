"""Test many candidate edges in one tableau, on the concepts that they can affect."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, filterfalse

from ontosub.reasoning.minimal_conflict import find_minimal_conflict
from ontosub.reasoning.status import Status
from ontosub.reasoning.tableau import (
    Budget,
    Hints,
    NominalStepLimitError,
    NominalTableau,
    Rules,
    StepLimitError,
    Tableau,
)
from ontosub.reasoning.tableau.concepts import TOP
from ontosub.reasoning.tableau.roles import find_reachable
from ontosub.reasoning.violation import Violation

IdPair = tuple[int, int]
_STEPS_PER_VISIT = 3


class CandidateChecker:
    """Checks the candidate `edges`, addressed by index, on top of `accepted`. Both are pairs of entity ids."""

    def __init__(self, rules: Rules, budget: Budget, edges: Sequence[IdPair], accepted: Sequence[IdPair] = ()) -> None:
        self._rules, self._budget = rules, budget
        concepts = [(rules.entities[subject], rules.entities[parent]) for subject, parent in (*edges, *accepted)]
        self._edges = concepts[: len(edges)]
        self._accepted = dict(enumerate(concepts[len(edges) :], len(edges)))
        self._hints: Hints = {}
        self.uses_nominals = NominalTableau.is_applicable(rules, budget)
        """Whether the tableau treats individuals as singletons, which classification does not."""
        self._individuals = sorted(rules.individuals) if self.uses_nominals else []
        """The individuals that are part of every model."""
        self._baseline = self._build_tableau(())
        self.sources = _extend_graph(rules.sources, ((parent, subject) for subject, parent in self._accepted.values()))
        """`Rules.sources`, extended by the accepted edges."""
        self._undecided_by_nominals: set[int] = set()
        self.undecided: set[int] = set()
        """The edges for which a query ran out of steps."""

    @property
    def has_remaining_steps(self) -> bool:
        """Whether the step budget is not yet exhausted."""
        return self._budget.remaining > 0

    @cached_property
    def targets(self) -> dict[int, list[int]]:
        """`Rules.targets`, extended by the accepted edges."""
        return _extend_graph(self._rules.targets, self._accepted.values())

    def is_entailed(self, index: int, reverse: bool = False) -> bool:
        """Return whether the edge at `index`, or its `reverse`, is already entailed."""
        subject, parent = self._edges[index][:: -1 if reverse else 1]
        return self._is_refuted(index, subject, parent ^ 1) and not self._is_refuted(index, subject)

    def adds_enumeration(self, index: int) -> bool:
        """Return whether the edge at `index` puts a class under an enumeration, which bounds its cardinality.

        With `uses_nominals`, a class that is already under an enumeration is exempt.
        """
        (subject, parent), not_enumerated = self._edges[index], self._rules.enumerated ^ 1
        if self._rules.enumerated not in self.sources or subject in self._rules.individuals:
            return False
        if not self._is_refuted(index, parent, not_enumerated):
            return False
        return not self.uses_nominals or not self._is_refuted(index, subject, not_enumerated)

    def restricts_bounded_concept(self, index: int) -> bool:
        """Return whether the edge at `index` adds restrictions to a concept of bounded cardinality.

        `Tableau` would miss a violation of the bound. `NominalTableau` finds it, unless it runs out of steps.
        """
        (subject, parent), rules = self._edges[index], self._rules
        if self.uses_nominals and (index in self._undecided_by_nominals or index not in self.undecided):
            return index in self._undecided_by_nominals
        if rules.has_expensive_nominals:
            return not self._individual_sources.isdisjoint((TOP, parent)) or subject in self._individual_context
        if self._bounded_concept_sources.isdisjoint((subject, parent, TOP)):
            return False
        label = self._find_root_label(index, subject, parent)
        if rules.bounded_restrictions.isdisjoint(label) and not (
            rules.enumerated in label and self._is_refuted(index, subject, parent, rules.enumerated ^ 1)
        ):
            return False
        new_concepts = label - self._find_root_label(index, subject)
        return any(concept in rules.at_least or concept ^ 1 in rules.at_least for concept in new_concepts)

    def find_violations(self, indexes: list[int], scope: Sequence[int] | None = None) -> dict[int, Status]:
        """Return the status of each edge in `indexes` that causes a violation alone.

        Edges are tested in batches: by monotonicity, edges that are safe together are safe alone.
        """
        # A larger batch would put nearly every class under every other, which makes models huge.
        batch_size = max(len(self._rules.entities) // 8, 30)
        statuses: dict[int, Status] = {}
        pending = indexes
        while pending:
            deferred_indexes: list[int] = []
            for violation, conflict in self.iter_conflicts(pending[:batch_size], scope=scope):
                if len(conflict) == 1:
                    statuses[conflict[0]] = violation.status
                else:
                    deferred_indexes.append(conflict[-1])
            pending = sorted(deferred_indexes) + pending[batch_size:]
        # A query may have run out of steps because of the other edges in its batch.
        for index in sorted(self.undecided.intersection(indexes)):
            if self.has_remaining_steps:
                self.undecided.remove(index)
                self._undecided_by_nominals.discard(index)
                for violation, _ in self.iter_conflicts([index], scope=scope):
                    statuses[index] = violation.status
        return statuses

    def iter_conflicts(
        self, indexes: Sequence[int], minimize: bool = False, scope: Sequence[int] | None = None
    ) -> Iterator[tuple[Violation, list[int]]]:
        """Yield each new violation that the edges in `indexes` cause together, with the indexes of its conflict.

        The last edge of each conflict is then retracted, so the remaining edges are jointly safe or `undecided`. With
        `minimize`, conflicts are minimal. With `scope`, only those concepts are tested.
        """
        rules, tableau = self._rules, self._build_tableau(indexes)
        individuals = iter(self._individuals)
        visited: set[int] = set()
        satisfiable_concepts: set[int] = set()
        parents = {self._edges[index][1] for index in indexes}
        subsumers: dict[int, set[int]] = {}

        def find_subsumers(concept: int) -> set[int]:
            """Return a superset of the named subsumers of `concept`: the classes at the root of one model."""
            if concept not in subsumers:
                is_satisfiable = tableau.find_refutation(concept) is None
                subsumers[concept] = self._get_root_classes(tableau) if is_satisfiable else set()
            return subsumers[concept]

        for position, index in enumerate(indexes):
            if not self.has_remaining_steps:
                self.undecided.update(tableau.edges.keys() & indexes[position:])
                return
            if index not in tableau.edges:
                continue
            affected = self._find_affected(index, visited) if scope is None else find_reachable(scope, {}, visited)
            # Models of classes include the individuals, so conflicts with those are resolved first.
            for concept in chain(individuals, affected):
                if concept not in rules.names or tableau.is_trivial_subclass(concept):
                    continue
                # A class that nothing can imply has no subclass, and so no equivalent class.
                has_subclass = concept not in rules.individuals and (concept in self.sources or concept in parents)
                try:
                    if rules.can_clash and concept not in satisfiable_concepts:
                        old_conflict = yield from self._resolve_violation(tableau, (concept,), minimize)
                        if old_conflict is None:
                            satisfiable_concepts.update(
                                filterfalse(rules.incoming.__contains__, tableau.root.node.trail)
                            )
                            if has_subclass:
                                subsumers[concept] = self._get_root_classes(tableau)
                    if has_subclass:
                        for subsumer in sorted(find_subsumers(concept) - {concept}):
                            if concept in find_subsumers(subsumer):
                                yield from self._resolve_violation(tableau, (concept, subsumer), minimize)
                except StepLimitError as error:
                    self._retract_undecided(concept, indexes[position:], tableau, error)
                    if not self.has_remaining_steps:
                        return

    def find_affected_iris(self) -> list[str]:
        """Return the classes and individuals whose satisfiability or subsumers the edges can change."""
        rules = self._rules
        affected = find_reachable([subject for subject, _ in self._edges], self.sources)
        if not rules.individuals.isdisjoint(affected):
            affected = find_reachable([*affected, rules.enumerated, *sorted(rules.individuals)], self.sources)
        if TOP in affected or rules.roles.has_built_in_property:
            return list(rules.names.values())
        return [rules.names[concept] for concept in affected if concept in rules.names]

    def _resolve_violation(
        self, tableau: Tableau, concepts: tuple[int, ...], minimize: bool
    ) -> Generator[tuple[Violation, list[int]], None, list[int] | None]:
        """Retract edges from `tableau` until one concept is satisfiable, or two are not equivalent.

        Yield each conflict. Return None on success, or the last conflict if it holds without the candidate edges.
        """
        rules = self._rules
        status = Status.UNSATISFIABLE if len(concepts) == 1 else Status.CYCLE
        violation = Violation(status, tuple(map(rules.names.__getitem__, concepts)), concepts[0] in rules.individuals)
        while (conflict := _find_conflict(tableau, concepts)) is not None:
            conflict = [edge for edge in conflict if edge not in self._accepted]
            if not conflict or _find_conflict(self._baseline, concepts) is not None:
                break
            conflict = find_minimal_conflict(conflict, partial(self._is_conflict, concepts)) if minimize else conflict
            yield violation, conflict
            tableau.retract_edge(conflict[-1])
        return conflict

    def _get_root_classes(self, tableau: Tableau) -> set[int]:
        return (tableau.root.node.label.keys() & self._rules.names.keys()) - self._rules.individuals

    def _find_affected(self, index: int, visited: set[int]) -> Iterable[int]:
        """Return the concepts outside `visited` in whose models the edge at `index` can fire."""
        rules = self._rules
        max_count = self._budget.remaining / _STEPS_PER_VISIT
        affected = find_reachable([self._edges[index][0]], self.sources, visited, max_count)
        if self.uses_nominals and not rules.individuals.isdisjoint(affected):
            # A fact about one individual can imply facts about any other.
            affected += find_reachable(self._individuals, self.sources, visited)
        self._budget.remaining -= _STEPS_PER_VISIT * len(affected)
        if not self.has_remaining_steps:
            self.undecided.add(index)
        # The most specific come first, since a model of a class is also one of its ancestors.
        return reversed(rules.names if TOP in affected else affected)

    def _retract_undecided(self, concept: int, indexes: Sequence[int], tableau: Tableau, error: StepLimitError) -> None:
        """Retract as undecided the edges that a model of `concept` can use, or all if no steps remain."""
        reachable_concepts = set(
            find_reachable([TOP, concept, *self._individuals], self.targets) if self.has_remaining_steps else ()
        )
        for index in indexes:
            if index in tableau.edges and (self._edges[index][0] in reachable_concepts or not self.has_remaining_steps):
                tableau.retract_edge(index)
                self._mark_undecided(index, error)

    def _mark_undecided(self, index: int, error: StepLimitError) -> None:
        self.undecided.add(index)
        if isinstance(error, NominalStepLimitError):
            self._undecided_by_nominals.add(index)

    def _build_tableau(self, indexes: Iterable[int]) -> Tableau:
        edges = {index: self._edges[index] for index in indexes} | self._accepted
        return (NominalTableau if self.uses_nominals else Tableau)(self._rules, self._budget, edges, self._hints)

    def _is_conflict(self, concepts: tuple[int, ...], indexes: Iterable[int]) -> bool:
        with suppress(StepLimitError):
            return _find_conflict(self._build_tableau(indexes), concepts) is not None
        return False

    def _is_refuted(self, index: int, *concepts: int) -> bool:
        try:
            return self._baseline.find_refutation(*concepts) is not None
        except StepLimitError as error:
            self._mark_undecided(index, error)
            return False

    def _find_root_label(self, index: int, *concepts: int) -> set[int]:
        """Return the root label of a model of `concepts`, or the empty set if none is found."""
        if self._is_refuted(index, *concepts) or index in self.undecided:
            return set()
        return set(self._baseline.root.node.label)

    @cached_property
    def _individual_sources(self) -> set[int]:
        """The concepts whose models can contain an individual."""
        return set(find_reachable(self._rules.individuals, self.sources))

    @cached_property
    def _individual_context(self) -> set[int]:
        """The concepts that may share a model with an individual."""
        return set(find_reachable([TOP, *self._individual_sources], self.targets))

    @cached_property
    def _bounded_concept_sources(self) -> set[int]:
        """The concepts whose models can contain a concept of bounded cardinality."""
        return set(find_reachable([self._rules.enumerated, *self._rules.bounded_restrictions], self.sources))


def _find_conflict(tableau: Tableau, concepts: tuple[int, ...]) -> list[int] | None:
    """Return the edges that make one concept unsatisfiable or two equivalent, or None if that is not entailed."""
    if len(concepts) == 1:
        return tableau.find_refutation(*concepts)
    first, second = concepts
    if (forward := tableau.find_refutation(first, second ^ 1)) is None:
        return None
    backward = tableau.find_refutation(second, first ^ 1)
    return None if backward is None else sorted({*forward, *backward})


def _extend_graph(successors: dict[int, list[int]], extra_edges: Iterable[IdPair]) -> dict[int, list[int]]:
    extra_successors = defaultdict(list)
    for start, end in extra_edges:
        extra_successors[start].append(end)
    return successors | {start: successors.get(start, []) + ends for start, ends in extra_successors.items()}
