"""Syntactic locality-based modules (Cuenca Grau, Horrocks, Kazakov and Sattler, 2008).

An axiom is *local* for a signature if it becomes a tautology once every name outside the signature is interpreted as
empty (bottom locality) or as universal (top locality). The remaining axioms form a module: it has the same entailments
over the signature as the whole ontology.

Bottom locality is extended to individuals. A module that mentions none needs no assertions: if the ontology is
consistent, the disjoint union of one of its models and a model of the module is again a model.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence

from ontosub.ontology import Construct, Term
from ontosub.ontology.axioms import iter_signature
from ontosub.reasoning.told import BUILT_IN_PROPERTIES, NOTHING, THING, get_disjoint_classes, get_inclusions, iter_kinds

_ANY_SIGNATURE, _ALL_INDIVIDUALS = "any signature", "all individuals"
"""Index keys beside the IRIs: of the axioms that are never local, and of those that constrain individuals."""
_KINDS_WITH_INDIVIDUALS = {
    "ClassAssertion",
    "ObjectPropertyAssertion",
    "NegativeObjectPropertyAssertion",
    "DataPropertyAssertion",
    "NegativeDataPropertyAssertion",
    "SameIndividual",
    "DifferentIndividuals",
    "HasKey",
    "ObjectOneOf",
    "ObjectHasValue",
}

type Extension = bool | None
"""True if an expression is equivalent to the top class or property, False if to the bottom one, otherwise None."""


class ModuleExtractor:
    """An index of `axioms` by the names that can make them non-local. `top` selects top locality."""

    def __init__(self, axioms: Iterable[Construct], top: bool = False) -> None:
        self._top = top
        self._index: dict[str, list[Construct]] = defaultdict(list)
        empty_signature = _Locality(top)
        for axiom in axioms:
            if not top and axiom.kind == "SubClassOf" and isinstance(key := axiom.args[0], str) and key != THING:
                self._index[key].append(axiom)
                continue
            keys = dict.fromkeys(iter_signature(axiom)) if empty_signature.is_local(axiom) else {_ANY_SIGNATURE: None}
            for key in (*keys, *_get_individuals_key(axiom)):
                self._index[key].append(axiom)

    def iter_module(self, seed_iris: Iterable[str], extra_axioms: Iterable[Construct] = ()) -> Iterator[Construct]:
        """Yield the module for `seed_iris` in breadth-first order, from the indexed axioms and `extra_axioms`."""
        extra_index = ModuleExtractor(extra_axioms, self._top)._index
        locality, module = _Locality(self._top), set()
        queue, deferred_keys = deque(seed_iris), deque([_ANY_SIGNATURE])
        while queue or deferred_keys:
            if (key := (queue or deferred_keys).popleft()) in locality.signature:
                continue
            locality.signature.add(key)
            for axiom in (*extra_index.get(key, ()), *self._index.get(key, ())):
                if axiom not in module and not locality.is_local(axiom):
                    module.add(axiom)
                    queue.extend(iter_signature(axiom))
                    deferred_keys.extend(_get_individuals_key(axiom))
                    yield axiom


def extract_module(axioms: Sequence[Construct], seed_iris: Collection[str]) -> list[Construct]:
    """Return the nested bottom-top-bottom module of `axioms` for `seed_iris`."""
    module = list(axioms)
    for top in (False, True, False):
        module = list(ModuleExtractor(module, top).iter_module(seed_iris))
    return module


def _get_individuals_key(axiom: Construct) -> tuple[str, ...]:
    return () if _KINDS_WITH_INDIVIDUALS.isdisjoint(iter_kinds(axiom)) else (_ALL_INDIVIDUALS,)


class _Locality:
    """The locality test for a growing `signature`."""

    def __init__(self, top: bool) -> None:
        self._top = top
        self.signature: set[Term] = set()

    def is_local(self, axiom: Construct) -> bool:
        """Return whether `axiom` is a tautology once the names outside `signature` are replaced."""
        evaluate = self._evaluate
        match axiom.kind.replace("Object", "").replace("Data", ""), axiom.args:
            case "SubClassOf", (str(subclass), _) if not self._top and subclass != THING:
                return subclass not in self.signature  # Conservative, so that the axiom needs only one index entry.
            case "SubClassOf" | "EquivalentClasses" | "DisjointClasses" | "DisjointUnion", _:
                return sum(evaluate(member) is not False for member in get_disjoint_classes(axiom)) < 2 and all(
                    evaluate(subclass) is False or evaluate(superclass) is True
                    for subclass, superclass in get_inclusions(axiom)
                )
            case "ClassAssertion", (expression, individual):
                return evaluate(expression) is True or self._excludes_individuals([individual])
            case "PropertyAssertion" | "NegativePropertyAssertion" as kind, (role, *individuals):
                return evaluate(role) is (kind == "PropertyAssertion") or self._excludes_individuals(individuals)
            case "SameIndividual" | "DifferentIndividuals", individuals:
                return self._excludes_individuals(individuals)
            case "HasKey", (expression, *_):
                return evaluate(expression) is False or self._excludes_individuals([])
            case "SubPropertyOf", (subrole, superrole):
                return evaluate(subrole) is False or evaluate(superrole) is True
            case "EquivalentProperties" | "InverseProperties" | "SymmetricProperty" | "TransitiveProperty", roles:
                return all(evaluate(role) is not None for role in roles)
            case "DisjointProperties", roles:
                return sum(evaluate(role) is not False for role in roles) < 2
            case "PropertyDomain" | "PropertyRange", (role, expression):
                return evaluate(role) is False or (axiom.kind != "DataPropertyRange" and evaluate(expression) is True)
            case "FunctionalProperty" | "InverseFunctionalProperty" | "IrreflexiveProperty" | "AsymmetricProperty", _:
                return evaluate(axiom.args[0]) is False
            case "ReflexiveProperty", (role,):
                return evaluate(role) is True
        return axiom.kind == "DatatypeDefinition" and axiom.args[0] not in self.signature

    def _excludes_individuals(self, individuals: Iterable[Term]) -> bool:
        return not self._top and _ALL_INDIVIDUALS not in self.signature and self.signature.isdisjoint(individuals)

    def _evaluate(self, term: Term) -> Extension:
        if not isinstance(term, Construct):
            if term in (THING, NOTHING):
                return term == THING
            return None if term in self.signature or term in BUILT_IN_PROPERTIES else self._top
        match term.kind.removeprefix("Object").removeprefix("Data"), term.args:
            case "IntersectionOf" | "PropertyChain", operands:
                return _intersect(map(self._evaluate, operands))
            case "UnionOf", operands:
                return _negate(_intersect(_negate(self._evaluate(operand)) for operand in operands))
            case "ComplementOf", (operand,):
                return _negate(self._evaluate(operand))
            case "InverseOf" | "HasSelf", (role,):
                return self._evaluate(role)
            case "OneOf", individuals:
                return False if self._excludes_individuals(individuals) else None
            case "HasValue", (role, value):
                is_empty = term.kind == "ObjectHasValue" and self._excludes_individuals([value])
                return False if is_empty else self._evaluate(role)
            case "SomeValuesFrom", (role, filler):
                return _intersect([self._evaluate(role), self._evaluate_filler(term, filler)])
            case "AllValuesFrom", (role, filler):
                return _negate(_intersect([self._evaluate(role), _negate(self._evaluate_filler(term, filler))]))
            case "MinCardinality" | "MaxCardinality" | "ExactCardinality" as kind, (int(count), role, *fillers):
                if count == 0 and kind == "MinCardinality":
                    return True
                if False in (self._evaluate(role), *(self._evaluate_filler(term, filler) for filler in fillers)):
                    return count == 0 or kind == "MaxCardinality"
        return None

    def _evaluate_filler(self, restriction: Construct, filler: Term) -> Extension:
        return None if restriction.kind.startswith("Data") else self._evaluate(filler)


def _intersect(operands: Iterable[Extension]) -> Extension:
    extensions = set(operands)
    return False if False in extensions else None if None in extensions else True


def _negate(extension: Extension) -> Extension:
    return None if extension is None else not extension
