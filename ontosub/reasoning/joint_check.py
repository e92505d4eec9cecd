"""Check a set of edges jointly, with an external reasoner where the built-in one is incomplete."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Literal

import numpy as np
from msgspec import Struct

from ontosub.ontology import Construct, Edge, Ontology
from ontosub.progress import Progress, ignore_progress
from ontosub.reasoning.candidate_checker import CandidateChecker
from ontosub.reasoning.classification import Classification, ReasoningError
from ontosub.reasoning.classifier import classify, describe_dropped_axioms, describe_incomplete_constructs
from ontosub.reasoning.explanation import find_justification, justify_with_tableau
from ontosub.reasoning.external.hermit import HermiT, is_hermit_available
from ontosub.reasoning.external.process import IncompleteRunError
from ontosub.reasoning.external.reasoner import ExternalReasoner
from ontosub.reasoning.external.rustdl_reasoner import Rustdl
from ontosub.reasoning.locality import ModuleExtractor, extract_module
from ontosub.reasoning.minimal_conflict import find_minimal_conflict
from ontosub.reasoning.status import Status
from ontosub.reasoning.tableau import Budget, Rules
from ontosub.reasoning.tableau.concepts import INDIVIDUAL_EQUALITY
from ontosub.reasoning.told import is_el
from ontosub.reasoning.verbalization import format_clash
from ontosub.reasoning.violation import INCONSISTENCY, Clash, Violation

Reasoner = Literal["auto", "builtin", "hermit"]
_STAGE = "Checking the edges together"


class JointCheck(Struct, frozen=True):
    """The result of `check_together`."""

    clashes: tuple[Clash, ...]
    """Omitting the last edge of each resolves them all."""
    complete: bool
    """False if no reasoner finished on all the relevant axioms, so that a clash may have been missed."""
    summary: tuple[str, ...]
    """Sentences that state what was checked."""
    gaps: tuple[str, ...] = ()
    """The sentences of `summary` that state what is unchecked, and why."""

    @property
    def ok(self) -> bool:
        """Whether no clash was found."""
        return not self.clashes


def check_together(
    ontology: Ontology,
    edges: Iterable[Edge],
    reasoner: Reasoner = "auto",
    *,
    classification: Classification | None = None,
    time_limit: float = 60,
    progress: Progress = ignore_progress,
) -> JointCheck:
    """Find the subsets of `edges` that make classes equivalent or unsatisfiable, or `ontology` inconsistent.

    The order of `edges` has no effect, and violations that `ontology` already has are attributed to no edge.

    The built-in reasoner runs first. Where it is incomplete for the module that the edges affect, `reasoner` ``auto``
    passes that module to HermiT, or else to rustdl. ``hermit`` always passes the whole ontology to HermiT, and
    ``builtin`` starts no process. Each reasoner gets `time_limit` seconds. `classification` is reused if it has the
    axioms of `ontology`.
    """
    if reasoner == "hermit" and not is_hermit_available():
        raise ReasoningError("HermiT needs Java, and no working java command was found.")
    if not classification or classification.ontology.axioms != ontology.axioms:
        classification = classify(ontology, progress=progress)
    distinct_edges = sorted(set(edges))
    checker = _JointChecker(classification, filter(ontology.get_endpoint_ids, distinct_edges), time_limit, progress)
    summary = [f"Edges checked together, for cycles and contradictions: {len(checker.edges):,}."]
    if unknown_count := len(distinct_edges) - len(checker.edges):
        summary.append(f"Edges left out because a term is unknown or deprecated: {unknown_count:,}.")
    checker.check_cycles()
    module, causes = checker.check_with_tableau()
    external_reasoners: Sequence[type[ExternalReasoner]] = [HermiT, Rustdl] if causes and reasoner == "auto" else []
    if reasoner == "hermit":
        module, external_reasoners = list(ontology.axioms), [HermiT]
    for reasoner_type in external_reasoners:
        name = reasoner_type.name
        try:
            checker.check_externally(reasoner_type(time_limit, partial(progress, f"Asking {name}", 0.5)), module)
        except IncompleteRunError as error:
            (causes or summary).append(f"{name} {error}.")
        else:
            summary.append(f"{name} checked them against the axioms that they can interact with: {len(module):,}.")
            causes = []
            break
    if checker.edges:
        causes += describe_dropped_axioms(ontology)
        is_inconsistent = classification.unsatisfiable_mask[ontology.class_count : len(ontology.entities)].any()
        if is_inconsistent or classification.is_mostly_unsatisfiable:
            causes.append("The ontology is contradictory without these edges, which can hide new contradictions.")
    gaps = (" ".join(["These edges are partly unchecked.", *causes]),) if causes else ()
    return JointCheck(tuple(checker.clashes), not gaps, (*summary, *gaps), gaps)


class _JointChecker:
    """Collects `clashes`, and removes the last edge of each from `edges`."""

    def __init__(
        self, classification: Classification, edges: Iterable[Edge], time_limit: float, progress: Progress
    ) -> None:
        self._classification = classification
        self._budget, self._justification_budget = (Budget(time_limit, partial(progress, _STAGE)) for _ in range(2))
        self.edges = list(edges)
        self.clashes: list[Clash] = []

    def check_cycles(self) -> None:
        """Find the cycles in the inferred hierarchy with the edges added."""
        cyclic_edges = self.edges
        while cyclic_edges := self._filter_cyclic(cyclic_edges):
            conflict = find_minimal_conflict(cyclic_edges, lambda subset: bool(self._filter_cyclic(subset)))
            self._add_tableau_clash(Violation(Status.CYCLE, (conflict[-1].subject, conflict[-1].parent)), conflict)
            cyclic_edges.remove(conflict[-1])

    def check_with_tableau(self) -> tuple[list[Construct], list[str]]:
        """Find the other clashes. Return the affected module, and a sentence for each cause of incompleteness in it."""
        classification, edges = self._classification, self.edges.copy()
        if not edges or not (classification.data.needs_tableau or classification.data.can_clash):
            return [], []
        with classification.lock_rules() as rules:
            checker = CandidateChecker(rules, self._budget, classification.get_id_pairs(edges))
            for violation, indexes in checker.iter_conflicts(range(len(edges)), minimize=True):
                self._add_tableau_clash(violation, [edges[index] for index in indexes])
            if not checker.undecided and not (classification.data.needs_tableau and rules.incomplete_constructs):
                return [], []
            seed_iris = checker.find_affected_iris()
        edge_axioms = [edge.to_axiom() for edge in self.edges]
        module = extract_module([*classification.ontology.axioms, *edge_axioms], seed_iris)
        if set(module).isdisjoint(edge_axioms):
            return [], []
        module_rules = Rules(Ontology((), tuple(module)))
        if all(map(is_el, module)):
            module_rules.incomplete_constructs.discard(INDIVIDUAL_EQUALITY)  # No EL axiom can depend on it.
        causes = describe_incomplete_constructs(module_rules)
        if checker.undecided:
            causes.append(f"Edges that were too hard for the built-in reasoner's limit: {len(checker.undecided):,}.")
        new_axioms = set(edge_axioms).difference(classification.ontology.axioms)
        return [axiom for axiom in module if axiom not in new_axioms], causes

    def check_externally(self, reasoner: ExternalReasoner, module: Sequence[Construct]) -> None:
        """Find the clashes with `module`. Raise `IncompleteRunError` if `reasoner` fails or is incomplete for it."""

        def find_new_violations(edges: Iterable[Edge]) -> Collection[Violation]:
            violations = reasoner.find_violations((*module, *(edge.to_axiom() for edge in edges)))
            # In the usual case there are none, and one run suffices.
            if violations and INCONSISTENCY in reasoner.find_violations(module):
                raise IncompleteRunError("found the ontology inconsistent without these edges")
            return violations and violations - reasoner.find_violations(module)

        while find_new_violations(self.edges):
            conflict, violation, justification = self.edges.copy(), min(find_new_violations(self.edges)), []
            with suppress(IncompleteRunError):  # After a timeout the clash is still reported, though not minimal.
                conflict = find_minimal_conflict(conflict, lambda subset: bool(find_new_violations(subset)))
                violation = min(find_new_violations(conflict))
                axioms = _iter_relevant_axioms(module, violation, conflict)
                justification = find_justification(violation, axioms, partial(reasoner.entails, violation))
            self._add_clash(violation, conflict, justification)
        reasoner.require_complete(module)

    def _filter_cyclic(self, edges: list[Edge]) -> list[Edge]:
        closure = self._classification.closure
        subject_ids, parent_ids = np.array(self._classification.get_id_pairs(edges), np.int32).reshape(-1, 2).T
        is_cyclic = closure.with_edges(subject_ids, parent_ids).is_subsumed(parent_ids, subject_ids)
        return [edges[index] for index in np.flatnonzero(is_cyclic & ~closure.is_subsumed(subject_ids, parent_ids))]

    def _add_tableau_clash(self, violation: Violation, conflict: list[Edge]) -> None:
        edge_axioms = [edge.to_axiom() for edge in conflict]
        justification = justify_with_tableau(self._classification, violation, edge_axioms, self._justification_budget)
        self._add_clash(violation, conflict, justification)

    def _add_clash(self, violation: Violation, conflict: list[Edge], justification: list[Construct]) -> None:
        notes = {edge.to_axiom(): "accepted" for edge in conflict}
        axioms = tuple(axiom for axiom in justification if axiom not in notes)
        ontology = self._classification.ontology
        message = format_clash(ontology, violation, len(conflict), justification or [*notes], notes)
        self.clashes.append(Clash(tuple(conflict), violation.status, message, axioms))
        self.edges.remove(conflict[-1])


def _iter_relevant_axioms(module: Sequence[Construct], violation: Violation, edges: list[Edge]) -> Iterator[Construct]:
    """Order all the axioms, nearest to `violation` first. An inconsistency has no IRIs, so it starts at `edges`."""
    seed_iris = violation.iris or [edge.subject for edge in edges]
    edge_axioms = [edge.to_axiom() for edge in edges]
    return iter(dict.fromkeys([*ModuleExtractor(module).iter_module(seed_iris, edge_axioms), *edge_axioms, *module]))
