"""The writer for OBO Graphs JSON."""

import json
from bisect import bisect_right
from collections import defaultdict
from typing import Any

from ontosub.formats.parsers.iris import expand_curie
from ontosub.formats.parsers.json_text import JsonValue
from ontosub.formats.parsers.vocabulary import STANDARD_PREFIXES
from ontosub.formats.writers.edge_changes import EdgeAddition
from ontosub.formats.writers.syntaxes import rdf
from ontosub.formats.writers.syntaxes.base import SyntaxWriter
from ontosub.formats.writers.syntaxes.json_formatter import JsonFormatter
from ontosub.ontology import Edge, Relation

_PREDICATES: dict[Relation, str] = {"subclass": "is_a", "type": "type"}
_RELATIONS = {name: relation for names in (_PREDICATES, rdf.PREDICATES) for relation, name in names.items()}
_TRIPLE_KEYS = "sub", "pred", "obj"


class OboGraphsWriter(SyntaxWriter):
    """Writes each axiom as an item of ``edges`` in the first graph that mentions its subject."""

    def write_edits(self) -> None:
        root, formatter = JsonValue(self.buffer.text, 0), JsonFormatter(self.buffer)
        graphs = (root.get("graphs") or root).items
        ids: dict[str, str] = {}
        subject_graphs: dict[str, JsonValue] = {}
        for graph in reversed(graphs):
            names = [edge.get(key) for edge in graph.data.get("edges") or () for key in ("obj", "sub")]
            for name in filter(None, names + [node.get("id") for node in graph.data.get("nodes") or ()]):
                iri = expand_curie(name, STANDARD_PREFIXES)
                ids[iri], subject_graphs[iri] = name, graph
        inherited: dict[Edge | None, dict[str, Any]] = defaultdict(dict)
        edges_by_graph = [[_parse_edge(item) for item in graph.data.get("edges") or ()] for graph in graphs]
        for graph, edges in zip(graphs, edges_by_graph, strict=True):
            for edge, item in zip(edges, graph.data.get("edges") or (), strict=True):
                if edge in self.edges.removals:
                    metadata = {key: value for key, value in item.items() if value and key not in _TRIPLE_KEYS}
                    _merge_objects(inherited[self.edges.removals[edge]], metadata)
                    self.record_removal(edge, [json.dumps(metadata, ensure_ascii=False)] if metadata else [])
        for graph, edges in zip(graphs, edges_by_graph, strict=True):
            sorted_edges = sorted((edge, i) for i, edge in enumerate(edges) if edge)
            insertions = [
                (_find_edge_index(sorted_edges, addition.edge), _build_item(addition, inherited[addition.edge], ids))
                for addition in self.edges.additions
                if subject_graphs.get(addition.edge.subject, graphs[0]) is graph
            ]
            deleted_indices, array = {i for edge, i in sorted_edges if edge in self.edges.removals}, graph.get("edges")
            if array is None and insertions:
                formatter.splice_container(graph, [(len(graph.data), ("edges", [item for _, item in insertions]))])
            elif array and (insertions or deleted_indices):
                formatter.splice_container(array, insertions, deleted_indices)


def _parse_edge(item: dict[str, Any]) -> Edge | None:
    subject, predicate, parent = (expand_curie(item[key], STANDARD_PREFIXES) for key in _TRIPLE_KEYS)
    return Edge(subject, parent, _RELATIONS[predicate]) if predicate in _RELATIONS else None


def _find_edge_index(sorted_edges: list[tuple[Edge, int]], edge: Edge) -> int:
    """Return the array index after the predecessor of `edge`, or of its successor if only that has its subject."""
    position = bisect_right(sorted_edges, edge, key=lambda entry: entry[0])
    predecessor, successor = sorted_edges[max(position - 1, 0) : position], sorted_edges[position : position + 1]
    if successor and (not predecessor or predecessor[0][0].subject != edge.subject == successor[0][0].subject):
        return successor[0][1]
    return predecessor[0][1] + 1 if predecessor else 0


def _build_item(addition: EdgeAddition, metadata: dict[str, Any], ids: dict[str, str]) -> dict[str, Any]:
    edge = addition.edge
    if values := [{"pred": annotation.predicate, "val": annotation.text} for annotation in addition.provenance]:
        _merge_objects(metadata, {"meta": {"basicPropertyValues": values}})
    subject, parent = ids.get(edge.subject, edge.subject), ids.get(edge.parent, edge.parent)
    return {"sub": subject, "pred": _PREDICATES[edge.relation], "obj": parent} | metadata


def _merge_objects(target: dict[str, Any], source: dict[str, Any]) -> None:
    """Merge `source` into `target` recursively, and concatenate arrays without duplicates."""
    for key, value in source.items():
        if isinstance(value, dict):
            _merge_objects(target.setdefault(key, {}), value)
        elif isinstance(value, list):
            target[key] = [*target.get(key, ()), *(item for item in value if item not in target.get(key, ()))]
        else:
            target[key] = value
