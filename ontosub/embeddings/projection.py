"""An ontology as a graph: the projection of OWL2Vec (its Table 1), and the plain RDF graph that RDF2Vec walks."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice, permutations, product

from ontosub.ontology import Construct, Literal, Ontology, Term
from ontosub.ontology.axioms import iter_conjuncts

Triple = tuple[str, str, str]

SUBCLASS, SUPERCLASS, TYPE, INSTANCE = TAXONOMY = ("SubClassOf", "SuperClassOf", "Type", "TypeOf")

MAX_CHAIN_TARGETS = 32
"""The most targets per subject and property chain. Without a cap, a dense graph gives quadratically many."""
_CHAIN_ROUNDS = 2
_TOP_AND_BOTTOM = {"http://www.w3.org/2002/07/owl#Thing", "http://www.w3.org/2002/07/owl#Nothing"}
_QUANTIFIERS = {"ObjectSomeValuesFrom", "ObjectAllValuesFrom"}
_CARDINALITIES = {"ObjectMinCardinality", "ObjectMaxCardinality", "ObjectExactCardinality"}


def project_ontology(ontology: Ontology) -> list[Triple]:
    """Return the triples of Table 1, and those that OWL2Vec* adds for memberships and property assertions."""
    axioms = group_axioms(ontology)
    triples: set[Triple] = set()
    types = defaultdict(list)
    for expression, individual in axioms["ClassAssertion"]:
        for name in iter_conjuncts(expression):
            if isinstance(name, str) and isinstance(individual, str):
                types[individual].append(name)
                triples |= {(individual, TYPE, name), (name, INSTANCE, individual)}
    for relation, subject, target in axioms["ObjectPropertyAssertion"]:
        triples.add(_build_triple(str(subject), relation, str(target)))
    for subclass_expression, superclass_expression in iter_inclusions(axioms):
        subclasses = _flatten_operands(subclass_expression, "ObjectUnionOf")
        for subclass, superclass in product(subclasses, iter_conjuncts(superclass_expression)):
            triples.update(_project_inclusion(subclass, superclass, types))

    ranges = defaultdict(list)
    for relation, expression in axioms["ObjectPropertyRange"]:
        ranges[relation].extend(_list_named_operands(expression))
    for relation, expression in axioms["ObjectPropertyDomain"]:
        pairs = product(_list_named_operands(expression), ranges[relation])
        triples.update(_build_triple(subject, relation, target) for subject, target in pairs)

    triples = {triple for triple in triples if _TOP_AND_BOTTOM.isdisjoint(triple)}
    _add_inverses(triples, axioms)
    chains = [
        (chain.args, relation)
        for chain, relation in axioms["SubObjectPropertyOf"]
        if isinstance(chain, Construct) and chain.kind == "ObjectPropertyChain"
    ]
    for _ in range(_CHAIN_ROUNDS if chains else 0):
        triples.update(list(_apply_chains(triples, chains)))
        _add_inverses(triples, axioms)
    return sorted(triples)


def build_rdf_graph(ontology: Ontology) -> list[Triple]:
    """Return axioms and annotations as directed RDF triples, with a blank node for each expression."""
    triples = [(a.subject, a.property, a.value) for a in ontology.annotations]
    blank_ids = count()

    def to_node(term: Term) -> str:
        if not isinstance(term, Construct):
            return term.text if isinstance(term, Literal) else str(term)
        blank_node = f"_:expression{next(blank_ids)}"
        for arg in term.args:
            triples.append((blank_node, term.kind, to_node(arg)))
        return blank_node

    for axiom in ontology.axioms:
        first, *others = map(to_node, axiom.args)
        if axiom.kind == "ClassAssertion":
            triples.append((others[0], TYPE, first))
        elif axiom.kind in ("ObjectPropertyAssertion", "DataPropertyAssertion"):
            triples.append((others[0], first, others[1]))
        else:
            triples.extend((first, axiom.kind, other) for other in others)
    return triples


def group_axioms(ontology: Ontology) -> dict[str, list[tuple[Term, ...]]]:
    """Return the arguments of the axioms of `ontology` by axiom kind. A missing kind gives an empty list."""
    axioms = defaultdict(list)
    for axiom in ontology.axioms:
        axioms[axiom.kind].append(axiom.args)
    return axioms


def iter_inclusions(axioms: dict[str, list[tuple[Term, ...]]]) -> Iterator[tuple[Term, ...]]:
    """Yield the (subclass, superclass) expression pairs that `axioms`, as grouped by `group_axioms`, state."""
    yield from axioms["SubClassOf"]
    for expressions in axioms["EquivalentClasses"]:
        # A star joins as many equivalent classes as a clique would, at linear cost.
        representative = min(expressions, key=lambda expression: not isinstance(expression, str))
        for other in expressions:
            yield from permutations((representative, other))
    for union_class, *parts in axioms["DisjointUnion"]:
        yield from ((part, union_class) for part in parts)


def _project_inclusion(subclass: Term, superclass: Term, types: dict[str, list[str]]) -> Iterator[Triple]:
    """Project one inclusion. A union above a class gives nothing, since no member of it need be a parent."""
    if isinstance(subclass, str) and isinstance(superclass, str):
        if subclass != superclass:
            yield from ((subclass, SUBCLASS, superclass), (superclass, SUPERCLASS, subclass))
        return
    name, restriction = (subclass, superclass) if isinstance(subclass, str) else (superclass, subclass)
    if not (isinstance(name, str) and isinstance(restriction, Construct)):
        return
    if restriction.kind == "ObjectHasValue":
        relation, individual = restriction.args
        yield from (_build_triple(name, relation, target) for target in types.get(str(individual), ()))
    elif restriction.kind in _QUANTIFIERS | _CARDINALITIES:
        relation, *fillers = restriction.args[restriction.kind in _CARDINALITIES :]
        targets = (target for filler in fillers for target in _list_named_operands(filler))
        yield from (_build_triple(name, relation, target) for target in targets)


def _flatten_operands(term: Term, *kinds: str) -> Iterator[Term]:
    if isinstance(term, Construct) and term.kind in kinds:
        for arg in term.args:
            yield from _flatten_operands(arg, *kinds)
    else:
        yield term


def _list_named_operands(term: Term) -> list[str]:
    return [part for part in _flatten_operands(term, "ObjectUnionOf", "ObjectIntersectionOf") if isinstance(part, str)]


def _build_triple(subject: str, relation: Term, target: str) -> Triple:
    """Return the triple for `relation`, with `subject` and `target` swapped if it is an ``ObjectInverseOf``."""
    if isinstance(relation, Construct):
        return _build_triple(target, relation.args[0], subject)
    return subject, str(relation), target


def _add_inverses(triples: set[Triple], axioms: dict[str, list[tuple[Term, ...]]]) -> None:
    inverses = defaultdict(list)
    for first, other in axioms["InverseObjectProperties"]:
        inverses[first].append(other)
        inverses[other].append(first)
    triples |= {_build_triple(b, inverse, a) for a, relation, b in triples for inverse in inverses.get(relation, ())}


def _apply_chains(triples: set[Triple], chains: list[tuple[tuple[Term, ...], Term]]) -> Iterator[Triple]:
    adjacency: dict[Term, dict[str, list[str]]] = {role: defaultdict(list) for chain, _ in chains for role in chain}
    inverse_adjacency = {role.args[0]: adjacency[role] for role in adjacency if isinstance(role, Construct)}
    predicates = adjacency.keys() | inverse_adjacency.keys()
    for a, predicate, b in sorted(triple for triple in triples if triple[1] in predicates):
        if predicate in adjacency:
            adjacency[predicate][a].append(b)
        if predicate in inverse_adjacency:
            inverse_adjacency[predicate][b].append(a)
    for chain, relation in chains:
        for start, frontier in adjacency[chain[0]].items():
            for role in chain[1:]:
                next_nodes = (end for intermediate in frontier for end in adjacency[role].get(intermediate, ()))
                frontier = list(islice(next_nodes, MAX_CHAIN_TARGETS))
            yield from (_build_triple(start, relation, end) for end in frontier)
