"""Absorption: axioms rewritten as rules that fire only at the nodes where they apply."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import islice, permutations, product

from ontosub.ontology import Construct, Ontology, Term
from ontosub.ontology.axioms import to_functional_syntax
from ontosub.reasoning.disjointness import iter_bipartitions
from ontosub.reasoning.tableau.concepts import BOTTOM, INDIVIDUAL_EQUALITY, TOP, Concepts
from ontosub.reasoning.tableau.roles import Roles
from ontosub.reasoning.told import can_clash, get_disjoint_classes, get_inclusions

_MAX_INDIVIDUALS = 20


class Rules(Concepts):
    """The axioms of `ontology` as unary rules (`implies`) and binary rules (`binary_rules`)."""

    def __init__(self, ontology: Ontology) -> None:
        super().__init__(Roles())
        self.binary_rules: dict[int, dict[int, int]] = defaultdict(dict)
        self.incoming: dict[int, int] = {}
        """For each individual, an atom that implies the property assertions that target it.

        Unless there are few, it is added only to queries about that individual. Following assertions in both directions
        everywhere would put all individuals into every model.
        """
        self.disjoint_roles: set[tuple[int, ...]] = set()
        """Pairs of roles that cannot lead to the same neighbour."""
        self.abox_steps: float | None = None
        """The steps needed to model all individuals as singletons, once `NominalTableau.is_applicable` has run."""
        self.has_expensive_nominals = False
        """Whether the assertions are cheap to model with `Tableau`, but too expensive with `NominalTableau`."""
        self.can_clash = any(map(can_clash, ontology.axioms))
        """False if every concept is satisfiable, whatever edges are added."""
        self._triggers: dict[int, tuple[int, bool]] = {TOP: (TOP, True)}
        getters = {"class": self.get_class, "individual": self.get_individual}
        self.entities = [getters[entity.kind](entity.iri) for entity in ontology.entities]
        """The concept of each entity id."""
        for axiom in [axiom for axiom in ontology.axioms if not self.roles.add_axiom(axiom)]:
            self._add_axiom(axiom)
            if axiom.kind == "HasKey":
                self._add_key(axiom, ontology.axioms)
        self._add_individual_role_rules()
        if len(self.incoming) <= _MAX_INDIVIDUALS:
            for individual, incoming in self.incoming.items():
                self._add_gci(individual, incoming)
        for chain, role in self.roles.chains:
            if role not in self.roles.get_superroles(chain[0]):
                path = reduce(lambda suffix, step: self.build_min(step, suffix), reversed(chain), TOP)
                self._add_gci(path, self.get_domain_atom(role))
        counted_roles = {role for _, role, _ in self.at_most.values()}
        if self.roles.has_built_in_property:
            self.incomplete_constructs.add("top and bottom properties")
        counts_chain = any(counted_roles & self.roles.get_superroles(role) for _, role in self.roles.chains)
        if counts_chain or not self.roles.is_regular():
            self.incomplete_constructs.add("property chains that OWL 2 DL forbids")
        self.bounded_restrictions = {
            concept
            for concept, role in self.nominal_restrictions.items()
            if counted_roles & self.roles.get_superroles(role ^ 1)
        }
        """The restrictions to a nominal whose inverse role has an at-most restriction, which bounds their instances."""
        self.sources = self._compute_sources()
        """For each concept, the concepts that can introduce it into a model, at any node."""
        self.targets: dict[int, list[int]] = {}
        """The inverse of `sources`."""
        for target, sources in self.sources.items():
            for source in sources:
                self.targets.setdefault(source, []).append(target)

    def _add_axiom(self, axiom: Construct) -> None:
        get_role, get_individual = self.roles.get_id, self.get_individual
        match axiom.kind, axiom.args:
            case "SubClassOf" | "EquivalentClasses" | "DisjointUnion" | "DisjointClasses", _:
                for subclass, superclass in get_inclusions(axiom):
                    self._add_gci(self.translate_term(subclass), self.translate_term(superclass))
                self._add_disjointness([self.translate_term(member) for member in get_disjoint_classes(axiom)])
            case "ClassAssertion", (expression, name):
                self._add_gci(get_individual(name), self.translate_term(expression))
            case "ObjectPropertyAssertion", (role_term, source, target):
                self._add_gci(get_individual(source), self.build_min(get_role(role_term), get_individual(target)))
                self.incomplete_constructs.add(INDIVIDUAL_EQUALITY)
                incoming = self.incoming[get_individual(target)] = self.get_atom(("incoming", target))
                self._add_gci(incoming, self.build_min(get_role(role_term) ^ 1, get_individual(source)))
                self._add_gci(get_individual(target), self.get_domain_atom(get_role(role_term) ^ 1))
            case "NegativeObjectPropertyAssertion", (role_term, source, target):
                self._add_gci(get_individual(source), self.build_min(get_role(role_term), get_individual(target)) ^ 1)
            case "DataPropertyAssertion" | "NegativeDataPropertyAssertion", (role_term, source, value):
                asserted = self.build_min(get_role(role_term), self.translate_term(value, is_data=True))
                self._add_gci(get_individual(source), asserted ^ axiom.kind.startswith("Negative"))
            case "SameIndividual", names:
                for first, second in permutations(names, 2):
                    self._add_gci(get_individual(first), get_individual(second))
            case "DifferentIndividuals", names:
                self._add_disjointness([get_individual(name) for name in names])
            case "ObjectPropertyDomain" | "DataPropertyDomain", (role_term, expression):
                self._add_gci(self.get_domain_atom(get_role(role_term)), self.translate_term(expression))
            case "ObjectPropertyRange" | "DataPropertyRange", (role_term, expression):
                range_atom = self.get_domain_atom(get_role(role_term) ^ 1)
                self._add_gci(range_atom, self.translate_term(expression, is_data=axiom.kind.startswith("Data")))
            case "FunctionalObjectProperty" | "FunctionalDataProperty" | "InverseFunctionalObjectProperty", _:
                role = get_role(axiom.args[0]) ^ axiom.kind.startswith("Inverse")
                self._add_gci(self.get_domain_atom(role), self.build_min(role, TOP, 2) ^ 1)
            case "ReflexiveObjectProperty", (role_term,):
                self.incomplete_constructs.add(axiom.kind)
                self.implies[TOP].append(self.get_self_atom(get_role(role_term)))
            case "IrreflexiveObjectProperty", (role_term,):
                self.incomplete_constructs.add(axiom.kind)
                self._add_gci(self.get_self_atom(get_role(role_term)), BOTTOM)
            case "AsymmetricObjectProperty", (role_term,):
                self.incomplete_constructs.add(axiom.kind)
                self.disjoint_roles.update(permutations((get_role(role_term), get_role(role_term) ^ 1)))
            case "DisjointObjectProperties", chain:
                self.incomplete_constructs.add(axiom.kind)
                for side in (0, 1):
                    self.disjoint_roles.update(permutations((get_role(role_term) ^ side for role_term in chain), 2))
            case _:
                self.incomplete_constructs.add(axiom.kind)

    def _add_key(self, key: Construct, axioms: Sequence[Construct]) -> None:
        """Equate the individuals with the same asserted values for `key`, if both are in its class."""
        key_roles = [role_term for group in key.args[1:] if isinstance(group, Construct) for role_term in group.args]
        asserted: dict[Term, dict[Term, list[Term]]] = defaultdict(lambda: defaultdict(list))
        for axiom in axioms:
            if axiom.kind in ("ObjectPropertyAssertion", "DataPropertyAssertion") and axiom.args[0] in key_roles:
                asserted[axiom.args[1]][axiom.args[0]].append(axiom.args[2])
        individuals_by_key = defaultdict(list)
        for name, values in asserted.items():
            for key_values in islice(product(*(values[role_term] for role_term in key_roles)), _MAX_INDIVIDUALS):
                if not str(name).startswith("_:"):
                    individuals_by_key[key_values].append(self.get_individual(name))
        key_class, key_role = self.translate_term(key.args[0]), self.roles.get_id(to_functional_syntax(key))
        for group in individuals_by_key.values():
            for first, second in permutations(group[:_MAX_INDIVIDUALS], 2):
                premise = self.build_and([first, key_class])
                filler = self.build_and([second, self.build_or([key_class ^ 1, first])])
                self._add_gci(premise, self.build_min(key_role, filler))

    def _add_individual_role_rules(self) -> None:
        """Apply self restrictions and disjoint roles to individuals, which can occur at both ends of a path."""
        if not self.self_roles and not self.disjoint_roles:
            return
        filler_roles = {
            (filler, role)
            for _, subrole, filler in self.at_least.values()
            for role in self.roles.get_superroles(subrole)
        }
        disjoint = sorted(self.disjoint_roles)
        for individual in sorted(self.individuals):
            is_enumerated = self.enumerated in self.implies.get(individual, ())
            for self_atom, role in self.self_roles.items():
                if is_enumerated or (individual, role) in filler_roles or (individual, role ^ 1) in filler_roles:
                    self._add_gci(self.build_and([individual, self.build_min(role, individual)]), self_atom)
            for first, second in disjoint:
                if is_enumerated or (individual, first) in filler_roles:
                    self._add_gci(individual, self.build_min(first ^ 1, self.build_min(second, individual)) ^ 1)

    def _add_disjointness(self, members: Sequence[int]) -> None:
        if len(members) == 2 and members[0] != members[1]:
            self._add_gci(self.build_and(members), BOTTOM)
            return
        for first_side, second_side in iter_bipartitions(members):
            partition_atom = self.get_atom(("partition", tuple(first_side), tuple(second_side)))
            for member in first_side:
                self._add_gci(member, partition_atom)
            for member in second_side:
                self._add_gci(member, partition_atom ^ 1)

    def _add_gci(self, subclass: int, superclass: int) -> None:
        if subclass == BOTTOM or superclass == TOP:
            return
        if subclass in self.unions:
            for disjunct in self.unions[subclass]:
                self._add_gci(disjunct, superclass)
            return
        trigger, is_exact = self._get_trigger(subclass)
        if not is_exact:
            # A conjunct that cannot be absorbed becomes a disjunction of its complement and the superclass.
            parts = [disjunct ^ 1 for disjunct in self.unions.get(subclass ^ 1, (subclass ^ 1,))]
            superclass = self.build_or([superclass, *(part ^ 1 for part in parts if not self._get_trigger(part)[1])])
        self.implies[trigger].append(superclass)

    def _get_trigger(self, concept: int) -> tuple[int, bool]:
        """Return an atom that is derived wherever `concept` holds, and whether it is derived only there."""
        if concept not in self._triggers:
            self._triggers[concept] = self._build_trigger(concept)
        return self._triggers[concept]

    def _build_trigger(self, concept: int) -> tuple[int, bool]:
        if concept in self.at_least:
            count, role, filler = self.at_least[concept]
            filler_trigger, is_exact = self._get_trigger(filler)
            if filler_trigger == TOP:
                return self.get_domain_atom(role), is_exact and count == 1
            trigger = self.get_atom(("trigger", concept))
            self.implies[filler_trigger].append(self.build_min(role ^ 1, trigger ^ 1) ^ 1)
            return trigger, is_exact and count == 1
        if concept ^ 1 in self.unions:
            parts = [self._get_trigger(disjunct ^ 1) for disjunct in self.unions[concept ^ 1]]
            return reduce(self._join_triggers, (part for part, _ in parts)), all(is_exact for _, is_exact in parts)
        if concept in self.unions:
            parts = [self._get_trigger(disjunct) for disjunct in self.unions[concept]]
            if any(part == TOP for part, _ in parts):
                return TOP, False
            trigger = self.get_atom(("trigger", concept))
            for part, _ in parts:
                self.implies[part].append(trigger)
            return trigger, all(is_exact for _, is_exact in parts)
        return (TOP, False) if concept & 1 or concept in self.value_sets else (concept, True)

    def _join_triggers(self, first: int, second: int) -> int:
        if first == second or TOP in (first, second):
            return max(first, second)
        conjunction = self.get_atom(("conjunction", min(first, second), max(first, second)))
        self.binary_rules[first][second] = self.binary_rules[second][first] = conjunction
        return self.binary_rules[first][second]

    def _compute_sources(self) -> dict[int, list[int]]:
        sources = defaultdict(list)
        for table in (self.implies, self.unions):
            for concept, consequences in table.items():
                for target in consequences:
                    sources[target].append(concept)
        for concept, (_, filler, *_) in (self.universals | self.folded_universals).items():
            sources[filler].append(concept)
        for concept, (_, role, filler) in self.at_least.items():
            sources[filler].append(concept)
            sources[self.get_parent_atom(role ^ 1)].append(concept)
        for concept, (_, _, filler) in self.at_most.items():
            sources[filler].append(concept)
            sources[filler ^ 1].append(concept)
        for individual, incoming in self.incoming.items():
            sources[incoming].append(individual)
        # A binary rule needs both premises, so one suffices as its source. The one in fewer rules is usually rarer.
        rule_counts = Counter({concept: len(conclusions) for concept, conclusions in self.binary_rules.items()})
        for first, conclusions in self.binary_rules.items():
            for second, conjunction in conclusions.items():
                if (rule_counts[first], second) < (rule_counts[second], first):
                    sources[conjunction].append(first)
        return dict(sources)
