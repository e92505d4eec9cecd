"""Class expressions as integers. `concept ^ 1` is the complement of `concept`."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import reduce

from ontosub.ontology import Construct, Term
from ontosub.reasoning.tableau.datatypes import ValueSet, parse_value_set
from ontosub.reasoning.tableau.roles import Roles
from ontosub.reasoning.told import NOTHING, THING

TOP, BOTTOM = 0, 1
Witness = tuple[int, int]
"""A successor of a node: an at-least restriction in its label, and an index below that restriction's count."""

INDIVIDUAL_EQUALITY = "the identity of individuals"
MAX_WITNESSES = 200
MAX_ENUMERATION_SIZE = 8
_TOP_DATATYPE = "http://www.w3.org/2000/01/rdf-schema#Literal"


class Concepts:
    """Interns concepts. Each is a key of at most one constructor table, and is an atom if it is in none."""

    def __init__(self, roles: Roles) -> None:
        self.roles = roles
        self._ids: dict[Hashable, int] = {THING: TOP, NOTHING: BOTTOM}
        self.names: dict[int, str] = {}
        """The IRI of each class and individual, deprecated ones included."""
        self.individuals: set[int] = set()
        self.implies: dict[int, list[int]] = defaultdict(list)
        self.unions: dict[int, tuple[int, ...]] = {}
        self.at_least: dict[int, tuple[int, int, int]] = {}
        """The count, the role and the filler. A count of 1 is an existential restriction."""
        self.at_most: dict[int, tuple[int, int, int]] = {}
        self.universals: dict[int, tuple[int, int]] = {}
        """The role and the filler of universal restrictions, each of which applies across one edge."""
        self.folded_universals: dict[int, tuple[int, int, tuple[int, ...]]] = {}
        """Universal restrictions on non-simple roles, until `unfold_restriction` rewrites them."""
        self.value_sets: dict[int, ValueSet] = {}
        self.parent_roles: dict[int, int] = {}
        """For atoms that relate a node to its predecessor, the role."""
        self.assertions: dict[int, tuple[Witness, int]] = {}
        """For concepts that assert a concept of one neighbour, the neighbour and that concept."""
        self.merges: dict[int, tuple[Witness, Witness]] = {}
        """For atoms that assert that two neighbours are equal, those neighbours."""
        self.self_roles: dict[int, int] = {}
        """For atoms that relate a node to itself, the role."""
        self.nominals: set[int] = set()
        """The individuals that class expressions mention."""
        self.fresh_nominals: set[int] = set()
        """The fresh nominals that the NN-rule introduced."""
        self.nominal_restrictions: dict[int, int] = {}
        """The role of each existential restriction whose filler is a nominal."""
        self.incomplete_constructs: set[str] = set()
        """Descriptions of the constructs in the ontology for which the tableau is incomplete."""
        self.enumerated = self.get_atom(("enumerated",))
        """An atom that holds for the members of enumerations."""

    def get_atom(self, key: Hashable) -> int:
        """Return the atom for `key`, creating it if necessary."""
        return self._ids.setdefault(key, 2 * len(self._ids))

    def get_individual(self, name: Term) -> int:
        """Return the concept for the individual `name`. Only `NominalTableau` treats it as a singleton."""
        concept, is_new = self._intern_key("individual", name)
        if is_new:
            self.individuals.add(concept)
            self.names[concept] = str(name)
        return concept

    def get_class(self, iri: str) -> int:
        """Return the concept for the class `iri`."""
        if iri not in self._ids:
            self.names[self.get_atom(iri)] = iri
        return self._ids[iri]

    def get_domain_atom(self, role: int) -> int:
        """Return the atom for the nodes that have a `role` neighbour."""
        concept, is_new = self._intern_key("domain", role)
        if is_new:
            self.implies[concept] += map(self.get_domain_atom, sorted(self.roles.get_superroles(role) - {role}))
        return concept

    def get_self_atom(self, role: int) -> int:
        """Return the atom for the nodes that `role` relates to themselves."""
        concept, is_new = self._intern_key("self", role & ~1)
        if is_new:
            self.self_roles[concept] = role & ~1
            domain_atoms = [self.get_domain_atom(role), self.get_domain_atom(role ^ 1)]
            self.implies[concept] += [*domain_atoms, *map(self.get_self_atom, sorted(self.roles.get_superroles(role)))]
        return concept

    def get_parent_atom(self, role: int) -> int:
        """Return the atom for the nodes that `role` relates to their predecessor."""
        concept, is_new = self._intern_key("predecessor", role)
        if is_new:
            self.parent_roles[concept] = role
            self.implies[concept].append(self.get_domain_atom(role))
        return concept

    def get_assertion(self, neighbour: Witness, concept: int) -> int:
        """Return the concept which asserts that `neighbour` is an instance of `concept`."""
        assertion, is_new = self._intern_key("assertion", neighbour, concept & ~1)
        if is_new:
            self.assertions |= {assertion: (neighbour, concept & ~1), assertion ^ 1: (neighbour, concept | 1)}
        return assertion | concept & 1

    def build_and(self, operands: Iterable[int]) -> int:
        """Return the intersection of `operands`."""
        conjuncts = sorted(set(operands) - {TOP})
        if len(conjuncts) < 2 or conjuncts[0] == BOTTOM:
            return conjuncts[0] if conjuncts else TOP
        concept, is_new = self._intern_key("and", *conjuncts)
        if is_new:
            self.implies[concept] += conjuncts
            # A disjunct that needs a new successor is the most expensive to try.
            disjuncts = (conjunct ^ 1 for conjunct in conjuncts)
            self.unions[concept ^ 1] = tuple(sorted(disjuncts, key=self.at_least.__contains__))
        return concept

    def build_or(self, operands: Iterable[int]) -> int:
        """Return the union of `operands`."""
        return self.build_and(operand ^ 1 for operand in operands) ^ 1

    def build_min(self, role: int, filler: int, count: int = 1) -> int:
        """Return the restriction to at least `count` neighbours by `role` in `filler`."""
        if count < 1 or filler == BOTTOM:
            return TOP if count < 1 else BOTTOM
        concept, is_new = self._intern_key("min", count, role, filler)
        if is_new:
            self.at_least[concept] = (count, role, filler)
            self.implies[concept].append(self.get_domain_atom(role))
            self.get_parent_atom(role ^ 1)
            if count == 1:
                self._register_universal(concept ^ 1, role, filler ^ 1, ())
            else:
                self.at_most[concept ^ 1] = (count - 1, role, filler)
        return concept

    def translate_term(self, term: Term, is_data: bool = False) -> int:
        """Return the concept for `term`, a class expression or, if `is_data`, a data range."""
        if isinstance(term, Construct):
            return self._translate_construct(term, is_data or term.kind.startswith("Data"))
        return self._translate_data_range(term) if is_data else self.get_class(str(term))

    def unfold_restriction(self, concept: int) -> None:
        """Rewrite the universal restriction `concept` as an automaton that follows role chains one edge at a time.

        This is the construction of Horrocks and Sattler. Complete automata can be huge, so they are built lazily.
        """
        role, filler, enclosing = self.folded_universals.pop(concept)
        final_state, transition = self.get_atom(("final state", concept)), self.get_atom(("transition", concept))
        self.universals[transition] = (role, final_state)
        self.implies[concept].append(transition)
        self.implies[final_state].append(filler)

        def build_path(chain: Sequence[int], final: int) -> int:
            roles = (*enclosing, role)
            return reduce(lambda suffix, step: self._build_universal(step, suffix, roles), reversed(chain), final)

        for chain, superrole in self.roles.chains:
            if not self.roles.are_equivalent(superrole, role):
                if role in self.roles.get_superroles(superrole):
                    self.implies[concept].append(build_path([superrole], final_state))
            elif self.roles.are_equivalent(chain[0], role):
                is_transitive = len(chain) == 2 and self.roles.are_equivalent(chain[1], role)
                self.implies[final_state].append(concept if is_transitive else build_path(chain[1:], final_state))
            elif self.roles.are_equivalent(chain[-1], role):
                self.implies[concept].append(build_path(chain[:-1], concept))
            else:
                self.implies[concept].append(build_path(chain, final_state))

    def _intern_key(self, *key: Hashable) -> tuple[int, bool]:
        is_new = key not in self._ids
        return self.get_atom(key), is_new

    def _build_universal(self, role: int, filler: int, enclosing: tuple[int, ...]) -> int:
        concept, is_new = self._intern_key("only", role, filler)
        if is_new:
            self._register_universal(concept, role, filler, enclosing)
        return concept

    def _register_universal(self, concept: int, role: int, filler: int, enclosing: tuple[int, ...]) -> None:
        # Unfolding irregular chains would not terminate, so a role is not unfolded inside itself.
        is_non_simple = any(role in self.roles.get_superroles(superrole) for _, superrole in self.roles.chains)
        if is_non_simple and role not in enclosing:
            self.folded_universals[concept] = (role, filler, enclosing)
        else:
            self.universals[concept] = (role, filler)

    def _translate_data_range(self, term: Term) -> int:
        if term == _TOP_DATATYPE:
            return TOP
        concept, is_new = self._intern_key("value", term)
        if is_new:
            value_set = parse_value_set(term)
            if value_set:
                self.value_sets[concept] = value_set
            if not value_set or not value_set.is_exact:
                self.incomplete_constructs.add("uncommon datatypes and facets")
        return concept

    def _build_enumeration(self, members: list[int]) -> int:
        self.incomplete_constructs.add(INDIVIDUAL_EQUALITY)
        self.nominals.update(members)
        if len(members) <= MAX_ENUMERATION_SIZE:
            for member in members:
                self.implies[member].append(self.enumerated)
            return self.build_or(members)
        # Branching on each member of a large enumeration would exhaust the step budget.
        self.incomplete_constructs.add(f"enumerations of more than {MAX_ENUMERATION_SIZE} individuals")
        concept, is_new = self._intern_key("one of", *members)
        if is_new:
            self.implies[concept].append(self.enumerated)
            for member in members:
                self.implies[member].append(concept)
        return concept

    def _translate_construct(self, term: Construct, is_data: bool) -> int:
        get_role = self.roles.get_id
        if is_data:
            self.incomplete_constructs.add("data ranges, and the number of their values")
        match term.kind.removeprefix("Object").removeprefix("Data"), term.args:
            case "SomeValuesFrom", (role, filler):
                concept = self.build_min(get_role(role), self.translate_term(filler, is_data))
                if isinstance(filler, Construct) and filler.kind == "ObjectOneOf":
                    self.nominal_restrictions[concept] = get_role(role)
                return concept
            case "AllValuesFrom", (role, filler):
                return self.build_min(get_role(role), self.translate_term(filler, is_data) ^ 1) ^ 1
            case "IntersectionOf", operands:
                return self.build_and([self.translate_term(operand, is_data) for operand in operands])
            case "UnionOf", operands:
                return self.build_or([self.translate_term(operand, is_data) for operand in operands])
            case "ComplementOf", (operand,):
                return self.translate_term(operand, is_data) ^ 1
            case "HasValue", (role, value) if is_data:
                return self.build_min(get_role(role), self._translate_data_range(value))
            case "HasValue", (role, name):
                self.incomplete_constructs.add(INDIVIDUAL_EQUALITY)
                self.nominals.add(self.get_individual(name))
                concept = self.build_min(get_role(role), self.get_individual(name))
                self.nominal_restrictions[concept] = get_role(role)
                return concept
            case "OneOf", members if is_data:
                return self.build_or([self._translate_data_range(member) for member in members])
            case "OneOf", members:
                return self._build_enumeration([self.get_individual(member) for member in members])
            case "MinCardinality" | "MaxCardinality" | "ExactCardinality" as kind, (int(count), role, *fillers):
                if count >= MAX_WITNESSES:
                    self.incomplete_constructs.add(f"cardinalities of {MAX_WITNESSES} or more")
                qualifier = self.translate_term(fillers[0], is_data) if fillers else TOP
                at_least = TOP if kind == "MaxCardinality" else self.build_min(get_role(role), qualifier, count)
                at_most = TOP if kind == "MinCardinality" else self.build_min(get_role(role), qualifier, count + 1) ^ 1
                return self.build_and([at_least, at_most])
            case "HasSelf", (role,):
                self.incomplete_constructs.add(term.kind)
                return self.get_self_atom(get_role(role))
        if is_data:
            return self._translate_data_range(term)
        self.incomplete_constructs.add(term.kind)
        return self.get_atom(term)
