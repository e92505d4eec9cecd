"""The neighbours that a label requires, and the number restrictions on them.

Each existential restriction requires a *witness*. That two witnesses are equal, or that one is in some concept, is
itself a concept in the label, so it takes part in branching and backtracking like any other.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations, product

from ontosub.reasoning.tableau.concepts import MAX_WITNESSES, TOP, Witness
from ontosub.reasoning.tableau.node import Contradiction, Node, Reason
from ontosub.reasoning.tableau.rules import Rules

PARENT: Witness = (-1, 0)
"""The predecessor of the node."""
SELF: Witness = (-2, 0)
"""The node itself, under a self restriction."""


@dataclass(slots=True, eq=False)
class Neighbour:
    """A set of merged witnesses."""

    witnesses: list[Witness]
    reason: Reason = ()
    """The dependencies of its existence and of the merges."""
    core: dict[int, Reason] = field(default_factory=dict)
    """The concepts that it must satisfy, with their dependencies."""
    roles: dict[int, Reason] = field(default_factory=dict)
    """The roles that lead to it, with their dependencies."""


def find_neighbours(rules: Rules, node: Node) -> list[Neighbour]:
    """Return the neighbours of `node`, with the concepts and roles that its label implies for each."""
    at_least, parent_roles, self_roles = rules.at_least, rules.parent_roles, rules.self_roles
    generators = [
        concept for concept in node.trail if concept in at_least or concept in parent_roles or concept in self_roles
    ]
    if not generators:
        return []
    max_counts = [rules.at_most[concept][0] for concept in node.trail if concept in rules.at_most]
    # Of this many witnesses one is counted by no at-most restriction, or there is a clash. More would be copies.
    max_witnesses = min(1 + sum(max_counts), MAX_WITNESSES)
    by_witness: dict[Witness, Neighbour] = {}
    for concept in generators:
        if concept in parent_roles:
            parent = by_witness.setdefault(PARENT, Neighbour([PARENT], (concept,)))
            parent.roles |= dict.fromkeys(rules.roles.get_superroles(parent_roles[concept]), (concept,))
            continue
        if concept in self_roles:
            self_neighbour = by_witness.setdefault(SELF, Neighbour([SELF], (concept,)))
            self_neighbour.roles |= dict.fromkeys((self_roles[concept], self_roles[concept] ^ 1), (concept,))
            continue
        count, role, filler = at_least[concept]
        for index in range(min(count, max_witnesses)):
            core: dict[int, Reason] = dict.fromkeys((filler, rules.get_parent_atom(role ^ 1)), (concept,))
            by_witness[concept, index] = Neighbour([(concept, index)], (concept,), core)
    if max_counts:
        _merge_witnesses(rules, node, by_witness)
    universals = defaultdict(list)
    for concept in node.trail:
        if concept in rules.universals:
            universals[rules.universals[concept][0]].append(concept)
        elif concept in rules.assertions and rules.assertions[concept][0] in by_witness:
            witness, asserted_concept = rules.assertions[concept]
            by_witness[witness].core.setdefault(asserted_concept, (concept, *by_witness[witness].reason))
    distinct_neighbours = list(dict.fromkeys(by_witness.values()))
    for neighbour in distinct_neighbours:
        for concept, reason in neighbour.core.items():
            if concept in parent_roles:
                superroles = rules.roles.get_superroles(parent_roles[concept] ^ 1)
                neighbour.roles = dict.fromkeys(superroles, reason) | neighbour.roles
        for role, reason in neighbour.roles.items():
            for concept in universals.get(role, ()):
                neighbour.core.setdefault(rules.universals[concept][1], (concept, *reason))
        if rules.disjoint_roles and (overlap := rules.disjoint_roles.intersection(combinations(neighbour.roles, 2))):
            raise Contradiction(*neighbour.reason, *(cause for role in min(overlap) for cause in neighbour.roles[role]))
    return distinct_neighbours


def assert_at_self(rules: Rules, node: Node, neighbour: Neighbour) -> None:
    """Add to the label of `node` the core of `neighbour`, which is the node itself."""
    for concept, reason in neighbour.core.items():
        role = rules.parent_roles.get(concept & ~1)
        node.add_concept(concept if role is None else rules.get_self_atom(role) | concept & 1, reason)
    if PARENT in neighbour.witnesses:
        # The equality reaches the predecessor through a role that relates it only to itself.
        equality = rules.roles.get_id("owl:sameAs")
        identity_restriction = rules.build_and(
            [rules.get_self_atom(equality), rules.build_min(equality ^ 1, TOP, 2) ^ 1]
        )
        node.add_concept(rules.get_parent_atom(equality), neighbour.reason)
        node.add_concept(rules.get_assertion(PARENT, identity_restriction), neighbour.reason)


def assert_at_parent(rules: Rules, node: Node, parent: Neighbour) -> None:
    """Add the core of the predecessor `parent` to the label of `node`, as neighbour assertions."""
    for concept, reason in parent.core.items():
        if concept & ~1 not in rules.parent_roles:
            node.add_concept(rules.get_assertion(PARENT, concept), reason)
            continue
        # A witness was merged into the predecessor, so their edge gains the witness's role.
        role = rules.parent_roles[concept & ~1]
        node.add_concept(rules.get_parent_atom(role ^ 1) | concept & 1, reason)
        if concept in rules.parent_roles:
            node.add_concept(rules.get_assertion(PARENT, rules.get_domain_atom(role)), reason)


def apply_at_most_rules(rules: Rules, node: Node, neighbours: list[Neighbour]) -> None:
    """Apply the choose-rule or the merge-rule for the first at-most restriction of `node` that may be violated."""
    for concept in [concept for concept in node.trail if concept in rules.at_most]:
        max_count, role, filler = rules.at_most[concept]
        successors = [neighbour for neighbour in neighbours if role in neighbour.roles]
        if len(successors) <= max_count:
            continue
        undecided = [successor for successor in successors if successor.core.keys().isdisjoint((filler, filler ^ 1))]
        if undecided and filler != TOP:
            for neighbour in undecided:
                node.choose_concept(rules.get_assertion(neighbour.witnesses[0], filler ^ 1))
            return
        qualified_neighbours = [neighbour for neighbour in successors if filler == TOP or filler in neighbour.core][
            : max_count + 1
        ]
        if len(qualified_neighbours) <= max_count:
            continue
        reason = [concept]
        for first, second in combinations(qualified_neighbours, 2):
            inequality_reason = _find_inequality(rules, node, first, second)
            if inequality_reason is None:
                node.choose_concept(_get_equality_atom(rules, first.witnesses[0], second.witnesses[0]))
                return
            reason += inequality_reason
        for neighbour in qualified_neighbours:
            reason += (*neighbour.reason, *neighbour.roles[role], *neighbour.core.get(filler, ()))
        raise Contradiction(*reason)


def _get_equality_atom(rules: Rules, first: Witness, second: Witness) -> int:
    concept = rules.get_atom(("same", *sorted((first, second))))
    rules.merges[concept] = (first, second)
    return concept


def _find_inequality(rules: Rules, node: Node, first: Neighbour, second: Neighbour) -> Reason | None:
    """Return the dependencies of the inequality of `first` and `second`, or None if they can be equal."""
    for left, right in product(first.witnesses, second.witnesses):
        if left[0] == right[0]:
            return ()
        if (inequality := _get_equality_atom(rules, left, right) ^ 1) in node.label:
            return (inequality,)
    return None


def _merge_witnesses(rules: Rules, node: Node, by_witness: dict[Witness, Neighbour]) -> None:
    for concept in [concept for concept in node.trail if concept in rules.merges]:
        first, second = (by_witness[witness] for witness in rules.merges[concept])
        reason = (concept, *first.reason, *second.reason)
        core, roles = (
            {key: (*dependencies, *reason) for key, dependencies in table.items()}
            for table in (first.core | second.core, first.roles | second.roles)
        )
        merged_neighbour = Neighbour(sorted(first.witnesses + second.witnesses), reason, core, roles)
        by_witness.update(dict.fromkeys(merged_neighbour.witnesses, merged_neighbour))
