"""Terms that an ontology retires by convention, without ``owl:deprecated``."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from ontosub.ontology import Edge, Ontology
from ontosub.ontology.words import tokenize_label

_OBSOLETE = r"(?:obsol[eè]te?[dsn]?|obsolet[oa]s?|deprecated|deprecat[oi]|veraltete?[srn]?|verouderde?|déprécié[es]*)"
_MARKER = rf"(?:{_OBSOLETE}|retired|withdrawn|discontinued|zurückgezogene?|废 弃|廃 止)"
_GENERIC_NOUN = (
    r"(?:class|concept|term|entit|thing|node|type|branch|klasse|begriff|konzept|clase|término)(?:[eyoi]|[eo]?[sn]|ies)?"
)
_CONTAINER_LABEL = re.compile(rf"(?:{_GENERIC_NOUN} )?{_MARKER}(?: {_GENERIC_NOUN})?")
"""A marker with at most a generic noun, so that *retired employee* does not match."""
_TERM_LABEL = re.compile(rf"^\W*{_OBSOLETE}[\W_]|[(\[]{_MARKER}[)\]]$", re.IGNORECASE)
_MIN_DEPRECATED_CHILDREN = 3


def find_retired_entities(ontology: Ontology) -> NDArray[np.bool_]:
    """Return a mask of shape (entities,) of the retired terms of `ontology`, their containers and all below those.

    A container is a class with a label such as *Retired Concept*, or in any language a root whose children are nearly
    all deprecated. A single term is retired by a label such as *obsolete clamp* or *clamp (retired)*.
    """
    hierarchy, entities = ontology.hierarchy, ontology.entities
    is_retired = np.array([bool(_TERM_LABEL.search(entity.label)) for entity in entities], bool)
    edges = filter(None, map(Edge.from_axiom, ontology.axioms)) if ontology.deprecated else ()
    deprecated_counts = Counter(edge.parent for edge in edges if edge.subject in ontology.deprecated)
    child_counts, parent_counts = hierarchy.child_counts, hierarchy.parent_counts
    for i, entity in enumerate(entities[: ontology.class_count]):
        holds_deprecated = deprecated_counts[entity.iri] >= max(_MIN_DEPRECATED_CHILDREN, 4 * child_counts[i])
        is_named = len(entity.label) < 30 and _CONTAINER_LABEL.fullmatch(" ".join(tokenize_label(entity.label)))
        if is_named or (holds_deprecated and not parent_counts[i]):
            is_retired[[i, *hierarchy.get_descendants(i)]] = True
    return is_retired
