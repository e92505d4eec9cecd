"""Canonical labels for anonymous individuals, whose node IDs differ between syntaxes and between runs."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable

from ontosub.formats.parsers.grammar import collect_signature, make_construct
from ontosub.formats.parsers.module import MALFORMED_AXIOMS, IrisByKind, Module
from ontosub.ontology import Construct, Term
from ontosub.ontology.axioms import iter_signature, to_functional_syntax

_REFINEMENT_ROUNDS = 3
_MAX_HASHED_ARITY = 8
"""An axiom with more anonymous individuals is not hashed for each of them, which would take quadratic time."""


def relabel_anonymous_individuals(module: Module, module_index: int) -> None:
    """Label each anonymous individual of `module` by a hash of the axioms that use it.

    Node IDs are scoped to a document, so the label includes `module_index`. An axiom that uses a
    node ID as a class or a property is dropped and counted.
    """
    axioms_by_node: defaultdict[str, list[Construct]] = defaultdict(list)
    nodes_by_axiom: dict[Construct, list[str]] = {}
    named_axioms = []
    for axiom in dict.fromkeys(module.axioms):
        if module.anonymous_individuals.isdisjoint(iter_signature(axiom)):
            named_axioms.append(axiom)
            continue
        signature: IrisByKind = defaultdict(set)
        collect_signature([axiom], signature)
        del signature["NamedIndividual"]
        if any(iris & module.anonymous_individuals for iris in signature.values()):
            module.dropped_axioms[MALFORMED_AXIOMS] += 1
            continue
        nodes_by_axiom[axiom] = [iri for iri in iter_signature(axiom) if iri in module.anonymous_individuals]
        for node in nodes_by_axiom[axiom]:
            axioms_by_node[node].append(axiom)

    # Colour refinement: each round hashes a node's axioms, with its neighbours' hashes of the previous round.
    hashes = dict.fromkeys(axioms_by_node, "_:")
    for _ in range(_REFINEMENT_ROUNDS):
        hashes = {
            node: _hash_axioms(node, [a for a in axioms if len(nodes_by_axiom[a]) <= _MAX_HASHED_ARITY], hashes)
            for node, axioms in axioms_by_node.items()
        }

    # Equal hashes are numbered in depth-first order, so isomorphic components give one result in any order.
    labels: dict[str, str] = {}
    hash_counts: Counter[str] = Counter()
    relabelled_axioms = list(nodes_by_axiom)
    stack = sorted(hashes, key=hashes.__getitem__)
    while stack:
        if (node := stack.pop()) not in labels:
            hash_counts[hashes[node]] += 1
            labels[node] = f"{hashes[node]}-{module_index}-{hash_counts[hashes[node]]}"
            neighbours = [other for axiom in axioms_by_node[node] for other in nodes_by_axiom.pop(axiom, ())]
            stack += sorted(neighbours, key=hashes.__getitem__)
    module.axioms = named_axioms + [_map_iris(axiom, lambda iri: labels.get(iri, iri)) for axiom in relabelled_axioms]


def _hash_axioms(node: str, axioms: list[Construct], hashes: dict[str, str]) -> str:
    masked = (_map_iris(axiom, lambda iri: "_:self" if iri == node else hashes.get(iri, iri)) for axiom in axioms)
    text = "\n".join(sorted(map(to_functional_syntax, masked)))
    return "_:" + hashlib.blake2b(text.encode(), digest_size=6).hexdigest()


def _map_iris(construct: Construct, map_iri: Callable[[str], str]) -> Construct:
    def map_term(term: Term) -> Term:
        if isinstance(term, Construct):
            return _map_iris(term, map_iri)
        return map_iri(term) if isinstance(term, str) else term

    return make_construct(construct.kind, *map(map_term, construct.args))
