"""Classification with the tableau: any one model of a class contains all its subsumers."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ontosub.reasoning.tableau import Budget, Rules, StepLimitError, Tableau


class Subsumptions(NamedTuple):
    """A reasoner's result, over entity ids."""

    subsumptions: list[tuple[int, int]]
    unsatisfiable: list[int]
    undecided_count: int = 0
    """The number of entities for which the steps ran out."""


def compute_subsumptions(rules: Rules, order: Iterable[int], budget: Budget) -> Subsumptions:
    """Find the direct subsumers of the entities in `order`, which should list parents before their children.

    An entity whose only axiom is one named parent needs no model: it is unsatisfiable if that parent is.
    """
    tableau = Tableau(rules, budget)
    entity_ids = {concept: entity_id for entity_id, concept in enumerate(rules.entities)}
    classes = entity_ids.keys() - rules.individuals
    subsumptions, unsatisfiable, undecided_count = [], [], 0
    for entity_id in order:
        concept = rules.entities[entity_id]
        if tableau.is_trivial_subclass(concept) and rules.implies[concept][0] in classes:
            subsumptions.append((entity_id, entity_ids[rules.implies[concept][0]]))
            continue
        try:
            if tableau.find_refutation(concept) is not None:
                unsatisfiable.append(entity_id)
                continue
            for parent in _iter_new_subsumers(tableau, concept, classes):
                subsumptions.append((entity_id, entity_ids[parent]))
                tableau.add_edge(len(subsumptions), concept, parent)
        except StepLimitError:
            undecided_count += 1
    return Subsumptions(subsumptions, unsatisfiable, undecided_count)


def _iter_new_subsumers(tableau: Tableau, concept: int, classes: set[int]) -> Iterator[int]:
    """Yield the subsumers of `concept` in the latest model of `tableau`, except those inherited from another."""
    model = tableau.root.node
    first_choice = min(model.choices.values(), default=len(model.trail))
    possible_subsumers, known_subsumers = set(model.trail), set(model.trail[:first_choice])
    subsumers: set[int] = set()
    for parent, reason in model.label.items():
        if parent not in classes or parent not in possible_subsumers or parent == concept:
            continue
        # A class that a known subsumer implies needs no test, and is recorded for that subsumer.
        if reason and reason[0] in subsumers and max(reason[1:], default=-1) < 0:
            subsumers.add(parent)
        elif parent in known_subsumers or tableau.find_refutation(concept, parent ^ 1) is not None:
            subsumers.add(parent)
            yield parent
        else:
            possible_subsumers.intersection_update(tableau.root.node.label)
