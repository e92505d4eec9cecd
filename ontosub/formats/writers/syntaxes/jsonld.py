"""The writer for JSON-LD, in expanded or compacted form."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from ontosub.formats.parsers.json_text import JsonValue
from ontosub.formats.parsers.vocabulary import OWL, TYPE
from ontosub.formats.writers.provenance import AxiomAnnotation
from ontosub.formats.writers.syntaxes import rdf
from ontosub.formats.writers.syntaxes.json_formatter import JsonFormatter
from ontosub.formats.writers.syntaxes.jsonld_context import Context, ensure_list
from ontosub.formats.writers.syntaxes.serialization_style import find_curie, find_insertion_index, relativize_iri
from ontosub.formats.writers.text_edit_buffer import ANONYMOUS_KEY, Span
from ontosub.ontology import Edge, Literal


class _Node(NamedTuple):
    """A node object. `container` is the array that holds it, or else the object itself."""

    value: JsonValue
    context: Context
    container: JsonValue

    def find_members(self, predicate: str) -> list[JsonValue]:
        return [member for member in self.value.children if self.context.expand_key(member.key) == predicate]

    def get_objects(self, member: JsonValue) -> list[str]:
        return [self.context.get_object(member.key, item) for item in ensure_list(member.data)]

    def get_statements(self) -> list[tuple[str, str]]:
        """Return the predicate and the first object of each member."""
        return [(self.context.expand_key(m.key), "".join(self.get_objects(m)[:1])) for m in self.value.children]

    def get_annotations(self) -> list[JsonValue]:
        """Return the members of an ``owl:Axiom`` node that are annotations."""
        predicates = {member: self.context.expand_key(member.key) for member in self.value.children}
        return [m for m, iri in predicates.items() if iri not in rdf.REIFICATION_PROPERTIES and not iri.startswith("@")]


class JsonLdWriter(rdf.RdfWriter[_Node]):
    """Writes each axiom as a value in the node object of its subject."""

    def write_edits(self) -> None:
        self._index_document()
        for subject, additions in self.edges.by_subject.items():
            nodes = self._nodes[subject]
            largest_node = max(nodes, key=lambda node: node.value.end - node.value.start, default=None)
            for node in nodes:
                self._edit_node(subject, node, [addition.edge for addition in additions if node is largest_node])
        self.transfer_annotations(self._index_reifications())
        new_nodes = [self._build_node(iri, [(TYPE, OWL + "AnnotationProperty")]) for iri in self.undeclared_properties]
        for addition in self.edges.additions:
            edge = addition.edge
            if not self._nodes[edge.subject]:
                new_nodes.append(self._build_node(edge.subject, [(rdf.PREDICATES[edge.relation], edge.parent)]))
            new_nodes += (self._build_node("", [(TYPE, rdf.AXIOM), *p]) for p in self.build_reifications([addition]))
        if new_nodes and self._graph:
            insertions = [(len(self._graph.data), node) for node in new_nodes]
            self._formatter.splice_container(self._graph, insertions, self._deleted_nodes.pop(self._graph, ()))
        elif new_nodes:  # A document that is a single node becomes the first item of an array.
            indent = self._formatter.get_indent(0)
            texts = "".join(", " + self._formatter.format_value(node, indent) for node in new_nodes)
            self.buffer.insert_text(self._root.start, "[")
            self.buffer.insert_text(self._root.end, texts + "]")
        for array, indices in self._deleted_nodes.items():
            self._formatter.splice_container(array, [], indices)

    def update_node(
        self, node: _Node, parent: str, merged: list[rdf.Reification[_Node]], provenance: list[AxiomAnnotation]
    ) -> None:
        for member in node.find_members(rdf.TARGET):
            target = member.items[0]
            indent = self._formatter.get_indent(target.start) if self.buffer.is_multiline(target) else None
            value = self._build_value(member.key, parent, node.context)
            self.buffer.replace_span(target, self._formatter.format_value(value, indent))
        values_by_key: dict[str, list[Any]] = defaultdict(list)
        for member in (member for reification in merged for member in reification.node.get_annotations()):
            values_by_key[member.key] += ensure_list(member.data)
        for predicate, value in provenance:
            key = self._compact_predicate(predicate, node.context)
            values_by_key[key].append(self._build_value(key, value, node.context))
        new_members = []
        for key, values in values_by_key.items():
            if existing_member := node.value.get(key):
                insertions = [
                    (len(existing_member.items), v) for v in values if v not in ensure_list(existing_member.data)
                ]
                self._edit_member(node, existing_member, insertions, ())
            else:
                new_members.append((len(node.value.children), (key, self._collapse_values(values))))
        if new_members:
            self._formatter.splice_container(node.value, new_members)

    def delete_node(self, node: _Node) -> None:
        if node.container is node.value:
            self.buffer.replace_span(node.value, "{}")
        else:
            self._deleted_nodes[node.container].add(node.container.children.index(node.value))

    def _index_document(self) -> None:
        self._formatter, self._root = JsonFormatter(self.buffer), JsonValue(self.buffer.text, 0)
        self._nodes: dict[str, list[_Node]] = {subject: [] for subject in self.edges.by_subject}
        self._axiom_nodes: list[_Node] = []
        self._deleted_nodes: dict[JsonValue, set[int]] = defaultdict(set)
        self._raw_ids: dict[str, str] = {}
        self._keys: dict[str, str] = {}
        # The outermost array of nodes, which receives the new ones.
        self._graph, self._graph_context = self._root if isinstance(self._root.data, list) else None, Context({})
        samples: list[list[str]] = []
        for node in self._iter_nodes(self._root, Context({})):
            data, context = node.value.data, node.context
            iri = context.get_subject(data)
            self._raw_ids.setdefault(iri, context.get_raw_id(data))
            if iri in self._nodes:
                self._nodes[iri].append(node)
            if len(samples) < rdf.STYLE_SAMPLE_SIZE and "subClassOf" in self.buffer[node.value]:
                samples.append([context.expand_key(key) for key in data])
                self._keys |= zip(samples[-1], data, strict=True)
            if self.edges.removals and any("annotatedSource" in key for key in data):
                self._axiom_nodes.append(node)
        self._property_order = rdf.PropertyOrder(samples)
        self._is_expanded = isinstance(self._root.data, list) and '"@context"' not in self.buffer.text

    def _iter_nodes(self, value: JsonValue, outer_context: Context) -> Iterator[_Node]:
        """Yield every node object within `value` that has properties, including nested ones."""
        for item in value.items:
            if isinstance(item.data, dict) and _has_properties(item.data):
                context = outer_context.enter_node(item.data)
                yield _Node(item, context, value)
                for member in item.children if any(map(_has_properties, item.data.values())) else ():
                    keyword = context.expand_name(member.key, use_vocab=True)
                    if keyword == "@graph" and item is self._root and isinstance(member.data, list):
                        self._graph, self._graph_context = member, context
                    if keyword != "@context":
                        yield from self._iter_nodes(member, context)

    def _index_reifications(self) -> dict[Edge, list[rdf.Reification[_Node]]]:
        triples = [rdf.get_reified_triple(dict(node.get_statements())) for node in self._axiom_nodes]
        sources, reifications = {source for source, _, _ in triples}, defaultdict(list)
        for node, triple in zip(self._axiom_nodes, triples, strict=True):
            if edge := self.find_removal(*triple):
                node_id = node.context.get_subject(node.value.data)
                is_anonymous = node_id.startswith(("_:", ANONYMOUS_KEY)) and node_id not in sources
                texts = [self.buffer[Span(*member.member_span)] for member in node.get_annotations()]
                reifications[edge].append(rdf.Reification(node, texts, node.context if is_anonymous else None))
        return reifications

    def _edit_node(self, subject: str, node: _Node, new_edges: list[Edge]) -> None:
        new_members, deleted_members = [], set()
        for relation, predicate in rdf.PREDICATES.items():
            parents = [edge.parent for edge in new_edges if edge.relation == relation]
            for member in node.find_members(predicate):
                iris, deleted_indices = node.get_objects(member), set()
                for index, iri in enumerate(iris):
                    edge = self.find_removal(subject, predicate, iri)
                    # Deleting an embedded node object would also delete its properties.
                    if edge and not _has_properties(member.items[index].data):
                        self.record_removal(edge)
                        deleted_indices.add(index)
                new_values = {parent: self._build_value(member.key, parent, node.context) for parent in parents}
                insertions = [(find_insertion_index(iris, parent), value) for parent, value in new_values.items()]
                if deleted_indices and len(deleted_indices) == len(iris) and not parents:
                    deleted_members.add(node.value.children.index(member))
                else:
                    self._edit_member(node, member, insertions, deleted_indices)
                parents = []
            if parents:
                key = self._compact_predicate(predicate, node.context)
                values = self._collapse_values([self._build_value(key, parent, node.context) for parent in parents])
                index = self._property_order.find_index(node.get_statements(), predicate, "")
                new_members.append((index, (key, values)))
        if new_members or deleted_members:
            self._formatter.splice_container(node.value, new_members, deleted_members)

    def _edit_member(
        self, node: _Node, member: JsonValue, insertions: list[tuple[int, Any]], deleted_indices: Collection[int]
    ) -> None:
        if not (insertions or deleted_indices):
            return
        indent = self._formatter.get_indent(member.start) if self.buffer.is_multiline(node.value) else None
        if isinstance(member.data, list):
            self._formatter.splice_container(member, insertions, deleted_indices)
        elif deleted_indices:
            values = self._collapse_values([value for _, value in insertions])
            self.buffer.replace_span(member, self._formatter.format_value(values, indent))
        else:
            preceding, following = [v for i, v in insertions if not i], [v for i, v in insertions if i]
            self._formatter.wrap_in_array(member, preceding, following, indent)

    def _build_node(self, iri: str, properties: Sequence[tuple[str, str | Literal]]) -> dict[str, Any]:
        context = self._graph_context
        node = {context.get_alias("@id"): self._compact_iri(iri, context)} if iri else {}
        for predicate, value in properties:
            key = self._compact_predicate(predicate, context)
            node[key] = self._collapse_values([self._build_value(key, value, context)])
        return node

    def _build_value(self, key: str, value: str | Literal, context: Context) -> Any:
        if isinstance(value, Literal):
            return {"@type": value.datatype, "@value": value.text} if value.datatype else {"@value": value.text}
        coercion = context.get_coercion(key)
        name = self._compact_iri(value, context, use_vocab=coercion == "@vocab")
        return name if coercion in ("@id", "@vocab") else {context.get_alias("@id"): name}

    def _collapse_values(self, values: list[Any]) -> Any:
        return values[0] if len(values) == 1 and not self._is_expanded else values

    def _compact_predicate(self, predicate: str, context: Context) -> str:
        if (key := self._keys.get(predicate)) and context.expand_key(key) == predicate:
            return key
        return context.get_alias("@type") if predicate == TYPE else find_curie(predicate, context.prefixes) or predicate

    def _compact_iri(self, iri: str, context: Context, *, use_vocab: bool = False) -> str:
        names = self._raw_ids.get(iri), find_curie(iri, context.prefixes), relativize_iri(iri, context.base)
        return next((name for name in names if name and context.expand_name(name, use_vocab=use_vocab) == iri), iri)


def _has_properties(data: Any) -> bool:
    """Return whether `data` contains more than literals and node references."""
    if isinstance(data, dict):
        return "@value" not in data and (len(data) > 1 or any(map(_has_properties, data.values())))
    return isinstance(data, list) and any(map(_has_properties, data))
