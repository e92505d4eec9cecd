"""Properties as integers, with their hierarchy and chains. `role ^ 1` is the inverse of `role`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations
from math import inf

from ontosub.ontology import Construct, Term
from ontosub.reasoning.told import BUILT_IN_PROPERTIES

_TOP_PROPERTIES = {iri for iri in BUILT_IN_PROPERTIES if "#top" in iri}


class Roles:
    """The role hierarchy and role chains. All axioms must be added before the first query."""

    def __init__(self) -> None:
        self._ids: dict[Term, int] = {}
        self._direct_superroles: dict[int, list[int]] = defaultdict(list)
        self._superroles: dict[int, frozenset[int]] = {}
        self.chains: list[tuple[tuple[int, ...], int]] = []
        """Each chain, with the role that it implies. Transitivity is a chain too."""

    def get_id(self, term: Term) -> int:
        """Return the id of `term`, a property or an inverse property."""
        if isinstance(term, Construct):
            return self.get_id(term.args[0]) ^ 1
        return self._ids.setdefault(term, 2 * len(self._ids))

    def add_axiom(self, axiom: Construct) -> bool:
        """Add `axiom` if it is a role inclusion or equivalent to some, and return whether it is."""
        match axiom.kind, axiom.args:
            case "SubObjectPropertyOf" | "SubDataPropertyOf", (_, str(superrole)) if superrole in _TOP_PROPERTIES:
                pass  # A tautology, which editors often assert.
            case "SubObjectPropertyOf", (Construct("ObjectPropertyChain", chain), superrole):
                self._add_role_inclusion([self.get_id(chain_role) for chain_role in chain], self.get_id(superrole))
            case "SubObjectPropertyOf" | "SubDataPropertyOf", (subrole, superrole):
                self._add_role_inclusion([self.get_id(subrole)], self.get_id(superrole))
            case "EquivalentObjectProperties" | "EquivalentDataProperties", members:
                for subrole, superrole in permutations(members, 2):
                    self._add_role_inclusion([self.get_id(subrole)], self.get_id(superrole))
            case "InverseObjectProperties" | "SymmetricObjectProperty", members:
                first, second = self.get_id(members[0]), self.get_id(members[-1]) ^ 1
                self._add_role_inclusion([first], second)
                self._add_role_inclusion([second], first)
            case "TransitiveObjectProperty", (role,):
                self._add_role_inclusion([self.get_id(role)] * 2, self.get_id(role))
            case _:
                return False
        return True

    @property
    def has_built_in_property(self) -> bool:
        """Whether an axiom uses a top or bottom property, which the tableau treats as an ordinary one."""
        return not BUILT_IN_PROPERTIES.isdisjoint(self._ids)

    def is_regular(self) -> bool:
        """Return whether `chains` meet the regularity restriction of OWL 2, without which unfolding is incomplete."""
        successors = defaultdict(list, {role: [*parents] for role, parents in self._direct_superroles.items()})
        strict_pairs = []
        for chain, implied in self.chains:
            if not self.are_equivalent(chain[0], implied):
                chain = chain[:-1] if self.are_equivalent(chain[-1], implied) else chain
            elif len(chain) > 2 or not self.are_equivalent(chain[1], implied):
                chain = chain[1:]
            else:
                continue
            for chain_role in chain:
                successors[chain_role].append(implied)
                strict_pairs.append((chain_role, implied))
        return not any(chain_role in find_reachable([implied], successors) for chain_role, implied in strict_pairs)

    def get_superroles(self, role: int) -> frozenset[int]:
        """Return `role` and all its superroles."""
        if role not in self._superroles:
            self._superroles[role] = frozenset(find_reachable([role], self._direct_superroles))
        return self._superroles[role]

    def are_equivalent(self, first: int, second: int) -> bool:
        """Return whether the roles `first` and `second` are equivalent."""
        return second in self.get_superroles(first) and first in self.get_superroles(second)

    def _add_role_inclusion(self, chain: list[int], role: int) -> None:
        if len(chain) == 1:
            self._direct_superroles[chain[0]].append(role)
            self._direct_superroles[chain[0] ^ 1].append(role ^ 1)
        else:
            self.chains += [(tuple(chain), role), (tuple(chain_role ^ 1 for chain_role in reversed(chain)), role ^ 1)]


def find_reachable(
    start_nodes: Iterable[int],
    successors: Mapping[int, Sequence[int]],
    visited: set[int] | None = None,
    max_count: float = inf,
) -> list[int]:
    """Return the nodes reachable from `start_nodes` along `successors`, in breadth-first order.

    The search stops after more than `max_count` nodes. It skips the nodes in `visited`, and adds those that it finds.
    """
    visited = set() if visited is None else visited
    reachable = [node for node in dict.fromkeys(start_nodes) if node not in visited]
    visited.update(reachable)
    for node in reachable:
        if len(reachable) > max_count:
            break
        for target in successors.get(node, ()):
            if target not in visited:
                visited.add(target)
                reachable.append(target)
    return reachable
