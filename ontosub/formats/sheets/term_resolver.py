"""Resolution of IRIs, CURIEs and local names to the terms of an ontology."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from ontosub.formats.parsers.iris import expand_curie
from ontosub.formats.sheets.grids import ENCODING_HINT
from ontosub.ontology import Ontology
from ontosub.ontology.namespaces import get_id_space, get_legacy_iri

_ABSOLUTE_IRI = re.compile(r"[a-z][a-z0-9+.-]*:/|(?:urn|tag):", re.I)
_IDENTIFIER = re.compile(r"<?(?:[^\W\d][\w.+-]*)?:\S+")


class TermResolver:
    """Maps the text of a cell to exactly one IRI. Obsolete terms are included."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._known_iris = {entity.iri for entity in ontology.entities} | ontology.deprecated.keys()

    def resolve_term(self, cell: str, has_unknown_encoding: bool = False) -> str:
        """Return the IRI that `cell` names, or raise a `ValueError` that gives the cause.

        An absolute IRI need not be in the ontology, since its term may have been deleted after the review.
        If `has_unknown_encoding`, the ASCII characters of `cell` must suffice to identify the term.
        """
        name = cell.removeprefix("<").removesuffix(">")
        matches = self._match_identifier(name) or self._match_identifier(unicodedata.normalize("NFC", name))
        if has_unknown_encoding and not name.isascii():
            if not matches or any(len(self._iris_by_ascii_mask[_mask_non_ascii(iri)]) > 1 for iri in matches):
                raise ValueError(f'"{cell}" identifies no term, because {ENCODING_HINT}')
        elif not matches:
            return self._resolve_unknown_name(name)
        matches = {self._current_iris_by_legacy_iri.get(iri, iri) for iri in matches}
        if ":" not in name:
            matches |= self._iris_by_label.get(name.casefold(), set())
        if len(matches) > 1:
            raise ValueError(f'"{cell}" could be {" or ".join(sorted(matches))}: write the full IRI')
        return min(matches)

    def resolve_term_list(self, cell: str, has_unknown_encoding: bool = False) -> tuple[str, ...]:
        """Return the sorted IRIs of the terms that `cell` lists, separated by bars, commas, semicolons or spaces."""
        names = [
            name
            for part in ([cell] if cell in self._known_iris else map(str.strip, cell.split("|")))
            for name in ([part] if part in self._known_iris else re.findall(r"[^\s,;]+", part))
        ]
        return tuple(sorted({self.resolve_term(name, has_unknown_encoding) for name in names}))

    def is_term_like(self, cell: str) -> bool:
        """Return whether `cell` has the syntax of an IRI or a CURIE, or is the local name of a term."""
        return bool(cell and (_IDENTIFIER.fullmatch(cell) or self._match_identifier(cell)))

    def _match_identifier(self, name: str) -> set[str]:
        if name in self._known_iris:
            return {name}
        prefix, colon, local_name = name.partition(":")
        if not colon:
            return self._iris_by_local_name.get(name, set())
        candidates = [namespace + local_name for namespace in self._find_namespaces(prefix)]
        if prefix:
            candidates += [expand_curie(f"{id_space}:{local_name}", {}) for id_space in (prefix, prefix.upper())]
        matches = self._known_iris.intersection(candidates)
        if not matches and prefix not in self._ontology.prefixes:
            return self._iris_by_local_name.get(f"{prefix}_{local_name}", set())
        return matches

    def _find_namespaces(self, prefix: str) -> list[str]:
        prefixes = self._ontology.prefixes
        if prefix in prefixes:
            return [prefixes[prefix]]
        return [namespace for name, namespace in prefixes.items() if name.casefold() == prefix.casefold()]

    def _resolve_unknown_name(self, name: str) -> str:
        """Return `name` if it is an absolute IRI, and otherwise raise a `ValueError` that says why it is no term."""
        prefix, colon, local_name = name.partition(":")
        namespaces = self._find_namespaces(prefix if colon else "")
        for iri in name, *(namespace + (local_name if colon else name) for namespace in namespaces):
            if colon and (case_variants := self._iris_by_folded_case.get(iri.casefold())):
                raise ValueError(
                    f'"{name}" differs in letter case from {min(case_variants)}, and IRIs are case-sensitive'
                )
        if label_matches := self._iris_by_label.get(name.casefold()):
            raise ValueError(f'"{name}" is a label: write the IRI or CURIE of {" or ".join(sorted(label_matches)[:3])}')
        if _ABSOLUTE_IRI.match(name):
            return name
        if _IDENTIFIER.fullmatch(name) and not namespaces and prefix not in self._id_spaces:
            raise ValueError(f'the prefix "{prefix}:" of "{name}" is unknown in this ontology: write the full IRI')
        raise ValueError(f'"{name}" is not the IRI or CURIE of a term in this ontology')

    @cached_property
    def _id_spaces(self) -> set[str]:
        return set(map(get_id_space, self._known_iris)) - {""}

    @cached_property
    def _current_iris_by_legacy_iri(self) -> dict[str, str]:
        replacements = self._ontology.deprecated.items()
        return {legacy: iri for legacy, iris in replacements for iri in iris if get_legacy_iri(iri) == legacy}

    @cached_property
    def _iris_by_local_name(self) -> dict[str, set[str]]:
        return self._index_iris(lambda iri: iri[max(iri.rfind("/"), iri.rfind("#")) + 1 :])

    @cached_property
    def _iris_by_folded_case(self) -> dict[str, set[str]]:
        return self._index_iris(str.casefold)

    @cached_property
    def _iris_by_ascii_mask(self) -> dict[str, set[str]]:
        return self._index_iris(_mask_non_ascii)

    @cached_property
    def _iris_by_label(self) -> dict[str, set[str]]:
        return _group_values((entity.label.casefold(), entity.iri) for entity in self._ontology.entities)

    def _index_iris(self, get_key: Callable[[str], str]) -> dict[str, set[str]]:
        return _group_values((get_key(iri), iri) for iri in self._known_iris)


def _group_values(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    groups = defaultdict(set)
    for key, value in pairs:
        groups[key].add(value)
    return dict(groups)


def _mask_non_ascii(text: str) -> str:
    return text.encode("ascii", "replace").decode()
