"""Justifications: minimal sets of axioms that entail a violation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from ontosub.ontology import Construct, Edge, Ontology
from ontosub.reasoning.candidate_checker import CandidateChecker
from ontosub.reasoning.classification import Classification
from ontosub.reasoning.locality import ModuleExtractor
from ontosub.reasoning.minimal_conflict import find_minimal_conflict
from ontosub.reasoning.status import Status
from ontosub.reasoning.tableau import Budget, NominalTableau, Rules, StepLimitError, Tableau
from ontosub.reasoning.verbalization import format_clash
from ontosub.reasoning.violation import Clash, Violation

_STEPS_PER_COMPILED_AXIOM = 50
_INITIAL_PREFIX_LENGTH = 16


def explain_edge(
    classification: Classification, edge: Edge, accepted: Iterable[Edge] = (), *, time_limit: float = 2
) -> Clash | None:
    """Explain why `edge` is entailed, cyclic or contradictory on top of the `accepted` edges.

    The clash's `edges` are the accepted edges involved, and then `edge`. Return None if no violation is found within
    `time_limit`, which is converted to tableau steps.
    """
    budget, accepted = Budget(time_limit), list(accepted)
    if not (violation := _find_violation(classification, edge, accepted, budget)):
        return None
    edges = {other.to_axiom(): other for other in accepted if other != edge}
    notes = dict.fromkeys(edges, "accepted")
    if violation.status != Status.ENTAILED:
        notes[edge.to_axiom()] = "this edge"
    justification = justify_with_tableau(classification, violation, list(notes), budget)
    return Clash(
        (*(edges[axiom] for axiom in justification if axiom in edges), edge),
        violation.status,
        format_clash(classification.ontology, violation, 1, justification, notes),
        tuple(axiom for axiom in justification if axiom not in notes),
    )


def justify_with_tableau(
    classification: Classification, violation: Violation, edge_axioms: Sequence[Construct], budget: Budget
) -> list[Construct]:
    """Return a justification of `violation` from the ontology and `edge_axioms`, or [] if `budget` runs out."""
    with suppress(StepLimitError):
        module = classification.module_extractor.iter_module(violation.iris, edge_axioms)
        return find_justification(violation, module, partial(_entails_violation, violation, budget))
    return []


def find_justification(
    violation: Violation, module: Iterator[Construct], entails: Callable[[list[Construct]], bool]
) -> list[Construct]:
    """Return a minimal subset of `module` that `entails` accepts, or [] if it rejects the whole module.

    `module` is consumed in prefixes of doubling length, so relevant axioms should come first. The result is in
    breadth-first order from the first IRI of `violation`, which lists a cycle as a path.
    """
    prefix = list(islice(module, _INITIAL_PREFIX_LENGTH))
    while not entails(prefix):
        if not (extension := list(islice(module, len(prefix)))):
            return []
        prefix += extension
    justification = find_minimal_conflict(prefix, entails)
    return list(dict.fromkeys([*ModuleExtractor(justification).iter_module(violation.iris[:1]), *justification]))


def _find_violation(
    classification: Classification, edge: Edge, accepted: list[Edge], budget: Budget
) -> Violation | None:
    ontology, is_individual = classification.ontology, edge.relation == "type"
    if not (pair := ontology.get_endpoint_ids(edge)):
        return None
    entailment = Violation(Status.ENTAILED, (edge.subject, edge.parent), is_individual)
    match classification.statuses([pair[0]], [pair[1]], accepted)[0]:
        case Status.ENTAILED:
            return entailment
        case Status.CYCLE:
            return Violation(Status.CYCLE, entailment.iris)
        case Status.UNSATISFIABLE if (entity_id := classification.find_new_unsatisfiable(*pair, accepted)) is not None:
            entity = ontology.entities[entity_id]
            return Violation(Status.UNSATISFIABLE, (entity.iri,), entity.kind == "individual")
    with classification.lock_rules() as rules:
        checker = CandidateChecker(rules, budget, [pair], classification.get_id_pairs(accepted))
        if checker.is_entailed(0):
            return entailment
        return next((violation for violation, _ in checker.iter_conflicts([0])), None)


def _entails_violation(violation: Violation, budget: Budget, axioms: list[Construct]) -> bool:
    budget.spend_steps(_STEPS_PER_COMPILED_AXIOM * len(axioms), reserve=0)
    rules = Rules(Ontology((), tuple(axioms)))
    first = (rules.get_individual if violation.is_individual else rules.get_class)(violation.iris[0])
    last = rules.get_class(violation.iris[-1])
    queries: dict[Status, list[tuple[int, ...]]] = {
        Status.UNSATISFIABLE: [(first,)],
        Status.ENTAILED: [(first, last ^ 1)],
        Status.CYCLE: [(first, last ^ 1), (last, first ^ 1)],
    }
    tableau = (NominalTableau if rules.nominals else Tableau)(rules, budget, {})
    return all(tableau.find_refutation(*query) is not None for query in queries[violation.status])
