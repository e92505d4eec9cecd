"""The subset of JSON-LD context processing that expands and compacts names."""

from typing import Any

from ontosub.formats.parsers.document import DEFAULT_BASE
from ontosub.formats.parsers.iris import resolve_iri
from ontosub.formats.parsers.vocabulary import TYPE
from ontosub.formats.writers.text_edit_buffer import ANONYMOUS_KEY


class Context:
    """An active context, built from the merged term `definitions` of the enclosing ``@context`` members."""

    def __init__(self, definitions: dict[str, Any]) -> None:
        self.definitions = definitions
        self.base = resolve_iri(DEFAULT_BASE, definitions.get("@base") or "")
        self._iris = {term: d.get("@id") if isinstance(d, dict) else d for term, d in definitions.items()}
        self.prefixes = {
            t: d for t, d in definitions.items() if t[:1] != "@" and isinstance(d, str) and d[-1:] in "/#:"
        }

    def enter_node(self, node: dict[str, Any]) -> Context:
        """Return the context that applies inside `node`."""
        if "@context" not in node:
            return self
        definitions = self.definitions
        for local in ensure_list(node["@context"]):
            definitions = {} if local is None else definitions | local if isinstance(local, dict) else definitions
        return Context(definitions)

    def expand_name(self, name: str, *, use_vocab: bool = False) -> str:
        """Return the IRI or keyword of `name`. With `use_vocab`, terms and ``@vocab`` apply, as they do to keys."""
        if use_vocab and isinstance(iri := self._iris.get(name), str):
            name = iri
        prefix, colon, local_name = name.partition(":")
        if colon and isinstance(namespace := self._iris.get(prefix), str) and not local_name.startswith("//"):
            return namespace + local_name
        if colon or name.startswith("@"):
            return name
        if use_vocab and (vocab := self.definitions.get("@vocab")) is not None:
            return self.expand_name(vocab) + name
        return resolve_iri(self.base, name)

    def expand_key(self, key: str) -> str:
        iri = self.expand_name(key, use_vocab=True)
        return TYPE if iri == "@type" else iri

    def get_alias(self, keyword: str) -> str:
        return next((term for term, iri in self._iris.items() if iri == keyword), keyword)

    def get_raw_id(self, node: dict[str, Any]) -> Any:
        return node.get("@id", node.get(self.get_alias("@id")))

    def get_subject(self, node: dict[str, Any]) -> str:
        return self.expand_name(name) if isinstance(name := self.get_raw_id(node), str) else ANONYMOUS_KEY

    def get_coercion(self, key: str) -> str | None:
        """Return the type coercion of the string values of `key`. They are IRIs for ``@id`` and ``@vocab``."""
        if self.expand_name(key, use_vocab=True) == "@type":
            return "@vocab"
        definition = self.definitions.get(key)
        return definition.get("@type") if isinstance(definition, dict) else None

    def get_object(self, key: str, value: Any) -> str:
        if isinstance(value, dict):
            return self.enter_node(value).get_subject(value)
        if isinstance(value, str) and (coercion := self.get_coercion(key)) in ("@id", "@vocab"):
            return self.expand_name(value, use_vocab=coercion == "@vocab")
        return ANONYMOUS_KEY


def ensure_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
