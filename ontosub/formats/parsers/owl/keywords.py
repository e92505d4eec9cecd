"""The keywords of Manchester syntax."""

from itertools import pairwise

from ontosub.formats.parsers.grammar import CHARACTERISTICS

FRAME_KEYWORDS = {
    "Class:": "Class",
    "ObjectProperty:": "ObjectProperty",
    "DataProperty:": "DataProperty",
    "AnnotationProperty:": "AnnotationProperty",
    "Individual:": "NamedIndividual",
    "Datatype:": "Datatype",
}
# In these axiom kinds, {} is a placeholder for Object or Data.
AXIOM_KEYWORDS = {
    "EquivalentClasses:": "EquivalentClasses",
    "DisjointClasses:": "DisjointClasses",
    "EquivalentProperties:": "Equivalent{}Properties",
    "DisjointProperties:": "Disjoint{}Properties",
    "SameIndividual:": "SameIndividual",
    "DifferentIndividuals:": "DifferentIndividuals",
}
_PROPERTY_SECTIONS = {
    "Domain:": "{}PropertyDomain",
    "Range:": "{}PropertyRange",
    "SubPropertyOf:": "Sub{}PropertyOf",
    "SuperPropertyOf:": "Sub{}PropertyOf",
    "EquivalentTo:": "Equivalent{}Properties",
    "DisjointWith:": "Disjoint{}Properties",
    "InverseOf:": "Inverse{}Properties",
    "SubPropertyChain:": "Sub{}PropertyOf",
    "Characteristics:": "{}Property",
}
SECTION_KEYWORDS = {
    "Class": {
        "SubClassOf:": "SubClassOf",
        "SuperClassOf:": "SubClassOf",
        "EquivalentTo:": "EquivalentClasses",
        "DisjointWith:": "DisjointClasses",
        "DisjointUnionOf:": "DisjointUnion",
        "HasKey:": "HasKey",
        "Individuals:": "ClassAssertion",
    },
    "ObjectProperty": _PROPERTY_SECTIONS,
    "DataProperty": _PROPERTY_SECTIONS,
    "AnnotationProperty": _PROPERTY_SECTIONS,
    "NamedIndividual": {
        "Types:": "ClassAssertion",
        "Facts:": "{}PropertyAssertion",
        "SameAs:": "SameIndividual",
        "DifferentFrom:": "DifferentIndividuals",
    },
    "Datatype": {"EquivalentTo:": "DatatypeDefinition"},
}
_KEYWORDS_BY_LOWER_CASE = {
    keyword.lower(): keyword
    for keyword in (
        *FRAME_KEYWORDS,
        *AXIOM_KEYWORDS,
        *(section for sections in SECTION_KEYWORDS.values() for section in sections),
        *("Prefix:", "Namespace:", "Ontology:", "Import:", "Annotations:", "Rule:"),
        *("and", "or", "not", "that", "inverse", "inv", "o"),
        *("some", "only", "onlysome", "min", "max", "exactly", "value", "Self"),
        *("length", "minLength", "maxLength", "pattern", "langRange"),
        *CHARACTERISTICS,
    )
} | {"antisymmetric": "Asymmetric"}


def normalize_keywords(tokens: list[str]) -> list[str]:
    """Return `tokens` with each keyword in its standard case, since OWLAPI accepts any case.

    A token that the file declares as a name or a prefix is not a keyword.

    >>> normalize_keywords("CLASS: Value subclassof: r SOME Value".split())
    ['Class:', 'Value', 'SubClassOf:', 'r', 'some', 'Value']
    """
    keywords = ((token, _KEYWORDS_BY_LOWER_CASE.get(token.lower(), token)) for token in set(tokens))
    variants = {token: keyword for token, keyword in keywords if keyword != token}
    if not variants:
        return tokens
    declaring_keywords = {*FRAME_KEYWORDS, "Prefix:"}
    names = {name for token, name in pairwise(tokens) if variants.get(token, token) in declaring_keywords}
    return [token if token in names else variants.get(token, token) for token in tokens]
