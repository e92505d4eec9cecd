"""Select the label, synonyms and definition of an entity from its annotations."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from ontosub.formats.parsers.module import normalize_language_tag
from ontosub.formats.parsers.vocabulary import COMMENT, DC, DCTERMS, DEFINITION, LABEL, OBO, OIO, SKOS
from ontosub.ontology import Annotation
from ontosub.ontology.words import derive_label

_SCHEMA = ("http://schema.org/", "https://schema.org/")
_NCIT = "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#"

# Each tuple is in descending order of preference.
_LABEL_PROPERTIES = (LABEL, SKOS + "prefLabel", OBO + "IAO_0000111", *(schema + "name" for schema in _SCHEMA))
_SYNONYM_PROPERTIES = (
    OIO + "hasExactSynonym",
    SKOS + "altLabel",
    OBO + "IAO_0000118",
    _NCIT + "P90",
    *(schema + "alternateName" for schema in _SCHEMA),
    *(f"{OIO}has{scope}Synonym" for scope in ("", "Narrow", "Related", "Broad")),
    SKOS + "hiddenLabel",
)
_DEFINITION_PROPERTIES = (
    DEFINITION,
    SKOS + "definition",
    OBO + "IAO_0000600",
    "https://w3id.org/emmo#EMMO_967080e5_2f42_4eb2_a3a9_c58143e835f9",
    _NCIT + "P97",
    DCTERMS + "description",
    DC + "description",
    *(schema + "description" for schema in _SCHEMA),
    COMMENT,
    SKOS + "scopeNote",
)
NAMING_PROPERTIES = {
    iri: (role, rank)
    for role, iris in enumerate((_LABEL_PROPERTIES, _SYNONYM_PROPERTIES, _DEFINITION_PROPERTIES))
    for rank, iri in enumerate(iris)
}
"""The role (0 label, 1 synonym, 2 definition) of each annotation property, and its rank in that role."""
_ROLES_BY_LOCAL_NAME = {
    local_name: (role, rank)
    for role, rank, local_names in (
        (0, len(_LABEL_PROPERTIES), "label preflabel preferredlabel preferredname preferredterm"),
        (1, len(_SYNONYM_PROPERTIES), "synonym synonyms altlabel alternativeterm abbreviation"),
        (2, _DEFINITION_PROPERTIES.index(DCTERMS + "description") - 0.5, "definition textdefinition elucidation"),
    )
    for local_name in local_names.split()
}
_NO_TAG_RANK = 2


def select_names(iri: str, annotations: Iterable[Annotation], language: str) -> tuple[str, tuple[str, ...], str]:
    """Return the label, synonyms and definition of `iri` from its `annotations`, preferring `language`.

    >>> annotations = [Annotation("x", LABEL, "Säge", "de"), Annotation("x", SKOS + "prefLabel", "saw", "en-gb")]
    >>> select_names("x", annotations, "en"), select_names("x", annotations, "de")
    (('saw', (), ''), ('Säge', (), ''))
    """
    entries_by_role: tuple[list[tuple[int, float, str, str]], ...] = ([], [], [])
    for annotation in annotations:
        role_and_rank = _get_role_and_rank(annotation.property)
        if role_and_rank and not annotation.is_iri and (text := annotation.value.strip()):
            role, rank = role_and_rank
            if not text.isascii():  # Pasted text has no-break spaces and, on macOS, decomposed accents.
                text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
            distance = _get_language_distance(annotation.language, language) if annotation.language else _NO_TAG_RANK
            entries_by_role[role].append((distance, rank, annotation.language, text))
    labels, synonyms, definitions = entries_by_role
    labels.sort()
    synonyms.sort()
    label = " ".join(labels[0][3].split()) if labels else derive_label(iri)
    synonym_texts: tuple[str, ...] = ()
    if synonyms or len(labels) > 1:
        label_language = labels[0][2] if labels else ""
        entries = labels[1:] + synonyms
        names = [text for distance, _, tag, text in entries if distance <= _NO_TAG_RANK or tag == label_language]
        synonym_texts = tuple([name for name in dict.fromkeys(names) if name != label])
    if len(definitions) > 1:
        definitions.sort(key=_get_definition_sort_key)
    return label, synonym_texts, definitions[0][3] if definitions else ""


@lru_cache(maxsize=4096)
def _get_role_and_rank(predicate: str) -> tuple[int, float] | None:
    """Look up `predicate` by IRI, or else by local name, since many ontologies define their own properties."""
    local_name = derive_label(predicate).lower().removeprefix("has ").replace(" ", "")
    return NAMING_PROPERTIES.get(predicate) or _ROLES_BY_LOCAL_NAME.get(local_name)


def _get_definition_sort_key(entry: tuple[int, float, str, str]) -> tuple[object, ...]:
    """Rank an untagged definition before a comment in the preferred language."""
    return max(entry[0], _NO_TAG_RANK), entry[1], entry


@lru_cache(maxsize=1024)
def _get_language_distance(tag: str, preferred_tag: str) -> int:
    """Rank `tag`: `preferred_tag`, another region of that language, no tag, English, then any other."""
    preferred_tag = normalize_language_tag(preferred_tag.strip())
    primary_subtag = tag.partition("-")[0]
    is_same_language = primary_subtag == preferred_tag.partition("-")[0]
    return [tag == preferred_tag, is_same_language, not tag, primary_subtag == "en", True].index(True)
